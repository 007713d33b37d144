//! Easing curves, which say how far along a tween is at each moment.
//!
//! Time and progress both run from 0 to [`ONE`]. Each family is one curve that starts slowly; its
//! other two forms are that curve turned about, and its two halves joined.

use super::{Angle, Fixed, bits};

pub(super) const ONE: i32 = 1 << 16;

/// How a [`Tween`](super::Tween) speeds up and slows down.
///
/// An `_IN` curve starts gently, an `_OUT` one ends gently, and an `_IN_OUT` one does both. They
/// are the usual curves of these names, to within 1/2,000 of the whole way. A ROM holds only those
/// that the game names.
///
/// ```
/// use vblank::math::{Ease, fixed};
///
/// assert_eq!(Ease::LINEAR.at(fixed!(0.5)), fixed!(0.5));
/// assert_eq!(Ease::QUAD_IN.at(fixed!(0.5)), fixed!(0.25));
/// assert!(Ease::BACK_OUT.at(fixed!(0.6)) > fixed!(1));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ease(fn(i32) -> i32);

macro_rules! families {
    ($($doc:literal $in:ident $out:ident $in_out:ident = $curve:expr, $half:expr;)*) => {$(
        #[doc = $doc]
        pub const $in: Self = Self($curve);
        #[doc = concat!("[`", stringify!($in), "`](Self::", stringify!($in), ") backward.")]
        pub const $out: Self = Self(|time| ONE - $curve(ONE - time));
        #[doc = concat!("[`", stringify!($in), "`](Self::", stringify!($in), "), then backward.")]
        pub const $in_out: Self = Self(|time| joined($half, time));
    )*};
}

impl Ease {
    /// At an even speed.
    pub const LINEAR: Self = Self(|time| time);

    families! {
        "A quarter of a sine wave: the gentlest." SINE_IN SINE_OUT SINE_IN_OUT = sine, sine;
        "The time squared, as a thing falls." QUAD_IN QUAD_OUT QUAD_IN_OUT = square, square;
        "The time cubed." CUBIC_IN CUBIC_OUT CUBIC_IN_OUT = cube, cube;
        "The time to the fourth." QUART_IN QUART_OUT QUART_IN_OUT = fourth, fourth;
        "The time to the fifth." QUINT_IN QUINT_OUT QUINT_IN_OUT = fifth, fifth;
        "Doubles in each tenth of the time." EXPO_IN EXPO_OUT EXPO_IN_OUT = doubling, doubling;
        "A quarter of a circle." CIRC_IN CIRC_OUT CIRC_IN_OUT = circle, circle;
        "Draws back by a tenth first." BACK_IN BACK_OUT BACK_IN_OUT = back::<111_515>, back::<170_060>;
        "Swings ever wider about the start." ELASTIC_IN ELASTIC_OUT ELASTIC_IN_OUT = spring::<6>, spring::<9>;
        "Bounces ever higher off the start." BOUNCE_IN BOUNCE_OUT BOUNCE_IN_OUT = bounce, bounce;
    }

    /// How far along the curve is at `time`: 0 until time 0, and 1 from time 1 on.
    #[must_use]
    pub fn at(self, time: Fixed) -> Fixed {
        let progress = self.progress(time.to_bits().clamp(0, 256) << 8);
        Fixed::from_bits((progress + 128) >> 8)
    }

    pub(super) fn progress(self, time: i32) -> i32 {
        match time {
            ..=0 => 0,
            ONE.. => ONE,
            _ => (self.0)(time),
        }
    }
}

impl Default for Ease {
    fn default() -> Self {
        Self::LINEAR
    }
}

#[inline(always)]
fn joined(curve: fn(i32) -> i32, time: i32) -> i32 {
    if time < ONE / 2 { curve(2 * time) / 2 } else { ONE - curve(2 * (ONE - time)) / 2 }
}

/// `a * b`, where `b` is 0 to `ONE` and `a` is within 8 of 0.
fn product(a: i32, b: i32) -> i32 {
    (a * (b >> 8) + ((a * (b & 255)) >> 8)) >> 8
}

fn square(time: i32) -> i32 {
    product(time, time)
}

fn cube(time: i32) -> i32 {
    product(square(time), time)
}

fn fourth(time: i32) -> i32 {
    square(square(time))
}

fn fifth(time: i32) -> i32 {
    product(fourth(time), time)
}

fn sine(time: i32) -> i32 {
    ONE - 4 * Angle::from_bits(((time + 2) / 4) as u16).cos_q14()
}

/// 2 to the power of `10 * (time - 1)`.
fn doubling(time: i32) -> i32 {
    let power = 10 * (time - ONE);
    let fraction = power & (ONE - 1);
    // A cubic that is within 1/5,000 of 2 to the power of the fraction.
    let terms = [14_712, 45_612, ONE];
    terms.into_iter().fold(5212, |sum, term| product(sum, fraction) + term) >> -(power >> 16)
}

