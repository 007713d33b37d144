//! The screen: backgrounds, bitmaps, sprites, palettes, raster effects and text.
//!
//! A game changes any of these whenever it likes. Nothing shows until [`Display::commit`], which
//! puts all of the changes on screen together. Each handle frees what it holds when dropped, and
//! the video mode follows from the backgrounds that exist.

mod allocator;
pub mod background;
pub mod bitmap;
mod color;
pub(crate) mod commit;
mod compose;
mod data;
mod display;
mod error;
mod layers;
pub mod palette;
pub(crate) mod queue;
pub mod raster;
mod registers;
pub mod sprite;
pub mod text;
mod tiles;
mod vram;

pub use background::{AffineBackground, Background};
pub use bitmap::Bitmap;
pub use color::{FULL, mix, rgb};
pub use compose::{Blend, Window};
pub use data::{BitmapImage, Cell, Depth, Image, Pixels, TileData};
pub use display::Display;
pub use error::VideoError;
pub use layers::{Layers, Priority};
pub use palette::{Grade, Palette, Plane};
pub use queue::QueueFull;
pub use sprite::{Sprite, SpriteSheet};
pub use tiles::Tiles;
pub use vram::Reserved;

pub use crate::hw::types::{Alpha, Color, Span};

/// The screen's width in pixels.
pub const WIDTH: i32 = 240;
/// The screen's height in pixels.
pub const HEIGHT: i32 = 160;
