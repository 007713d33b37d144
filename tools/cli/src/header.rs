//! The cartridge header that `[package.metadata.vblank]` describes.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use vblank_rom::Header;

use crate::{cargo, files};

/// The header of the program `name`, in the package of `manifest`.
pub fn of_program(manifest: &Path, name: &str) -> Result<Header> {
    let contents: Value = toml_edit::de::from_slice(&files::read(manifest)?)
        .with_context(|| format!("cannot read {}", manifest.display()))?;
    Header::from_settings(&contents["package"]["metadata"]["vblank"], name)
        .map_err(anyhow::Error::from_boxed)
        .with_context(|| format!("[package.metadata.vblank] of {}", manifest.display()))
}

/// The header of an ELF file: the current package's, if there is one.
pub fn of_elf(elf: &Path) -> Result<Header> {
    let name = elf.file_stem().unwrap_or_default().to_string_lossy();
    // Cargo puts a hash after the name of a program that holds tests.
    let is_hash = |text: &str| text.len() == 16 && text.bytes().all(|it| it.is_ascii_hexdigit());
    let name = name.rsplit_once('-').filter(|(_, end)| is_hash(end)).map_or(&*name, |it| it.0);
    match cargo::current_manifest() {
        Some(manifest) => of_program(&manifest, name),
        None => Ok(Header::named(name)),
    }
}

/// Opens a ROM as it is, or an ELF with the header that `vblank build` would give it.
pub fn open(path: &Path) -> Result<vblank_emu::Rom> {
    files::protect([path]);
    if let Some(elf) = vblank_rom::elf_beside(path) {
        files::protect([elf]);
        return Ok(vblank_emu::Rom::open(path)?);
    }
    Ok(vblank_emu::Rom::open_with_header(path, &of_elf(path)?)?)
}
