//! `vblank add`.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, Workspace};
use crate::files;
use crate::new::{sdk, workspace};

/// Adds a package to this game whose tests run on your computer.
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum)]
    package: Package,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Package {
    /// Tests that play the game in an emulator with no window.
    Gameplay,
    /// A library for the game's rules, with unit tests and doctests.
    Rules,
}

pub fn run(Args { package }: Args) -> Result<ExitCode> {
    let manifest = cargo::current_manifest().context("run this in a game's folder")?;
    let workspace = Workspace::of(&manifest)?;
    let mut dependencies =
        workspace.package(&manifest)["dependencies"].as_array().into_iter().flatten();
    let vblank = dependencies.find(|dependency| dependency["name"] == "vblank");
    let vblank = vblank.with_context(|| {
        format!("{} does not depend on vblank; run this in a game's folder", manifest.display())
    })?;

    let (name, dependency, source) = match package {
        Package::Gameplay => (
            "gameplay",
            format!("[dev-dependencies]\nvblank-emu = {{ {} }}", sdk::like(vblank, "tools/emu")?),
            include_str!("../template/gameplay.rs"),
        ),
        Package::Rules => (
            "rules",
            // The game chooses the panic handler.
            format!(
                "[dependencies]\nvblank = {{ {}, default-features = false }}",
                sdk::like(vblank, ".")?
            ),
            include_str!("../template/rules.rs"),
        ),
    };
    let folder = manifest.with_file_name(name);
    ensure!(!folder.exists(), "{} is there already", folder.display());
    let package_manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\npublish = false\n\n{dependency}\n"
    );
    files::write(&folder.join("Cargo.toml"), package_manifest.as_bytes())?;
    files::write(&folder.join("src/lib.rs"), source.as_bytes())?;
    workspace::list_member(&manifest, &folder)?;
    if let Package::Rules = package {
        let mut add = cargo::command();
        add.args(["add", "--quiet", "--path"]).arg(&folder).arg("--manifest-path").arg(&manifest);
        cargo::output(&mut add)?;
    }
    status!("Created", "{}", folder.display());
    status!("Next", "run its tests with `cargo test -p {name} --target host-tuple`");
    Ok(ExitCode::SUCCESS)
}
