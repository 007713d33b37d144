//! The effects that act on one channel. Those that steer the song are in the parent module.

use std::collections::HashMap;

use super::channel::{Channel, Wobble};
use super::pool::Pool;
use super::voice::wave;
use crate::audio::module::impulse::Action;
use crate::audio::module::{Cell, Note};
use crate::audio::tracker::{Globals, retrigger_slide};

/// The speeds of the volume column's tone portamento.
const GLIDE_SPEEDS: [u8; 10] = [0, 1, 4, 8, 16, 32, 64, 96, 128, 255];
/// In an S3M's `X`.
const SURROUND: u8 = 0xA4;

/// What an effect that is ignored would have done.
pub fn unsupported(cell: &Cell, is_s3m: bool) -> Option<&'static str> {
    match cell.command() {
        ('S', 0x1, 1..) => Some("glissando"),
        ('S', 0x2, _) => Some("finetune"),
        ('S', 0x9, 1) => Some("surround"),
        ('S', 0x9, 2..) => Some("one of ModPlug's extensions"),
        ('X', ..) if is_s3m && cell.parameter == SURROUND => Some("surround"),
        // The filter is wide open already, with no resonance.
        ('Z', ..) if matches!(cell.parameter, 0x7F | 0x80) => None,
        ('Z', ..) => Some("a resonant filter, or a MIDI macro"),
        ('0' | 'A'..='Y', ..) => None,
        _ => Some("unknown"),
    }
}

/// A vibrato, a tremolo or a panbrello.
#[derive(Clone, Copy, Default)]
struct Oscillator {
    shape: u8,
    speed: u8,
    depth: u8,
    phase: u8,
}

impl Oscillator {
    /// 0 means as before.
    fn set(&mut self, speed: u8, depth: u8) {
        self.speed = if speed == 0 { self.speed } else { speed };
        self.depth = if depth == 0 { self.depth } else { depth };
    }

    fn value(&self, is_s3m: bool) -> f64 {
        let value = match self.shape & 3 {
            1 if is_s3m => -f64::from(self.phase as i8) / 128.0,
            2 if is_s3m => 2.0 * wave(2, self.phase) - 1.0,
            shape => wave(shape, self.phase),
        };
        value * f64::from(self.depth)
    }

    fn advance(&mut self) {
        self.phase = self.phase.wrapping_add(self.speed);
    }
}

/// What effects keep from row to row.
#[derive(Default)]
pub struct Memory {
    parameters: HashMap<char, u8>,
    pub high_offset: usize,
    vibrato: Oscillator,
    tremolo: Oscillator,
    panbrello: Oscillator,
    /// The ticks until `Q` starts the sample again.
    retrigger_left: u8,
    /// Whether a tremor lets the note be heard, and the ticks until that changes.
    tremor_is_on: bool,
    tremor_left: u8,
}

impl Memory {
    /// `parameter`, or for 0 the last that was given under `key`.
    fn recall(&mut self, key: char, parameter: u8) -> u8 {
        let last = self.parameters.entry(key).or_default();
        if parameter != 0 {
            *last = parameter;
        }
        *last
    }

    pub fn new_note(&mut self, is_s3m: bool) {
        self.vibrato.phase = 0;
        if is_s3m {
            self.tremolo.phase = 0;
        }
    }
}

/// The volume column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Empty,
    Volume(u8),
    Pan(u8),
    /// A slide of the volume, with its direction, on the first tick or on the others.
    Slide {
        by: u8,
        sign: i32,
        is_fine: bool,
    },
    Bend {
        by: u8,
        sign: i32,
    },
    Glide(u8),
    Vibrato(u8),
}

impl Column {
    fn of(cell: &Cell) -> Self {
        match cell.volume.wrapping_sub(1) {
            byte @ 0..=64 => Self::Volume(byte),
            byte @ 65..=104 => {
                let kind = (byte - 65) / 10;
                let sign = if kind.is_multiple_of(2) { 1 } else { -1 };
                Self::Slide { by: (byte - 65) % 10, sign, is_fine: kind < 2 }
            }
            byte @ 105..=114 => Self::Bend { by: byte - 105, sign: -1 },
            byte @ 115..=124 => Self::Bend { by: byte - 115, sign: 1 },
            byte @ 128..=192 => Self::Pan(byte - 128),
            byte @ 193..=202 => Self::Glide(GLIDE_SPEEDS[usize::from(byte - 193)]),
            byte @ 203..=212 => Self::Vibrato(byte - 203),
            _ => Self::Empty,
        }
    }
}

