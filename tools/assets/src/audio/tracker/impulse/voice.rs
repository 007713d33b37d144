//! One note, from its start until it has died away.

use std::f64::consts::TAU;

use crate::audio::module::impulse::{Action, Impulse, Instrument, Sample};
use crate::audio::score::{Moment, Trigger};

const FULL_FADE: i32 = 1024;
/// The indices of an instrument's envelopes.
const VOLUME: usize = 0;
const PAN: usize = 1;
const PITCH: usize = 2;
/// A note that has been left behind is ended once it has sunk to this, which 8 bits cannot carry.
const INAUDIBLE: f64 = 1.0 / 1024.0;

/// What a channel asks of its note. A note that is left behind keeps the last of it.
#[derive(Clone, Copy, Default)]
pub struct Drive {
    pub hertz: f64,
    /// From 0 to 1.
    pub volume: f64,
    /// From -1 on the left to 1.
    pub pan: f64,
}

pub struct Voice<'a> {
    module: &'a Impulse,
    pub channel: usize,
    pub instrument: Option<&'a Instrument>,
    pub sample: &'a Sample,
    pub key: u8,
    /// Whether it is its channel's latest note.
    pub is_current: bool,
    pub has_ended: bool,
    pub on_new_note: Action,
    pub drive: Drive,
    /// Its volume on the last tick.
    pub loudness: f64,
    pub envelope_ticks: [usize; 3],
    pub envelopes_on: [bool; 3],
    /// An index of the module's sounds, and how far that has played.
    sound: usize,
    position: f64,
    /// Whether the score has yet to hear of a jump to that position.
    has_jumped: bool,
    released: bool,
    /// The envelopes learn of a release a tick late.
    was_released: bool,
    fading: bool,
    fade: i32,
    age: u32,
}

impl<'a> Voice<'a> {
    /// `None` if the sample is empty.
    pub fn new(
        module: &'a Impulse,
        channel: usize,
        instrument: Option<&'a Instrument>,
        sample: &'a Sample,
        key: u8,
    ) -> Option<Self> {
        let is_on = |which: usize| Some(instrument?.envelopes[which].as_ref()?.enabled);
        Some(Self {
            module,
            channel,
            instrument,
            sample,
            key,
            is_current: true,
            has_ended: false,
            on_new_note: instrument.map_or(Action::Cut, |instrument| instrument.on_new_note),
            drive: Drive::default(),
            loudness: 1.0,
            envelope_ticks: [0; 3],
            envelopes_on: [VOLUME, PAN, PITCH].map(|which| is_on(which).unwrap_or(false)),
            sound: sample.sustained.map(|held| held.sound).or(sample.sound)?,
            position: 0.0,
            has_jumped: true,
            released: false,
            was_released: false,
            fading: false,
            fade: FULL_FADE,
            age: 0,
        })
    }

    /// The levels in its sample, up to the end of its loop.
    pub fn sample_len(&self) -> usize {
        self.module.sounds[self.sound].levels.len()
    }

    pub fn jump_to(&mut self, position: f64) {
        self.position = position;
        self.has_jumped = true;
    }

    /// Holds the key again, with the envelopes from their start.
    pub fn revive(&mut self) {
        self.envelope_ticks = [0; 3];
        self.released = false;
        self.fading = false;
        self.fade = FULL_FADE;
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Cut => self.has_ended = true,
            Action::Continue => {}
            Action::Release => self.release(),
            Action::Fade => self.fading = true,
        }
    }

    fn release(&mut self) {
        self.released = true;
        // An envelope that has an end starts the fade when it gets there.
        let envelope = self.instrument.and_then(|it| it.envelopes[VOLUME].as_ref());
        self.fading |= !self.envelopes_on[VOLUME] || envelope.is_none_or(|it| it.repeat.is_some());

        let held = self.sample.sustained.filter(|held| held.sound == self.sound);
        if let Some((held, sound)) = held.zip(self.sample.sound) {
            let position = self.module.sounds[self.sound].wrap(self.position).unwrap_or(0.0);
            self.sound = sound;
            self.jump_to(position.min(2.0 * held.end as f64 - position));
        }
    }

    /// What is heard on this tick, unless it has ended. The envelopes move on.
    pub fn moment(&mut self, level: f64, seconds: f64) -> Option<Moment> {
        if self.has_ended {
            return None;
        }
        let Drive { mut hertz, mut volume, mut pan } = self.drive;
        volume *= self.sample.level;
        if let Some(instrument) = self.instrument {
            if let Some((value, is_over)) = self.step_envelope(VOLUME) {
                volume *= value.max(0.0) / 64.0;
                self.fading |= is_over;
                self.has_ended |= is_over && value <= 0.0;
            }
            if let Some((value, _)) = self.step_envelope(PAN) {
                pan += value.min(32.0) / 32.0 * (1.0 - pan.abs());
            }
            if let Some((half_semitones, _)) = self.step_envelope(PITCH) {
                hertz *= (half_semitones / 24.0).exp2();
            }
            if self.fading {
                self.fade = (self.fade - instrument.fade_out).max(0);
            }
            volume *= instrument.level * f64::from(self.fade) / f64::from(FULL_FADE);
        }
        hertz *= (self.step_vibrato() / 768.0).exp2();

        // A soft start that is still swelling has not died away.
        let has_died = volume < INAUDIBLE && volume <= self.loudness && self.age > 1;
        let position = self.module.sounds[self.sound].wrap(self.position);
        self.has_ended |= self.fade == 0 || position.is_none() || has_died && !self.is_current;
        self.loudness = volume;
        self.was_released = self.released;
        self.position += hertz * seconds;
        let start = Trigger::Start { sample: self.sound as u32, offset: position? as u32 };
        (!self.has_ended).then(|| Moment {
            trigger: std::mem::take(&mut self.has_jumped).then_some(start),
            hertz: hertz as f32,
            volume: (volume * level) as f32,
            pan: if self.module.habits.stereo { pan as f32 } else { 0.0 },
        })
    }

    fn step_envelope(&mut self, which: usize) -> Option<(f64, bool)> {
        let envelope =
            self.instrument?.envelopes[which].as_ref().filter(|_| self.envelopes_on[which])?;
        Some(envelope.step(&mut self.envelope_ticks[which], self.was_released))
    }

    /// The sample's own vibrato, in 64ths of a semitone.
    fn step_vibrato(&mut self) -> f64 {
        let vibrato = self.sample.vibrato;
        let phase = (self.age as u8).wrapping_mul(vibrato.speed);
        self.age += 1;
        let depth = (self.age * u32::from(vibrato.sweep) / 256).min(vibrato.depth.into());
        if vibrato.speed == 0 { 0.0 } else { wave(vibrato.shape, phase) * f64::from(depth) }
    }
}

/// One of the four shapes of a vibrato, from -1 to 1.
pub fn wave(shape: u8, phase: u8) -> f64 {
    match shape & 3 {
        0 => (f64::from(phase) / 256.0 * TAU).sin(),
        1 => 1.0 - f64::from(phase) / 128.0,
        2 => f64::from(u8::from(phase < 128)),
        // Noise that is the same in every build.
        _ => f64::from((u32::from(phase).pow(3).wrapping_mul(0x9E37_79B9) >> 24) as i8) / 128.0,
    }
}
