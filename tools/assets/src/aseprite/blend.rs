//! Layer blend modes: the usual formulas, rounded as Aseprite rounds them.

use std::array::from_fn;

use crate::image::Rgba;

/// `value` times `by` 255ths.
#[inline(always)]
pub fn scale(value: i32, by: i32) -> i32 {
    let product = value * by + 128;
    (product + (product >> 8)) >> 8
}

/// Lays `over` on `under`. `mode` is the file's number for it; 0 is normal.
pub fn blend(mode: usize, under: Rgba, over: Rgba, opacity: u8) -> Rgba {
    let alpha = scale(over[3].into(), opacity.into());
    if under[3] == 0 || (mode == 0 && alpha == 255) {
        return [over[0], over[1], over[2], alpha as u8];
    }
    let (under, over) = (under.map(i32::from), over.map(i32::from));
    let total = alpha + under[3] - scale(under[3], alpha);
    let mixed = match mode {
        12..=15 => mix_whole(mode, under, over),
        _ => from_fn(|n| mix_channel(mode, under[n], over[n])),
    };
    // The mode counts only as far as there is something underneath.
    let channel = |n: usize| {
        let [plain, mixed] =
            [over[n], mixed[n]].map(|to| under[n] + (to - under[n]) * alpha / total);
        let weights = [under[3], scale(under[3], alpha)];
        weights.iter().fold(plain, |level, &weight| level + scale(mixed - level, weight))
    };
    [channel(0), channel(1), channel(2), total].map(|level| level as u8)
}

fn mix_channel(mode: usize, under: i32, over: i32) -> i32 {
    let screen = |a, b| a + b - scale(a, b);
    let hard_light = |a, b| if b < 128 { scale(a, 2 * b) } else { screen(a, 2 * b - 255) };
    let divide = |a: i32, b: i32| match a {
        0 => 0,
        _ if a >= b => 255,
        _ => (a * 255 + b / 2) / b,
    };
    match mode {
        1 => scale(under, over),
        2 => screen(under, over),
        3 => hard_light(over, under),
        4 => under.min(over),
        5 => under.max(over),
        6 => divide(under, 255 - over),
        7 => 255 - divide(255 - under, over),
        8 => hard_light(under, over),
        9 => (soft_light(f64::from(under) / 255.0, f64::from(over) / 255.0) * 255.0 + 0.5) as i32,
        10 => (under - over).abs(),
        11 => under + over - 2 * scale(under, over),
        16 => (under + over).min(255),
        17 => (under - over).max(0),
        18 => divide(under, over),
        _ => over,
    }
}

fn soft_light(under: f64, over: f64) -> f64 {
    if over <= 0.5 {
        return under - (1.0 - 2.0 * over) * under * (1.0 - under);
    }
    let root =
        if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    under + (2.0 * over - 1.0) * (root - under)
}

type Rgb = [f64; 3];

/// Hue, saturation, colour and luminosity.
fn mix_whole(mode: usize, under: [i32; 4], over: [i32; 4]) -> [i32; 3] {
    let [under, over]: [Rgb; 2] = [under, over].map(|c| from_fn(|n| f64::from(c[n]) / 255.0));
    let (color, light) = match mode {
        12 => (saturate(over, under), under),
        13 => (saturate(under, over), under),
        14 => (over, under),
        _ => (under, over),
    };
    let shift = luminosity(light) - luminosity(color);
    let mut color = color.map(|level| level + shift);
    let (grey, (low, high)) = (luminosity(color), extremes(color));
    if low < 0.0 {
        color = color.map(|level| grey + (level - grey) * grey / (grey - low));
    }
    if high > 1.0 {
        color = color.map(|level| grey + (level - grey) * (1.0 - grey) / (high - grey));
    }
    color.map(|level| (level * 255.0) as i32)
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

/// `color` with the saturation of `like`.
fn saturate(color: Rgb, like: Rgb) -> Rgb {
    let ((low, high), (like_low, like_high)) = (extremes(color), extremes(like));
    let saturation = like_high - like_low;
    let mut result = color.map(|level| match level {
        _ if level == low => 0.0,
        _ if level == high => saturation,
        _ => (level - low) * saturation / (high - low),
    });
    // Until 2025, Aseprite's sorting of equal channels missed one, which kept its level.
    let [red, green, blue] = color;
    if green == blue && red >= green {
        result[1] = if red == green { 0.0 } else { green };
        result[0] = if red == green { red } else { result[0] };
    } else if red == green && green < blue {
        result[0] = red;
    }
    result
}
