//! The effects that act on one channel. Those that steer the song are in the parent module.

use std::collections::HashMap;

use super::channel::Channel;
use crate::audio::module::{Cell, Note};
use crate::audio::tracker::{Globals, retrigger_slide};

/// What an effect that is ignored would have done.
pub fn unsupported(cell: &Cell, is_xm: bool) -> Option<&'static str> {
    match cell.command() {
        // The filter is off already.
        ('E', 0x0, y) => (y & 1 == 0).then_some("the Amiga's filter"),
        // It is a cue too.
        ('E', 0xF, 1..) if !is_xm => Some("invert loop"),
        ('0'..='H' | 'K' | 'L' | 'P' | 'R' | 'T' | 'W', ..) | ('X', 1 | 2, _) => None,
        ('X', ..) => Some("one of ModPlug's extensions"),
        ('Y', ..) => Some("panbrello"),
        ('Z', ..) => Some("a MIDI macro"),
        _ => Some("unknown"),
    }
}

/// What effects keep from row to row.
#[derive(Default)]
pub struct Memory {
    parameters: HashMap<char, u8>,
    glissando: bool,
    retrigger_ticks: u8,
    tremor_ticks: u8,
}

impl Memory {
    /// `parameter`, or for 0 the last that was given under `key`.
    pub fn recall(&mut self, key: char, parameter: u8) -> u8 {
        let last = self.parameters.entry(key).or_default();
        if parameter != 0 {
            *last = parameter;
        }
        *last
    }
}

/// Whether the cell has a tone portamento, so that its note is slid to and not struck.
pub fn glides(cell: &Cell) -> bool {
    matches!(cell.command().0, '3' | '5') || cell.volume >> 4 == 0xF
}

/// A slide's parameter: up by the first digit, or else down by the second.
fn slope(parameter: u8) -> i32 {
    if parameter >= 16 { i32::from(parameter >> 4) } else { -i32::from(parameter) }
}

