//! `vblank build` and `vblank run` on one ELF.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{Outcome, assert_has, folder, link, mock, vblank};

/// A folder with the ELF `tiny` in it.
fn linked() -> TempDir {
    let folder = folder();
    link(folder.path(), "", &[]).passes();
    folder
}

fn write_manifest(folder: &Path, settings: &str) {
    let package = "[package]\nname = 'tiny'\nedition = '2024'\n[lib]\npath = 'tiny.rs'";
    let manifest = format!("{package}\n[package.metadata.vblank]\n{settings}");
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
}

#[test]
fn the_header_comes_from_the_nearest_manifest_or_the_name() {
    let folder = linked();
    let header = || {
        vblank(&folder, &["build", "tiny"]).passes();
        let rom = fs::read(folder.path().join("tiny.gba")).unwrap();
        assert_eq!(rom.len(), 512 << 10);
        [&rom[0xA0..0xB2], &rom[0xBC..0xBD]].concat()
    };
    assert_eq!(header(), b"TINY\0\0\0\0\0\0\0\x00000000\0");
    write_manifest(
        folder.path(),
        "title = 'Big Cave'\ngame-code = 'CAVE'\nmaker-code = 'ME'\nversion = 2",
    );
    assert_eq!(header(), b"BIG CAVE\0\0\0\0CAVEME\x02");
}

#[test]
fn a_refusal_leaves_the_files_as_they_were() {
    let folder = linked();
    let build = |input, output| vblank(&folder, &["build", input, "-o", output]);
    fs::write(folder.path().join("old.gba"), "old").unwrap();
    fs::create_dir(folder.path().join("folder")).unwrap();
    build("missing", "old.gba").fails_with("cannot read missing");
    build("tiny.rs", "old.gba").fails_with("tiny.rs: not an ELF");
    build(env!("CARGO_BIN_EXE_vblank"), "old.gba").fails_with("ELF");
    build("tiny", "./tiny").fails_with("would replace tiny, which this command reads");
    build("tiny", "folder").fails_with("cannot write folder");
    write_manifest(folder.path(), "title = 'Thirteen long'");
    build("tiny", "old.gba").fails_with("at most 12");

    let names = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.collect();
    names.sort();
    assert_eq!(names, ["Cargo.toml", "folder", "old.gba", "tiny", "tiny.rs"]);
    assert_eq!(fs::read(folder.path().join("old.gba")).unwrap(), b"old");
}

#[test]
fn run_hands_the_rom_and_the_arguments_to_an_emulator() {
    let folder = linked();
    let bin = folder.path().join("bin");
    mock(&bin, &["mgba-qt", "emulator"]);
    let rom = folder.path().canonicalize().unwrap().join("tiny.gba");

    let said = vblank(&folder, &["run", "tiny", "--gdb"]).env("PATH", &bin).passes();
    assert_has(&said, "mgba-qt played ");
    assert_has(&said, " -C logToStdout=1 ");
    assert_has(&said, &format!(" --gdb {}", rom.display()));
    let mut run = vblank(&folder, &["run", "tiny.gba"]);
    let said = run.env("VBLANK_EMULATOR", bin.join("emulator")).passes();
    assert_has(&said, &format!("emulator played {}", rom.display()));
    run.env("VBLANK_EMULATOR", bin.join("missing")).fails_with("cannot start VBLANK_EMULATOR");
}

#[test]
fn a_code_that_asks_for_other_save_memory_is_a_warning_and_tests_meet_it() {
    let folder = linked();
    fs::copy(vblank_host_tests::test_elf("save_sram"), folder.path().join("saves")).unwrap();
    for (code, is_right) in [("2FOX", true), ("FOX1", false)] {
        write_manifest(folder.path(), &format!("game-code = '{code}'"));
        let said = vblank(&folder, &["build", "saves"]).passes();
        assert_eq!(said.contains("warning: the game saves to SRAM"), !is_right, "{said}");
        let mut shot = vblank(&folder, &["shot", "saves", "--test=count_boots", "--frames=9"]);
        let said = shot.args(["-o", "a.png"]).passes();
        assert_eq!(said.contains("no save memory"), !is_right, "{said}");
    }
}
