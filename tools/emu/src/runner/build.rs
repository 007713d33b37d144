//! Finds the runner, or builds it against the installed libmgba, whose struct layouts depend on
//! its build flags.

use std::env::consts::EXE_EXTENSION;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io, process};

use super::compiler::{Compiler, linker_flags};
use crate::Error;

const SOURCE: &str = concat!(
    include_str!("../../runner/common.c"),
    include_str!("../../runner/audio.c"),
    include_str!("../../runner/calls.c"),
    include_str!("../../runner/replay.c"),
    include_str!("../../runner/checks.c"),
    include_str!("../../runner/oam.c"),
    include_str!("../../runner/cycles.c"),
    include_str!("../../runner/cartridge.c"),
    include_str!("../../runner/link.c"),
    include_str!("../../runner/main.c"),
);

/// The runner's path. It is built unless one lies beside this program, or in the cache.
pub fn runner() -> Result<&'static Path, Error> {
    static RUNNER: LazyLock<Result<PathBuf, io::Error>> =
        LazyLock::new(|| prebuilt().map_or_else(build, Ok));
    RUNNER.as_deref().map_err(|reason| {
        Error::Runner(format!(
            "cannot build the headless runner: {reason}\n\
             Tests, `vblank shot` and `vblank profile` need a C compiler and libmgba 0.10 or 0.11 with its \
             headers. On Debian and Ubuntu, run `sudo apt install gcc libmgba-dev`. Elsewhere, \
             build mGBA from source, and name its folders in CFLAGS (-I) and LDFLAGS (-L)."
        ))
    })
}

/// The one that a release archive holds.
fn prebuilt() -> Option<PathBuf> {
    let runner = env::current_exe().ok()?.with_file_name("vblank-runner");
    Some(runner.with_extension(EXE_EXTENSION)).filter(|runner| runner.is_file())
}

fn build() -> io::Result<PathBuf> {
    let cache = dirs::cache_dir().ok_or_else(|| io::Error::other("there is no cache folder"))?;
    let folder = cache.join("vblank");
    fs::create_dir_all(&folder).map_err(|error| io::Error::other(Error::file(&folder, error)))?;
    let source = folder.join(name_for(SOURCE)).with_extension("c");
    make_once(&source, |draft| fs::write(draft, SOURCE))?;

    let compiler = Compiler::find(&folder)?;
    // Hashing the source with its headers expanded notices a changed libmgba.
    let name = name_for((compiler.preprocess(&source)?, linker_flags()?));
    let runner = folder.join(name).with_extension(EXE_EXTENSION);
    make_once(&runner, |draft| compiler.link(&source, draft))?;
    Ok(runner)
}

fn name_for(contents: impl Hash) -> String {
    format!("runner-{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(contents))
}

/// Other processes may be making the same file, and none may see half of it.
fn make_once(path: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    if path.exists() {
        return Ok(());
    }
    let name = path.file_name().unwrap_or_default().display();
    let draft = path.with_file_name(format!("draft-{}-{name}", process::id()));
    make(&draft)?;
    // Windows refuses to replace a program that another process has made and is running.
    fs::rename(&draft, path)
        .or_else(|error| if path.exists() { fs::remove_file(&draft) } else { Err(error) })
}
