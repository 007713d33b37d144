//! What an S3M or an IT holds. Impulse Tracker grew out of Scream Tracker, so an S3M is much like an
//! IT with no instruments.

use std::ops::Range;

use super::{Arrangement, Order, looped, value_at};
use crate::audio::bytes::{Bytes, Record};
use crate::audio::pcm::Pcm;
use crate::{Error, Result};

/// The most levels in all of a file's samples. Any number of them can claim the same bytes.
const MAX_LEVELS: usize = 64 << 20;

pub struct Impulse {
    pub arrangement: Arrangement,
    pub habits: Habits,
    pub channels: Vec<ChannelSetup>,
    /// Up to 128.
    pub global_volume: i32,
    /// How loud a channel at its full volume is, beside an XM's.
    pub level: f64,
    /// Without these, a cell names a sample.
    pub instruments: Option<Vec<Instrument>>,
    pub samples: Vec<Sample>,
    /// What the samples play.
    pub sounds: Vec<Pcm>,
}

/// The switches in a file's header.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    pub is_s3m: bool,
    pub stereo: bool,
    /// Slides are even in pitch, and not in period.
    pub linear: bool,
    /// Vibrato, tremor and offsets are as in Scream Tracker.
    pub old_effects: bool,
    /// `G` has a memory of its own, and an instrument beside it starts its envelopes again.
    pub separate_glide: bool,
    /// Volume slides act on the first tick too.
    pub fast_slides: bool,
    pub amiga_limits: bool,
}

#[derive(Clone, Copy)]
pub struct ChannelSetup {
    /// From 0 on the left to 256.
    pub pan: i32,
    /// Up to 64.
    pub volume: i32,
    pub muted: bool,
}

/// What becomes of a note that another follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Cut,
    Continue,
    Release,
    Fade,
}

/// What two notes of an instrument must share, for the later to end the earlier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duplicate {
    Key,
    Sample,
    Instrument,
}

pub struct Instrument {
    /// For each key, the key to play and the number of a sample, from 1.
    pub keyboard: Vec<(u8, u8)>,
    pub on_new_note: Action,
    pub on_duplicate: Option<(Duplicate, Action)>,
    /// What a fading note loses on each tick, of 1,024.
    pub fade_out: i32,
    /// From 0 to 1.
    pub level: f64,
    pub pan: Option<i32>,
    /// The key that is not panned, and how far each semitone above it is, in 512ths of the width.
    pub pan_by_key: (i32, i32),
    /// For the volume, up to 64; and for the pan and the pitch, from -32 to 32.
    pub envelopes: [Option<Envelope>; 3],
}

pub struct Envelope {
    /// Ticks and values, at least one.
    pub points: Vec<(usize, f64)>,
    pub enabled: bool,
    /// The first and the last tick of the loop while the key is held, and of the one otherwise.
    pub sustain: Option<(usize, usize)>,
    pub repeat: Option<(usize, usize)>,
    /// Whether a new note goes on from where the last one was.
    pub carries: bool,
}

impl Envelope {
    /// The value at `tick`, which then moves on, and whether the envelope has ended.
    pub fn step(&self, tick: &mut usize, released: bool) -> (f64, bool) {
        let repeat = self.sustain.filter(|_| !released).or(self.repeat);
        if let Some((first, _)) = repeat.filter(|&(_, last)| *tick > last) {
            *tick = first;
        }
        let has_ended = repeat.is_none() && *tick > self.points[self.points.len() - 1].0;
        *tick += 1;
        (value_at(&self.points, *tick - 1), has_ended)
    }
}

#[derive(Default)]
pub struct Sample {
    /// An index of the module's sounds, unless it is empty.
    pub sound: Option<usize>,
    /// What plays until the key is let go, if it has a sustain loop.
    pub sustained: Option<Sustained>,
    /// Its rate at key 60.
    pub hertz: f64,
    /// Up to 64.
    pub volume: i32,
    /// From 0 to 1.
    pub level: f64,
    pub pan: Option<i32>,
    pub vibrato: AutoVibrato,
}

#[derive(Clone, Copy)]
pub struct Sustained {
    /// An index of the module's sounds.
    pub sound: usize,
    /// Where the loop ends in the sample. Beyond that, the sound is its mirror image.
    pub end: usize,
}

#[derive(Clone, Copy, Default)]
pub struct AutoVibrato {
    pub speed: u8,
    /// In 64ths of a semitone.
    pub depth: u8,
    /// What the depth grows by on each tick, in 256ths of those.
    pub sweep: u8,
    pub shape: u8,
}

/// How a sample's levels lie in the file, unpacked.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    pub len: usize,
    /// Bytes in a level.
    pub width: usize,
    /// All of the left comes first, and then all of the right. They are mixed.
    pub sides: usize,
    pub signed: bool,
}

impl Storage {
    pub(super) fn read(
        self,
        mut data: Bytes<'_>,
        what: &str,
        warnings: &mut Vec<Error>,
    ) -> Result<Vec<f32>> {
        let side_len = self.len.saturating_mul(self.width);
        let data = data.take_sample(side_len.saturating_mul(self.sides), what, warnings)?;
        let sign = if self.signed { 0 } else { 0x8000 };
        let level = |bytes| (Record(bytes).u16(0) << (16 - 8 * self.width) ^ sign) as i16;
        Ok(mix_sides(
            data.chunks(side_len)
                .map(|side| side.chunks_exact(self.width).map(level).collect())
                .collect(),
        ))
    }
}

pub(super) fn mix_sides(sides: Vec<Vec<i16>>) -> Vec<f32> {
    let mut levels = vec![0.0; sides.first().map_or(0, Vec::len)];
    let full_scale = 32768.0 * sides.len() as f32;
    for side in sides {
        levels.iter_mut().zip(side).for_each(|(sum, level)| *sum += f32::from(level) / full_scale);
    }
    levels
}

/// Adds a sound to `sounds` with its loop, and gives its index unless it is empty.
pub(super) fn add_sound(
    file: &Bytes<'_>,
    sounds: &mut Vec<Pcm>,
    levels: Vec<f32>,
    repeat: Range<usize>,
    back_and_forth: bool,
) -> Result<Option<usize>> {
    if levels.len() + sounds.iter().map(|pcm| pcm.levels.len()).sum::<usize>() > MAX_LEVELS {
        let error = Error::new(file.path, "has over 64 Mi levels in its samples");
        return Err(error.advice("use shorter samples"));
    }
    if levels.is_empty() {
        return Ok(None);
    }
    let mut pcm = looped(levels, repeat.start, repeat.len());
    if back_and_forth {
        pcm.mirror_loop();
    }
    sounds.push(pcm);
    Ok(Some(sounds.len() - 1))
}

/// An order that names a pattern past those that are `stored` is skipped.
pub(super) fn orders(bytes: &[u8], stored: usize) -> Vec<Order> {
    let order = |&byte| match byte {
        254 => Order::Skip,
        255 => Order::End,
        pattern if usize::from(pattern) < stored => Order::Pattern(pattern.into()),
        _ => Order::Skip,
    };
    bytes.iter().map(order).collect()
}

/// The effect for a command's number, which counts letters from 1.
pub(super) fn effect(command: u8) -> u8 {
    if command == 0 { 0 } else { command.saturating_add(9) }
}
