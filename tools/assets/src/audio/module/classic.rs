//! What a MOD or an XM holds. FastTracker grew out of ProTracker, so the two share their effects.

use super::{Arrangement, value_at};
use crate::audio::pcm::Pcm;

/// Whose rules a song plays by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A MOD. One that an Amiga could have made keeps that machine's limits and habits.
    ProTracker { amiga: bool },
    /// An XM. With `linear`, slides are even in pitch and not in period.
    FastTracker { linear: bool },
}

pub struct Classic {
    pub arrangement: Arrangement,
    pub dialect: Dialect,
    /// Where each channel starts, from 0 on the left to 256.
    pub pans: Vec<i32>,
    pub instruments: Vec<Instrument>,
    pub samples: Vec<Sample>,
}

impl Classic {
    pub fn is_xm(&self) -> bool {
        matches!(self.dialect, Dialect::FastTracker { .. })
    }

    pub fn is_amiga(&self) -> bool {
        self.dialect == Dialect::ProTracker { amiga: true }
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
        let value = value_at(&self.points, *tick);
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
