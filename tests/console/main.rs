//! Tests that run on the emulated console, a module for each topic.

#![no_std]
#![no_main]

mod audio;
mod bitmaps;
mod colors;
mod drawing_costs;
mod extremes;
#[cfg(feature = "alloc")]
mod heap;
mod irq;
mod large_state;
mod manual;
mod maps;
mod math;
mod mixing;
mod music_control;
mod painting;
mod peripherals;
mod rooms;
mod sharing;
mod sound_control;
mod sprites;
mod start;
mod text;
mod video;
mod worlds;
