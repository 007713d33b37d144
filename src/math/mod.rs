//! Fixed-point numbers, angles, vectors, rectangles, affine transforms and random numbers.

mod affine;
mod angle;
mod number;
mod rect;
mod rng;
mod vector;

pub use crate::__fixed as fixed;
pub use affine::{BgAffine, Matrix, OutOfRange, Transform};
pub use angle::Angle;
pub use number::{Fixed, Fixed16};
pub use rect::Rect;
pub use rng::Rng;
pub use vector::{Vec2, vec2};
