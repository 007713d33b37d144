//! `vblank size`.

mod assets;
mod calls;
mod layout;

use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use vblank_rom::program::{Place, Program, StackPlan};
use vblank_rom::{Header, Rom};

use self::layout::{Layout, Region};
use crate::build::Selection;
use crate::{files, fit};

/// Shows what fills ROM, IWRAM, EWRAM and the stack, and which IWRAM functions call back into ROM.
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
        Some(file) => vec![vblank_rom::elf_beside(file).unwrap_or_else(|| file.clone())],
        None => selection.build()?.into_iter().map(|program| program.elf).collect(),
    };
    for path in elves {
        let elf = files::read(&path)?;
        let report = report(&path, &elf, top).with_context(|| path.display().to_string())?;
        print!("{}", String::from_utf8_lossy(&report));
    }
    Ok(ExitCode::SUCCESS)
}

fn report(path: &Path, elf: &[u8], top: usize) -> Result<Vec<u8>> {
    let rom = Rom::from_elf(elf, &Header::default())?;
    let layout = Layout::of(elf)?;
    let program = Program::of(elf)?;
    let stack = program.main_stack();
    let stack = stack.context("it has no symbols of vblank's; build it without `strip`")?;
    let mut out = Vec::new();

    writeln!(out, "{}\n", path.display())?;
    writeln!(out, "  {:<6}{:>10}{:>10}", "", "used", "capacity")?;
    for region in Region::ALL {
        let (used, remark) = match region {
            Region::Rom if rom.is_multiboot() => continue,
            Region::Ewram if rom.is_multiboot() => (
                layout.used(region),
                format!("of which the multiboot image is {}", rom.bytes().len()),
            ),
            Region::Rom => (rom.used() as u64, format!("padded to {}", rom.bytes().len())),
            Region::Iwram => {
                (layout.used(region), format!("leaves {} for the stack", stack.iwram_room))
            }
            Region::Ewram => (layout.used(region), String::new()),
        };
        let (name, capacity) = (region.name(), region.capacity());
        let share = 100.0 * used as f64 / capacity as f64;
        let line = format!("  {name:<6}{used:>10}{capacity:>10}{share:>7.1}%  {remark}");
        writeln!(out, "{}", line.trim_end())?;
    }

    describe_stack(&mut out, &program, &stack)?;

    let frames = program.functions.iter().filter(|function| function.frame > 0);
    list(&mut out, "stack frames", frames.map(|it| (it.name(), it.frame.into())).collect(), top)?;
    let assets = assets::in_rom(layout.section(assets::SECTION), &rom.bytes()[..rom.used()]);
    list(&mut out, "assets", assets, top)?;
    for region in Region::ALL {
        let symbols = layout.symbols.iter().filter(|symbol| region.holds(symbol.address));
        let sizes = symbols.map(|symbol| (symbol.readable_name(), symbol.size)).collect();
        list(&mut out, &format!("symbols in {}", region.name()), sizes, top)?;
    }

    writeln!(out)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    fit::remarks(&name, &program).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    let calls = calls::from_iwram_to_rom(&program);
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

fn describe_stack(out: &mut Vec<u8>, program: &Program, stack: &StackPlan) -> Result<()> {
    let functions = stack.chain.iter().map(|&index| &program.functions[index]);
    let chain: Vec<_> = functions.filter(|it| !it.is_thunk()).collect();
    if chain.is_empty() {
        return Ok(());
    }
    let memory = if stack.place == Place::Ewram { "EWRAM" } else { "IWRAM" };
    writeln!(out, "\nThe stack is in {memory}. Its deepest calls need {} bytes", stack.need)?;
    chain.iter().try_for_each(|it| writeln!(out, "{:>10}  {}", it.frame, it.name()))?;
    let frames: u32 = chain.iter().fold(0, |sum, function| function.frame.saturating_add(sum));
    writeln!(out, "{:>10}  interrupt handlers, estimated", stack.need - frames)?;
    if let Some(index) = stack.recursive {
        writeln!(out, "{:>10}  {} is recursive", "more", program.functions[index].name())?;
    }
    Ok(())
}

fn list(out: &mut Vec<u8>, what: &str, mut sizes: Vec<(String, u64)>, top: usize) -> Result<()> {
    sizes.sort_by_key(|(name, size)| (Reverse(*size), name.clone()));
    sizes.truncate(top);
    if !sizes.is_empty() {
        writeln!(out, "\nLargest {what}")?;
    }
    sizes.iter().try_for_each(|(name, size)| Ok(writeln!(out, "{size:>10}  {name}")?))
}
