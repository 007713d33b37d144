//! The game's art, maps and sounds, converted while this library compiles.
//!
//! Being a library of their own, they are converted again only when this file or an asset changes.

#![no_std]

use vblank::prelude::*;

pub static GARDEN: RoomData = include_room!("assets/garden.tmx");
pub static FOX: SpriteSheet = include_sprite!("assets/fox.png", size = (16, 16));
pub static YIP: Sound = include_sound!("assets/yip.wav");
