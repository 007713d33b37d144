//! Points, sizes and speeds.

use core::ops;

use super::Fixed;

/// A point, size or speed. On screen, x runs right and y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Vec2<T> {
    /// Rightward.
    pub x: T,
    /// Downward.
    pub y: T,
}

/// Makes a [`Vec2`].
#[inline(always)]
pub const fn vec2<T>(x: T, y: T) -> Vec2<T> {
    Vec2 { x, y }
}

impl Vec2<Fixed> {
    /// The pixel that holds this point.
    #[inline(always)]
    pub const fn floor(self) -> Vec2<i32> {
        vec2(self.x.floor(), self.y.floor())
    }

    /// The nearest whole coordinates.
    #[inline(always)]
    pub const fn round(self) -> Vec2<i32> {
        vec2(self.x.round(), self.y.round())
    }
}

impl From<Vec2<i32>> for Vec2<Fixed> {
    #[inline(always)]
    fn from(whole: Vec2<i32>) -> Self {
        vec2(Fixed::from_int(whole.x), Fixed::from_int(whole.y))
    }
}

impl<T: ops::Neg<Output = T>> ops::Neg for Vec2<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        vec2(-self.x, -self.y)
    }
}

macro_rules! operators {
    ($([$($scalar:ident)?] $op:ident $method:ident $assign:ident $assign_method:ident, $rhs:ty, $part:ty, |$b:ident| $x:expr, $y:expr;)*) => {$(
        impl<T: ops::$op<$part, Output = T>, $($scalar: Copy)?> ops::$op<$rhs> for Vec2<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: $rhs) -> Self {
                vec2(self.x.$method($x), self.y.$method($y))
            }
        }

        impl<T: ops::$assign<$part>, $($scalar: Copy)?> ops::$assign<$rhs> for Vec2<T> {
            #[inline(always)]
            fn $assign_method(&mut self, $b: $rhs) {
                self.x.$assign_method($x);
                self.y.$assign_method($y);
            }
        }
    )*};
}

operators! {
    [] Add add AddAssign add_assign, Self, T, |other| other.x, other.y;
    [] Sub sub SubAssign sub_assign, Self, T, |other| other.x, other.y;
    [S] Mul mul MulAssign mul_assign, S, S, |scalar| scalar, scalar;
    [S] Div div DivAssign div_assign, S, S, |scalar| scalar, scalar;
}