impl<'a> Channel<'a> {
    /// Takes up a cell, and gives it with a parameter of 0 recalled.
    pub fn begin_row(&mut self, mut cell: Cell) -> Cell {
        let is_s3m = self.module.habits.is_s3m;
        let letter = cell.command().0;
        // Most of Scream Tracker's effects share one memory, which every effect writes to.
        let shared = self.memory.recall('*', cell.parameter);
        cell.parameter = match letter {
            'D'..='F' | 'I'..='L' | 'Q'..='S' if is_s3m => shared,
            'H' | 'U' if is_s3m => {
                let (_, speed, depth) = cell.command();
                self.memory.recall('H', speed) << 4 | self.memory.recall('h', depth)
            }
            'D' | 'K' | 'L' => self.memory.recall('D', cell.parameter),
            'E' | 'F' => self.memory.recall('E', cell.parameter),
            'G' => self.memory.recall(self.glide_key(), cell.parameter),
            'I' | 'J' | 'N' | 'O' | 'P' | 'Q' | 'S' | 'T' | 'W' => {
                self.memory.recall(letter, cell.parameter)
            }
            _ => cell.parameter,
        };
        self.cell = cell;
        cell
    }

    /// Where the speed of a tone portamento is remembered.
    fn glide_key(&self) -> char {
        if self.module.habits.separate_glide { 'G' } else { 'E' }
    }

    /// Plays one tick of the row. When a delay plays that again, only a delayed note is struck again.
    pub(super) fn tick(
        &mut self,
        repeat: u32,
        tick: u32,
        globals: &mut Globals,
        pool: &mut Pool<'a>,
    ) {
        let column = Column::of(&self.cell);
        let delay = match self.cell.command() {
            // Scream Tracker never gets to this note.
            ('S', 0xD, 0) if self.module.habits.is_s3m => u32::MAX,
            ('S', 0xD, ticks) => self.at_least_one_in_it(ticks),
            _ => 0,
        };
        // An IT's panbrello stays where it stopped, until the next note or pan.
        let pan = if self.module.habits.is_s3m { 0.0 } else { self.wobble.pan };
        self.wobble = Wobble { pan, ..Wobble::default() };
        if tick == delay && (repeat == 0 || delay > 0) {
            let glides =
                matches!(self.cell.command().0, 'G' | 'L') || matches!(column, Column::Glide(_));
            self.strike(glides, pool);
            self.column_once(column);
        }
        if tick >= delay {
            self.column_each_tick(column, tick == delay);
        }
        if tick == 0 {
            self.effect_once(globals, pool);
        }
        self.effect_each_tick(tick, globals, pool);
        if let Some(voice) = pool.current(self.index) {
            voice.drive = self.drive();
        }
    }

    fn at_least_one_in_it(&self, ticks: u8) -> u32 {
        ticks.max(u8::from(!self.module.habits.is_s3m)).into()
    }

    fn column_once(&mut self, column: Column) {
        match column {
            Column::Volume(volume) => self.volume = volume.into(),
            Column::Pan(pan) => self.set_pan(4 * i32::from(pan)),
            Column::Glide(speed) => _ = self.memory.recall(self.glide_key(), speed),
            Column::Vibrato(depth) => self.memory.vibrato.set(0, 4 * depth),
            _ => {}
        }
    }

    fn column_each_tick(&mut self, column: Column, is_first: bool) {
        match column {
            Column::Slide { by, sign, is_fine } => {
                let by = sign * i32::from(self.memory.recall('v', by));
                self.slide_volume(if is_fine == is_first { by } else { 0 });
            }
            Column::Bend { by, sign } => {
                let by = 4 * sign * i32::from(self.memory.recall('E', 4 * by));
                self.bend(if is_first { 0 } else { by });
            }
            Column::Glide(_) if !is_first => self.glide(),
            Column::Vibrato(_) if !matches!(self.cell.command().0, 'H' | 'K' | 'U') => {
                self.vibrate(is_first)
            }
            _ => {}
        }
    }

