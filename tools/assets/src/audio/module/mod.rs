//! A tracker's song, as its file has it.

mod fast_tracker;
mod pro_tracker;

use std::path::Path;

use super::bytes::Bytes;
use super::pcm::Pcm;
use crate::Result;

/// Whose rules a song plays by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A MOD. One that an Amiga could have made keeps that machine's limits and habits.
    ProTracker { amiga: bool },
    /// An XM. With `linear`, slides are even in pitch and not in period.
    FastTracker { linear: bool },
}

pub struct Module {
    pub dialect: Dialect,
    /// Where each channel starts, from 0 on the left to 256.
    pub pans: Vec<i32>,
    /// Indices of `patterns`, at least one.
    pub orders: Vec<usize>,
    /// An index of `orders`.
    pub restart: usize,
    /// Rows, at least one, of a cell for each channel.
    pub patterns: Vec<Vec<Vec<Cell>>>,
    pub instruments: Vec<Instrument>,
    pub samples: Vec<Sample>,
    pub ticks_per_row: u32,
    pub tempo: u32,
}

impl Module {
    pub fn read(path: &Path, file: &[u8]) -> Result<Self> {
        let is_xm = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xm"));
        let bytes = Bytes { path, rest: file };
        if is_xm || fast_tracker::has_signature(file) {
            fast_tracker::read(bytes)
        } else {
            pro_tracker::read(bytes)
        }
    }

    pub fn is_xm(&self) -> bool {
        matches!(self.dialect, Dialect::FastTracker { .. })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Note {
    #[default]
    None,
    /// Semitones, with C-4 at 48.
    Key(u8),
    /// An Amiga's period.
    Period(u16),
    Off,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cell {
    pub note: Note,
    /// From 1, or 0 for none.
    pub instrument: u8,
    /// The volume column's byte.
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
}

#[derive(Default)]
pub struct Instrument {
    /// For each key, an index of the module's samples.
    pub samples: Vec<Option<usize>>,
    pub volume: Option<Envelope>,
    pub pan: Option<Envelope>,
    /// What a released note loses on each tick, of 32,768.
    pub fade_out: i32,
    pub vibrato: AutoVibrato,
}

#[derive(Clone, Copy, Default)]
pub struct AutoVibrato {
    pub shape: u8,
    /// The ticks that it takes to reach its depth.
    pub sweep: u8,
    pub depth: u8,
    pub rate: u8,
}

pub struct Envelope {
    /// Ticks and values up to 64, at least one.
    pub points: Vec<(usize, f64)>,
    /// The tick at which it waits for the note's release.
    pub sustain: Option<usize>,
    /// The ticks at the start and the end of its loop.
    pub repeat: Option<(usize, usize)>,
}

impl Envelope {
    /// The value at `tick`, which then moves on.
    pub fn step(&self, tick: &mut usize, released: bool) -> f64 {
        let passed = self.points.iter().take_while(|point| point.0 <= *tick).count();
        let (from_tick, from) = self.points[passed.max(1) - 1];
        let value = match self.points.get(passed).filter(|_| passed > 0) {
            Some(&(to_tick, to)) => {
                from + (to - from) * (*tick - from_tick) as f64 / (to_tick - from_tick) as f64
            }
            None => from,
        };
        if released || self.sustain != Some(*tick) {
            *tick += 1;
            // A loop that ends on the sustain point lasts only while the note is held.
            if let Some((start, end)) = self.repeat
                && (end..=end + usize::from(start == end)).contains(tick)
                && !(released && self.sustain == Some(end))
            {
                *tick = start;
            }
        }
        value
    }
}

pub struct Sample {
    /// It ends where its loop does.
    pub pcm: Pcm,
    /// Up to 64.
    pub volume: i32,
    /// From 0 on the left to 256.
    pub pan: Option<i32>,
    /// In semitones.
    pub transpose: i32,
    /// In 128ths of a semitone.
    pub finetune: i32,
}

/// `levels` up to the end of a loop, which is cut to fit them.
fn looped(mut levels: Vec<f32>, start: usize, len: usize) -> Pcm {
    let repeat = Some(start..levels.len().min(start + len)).filter(|repeat| !repeat.is_empty());
    levels.truncate(repeat.as_ref().map_or(usize::MAX, |repeat| repeat.end));
    Pcm { levels, repeat }
}
