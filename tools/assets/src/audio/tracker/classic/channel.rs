//! A channel's notes and instruments.

use super::effects::{Memory, glides};
use super::pitch::{Oscillator, ramp, sine, square};
use crate::audio::module::classic::{Classic, Instrument, Sample};
use crate::audio::module::{Cell, Note};
use crate::audio::score::{Moment, Trigger};

const FULL_FADE: i32 = 32_768;

pub struct Channel<'a> {
    pub module: &'a Classic,
    /// The latest instrument number, which the next note will use.
    number: u8,
    /// What is playing.
    instrument: Option<&'a Instrument>,
    sample: Option<usize>,
    /// How far it has played, as if the loop were written out.
    position: f64,
    /// The sample that takes over at that position.
    swap: Option<(usize, f64)>,
    last_note: Note,
    trigger: Option<Trigger>,
    pub period: f64,
    /// Where a tone portamento is going.
    pub target: Option<f64>,
    /// Up to 64.
    pub volume: i32,
    /// From 0 to 256.
    pub pan: i32,
    /// What effects add to the period and the volume, without changing them.
    pub period_offset: f64,
    pub volume_offset: f64,
    pub vibrato: Oscillator,
    pub tremolo: Oscillator,
    pub memory: Memory,
    pub envelope_ticks: [usize; 2],
    released: bool,
    fade: i32,
    /// Ticks since the instrument was struck.
    age: u32,
}

impl<'a> Channel<'a> {
    pub fn new(module: &'a Classic, pan: i32) -> Self {
        Self {
            module,
            number: 0,
            instrument: None,
            sample: None,
            position: 0.0,
            swap: None,
            last_note: Note::None,
            trigger: None,
            period: 0.0,
            target: None,
            volume: 0,
            pan,
            period_offset: 0.0,
            volume_offset: 0.0,
            vibrato: Oscillator::default(),
            tremolo: Oscillator::default(),
            memory: Memory::default(),
            envelope_ticks: [0; 2],
            released: false,
            fade: FULL_FADE,
            age: 0,
        }
    }

    /// Acts on a cell's note and instrument.
    pub fn strike(&mut self, cell: &Cell) {
        let (command, x, y) = cell.command();
        if cell.instrument != 0 {
            self.number = cell.instrument;
        }
        let delayed = (command, x) == ('E', 0xD) && y > 0 && self.module.is_xm();
        match cell.note {
            Note::Off => {}
            Note::None if delayed => self.restart(),
            Note::None => {}
            note if glides(cell) => {
                self.target = self.period_of(note, None);
            }
            note => self.start(note, cell),
        }
        if cell.instrument != 0 {
            self.take_defaults();
        }
        if cell.note == Note::Off {
            self.release();
        } else if cell.instrument != 0 || delayed {
            self.envelope_ticks = [0; 2];
            self.released = false;
            self.fade = FULL_FADE;
            self.age = 0;
        }
    }

    fn chosen(&self, note: Note) -> (Option<&'a Instrument>, Option<usize>) {
        let instrument = self.module.instruments.get(usize::from(self.number).wrapping_sub(1));
        let key = if let Note::Key(key) = note { key.into() } else { 0 };
        (instrument, instrument.and_then(|instrument| instrument.samples[key]))
    }

