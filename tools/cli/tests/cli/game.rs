//! A new game, built outside the checkout with the SDK from a git URL and from its archives.
//!
//! The games use the workspace's lock file and intermediate files, so only the SDK's own crates
//! are compiled for them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use vblank_emu::{Console, Key, Rom};

use crate::support::{Outcome, assert_has, folder, mock, repository};

/// A command as typed in `folder`, where `vblank` is the program in `bin`.
fn shell(bin: &Path, folder: &Path, line: &str) -> Command {
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([bin.to_owned()].into_iter().chain(env::split_paths(&path)));
    let mut above = Path::new(env!("CARGO_TARGET_TMPDIR")).ancestors();
    let built = above.find(|it| it.join(".rustc_info.json").exists()).expect("cargo marks it");

    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder).env("PATH", path.unwrap());
    command.env("CARGO_BUILD_BUILD_DIR", built).env_remove("CARGO_TARGET_DIR");
    command
}

struct Game {
    bin: PathBuf,
    folder: PathBuf,
}

impl Game {
    fn new(bin: &Path, parent: &Path, name: &str, options: &str) -> Self {
        shell(bin, parent, &format!("vblank new '{name}' {options}")).passes();
        let folder = parent.join(name);
        fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        Self { bin: bin.into(), folder }
    }

    fn shell(&self, line: &str) -> Command {
        shell(&self.bin, &self.folder, line)
    }
}

/// Commits the working tree to a repository of its own, and returns that one's URL. The same
/// files give the same URL and commit, which cargo need not compile again.
fn snapshot() -> &'static str {
    static URL: LazyLock<String> = LazyLock::new(commit_snapshot);
    &URL
}

fn commit_snapshot() -> String {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("the sdk.git");
    let _ = fs::remove_dir_all(&copy);
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", env::var_os("PATH").unwrap()).current_dir(repository());
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test");
            git.env(format!("GIT_{role}_DATE"), "2001-03-21T00:00:00Z");
        }
        git.env("GIT_DIR", &copy).env("GIT_WORK_TREE", repository()).args(arguments).passes();
    };
    fs::create_dir_all(&copy).unwrap();
    git(&["init"]);
    git(&["add", "--all"]);
    git(&["commit", "--message=Snapshot"]);
    format!("file://{}", copy.to_str().unwrap().replace('%', "%25").replace(' ', "%20"))
}

#[test]
fn with_the_sdk_from_git_it_passes_its_test_plays_and_follows_the_manual() {
    let (bin, parent) = (Path::new(env!("CARGO_BIN_EXE_vblank")).parent().unwrap(), folder());
    let game = Game::new(bin, parent.path(), "git game", &format!("--git '{}'", snapshot()));
    game.shell("cargo fmt --check").passes();
    assert_has(&game.shell("cargo test").passes(), "test the_hedge_stops_the_fox ... ok");

    mock(&game.folder, &["emulator"]);
    let play = || {
        let said = game.shell("cargo run").env("VBLANK_EMULATOR", "./emulator").passes();
        assert!(!said.contains("warning"), "{said}");
        let rom = said.lines().find_map(|line| line.strip_prefix("emulator played "));
        check_that_the_fox_walks(&mut Rom::open(rom.unwrap()).unwrap().boot().unwrap());
    };
    play();
    check_what_an_edit_builds_again(&game);

    // The page's whole programs replace main.rs, and its other blocks go at the end.
    let page = fs::read_to_string(repository().join("docs/first-game.md")).unwrap();
    let mut source = String::new();
    for block in page.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        let is_whole = block.starts_with("#![no_std]");
        source = if is_whole { block.into() } else { source + block };
        fs::write(game.folder.join("src/main.rs"), &source).unwrap();
        if is_whole {
            play();
        } else {
            assert_has(&game.shell("cargo test").passes(), "1 passed");
        }
    }
    assert_has(&source, "#[vblank::test");
}

#[test]
fn installing_from_git_with_no_package_named_chooses_the_tool() {
    let root = folder();
    let mut install = Command::new(env!("CARGO"));
    install.current_dir(&root).args(["install", "--root=.", "--locked", "--git", snapshot()]);
    // Asking for a feature that no package has stops cargo once it has chosen.
    install.arg("--features=none-such").fails_with("failed to compile `vblank-cli");
}

#[test]
fn in_a_workspace_it_builds_from_either_folder_and_takes_tests_on_the_host() {
    let (bin, root) = (Path::new(env!("CARGO_BIN_EXE_vblank")).parent().unwrap(), folder());
    let in_root = |line: &str| shell(bin, root.path(), line);
    let ours = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    // Unoptimised as cargo's own, and otherwise ours, so that the macros are not built again.
    let profiles =
        ours[ours.find("[profile.dev]").unwrap()..].replacen("level = 3", "level = 0", 1);
    let manifest = format!("[workspace]\nresolver = '3'\n{profiles}");
    fs::write(root.path().join("Cargo.toml"), manifest).unwrap();
    fs::copy(repository().join("Cargo.lock"), root.path().join("Cargo.lock")).unwrap();
    in_root(&format!("vblank new cave --git '{}'", snapshot())).passes();
    let in_game = |line: &str| shell(bin, &root.path().join("cave"), line);

    in_game("vblank add rules && vblank add gameplay").passes();
    in_game("vblank add rules").fails_with("is there already");
    let said = in_game("vblank build --profile dev").passes();
    assert!(!said.contains("timing") && !said.contains("ignored"), "{said}");
    let rom = root.path().join("cave/target/roms/dev/cave.gba");
    check_that_the_fox_walks(&mut Rom::open(rom).unwrap().boot().unwrap());

    let said = in_root("cargo test --profile host --target host-tuple").passes();
    assert_has(&said, "This is a GBA game");
    assert_has(&said, "a_long_fall_reaches_a_top_speed ... ok");
    assert_has(&said, "- fall (line 10) ... ok");
    assert_has(&said, "keeps_up_while_keys_are_held ... ok");

    // The root's own dev profile is unoptimised.
    let said = in_root("vblank build --profile dev -- -p cave").passes();
    assert_has(&said, "cannot keep its timing promises");
}

