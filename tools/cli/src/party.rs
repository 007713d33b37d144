//! The consoles that `vblank shot` records: one, or several on a link cable.

use anyhow::{Result, ensure};
use vblank_emu::{Cable, Console, KeyScript};

use crate::playback::{Args, Game, Playback};

pub enum Party {
    Alone(Playback, Box<Console>),
    Linked(Vec<Playback>, Cable),
}

impl Party {
    /// Boots a console, and another for each of `linked`, and runs them up to frame `from`.
    pub fn start(game: &Game, args: &Args, linked: &[KeyScript], from: u32) -> Result<Self> {
        ensure!(
            linked.len() < 4,
            "a cable joins four consoles, so give --link at most three times"
        );
        if linked.is_empty() {
            let (playback, console) = Playback::start(game, args, from)?;
            return Ok(Self::Alone(playback, console.into()));
        }
        args.check_reaches(from)?;
        let mut playbacks = Vec::new();
        let mut cable = Cable::new([]);
        for (player, keys) in [args.keys()].into_iter().chain(linked).enumerate() {
            let (playback, console) = Playback::start(game, args, 0)?;
            playbacks.push(playback.for_player(player, keys));
            cable.add(console);
        }
        let mut party = Self::Linked(playbacks, cable);
        (0..from).try_for_each(|_| party.step())?;
        party.console(0).take_audio();
        Ok(party)
    }

    pub fn step(&mut self) -> Result<()> {
        match self {
            Self::Alone(playback, console) => playback.step(console).map(drop),
            Self::Linked(playbacks, cable) => {
                for (player, playback) in playbacks.iter().enumerate() {
                    playback.hold_keys(&mut cable[player]);
                }
                cable.try_step()?;
                for (player, playback) in playbacks.iter_mut().enumerate() {
                    playback.report(&cable[player]);
                }
                Ok(())
            }
        }
    }

    pub fn players(&self) -> usize {
        if let Self::Linked(_, cable) = self { cable.player_count() } else { 1 }
    }

    pub fn console(&mut self, player: usize) -> &mut Console {
        match self {
            Self::Alone(_, console) => console,
            Self::Linked(_, cable) => &mut cable[player],
        }
    }
}
