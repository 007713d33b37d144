//! Colour grading: one change of look for every colour on screen.
//!
//! Each kind of grading makes a new red, green and blue as weighted sums of the old ones, plus a
//! constant. Any chain of such steps is again one of them, so a [`Grade`] is twelve numbers, and
//! costs the same to apply however many steps made it.

use crate::math::{Angle, Fixed, Tweenable};
use crate::video::{Color, FULL};

/// The numbers have this many bits of fraction.
const SHIFT: u32 = 12;
const ONE: i32 = 1 << SHIFT;
/// No number grows past this, so that no sum over a colour can overflow.
const LIMIT: i64 = 4096 << SHIFT;

/// A look for the whole screen, for [`Display::set_grade`](crate::video::Display::set_grade).
///
/// Start from [`NONE`](Self::NONE) and add steps, each of which works on the result of those before
/// it. Components are rounded, and held to 0 to 31, only after the last.
///
/// ```
/// use vblank::prelude::*;
/// use vblank::video::Grade;
///
/// const NIGHT: Grade = Grade::NONE.grey(12).multiply(rgb(14, 17, 28));
/// const SEPIA: Grade = Grade::NONE.grey(32).multiply(rgb(31, 26, 19)).contrast(fixed!(1.2));
/// assert_eq!(NIGHT.apply(Color::WHITE), rgb(14, 17, 28));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "it shows only if it is passed to `Display::set_grade`"]
pub struct Grade {
    /// For the new red, green and blue: the weights of the old three, and the constant.
    rows: [[i32; 4]; 3],
}

impl Grade {
    /// Leaves every colour as it is.
    pub const NONE: Self = Self::scaling([ONE; 3], [0; 3]);

    /// Takes each colour `level` 32nds of the way to `color`.
    pub const fn tint(self, color: Color, level: u8) -> Self {
        let part = thirty_seconds(level);
        let [red, green, blue] = components(color);
        self.then(Self::scaling([ONE - part; 3], [red * part, green * part, blue * part]))
    }

    /// Shows each colour as under a light of `color`: white becomes that, and black stays black.
    pub const fn multiply(self, color: Color) -> Self {
        const fn share(component: i32) -> i32 {
            (component * ONE + 15) / 31
        }
        let [red, green, blue] = components(color);
        self.then(Self::scaling([share(red), share(green), share(blue)], [0; 3]))
    }

    /// Takes each colour `level` 32nds of the way to the grey that looks as bright.
    pub const fn grey(self, level: u8) -> Self {
        let part = thirty_seconds(level);
        // The eye takes 29.9% of brightness from red, 11.4% from blue, and the rest from green.
        let red = (part * 1225) >> SHIFT;
        let blue = (part * 467) >> SHIFT;
        let green = part - red - blue;
        let own = ONE - part;
        let rows =
            [[red + own, green, blue, 0], [red, green + own, blue, 0], [red, green, blue + own, 0]];
        self.then(Self { rows })
    }

    /// Adds `steps` to each component: 31 makes every colour white, and -31 black.
    pub const fn brightness(self, steps: i8) -> Self {
        self.then(Self::scaling([ONE; 3], [steps as i32 * ONE; 3]))
    }

    /// Multiplies each component's distance from middle grey by `factor`: over 1 is harsher, 0
    /// leaves only grey, and -1 gives a negative.
    pub const fn contrast(self, factor: Fixed) -> Self {
        let weight = limited((factor.to_bits() as i64) << (SHIFT - 8));
        let constant = limited(31 * (ONE - weight) as i64 / 2);
        self.then(Self::scaling([weight; 3], [constant; 3]))
    }

    /// Turns each colour around the colour wheel: 120 degrees take red to green, and green to blue.
    /// Greys stay as they are.
    pub const fn hue(self, angle: Angle) -> Self {
        // This is a rotation about the line of greys. 9,459 is 2^14 over the root of 3.
        let third = ((1 << 14) - angle.cos_q14()) / 3;
        let turn = (angle.sin_q14() * 9459) >> 14;
        let before = (third + turn + 2) >> (14 - SHIFT);
        let after = (third - turn + 2) >> (14 - SHIFT);
        let own = ONE - before - after;
        let rows = [[own, after, before, 0], [before, own, after, 0], [after, before, own, 0]];
        self.then(Self { rows })
    }

