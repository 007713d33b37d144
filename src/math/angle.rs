//! Angles.

use core::ops;

use super::Fixed;

/// An angle in 65,536ths of a turn, clockwise on screen. It wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Angle(u16);

static SINE: [i16; 1024] = {
    let mut table = [0; 1024];
    let mut i = 0;
    while i < 1024 {
        let x = i as f64 * core::f64::consts::TAU / 1024.0;
        let (mut sum, mut term, mut n) = (0.0, x, 1.0);
        while n < 40.0 {
            sum += term;
            term *= -x * x / ((n + 1.0) * (n + 2.0));
            n += 2.0;
        }
        table[i] = (sum * 16384.0 + 0.5f64.copysign(sum)) as i16;
        i += 1;
    }
    table
};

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

    /// The angle in 65,536ths of a turn.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest angle to `degrees`.
    #[inline(always)]
    pub const fn from_degrees(degrees: i32) -> Self {
        Self(((degrees.rem_euclid(360) * 65536 + 180) / 360) as u16)
    }

    /// The sine.
    #[inline(always)]
    pub const fn sin(self) -> Fixed {
        Fixed::from_bits((self.sin_q14() + 32) >> 6)
    }

    /// The cosine.
    #[inline(always)]
    pub const fn cos(self) -> Fixed {
        Fixed::from_bits((self.cos_q14() + 32) >> 6)
    }

    /// The sine times 16,384.
    #[inline(always)]
    pub const fn sin_q14(self) -> i32 {
        SINE[self.0 as usize >> 6] as i32
    }

    /// The cosine times 16,384.
    #[inline(always)]
    pub const fn cos_q14(self) -> i32 {
        Self(self.0.wrapping_add(0x4000)).sin_q14()
    }
}

impl ops::Add for Angle {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl ops::Sub for Angle {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl ops::Neg for Angle {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl ops::Mul<i32> for Angle {
    type Output = Self;
    #[inline(always)]
    fn mul(self, times: i32) -> Self {
        Self(self.0.wrapping_mul(times as u16))
    }
}

impl ops::AddAssign for Angle {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl ops::SubAssign for Angle {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
