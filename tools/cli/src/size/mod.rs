//! `vblank size`.

mod assets;
mod calls;
mod layout;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use vblank_rom::{Header, Rom};

use self::layout::{Layout, Region};
use crate::build::Selection;
use crate::files;

/// Shows what fills ROM, IWRAM and EWRAM, and which IWRAM functions call back into ROM.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How many of the largest symbols and assets to list.
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    top: usize,
}

pub fn run(Args { selection, top }: Args) -> Result<ExitCode> {
    let elves = match &selection.elf {
        // `vblank build` leaves each ROM's ELF beside it.
        Some(rom) if rom.extension().is_some_and(|it| it == "gba") => {
            vec![rom.with_extension("elf")]
        }
        Some(elf) => vec![elf.clone()],
        None => selection.build()?.into_iter().map(|program| program.elf).collect(),
    };
    for path in elves {
        let elf = files::read(&path)?;
        let report = report(&path, &elf, top).with_context(|| path.display().to_string())?;
        io::stdout().write_all(&report)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn report(path: &Path, elf: &[u8], top: usize) -> Result<Vec<u8>> {
    let rom = Rom::from_elf(elf, &Header::default())?;
    let layout = Layout::of(elf)?;
    let mut out = Vec::new();

    writeln!(out, "{}\n", path.display())?;
    writeln!(out, "  {:<6}{:>10}{:>10}", "", "used", "capacity")?;
    for region in Region::ALL {
        let (used, remark) = match region {
            Region::Rom => (rom.used() as u64, format!("padded to {}", rom.bytes().len())),
            Region::Iwram => {
                (layout.used(region), format!("leaves {} for the stack", layout.stack()?))
            }
            Region::Ewram => (layout.used(region), String::new()),
        };
        let (name, capacity) = (region.name(), region.capacity());
        let share = 100.0 * used as f64 / capacity as f64;
        let line = format!("  {name:<6}{used:>10}{capacity:>10}{share:>7.1}%  {remark}");
        writeln!(out, "{}", line.trim_end())?;
    }

    let assets = assets::in_rom(layout.section(assets::SECTION), &rom.bytes()[..rom.used()]);
    list(&mut out, "assets", assets, top)?;
    for region in Region::ALL {
        let symbols = layout.symbols.iter().filter(|symbol| region.holds(symbol.address));
        let sizes = symbols.map(|symbol| (symbol.readable_name(), symbol.size)).collect();
        list(&mut out, &format!("symbols in {}", region.name()), sizes, top)?;
    }

    writeln!(out)?;
    let calls = calls::from_iwram_to_rom(&layout);
    for (caller, callee) in &calls {
        writeln!(out, "warning: {caller} is in IWRAM and calls {callee} in ROM")?;
    }
    if !calls.is_empty() {
        writeln!(
            out,
            "To stay in IWRAM, mark the callee #[inline(always)] or #[vblank::iwram].\n"
        )?;
    }
    Ok(out)
}

fn list(out: &mut Vec<u8>, what: &str, mut sizes: Vec<(String, u64)>, top: usize) -> Result<()> {
    sizes.sort_by_key(|(name, size)| (Reverse(*size), name.clone()));
    sizes.truncate(top);
    if !sizes.is_empty() {
        writeln!(out, "\nLargest {what}")?;
    }
    sizes.iter().try_for_each(|(name, size)| Ok(writeln!(out, "{size:>10}  {name}")?))
}
