//! Raster effects: registers and colours that change from line to line.
//!
//! A [`PerLine`] gives one [`Target`] a value for each line, and a [`Split`] changes several at one
//! line. They combine freely: the SDK chooses between HBlank DMA and the HBlank and VCount
//! interrupts, and refuses a combination whose writes would not all land inside HBlank.
//!
//! ```no_run
//! use vblank::prelude::*;
//!
//! static SKY: Lines<Color> = Lines::new();
//!
//! # fn play(mut gba: Gba) -> Result<(), Error> {
//! let mut sky = PerLine::new(&mut gba.display, Target::BACKDROP, &SKY)?;
//! sky.redraw(|lines| raster::gradient(lines, &[(0, rgb(2, 4, 16)), (159, rgb(31, 18, 8))]));
//! gba.display.commit();
//! # Ok(())
//! # }
//! ```

// The files stand in a line, and each uses only those before it:
//
// - `error`, `owner`, `target`: what can be written, and whose it is;
// - `table`, `plan`: the per-line effects and the splits that the next commit is to show;
// - `budget`, `claims`: which of them may combine, and when they end;
// - `engine`, `split_engine`, `interrupt`, `sharing`, `channels`: putting them on screen;
// - `colors`: grading and fading their colours first;
// - `lines`, `split`: what a game holds. `presets` and `mode7` only fill tables.

mod budget;
mod channels;
mod claims;
mod colors;
mod engine;
mod error;
mod interrupt;
mod lines;
mod mode7;
mod owner;
mod plan;
mod presets;
pub(crate) mod query;
mod sharing;
mod split;
mod split_engine;
mod table;
mod target;

pub(super) use colors::follow_looks;
pub use error::RasterError;
pub use lines::{Lines, PerLine};
pub use mode7::{Mode7, Projected};
pub use presets::{bands, circle, gradient, wave};
pub use split::Split;
pub use target::{Target, Value};

/// How many lines the screen has.
pub const LINES: usize = 160;