fn circle(time: i32) -> i32 {
    ONE - bits::whole_sqrt((ONE - time) as u32 * (ONE + time) as u32) as i32
}

/// `PULL` sets how far it draws back.
fn back<const PULL: i32>(time: i32) -> i32 {
    product(product(PULL + ONE, time) - PULL, square(time))
}

/// A swing takes `TWENTIETHS` of the time, and the last one ends at its peak.
fn spring<const TWENTIETHS: i32>(time: i32) -> i32 {
    let turns = 20 * (ONE - time) / TWENTIETHS;
    product(4 * Angle::from_bits(turns as u16).cos_q14(), doubling(time))
}

/// Four arcs of one parabola, each twice as wide as the last. The final one is cut at its peak.
fn bounce(time: i32) -> i32 {
    // In 22nds of the time: each arc's middle, and half of its width.
    let (middle, half) = match (22 * time) >> 16 {
        ..2 => (1, 1),
        2..6 => (4, 2),
        6..14 => (10, 4),
        _ => (22, 8),
    };
    half * half * (ONE / 64) - square((22 * time - middle * ONE).abs() / 8)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{PI, TAU};

    use super::*;

    fn bounce_out(x: f64) -> f64 {
        let arc = |middle: f64, floor: f64| 7.5625 * (x - middle / 2.75).powi(2) + floor;
        match x * 2.75 {
            ..1.0 => arc(0.0, 0.0),
            ..2.0 => arc(1.5, 0.75),
            ..2.5 => arc(2.25, 0.9375),
            _ => arc(2.625, 0.984375),
        }
    }

    #[test]
    fn every_curve_matches_its_formula() {
        use Ease as E;
        type Formula = fn(f64) -> f64;
        let same = |formula: Formula| [formula; 2];
        fn back(x: f64, pull: f64) -> f64 {
            (pull + 1.0) * x.powi(3) - pull * x * x
        }
        fn elastic(x: f64, shift: f64, period: f64) -> f64 {
            -(10.0 * x - 10.0).exp2() * ((10.0 * x - shift) * TAU / period).sin()
        }
        let families: [([Ease; 3], [Formula; 2]); 11] = [
            ([E::LINEAR; 3], same(|x| x)),
            ([E::SINE_IN, E::SINE_OUT, E::SINE_IN_OUT], same(|x| 1.0 - (x * PI / 2.0).cos())),
            ([E::QUAD_IN, E::QUAD_OUT, E::QUAD_IN_OUT], same(|x| x.powi(2))),
            ([E::CUBIC_IN, E::CUBIC_OUT, E::CUBIC_IN_OUT], same(|x| x.powi(3))),
            ([E::QUART_IN, E::QUART_OUT, E::QUART_IN_OUT], same(|x| x.powi(4))),
            ([E::QUINT_IN, E::QUINT_OUT, E::QUINT_IN_OUT], same(|x| x.powi(5))),
            ([E::EXPO_IN, E::EXPO_OUT, E::EXPO_IN_OUT], same(|x| (10.0 * x - 10.0).exp2())),
            ([E::CIRC_IN, E::CIRC_OUT, E::CIRC_IN_OUT], same(|x| 1.0 - (1.0 - x * x).sqrt())),
            (
                [E::BACK_IN, E::BACK_OUT, E::BACK_IN_OUT],
                [|x| back(x, 1.70158), |x| back(x, 1.70158 * 1.525)],
            ),
            (
                [E::ELASTIC_IN, E::ELASTIC_OUT, E::ELASTIC_IN_OUT],
                [|x| elastic(x, 10.75, 3.0), |x| elastic(x, 11.125, 4.5)],
            ),
            ([E::BOUNCE_IN, E::BOUNCE_OUT, E::BOUNCE_IN_OUT], same(|x| 1.0 - bounce_out(1.0 - x))),
        ];
        for (family, (eases, [curve, half])) in families.into_iter().enumerate() {
            for time in (1..ONE).step_by(13).chain([ONE / 2, ONE - 1]) {
                let x = f64::from(time) / 65536.0;
                let both =
                    if x < 0.5 { half(2.0 * x) / 2.0 } else { 1.0 - half(2.0 - 2.0 * x) / 2.0 };
                for (ease, exact) in eases.into_iter().zip([curve(x), 1.0 - curve(1.0 - x), both]) {
                    let error = f64::from(ease.progress(time)) / 65536.0 - exact;
                    assert!(error.abs() < 1.0 / 2000.0, "family {family} at {x}: {error}");
                }
            }
            for ease in eases {
                let ends =
                    [Fixed::MIN, Fixed::ZERO, Fixed::ONE, Fixed::MAX].map(|time| ease.at(time));
                assert_eq!(ends, [Fixed::ZERO, Fixed::ZERO, Fixed::ONE, Fixed::ONE]);
            }
        }
    }
}
