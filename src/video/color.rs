//! Making and mixing colours.

use super::Color;
use crate::math::Tweenable;

/// The level at which a mix or a fade is complete.
pub const FULL: u8 = 32;

/// The colour with these components, each 0 to 31.
///
/// # Panics
///
/// If one is past 31. In a constant that is a compile error.
#[inline(always)]
#[must_use]
#[track_caller]
pub const fn rgb(red: u8, green: u8, blue: u8) -> Color {
    assert!(red | green | blue < 32, "a colour's components are 0 to 31");
    Color(red as u16 | (green as u16) << 5 | (blue as u16) << 10)
}

/// The colour `level` 32nds of the way from `from` to `to`. A level past [`FULL`] gives `to`.
#[inline(always)]
#[must_use]
pub const fn mix(from: Color, to: Color, level: u8) -> Color {
    // With green moved to the upper half, each component has room to be multiplied in place.
    const COMPONENTS: u32 = 0x03E0_7C1F;
    const HALVES: u32 = 0x0200_4010;
    let level = if level > FULL { FULL } else { level } as u32;
    let from = (from.0 as u32 | (from.0 as u32) << 16) & COMPONENTS;
    let to = (to.0 as u32 | (to.0 as u32) << 16) & COMPONENTS;
    let mixed = (from * (32 - level) + to * level + HALVES) >> 5 & COMPONENTS;
    Color((mixed | mixed >> 16) as u16)
}

/// Each component by itself. A curve that overshoots stops at 0 and 31.
impl Tweenable for Color {
    fn between(self, end: Self, progress: i32) -> Self {
        let component = |shift: u32| {
            let [from, to] = [self, end].map(|color| i32::from(color.0 >> shift & 31));
            (from.between(to, progress).clamp(0, 31) as u16) << shift
        };
        Self(component(0) | component(5) | component(10))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tween_of_colours_stops_at_the_ends_of_each_component() {
        let (from, to) = (rgb(31, 0, 10), rgb(1, 30, 20));
        assert_eq!(from.between(to, 1 << 15), rgb(16, 15, 15));
        assert_eq!(from.between(to, 5 << 14), rgb(0, 31, 23));
    }

    #[test]
    fn each_component_mixes_to_the_nearest_value() {
        for (a, b, level) in (0..32 * 32 * 33u32).map(|n| (n % 32, n / 32 % 32, n / 1024)) {
            let nearest = |a: u32, b: u32| {
                (f64::from(a) + (f64::from(b) - f64::from(a)) * f64::from(level) / 32.0).round()
                    as u8
            };
            let from = rgb(a as u8, b as u8, 31 - a as u8);
            let to = rgb(b as u8, a as u8, 31);
            let expected = rgb(nearest(a, b), nearest(b, a), nearest(31 - a, 31));
            assert_eq!(mix(from, to, level as u8), expected);
        }
    }
}
