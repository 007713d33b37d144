//! The part of vblank's sound that runs both on the console and in its tools: what a voice is, what
//! mixing means, and the music player. Games use `vblank::audio`.

#![no_std]
#![forbid(unsafe_code)]

mod op;
mod player;
mod voice;

pub use op::Op;
pub use player::{CALL_DEPTH, MAX_TRACKS, OCTAVE, Player, Song, TIME_PER_FRAME};
pub use voice::{BLOCK, CYCLES_PER_FRAME, MAX_STEP, Sample, UNITY, Voice, mix, step_for};
