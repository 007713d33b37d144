//! The 20.8 and 8.8 numbers.

use core::ops;

use ::fixed::types::{I8F8, I24F8};

/// A [`Fixed`](crate::math::Fixed) constant, rounded to the nearest 1/256 while compiling.
#[doc(hidden)]
#[macro_export]
macro_rules! __fixed {
    ($value:expr) => {
        const { $crate::math::Fixed::from_f64($value as f64) }
    };
}

/// A number in steps of 1/256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed(I24F8);

/// A 16-bit number in steps of 1/256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fixed16(I8F8);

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
                Self($inner::from_bits(bits))
            }

            /// The number times 256.
            #[inline(always)]
            pub const fn to_bits(self) -> $bits {
                // SAFETY: both wrappers are `repr(transparent)`.
                unsafe { core::mem::transmute::<Self, $bits>(self) }
            }

            /// A whole number.
            #[inline(always)]
            pub const fn from_int(value: i32) -> Self {
                Self::from_bits((value << 8) as $bits)
            }

            /// The nearest number to `value`.
            pub const fn from_f64(value: f64) -> Self {
                Self::from_bits((value * 256.0 + 0.5f64.copysign(value)) as $bits)
            }

            /// The whole number at or below this one.
            #[inline(always)]
            pub const fn floor(self) -> i32 {
                self.to_bits() as i32 >> 8
            }

            /// The nearest whole number; halves go up.
            #[inline(always)]
            pub const fn round(self) -> i32 {
                ((self.to_bits() as i32 >> 7) + 1) >> 1
            }

            /// The number without its sign.
            #[inline(always)]
            pub const fn abs(self) -> Self {
                Self::from_bits(self.to_bits().wrapping_abs())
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

        impl ops::Neg for $name {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self::from_bits(self.to_bits().wrapping_neg())
            }
        }

        operator!($name, Add add AddAssign add_assign, Self, |a, b| a.wrapping_add(b.to_bits()));
        operator!($name, Sub sub SubAssign sub_assign, Self, |a, b| a.wrapping_sub(b.to_bits()));
        operator!($name, Mul mul MulAssign mul_assign, Self, |a, b| ((a as i64 * b.to_bits() as i64) >> 8) as $bits);
        operator!($name, Div div DivAssign div_assign, Self, |a, b| (((a as i64) << 8) / b.to_bits() as i64) as $bits);
        operator!($name, Mul mul MulAssign mul_assign, i32, |a, b| (a as i32).wrapping_mul(b) as $bits);
        operator!($name, Div div DivAssign div_assign, i32, |a, b| (a as i32).wrapping_div(b) as $bits);
    };
}

macro_rules! operator {
    ($name:ident, $op:ident $method:ident $assign:ident $assign_method:ident, $rhs:ty, |$a:ident, $b:ident| $bits:expr) => {
        impl ops::$op<$rhs> for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $rhs) -> Self {
                let $a = self.to_bits();
                Self::from_bits($bits)
            }
        }

        impl ops::$assign<$rhs> for $name {
            #[inline(always)]
            fn $assign_method(&mut self, other: $rhs) {
                *self = ops::$op::$method(*self, other);
            }
        }
    };
}

number!(Fixed, I24F8, i32);
number!(Fixed16, I8F8, i16);

impl From<i32> for Fixed {
    #[inline(always)]
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}

impl From<Fixed16> for Fixed {
    #[inline(always)]
    fn from(value: Fixed16) -> Self {
        Self::from_bits(value.to_bits() as i32)
    }
}
