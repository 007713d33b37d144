//! Recorded music.

use std::ops::Range;
use std::path::Path;

use vblank_playback::recorded::{PACKET_BYTES, PACKET_LEVELS};

use super::decode::Decoded;
use super::pcm::snap_to_rate;
use super::{MusicOptions, adpcm};
use crate::{Error, Files, Result};

/// A recording as it lies in ROM. Its positions count levels from the start of the first packet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recorded {
    /// The packed levels of one side, or of the left and the right.
    pub sides: Vec<Vec<u8>>,
    /// Levels a second.
    pub hertz: u32,
    /// What is played.
    pub whole: Range<u32>,
    /// What a looping recording repeats.
    pub repeat: Range<u32>,
    /// How far the music stands above what packing and the output's 8 bits add, in tenths of a dB.
    pub signal_to_noise: i32,
}

impl Recorded {
    pub(super) fn load(files: &mut Files, path: &Path, options: &MusicOptions) -> Result<Self> {
        let bytes_per_second = f64::from(options.rate) * PACKET_BYTES as f64 / PACKET_LEVELS as f64;
        let Decoded { sides, hertz } =
            Decoded::read(files, path, options.mono, |_| bytes_per_second)?;
        let len = sides[0].levels.len();
        let own_loop = sides[0].repeat.clone().unwrap_or(0..len);
        let repeat = choose_loop(path, options, own_loop, len, hertz)?;

        let mut recorded =
            Self { sides: Vec::new(), hertz, whole: 0..0, repeat: 0..0, signal_to_noise: 0 };
        let mut signal = 0.0;
        let mut noise = 0.0;
        let peak = sides.iter().map(|side| side.peak()).fold(0.0, f32::max);
        options.warn_of_clipping(files, path, peak * options.gain);
        for mut side in sides {
            side.repeat = Some(repeat.clone());
            let (side, ratio) = side.resample(f64::from(options.rate) / f64::from(hertz));
            let repeat = side.repeat.expect("resampling keeps a loop");
            let packed = adpcm::pack(&side.levels, repeat.clone(), options.gain);
            let position = |at: usize| (packed.lead + at) as u32;
            recorded.sides.push(packed.bytes);
            recorded.hertz = snap_to_rate(f64::from(hertz) * ratio, options.rate);
            recorded.whole = position(0)..position(side.levels.len());
            recorded.repeat = position(repeat.start)..position(repeat.end);
            signal += packed.signal;
            noise += packed.noise;
        }
        recorded.signal_to_noise = (100.0 * (signal / noise).log10()).round() as i32;
        Ok(recorded)
    }

    /// Calls `f` with the recording as the player takes it.
    pub fn with_recorded<R>(
        &self,
        f: impl FnOnce(&vblank_playback::recorded::Recorded<'_>) -> R,
    ) -> R {
        let sides: Vec<&[u8]> = self.sides.iter().map(Vec::as_slice).collect();
        f(&vblank_playback::recorded::Recorded {
            sides: &sides,
            hertz: self.hertz,
            whole: self.whole.clone(),
            repeat: self.repeat.clone(),
        })
    }
}

/// The file's `own` loop, with the ends that the options give in their place.
fn choose_loop(
    path: &Path,
    options: &MusicOptions,
    own: Range<usize>,
    len: usize,
    hertz: u32,
) -> Result<Range<usize>> {
    let seconds = |at: usize| at as f64 / f64::from(hertz);
    let start = options.loop_start.unwrap_or(seconds(own.start));
    let end = options.loop_end.unwrap_or(seconds(own.end));
    let [first, after] = [start, end].map(|time| (time * f64::from(hertz)).round() as usize);
    // An end that was rounded up to a whole millisecond still means the end.
    if start >= 0.0 && first < after.min(len) && end <= seconds(len) + 0.001 {
        return Ok(first..after.min(len));
    }
    let problem = format!("lasts {:.3} s, so it cannot loop from {start} to {end}", seconds(len));
    Err(Error::new(path, problem).advice("give `loop_start` and `loop_end` in seconds, within it"))
}
