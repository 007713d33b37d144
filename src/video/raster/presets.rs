//! Ready-made tables. Each fills the lines that it is given, so a slice limits it to a band.

use super::Value;
use crate::math::{Angle, Fixed, Vec2};
use crate::video::{Color, FULL, Span, mix};

/// Blends from colour to colour. Each stop is a line and its colour, from the top down; lines
/// before the first and after the last have theirs, and with no stop nothing changes.
pub fn gradient(lines: &mut [Color], stops: &[(i32, Color)]) {
    let (Some(&(first, top)), Some(&(last, bottom))) = (stops.first(), stops.last()) else {
        return;
    };
    let count = lines.len();
    let within = |line: i32| (line.max(0) as usize).min(count);
    fill(&mut lines[..within(first)], top);
    for pair in stops.windows(2) {
        let (start, from) = pair[0];
        let (end, to) = pair[1];
        let Some(band @ [_, ..]) = lines.get_mut(within(start)..within(end)) else { continue };
        let step = (u32::from(FULL) << 24) / end.abs_diff(start);
        blend(band, [from, to], step * start.min(0).unsigned_abs() + (1 << 23), step);
    }
    fill(&mut lines[within(last)..], bottom);
}

/// Mixes two colours by `level`, which is in 8.24 and grows by `step` on each line.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.raster_gradient"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn blend(mut lines: &mut [Color], [from, to]: [Color; 2], mut level: u32, step: u32) {
    while let [color, others @ ..] = lines {
        *color = mix(from, to, (level >> 24) as u8);
        lines = others;
        level = level.wrapping_add(step);
    }
}

/// As the slice's own `fill`, which stores one halfword at a time from ROM.
#[inline(always)]
fn fill<T: Value>(lines: &mut [T], value: T) {
    const { assert!(size_of::<T>() == 2 && align_of::<T>() == 2) };
    #[cfg(target_os = "none")]
    // SAFETY: a `Value` of this size is a halfword, and the slice has that many.
    unsafe {
        let halfword = core::mem::transmute_copy(&value);
        crate::hw::block::fill_halfwords(lines.as_mut_ptr().cast(), halfword, lines.len());
    }
    #[cfg(not(target_os = "none"))]
    lines.fill(value);
}

/// Adds a sine wave, `amplitude` pixels either way, to scroll values. Its angle is `phase` on the
/// first line, and grows by `step` on each.
#[crate::iwram]
pub fn wave(mut lines: &mut [i16], amplitude: Fixed, phase: Angle, step: Angle) {
    let mut angle = phase;
    while let [scroll, others @ ..] = lines {
        let offset = angle.sin().to_bits().wrapping_mul(amplitude.to_bits());
        *scroll = scroll.wrapping_add((offset.wrapping_add(1 << 15) >> 16) as i16);
        lines = others;
        angle = Angle::from_bits(angle.to_bits().wrapping_add(step.to_bits()));
    }
}

/// Scrolls bands of lines at their own speeds, for parallax. Each band is its first line and how
/// far it moves when `camera` moves one pixel, from the top down.
pub fn bands(lines: &mut [i16], camera: i32, bands: &[(i32, Fixed)]) {
    let mut end = lines.len();
    for &(start, speed) in bands.iter().rev() {
        let start = (start.max(0) as usize).min(end);
        fill(&mut lines[start..end], (camera.wrapping_mul(speed.to_bits()) >> 8) as i16);
        end = start;
    }
}

/// Shapes a window as the pixels less than `radius` from `center`, which may lie off screen.
pub fn circle(lines: &mut [Span], center: Vec2<i32>, radius: u16) {
    // From here no circle reaches a line, and nothing below overflows.
    const FAR: i32 = 1 << 29;
    let center = center.map(|coordinate| coordinate.clamp(-FAR, FAR));
    let radius = i32::from(radius);
    let count = lines.len();
    let within = |line: i32| (line.max(0) as usize).min(count);
    let end = within(center.y + radius);
    let start = within(center.y - radius + 1).min(end);
    fill(&mut lines[..start], Span::EMPTY);
    fill(&mut lines[end..], Span::EMPTY);
    if start < end {
        let rise = start as i32 - center.y;
        let room = radius.unsigned_abs().pow(2) - rise.unsigned_abs().pow(2);
        let half = (room - 1).isqrt();
        let slack = room - 1 - half * half;
        trace(&mut lines[start..end], center.x, &[rise, half as i32, slack as i32]);
    }
}

