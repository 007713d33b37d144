//! Music of either kind, and the options of `include_music!`.

use std::path::Path;

use super::{DEFAULT_RATE, Music, Recorded, Timing};
use crate::{Error, Files, Result};

/// How to convert music. Start from the default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MusicOptions {
    /// The mixer's rate.
    pub rate: u32,
    /// What the level is multiplied by, from 1/16 to 16.
    pub gain: f32,
    /// Keeps a song's level beside other songs, where otherwise each is scaled to the same peak.
    /// A recording always keeps its own.
    pub keep_level: bool,
    /// The place in a song's list of patterns that it starts from.
    pub order: Option<usize>,
    /// The most voices that an IT or an S3M plays at once, from 1 to 32. The quietest give way.
    pub voices: Option<usize>,
    /// Stores bookmarks, so that a seek in a song is quick. One in a recording always is.
    pub seekable: bool,
    /// Mixes a stereo recording down.
    pub mono: bool,
    /// Where a recording's loop starts, in seconds, in place of what the file says.
    pub loop_start: Option<f64>,
    /// Where that loop ends.
    pub loop_end: Option<f64>,
}

impl Default for MusicOptions {
    fn default() -> Self {
        Self {
            rate: DEFAULT_RATE,
            gain: 1.0,
            keep_level: false,
            order: None,
            voices: None,
            seekable: false,
            mono: false,
            loop_start: None,
            loop_end: None,
        }
    }
}

impl MusicOptions {
    /// `peak` is the level that the music would reach, where 1 is full scale.
    pub(super) fn warn_of_clipping(&self, files: &mut Files, path: &Path, peak: f32) {
        if peak > 1.05 {
            let problem = format!("peaks at {peak:.2} times full scale, and is clipped");
            let gain = (100.0 * self.gain / peak).floor() / 100.0;
            files
                .warn(Error::new(path, problem).advice(format!("give it `gain = {gain}` or less")));
        }
    }
}

/// Music as it lies in ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// From a tracker's file.
    Tracked(Music, Timing),
    /// From a WAV or Ogg Vorbis file.
    Recorded(Recorded),
}

impl Piece {
    /// Converts a recording if the name ends in `.wav`, `.ogg` or `.oga`, and otherwise a song.
    pub fn load(files: &mut Files, path: &Path, options: &MusicOptions) -> Result<Self> {
        super::check_rate(path, options.rate)?;
        if !(1.0 / 16.0..=16.0).contains(&options.gain) {
            let error = Error::new(path, format!("cannot have a gain of {}", options.gain));
            return Err(error.advice("use one from 0.0625 to 16"));
        }
        let refuse = |kind: &str, misfits: &[(&str, bool)]| match misfits.iter().find(|m| m.1) {
            Some((name, _)) => Err(Error::new(path, format!("is {kind}, which has no `{name}`"))
                .advice("leave that option out")),
            None => Ok(()),
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if matches!(extension.to_str(), Some("wav" | "ogg" | "oga")) {
            let misfits =
                [("order", options.order.is_some()), ("voices", options.voices.is_some())];
            refuse("a recording", &misfits)?;
            return Recorded::load(files, path, options).map(Self::Recorded);
        }
        let misfits = [
            ("mono", options.mono),
            ("loop_start", options.loop_start.is_some()),
            ("loop_end", options.loop_end.is_some()),
        ];
        refuse("a tracker song", &misfits)?;
        let (music, mut timing) = Music::compile(files, path, options)?;
        if options.seekable {
            timing.add_bookmarks(&music, options.rate);
        }
        Ok(Self::Tracked(music, timing))
    }

    /// What its data take.
    pub fn rom_bytes(&self) -> usize {
        match self {
            Self::Tracked(music, timing) => music.rom_bytes() + timing.rom_bytes(),
            Self::Recorded(recorded) => recorded.sides.iter().map(Vec::len).sum(),
        }
    }
}
