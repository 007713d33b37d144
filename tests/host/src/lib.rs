//! Builds and boots the project's ROMs for the tests in `tests/roms`.
//!
//! `VBLANK_ROMS` names a folder of examples that are built already. `VBLANK_PROFILE` names the
//! cargo profile, which is otherwise `release`.

pub mod workloads;

mod compiler;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

pub use compiler::{assert_refused, dependencies, diagnostics};
pub use vblank_emu::*;

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is tests/host")
}

fn profile() -> String {
    env::var("VBLANK_PROFILE").unwrap_or_else(|_| "release".into())
}

/// Whether the ROMs are release builds, for which alone the cycle and size budgets hold.
pub fn is_release() -> bool {
    profile() == "release"
}

/// Boots the example or benchmark `name`.
#[track_caller]
pub fn example(name: &str) -> Console {
    let elf = example_elf(name);
    // The file that players get, where there is one.
    let path = if env::var_os("VBLANK_ROMS").is_some() { elf.with_extension("gba") } else { elf };
    Rom::open(path).unwrap().boot().unwrap()
}

/// Boots the function of `tests/scenarios` whose path is `name`.
#[track_caller]
pub fn scenario(name: &str) -> Console {
    Rom::open(test_elf("scenarios")).unwrap().test(name).unwrap().boot().unwrap()
}

/// The ELF of the example or benchmark `name`.
pub fn example_elf(name: &str) -> PathBuf {
    match env::var_os("VBLANK_ROMS") {
        Some(folder) => root().join(folder).join(name).with_extension("elf"),
        None => elf(&["--example", name]),
    }
}

/// The ELF of the `[[test]]` target `name`.
pub fn test_elf(name: &str) -> PathBuf {
    elf(&["--test", name])
}

/// The ELF that `cargo rustc` makes with these arguments.
pub fn elf(arguments: &[&str]) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = built.entry(arguments.concat()).or_insert_with_key(|key| {
        let program = build(root(), &[&["--profile", &profile()], arguments].concat()).unwrap();
        // The next build of this target, with other features, would overwrite it.
        let kept = program.with_extension(key);
        fs::copy(program, &kept).unwrap();
        kept
    });
    kept.clone()
}
