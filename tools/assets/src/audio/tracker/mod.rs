//! Plays a module as its tracker would, and writes down what each channel does on each tick.
//!
//! This file finds the way through the orders and rows, which is much the same in every tracker. The
//! notes and effects on each row are left to the [`Band`] of the module's family.

mod classic;
mod impulse;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use vblank_playback::MAX_TRACKS;

use super::MusicOptions;
use super::module::{Arrangement, Cell, Module, Order, Pattern, TempoUnit};
use super::score::{Moment, Score};
use crate::{Error, Files, Result};

/// Half an hour at the usual tempo.
const MAX_TICKS: usize = 90_000;

pub fn play(
    files: &mut Files,
    path: &Path,
    module: Module,
    options: &MusicOptions,
) -> Result<Score> {
    let first_order = options.order.unwrap_or(0);
    match (module, options.voices) {
        (Module::Classic(module), None) => classic::play(files, path, module, first_order),
        (Module::Classic(_), Some(_)) => Err(Error::new(path, "has one voice for each channel")
            .advice("leave `voices` out, which is for IT and S3M")),
        (Module::Impulse(module), voices @ (None | Some(1..=MAX_TRACKS))) => {
            impulse::play(files, path, module, first_order, voices.unwrap_or(MAX_TRACKS))
        }
        (Module::Impulse(_), Some(voices)) => {
            Err(Error::new(path, format!("cannot have {voices} voices"))
                .advice(format!("give it 1 to {MAX_TRACKS}")))
        }
    }
}

/// What a retrigger adds to `volume`, by the digit `change`. Every family has the same table.
fn retrigger_slide(change: u8, volume: i32) -> i32 {
    match change {
        0x1..=0x5 => -(1 << (change - 1)),
        0x6 => -volume / 3,
        0x7 => -volume / 2,
        0x9..=0xD => 1 << (change - 9),
        0xE => volume / 2,
        0xF => volume,
        _ => 0,
    }
}

/// A family's channels.
trait Band {
    fn rules(&self) -> Rules;

    /// What an effect that is ignored would have done.
    fn unsupported(&self, cell: &Cell) -> Option<&'static str>;

    /// Takes up a row, and says how each of its cells steers the song.
    fn begin_row(&mut self, cells: &[Cell]) -> Vec<Option<Steer>>;

    /// Plays a tick of that row. `repeat` counts the times that a delay has played the row before.
    fn play_tick(&mut self, repeat: u32, tick: u32, globals: &mut Globals) -> Vec<Moment>;
}

/// An effect that acts on the whole song.
#[derive(Clone, Copy)]
enum Steer {
    Jump { order: u8 },
    Break { row: u8 },
    LoopStart,
    Loop { times: u8 },
    RepeatRow { times: u8 },
    LengthenRow { ticks: u8 },
    TicksPerRow(u8),
    Tempo(u8),
    Cue(u8),
}

/// Whose way it is, where trackers steer differently.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    Amiga,
    ProTracker,
    FastTracker,
    ScreamTracker,
    ImpulseTracker,
}

/// What all channels share.
#[derive(Clone, Copy)]
struct Globals {
    ticks_per_row: u32,
    tempo: f64,
    tempo_unit: TempoUnit,
    /// Up to the family's own limit.
    volume: i32,
}

impl Globals {
    fn tick_seconds(&self) -> f64 {
        let seconds = match self.tempo_unit {
            TempoUnit::Classic => 2.5 / self.tempo,
            TempoUnit::TicksPerSecond => 1.0 / self.tempo,
            TempoUnit::BeatsOfRows(rows) => {
                60.0 / self.tempo / f64::from(rows * self.ticks_per_row)
            }
        };
        // The console plays each tick in turn, and stores its length in three bytes.
        seconds.clamp(0.001, 2.0)
    }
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

/// What a row's effects ask for, together.
#[derive(Default)]
struct Course {
    jump: Option<usize>,
    break_row: Option<usize>,
    loop_row: Option<usize>,
    repeats: Option<u32>,
    extra_ticks: u32,
}

struct Tracker<'a> {
    song: &'a Arrangement,
    band: &'a mut dyn Band,
    globals: Globals,
    repeats: HashMap<usize, Repeat>,
    /// The order that follows the last.
    restart: usize,
    score: Score,
}