    /// On the first tick of a row.
    fn effect_once(&mut self, globals: &mut Globals, pool: &mut Pool<'a>) {
        let is_s3m = self.module.habits.is_s3m;
        let parameter = i32::from(self.cell.parameter);
        match self.cell.command() {
            ('H', x, y) => self.memory.vibrato.set(4 * x, 4 * y),
            ('U', x, y) => self.memory.vibrato.set(4 * x, y),
            ('R', x, y) => self.memory.tremolo.set(4 * x, 2 * y),
            ('Y', x, y) => self.memory.panbrello.set(x, 8 * y),
            ('M', ..) if parameter <= 64 => self.channel_volume = parameter,
            ('S', 0x3, shape) => self.memory.vibrato.shape = shape,
            ('S', 0x4, shape) => self.memory.tremolo.shape = shape,
            ('S', 0x5, shape) => self.memory.panbrello.shape = shape,
            ('S', 0x7, y) => self.control_voices(y, pool),
            ('S', 0x8, y) => self.set_pan(i32::from(y) * 256 / 15),
            ('S', 0x9, 1) => self.set_pan(128),
            ('S', 0xA, y) => self.memory.high_offset = y.into(),
            ('V', ..) if is_s3m && parameter <= 64 => globals.volume = 2 * parameter,
            ('V', ..) if !is_s3m && parameter <= 128 => globals.volume = parameter,
            ('X', ..) if !is_s3m => self.set_pan(parameter),
            ('X', ..) if parameter <= 128 => self.set_pan(2 * parameter),
            ('X', ..) if self.cell.parameter == SURROUND => self.set_pan(128),
            _ => {}
        }
    }

    /// S7x: ends the notes that were left behind, or changes what the latest one does.
    fn control_voices(&mut self, y: u8, pool: &mut Pool<'a>) {
        use Action::{Continue, Cut, Fade, Release};
        let y = usize::from(y);
        for voice in pool.voices_of(self.index) {
            match y {
                0..=2 if !voice.is_current => voice.apply([Cut, Release, Fade][y]),
                3..=6 if voice.is_current => {
                    voice.on_new_note = [Cut, Continue, Release, Fade][y - 3]
                }
                7..=12 if voice.is_current => voice.envelopes_on[(y - 7) / 2] = y.is_multiple_of(2),
                _ => {}
            }
        }
    }

    fn effect_each_tick(&mut self, tick: u32, globals: &mut Globals, pool: &mut Pool<'a>) {
        let habits = self.module.habits;
        let is_first = tick == 0;
        let (letter, x, y) = self.cell.command();
        match (letter, x) {
            ('E', _) => self.bend(-self.pitch_slope(is_first)),
            ('F', _) => self.bend(self.pitch_slope(is_first)),
            ('G' | 'L', _) if !is_first => self.glide(),
            ('H' | 'K' | 'U', _) => self.vibrate(is_first),
            ('I', _) => {
                let [on, off] = [x, y].map(|ticks| (ticks + u8::from(habits.old_effects)).max(1));
                let memory = &mut self.memory;
                if memory.tremor_left == 0 {
                    memory.tremor_is_on = !memory.tremor_is_on;
                    memory.tremor_left = if memory.tremor_is_on { on } else { off };
                }
                memory.tremor_left -= 1;
                self.wobble.is_silent = !memory.tremor_is_on;
            }
            ('J', _) => self.wobble.semitones = [0, x, y][tick as usize % 3],
            ('N', _) => {
                self.channel_volume = (self.channel_volume + self.slope(is_first)).clamp(0, 64)
            }
            ('P', _) => self.set_pan(self.pan - 4 * self.slope(is_first)),
            ('Q', _) => self.retrigger(x, y, is_first, pool),
            ('R', _) => {
                self.wobble.volume = self.memory.tremolo.value(habits.is_s3m);
                if !(is_first && habits.old_effects) {
                    self.memory.tremolo.advance();
                }
            }
            ('S', 0xC) if !is_first && tick == self.at_least_one_in_it(y) => {
                match pool.current(self.index) {
                    Some(voice) if !habits.is_s3m => voice.apply(Action::Cut),
                    _ => self.volume = 0,
                }
            }
            ('T', 0 | 1) if !is_first && !habits.is_s3m => {
                let by = if x == 0 { -f64::from(y) } else { y.into() };
                globals.tempo = (globals.tempo + by).clamp(32.0, 255.0);
            }
            ('W', _) => {
                let by = self.slope(is_first) * if habits.is_s3m { 2 } else { 1 };
                globals.volume = (globals.volume + by).clamp(0, 128);
            }
            ('Y', _) => {
                self.wobble.pan = self.memory.panbrello.value(habits.is_s3m);
                self.memory.panbrello.advance();
            }
            _ => {}
        }
        if matches!(letter, 'D' | 'K' | 'L') {
            // The steepest slides have always begun a tick early.
            let is_early = habits.fast_slides || matches!((x, y), (0, 0xF) | (0xF, 0));
            let is_fine = x == 0xF && y > 0 || y == 0xF && x > 0;
            self.slide_volume(self.slope(is_first && (is_fine || !is_early)));
        }
    }

