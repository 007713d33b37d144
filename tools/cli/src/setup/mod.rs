//! `vblank setup`.
//!
//! Everything is made in a scratch folder and renamed into place, and is noted in a record first,
//! so an interruption leaves nothing that the next run cannot finish or undo.

mod libraries;
mod record;
mod source;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};

use self::record::{Item, Record};
use crate::cargo::TARGET;
use crate::toolchain::Toolchain;

const TIME_LIMIT: u64 = 60;

/// Builds Rust's `core` and `alloc` for the GBA and adds them to the current toolchain.
///
/// Run it once, and again after updating Rust. It is safe to repeat or interrupt.
#[derive(clap::Args)]
pub struct Args {
    /// Remove all that set-up added to the toolchain.
    #[arg(long)]
    undo: bool,
    /// How long each attempt to download Rust's source may take.
    #[arg(long, value_name = "SECONDS", default_value_t = TIME_LIMIT)]
    time_limit: u64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let toolchain = Toolchain::current()?;
    if args.undo {
        undo(&toolchain)?;
    } else if toolchain.builds_for_gba()? {
        status!("Ready", "{} builds for the GBA already", toolchain.version);
    } else {
        install(&toolchain, Duration::from_secs(args.time_limit))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Sets the current toolchain up if it needs that, and otherwise says nothing.
pub fn ensure_ready() -> Result<()> {
    let toolchain = Toolchain::current()?;
    if toolchain.builds_for_gba()? {
        return Ok(());
    }
    install(&toolchain, Duration::from_secs(TIME_LIMIT))
}

fn install(toolchain: &Toolchain, time_limit: Duration) -> Result<()> {
    let mut record = Record::lock(toolchain)?;
    // Another set-up may have finished while this one waited for the lock.
    if !toolchain.builds_for_gba()? {
        record.remove(Item::Libraries)?;
        if record.is_outdated(Item::CondaSource) {
            // rustup updates its own copy of the source along with the compiler, but not this one.
            record.remove(Item::CondaSource)?;
        }
        let folder = toolchain.rustlib().join(TARGET);
        ensure!(
            !folder.exists(),
            "{} does not suit {}, and vblank did not make it; remove it and run set-up again",
            folder.display(),
            toolchain.version
        );
        source::provide(toolchain, &mut record, time_limit)?;
        let built = libraries::build(toolchain, &record.scratch())?;
        record.install(Item::Libraries, &built)?;
        ensure!(toolchain.builds_for_gba()?, "the compiler refuses the libraries that it built");
    }
    status!("Ready", "{} builds for the GBA; `vblank setup --undo` undoes this", toolchain.version);
    Ok(())
}

fn undo(toolchain: &Toolchain) -> Result<()> {
    if !Record::path(toolchain).exists() {
        status!("Unchanged", "set-up has added nothing to {}", toolchain.sysroot.display());
        return Ok(());
    }
    let mut record = Record::lock(toolchain)?;
    Item::ALL.into_iter().try_for_each(|item| record.remove(item))?;
    record.delete()
}
