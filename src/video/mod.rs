//! The screen.
#![allow(dead_code)]

mod data;
pub mod sprite;

pub use data::{BitmapImage, Cell, Depth, Image, Pixels, TileData};
pub use sprite::SpriteSheet;

pub use crate::hw::types::Color;
