//! Getting the source of `core` and `alloc`: from rustup, or else from conda-forge.

use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::record::{Item, Record};
use crate::cargo;
use crate::toolchain::Toolchain;

/// Adds the source to the toolchain, if it is missing. Editors and debuggers use it too.
pub fn provide(toolchain: &Toolchain, record: &mut Record, time_limit: Duration) -> Result<()> {
    if toolchain.rustlib().join("src/rust/library/Cargo.lock").exists() {
        return Ok(());
    }
    let Err(rustup) = from_rustup(toolchain, record, time_limit) else { return Ok(()) };
    status!("Skipping", "rustup: {rustup:#}");
    let Err(conda) = from_conda(toolchain, record, time_limit) else { return Ok(()) };
    bail!(
        "cannot get the source of Rust's libraries.\n  rustup: {rustup:#}\n  micromamba: {conda:#}\n\
         Run `rustup component add rust-src` when its server can be reached, or install micromamba, \
         then run set-up again. On a slow connection, raise --time-limit."
    )
}

fn from_rustup(toolchain: &Toolchain, record: &mut Record, time_limit: Duration) -> Result<()> {
    let rustc = cargo::output(rustup().args(["which", "rustc"]))?;
    ensure!(
        Path::new(rustc.trim_end()).canonicalize()? == toolchain.rustc().canonicalize()?,
        "it does not manage this toolchain"
    );
    status!("Adding", "the rust-src component with rustup");
    run_within(time_limit, rustup().args(["component", "add", "rust-src"]))?;
    record.note(Item::RustupSource)
}

pub fn remove_with_rustup() -> Result<()> {
    cargo::output(rustup().args(["component", "remove", "rust-src"])).map(drop)
}

fn rustup() -> Command {
    let mut rustup = Command::new("rustup");
    rustup.env("RUSTUP_AUTO_INSTALL", "0");
    rustup
}

fn from_conda(toolchain: &Toolchain, record: &mut Record, time_limit: Duration) -> Result<()> {
    let release = toolchain.version.split(' ').nth(1).context("rustc gave no version")?;
    let prefix = record.scratch().join("rust-src");
    status!("Fetching", "rust-src {release} from conda-forge with micromamba");
    let mut micromamba = Command::new("micromamba");
    micromamba
        .args(["create", "--yes", "--quiet", "--no-deps", "--override-channels"])
        .args(["--channel=conda-forge", &format!("rust-src=={release}"), "--prefix"])
        .arg(&prefix)
        // These keep its cache out of the user's home.
        .env("MAMBA_ROOT_PREFIX", record.scratch().join("mamba"))
        .env("CONDA_PKGS_DIRS", record.scratch().join("packages"));
    run_within(time_limit, &mut micromamba)?;
    record.install(Item::CondaSource, &prefix.join("lib/rustlib/src"))
}

fn run_within(time_limit: Duration, command: &mut Command) -> Result<()> {
    let started = Instant::now();
    let mut child = command.stdin(Stdio::null()).spawn().context("cannot start it")?;
    while started.elapsed() < time_limit {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "it ended with {status}");
            return Ok(());
        }
        thread::sleep(Duration::from_millis(50));
    }
    child.kill()?;
    child.wait()?;
    bail!("it did not finish within {} s", time_limit.as_secs())
}
