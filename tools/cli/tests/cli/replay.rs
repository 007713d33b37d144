//! Recording a play, and playing it again.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use vblank_host_tests::{Key, Picture, Rom, example_elf};

use crate::support::{Outcome, assert_has, folder, vblank};

/// The stand-in for mGBA is `vblank shot`, which plays with keys by frame and prints the log.
#[test]
fn a_replay_ends_on_the_picture_that_the_play_did() {
    let folder = folder();
    fs::copy(example_elf("rotation"), folder.path().join("game")).unwrap();
    let script = "#!/bin/sh\nfor rom; do :; done\necho hello\n\
        exec \"$TOOL\" shot \"$rom\" --frames 70 --keys 20:a+left,31:up,32:l+down,50: -o played.png";
    let emulator = folder.path().join("emulator");
    fs::write(&emulator, script).unwrap();
    fs::set_permissions(&emulator, fs::Permissions::from_mode(0o755)).unwrap();
    let record = |file| {
        let mut run = vblank(&folder, &["run", "game", "--record", file]);
        run.env("VBLANK_EMULATOR", &emulator).env("TOOL", env!("CARGO_BIN_EXE_vblank"));
        run
    };
    let said = record("play.keys").passes();
    assert!(said.contains("hello") && !said.contains("#key"), "{said}");
    assert_has(&fs::read_to_string(folder.path().join("play.keys")).unwrap(), ":a+left\n");
    record("game").fails_with("which this command reads");

    let shot = ["shot", "game", "--keys", "@play.keys", "--frames", "70", "-o", "again.png"];
    vblank(&folder, &shot).passes();
    let [played, again] =
        ["played.png", "again.png"].map(|name| Picture::open(folder.path().join(name)).unwrap());
    again.assert_matches(&played);

    let mut idle = Rom::open(folder.path().join("game")).unwrap().boot().unwrap();
    idle.hold(Key::NONE);
    idle.run(70);
    assert!(idle.picture().pixels() != played.pixels(), "the keys made no difference");
}
