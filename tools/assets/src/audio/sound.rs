//! Sound effects.

use std::ops::Range;
use std::path::Path;

use super::DEFAULT_RATE;
use super::decode::Decoded;
use super::pcm::snap_to_rate;
use crate::{Error, Files, Result};

/// A sound as it lies in ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// Unsigned 8-bit samples: one side, or the left and the right.
    pub sides: Vec<Vec<u8>>,
    /// Samples a second. With a loop it is a little off the rate asked for, to stay in tune.
    pub hertz: u32,
    /// The samples that repeat.
    pub loop_points: Option<Range<usize>>,
}

/// How to convert a sound. Start from the default.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoundOptions {
    /// The rate to resample to.
    pub rate: u32,
    /// Leaves a file with a lower rate at its own.
    pub keep_rate: bool,
    /// Mixes stereo down.
    pub mono: bool,
}

impl Default for SoundOptions {
    fn default() -> Self {
        Self { rate: DEFAULT_RATE, keep_rate: false, mono: false }
    }
}

impl Sound {
    /// Converts a file to `rate`. Stereo stays stereo, unless `mono` or the sides are the same.
    pub fn load(files: &mut Files, path: &Path, rate: u32, mono: bool) -> Result<Self> {
        Self::load_with(files, path, &SoundOptions { rate, mono, ..Default::default() })
    }

    /// Converts a WAV or Ogg Vorbis file.
    pub fn load_with(files: &mut Files, path: &Path, options: &SoundOptions) -> Result<Self> {
        super::check_rate(path, options.rate)?;
        let rate_for =
            |own: u32| if options.keep_rate { options.rate.min(own) } else { options.rate };
        let decoded = Decoded::read(files, path, options.mono, |own| rate_for(own).into())?;
        let rate = rate_for(decoded.hertz);
        let wanted_ratio = f64::from(rate) / f64::from(decoded.hertz);
        // The game may yet ask for a file with no loop points to loop.
        let seamless = decoded.sides.iter().all(|side| side.repeat.is_none() && side.is_seamless());

        let mut sound = Self { sides: Vec::new(), hertz: rate, loop_points: None };
        for pcm in decoded.sides {
            if pcm.peak() > 1.05 {
                let problem = Error::new(path, "goes past full scale, and is clipped");
                files.warn(problem.advice("turn it down"));
            }
            let (pcm, ratio) = if seamless {
                pcm.resample_seamless(wanted_ratio)
            } else {
                pcm.resample(wanted_ratio)
            };
            let hertz = f64::from(decoded.hertz) * ratio;
            sound.hertz = if seamless { snap_to_rate(hertz, rate) } else { hertz.round() as u32 };
            sound.sides.push(pcm.to_bytes(1.0));
            sound.loop_points = pcm.repeat;
        }
        sound.sides.dedup();
        Ok(sound)
    }
}
