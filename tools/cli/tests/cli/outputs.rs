//! No command writes over what it read, and none panics on a closed pipe.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use vblank_host_tests::test_elf;

use crate::support::{Outcome, folder, link, repository, vblank};

/// Runs `command` with each way of naming `input` as its last word, and expects a refusal.
#[track_caller]
fn assert_keeps(folder: &Path, command: &str, input: &str, extension: &str) {
    let before = fs::read(folder.join(input)).unwrap();
    let [soft, hard] = ["soft", "hard"].map(|kind| format!("{kind}-{input}.{extension}"));
    symlink(input, folder.join(&soft)).unwrap();
    fs::hard_link(folder.join(input), folder.join(&hard)).unwrap();
    let mut names = vec![soft, hard];
    if input.ends_with(extension) {
        names.extend([input.into(), format!("new/../{input}")]);
    }
    for name in names {
        let words: Vec<_> = command.split(' ').collect();
        vblank(folder, &words).arg(name).fails_with("which this command reads");
    }
    assert!(fs::read(folder.join(input)).unwrap() == before);
}

#[test]
fn a_preview_keeps_the_map_and_its_tileset() {
    let folder = folder();
    for name in ["cellar.tmx", "cellar.png"] {
        fs::copy(repository().join("tests/assets/rooms").join(name), folder.path().join(name))
            .unwrap();
    }
    assert_keeps(folder.path(), "preview cellar.tmx -o", "cellar.png", "png");
    assert_keeps(folder.path(), "preview cellar.tmx -o", "cellar.tmx", "tmx");
    // An earlier output is no input.
    (0..2).for_each(|_| _ = vblank(&folder, &["preview", "cellar.tmx", "-o", "new.png"]).passes());
}

#[test]
fn a_run_keeps_the_rom_its_symbols_the_save_and_the_manifest() {
    let folder = folder();
    link(folder.path(), "", &[]).passes();
    fs::rename(folder.path().join("tiny"), folder.path().join("tiny.elf")).unwrap();
    fs::write(folder.path().join("tiny.sav"), [0xFF; 32 << 10]).unwrap();
    let manifest = "[package]\nname = 'tiny'\nedition = '2024'\n[lib]\npath = 'tiny.rs'";
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    vblank(&folder, &["build", "tiny.elf"]).passes();

    assert_keeps(folder.path(), "build tiny.elf -o", "Cargo.toml", "toml");
    assert_keeps(folder.path(), "shot tiny.gba --frames 1 -o", "tiny.gba", "png");
    let profile = "profile tiny.gba --save tiny.sav --from 0 --frames 1 --csv";
    assert_keeps(folder.path(), profile, "tiny.elf", "elf");
    assert_keeps(folder.path(), profile, "tiny.sav", "sav");
}

#[test]
fn a_closed_pipe_is_no_panic_and_loses_no_file() {
    let folder = folder();
    link(folder.path(), "", &[]).passes();
    let status_with_pipes_closed = |line: &str, last: Option<&Path>| {
        let (_, writer) = io::pipe().unwrap();
        let mut command = vblank(&folder, &line.split(' ').collect::<Vec<_>>());
        command.args(last).stdout(writer.try_clone().unwrap()).stderr(writer);
        command.status().unwrap().code()
    };
    for line in
        ["build tiny", "size tiny", "shot tiny --frames 1 -o a.png -o b.png", "preview a.png"]
    {
        assert_eq!(status_with_pipes_closed(line, None), Some(0), "{line}");
    }
    assert!(folder.path().join("b.png").exists());
    assert_eq!(status_with_pipes_closed("size missing", None), Some(1));
    assert_eq!(status_with_pipes_closed("run", Some(&test_elf("scenarios"))), Some(141));
}
