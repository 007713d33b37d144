//! A tracker's song, as its file has it.
//!
//! The readers are our own. The one kept Rust library that reads all four formats, `xmrs`, is slow
//! to build, which every new game would pay for, and it pads a truncated file where we must name the
//! fault. `libopenmpt` needs a C++ compiler, and gives mixed sound where we need each voice.

pub mod classic;
mod fast_tracker;
pub mod impulse;
mod impulse_packing;
mod impulse_tracker;
mod pro_tracker;
mod scream_tracker;

use std::path::Path;

use super::bytes::Bytes;
use super::pcm::Pcm;
use crate::{Error, Result};
use classic::Classic;
use impulse::Impulse;

/// The two families of trackers, each with its own instruments and effects.
pub enum Module {
    Classic(Classic),
    Impulse(Impulse),
}

impl Module {
    /// Goes by the file's signature, and without one by its name. Old MODs have neither.
    pub fn read(path: &Path, file: &[u8]) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let signatures = [
            ("xm", fast_tracker::has_signature(file)),
            ("it", impulse_tracker::has_signature(file)),
            ("s3m", scream_tracker::has_signature(file)),
        ];
        let signed = signatures.into_iter().find_map(|(format, has)| has.then_some(format));
        let bytes = Bytes { path, rest: file };
        match signed.or(extension.to_str()) {
            Some("xm") => fast_tracker::read(bytes).map(Self::Classic),
            Some("it") => impulse_tracker::read(bytes).map(Self::Impulse),
            Some("s3m") => scream_tracker::read(bytes).map(Self::Impulse),
            _ => pro_tracker::read(bytes).map(Self::Classic),
        }
    }
}

/// Rows, at least one, of a cell for each channel.
pub type Pattern = Vec<Vec<Cell>>;

/// What every format has: the patterns, their order and their pace.
pub struct Arrangement {
    pub orders: Vec<Order>,
    /// The index of `orders` that follows the last.
    pub restart: usize,
    pub patterns: Vec<Pattern>,
    pub ticks_per_row: u32,
    pub tempo: f64,
    pub tempo_unit: TempoUnit,
    /// What the reader could not keep.
    pub warnings: Vec<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// An index of the patterns.
    Pattern(usize),
    Skip,
    /// The end of a tune. Another may follow.
    End,
}

/// What a tempo counts. All but the first are OpenMPT's.
#[derive(Clone, Copy, Debug)]
pub enum TempoUnit {
    /// Beats a minute, where a beat has 24 ticks.
    Classic,
    TicksPerSecond,
    /// Beats a minute, where a beat has this many rows.
    BeatsOfRows(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Note {
    #[default]
    None,
    /// Semitones. A sample has its own rate at 48 in an XM, and at 60 in an IT or an S3M.
    Key(u8),
    /// An Amiga's period.
    Period(u16),
    Off,
    Cut,
    Fade,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub note: Note,
    /// From 1, or 0 for none.
    pub instrument: u8,
    /// The volume column: an XM's byte, or one more than an IT's. 0 is empty.
    pub volume: u8,
    /// A digit in base 36, as trackers show it.
    pub effect: u8,
    pub parameter: u8,
}

impl Cell {
    /// The effect's letter, and the digits of its parameter.
    pub fn command(&self) -> (char, u8, u8) {
        let letter = char::from_digit(self.effect.into(), 36).unwrap_or('?');
        (letter.to_ascii_uppercase(), self.parameter >> 4, self.parameter & 15)
    }

    fn set_letter(&mut self, letter: char) {
        self.effect = letter.to_digit(36).map_or(0, |digit| digit as u8);
    }
}

/// An envelope's value at `tick`. It has at least one point, each a tick and a value.
fn value_at(points: &[(usize, f64)], tick: usize) -> f64 {
    let passed = points.iter().take_while(|point| point.0 <= tick).count();
    let (from_tick, from) = points[passed.max(1) - 1];
    match points.get(passed).filter(|_| passed > 0) {
        Some(&(to_tick, to)) => {
            from + (to - from) * (tick - from_tick) as f64 / (to_tick - from_tick) as f64
        }
        None => from,
    }
}

/// `levels` up to the end of a loop, which is cut to fit them.
fn looped(mut levels: Vec<f32>, start: usize, len: usize) -> Pcm {
    let repeat = Some(start..levels.len().min(start + len)).filter(|repeat| !repeat.is_empty());
    levels.truncate(repeat.as_ref().map_or(usize::MAX, |repeat| repeat.end));
    Pcm { levels, repeat }
}
