//! `vblank new`.

pub mod sdk;
pub mod workspace;

use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use crate::{files, setup};

/// Starts a game with a moving sprite, a room, a sound and a test.
///
/// Inside a cargo workspace the game joins it, as with `cargo new`. Runs `vblank setup` too, if the toolchain needs it.
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder. The game takes its name.
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// Take the SDK from this git repository. By default it comes from where this tool did.
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take the SDK from this folder.
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

macro_rules! template {
    ($($path:literal $(from $source:literal)?,)*) => {
        &[$(($path, include_bytes!(concat!("../../template/", template!(@ $($source)? $path)))),)*]
    };
    (@ $source:literal $($path:literal)?) => { $source };
}

/// Under their own names, cargo and git would act on some of these where they lie.
const FILES: &[(&str, &[u8])] = template![
    ".gitignore" from "gitignore",
    "README.md",
    "assets/fox.png",
    "assets/garden.tmx",
    "assets/garden_tiles.png",
    "assets/yip.wav",
    "src/assets.rs",
    "src/main.rs",
];

const PROFILES: &str = include_str!("../../template/profiles.toml");

/// Names that cargo keeps for its own folders, or that the game's dependencies have.
const TAKEN: &[&str] =
    &["build", "deps", "examples", "incremental", "test", "core", "alloc", "std", "vblank"];

pub fn run(Args { folder, git, path }: Args) -> Result<ExitCode> {
    let name = package_name(&folder)?;
    let source = match (git, path) {
        (Some(url), _) => sdk::in_repository(&url)?,
        (_, Some(path)) => sdk::in_folder(&path)?,
        _ => sdk::where_the_tool_came_from()?,
    };
    match folder.read_dir().map(|mut entries| entries.next()) {
        Ok(None) => {}
        Ok(Some(_)) => bail!("{} is not empty; choose a new or empty folder", folder.display()),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error).context(format!("cannot use {}", folder.display())),
    }

    let mut config = include_str!("../../template/config.toml").to_owned();
    let manifest = if workspace::join_if_any(&folder, &name)? {
        config = config.replace("[build]\n", "[build]\ntarget-dir = \"target\"\n");
        config +=
            "\n# The profiles are here, as cargo ignores those of a workspace member's manifest.";
        config += PROFILES;
        files::write(&folder.join("build.rs"), include_bytes!("../../template/build.rs.in"))?;
        manifest(&name, &format!("{source}, features = [\"host-stub\"]"))
    } else {
        manifest(&name, &source)
            + "\n# The game is a workspace of its own.\n[workspace]\n"
            + PROFILES
    };
    files::write(&folder.join("Cargo.toml"), manifest.as_bytes())?;
    files::write(&folder.join(".cargo/config.toml"), config.as_bytes())?;
    FILES.iter().try_for_each(|(path, contents)| files::write(&folder.join(path), contents))?;
    status!("Created", "{}, with vblank from {source}", folder.display());

    // The toolchain to set up is the one that cargo will choose there.
    env::set_current_dir(&folder)?;
    setup::ensure_ready()
        .context("the game is made, but `vblank setup` must succeed to build it")?;
    if !is_on_path("vblank") {
        eprintln!("warning: cargo runs games through `vblank`; `cargo install` it onto your PATH");
    }
    status!("Next", "go into {} and play it with `cargo run`", folder.display());
    Ok(ExitCode::SUCCESS)
}

fn manifest(name: &str, sdk: &str) -> String {
    format!(include_str!("../../template/Cargo.toml.in"), name = name, sdk = sdk)
}

/// The folder's name, with hyphens for its spaces.
fn package_name(folder: &Path) -> Result<String> {
    let folder = std::path::absolute(folder)?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy().replace(' ', "-");
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-' || it == '_'),
        "{name:?} cannot name a game; start with a letter, and use ASCII letters, digits, - and _"
    );
    ensure!(!TAKEN.contains(&name.as_str()), "the name {name:?} is taken; choose another");
    Ok(name)
}

fn is_on_path(program: &str) -> bool {
    let file = Path::new(program).with_extension(env::consts::EXE_EXTENSION);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|it| it.join(&file).is_file())
}
