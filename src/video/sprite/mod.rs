//! Sprites.
#![allow(dead_code)]

mod animation;
mod sheet;

pub use animation::{Animation, Animator};
pub use sheet::{Part, Picture, SpriteSheet};