    fn playing(&self) -> Option<&'a Sample> {
        Some(&self.module.samples[self.sample?])
    }

    fn period_of(&self, note: Note, finetune: Option<i32>) -> Option<f64> {
        let sample = self.playing()?;
        self.module.dialect.period(note, sample.transpose, finetune.unwrap_or(sample.finetune))
    }

    fn start(&mut self, note: Note, cell: &Cell) {
        (self.instrument, self.sample) = self.chosen(note);
        self.last_note = note;
        let (finetune, offset) = match cell.command() {
            ('E', 0x5, y) if self.module.is_xm() => (Some(16 * i32::from(y) - 128), 0),
            ('E', 0x5, y) => (Some(((y << 4) as i8).into()), 0),
            ('9', ..) => (None, 256 * usize::from(self.memory.recall('9', cell.parameter))),
            _ => (None, 0),
        };
        self.period = self.period_of(note, finetune).unwrap_or(self.period);
        self.period_offset = 0.0;
        self.vibrato.new_note();
        self.tremolo.new_note();
        self.start_at(offset);
    }

    fn start_at(&mut self, offset: usize) {
        let offset = self.playing().and_then(|Sample { pcm, .. }| match &pcm.repeat {
            _ if offset < pcm.levels.len() => Some(offset),
            Some(repeat) if !self.module.is_xm() => Some(repeat.start),
            _ => None,
        });
        self.position = offset.map_or(f64::INFINITY, |offset| offset as f64);
        self.swap = None;
        self.trigger = Some(match self.sample.zip(offset) {
            Some((sample, offset)) => {
                Trigger::Start { sample: sample as u32, offset: offset as u32 }
            }
            None => Trigger::Stop,
        });
    }

    /// Plays the sample again from its start.
    pub fn restart(&mut self) {
        if self.module.is_xm() && self.last_note != Note::None {
            self.start(self.last_note, &Cell::default());
        } else {
            self.start_at(0);
        }
    }

    fn take_defaults(&mut self) {
        // An XM looks to the sample that is playing, and a MOD to the one that is named.
        let named = if self.module.is_xm() { self.sample } else { self.chosen(Note::None).1 };
        let Some(sample) = named.map(|index| &self.module.samples[index]) else { return };
        (self.volume, self.pan) = (sample.volume, sample.pan.unwrap_or(self.pan));

        // An Amiga changes to the named sample when the loop next ends: for a short one, at once.
        self.swap = None;
        let playing = self.playing().filter(|_| self.module.is_amiga() && named != self.sample);
        let Some(Sample { pcm, .. }) = playing else { return };
        let left = pcm.wrap(self.position).map(|position| pcm.levels.len() as f64 - position);
        let is_short = pcm.repeat.as_ref().is_some_and(|repeat| repeat.end <= 1024);
        self.swap = named.zip(left.map(|left| self.position + if is_short { 0.0 } else { left }));
    }

    fn swap_if_due(&mut self) {
        let Some((next, at)) = self.swap.filter(|&(_, at)| at <= self.position) else { return };
        let pcm = &self.module.samples[next].pcm;
        self.sample = Some(next);
        let offset = pcm.wrap(pcm.levels.len() as f64 + self.position - at);
        self.start_at(offset.map_or(usize::MAX, |offset| offset as usize));
    }

    /// Lets go of the key.
    pub fn release(&mut self) {
        self.released = true;
        if self.instrument.is_none_or(|instrument| instrument.volume.is_none()) {
            self.volume = 0;
        }
    }

    /// What is heard on this tick, of so many `seconds`. The envelopes move on.
    pub fn moment(&mut self, global_volume: i32, seconds: f64) -> Moment {
        self.swap_if_due();
        let mut volume = (f64::from(self.volume) + self.volume_offset).clamp(0.0, 64.0) / 64.0;
        let mut pan = f64::from(self.pan - 128) / 128.0;
        let mut period = self.period + self.period_offset;
        if let Some(instrument) = self.instrument {
            let [volume_tick, pan_tick] = &mut self.envelope_ticks;
            if self.released {
                self.fade = (self.fade - instrument.fade_out).max(0);
            }
            volume *= f64::from(self.fade) / f64::from(FULL_FADE);
            if let Some(envelope) = &instrument.volume {
                volume *= envelope.step(volume_tick, self.released) / 64.0;
            }
            if let Some(envelope) = &instrument.pan {
                pan += (envelope.step(pan_tick, self.released) / 32.0 - 1.0) * (1.0 - pan.abs());
            }
            self.age += 1;
            let vibrato = instrument.vibrato;
            let phase = (self.age as u8).wrapping_mul(vibrato.rate);
            let wave = match vibrato.shape {
                1 => -square(phase),
                2 => ramp(phase),
                3 => -ramp(phase),
                _ => -sine(phase),
            };
            let grown = (f64::from(self.age) / f64::from(vibrato.sweep.max(1))).min(1.0);
            period += wave * f64::from(vibrato.depth) * grown;
        }
        let hertz = self.module.dialect.hertz(period);
        self.position += hertz * seconds;
        Moment {
            trigger: self.trigger.take(),
            hertz: hertz as f32,
            volume: (volume * f64::from(global_volume) / 64.0) as f32,
            pan: pan as f32,
        }
    }
}
