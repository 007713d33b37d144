//! What cargo knows of a project, and building one through it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::toolchain::Toolchain;
use crate::{files, tune};

pub const TARGET: &str = "thumbv4t-none-eabi";

/// What cargo reads in a package's folder and in those above it.
const SETTINGS: [&str; 4] =
    ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml"];

/// The cargo that started this program, or else the one on the path.
pub fn command() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs `command` and returns what it printed. Its errors go straight to the user.
pub fn output(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default().to_owned();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {}", program.display()))?;
    ensure!(output.status.success(), "{} failed", program.display());
    Ok(String::from_utf8(output.stdout)?)
}

/// The `Cargo.toml` of the package that cargo is running, or else the nearest one.
pub fn current_manifest() -> Option<PathBuf> {
    // Under the `cargo vblank` alias, cargo describes this tool and not the game.
    let of_a_game = env::var("CARGO_PKG_NAME").is_ok_and(|name| name != env!("CARGO_PKG_NAME"));
    match env::var_os("CARGO_MANIFEST_PATH") {
        Some(path) if of_a_game => Some(path.into()),
        _ => {
            let here = env::current_dir().ok()?;
            here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file())
        }
    }
}

/// The output of `cargo metadata`.
pub struct Workspace(Value);

impl Workspace {
    pub fn of(manifest: &Path) -> Result<Self> {
        for folder in manifest.ancestors().skip(1) {
            files::protect(SETTINGS.map(|name| folder.join(name)));
        }
        let arguments = ["metadata", "--no-deps", "--format-version=1", "--manifest-path"];
        Ok(Self(serde_json::from_str(&output(command().args(arguments).arg(manifest))?)?))
    }

    /// The folder in which cargo runs the compiler and the linker.
    pub fn root(&self) -> &Path {
        Path::new(self.0["workspace_root"].as_str().unwrap_or("."))
    }

    /// Where `vblank build` leaves ROMs.
    pub fn roms(&self) -> PathBuf {
        Path::new(self.0["target_directory"].as_str().unwrap_or("target")).join("roms")
    }

    /// What cargo says of the package, or null.
    pub fn package(&self, manifest: &Path) -> &Value {
        let mut packages = self.0["packages"].as_array().into_iter().flatten();
        let package = packages.find(|it| it["manifest_path"].as_str() == manifest.to_str());
        package.unwrap_or(&Value::Null)
    }
}

/// An ELF that cargo has linked.
pub struct Program {
    pub name: String,
    pub elf: PathBuf,
    pub manifest: PathBuf,
    /// Its first source file, such as `src/main.rs`.
    pub source: PathBuf,
    is_example: bool,
}

impl Program {
    /// The argument that makes cargo choose it.
    pub fn target(&self) -> String {
        format!("--{}={}", if self.is_example { "example" } else { "bin" }, self.name)
    }
}

/// Runs a `cargo build` command for the GBA, and returns its message about each thing built.
pub fn artifacts(build: &mut Command, flags: &[&str]) -> Result<Vec<Value>> {
    build.args(["--message-format=json-render-diagnostics", "--target", TARGET]);
    if !flags.is_empty() {
        build.arg("--").args(flags);
    }
    // A procedural macro may print lines of its own among the messages.
    let messages = output(build)?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    Ok(messages.filter(|message| message["reason"] == "compiler-artifact").collect())
}

/// Runs `cargo build` for the GBA with `arguments`. With `flags` for the compiler it runs
/// `cargo rustc`, for which the arguments must name one program.
pub fn build(arguments: &[String], flags: &[&str]) -> Result<Vec<Program>> {
    Toolchain::current()?.require_gba()?;
    let program = |artifact: &Value| {
        Some(Program {
            name: artifact["target"]["name"].as_str()?.into(),
            elf: artifact["executable"].as_str()?.into(),
            manifest: artifact["manifest_path"].as_str()?.into(),
            source: artifact["target"]["src_path"].as_str()?.into(),
            is_example: artifact["target"]["kind"][0] == "example",
        })
    };
    let mut cargo = command();
    cargo.arg(if flags.is_empty() { "build" } else { "rustc" }).args(arguments);
    let artifacts = artifacts(&mut cargo, flags)?;
    let programs: Vec<_> = artifacts.iter().filter_map(program).collect();
    let is_input = |path: &String| !path.ends_with(tune::list::FILE);
    files::protect(programs.iter().flat_map(|program| sources(&program.elf)).filter(is_input));
    Ok(programs)
}

/// The source files and assets of a program, from the rule for `make` that cargo leaves beside it.
fn sources(elf: &Path) -> Vec<String> {
    let rule = fs::read_to_string(elf.with_extension("d")).unwrap_or_default().replace("\\ ", "\0");
    rule.split_whitespace().skip(1).map(|path| path.replace('\0', " ")).collect()
}
