//! Building a game from its tests, so that they never run a stale ROM.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use serde_json::{Deserializer, Value};
use vblank_rom::Header;

use crate::Error;

/// Builds the package in `folder`, and returns the path of its ELF.
///
/// `arguments` are those of `cargo rustc`, such as `--release` or `--example NAME`.
///
/// # Errors
///
/// If the build fails, or does not give exactly one program.
pub fn build(folder: impl AsRef<Path>, arguments: &[&str]) -> Result<PathBuf, Error> {
    let folder = folder.as_ref();
    let failed = |reason: &str| Error::file(folder, reason);
    let messages =
        cargo(folder, &["rustc", "--message-format=json-render-diagnostics"], arguments)?;
    let programs: Vec<_> = messages.iter().filter(|it| it["executable"].is_string()).collect();
    let [program] = programs[..] else {
        let count = programs.len();
        return Err(failed(&format!("cargo built {count} programs: name one, as with --bin")));
    };
    let elf = PathBuf::from(program["executable"].as_str().unwrap_or_default());

    let metadata = cargo(folder, &["metadata", "--no-deps", "--format-version=1"], &[])?;
    let mut packages = metadata.iter().filter_map(|it| it["packages"].as_array()).flatten();
    let package = packages.find(|it| it["manifest_path"] == program["manifest_path"]);
    let settings = package.map_or(&Value::Null, |package| &package["metadata"]["vblank"]);
    let name = program["target"]["name"].as_str().unwrap_or_default();
    let header = Header::from_settings(settings, name).map_err(|it| failed(&it.to_string()))?;
    HEADERS.lock().unwrap_or_else(PoisonError::into_inner).insert(elf.clone(), header);
    Ok(elf)
}

/// The header of each ELF that [`build`] has made. A game code can change what an emulator does.
static HEADERS: Mutex<BTreeMap<PathBuf, Header>> = Mutex::new(BTreeMap::new());

pub(crate) fn header_of(elf: &Path) -> Header {
    HEADERS.lock().unwrap_or_else(PoisonError::into_inner).get(elf).cloned().unwrap_or_default()
}

/// Runs cargo in `folder`, and returns the JSON that it printed.
fn cargo(folder: &Path, command: &[&str], arguments: &[&str]) -> Result<Vec<Value>, Error> {
    let failed = |reason: String| Error::file(folder, reason);
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .current_dir(folder)
        .args(command)
        .args(arguments)
        .output()
        .map_err(|error| failed(format!("cannot run cargo there: {error}")))?;
    if !output.status.success() {
        return Err(failed(format!("cargo failed\n{}", String::from_utf8_lossy(&output.stderr))));
    }
    Ok(Deserializer::from_slice(&output.stdout).into_iter().map_while(Result::ok).collect())
}
