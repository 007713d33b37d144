//! The Rust toolchain in use here, and whether it can build for the GBA.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, TARGET};

pub struct Toolchain {
    pub sysroot: PathBuf,
    /// Such as `rustc 1.95.0 (59807616e 2026-04-14)`.
    pub version: String,
}

impl Toolchain {
    /// The one that cargo would use in the current folder.
    pub fn current() -> Result<Self> {
        let ask = |question| {
            let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
            // Left to itself, rustup downloads a missing toolchain with no time limit.
            let answer = cargo::output(rustc.arg(question).env("RUSTUP_AUTO_INSTALL", "0"));
            answer.context("no Rust compiler here; install it with `rustup toolchain install`")
        };
        Ok(Self {
            sysroot: ask("--print=sysroot")?.trim_end().into(),
            version: ask("--version")?.trim_end().into(),
        })
    }

    /// The compiler itself, which unlike rustup's proxy is the same in every folder.
    pub fn rustc(&self) -> PathBuf {
        self.sysroot.join("bin").join("rustc").with_extension(env::consts::EXE_EXTENSION)
    }

    /// The folder that holds each target's libraries, and their source.
    pub fn rustlib(&self) -> PathBuf {
        self.sysroot.join("lib").join("rustlib")
    }

    /// Whether the compiler accepts the `core` and `alloc` that it has for the GBA, if any.
    pub fn builds_for_gba(&self) -> Result<bool> {
        let scratch = tempfile::tempdir()?;
        let mut rustc = Command::new(self.rustc())
            .args(["-", "--crate-type=lib", "--emit=metadata", "--target", TARGET])
            .current_dir(&scratch)
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("cannot start {}", self.rustc().display()))?;
        rustc.stdin.take().expect("piped").write_all(b"#![no_std] extern crate alloc;")?;
        Ok(rustc.wait()?.success())
    }

    /// Fails, naming the next step, where cargo would fail without naming it.
    pub fn require_gba(&self) -> Result<()> {
        ensure!(
            self.builds_for_gba()?,
            "{} has no `core` library for the GBA; run `vblank setup` \
             (in vblank's own repository, `cargo vblank setup`)",
            self.version
        );
        Ok(())
    }
}
