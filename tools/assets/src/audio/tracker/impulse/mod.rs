//! The channels of Scream Tracker and Impulse Tracker.
//!
//! In an IT a note can ring on after the next has begun, so a channel is not one voice. Each note
//! takes a voice from a common [`Pool`], and the score gets a channel for each of those.

mod channel;
mod effects;
mod pool;
mod voice;

use std::path::Path;

use super::{Band, Globals, Rules, Steer, perform};
use crate::audio::module::Cell;
use crate::audio::module::impulse::Impulse;
use crate::audio::score::{Moment, Score};
use crate::{Error, Files, Result};
use channel::Channel;
use pool::Pool;

struct Channels<'a> {
    module: &'a Impulse,
    channels: Vec<Channel<'a>>,
    pool: Pool<'a>,
}

pub fn play(
    files: &mut Files,
    path: &Path,
    module: Impulse,
    first_order: usize,
    voices: usize,
) -> Result<Score> {
    let channels = (0..module.channels.len()).map(|index| Channel::new(&module, index)).collect();
    let mut band = Channels { module: &module, channels, pool: Pool::new(voices) };
    let score =
        perform(files, path, &module.arrangement, &mut band, first_order, module.global_volume)?;
    if band.pool.has_overflowed {
        let problem = format!("plays over {voices} voices at once, so the quietest are cut");
        files.warn(Error::new(path, problem).advice("have its notes fade out sooner"));
    }
    Ok(Score { samples: module.sounds, ..score })
}

impl Band for Channels<'_> {
    fn rules(&self) -> Rules {
        if self.module.habits.is_s3m { Rules::ScreamTracker } else { Rules::ImpulseTracker }
    }

    fn unsupported(&self, cell: &Cell) -> Option<&'static str> {
        effects::unsupported(cell, self.module.habits.is_s3m)
    }

    fn begin_row(&mut self, cells: &[Cell]) -> Vec<Option<Steer>> {
        let is_s3m = self.module.habits.is_s3m;
        let channels = self.channels.iter_mut().zip(cells);
        channels.map(|(channel, &cell)| steer(channel.begin_row(cell), is_s3m)).collect()
    }

    fn play_tick(&mut self, repeat: u32, tick: u32, globals: &mut Globals) -> Vec<Moment> {
        for channel in &mut self.channels {
            channel.tick(repeat, tick, globals, &mut self.pool);
        }
        let level = self.module.level * f64::from(globals.volume) / 128.0;
        self.pool.moments(level, globals.tick_seconds())
    }
}

fn steer(cell: Cell, is_s3m: bool) -> Option<Steer> {
    Some(match cell.command() {
        ('A', ..) if cell.parameter > 0 => Steer::TicksPerRow(cell.parameter),
        ('B', ..) => Steer::Jump { order: cell.parameter },
        ('C', tens, ones) if is_s3m => {
            Steer::Break { row: Some(10 * tens + ones).filter(|&row| row < 64)? }
        }
        ('C', ..) => Steer::Break { row: cell.parameter },
        ('S', 0x6, ticks) => Steer::LengthenRow { ticks },
        ('S', 0xB, 0) => Steer::LoopStart,
        ('S', 0xB, times) => Steer::Loop { times },
        ('S', 0xE, times) => Steer::RepeatRow { times },
        ('S', 0xF, value) => Steer::Cue(value),
        ('T', 2.., _) => Steer::Tempo(cell.parameter),
        _ => return None,
    })
}
