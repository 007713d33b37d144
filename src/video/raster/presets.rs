//! Ready-made tables. Each fills the lines that it is given, so a slice limits it to a band.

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
    lines[..within(first)].fill(top);
    for pair in stops.windows(2) {
        let ((start, from), (end, to)) = (pair[0], pair[1]);
        let Some(band @ [_, ..]) = lines.get_mut(within(start)..within(end)) else { continue };
        // In 8.24, rounded; the colour is mixed again only when the whole part changes.
        let step = (u32::from(FULL) << 24) / end.abs_diff(start);
        let mut level = step * start.min(0).unsigned_abs() + (1 << 23);
        let (mut mixed_at, mut mixed) = (0, from);
        for color in band {
            if level >> 24 != mixed_at {
                mixed_at = level >> 24;
                mixed = mix(from, to, mixed_at as u8);
            }
            (*color, level) = (mixed, level + step);
        }
    }
    lines[within(last)..].fill(bottom);
}

/// Adds a sine wave, `amplitude` pixels either way, to scroll values. Its angle is `phase` on the
/// first line, and grows by `step` on each.
#[crate::iwram]
pub fn wave(mut lines: &mut [i16], amplitude: Fixed, phase: Angle, step: Angle) {
    let mut angle = phase;
    while let [scroll, others @ ..] = lines {
        let offset = angle.sin().to_bits().wrapping_mul(amplitude.to_bits());
        *scroll = scroll.wrapping_add((offset.wrapping_add(1 << 15) >> 16) as i16);
        (lines, angle) = (others, angle + step);
    }
}

/// Scrolls bands of lines at their own speeds, for parallax. Each band is its first line and how
/// far it moves when `camera` moves one pixel, from the top down.
pub fn bands(lines: &mut [i16], camera: i32, bands: &[(i32, Fixed)]) {
    let mut end = lines.len();
    for &(start, speed) in bands.iter().rev() {
        let start = (start.max(0) as usize).min(end);
        lines[start..end].fill((camera.wrapping_mul(speed.to_bits()) >> 8) as i16);
        end = start;
    }
}

/// Shapes a window as the pixels less than `radius` from `center`, which may lie off screen.
pub fn circle(lines: &mut [Span], center: Vec2<i32>, radius: u16) {
    let radius = u32::from(radius);
    // Half the width of the latest line, from which the next is only a few steps away.
    let mut half = 0;
    for (line, span) in (0..).zip(lines) {
        let rise = center.y.abs_diff(line);
        *span = if rise < radius {
            let room = radius * radius - rise * rise;
            while (half + 1) * (half + 1) < room {
                half += 1;
            }
            while half * half >= room {
                half -= 1;
            }
            Span::new(
                center.x.saturating_sub(half as i32),
                center.x.saturating_add(half as i32 + 1),
            )
        } else {
            Span::EMPTY
        };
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
    fn each_band_moves_at_its_own_speed() {
        let mut lines = [9; 6];
        let speed = |quarters| Fixed::from_bits(64 * quarters);
        bands(&mut lines, -40, &[(1, speed(1)), (3, speed(4)), (5, speed(6)), (70, speed(0))]);
        assert_eq!(lines, [9, -10, -10, -40, -40, -60]);
    }
}