/// Has `band` play `song` into a score, which has no samples yet.
fn perform(
    files: &mut Files,
    path: &Path,
    song: &Arrangement,
    band: &mut dyn Band,
    first_order: usize,
    volume: i32,
) -> Result<Score> {
    let Some(first_order) = next_pattern(song, first_order) else {
        let last = song.orders.iter().rposition(|order| matches!(order, Order::Pattern(_)));
        return Err(match last {
            Some(last) => Error::new(path, format!("has no order {first_order}"))
                .advice(format!("choose one from 0 to {last} that has a pattern")),
            None => Error::new(path, "has an empty order list").advice("add a pattern to it"),
        });
    };
    song.warnings.iter().for_each(|warning| files.warn(warning.clone()));
    warn_of_unsupported(files, path, song, band);
    let Arrangement { ticks_per_row, tempo, tempo_unit, .. } = *song;
    let mut tracker = Tracker {
        song,
        band,
        globals: Globals { ticks_per_row, tempo, tempo_unit, volume },
        repeats: HashMap::new(),
        // A tune that begins past the module's restart point is not to run into another.
        restart: next_pattern(song, song.restart.max(first_order)).unwrap_or(first_order),
        score: Score::default(),
    };

    let mut place = Place { order: first_order, row: 0 };
    let mut first_heard = HashMap::new();
    // A restart point that the first pass skipped leads into the loop, which takes a third.
    for pass in 0..3 {
        let start = (place, tracker.loops_left());
        let mut seen = HashSet::new();
        tracker.score.loop_start = tracker.score.seconds.len();
        // A song that slows down or fades out at its end comes back as it was.
        tracker.globals = *first_heard.get(&place).unwrap_or(&tracker.globals);
        // A row comes again in a pattern loop too, but then with fewer times left to go round.
        while seen.insert((place, tracker.loops_left())) {
            first_heard.entry(place).or_insert(tracker.globals);
            if tracker.score.seconds.len() - tracker.score.loop_start > MAX_TICKS {
                let error = Error::new(path, format!("plays for over {MAX_TICKS} ticks"));
                return Err(
                    error.advice("shorten it, or have its pattern loops go round less often")
                );
            }
            place = tracker.play_row(place);
        }
        if pass == 0 {
            tracker.score.once = tracker.score.seconds.len();
        } else if (place, tracker.loops_left()) == start {
            break;
        }
    }
    Ok(tracker.score)
}

/// The first order from `order` on that has a pattern, unless the tune ends first.
fn next_pattern(song: &Arrangement, order: usize) -> Option<usize> {
    let (order, &found) =
        song.orders.iter().enumerate().skip(order).find(|o| *o.1 != Order::Skip)?;
    (found != Order::End).then_some(order)
}

