//! Finding the user's emulator, and opening a ROM in it.

use std::env;
use std::ffi::OsString;
use std::io::{ErrorKind, PipeWriter};
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};

/// Where packages and installers put mGBA, and the options that it needs there. The Qt front end
/// has menus, so it comes first; the SDL one would open a window of 240x160.
const MGBA: &[(&str, &[&str])] = &[
    ("mgba-qt", &[]),
    ("mgba", &["--scale", "3"]),
    ("/usr/games/mgba-qt", &[]),
    ("/usr/games/mgba", &["--scale", "3"]),
    ("io.mgba.mGBA", &[]),
    ("/Applications/mGBA.app/Contents/MacOS/mGBA", &[]),
    (r"C:\Program Files\mGBA\mGBA.exe", &[]),
];

/// Every level of the game's log, and of mGBA's own only warnings and worse: below those, it
/// reports each BIOS call and DMA. The Qt front end prints none of it unless told to.
const LOG: [&str; 8] = [
    "--log-level",
    "7",
    "-C",
    "logLevel.gba.debug=31",
    "-C",
    "logToStdout=1",
    // It would warn of each look for a clock that is not there.
    "-C",
    "logLevel.gba.hardware=3",
];

/// Returns when the emulator is closed.
pub fn play(rom: &Path, arguments: &[OsString]) -> Result<ExitCode> {
    play_with_log(rom, arguments, None)
}

/// With `log`, all that the emulator prints goes there.
pub fn play_with_log(
    rom: &Path,
    arguments: &[OsString],
    log: Option<PipeWriter>,
) -> Result<ExitCode> {
    let log = log.as_ref();
    let rom = std::path::absolute(rom)?;
    if let Some(emulator) = env::var_os("VBLANK_EMULATOR") {
        let status = launcher(emulator.as_ref(), log)?
            // Only mGBA can record, so the program must be that.
            .args(LOG.iter().filter(|_| log.is_some()))
            .args(arguments)
            .arg(rom)
            .status();
        let status =
            status.with_context(|| format!("cannot start VBLANK_EMULATOR {emulator:?}"))?;
        ensure!(status.success(), "{} ended with {status}", emulator.display());
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(code) = code_if_it_reads_a_clock(&crate::files::read(&rom)?) {
        eprintln!(
            "note: for a clock and rumble, tick them in mGBA's Game overrides, or put \
             `[override.{code}]` and `hardware=3` in its config.ini"
        );
    }
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        eprintln!("note: there is no display; `vblank shot` records a ROM without one");
    }
    play_in_first_of(MGBA, &rom, arguments, log)
}

fn code_if_it_reads_a_clock(rom: &[u8]) -> Option<String> {
    memchr::memmem::find(rom, b"SIIRTC_V")?;
    Some(rom.get(0xAC..0xB0)?.escape_ascii().to_string())
}

fn play_in_first_of(
    programs: &[(&str, &[&str])],
    rom: &Path,
    arguments: &[OsString],
    log: Option<&PipeWriter>,
) -> Result<ExitCode> {
    for (mgba, options) in programs {
        match launcher(mgba.as_ref(), log)?
            .args(LOG)
            .args(*options)
            .args(arguments)
            .arg(rom)
            .status()
        {
            Ok(status) if status.success() => return Ok(ExitCode::SUCCESS),
            Ok(status) => bail!("{mgba} ended with {status}"),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("cannot start {mgba}")),
        }
    }
    bail!(
        "mGBA is not installed. Get it with `apt install mgba-qt` or `brew install mgba`, or from \
         https://mgba.io, or set VBLANK_EMULATOR to an emulator's path. The ROM is {}",
        rom.display()
    )
}

fn launcher(program: &Path, log: Option<&PipeWriter>) -> Result<Command> {
    let mut command = Command::new(program);
    if let Some(log) = log {
        command.stdout(log.try_clone()?).stderr(log.try_clone()?);
    }
    // Where it can open no sound device, mGBA hangs on a black window and ignores Ctrl-C.
    if cfg!(target_os = "linux") && !is_set("SDL_AUDIODRIVER") && !linux_has_sound() {
        command.env("SDL_AUDIODRIVER", "dummy");
    }
    Ok(command)
}

/// Whether there is a sound card or a sound server.
fn linux_has_sound() -> bool {
    let is_served = env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| {
        ["pulse/native", "pipewire-0"].iter().any(|it| Path::new(&folder).join(it).exists())
    });
    is_served || is_set("PULSE_SERVER") || Path::new("/dev/snd").exists()
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_emulator_names_the_next_step_and_the_rom() {
        let played = super::play_in_first_of(&[("./no-mgba", &[])], "cave.gba".as_ref(), &[], None);
        let message = played.unwrap_err().to_string();
        assert!(message.contains("apt install mgba-qt"), "{message}");
        assert!(message.ends_with("cave.gba"), "{message}");
    }
}
