//! Running commands, and linking programs too small to need the SDK.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// A folder outside the repository, with a space in its path.
pub fn folder() -> TempDir {
    tempfile::Builder::new().prefix("vblank test ").tempdir().unwrap()
}

/// The tool, to be run in `folder`.
pub fn vblank(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vblank"));
    command.current_dir(folder).args(arguments).env_remove("VBLANK_EMULATOR");
    command
}

/// Puts mock.sh in `folder` under each of `names`.
pub fn mock(folder: &Path, names: &[&str]) {
    fs::create_dir_all(folder).unwrap();
    for name in names {
        symlink(repository().join("tools/cli/tests/cli/mock.sh"), folder.join(name)).unwrap();
    }
}

/// Each of these runs a command and returns all that it printed.
pub trait Outcome {
    fn ends(&mut self, well: bool) -> String;

    #[track_caller]
    fn passes(&mut self) -> String {
        self.ends(true)
    }

    #[track_caller]
    fn fails_with(&mut self, message: &str) -> String {
        let text = self.ends(false);
        assert_has(&text, message);
        text
    }
}

impl Outcome for Command {
    #[track_caller]
    fn ends(&mut self, well: bool) -> String {
        let output = self.output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.success(), well, "{self:?}\n{text}");
        text
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// 196 bytes of start-up code.
const PRELUDE: &str = r#"
#![no_std]
#![no_main]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
core::arch::global_asm!(
    ".pushsection .vblank.header, \"ax\"", ".arm", ".global __vblank_start, __vblank_main",
    ".type __vblank_main, %function", "__vblank_start: __vblank_main: b .", ".space 192",
    ".size __vblank_main, 196", ".popsection",
);
"#;

/// The command that links `source` with linker.ld, into the ELF `tiny`.
pub fn link(folder: &Path, source: &str, flags: &[&str]) -> Command {
    fs::write(folder.join("tiny.rs"), [PRELUDE, source].concat()).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--target=thumbv4t-none-eabi", "-O"]);
    rustc.args(flags).arg("-Clink-arg=-Tlinker.ld");
    rustc.arg("-L").arg(repository()).arg(folder.join("tiny.rs")).arg("--out-dir").arg(folder);
    rustc
}

/// The source of a static of `size` zeros in `section`.
pub fn filler(name: &str, section: &str, size: usize) -> String {
    format!(
        "#[used] #[unsafe(link_section = {section:?})] static mut {name}: [u8; {size}] = [0; _];"
    )
}
