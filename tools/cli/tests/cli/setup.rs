//! `vblank setup`, on a mock toolchain. scripts/test runs it on the real one.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Outcome, assert_has, folder, mock, vblank};

const CORE: &str = "thumbv4t-none-eabi/lib/libcore.rlib";
const SOURCE: &str = "src/rust/library/Cargo.lock";

struct Toolchain {
    sysroot: TempDir,
    release: &'static str,
}

impl Toolchain {
    fn with(programs: &[&str]) -> Self {
        let toolchain = Self { sysroot: folder(), release: "1.95.0" };
        mock(&toolchain.sysroot.path().join("bin"), &[&["rustc", "cargo"], programs].concat());
        fs::create_dir_all(toolchain.rustlib()).unwrap();
        toolchain
    }

    fn rustlib(&self) -> PathBuf {
        self.sysroot.path().join("lib/rustlib")
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.rustlib().join(file)).unwrap_or_default().trim().into()
    }

    fn is_untouched(&self) -> bool {
        self.rustlib().read_dir().unwrap().next().is_none()
    }

    fn run(&self, arguments: &[&str]) -> Command {
        let sysroot = self.sysroot.path();
        let mut command = vblank(sysroot, arguments);
        command.env_clear().env("PATH", sysroot.join("bin"));
        command.env("SYSROOT", sysroot).env("RELEASE", self.release);
        command
    }
}

#[test]
fn it_says_what_it_writes_repeats_idly_and_is_undone() {
    let toolchain = Toolchain::with(&["rustup"]);
    let said = toolchain.run(&["setup"]).passes();
    assert_has(&said, &format!("Writing {}/thumbv4t-none-eabi", toolchain.rustlib().display()));
    assert_eq!([toolchain.read(CORE), toolchain.read(SOURCE)], ["1.95.0", "rustup"]);
    assert_has(&toolchain.run(&["setup"]).env("BUILD", "fail").passes(), "already");
    for _ in 0..2 {
        toolchain.run(&["setup", "--undo"]).passes();
        assert!(toolchain.is_untouched());
    }
}

#[test]
fn conda_stands_in_for_a_rustup_that_hangs() {
    let toolchain = Toolchain::with(&["rustup", "micromamba"]);
    let said = toolchain.run(&["setup", "--time-limit=3"]).env("RUSTUP", "hang").passes();
    assert_has(&said, "did not finish within 3 s");
    assert_eq!(toolchain.read(SOURCE), "conda 1.95.0");
    toolchain.run(&["setup", "--undo"]).passes();
    assert!(toolchain.is_untouched());
}

#[test]
fn a_new_compiler_gets_new_source_and_libraries() {
    let mut toolchain = Toolchain::with(&["micromamba"]);
    toolchain.run(&["setup"]).passes();
    toolchain.release = "1.96.0";
    toolchain.run(&["setup"]).passes();
    assert_eq!([toolchain.read(CORE), toolchain.read(SOURCE)], ["1.96.0", "conda 1.96.0"]);
}

#[test]
fn an_interrupted_run_installs_no_libraries_and_the_next_one_finishes() {
    let toolchain = Toolchain::with(&["rustup"]);
    toolchain.run(&["setup"]).env("BUILD", "interrupt").fails_with("Building");
    assert!(!toolchain.rustlib().join("thumbv4t-none-eabi").exists());
    toolchain.run(&["setup"]).passes();
    assert_eq!(toolchain.read(CORE), "1.95.0");
    assert!(!toolchain.rustlib().join("vblank-setup/scratch").exists());
}

#[test]
fn what_it_did_not_add_is_never_removed() {
    let mut toolchain = Toolchain::with(&["rustup"]);
    toolchain.run(&["setup"]).passes();
    fs::remove_dir_all(toolchain.rustlib().join("vblank-setup")).unwrap();
    toolchain.release = "1.96.0";
    toolchain.run(&["setup"]).fails_with("vblank did not make it");
    toolchain.run(&["setup", "--undo"]).passes();
    assert_eq!([toolchain.read(CORE), toolchain.read(SOURCE)], ["1.95.0", "rustup"]);
}

#[test]
fn without_the_source_or_core_the_next_step_is_named() {
    let toolchain = Toolchain::with(&["rustup"]);
    toolchain.run(&["setup"]).env("RUSTUP", "fail").fails_with("rustup component add rust-src");
    fs::write(toolchain.sysroot.path().join("Cargo.toml"), "").unwrap();
    toolchain.run(&["build"]).fails_with("run `vblank setup`");
}
