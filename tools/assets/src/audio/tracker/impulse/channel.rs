//! A channel's notes and instruments.

use super::effects::Memory;
use super::pool::Pool;
use super::voice::{Drive, Voice};
use crate::audio::module::impulse::{Action, Duplicate, Impulse, Instrument, Sample};
use crate::audio::module::{Cell, Note};

/// A pitch in hertz times its period, which is four times an Amiga's.
const PERIOD_CLOCK: f64 = 8363.0 * 1712.0;
/// Scream Tracker's periods for the octave from key 60, at 8,363 Hz.
const S3M_PERIODS: [u32; 12] =
    [1712, 1616, 1524, 1440, 1356, 1280, 1208, 1140, 1076, 1016, 960, 907];

/// What effects add for one tick, and leave no trace of.
#[derive(Clone, Copy, Default)]
pub struct Wobble {
    /// In the units of a slide.
    pub pitch: f64,
    pub semitones: u8,
    pub volume: f64,
    pub pan: f64,
    pub is_silent: bool,
}

/// What a key plays.
#[derive(Clone, Copy)]
struct Choice<'a> {
    instrument: Option<&'a Instrument>,
    sample: &'a Sample,
    /// The key that gives the pitch.
    pitch_key: u8,
}

pub struct Channel<'a> {
    pub module: &'a Impulse,
    pub index: usize,
    /// The row's cell, with a parameter of 0 recalled.
    pub cell: Cell,
    pub memory: Memory,
    /// The latest instrument number, which the next note will use.
    number: u8,
    /// The latest key, until its note is cut.
    key: Option<u8>,
    pub hertz: f64,
    /// Where a tone portamento is going.
    pub target: Option<f64>,
    /// The note's and the channel's own, each up to 64.
    pub volume: i32,
    pub channel_volume: i32,
    /// The note's, from 0 to 256, and the channel's own, which an instrument's pan leaves as it is.
    pub pan: i32,
    channel_pan: i32,
    pub wobble: Wobble,
}

impl<'a> Channel<'a> {
    pub fn new(module: &'a Impulse, index: usize) -> Self {
        let setup = module.channels[index];
        Self {
            module,
            index,
            cell: Cell::default(),
            memory: Memory::default(),
            number: 0,
            key: None,
            hertz: 0.0,
            target: None,
            volume: 0,
            channel_volume: setup.volume,
            pan: setup.pan,
            channel_pan: setup.pan,
            wobble: Wobble::default(),
        }
    }

    /// Acts on the cell's note and instrument. With `glides`, a note is slid to and not struck.
    pub fn strike(&mut self, glides: bool, pool: &mut Pool<'a>) {
        let Cell { note, instrument, .. } = self.cell;
        let is_another =
            instrument != 0 && std::mem::replace(&mut self.number, instrument) != instrument;
        let is_sounding = pool.current(self.index).is_some();
        let key = match note {
            Note::Key(key) => Some(key),
            // In an IT, an instrument alone strikes the last key if it is new or nothing sounds.
            Note::None if instrument != 0 && !self.module.habits.is_s3m => {
                self.key.filter(|_| is_another || !is_sounding)
            }
            _ => None,
        };
        match key {
            Some(key) if glides && is_sounding => self.aim_at(key, pool),
            Some(key) => self.start(key, pool),
            None => {}
        }
        self.key = key.or(self.key);
        if instrument != 0
            && let Some(choice) = self.choose(self.key.unwrap_or(60))
        {
            let glides_on = glides && !self.module.habits.is_s3m;
            let playing = pool.current(self.index).filter(|_| glides_on);
            self.volume = playing.map_or(choice.sample, |voice| voice.sample).volume;
        }

        let action = match note {
            Note::Off => Action::Release,
            Note::Fade => Action::Fade,
            Note::Cut => Action::Cut,
            _ => return,
        };
        self.key = self.key.filter(|_| action != Action::Cut);
        pool.current(self.index).into_iter().for_each(|voice| voice.apply(action));
    }

