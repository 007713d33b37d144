//! A headless run with scripted keys, for `vblank shot`, `profile` and `tune`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use vblank_emu::{Check, Console, Frame, KeyScript};

use crate::{files, header};

/// An hour.
const MOST_FRAMES: i64 = 60 * 60 * 60;

/// What to run.
#[derive(clap::Args)]
#[group(skip)]
pub struct Game {
    /// An ELF, or a .gba or .mb file, which takes its names from the .elf beside it.
    rom: PathBuf,
    /// Runs this #[vblank::test] function, of an ELF that `cargo test` built.
    #[arg(long, value_name = "PATH")]
    test: Option<String>,
}

impl Game {
    pub fn at(rom: &Path) -> Self {
        Self { rom: rom.into(), test: None }
    }
}

/// How to play it.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Keys to hold: 60:a+up,70: holds A and Up from frame 60, and lets go at frame 70.
    #[arg(long, value_name = "SCRIPT", default_value = "", hide_default_value = true)]
    keys: KeyScript,
    /// How many frames to run from boot.
    #[arg(long, default_value_t = 420, value_parser = clap::value_parser!(u32).range(1..=MOST_FRAMES))]
    frames: u32,
    /// A .sav file to start from. It is not changed.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Gives the cartridge a clock, set to such as "2024-02-29 23:59:58", or "flat".
    #[arg(long, value_name = "TIME")]
    clock: Option<vblank_emu::ClockSetting>,
}

/// Steps a console. It prints the log, and warns once of each check that fails.
pub struct Playback {
    keys: KeyScript,
    /// Where the run ends.
    pub frames: u32,
    /// The most stack in use at once, since boot.
    pub peak_stack: u32,
    warned: HashSet<Check>,
}

impl Playback {
    /// Boots the ROM and runs it up to frame `from`.
    pub fn start(game: &Game, args: &Args, from: u32) -> Result<(Self, Console)> {
        let Game { rom, test } = game;
        let Args { ref keys, frames, ref save, clock } = *args;
        ensure!(from < frames, "--frames is {frames}, and must be more than --from, {from}");
        let save = save.as_deref().map(files::read).transpose()?.unwrap_or_default();
        let rom = header::open(rom)?.with_save(save);
        let mut console = match test {
            Some(name) => rom.test(name)?.boot()?,
            None if rom.tests().is_some() => bail!("this ELF holds tests: choose one with --test"),
            None => rom.boot()?,
        };
        Check::ALL.iter().for_each(|&check| console.allow(check));
        clock.into_iter().for_each(|setting| console.set_clock(setting));
        let mut playback =
            Self { keys: keys.clone(), frames, peak_stack: 0, warned: HashSet::new() };
        for _ in 0..from {
            playback.step(&mut console)?;
        }
        console.take_audio();
        Ok((playback, console))
    }

    pub fn step(&mut self, console: &mut Console) -> Result<Frame> {
        let old_logs = console.logs().len();
        console.hold(self.keys.at(console.frame()));
        let frame = console.try_step()?;
        self.peak_stack = self.peak_stack.max(frame.stack);
        for log in &console.logs()[old_logs..] {
            eprintln!("frame {}: {}", log.frame, log.text);
        }
        for &check in Check::ALL {
            if !self.warned.contains(&check)
                && let Some(fault) = console.first_fault(check)
            {
                eprintln!("warning: {fault}");
                self.warned.insert(check);
            }
        }
        Ok(frame)
    }
}