impl Channel<'_> {
    /// Plays one tick of a row. In a row that a pattern delay holds, `tick` goes on counting.
    pub(super) fn tick(&mut self, cell: &Cell, tick: u32, globals: &mut Globals) {
        let (command, x, y) = cell.command();
        let is_xm = self.module.is_xm();
        let vibrating = matches!(command, '4' | '6') || cell.volume >> 4 == 0xB;
        let stepping = self.memory.glissando && glides(cell);
        // An XM holds its vibrato, glissando and tremolo over the first tick of a row.
        if !(is_xm && (vibrating || stepping)) {
            self.period_offset = 0.0;
        }
        if !(is_xm && matches!(command, '7' | 'T')) || cell.instrument != 0 && tick == 0 {
            self.volume_offset = 0.0;
        }

        let delay = if (command, x) == ('E', 0xD) { y.into() } else { 0 };
        if tick == delay && delay < globals.ticks_per_row {
            self.strike(cell);
            self.volume_column_once(cell.volume >> 4, cell.volume & 15);
        } else if tick > 0 {
            self.volume_column_repeated(cell.volume >> 4, cell.volume & 15);
        }
        if tick == 0 || self.module.is_amiga() && tick.is_multiple_of(globals.ticks_per_row) {
            self.effect_once(cell, globals);
        } else {
            self.effect_repeated(cell, tick % globals.ticks_per_row, globals);
        }
    }

    fn volume_column_once(&mut self, command: u8, y: u8) {
        match command {
            0x1..=0x5 => self.volume = i32::from(16 * (command - 1) + y).min(64),
            0x8 => self.slide_volume(-i32::from(y)),
            0x9 => self.slide_volume(y.into()),
            0xA => self.vibrato.set(y, 0),
            0xB => self.vibrato.set(0, y),
            0xC => self.pan = 16 * i32::from(y),
            0xF => _ = self.memory.recall('3', 16 * y),
            _ => {}
        }
    }

    fn volume_column_repeated(&mut self, command: u8, y: u8) {
        match command {
            0x6 => self.slide_volume(-i32::from(y)),
            0x7 => self.slide_volume(y.into()),
            0xB => self.vibrate(),
            0xD => self.slide_pan(-i32::from(y)),
            0xE => self.slide_pan(y.into()),
            0xF => self.glide(),
            _ => {}
        }
    }

    /// On the first tick of a row.
    fn effect_once(&mut self, cell: &Cell, globals: &mut Globals) {
        let parameter = cell.parameter;
        match cell.command() {
            ('3', ..) => _ = self.memory.recall('3', parameter),
            ('4', x, y) => self.vibrato.set(x, y),
            ('7', x, y) => self.tremolo.set(x, y),
            ('8', ..) => self.pan = parameter.into(),
            ('C', ..) => self.volume = parameter.min(64).into(),
            ('E', 0x1, y) => self.slide_period('u', y, -4.0),
            ('E', 0x2, y) => self.slide_period('d', y, 4.0),
            ('E', 0x3, y) => self.memory.glissando = y != 0,
            ('E', 0x4, y) => self.vibrato.shape = y,
            ('E', 0x7, y) => self.tremolo.shape = y,
            ('E', 0x8, y) => self.pan = 17 * i32::from(y),
            ('E', 0x9, 1..) if cell.note == Note::None && !self.module.is_xm() => self.restart(),
            ('E', 0x9, 0) if self.module.is_xm() => self.restart_with_envelopes(),
            ('E', 0xA, y) => {
                let by = self.recall('+', y);
                self.slide_volume(by.into());
            }
            ('E', 0xB, y) => {
                let by = self.recall('-', y);
                self.slide_volume(-i32::from(by));
            }
            ('E', 0xC, 0) => self.volume = 0,
            ('G', ..) => globals.volume = parameter.min(64).into(),
            ('K', 0, 0) => self.release(),
            ('L', ..) => self.envelope_ticks = [parameter.into(); 2],
            ('R', ..) if cell.note == Note::None => self.retrigger(parameter),
            ('R', ..) => self.memory.retrigger_ticks = u8::from(cell.volume == 0),
            ('X', 1, y) => self.slide_period('x', y, -1.0),
            ('X', 2, y) => self.slide_period('y', y, 1.0),
            _ => {}
        }
    }

    /// On each of the other ticks.
    fn effect_repeated(&mut self, cell: &Cell, tick: u32, globals: &mut Globals) {
        let (parameter, command) = (cell.parameter, cell.command());
        match command {
            ('0', x, y) if parameter != 0 => {
                // FastTracker counts its ticks down.
                let count = if self.module.is_xm() { globals.ticks_per_row - tick } else { tick };
                let semitones = [0, x, y][count as usize % 3].into();
                self.period_offset =
                    self.module.dialect.raise(self.period, semitones) - self.period;
            }
            ('1', ..) => self.slide_period('1', parameter, -4.0),
            ('2', ..) => self.slide_period('2', parameter, 4.0),
            ('3' | '5', ..) => self.glide(),
            ('4' | '6', ..) => self.vibrate(),
            ('7', ..) => self.volume_offset = 4.0 * self.tremolo.step(),
            ('E', 0x9, every @ 1..) if tick.is_multiple_of(every.into()) => {
                self.restart_with_envelopes()
            }
            ('E', 0xC, at) if tick == u32::from(at) => self.volume = 0,
            ('H', ..) => {
                globals.volume = (globals.volume + slope(self.recall('H', parameter))).clamp(0, 64);
            }
            ('K', ..) if tick == u32::from(parameter) => self.release(),
            ('P', ..) => {
                let by = slope(self.recall('P', parameter));
                self.slide_pan(by);
            }
            ('R', ..) => self.retrigger(parameter),
            ('T', ..) => {
                let parameter = self.recall('T', parameter);
                let (on, off) = ((parameter >> 4) + 1, (parameter & 15) + 1);
                let at = self.memory.tremor_ticks % (on + off);
                self.volume_offset = if at < on { 0.0 } else { -64.0 };
                self.memory.tremor_ticks = at + 1;
            }
            _ => {}
        }
        if matches!(command.0, '5' | '6' | 'A') {
            let by = slope(self.recall('A', parameter));
            self.slide_volume(by);
        }
    }

    /// For the effects in which 0 means nothing in a MOD, and as before in an XM.
    fn recall(&mut self, key: char, parameter: u8) -> u8 {
        if self.module.is_xm() { self.memory.recall(key, parameter) } else { parameter }
    }

    fn restart_with_envelopes(&mut self) {
        self.restart();
        self.envelope_ticks = [0; 2];
    }

    fn slide_volume(&mut self, by: i32) {
        self.volume = (self.volume + by).clamp(0, 64);
    }

    fn slide_pan(&mut self, by: i32) {
        self.pan = (self.pan + by).clamp(0, 256);
    }

    fn slide_period(&mut self, key: char, parameter: u8, unit: f64) {
        let by = unit * f64::from(self.recall(key, parameter));
        self.period = self.module.dialect.limit(self.period + by);
    }

    fn vibrate(&mut self) {
        self.period_offset = 8.0 * self.vibrato.step();
    }

    /// Tone portamento.
    fn glide(&mut self) {
        let Some(target) = self.target else { return };
        let most = 4.0 * f64::from(self.memory.recall('3', 0));
        self.period = target.clamp(self.period - most, self.period + most);
        if self.memory.glissando {
            self.period_offset = self.module.dialect.snap(self.period, target) - self.period;
        }
        if self.period == target && !self.module.is_xm() {
            self.target = None;
        }
    }

    /// Rxy: every y ticks, with the change of volume that x chooses.
    fn retrigger(&mut self, parameter: u8) {
        let change = self.memory.recall('R', parameter >> 4);
        self.memory.retrigger_ticks += 1;
        if self.memory.retrigger_ticks >= self.memory.recall('r', parameter & 15) {
            self.memory.retrigger_ticks = 0;
            self.slide_volume(retrigger_slide(change, self.volume));
            self.restart();
        }
    }
}