    fn choose(&self, key: u8) -> Option<Choice<'a>> {
        let index = |number: u8| usize::from(number).wrapping_sub(1);
        let instrument = match &self.module.instruments {
            Some(instruments) => Some(instruments.get(index(self.number))?),
            None => None,
        };
        let (pitch_key, number) =
            instrument.map_or((key, self.number), |it| it.keyboard[usize::from(key)]);
        Some(Choice { instrument, sample: self.module.samples.get(index(number))?, pitch_key })
    }

    fn hertz_of(&self, sample: &Sample, key: u8) -> f64 {
        if !self.module.habits.is_s3m {
            return sample.hertz * ((f64::from(key) - 60.0) / 12.0).exp2();
        }
        let period =
            f64::from(S3M_PERIODS[usize::from(key % 12)] << 5) / f64::from(1 << (key / 12));
        PERIOD_CLOCK / (8363.0 * period / sample.hertz).floor().max(1.0)
    }

    fn start(&mut self, key: u8, pool: &mut Pool<'a>) {
        let Some(choice @ Choice { instrument, sample, pitch_key }) = self.choose(key) else {
            return;
        };
        let mut voice = Voice::new(self.module, self.index, instrument, sample, key);
        if let Some((voice, last)) = voice.as_mut().zip(pool.current(self.index)) {
            carry_envelopes(last, voice);
        }
        self.make_way(choice, key, pool);
        self.hertz = self.hertz_of(sample, pitch_key);
        self.target = None;
        self.wobble.pan = 0.0;
        self.memory.new_note(self.module.habits.is_s3m);
        let own_pan = sample.pan.or(instrument.and_then(|instrument| instrument.pan));
        let (centre_key, spread) = instrument.map_or((0, 0), |instrument| instrument.pan_by_key);
        let by_key = (i32::from(key) - centre_key) * spread / 2;
        self.pan = (own_pan.unwrap_or(self.channel_pan) + by_key).clamp(0, 256);

        let Some(mut voice) = voice.filter(|_| !self.module.channels[self.index].muted) else {
            return;
        };
        if self.cell.command().0 == 'O' {
            let offset = self.memory.high_offset << 16 | usize::from(self.cell.parameter) << 8;
            // Impulse Tracker ignores an offset past the end.
            if offset < voice.sample_len() || self.module.habits.old_effects {
                voice.jump_to(offset as f64);
            }
        }
        pool.add(voice);
    }

    /// Deals with the notes that still sound, before a new one starts.
    fn make_way(&self, new: Choice<'a>, key: u8, pool: &mut Pool<'a>) {
        for voice in pool.voices_of(self.index) {
            let same_instrument = voice
                .instrument
                .filter(|&old| new.instrument.is_some_and(|new| std::ptr::eq(old, new)));
            if let Some((kind, action)) = same_instrument.and_then(|it| it.on_duplicate) {
                let is_duplicate = match kind {
                    Duplicate::Key => voice.key == key,
                    Duplicate::Sample => std::ptr::eq(voice.sample, new.sample),
                    Duplicate::Instrument => true,
                };
                voice.apply(if is_duplicate { action } else { Action::Continue });
            }
            if std::mem::take(&mut voice.is_current) {
                voice.apply(voice.on_new_note);
            }
        }
    }

    fn aim_at(&mut self, key: u8, pool: &mut Pool<'a>) {
        let Some((choice, voice)) = self.choose(key).zip(pool.current(self.index)) else { return };
        let habits = self.module.habits;
        if self.cell.instrument != 0 && habits.separate_glide {
            voice.revive();
        } else if self.cell.instrument != 0 && !std::ptr::eq(voice.sample, choice.sample) {
            // The new sample takes over, at the pitch that the old one had reached.
            let next = Voice::new(self.module, self.index, choice.instrument, choice.sample, key);
            if let Some(mut next) = next {
                next.envelope_ticks = voice.envelope_ticks;
                *voice = next;
            }
        }
        self.target = Some(self.hertz_of(voice.sample, choice.pitch_key));
    }

    /// Plays the latest note again from the start of its sample.
    pub fn restart(&mut self, pool: &mut Pool<'a>) {
        match pool.current(self.index) {
            Some(voice) => voice.jump_to(0.0),
            // In an IT, a note that has ended stays so.
            None if self.module.habits.is_s3m => {
                self.key.into_iter().for_each(|key| self.start(key, pool))
            }
            None => {}
        }
    }

    pub fn set_pan(&mut self, pan: i32) {
        self.pan = pan.clamp(0, 256);
        self.channel_pan = self.pan;
        self.wobble.pan = 0.0;
    }

    /// `hertz`, raised by so many 64ths of a semitone if slides are linear, or else units of period.
    pub fn raised(&self, hertz: f64, by: f64) -> f64 {
        let habits = self.module.habits;
        let (shortest, longest) = match habits {
            _ if habits.linear => return (hertz * (by / 768.0).exp2()).clamp(1.0, PERIOD_CLOCK),
            _ if habits.amiga_limits => (4.0 * 113.0, 4.0 * 856.0),
            _ if habits.is_s3m => (64.0, 32_767.0),
            _ => (1.0, PERIOD_CLOCK),
        };
        PERIOD_CLOCK / (PERIOD_CLOCK / hertz - by).clamp(shortest, longest)
    }

    /// What its latest note is to do on this tick.
    pub fn drive(&self) -> Drive {
        let Wobble { pitch, semitones, volume, pan, is_silent } = self.wobble;
        let volume =
            if is_silent { 0.0 } else { (f64::from(self.volume) + volume).clamp(0.0, 64.0) };
        Drive {
            hertz: self.raised(self.hertz * (f64::from(semitones) / 12.0).exp2(), pitch),
            volume: volume / 64.0 * f64::from(self.channel_volume) / 64.0,
            pan: ((f64::from(self.pan) + pan) / 128.0 - 1.0).clamp(-1.0, 1.0),
        }
    }
}

fn carry_envelopes(last: &Voice<'_>, next: &mut Voice<'_>) {
    let Some((old, new)) = last.instrument.zip(next.instrument) else { return };
    for (which, envelope) in new.envelopes.iter().enumerate() {
        if std::ptr::eq(old, new) && envelope.as_ref().is_some_and(|envelope| envelope.carries) {
            next.envelope_ticks[which] = last.envelope_ticks[which];
        }
    }
}
