//! Fixed-point numbers, angles, vectors, rectangles, affine transforms, tweens and random numbers.
//!
//! The console has no floating point and no divider, so a game computes in [`Fixed`]:
//!
//! ```
//! use vblank::math::{Angle, Fixed, Vec2, fixed, vec2};
//!
//! let mut position: Vec2<Fixed> = vec2(120, 80).into();
//! position += Angle::from_degrees(90).direction() * fixed!(2.5);
//! assert_eq!(position.floor(), vec2(120, 82));
//! ```

/// Implements an operator and its assigning form, so that they inline even into ARM code, and a
/// panic names the game's line.
macro_rules! operators {
    ($name:ty; $($op:ident $method:ident, $assign:ident $assign_method:ident: |$a:ident, $b:ident: $rhs:ty| $result:expr;)*) => {$(
        impl core::ops::$op<$rhs> for $name {
            type Output = Self;
            #[inline(always)]
            #[track_caller]
            fn $method(self, $b: $rhs) -> Self {
                let $a = self;
                $result
            }
        }

        impl core::ops::$assign<$rhs> for $name {
            #[inline(always)]
            #[track_caller]
            fn $assign_method(&mut self, other: $rhs) {
                *self = core::ops::$op::$method(*self, other);
            }
        }
    )*};
}

mod affine;
mod angle;
mod bits;
mod divisor;
mod ease;
mod number;
mod rect;
mod rng;
mod transform;
mod trig;
mod tween;
mod vector;

pub use affine::{BgAffine, Matrix, OutOfRange};
pub use angle::Angle;
pub(crate) use bits::whole_sqrt;
pub(crate) use divisor::Divisor;
pub use ease::Ease;
pub use number::{Fixed, Fixed16};
pub use rect::Rect;
pub use rng::Rng;
pub use transform::Transform;
pub use tween::{Tween, Tweenable};
pub use vector::{Vec2, vec2};

#[doc(inline)]
pub use crate::__fixed as fixed;
