//! What `vblank new` writes and refuses. game.rs builds the result.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Outcome, folder, repository, vblank};

/// The game's package, as cargo reads it.
fn package(game: &Path) -> Value {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata = cargo.current_dir(game).args(["metadata", "--no-deps", "--format-version=1"]);
    serde_json::from_str::<Value>(&metadata.passes()).unwrap()["packages"][0].take()
}

#[test]
fn the_sdk_comes_from_the_checkout_that_the_tool_was_built_in() {
    let folder = folder();
    vblank(&folder, &["new", "games/big cave"]).passes();
    let package = package(&folder.path().join("games/big cave"));
    assert_eq!(package["name"], "big-cave");
    assert_eq!(package["dependencies"][0]["path"], json!(repository().canonicalize().unwrap()));
}

#[test]
fn the_sdk_comes_from_the_commit_that_the_tool_was_installed_from() {
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (tool, game) = (root.path().join("bin/vblank"), folder());
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_vblank"), &tool).unwrap();
    let notes = json!({"installs": {"vblank-cli 0.1.0 (git+file:///my%20sdk?branch=b#12ab)": {}}});
    fs::write(root.path().join(".crates2.json"), notes.to_string()).unwrap();

    Command::new(tool).arg("new").arg(game.path().join("cave")).passes();
    let source = &package(&game.path().join("cave"))["dependencies"][0]["source"];
    assert_eq!(source, "git+file:///my%20sdk?rev=12ab");
}

#[test]
fn a_repositorys_folder_becomes_its_url() {
    let folder = folder();
    fs::create_dir_all(folder.path().join("sdk #1?%/.git")).unwrap();
    vblank(&folder, &["new", "cave", "--git", "sdk #1?%"]).passes();
    let parent = folder.path().canonicalize().unwrap().to_str().unwrap().replace(' ', "%20");
    let source = &package(&folder.path().join("cave"))["dependencies"][0]["source"];
    assert_eq!(*source, format!("git+file://{parent}/sdk%20%231%3F%25"));
}

#[test]
fn a_path_stays_text_in_the_manifest() {
    let folder = folder();
    let sdk = folder.path().canonicalize().unwrap().join("{name} \"sdk\" \\ é");
    fs::create_dir(&sdk).unwrap();
    for file in ["Cargo.toml", "linker.ld"] {
        fs::write(sdk.join(file), "").unwrap();
    }
    vblank(&folder, &["new", "cave", "--path"]).arg(&sdk).passes();
    let manifest = fs::read_to_string(folder.path().join("cave/Cargo.toml")).unwrap();
    assert!(manifest.contains(r#"/{name} \"sdk\" \\ é" }"#), "{manifest}");
}

#[test]
fn a_refusal_writes_nothing() {
    let folder = folder();
    fs::create_dir(folder.path().join("old")).unwrap();
    fs::write(folder.path().join("old/notes"), "mine").unwrap();
    for (arguments, message) in [
        (&["old"][..], "old is not empty"),
        (&["old/notes"], "cannot use old/notes"),
        (&["2048"], "start with a letter"),
        (&["a\"b"], "cannot name a game"),
        (&["vblank"], "is taken"),
        (&["cave", "--path", "old"], "old is not the vblank crate's folder"),
        (&["cave", "--git", "old"], "--git takes a repository's folder, or a URL"),
    ] {
        vblank(&folder, &["new"]).args(arguments).fails_with(message);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert_eq!(folder.path().join("old").read_dir().unwrap().count(), 1);
}

/// Which also lets game.rs use the dependencies that the workspace has compiled.
#[test]
fn a_game_has_the_profiles_that_the_sdk_is_tested_with() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let template = read("tools/cli/template/profiles.toml");
    let profiles = &template[template.find("[profile.").unwrap()..];
    assert!(read("Cargo.toml").contains(profiles));
}
