//! `cargo run -- --record FILE`: keeps the keys of a play in mGBA.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, ensure};
use vblank_emu::Replay;

use crate::{emulator, files, header};

/// Ctrl-C ends this program too, so the file is written as the play goes on.
const POLLS_BETWEEN_WRITES: u32 = 60;

/// Takes `--record FILE` or `--record=FILE` out of the arguments for the emulator.
pub fn take_option(arguments: &mut Vec<OsString>) -> Result<Option<PathBuf>> {
    for index in 0..arguments.len() {
        if let Some(file) = arguments[index].to_str().and_then(|it| it.strip_prefix("--record=")) {
            let file = file.into();
            arguments.remove(index);
            return Ok(Some(file));
        }
        if arguments[index] == "--record" {
            let file = arguments.drain(index..arguments.len().min(index + 2)).nth(1);
            return Ok(Some(file.context("--record needs the name of a file")?.into()));
        }
    }
    Ok(None)
}

/// Plays `game`, an ELF or a ROM, from a copy of the save that lies beside `rom`.
pub fn play(game: &Path, rom: &Path, arguments: &[OsString], output: &Path) -> Result<ExitCode> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(rom.file_name().unwrap_or_default());
    files::write(&copy, &header::open(game)?.image_that_logs_keys()?)?;
    let save = rom.with_extension("sav");
    let save = if save.is_file() { files::read(&save)? } else { Vec::new() };
    if !save.is_empty() {
        files::write(&copy.with_extension("sav"), &save)?;
    }

    let (log, log_writer) = io::pipe()?;
    let (played, polls) = thread::scope(|scope| {
        let listener = scope.spawn(|| listen(BufReader::new(log), output, &save));
        let played = emulator::play_with_log(&copy, arguments, Some(log_writer));
        (played, listener.join().expect("it does not panic"))
    });
    let polls = polls?;
    played?;
    ensure!(polls > 0, "nothing was recorded: that takes mGBA, and a game that polls the keys");
    status!("Wrote", "{} ({polls} polls of the keys)", output.display());
    Ok(ExitCode::SUCCESS)
}

/// Passes on the lines of `log` that are not about keys. Returns how many were.
fn listen(log: impl BufRead, output: &Path, save: &[u8]) -> Result<u32> {
    let save_path = Replay::save_beside(output);
    let write = |replay: &Replay| {
        files::write(output, replay.to_text().as_bytes())?;
        // An empty one takes the place of an earlier recording's.
        if !save.is_empty() || save_path.exists() { files::write(&save_path, save) } else { Ok(()) }
    };
    let mut replay = Replay::default();
    for line in log.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if !replay.record(&line) {
            println!("{line}");
        } else if replay.polls() % POLLS_BETWEEN_WRITES == 1 {
            write(&replay)?;
        }
    }
    if replay.polls() > 0 {
        write(&replay)?;
    }
    Ok(replay.polls())
}
