//! The 20.8 and 8.8 numbers.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::{fmt, iter, ops};

use ::fixed::types::{I8F8, I24F8};

use super::{OutOfRange, bits};

/// Panics as an integer would: where the profile has `overflow-checks`, which no `cfg` tells.
#[inline(always)]
#[track_caller]
const fn overflow_if(overflowed: bool) {
    let _ = u8::MAX + overflowed as u8;
}

/// A [`Fixed`](crate::math::Fixed) constant, rounded to the nearest 1/256 while compiling.
///
/// ```
/// use vblank::math::{Fixed, fixed};
///
/// const GRAVITY: Fixed = fixed!(0.25);
/// assert_eq!(GRAVITY * 8, fixed!(2));
/// assert_eq!(fixed!(-1.0 / 3.0).to_bits(), -85);
/// ```
///
/// A number out of range does not compile:
///
/// ```compile_fail,E0080
/// let far = vblank::math::fixed!(8_388_608);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __fixed {
    ($value:expr) => {
        const { $crate::math::Fixed::from_f64($value as f64) }
    };
}

/// A number in steps of 1/256, from -8,388,608 to just under 8,388,608.
///
/// This is the 20.8 format of a background's origin, in a whole word. It converts for free to and
/// from the `fixed` crate's [`I24F8`].
///
/// `*`, `/` and `%` take a `Fixed` or an `i32` on the right. A product rounds down and a quotient
/// toward zero, and both are exact to the last bit whenever the result fits. When it does not, `+`,
/// `-` and `*` panic with `overflow-checks` on and wrap otherwise, as integers do; `/` always panics.
///
/// ```
/// use vblank::math::{Fixed, fixed};
///
/// const WALK: Fixed = fixed!(1.25);
/// const RUN: Fixed = WALK.times(fixed!(2)).plus(fixed!(0.5));
/// const JOG: Fixed = RUN.minus(RUN.divided_by(fixed!(3)));
///
/// let speed = WALK.move_toward(RUN, fixed!(0.25));
/// assert_eq!((speed * 3, JOG.floor()), (fixed!(4.5), 2));
/// ```
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Fixed(I24F8);

/// A number in steps of 1/256, from -128 to just under 128: the 8.8 format of a
/// [`Matrix`](super::Matrix).
///
/// It behaves as [`Fixed`] does, in half the space, and converts for free to and from the `fixed`
/// crate's [`I8F8`].
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Fixed16(I8F8);

// A derived or default method is not `#[inline(always)]`, and ARM code would call it back in ROM.
macro_rules! comparisons {
    ($($method:ident $op:tt),*) => {$(
        #[inline(always)]
        fn $method(&self, other: &Self) -> bool {
            self.to_bits() $op other.to_bits()
        }
    )*};
}