impl<'a> Tracker<'a> {
    fn rows(&self, order: usize) -> &'a Pattern {
        let Order::Pattern(index) = self.song.orders[order] else {
            unreachable!("`next_pattern` chose the order")
        };
        &self.song.patterns[index]
    }

    /// Each channel that is in a pattern loop, with the times that it has yet to go round.
    fn loops_left(&self) -> Vec<(usize, u8)> {
        let running = self.repeats.iter().filter(|(_, repeat)| repeat.left > 0);
        let mut left: Vec<_> = running.map(|(&channel, repeat)| (channel, repeat.left)).collect();
        left.sort_unstable();
        left
    }

    /// Plays a row, and gives the next.
    fn play_row(&mut self, place: Place) -> Place {
        let mut course = Course::default();
        let cells = &self.rows(place.order)[place.row];
        for (channel, steer) in self.band.begin_row(cells).into_iter().enumerate() {
            steer.inspect(|&steer| self.steer(&mut course, steer, channel, place.row));
        }
        for repeat in 0..=course.repeats.unwrap_or(0) {
            for tick in 0..self.globals.ticks_per_row + course.extra_ticks {
                self.play_tick(repeat, tick);
            }
        }
        self.next_place(place, &course)
    }

    fn steer(&mut self, course: &mut Course, steer: Steer, channel: usize, row: usize) {
        let rules = self.band.rules();
        let is_impulse = matches!(rules, Rules::ScreamTracker | Rules::ImpulseTracker);
        // Scream Tracker has one pattern loop for all channels.
        let looper = if rules == Rules::ScreamTracker { 0 } else { channel };
        match steer {
            Steer::Jump { order } => {
                course.jump = Some(order.into());
                course.break_row = course.break_row.filter(|_| is_impulse);
            }
            Steer::Break { row } => course.break_row = Some(row.into()),
            Steer::LoopStart => self.repeats.entry(looper).or_default().row = row,
            Steer::Loop { times } => {
                let repeat = self.repeats.entry(looper).or_default();
                repeat.left = repeat.left.checked_sub(1).unwrap_or(times);
                if repeat.left > 0 {
                    course.loop_row = Some(repeat.row);
                } else if is_impulse {
                    repeat.row = row + 1;
                }
            }
            Steer::RepeatRow { .. } if is_impulse && course.repeats.is_some() => {}
            Steer::RepeatRow { times } => course.repeats = Some(times.into()),
            Steer::LengthenRow { ticks } => course.extra_ticks += u32::from(ticks),
            Steer::TicksPerRow(ticks) => self.globals.ticks_per_row = ticks.into(),
            Steer::Tempo(tempo) => self.globals.tempo = tempo.into(),
            Steer::Cue(value) => self.score.cues.push((self.score.seconds.len(), value)),
        }
    }

    fn next_place(&mut self, place: Place, course: &Course) -> Place {
        let rules = self.band.rules();
        let leaves = course.jump.is_some() || course.break_row.is_some();
        let leaves_loop = match rules {
            Rules::FastTracker => leaves,
            Rules::ImpulseTracker => course.jump.is_some(),
            _ => false,
        };
        let row_in_pattern = match course.loop_row {
            Some(row) if !leaves_loop => Some(row),
            _ => (!leaves).then_some(place.row + 1),
        };
        if let Some(row) = row_in_pattern.filter(|&row| row < self.rows(place.order).len()) {
            return Place { row, ..place };
        }

        if rules == Rules::ScreamTracker {
            self.repeats.clear();
        }
        let order = next_pattern(self.song, course.jump.unwrap_or(place.order + 1));
        let order = order.unwrap_or(self.restart);
        // On an Amiga, a row that was repeated takes the place of the one that it leads to.
        let skips =
            rules == Rules::Amiga && leaves && course.repeats.is_some_and(|times| times > 0);
        let row = course.break_row.unwrap_or(0) + usize::from(skips);
        Place { order, row: if row < self.rows(order).len() { row } else { 0 } }
    }

    fn play_tick(&mut self, repeat: u32, tick: u32) {
        let moments = self.band.play_tick(repeat, tick, &mut self.globals);
        let Score { channels, seconds, .. } = &mut self.score;
        // A band may bring in more channels as it goes.
        channels.resize_with(moments.len(), || vec![Moment::default(); seconds.len()]);
        channels.iter_mut().zip(moments).for_each(|(channel, moment)| channel.push(moment));
        seconds.push(self.globals.tick_seconds());
    }
}

/// Names each unsupported effect once, where it first plays.
fn warn_of_unsupported(files: &mut Files, path: &Path, song: &Arrangement, band: &dyn Band) {
    let mut named = HashSet::new();
    let mut checked = HashSet::new();
    let patterns = song.orders.iter().filter_map(|order| match *order {
        Order::Pattern(pattern) if checked.insert(pattern) => Some(pattern),
        _ => None,
    });
    for pattern in patterns {
        for (row, cells) in song.patterns[pattern].iter().enumerate() {
            for (channel, cell) in (1..).zip(cells) {
                let Some(name) = band.unsupported(cell) else { continue };
                let (letter, x, y) = cell.command();
                if named.insert((letter, name)) {
                    let problem =
                        format!("has effect {letter}{x:X}{y:X} ({name}), which is ignored");
                    let place = format!("pattern {pattern}, row {row}, channel {channel}");
                    files.warn(Error::new(path, problem).at(place));
                }
            }
        }
    }
}
