//! Sounds and recorded music from WAV and Ogg Vorbis files, and songs from trackers' files.
//!
//! A song is read into a `module`, played by the `tracker` into a score of what each channel does
//! on each tick, and that is compiled and packed for the console's player.

mod adpcm;
mod bytes;
mod decode;
mod module;
mod music;
mod pack;
mod pcm;
mod piece;
mod recorded;
mod render;
mod score;
mod sound;
#[cfg(test)]
mod tests;
mod timing;
mod tracker;
mod wave;

use std::path::Path;

pub use music::{Music, Sample};
pub use piece::{MusicOptions, Piece};
pub use recorded::Recorded;
pub use render::{MIXER_RATES, Recording};
pub use sound::{Sound, SoundOptions};
pub use timing::Timing;

use crate::{Error, Result};

/// The mixer's usual rate, which sounds are converted for unless another is asked for.
pub const DEFAULT_RATE: u32 = 18_157;

fn check_rate(path: &Path, rate: u32) -> Result<()> {
    if (1000..=65_536).contains(&rate) {
        return Ok(());
    }
    Err(Error::new(path, format!("cannot be converted to {rate} Hz"))
        .advice("use a rate from 1000 to 65536"))
}
