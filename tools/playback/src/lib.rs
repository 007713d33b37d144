//! The part of vblank's sound that runs both on the console and in its tools: what a voice is, what
//! mixing means, and the players of tracker songs and recorded music. Games use `vblank::audio`.

#![no_std]
#![forbid(unsafe_code)]

mod bookmark;
mod op;
mod player;
#[doc(hidden)]
pub mod recorded;
#[doc(hidden)]
pub mod timeline;
mod track;
mod voice;

pub use op::Op;
pub use player::{MAX_TRACKS, Player, Song, TIME_PER_FRAME};
pub use track::{CALL_DEPTH, OCTAVE};
pub use voice::{BLOCK, CYCLES_PER_FRAME, MAX_STEP, Sample, UNITY, Voice, mix, step_for};
