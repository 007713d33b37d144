//! Reading and writing files, with their paths in every error.
//!
//! Every file that a command reads is noted here, and every file that it writes goes through here,
//! so that no command can write over its own input.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Notes files that a library or cargo reads for this command. They need not exist.
pub fn protect(paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
    INPUTS.lock().expect("nothing panics under it").extend(paths.into_iter().map(Into::into));
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    protect([path]);
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes all of `contents` or leaves `path` as it was. Makes the folder if it is missing.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let failed = || format!("cannot write {}", path.display());
    let absolute = std::path::absolute(path).with_context(failed)?;
    let folder = absolute.parent().with_context(failed)?;
    // This comes first: `new/../input` names no file until `new` exists.
    fs::create_dir_all(folder).with_context(failed)?;
    refuse_an_input(path)?;
    replace(&absolute, folder, contents).with_context(failed)
}

/// Replaces the text of a file by `change` of it, for a command whose job is to edit that file.
pub fn edit(path: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    let failed = || format!("cannot edit {}", path.display());
    let text = change(&fs::read_to_string(path).with_context(failed)?).with_context(failed)?;
    replace(path, path.parent().with_context(failed)?, text.as_bytes()).with_context(failed)
}

fn refuse_an_input(output: &Path) -> Result<()> {
    let inputs = INPUTS.lock().expect("nothing panics under it");
    // Comparing opens both, and opening a named pipe would wait.
    let is_output = |input: &&PathBuf| {
        output.is_file()
            && input.is_file()
            && same_file::is_same_file(input, output).unwrap_or(false)
    };
    if let Some(input) = inputs.iter().find(is_output) {
        bail!(
            "writing {} would replace {}, which this command reads; choose another name for the output",
            output.display(),
            input.display()
        );
    }
    Ok(())
}

fn replace(path: &Path, folder: &Path, contents: &[u8]) -> io::Result<()> {
    // `create_new` gives the usual permissions, where a temporary file's are private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents)?;
    file.persist(path).map_err(|failure| explain(failure.error))?;
    Ok(())
}

/// Windows refuses to replace a file that a program has open, and says only "Access is denied".
fn explain(error: io::Error) -> io::Error {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    match error.raw_os_error() {
        Some(ACCESS_DENIED | SHARING_VIOLATION) if cfg!(windows) => io::Error::other(format!(
            "{error}. If an emulator has the file open, close the ROM there and try again"
        )),
        _ => error,
    }
}
