//! `vblank run`, which is also cargo's runner.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use crate::{build, files, header, record, test, trace};

/// Plays an ELF or a ROM in mGBA, or runs an ELF's tests. This is cargo's runner.
///
/// VBLANK_EMULATOR names another emulator, or an mGBA that is not on the path.
#[derive(clap::Args)]
pub struct Args {
    /// The ELF or .gba file, then arguments for the emulator or the tests.
    ///
    /// With `--gdb`, mGBA waits for a debugger on port 2345. `--record FILE` keeps the keys
    /// of the play, for `--keys @FILE`.
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARGUMENTS"])]
    command: Vec<OsString>,
}

pub fn run(Args { command: mut arguments }: Args) -> Result<ExitCode> {
    let file = PathBuf::from(arguments.remove(0));
    let contents = files::read(&file)?;
    let recording = record::take_option(&mut arguments)?;
    let play = |rom: &Path| match &recording {
        Some(output) => record::play(&file, rom, &arguments, output),
        None => trace::play(&file, rom, &arguments),
    };
    if !vblank_rom::is_elf(&contents) && vblank_rom::elf_beside(&file).is_some() {
        return play(&file);
    }
    if let Some(tests) = header::open(&file)?.tests() {
        return test::run(tests, arguments);
    }
    let rom = build::image_beside(&file)?;
    build::convert(&file, &header::of_elf(&file)?, &rom)?;
    play(&rom)
}
