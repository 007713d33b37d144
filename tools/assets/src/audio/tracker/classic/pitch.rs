//! Periods, in FastTracker's units: a quarter of an Amiga's, or a 64th of a semitone if linear.

use std::f64::consts::TAU;

use crate::audio::module::Note;
use crate::audio::module::classic::Dialect;

const C4_HERTZ: f64 = 8363.0;
const C4_PERIOD: f64 = 1712.0;
const C4_LINEAR_PERIOD: f64 = 4608.0;
const AMIGA_CLOCK: f64 = 3_546_895.0;

impl Dialect {
    /// `finetune` is in 128ths of a semitone.
    pub(super) fn period(self, note: Note, transpose: i32, finetune: i32) -> Option<f64> {
        // Trackers ignore the lowest bits.
        let finetune = f64::from(finetune & !7) / 128.0;
        match note {
            Note::Period(period) => Some(4.0 * self.raise(period.into(), finetune).round()),
            Note::Key(key) => {
                let c4 = if self.is_linear() { C4_LINEAR_PERIOD } else { C4_PERIOD };
                Some(self.raise(c4, f64::from(i32::from(key) + transpose - 48) + finetune))
            }
            _ => None,
        }
    }

    pub(super) fn raise(self, period: f64, semitones: f64) -> f64 {
        if self.is_linear() {
            period - 64.0 * semitones
        } else {
            period / (semitones / 12.0).exp2()
        }
    }

    /// The period that is a whole number of semitones from `note`: the nearest, or in a MOD the next
    /// one up in pitch.
    pub(super) fn snap(self, period: f64, note: f64) -> f64 {
        let semitones = 12.0 * (self.hertz(period) / self.hertz(note)).log2();
        // An Amiga's periods are up to a tenth of a semitone out of tune.
        let lift = if matches!(self, Self::ProTracker { .. }) { 0.4 } else { 0.0 };
        self.raise(note, (semitones + lift).round())
    }

    /// `period`, held to where a slide stops.
    pub(super) fn limit(self, period: f64) -> f64 {
        match self {
            Self::ProTracker { amiga: true } => period.clamp(4.0 * 113.0, 4.0 * 856.0),
            _ => period.clamp(1.0, 32_000.0),
        }
    }

    pub(super) fn hertz(self, period: f64) -> f64 {
        match self {
            Self::ProTracker { .. } => 4.0 * AMIGA_CLOCK / period.max(1.0),
            Self::FastTracker { linear: false } => C4_HERTZ * C4_PERIOD / period.max(1.0),
            Self::FastTracker { linear: true } => {
                C4_HERTZ * ((C4_LINEAR_PERIOD - period) / 768.0).exp2()
            }
        }
    }

    fn is_linear(self) -> bool {
        self == Self::FastTracker { linear: true }
    }
}

/// A vibrato or a tremolo.
#[derive(Clone, Copy, Default)]
pub struct Oscillator {
    /// The parameter of E4x or E7x.
    pub shape: u8,
    pub speed: u8,
    pub depth: u8,
    phase: u8,
}

impl Oscillator {
    /// Takes an effect's digits, of which 0 means as before.
    pub fn set(&mut self, speed: u8, depth: u8) {
        self.speed = if speed == 0 { self.speed } else { speed };
        self.depth = if depth == 0 { self.depth } else { depth };
    }

    pub fn new_note(&mut self) {
        if self.shape & 4 == 0 {
            self.phase = 0;
        }
    }

    /// The value, which reaches the depth, and then moves on.
    pub fn step(&mut self) -> f64 {
        let value = match self.shape & 3 {
            0 => sine(self.phase),
            1 => ramp(self.phase),
            _ => square(self.phase),
        };
        self.phase = self.phase.wrapping_add(4 * self.speed);
        value * f64::from(self.depth)
    }
}

pub fn sine(phase: u8) -> f64 {
    (f64::from(phase) / 256.0 * TAU).sin()
}

pub fn ramp(phase: u8) -> f64 {
    f64::from(phase as i8) / 128.0
}

pub fn square(phase: u8) -> f64 {
    if phase < 128 { 1.0 } else { -1.0 }
}
