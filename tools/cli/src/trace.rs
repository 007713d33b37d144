//! `vblank trace`, and the same naming of a panic's callers while a game plays.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use vblank_emu::Rom;

use crate::{emulator, header};

/// What comes before the addresses in the log.
const LABEL: &str = "callers:";
const TIME_BETWEEN_READS: Duration = Duration::from_millis(100);

/// Turns the addresses on a panic screen into functions and lines.
#[derive(clap::Args)]
pub struct Args {
    /// The ELF that the ROM was made from, or the ROM if that ELF lies beside it.
    file: PathBuf,
    /// The hexadecimal numbers that follow "callers:", in their order.
    #[arg(required = true, value_parser = parse_address)]
    addresses: Vec<u32>,
}

pub fn run(Args { file, addresses }: Args) -> Result<ExitCode> {
    print!("{}", describe(&header::open(&file)?, &file, &addresses)?);
    Ok(ExitCode::SUCCESS)
}

fn parse_address(text: &str) -> Result<u32> {
    u32::from_str_radix(text.trim_start_matches("0x"), 16)
        .ok()
        .context("an address is a hexadecimal number, such as 8001a2f")
}

/// A line for each call, the innermost first.
fn describe(rom: &Rom, file: &Path, addresses: &[u32]) -> Result<String> {
    let file = file.display();
    let callers = rom.callers(addresses).with_context(|| {
        format!("{file} has no names: give the ELF that `vblank build` wrote beside this very ROM")
    })?;
    ensure!(
        addresses.iter().any(|&address| rom.has_code_at(address)),
        "{file} has no code at these addresses: check them, and that this is the build that panicked"
    );
    for address in addresses.iter().filter(|&&address| !rom.has_code_at(address)) {
        eprintln!("warning: {address:07x} is in no function of {file}");
    }
    let words = std::iter::once("  in").chain(std::iter::repeat("from"));
    Ok(words.zip(callers).map(|(word, caller)| format!("  {word} {caller}\n")).collect())
}

/// Plays `rom`, which is `game` or was made from it, and names the callers of a panic.
pub fn play(game: &Path, rom: &Path, arguments: &[OsString]) -> Result<ExitCode> {
    // Another emulator would not know mGBA's options.
    if env::var_os("VBLANK_EMULATOR").is_some() {
        return emulator::play(rom, arguments);
    }
    // mGBA holds back what it prints to a pipe, so it keeps the terminal and writes a copy here.
    let log = tempfile::Builder::new().prefix("vblank-").suffix(".log").tempfile()?;
    let mut log_file = OsString::from("logFile=");
    log_file.push(log.path());
    let options = ["-C".into(), "logToFile=1".into(), "-C".into(), log_file];
    let reader = BufReader::new(log.reopen()?);
    thread::scope(|scope| {
        let (_playing, ended) = mpsc::channel();
        scope.spawn(move || follow(reader, &ended, game));
        emulator::play(rom, &[&options, arguments].concat())
    })
}

/// Reads the log as it grows, until the sender of `ended` is dropped.
fn follow(mut log: BufReader<File>, ended: &Receiver<()>, game: &Path) {
    let mut line = Vec::new();
    loop {
        let is_last = ended.recv_timeout(TIME_BETWEEN_READS) != Err(RecvTimeoutError::Timeout);
        while log.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            if let Some(addresses) = addresses_in(&String::from_utf8_lossy(&line)) {
                match header::open(game).and_then(|rom| describe(&rom, game, &addresses)) {
                    Ok(callers) => print!("{callers}"),
                    Err(error) => eprintln!("note: {error:#}"),
                }
            }
            line.clear();
        }
        if is_last {
            return;
        }
    }
}

/// The addresses of a line of mGBA's log, if it is a panic's list of callers.
fn addresses_in(line: &str) -> Option<Vec<u32>> {
    let words = line.split_once("GBA Debug:")?.1.trim_start().strip_prefix(LABEL)?;
    let addresses = words.split_whitespace().map(|word| parse_address(word).ok());
    addresses.collect::<Option<Vec<_>>>().filter(|addresses| !addresses.is_empty())
}
