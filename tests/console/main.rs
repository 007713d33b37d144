//! Tests that run on the emulated console, a module for each topic.

#![no_std]
#![no_main]

mod audio;
mod bitmaps;
mod colors;
mod ecosystem;
mod extremes;
mod handles;
#[cfg(feature = "alloc")]
mod heap;
mod irq;
mod large_state;
mod made_rooms;
mod manual;
mod maps;
mod math;
mod mixing;
mod music_control;
mod painting;
mod peripherals;
mod priorities;
mod raster_owners;
mod room_edges;
mod room_shapes;
mod rooms;
mod scene_reset;
mod sharing;
mod sound_control;
mod sprite_art;
mod sprites;
mod start;
mod text;
mod unpacking;
mod video;
mod worlds;