macro_rules! number {
    ($name:ident, $inner:ident, $bits:ident) => {
        impl $name {
            /// 0.
            pub const ZERO: Self = Self::from_bits(0);
            /// 1.
            pub const ONE: Self = Self::from_bits(256);
            /// The lowest value.
            pub const MIN: Self = Self::from_bits($bits::MIN);
            /// The highest value.
            pub const MAX: Self = Self::from_bits($bits::MAX);

            /// The number `bits / 256`.
            #[inline(always)]
            pub const fn from_bits(bits: $bits) -> Self {
                // SAFETY: both wrappers are `repr(transparent)`. `fixed`'s own conversion does not
                // always inline.
                unsafe { core::mem::transmute::<$bits, Self>(bits) }
            }

            /// The number times 256.
            #[inline(always)]
            pub const fn to_bits(self) -> $bits {
                // SAFETY: as in `from_bits`.
                unsafe { core::mem::transmute::<Self, $bits>(self) }
            }

            /// A whole number. One that is out of range overflows as a product does.
            #[inline(always)]
            #[track_caller]
            pub const fn from_int(value: i32) -> Self {
                let result = Self::from_bits((value << 8) as $bits);
                overflow_if(result.floor() != value);
                result
            }

            /// The nearest number to `value`. Use it for constants: at run time floats are slow.
            ///
            /// # Panics
            ///
            /// If `value` is out of range, or NaN.
            #[track_caller]
            pub const fn from_f64(value: f64) -> Self {
                let bits = (value * 256.0 + 0.5f64.copysign(value)) as i64;
                assert!(!value.is_nan() && bits as $bits as i64 == bits, "fixed-point overflow");
                Self::from_bits(bits as $bits)
            }

            /// The whole number at or below this one.
            #[inline(always)]
            #[must_use]
            pub const fn floor(self) -> i32 {
                self.wide() >> 8
            }

            /// The whole number at or above this one.
            #[inline(always)]
            #[must_use]
            pub const fn ceil(self) -> i32 {
                self.floor() + (self.wide() & 0xFF != 0) as i32
            }

            /// The nearest whole number. Halves go up, so that motion is even across 0.
            #[inline(always)]
            #[must_use]
            pub const fn round(self) -> i32 {
                ((self.wide() >> 7) + 1) >> 1
            }

            /// What [`floor`](Self::floor) drops: from 0 to just under 1.
            #[inline(always)]
            #[must_use]
            pub const fn fract(self) -> Self {
                Self::from_bits(self.to_bits() & 0xFF)
            }

            /// The number without its sign.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub const fn abs(self) -> Self {
                if self.to_bits() < 0 { Self::from_bits(-self.to_bits()) } else { self }
            }

            /// -1, 0 or 1, by the number's sign.
            #[inline(always)]
            pub const fn signum(self) -> i32 {
                (self.to_bits() > 0) as i32 - (self.to_bits() < 0) as i32
            }

            /// The square root, rounded down.
            ///
            /// # Panics
            ///
            /// If the number is negative.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub fn sqrt(self) -> Self {
                assert!(self.to_bits() >= 0, "square root of a negative number");
                Self::from_bits(bits::sqrt((self.to_bits() as u64) << 8) as $bits)
            }

            /// The number that is `amount` of the way to `end`: this one at 0, and `end` at 1.
            #[inline(always)]
            #[must_use]
            pub fn lerp(self, end: Self, amount: Fixed) -> Self {
                let (start, end) = (Fixed::from(self), Fixed::from(end));
                Self::narrow((start + (end - start) * amount).to_bits())
            }

            /// This number moved toward `target` by `step` at most: for friction and top speeds.
            #[inline(always)]
            #[must_use]
            pub const fn move_toward(self, target: Self, step: Self) -> Self {
                let step = step.wide().unsigned_abs();
                if self.wide().abs_diff(target.wide()) <= step {
                    target
                } else if self.wide() < target.wide() {
                    Self::from_bits(self.wide().wrapping_add_unsigned(step) as $bits)
                } else {
                    Self::from_bits(self.wide().wrapping_sub_unsigned(step) as $bits)
                }
            }

            /// `+` for constants, where Rust allows no operator on this type.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub const fn plus(self, other: Self) -> Self {
                Self::narrow(self.wide() + other.wide())
            }

            /// `-` for constants.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub const fn minus(self, other: Self) -> Self {
                Self::narrow(self.wide() - other.wide())
            }

            /// `*` for constants.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub const fn times(self, other: Self) -> Self {
                overflow_if(self.checked_mul(other).is_none());
                Self::narrow(bits::wrapping_mul(self.wide(), other.wide()))
            }

            /// `/` for constants.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub const fn divided_by(self, other: Self) -> Self {
                Self::quotient(bits::checked_div(self.wide(), other.wide()))
            }

            /// The sum, or `None` if it is out of range.
            #[inline(always)]
            #[must_use]
            pub const fn checked_add(self, other: Self) -> Option<Self> {
                Self::fitting(self.wide().checked_add(other.wide()))
            }

            /// The difference, or `None` if it is out of range.
            #[inline(always)]
            #[must_use]
            pub const fn checked_sub(self, other: Self) -> Option<Self> {
                Self::fitting(self.wide().checked_sub(other.wide()))
            }

            /// The product, or `None` if it is out of range.
            #[inline(always)]
            #[must_use]
            pub const fn checked_mul(self, other: Self) -> Option<Self> {
                Self::fitting(bits::checked_mul(self.wide(), other.wide()))
            }

            /// The quotient, or `None` if it is out of range or `other` is 0.
            #[inline(always)]
            #[must_use]
            pub const fn checked_div(self, other: Self) -> Option<Self> {
                Self::fitting(bits::checked_div(self.wide(), other.wide()))
            }

            /// The sum, wrapping at the ends of the range: for a scroll that never stops.
            #[inline(always)]
            #[must_use]
            pub const fn wrapping_add(self, other: Self) -> Self {
                Self::from_bits(self.to_bits().wrapping_add(other.to_bits()))
            }

            #[inline(always)]
            const fn wide(self) -> i32 {
                self.to_bits() as i32
            }

            #[inline(always)]
            const fn fitting(bits: Option<i32>) -> Option<Self> {
                match bits {
                    Some(bits) if bits as $bits as i32 == bits => Some(Self::from_bits(bits as $bits)),
                    _ => None,
                }
            }

            #[inline(always)]
            #[track_caller]
            const fn narrow(bits: i32) -> Self {
                overflow_if(bits as $bits as i32 != bits);
                Self::from_bits(bits as $bits)
            }

            #[inline(always)]
            #[track_caller]
            const fn quotient(bits: Option<i32>) -> Self {
                match Self::fitting(bits) {
                    Some(quotient) => quotient,
                    None => panic!("fixed-point division by zero, or overflow"),
                }
            }
        }

        operators! { $name;
            Add add, AddAssign add_assign: |a, b: Self| a.plus(b);
            Sub sub, SubAssign sub_assign: |a, b: Self| a.minus(b);
            Mul mul, MulAssign mul_assign: |a, b: Self| a.times(b);
            Div div, DivAssign div_assign: |a, b: Self| a.divided_by(b);
            Rem rem, RemAssign rem_assign: |a, b: Self| Self::narrow(a.wide() % b.wide());
            Mul mul, MulAssign mul_assign: |a, b: i32| Self::narrow(a.wide() * b);
            Div div, DivAssign div_assign: |a, b: i32| Self::quotient(a.wide().checked_div(b));
            Rem rem, RemAssign rem_assign: |a, b: i32| Self::narrow(a.wide() % Fixed::from_int(b).wide());
        }

        impl ops::Mul<$name> for i32 {
            type Output = $name;
            #[inline(always)]
            #[track_caller]
            fn mul(self, other: $name) -> $name {
                other * self
            }
        }

        impl ops::Neg for $name {
            type Output = Self;
            #[inline(always)]
            #[track_caller]
            fn neg(self) -> Self {
                Self::from_bits(-self.to_bits())
            }
        }

        impl iter::Sum for $name {
            fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
                numbers.fold(Self::ZERO, ops::Add::add)
            }
        }

        impl Eq for $name {}

        impl PartialEq for $name {
            comparisons!(eq ==);
        }

        impl PartialOrd for $name {
            #[inline(always)]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }

            comparisons!(lt <, le <=, gt >, ge >=);
        }

        impl Ord for $name {
            #[inline(always)]
            fn cmp(&self, other: &Self) -> Ordering {
                self.to_bits().cmp(&other.to_bits())
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                if other < self { other } else { self }
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                if other < self { self } else { other }
            }

            #[inline(always)]
            #[track_caller]
            fn clamp(self, min: Self, max: Self) -> Self {
                assert!(min <= max, "clamp with min above max");
                self.max(min).min(max)
            }
        }

        impl Hash for $name {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.to_bits().hash(hasher);
            }
        }

        /// The shortest decimal that reads back as this number, unless a precision is given.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl From<$inner> for $name {
            #[inline(always)]
            fn from(value: $inner) -> Self {
                Self(value)
            }
        }

        impl From<$name> for $inner {
            #[inline(always)]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        // SAFETY: it is an integer behind `repr(transparent)` wrappers.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as above.
        unsafe impl bytemuck::Pod for $name {}
    };
}

number!(Fixed, I24F8, i32);
number!(Fixed16, I8F8, i16);

/// As [`Fixed::from_int`].
impl From<i32> for Fixed {
    #[inline(always)]
    #[track_caller]
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}

impl From<Fixed16> for Fixed {
    #[inline(always)]
    fn from(value: Fixed16) -> Self {
        Self::from_bits(value.wide())
    }
}

impl TryFrom<Fixed> for Fixed16 {
    type Error = OutOfRange;

    #[inline(always)]
    fn try_from(value: Fixed) -> Result<Self, OutOfRange> {
        let narrow = Self::from_bits(value.to_bits() as i16);
        if Fixed::from(narrow) == value { Ok(narrow) } else { Err(OutOfRange::Fixed16) }
    }
}

#[cfg(test)]
mod tests;