    /// A slide on this tick: up by the first digit or down by the second. An F in the other digit
    /// makes it a fine one, which acts on the first tick alone.
    fn slope(&self, is_first: bool) -> i32 {
        let (_, x, y) = self.cell.command();
        let (by, is_fine) = match (i32::from(x), i32::from(y)) {
            (up, 0) => (up, false),
            (0, down) => (-down, false),
            (up, 0xF) => (up, true),
            (0xF, down) => (-down, true),
            (_, down) => (if self.module.habits.is_s3m { -down } else { 0 }, false),
        };
        if is_fine == is_first { by } else { 0 }
    }

    fn pitch_slope(&self, is_first: bool) -> i32 {
        let (by, is_fine) = match self.cell.command() {
            (_, 0xF, y) => (4 * i32::from(y), true),
            (_, 0xE, y) => (y.into(), true),
            _ => (4 * i32::from(self.cell.parameter), false),
        };
        if is_fine == is_first { by } else { 0 }
    }

    fn slide_volume(&mut self, by: i32) {
        self.volume = (self.volume + by).clamp(0, 64);
    }

    fn bend(&mut self, by: i32) {
        self.hertz = self.raised(self.hertz, by.into());
    }

    /// Tone portamento.
    fn glide(&mut self) {
        let Some(target) = self.target else { return };
        let most = 4.0 * f64::from(self.memory.recall(self.glide_key(), 0));
        self.hertz = target.max(self.raised(self.hertz, -most)).min(self.raised(self.hertz, most));
        self.target = self.target.filter(|_| self.hertz != target || self.module.habits.is_s3m);
    }

    fn vibrate(&mut self, is_first: bool) {
        let habits = self.module.habits;
        let vibrato = &mut self.memory.vibrato;
        let moves = !(is_first && habits.old_effects);
        // Impulse Tracker moves on before it looks, and Scream Tracker afterwards.
        let before = vibrato.value(habits.is_s3m);
        if moves {
            vibrato.advance();
        }
        let value = if habits.is_s3m { before } else { vibrato.value(habits.is_s3m) };
        self.wobble.pitch = if habits.old_effects { -2.0 * value } else { value };
    }

    /// Qxy: every y ticks, with the change of volume that x chooses.
    fn retrigger(&mut self, change: u8, every: u8, is_first: bool, pool: &mut Pool<'a>) {
        if is_first && matches!(self.cell.note, Note::Key(_)) {
            self.memory.retrigger_left = every;
        } else if self.memory.retrigger_left > 1 {
            self.memory.retrigger_left -= 1;
        } else {
            self.memory.retrigger_left = every;
            self.slide_volume(retrigger_slide(change, self.volume));
            self.restart(pool);
        }
    }
}