    /// What it makes of one colour.
    #[inline(always)]
    #[must_use]
    pub const fn apply(&self, color: Color) -> Color {
        #[inline(always)]
        const fn component(row: &[i32; 4], [red, green, blue]: [i32; 3]) -> u16 {
            let sum = (row[0].wrapping_mul(red).wrapping_add(row[3] + ONE / 2))
                .wrapping_add(row[1].wrapping_mul(green))
                .wrapping_add(row[2].wrapping_mul(blue));
            match sum >> SHIFT {
                ..0 => 0,
                32.. => 31,
                within => within as u16,
            }
        }
        let old = components(color);
        let [red, green, blue] = &self.rows;
        Color(component(red, old) | component(green, old) << 5 | component(blue, old) << 10)
    }

    /// As `==`, which compares a byte at a time.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.rows.as_flattened().iter().zip(other.rows.as_flattened()).all(|(a, b)| a == b)
    }

    /// A step that treats each component by itself.
    const fn scaling(weights: [i32; 3], constants: [i32; 3]) -> Self {
        let red = [weights[0], 0, 0, constants[0]];
        let green = [0, weights[1], 0, constants[1]];
        let blue = [0, 0, weights[2], constants[2]];
        Self { rows: [red, green, blue] }
    }

    const fn then(self, next: Self) -> Self {
        let mut rows = [[0; 4]; 3];
        let mut at = 0;
        while at < 12 {
            let (row, column) = (at / 4, at % 4);
            let mut sum = if column == 3 { (next.rows[row][3] as i64) << SHIFT } else { 0 };
            let mut term = 0;
            while term < 3 {
                let (weight, old) = (next.rows[row][term], self.rows[term][column]);
                // Most are 0, and a product of 64 bits is a call.
                if weight != 0 && old != 0 {
                    sum += (weight as i64).wrapping_mul(old as i64);
                }
                term += 1;
            }
            rows[row][column] = limited((sum + ONE as i64 / 2) >> SHIFT);
            at += 1;
        }
        Self { rows }
    }
}

impl Default for Grade {
    fn default() -> Self {
        Self::NONE
    }
}

/// Every colour goes straight from its look under one grade to that under the other.
impl Tweenable for Grade {
    fn between(mut self, end: Self, progress: i32) -> Self {
        for (own, &end) in self.rows.as_flattened_mut().iter_mut().zip(end.rows.as_flattened()) {
            *own = limited(own.between(end, progress).into());
        }
        self
    }
}

/// Stores `count` colours of `from`, graded, at `to`.
///
/// # Safety
///
/// Both ranges are valid, and are apart or the same.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.grade"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(super) unsafe fn copy_graded(grade: Grade, to: *mut Color, from: *const Color, count: usize) {
    // A gradient repeats each of its colours over several lines.
    let mut previous = u32::MAX;
    let mut graded = Color::BLACK;
    let mut at = 0;
    while at < count {
        // SAFETY: the caller vouches for it.
        let color = unsafe { *from.add(at) };
        if color.0 as u32 != previous {
            previous = color.0 as u32;
            graded = grade.apply(color);
        }
        // SAFETY: as above.
        unsafe { *to.add(at) = graded };
        at += 1;
    }
}

#[inline(always)]
const fn components(color: Color) -> [i32; 3] {
    [color.0 as i32 & 31, color.0 as i32 >> 5 & 31, color.0 as i32 >> 10 & 31]
}

const fn thirty_seconds(level: u8) -> i32 {
    (if level > FULL { FULL } else { level } as i32) << (SHIFT - 5)
}

