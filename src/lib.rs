//! A Game Boy Advance SDK: stable Rust, no heap, no `unsafe` in games, and raster effects that
//! combine.

#![cfg_attr(not(test), no_std)]

extern crate self as vblank;

pub mod audio;
pub mod hw;
pub mod input;
#[cfg(doctest)]
mod manual;
pub mod math;
mod peripherals;
pub mod prelude;
pub mod room;
pub mod rt;
pub mod save;
pub mod video;

pub use peripherals::Gba;
pub use rt::error::Error;
pub use vblank_macros::{
    entry, ewram, include_background, include_bitmap, include_colors, include_font, include_music,
    include_room, include_sound, include_sprite, iwram, test,
};

/// The same few cases on every run, so that a property test is quick and never flaky.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x6BA),
        failure_persistence: None,
        ..Default::default()
    }
}