/// Follows a circle's edge down `lines`, all of which it reaches, with no multiplication.
///
/// On the first, which is `rise` below the centre, it has the pixels up to `half` either side of
/// `middle`. `slack` is what `half² + rise²` could grow by and still be less than the radius².
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.raster_circle"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn trace(mut lines: &mut [Span], middle: i32, &[mut rise, mut half, mut slack]: &[i32; 3]) {
    /// From the square of `root` to the next square.
    #[inline(always)]
    const fn odd(root: i32) -> i32 {
        root.wrapping_mul(2).wrapping_add(1)
    }
    while let [span, others @ ..] = lines {
        while slack >= odd(half) {
            slack = slack.wrapping_sub(odd(half));
            half = half.wrapping_add(1);
        }
        while slack < 0 {
            half = half.wrapping_sub(1);
            slack = slack.wrapping_add(odd(half));
        }
        *span = Span::new(middle.wrapping_sub(half), middle.wrapping_add(half).wrapping_add(1));
        slack = slack.wrapping_sub(odd(rise));
        rise = rise.wrapping_add(1);
        lines = others;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::vec2;
    use crate::video::rgb;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_gradient_follows_its_stops(
            stops in proptest::collection::btree_map(-50..210, 0..32u8, 1..5),
        ) {
            let stops: Vec<(i32, u8)> = stops.into_iter().collect();
            let mut lines = [Color::WHITE; 160];
            gradient(&mut lines, &stops.iter().map(|&(at, red)| (at, rgb(red, 0, 0))).collect::<Vec<_>>());
            for (line, color) in (0..).zip(lines) {
                let above = stops.iter().rfind(|stop| stop.0 <= line).unwrap_or(&stops[0]);
                let below = stops.iter().find(|stop| stop.0 >= line).unwrap_or(above);
                let part = f64::from(line - above.0) / f64::from(below.0 - above.0).max(1.0);
                let exact = f64::from(above.1) + part * (f64::from(below.1) - f64::from(above.1));
                prop_assert!((f64::from(color.0) - exact).abs() < 1.0);
            }
        }

        #[test]
        fn a_wave_is_a_sine(amplitude in -16 * 256..16 * 256, phase: u16, step: u16) {
            let mut lines = [100; 160];
            wave(&mut lines, Fixed::from_bits(amplitude), Angle::from_bits(phase), Angle::from_bits(step));
            for (line, scroll) in (0..).zip(lines) {
                let turns = (f64::from(phase) + f64::from(line) * f64::from(step)) / 65536.0;
                let exact = 100.0 + f64::from(amplitude) / 256.0 * (turns * core::f64::consts::TAU).sin();
                prop_assert!((f64::from(scroll) - exact).abs() < 0.75);
            }
        }

        #[test]
        fn a_circle_holds_the_pixels_within_its_radius(x in -90..330, y in -90..250, radius in 0..300u16) {
            let mut lines = [Span::new(0, 240); 160];
            circle(&mut lines, vec2(x, y), radius);
            for (line, span) in (0..).zip(lines) {
                let inside = |pixel: &i32| (pixel - x).pow(2) + (line - y).pow(2) < i32::from(radius).pow(2);
                prop_assert!((0..240).filter(inside).eq(span.start()..span.end()));
            }
        }
    }

    #[test]
    fn a_circle_of_any_size_anywhere_is_exact() {
        let places = [i32::MIN, -65_500, -46_300, 0, 159, 46_400, 65_600, i32::MAX];
        for (x, y) in places.into_iter().flat_map(|x| places.map(|y| (x, y))) {
            for radius in [0, 1, u16::MAX] {
                let mut lines = [Span::new(0, 240); 160];
                circle(&mut lines, vec2(x, y), radius);
                for (line, span) in (0..).zip(lines) {
                    let square = |a: i32, b: i32| u128::from(a.abs_diff(b)).pow(2);
                    let inside =
                        |&at: &i32| square(at, x) + square(line, y) < square(radius.into(), 0);
                    assert!(
                        (0..240).filter(inside).eq(span.start()..span.end()),
                        "{x}, {y}, {radius}"
                    );
                }
            }
        }
    }

    #[test]
    fn each_band_moves_at_its_own_speed() {
        let mut lines = [9; 6];
        let speed = |quarters| Fixed::from_bits(64 * quarters);
        bands(&mut lines, -40, &[(1, speed(1)), (3, speed(4)), (5, speed(6)), (70, speed(0))]);
        assert_eq!(lines, [9, -10, -10, -40, -40, -60]);
    }
}
