//! Building `core`, `alloc` and `compiler_builtins`, of which rustup has none for a tier 3 target.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cargo::{self, TARGET};
use crate::files;
use crate::toolchain::Toolchain;

/// An empty crate, which cargo builds the libraries for.
const MANIFEST: &str = r#"
[package]
name = "empty"
edition = "2024"

[lib]
path = "lib.rs"

[workspace]
"#;

/// As for the libraries that rustup ships: bitcode for LTO, and their internals kept unstable.
const FLAGS: &str = "-Cembed-bitcode=yes\x1F-Zforce-unstable-if-unmarked";

/// Builds the libraries in `scratch`, and returns a folder laid out as a target's.
pub fn build(toolchain: &Toolchain, scratch: &Path) -> Result<PathBuf> {
    status!("Building", "core and alloc for {TARGET}, which takes about a minute");
    files::write(&scratch.join("Cargo.toml"), MANIFEST.as_bytes())?;
    files::write(&scratch.join("lib.rs"), b"#![no_std]")?;
    let mut cargo = cargo::command();
    cargo
        .args(["build", "--release", "-Zbuild-std=core,alloc", "--target-dir=target"])
        // Set here, these outrank whatever the user's own configuration says.
        .args(["--config=profile.release.opt-level=3", "--config=profile.release.lto=false"])
        .current_dir(scratch)
        .env("RUSTC", toolchain.rustc())
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", FLAGS);
    let artifacts = cargo::artifacts(&mut cargo, &[]).context("cannot build core for the GBA")?;

    let folder = scratch.join(TARGET);
    let libraries = artifacts.iter().filter(|it| {
        matches!(it["target"]["name"].as_str(), Some("core" | "alloc" | "compiler_builtins"))
    });
    for file in libraries.filter_map(|it| it["filenames"].as_array()).flatten() {
        let file = Path::new(file.as_str().unwrap_or_default());
        let name = file.file_name().context("cargo named no file")?;
        files::write(&folder.join("lib").join(name), &files::read(file)?)?;
    }
    Ok(folder)
}
