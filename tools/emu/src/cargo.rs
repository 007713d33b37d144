//! Building a game from its tests, so that they never run a stale ROM.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Deserializer, Value};

use crate::Error;

/// Builds the package in `folder`, and returns the path of its ELF.
///
/// `arguments` are those of `cargo rustc`, such as `--release` or `--example NAME`.
///
/// # Errors
///
/// If the build fails, or does not give exactly one program.
pub fn build(folder: impl AsRef<Path>, arguments: &[&str]) -> Result<PathBuf, Error> {
    let failed = |reason: &str| Error::file(folder.as_ref(), reason);
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .current_dir(&folder)
        .args(["rustc", "--message-format=json-render-diagnostics"])
        .args(arguments)
        .output()
        .map_err(|error| failed(&format!("cannot run cargo there: {error}")))?;
    if !output.status.success() {
        return Err(failed(&format!("cargo failed\n{}", String::from_utf8_lossy(&output.stderr))));
    }
    let messages = Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let programs = messages.filter_map(|it| Some(it.ok()?["executable"].as_str()?.into()));
    match <[PathBuf; 1]>::try_from(programs.collect::<Vec<_>>()) {
        Ok([elf]) => Ok(elf),
        Err(all) => {
            Err(failed(&format!("cargo built {} programs: name one, as with --bin", all.len())))
        }
    }
}
