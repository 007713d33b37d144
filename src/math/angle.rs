//! Angles.

use core::{fmt, ops};

use super::{Fixed, Vec2, trig, vec2};

/// An angle in 65,536ths of a turn. It wraps, so it never overflows and has no order.
///
/// Angle 0 points right. As y runs down the screen, angles grow clockwise.
///
/// ```
/// use vblank::math::{Angle, vec2};
///
/// let heading = Angle::from_degrees(350) + Angle::from_degrees(100);
/// assert_eq!((heading.direction() * 10).round(), vec2(0, 10));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Angle(u16);

impl Angle {
    /// No turn.
    pub const ZERO: Self = Self(0);
    /// 90 degrees.
    pub const QUARTER: Self = Self(0x4000);
    /// 180 degrees.
    pub const HALF: Self = Self(0x8000);

    /// `bits` 65,536ths of a turn.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The angle in 65,536ths of a turn. As an `i16` it is the shorter way round, with its sign.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest angle to `degrees`. Unless that is a constant, this divides twice.
    #[inline(always)]
    pub const fn from_degrees(degrees: i32) -> Self {
        Self(((degrees.rem_euclid(360) * 65536 + 180) / 360) as u16)
    }

    /// The nearest whole degree, from 0 to 359.
    #[inline(always)]
    pub const fn to_degrees(self) -> i32 {
        let degrees = (self.0 as i32 * 360 + 0x8000) >> 16;
        if degrees == 360 { 0 } else { degrees }
    }

    /// A fraction of a turn: 0.25 is 90 degrees.
    #[inline(always)]
    pub const fn from_turns(turns: Fixed) -> Self {
        Self((turns.to_bits() << 8) as u16)
    }

    /// The angle of the vector (`x`, `y`), to within one unit. That of (0, 0) is 0.
    #[inline(always)]
    pub const fn atan2(y: Fixed, x: Fixed) -> Self {
        Self(trig::atan2(y.to_bits(), x.to_bits()))
    }

    /// The sine, to within 1/256.
    #[inline(always)]
    pub const fn sin(self) -> Fixed {
        Fixed::from_bits(trig::sin_q8(self.0))
    }

    /// The cosine, to within 1/256.
    #[inline(always)]
    pub const fn cos(self) -> Fixed {
        self.quarter_on().sin()
    }

    /// The sine times 16,384, to within 1.1: for long radii, where the steps of
    /// [`sin`](Self::sin) would show.
    #[inline(always)]
    pub const fn sin_q14(self) -> i32 {
        trig::sin_q14(self.0)
    }

    /// The cosine times 16,384, to within 1.1.
    #[inline(always)]
    pub const fn cos_q14(self) -> i32 {
        self.quarter_on().sin_q14()
    }

    /// [`sin_q14`](Self::sin_q14) and [`cos_q14`](Self::cos_q14), a little sooner.
    #[inline(always)]
    pub(crate) const fn sin_cos_q14(self) -> (i32, i32) {
        trig::sin_cos_q14(self.0)
    }

    /// The vector of length 1 that points this way.
    #[inline(always)]
    pub const fn direction(self) -> Vec2<Fixed> {
        vec2(self.cos(), self.sin())
    }

    /// Turns the shorter way toward `target`, by `step` at most.
    #[inline(always)]
    #[must_use]
    pub const fn turn_toward(self, target: Self, step: Self) -> Self {
        let gap = target.0.wrapping_sub(self.0) as i16;
        if gap.unsigned_abs() <= step.0 {
            target
        } else if gap < 0 {
            Self(self.0.wrapping_sub(step.0))
        } else {
            Self(self.0.wrapping_add(step.0))
        }
    }

    #[inline(always)]
    const fn quarter_on(self) -> Self {
        Self(self.0.wrapping_add(Self::QUARTER.0))
    }
}

operators! { Angle;
    Add add, AddAssign add_assign: |a, b: Self| Self(a.0.wrapping_add(b.0));
    Sub sub, SubAssign sub_assign: |a, b: Self| Self(a.0.wrapping_sub(b.0));
    Mul mul, MulAssign mul_assign: |a, times: i32| Self(a.0.wrapping_mul(times as u16));
    Div div, DivAssign div_assign: |a, parts: i32| Self((a.0 as i32 / parts) as u16);
}

impl ops::Neg for Angle {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

/// Whole degrees, as `90 deg`: the fonts have no degree sign.
impl fmt::Display for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_degrees().fmt(f)?;
        f.write_str(" deg")
    }
}

// SAFETY: it is a `repr(transparent)` integer.
unsafe impl bytemuck::Zeroable for Angle {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Angle {}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::math::fixed;

    fn every_angle() -> impl Iterator<Item = (Angle, f64)> {
        (0..=u16::MAX).map(|bits| (Angle(bits), f64::from(bits) * TAU / 65536.0))
    }

    #[test]
    fn sine_and_cosine_match_f64_at_every_angle() {
        for (angle, radians) in every_angle() {
            let sine = (angle.sin(), angle.sin_q14(), radians.sin());
            for (coarse, fine, real) in [sine, (angle.cos(), angle.cos_q14(), radians.cos())] {
                assert!((f64::from(coarse.to_bits()) - real * 256.0).abs() < 1.0, "{angle:?}");
                assert!((f64::from(fine) - real * 16384.0).abs() < 1.1, "{angle:?}");
            }
        }
    }

    #[test]
    fn atan2_matches_f64_at_every_angle_and_size() {
        let check = |x: i32, y: i32| {
            let ours = Angle::atan2(Fixed::from_bits(y), Fixed::from_bits(x));
            let error = f64::from(ours.0) - f64::from(y).atan2(x.into()) / TAU * 65536.0;
            assert!(((error + 32768.0).rem_euclid(65536.0) - 32768.0).abs() <= 1.0, "{x}, {y}");
        };
        for (_, radians) in every_angle() {
            for radius in [300.0, 140_000.0, 2e9] {
                check((radius * radians.cos()) as i32, (radius * radians.sin()) as i32);
            }
        }
        let edges = [i32::MIN, -1, 0, 1, i32::MAX];
        edges.iter().for_each(|&x| edges.iter().for_each(|&y| check(x, y)));
    }

    #[test]
    fn converts_degrees_and_turns() {
        for degrees in (-720..720).chain([i32::MIN, i32::MAX]) {
            let (angle, wrapped) = (Angle::from_degrees(degrees), degrees.rem_euclid(360));
            assert_eq!(f64::from(angle.0), (f64::from(wrapped) * 65536.0 / 360.0).round());
            assert_eq!(angle.to_degrees(), wrapped);
        }
        assert_eq!(Angle::from_turns(fixed!(-1.75)), Angle::QUARTER);
        assert_eq!(format!("{} {:3}", Angle(u16::MAX), Angle::HALF / 2), "0 deg  90 deg");
    }

    #[test]
    fn arithmetic_wraps() {
        assert_eq!(Angle::HALF + Angle::HALF, Angle::ZERO);
        assert_eq!([Angle::QUARTER * -5, Angle::ZERO - Angle::QUARTER], [-Angle::QUARTER; 2]);
    }

    #[test]
    fn turns_the_shorter_way_and_stops_on_the_target() {
        let degrees = Angle::from_degrees;
        let turn = |from, to| degrees(from).turn_toward(degrees(to), degrees(15)).to_degrees();
        assert_eq!([turn(350, 40), turn(10, 300), turn(355, 5)], [5, 355, 5]);
    }
}
