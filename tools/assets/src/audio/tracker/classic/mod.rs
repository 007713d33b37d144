//! The channels of ProTracker and FastTracker.

mod channel;
mod effects;
mod pitch;

use std::path::Path;

use super::{Band, Globals, Rules, Steer, perform};
use crate::audio::module::Cell;
use crate::audio::module::classic::Classic;
use crate::audio::score::{Moment, Score};
use crate::{Files, Result};
use channel::Channel;

struct Channels<'a> {
    module: &'a Classic,
    channels: Vec<Channel<'a>>,
    row: Vec<Cell>,
}

pub fn play(files: &mut Files, path: &Path, module: Classic, first_order: usize) -> Result<Score> {
    let channels = module.pans.iter().map(|&pan| Channel::new(&module, pan)).collect();
    let mut band = Channels { module: &module, channels, row: Vec::new() };
    let score = perform(files, path, &module.arrangement, &mut band, first_order, 64)?;
    Ok(Score {
        constant_power: module.is_xm(),
        samples: module.samples.into_iter().map(|sample| sample.pcm).collect(),
        ..score
    })
}

impl Band for Channels<'_> {
    fn rules(&self) -> Rules {
        match self.module {
            module if module.is_xm() => Rules::FastTracker,
            module if module.is_amiga() => Rules::Amiga,
            _ => Rules::ProTracker,
        }
    }

    fn unsupported(&self, cell: &Cell) -> Option<&'static str> {
        effects::unsupported(cell, self.module.is_xm())
    }

    fn begin_row(&mut self, cells: &[Cell]) -> Vec<Option<Steer>> {
        self.row = cells.to_vec();
        cells.iter().map(steer).collect()
    }

    fn play_tick(&mut self, repeat: u32, tick: u32, globals: &mut Globals) -> Vec<Moment> {
        for (channel, cell) in self.channels.iter_mut().zip(&self.row) {
            channel.tick(cell, repeat * globals.ticks_per_row + tick, globals);
        }
        let seconds = globals.tick_seconds();
        self.channels.iter_mut().map(|channel| channel.moment(globals.volume, seconds)).collect()
    }
}

fn steer(cell: &Cell) -> Option<Steer> {
    Some(match cell.command() {
        ('B', ..) => Steer::Jump { order: cell.parameter },
        ('D', tens, ones) => Steer::Break { row: 10 * tens + ones },
        ('E', 0x6, 0) => Steer::LoopStart,
        ('E', 0x6, times) => Steer::Loop { times },
        ('E', 0xE, times) => Steer::RepeatRow { times },
        ('E', 0xF, value) => Steer::Cue(value),
        ('F', 0, 0) => return None,
        ('F', ..2, _) => Steer::TicksPerRow(cell.parameter),
        ('F', ..) => Steer::Tempo(cell.parameter),
        ('W', ..) => Steer::Cue(cell.parameter),
        _ => return None,
    })
}
