//! Gameplay tests for Game Boy Advance ROMs: headless mGBA, with checks for what a console would
//! punish and an emulator forgives.
//!
//! ```no_run
//! use vblank_emu::{Key, Rom, build, rgb};
//!
//! let mut gba = Rom::open(build("../game", &["--release"])?)?.boot()?;
//! gba.run_until_log("title", 60);
//! gba.press(Key::START);
//! assert!(gba.run(120).worst_busy() < 100_000);
//! assert_eq!(gba.picture().pixel(120, 80), rgb(31, 0, 0));
//! # Ok::<(), vblank_emu::Error>(())
//! ```
//!
//! This crate does not link to libmgba. The first boot compiles a small program against the
//! installed libmgba 0.10, with the C compiler named by `CC` and the flags in `CFLAGS` and
//! `LDFLAGS`, and keeps it in the user's cache folder.

mod cable;
mod cargo;
mod cartridge;
mod check;
mod console;
mod error;
mod frame;
mod keys;
mod log;
mod picture;
mod profile;
mod replay;
mod rom;
mod runner;
mod symbols;
mod test;

pub use cable::{Cable, Noise};
pub use cargo::build;
pub use cartridge::ClockSetting;
pub use check::{Check, Fault};
pub use console::Console;
pub use error::Error;
pub use frame::{Frame, Frames};
pub use keys::{Key, KeyScript};
pub use log::{Level, Log};
pub use picture::{Picture, rgb};
pub use profile::Sample;
pub use replay::Replay;
pub use rom::Rom;
pub use runner::prepare;
pub use symbols::Location;
pub use test::Test;
