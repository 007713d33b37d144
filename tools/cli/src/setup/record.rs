//! The record of what set-up has added to a toolchain. Only what it lists is ever removed.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::source;
use crate::cargo::TARGET;
use crate::files;
use crate::toolchain::Toolchain;

/// Something that set-up adds.
#[derive(Clone, Copy)]
pub enum Item {
    Libraries,
    CondaSource,
    RustupSource,
}

impl Item {
    pub const ALL: [Self; 3] = [Self::Libraries, Self::CondaSource, Self::RustupSource];

    /// The file that notes the item. It holds the version of the compiler that it was added to.
    fn note(self) -> &'static str {
        match self {
            Self::Libraries => "added-libraries",
            Self::CondaSource => "added-source-from-conda",
            Self::RustupSource => "added-source-from-rustup",
        }
    }

    fn folder(self) -> &'static str {
        match self {
            Self::Libraries => TARGET,
            Self::CondaSource | Self::RustupSource => "src",
        }
    }
}

/// A folder in the toolchain with a note for each item, a scratch folder and a lock.
pub struct Record<'a> {
    toolchain: &'a Toolchain,
    folder: PathBuf,
    lock: File,
}

impl<'a> Record<'a> {
    pub fn path(toolchain: &Toolchain) -> PathBuf {
        toolchain.rustlib().join("vblank-setup")
    }

    /// Waits for any other set-up, then clears away what an interrupted one left.
    pub fn lock(toolchain: &'a Toolchain) -> Result<Self> {
        let folder = Self::path(toolchain);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.with_context(|| {
            let sysroot = toolchain.sysroot.display();
            format!("cannot add to {sysroot}; use a toolchain of your own, from rustup")
        })?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            status!("Waiting", "for another `vblank setup`");
            lock.lock()?;
        }
        let record = Self { toolchain, folder, lock };
        remove_folder(&record.scratch())?;
        fs::create_dir_all(record.scratch())?;
        status!("Recording", "each change in {}", record.folder.display());
        Ok(record)
    }

    /// An empty folder on the toolchain's file system, which goes when the record is dropped.
    pub fn scratch(&self) -> PathBuf {
        self.folder.join("scratch")
    }

    /// Whether `item` was added, and to a compiler that has since been replaced.
    pub fn is_outdated(&self, item: Item) -> bool {
        let note = fs::read_to_string(self.folder.join(item.note()));
        note.is_ok_and(|version| version != self.toolchain.version)
    }

    pub fn note(&mut self, item: Item) -> Result<()> {
        files::write(&self.folder.join(item.note()), self.toolchain.version.as_bytes())
    }

    /// Moves `made` from the scratch folder to its place.
    pub fn install(&mut self, item: Item, made: &Path) -> Result<()> {
        let place = self.toolchain.rustlib().join(item.folder());
        status!("Writing", "{}", place.display());
        self.note(item)?;
        fs::rename(made, &place).with_context(|| format!("cannot write {}", place.display()))
    }

    /// Removes `item`, if it was set-up that added it.
    pub fn remove(&mut self, item: Item) -> Result<()> {
        let note = self.folder.join(item.note());
        if !note.exists() {
            return Ok(());
        }
        let place = self.toolchain.rustlib().join(item.folder());
        if place.exists() {
            status!("Removing", "{}", place.display());
            match item {
                Item::RustupSource => source::remove_with_rustup()?,
                // Moved aside first, so that it is never there by half.
                _ => fs::rename(&place, self.scratch().join(item.note()))?,
            }
        }
        Ok(fs::remove_file(note)?)
    }

    /// Removes the record itself.
    pub fn delete(self) -> Result<()> {
        let folder = self.folder.clone();
        status!("Removing", "{}", folder.display());
        drop(self);
        remove_folder(&folder)
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        // Whatever stays, the next set-up removes.
        let _ = remove_folder(&self.scratch());
        let _ = self.lock.unlock();
    }
}

fn remove_folder(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", folder.display())),
    }
}
