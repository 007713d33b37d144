//! Tiled backgrounds, regular and affine.

mod affine;
pub(crate) mod map;
mod regular;

pub use affine::{AffineBackground, AffineSize};
pub use regular::{Background, MapSize};
