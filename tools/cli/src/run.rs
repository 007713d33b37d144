//! `vblank run`, which is also cargo's runner.

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};

use crate::{build, files, header, test};

/// Plays an ELF or a ROM in mGBA, or runs an ELF's tests. This is cargo's runner.
///
/// VBLANK_EMULATOR names another emulator, or an mGBA that is not on the path.
#[derive(clap::Args)]
pub struct Args {
    /// The ELF or .gba file, then arguments for the emulator or the tests.
    ///
    /// With `--gdb`, mGBA waits for a debugger on port 2345.
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARGUMENTS"])]
    command: Vec<OsString>,
}

/// Where packages and installers put mGBA. The Qt front end has menus, so it comes first.
const MGBA: &[&str] = &[
    "mgba-qt",
    "mgba",
    "/usr/games/mgba-qt",
    "/usr/games/mgba",
    "io.mgba.mGBA",
    "/Applications/mGBA.app/Contents/MacOS/mGBA",
    r"C:\Program Files\mGBA\mGBA.exe",
];

pub fn run(Args { command: mut arguments }: Args) -> Result<ExitCode> {
    let file = PathBuf::from(arguments.remove(0));
    let contents = files::read(&file)?;
    if !vblank_rom::is_elf(&contents) && file.extension().is_some_and(|it| it == "gba") {
        return play(&file, &arguments);
    }
    if let Some(tests) = vblank_emu::Rom::open(&file)?.tests() {
        return test::run(tests, arguments);
    }
    let rom = file.with_extension("gba");
    build::convert(&file, &header::of_elf(&file)?, &rom)?;
    play(&rom, &arguments)
}

fn play(rom: &Path, arguments: &[OsString]) -> Result<ExitCode> {
    let rom = std::path::absolute(rom)?;
    if let Some(emulator) = env::var_os("VBLANK_EMULATOR") {
        let status = Command::new(&emulator).args(arguments).arg(rom).status();
        let status =
            status.with_context(|| format!("cannot start VBLANK_EMULATOR {emulator:?}"))?;
        ensure!(status.success(), "{} ended with {status}", emulator.display());
        return Ok(ExitCode::SUCCESS);
    }
    play_in_first_of(MGBA, &rom, arguments)
}

fn play_in_first_of(programs: &[&str], rom: &Path, arguments: &[OsString]) -> Result<ExitCode> {
    for mgba in programs {
        // The levels from fatal to debug carry the game's log.
        match Command::new(mgba).args(["--log-level", "31"]).args(arguments).arg(rom).status() {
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_emulator_names_the_next_step_and_the_rom() {
        let error = super::play_in_first_of(&["./no-mgba"], "cave.gba".as_ref(), &[]).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains("apt install mgba-qt") && message.ends_with("cave.gba"),
            "{message}"
        );
    }
}
