//! Plays a module as its tracker would, and writes down what each channel does on each tick.

mod channel;
mod effects;
mod pitch;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::module::{Cell, Module};
use crate::{Error, Files, Result};
use channel::Channel;

/// Half an hour at the usual tempo.
const MAX_TICKS: usize = 90_000;

/// Something that happens to a channel's sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Start { sample: u32, offset: u32 },
    Stop,
}

/// A channel during one tick.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub trigger: Option<Trigger>,
    pub hertz: f32,
    /// From 0 to 1.
    pub volume: f32,
    /// From -1 on the left to 1.
    pub pan: f32,
}

/// A song played through once, and then round its loop, so that the loop begins with the notes that
/// ring on from its end.
#[derive(Default)]
pub struct Score {
    /// Each tick's length.
    pub seconds: Vec<f64>,
    /// Each channel's ticks.
    pub channels: Vec<Vec<Moment>>,
    /// The ticks in the first time through.
    pub once: usize,
    /// The tick to go back to after the last.
    pub loop_start: usize,
    /// The marks that the composer has left for the game: each one's tick and value, in order.
    pub cues: Vec<(usize, u8)>,
}

/// What all channels share.
#[derive(Clone, Copy)]
struct Globals {
    ticks_per_row: u32,
    tempo: u32,
    /// Up to 64.
    volume: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Place {
    order: usize,
    row: usize,
}

/// A channel's pattern loop.
#[derive(Clone, Copy, Default)]
struct Repeat {
    row: usize,
    left: u8,
}

struct Tracker<'a> {
    module: &'a Module,
    globals: Globals,
    channels: Vec<Channel<'a>>,
    repeats: Vec<Repeat>,
    /// The order that follows the last.
    restart: usize,
    score: Score,
}

/// Plays from the start of `first_order`.
pub fn play(files: &mut Files, path: &Path, module: &Module, first_order: usize) -> Result<Score> {
    if first_order >= module.orders.len() {
        let error = Error::new(path, format!("has no order {first_order}"));
        return Err(error.advice(format!("choose one from 0 to {}", module.orders.len() - 1)));
    }
    warn_of_unsupported(files, path, module);
    let count = module.pans.len();
    let mut tracker = Tracker {
        module,
        globals: Globals { ticks_per_row: module.ticks_per_row, tempo: module.tempo, volume: 64 },
        channels: module.pans.iter().map(|&pan| Channel::new(module, pan)).collect(),
        repeats: vec![Repeat::default(); count],
        // A tune that begins past the module's restart point is not to run into another.
        restart: module.restart.max(first_order),
        score: Score { channels: vec![Vec::new(); count], ..Score::default() },
    };
    let (mut place, mut first_heard) = (Place { order: first_order, row: 0 }, HashMap::new());
    // A restart point that the first pass skipped leads into the loop, which takes a third.
    for pass in 0..3 {
        let (start, mut seen) = (place, HashSet::new());
        tracker.score.loop_start = tracker.score.seconds.len();
        // A song that slows down or fades out at its end comes back as it was.
        tracker.globals = *first_heard.get(&place).unwrap_or(&tracker.globals);
        while seen.insert(place) {
            first_heard.entry(place).or_insert(tracker.globals);
            if tracker.score.seconds.len() - tracker.score.loop_start > MAX_TICKS {
                let error = Error::new(path, format!("plays for over {MAX_TICKS} ticks"));
                return Err(error.advice("shorten it, or end the pattern loop that never does"));
            }
            place = tracker.play_row(place, &mut seen);
        }
        if pass == 0 {
            tracker.score.once = tracker.score.seconds.len();
        } else if place == start {
            break;
        }
    }
    Ok(tracker.score)
}

impl Tracker<'_> {
    /// Plays a row, and gives the next. A pattern loop takes the rows that it repeats out of `seen`.
    fn play_row(&mut self, place: Place, seen: &mut HashSet<Place>) -> Place {
        let module = self.module;
        let rows = |order: usize| &module.patterns[module.orders[order]];
        let cells = &rows(place.order)[place.row];
        let (mut order, mut row, mut repeat_from, mut times) = (None, None, None, 1);
        for (cell, repeat) in cells.iter().zip(&mut self.repeats) {
            match cell.command() {
                ('B', ..) => (order, row) = (Some(cell.parameter.into()), None),
                ('D', tens, ones) => row = Some(usize::from(10 * tens + ones)),
                ('E', 0x6, 0) => repeat.row = place.row,
                ('E', 0x6, count) => {
                    repeat.left = repeat.left.checked_sub(1).unwrap_or(count);
                    repeat_from = Some(repeat.row).filter(|_| repeat.left > 0).or(repeat_from);
                }
                ('E', 0xE, more) => times = 1 + u32::from(more),
                ('E', 0xF, value) => self.score.cues.push((self.score.seconds.len(), value)),
                ('F', 0, 0) => {}
                ('F', ..2, _) => self.globals.ticks_per_row = cell.parameter.into(),
                ('F', ..) => self.globals.tempo = cell.parameter.into(),
                _ => {}
            }
        }
        for tick in 0..times * self.globals.ticks_per_row {
            self.play_tick(cells, tick);
        }

        let (order, row) = match (order, row, repeat_from) {
            (None, None, Some(row)) => {
                (row..=place.row).for_each(|row| _ = seen.remove(&Place { row, ..place }));
                (place.order, row)
            }
            (None, None, None) if place.row + 1 < rows(place.order).len() => {
                (place.order, place.row + 1)
            }
            _ => (order.unwrap_or(place.order + 1), row.unwrap_or(0)),
        };
        let order = if order < module.orders.len() { order } else { self.restart };
        Place { order, row: if row < rows(order).len() { row } else { 0 } }
    }

    fn play_tick(&mut self, cells: &[Cell], tick: u32) {
        for (channel, cell) in self.channels.iter_mut().zip(cells) {
            channel.tick(cell, tick, &mut self.globals);
        }
        for (channel, moments) in self.channels.iter_mut().zip(&mut self.score.channels) {
            moments.push(channel.moment(self.globals.volume));
        }
        self.score.seconds.push(2.5 / f64::from(self.globals.tempo));
    }
}

/// Names each unsupported effect once, where it first plays.
fn warn_of_unsupported(files: &mut Files, path: &Path, module: &Module) {
    let (mut named, mut checked) = (HashSet::new(), HashSet::new());
    for &pattern in module.orders.iter().filter(|&&pattern| checked.insert(pattern)) {
        for (row, cells) in module.patterns[pattern].iter().enumerate() {
            for (channel, cell) in (1..).zip(cells) {
                let Some(name) = effects::unsupported(cell) else { continue };
                let (letter, x, y) = cell.command();
                // In a MOD this cue may have been meant as ProTracker's effect.
                let is_plain_cue = (letter, x) == ('E', 0xF) && module.is_xm();
                if !is_plain_cue && named.insert((letter, name)) {
                    let problem =
                        format!("has effect {letter}{x:X}{y:X} ({name}), which is ignored");
                    let place = format!("pattern {pattern}, row {row}, channel {channel}");
                    files.warn(Error::new(path, problem).at(place));
                }
            }
        }
    }
}