#[test]
fn with_the_tool_and_the_sdk_from_their_archives_it_builds_a_rom_that_plays() {
    let parent = folder();
    let mut package = Command::new(env!("CARGO"));
    package.current_dir(repository()).args(["package", "--workspace", "--no-verify"]);
    package.args(["--allow-dirty", "--exclude=vblank-host-tests", "--target-dir"]);
    package.arg(parent.path()).passes();

    // This stands in for a registry that has the archives.
    let mut config = "[patch.crates-io]\n".to_owned();
    let archives = parent.path().join("package").read_dir().unwrap().map(|it| it.unwrap().path());
    let ending = concat!("-", env!("CARGO_PKG_VERSION"));
    for archive in archives.filter(|path| path.extension().is_some_and(|it| it == "crate")) {
        Command::new("tar").current_dir(&parent).arg("xzf").arg(&archive).passes();
        let unpacked = archive.file_stem().unwrap().to_str().unwrap();
        config += &format!("{}.path = '{unpacked}'\n", unpacked.strip_suffix(ending).unwrap());
    }
    let manifest = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    config += &manifest[manifest.find("[profile.host]").unwrap()..];
    fs::create_dir(parent.path().join(".cargo")).unwrap();
    fs::write(parent.path().join(".cargo/config.toml"), config).unwrap();

    let bin = parent.path().join("bin");
    let install = "cargo install --offline --root . --profile host --target host-tuple --path";
    shell(&bin, parent.path(), &format!("{install} vblank-cli{ending}")).passes();
    let game = Game::new(&bin, parent.path(), "packed game", "");
    let dependency = concat!("vblank = { version = \"", env!("CARGO_PKG_VERSION"));
    assert_has(&fs::read_to_string(game.folder.join("Cargo.toml")).unwrap(), dependency);

    game.shell("vblank build").passes();
    let rom = game.folder.join("target/roms/packed-game.gba");
    assert_eq!(&fs::read(&rom).unwrap()[0xA0..0xAC], b"PACKED-GAME\0");

    let mut gba = Rom::open(&rom).unwrap().boot().unwrap();
    check_that_the_fox_walks(&mut gba);
    let mut is_heard = |keys| {
        gba.take_audio();
        gba.press(keys);
        gba.run(10);
        gba.take_audio().iter().any(|[left, _]| left.abs() > 2000)
    };
    assert!(!is_heard(Key::B) && is_heard(Key::A));

    game.shell("vblank build -o assets/fox.png").fails_with("which this command reads");

    // Four pictures of 16x16 pixels at 4 bits, and up to 16 colours.
    let sizes = game.shell("vblank size").passes();
    let fox = sizes.lines().find_map(|line| line.strip_suffix("assets/fox.png"));
    assert!((512..=544).contains(&fox.unwrap().trim().parse().unwrap()), "{sizes}");
    assert!(!sizes.contains("is in IWRAM and calls"), "{sizes}");
    check_tuning(&game, &rom);
}

fn check_what_an_edit_builds_again(game: &Game) {
    let converts_after_editing = |file: &str| {
        let mut file = fs::OpenOptions::new().append(true).open(game.folder.join(file)).unwrap();
        writeln!(file).unwrap();
        let said = game.shell("cargo build --verbose").passes();
        assert_has(&said, "--crate-name git_game");
        said.contains("--crate-name assets")
    };
    assert!(!converts_after_editing("src/main.rs"));
    assert!(converts_after_editing("assets/garden.tmx"));
}

fn check_that_the_fox_walks(gba: &mut Console) {
    let fur = vblank_emu::rgb(29, 14, 6);
    let column = |gba: &mut Console| {
        gba.run(30);
        let pixels = gba.picture().pixels().to_vec();
        pixels.iter().position(|&pixel| pixel == fur).expect("the fox is on screen") % 240
    };
    let before = column(gba);
    gba.hold(Key::RIGHT);
    let after = column(gba);
    assert!((25..40).contains(&(after - before)), "it went from {before} to {after}");
}

fn check_tuning(game: &Game, rom: &Path) {
    let play = |path: &Path| {
        let mut gba = Rom::open(path).unwrap().boot().unwrap();
        gba.hold(Key::RIGHT);
        gba.run(60);
        (gba.run(30).mean_busy(), gba.picture())
    };
    let (before, picture) = play(rom);
    let said = game.shell("vblank tune --keys 0:right --frames 90").passes();
    let (after, tuned_picture) = play(rom);
    tuned_picture.assert_matches(&picture);
    assert!(after < before * 19 / 20 && !said.contains("stale"), "{said}");
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, &format!("Mean {before} {after} "));

    // Cargo alone follows the list, and a line that matches nothing does no harm.
    let path = game.folder.join("vblank-tune.ld");
    let stale = "\n  *packed_game-*.o(.text._ZN4gone17h*) /* gone */\n}\n";
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\n}\n", stale)).unwrap();
    assert_has(&game.shell("cargo build --release").passes(), "Compiling packed-game");
    let elf = game.folder.join("target/thumbv4t-none-eabi/release/packed-game");
    assert_eq!(play(&elf).0, after);
    assert_has(&game.shell("vblank build").passes(), "or do not fit: gone");
}