const fn limited(number: i64) -> i32 {
    (if number > LIMIT {
        LIMIT
    } else if number < -LIMIT {
        -LIMIT
    } else {
        number
    }) as i32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::fixed;
    use crate::video::{mix, rgb};

    /// One step, on a grade and on a colour in real numbers.
    fn step(grade: Grade, old: [f64; 3], kind: u8, bits: u16) -> (Grade, [f64; 3]) {
        let color = Color(bits >> 1);
        let other = components(color).map(f64::from);
        let level = (bits % 33) as u8;
        let toward = |from: f64, to: f64| from + (to - from) * f64::from(level) / 32.0;
        let each = |new: &dyn Fn(usize) -> f64| [0, 1, 2].map(new);
        match kind {
            0 => (grade.tint(color, level), each(&|n| toward(old[n], other[n]))),
            1 => (grade.multiply(color), each(&|n| old[n] * other[n] / 31.0)),
            2 => {
                let grey = 0.299 * old[0] + 0.587 * old[1] + 0.114 * old[2];
                (grade.grey(level), each(&|n| toward(old[n], grey)))
            }
            3 => (grade.brightness(level as i8 - 16), each(&|n| old[n] + f64::from(level) - 16.0)),
            4 => {
                let factor = i32::from(bits % 768) - 256;
                let new = each(&|n| 15.5 + (old[n] - 15.5) * f64::from(factor) / 256.0);
                (grade.contrast(Fixed::from_bits(factor)), new)
            }
            _ => {
                // A colour is its mean, plus a sine wave sampled at thirds of a turn.
                let radians = f64::from(bits) / 65536.0 * std::f64::consts::TAU;
                let mean = old.iter().sum::<f64>() / 3.0;
                let wave = |n: usize, from: usize| {
                    let apart = (n as f64 - from as f64) * std::f64::consts::TAU / 3.0;
                    old[from] * (apart - radians).cos() * 2.0 / 3.0
                };
                let new = each(&|n| mean + wave(n, 0) + wave(n, 1) + wave(n, 2));
                (grade.hue(Angle::from_bits(bits)), new)
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_chain_of_steps_matches_f64(
            steps in proptest::collection::vec((0..6u8, any::<u16>()), 0..5),
            colors in proptest::collection::vec(0..0x8000u16, 16),
        ) {
            for color in colors.into_iter().map(Color) {
                let start = (Grade::NONE, components(color).map(f64::from));
                let (grade, exact) =
                    steps.iter().fold(start, |(grade, old), &(kind, bits)| step(grade, old, kind, bits));
                for (ours, exact) in components(grade.apply(color)).into_iter().zip(exact) {
                    prop_assert!((f64::from(ours) - exact.clamp(0.0, 31.0)).abs() < 0.56);
                }
            }
        }
    }

    #[test]
    fn the_plain_cases_are_exact() {
        let turn = Grade::NONE.hue(Angle::from_degrees(120));
        let negative = Grade::NONE.contrast(fixed!(-1));
        let tint = Grade::NONE.tint(rgb(31, 8, 0), 11);
        for color in (0..0x8000).step_by(7).map(Color) {
            let [red, green, blue] = components(color).map(|component| component as u8);
            assert_eq!(Grade::NONE.apply(color), color);
            assert_eq!(turn.apply(color), rgb(blue, red, green));
            assert_eq!(negative.apply(color), Color(color.0 ^ 0x7FFF));
            assert_eq!(tint.apply(color), mix(color, rgb(31, 8, 0), 11));
        }
        let idle = Grade::NONE.tint(Color::RED, 0).multiply(Color::WHITE).grey(0).hue(Angle::ZERO);
        assert_eq!(idle.brightness(0).contrast(Fixed::ONE), Grade::NONE);
    }

    #[test]
    fn extreme_steps_do_not_overflow() {
        let harsh = Grade::NONE.contrast(Fixed::MAX).hue(Angle::QUARTER).contrast(Fixed::MIN);
        let black = harsh.contrast(Fixed::MAX).multiply(Color::BLACK);
        assert_eq!(harsh.between(black, 1 << 16).apply(Color::WHITE), Color::BLACK);
        let threshold = Grade::NONE.contrast(fixed!(200));
        assert_eq!(threshold.apply(rgb(15, 16, 31)), rgb(0, 31, 31));
    }
}
