//! A headless run with scripted keys, for `vblank shot`, `profile` and `tune`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use vblank_emu::{Check, Console, Frame, KeyScript, Replay};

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
    /// @FILE replays what `cargo run -- --record FILE` kept.
    #[arg(long, value_name = "SCRIPT", default_value = "", hide_default_value = true)]
    keys: Keys,
    /// How many frames to run from boot [default: 420, or a replay's length and a second]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=MOST_FRAMES))]
    frames: Option<u32>,
    /// A .sav file to start from. It is not changed.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Gives the cartridge a clock, set to such as "2024-02-29 23:59:58", or "flat".
    #[arg(long, value_name = "TIME")]
    clock: Option<vblank_emu::ClockSetting>,
}

#[derive(Clone, Default)]
struct Keys {
    by_frame: KeyScript,
    replay: Option<Replay>,
}

impl FromStr for Keys {
    type Err = vblank_emu::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some(path) = text.strip_prefix('@').map(Path::new) else {
            return Ok(Self { by_frame: text.parse()?, replay: None });
        };
        files::protect([path, &Replay::save_beside(path)]);
        Ok(Self { replay: Some(Replay::open(path)?), ..Self::default() })
    }
}

impl Args {
    pub fn keys(&self) -> &KeyScript {
        &self.keys.by_frame
    }

    pub fn frames(&self) -> u32 {
        let usual = self.keys.replay.as_ref().map_or(420, |replay| replay.polls() + 60);
        self.frames.unwrap_or(usual)
    }

    pub fn check_reaches(&self, from: u32) -> Result<()> {
        let frames = self.frames();
        ensure!(from < frames, "--frames is {frames}, and must be more than --from, {from}");
        Ok(())
    }
}

/// Steps a console. It prints the log, and warns once of each check that fails.
pub struct Playback {
    keys: KeyScript,
    /// Where the run ends.
    pub frames: u32,
    /// The most stack in use at once, since boot.
    pub peak_stack: u32,
    warned: HashSet<Check>,
    logs_printed: usize,
    /// Says whose each line is, where there are several consoles.
    prefix: String,
}

impl Playback {
    /// Boots the ROM and runs it up to frame `from`.
    pub fn start(game: &Game, args: &Args, from: u32) -> Result<(Self, Console)> {
        let Game { rom, test } = game;
        let Args { ref keys, ref save, clock, .. } = *args;
        args.check_reaches(from)?;
        let save = save.as_deref().map(files::read).transpose()?.unwrap_or_default();
        let mut rom = header::open(rom)?.with_save(save);
        if let Some(replay) = &keys.replay {
            rom = rom.with_replay(replay)?;
        }
        let mut console = match test {
            Some(name) => rom.test(name)?.boot()?,
            None if rom.tests().is_some() => bail!("this ELF holds tests: choose one with --test"),
            None => rom.boot()?,
        };
        Check::ALL.iter().for_each(|&check| console.allow(check));
        clock.into_iter().for_each(|setting| console.set_clock(setting));
        let mut playback = Self {
            keys: args.keys().clone(),
            frames: args.frames(),
            peak_stack: 0,
            warned: HashSet::new(),
            logs_printed: 0,
            prefix: String::new(),
        };
        for _ in 0..from {
            playback.step(&mut console)?;
        }
        console.take_audio();
        Ok((playback, console))
    }

    /// The same, for one of several linked consoles.
    pub fn for_player(self, player: usize, keys: &KeyScript) -> Self {
        Self { keys: keys.clone(), prefix: format!("player {player}: "), ..self }
    }

    pub fn step(&mut self, console: &mut Console) -> Result<Frame> {
        self.hold_keys(console);
        let frame = console.try_step()?;
        self.peak_stack = self.peak_stack.max(frame.stack);
        self.report(console);
        Ok(frame)
    }

    pub fn hold_keys(&self, console: &mut Console) {
        console.hold(self.keys.at(console.frame()));
    }

    /// Prints what is new in the log, and among the checks that have failed.
    pub fn report(&mut self, console: &Console) {
        let prefix = &self.prefix;
        for log in &console.logs()[self.logs_printed..] {
            eprintln!("{prefix}frame {}: {}", log.frame, log.text);
        }
        self.logs_printed = console.logs().len();
        for &check in Check::ALL {
            if !self.warned.contains(&check)
                && let Some(fault) = console.first_fault(check)
            {
                eprintln!("warning: {prefix}{fault}");
                self.warned.insert(check);
            }
        }
    }
}
