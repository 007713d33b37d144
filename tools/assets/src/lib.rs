//! Converts images, maps, fonts and sounds to Game Boy Advance data.
//!
//! These are plain functions, which the `include_*!` macros and `vblank preview` both call. The
//! same input always gives the same bytes.

pub mod art;
mod aseprite;
pub mod audio;
pub mod background;
pub mod bitmap;
mod error;
mod files;
pub mod font;
pub mod image;
pub mod kind;
pub mod lz77;
pub mod palette;
pub mod room;
pub mod sprite;
pub mod tiles;

pub use error::{Error, Result};
pub use files::{Files, guard};

/// The same few cases on every run, so that a property test is quick and never flaky.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x6BA),
        failure_persistence: None,
        ..Default::default()
    }
}
