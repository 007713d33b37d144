//! `vblank build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use vblank_rom::{Header, Rom, program};

use crate::cargo::{self, Program, Workspace};
use crate::tune::list::List;
use crate::{files, fit, header};

/// Builds this project's ROMs into target/roms, or turns one ELF into a ROM.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    pub selection: Selection,
    /// Where to write the ROM, if there is only one.
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Which programs a command works on.
#[derive(clap::Args)]
pub struct Selection {
    /// An ELF that is built already. Without one, cargo builds the project's programs.
    #[arg(conflicts_with_all = ["bin", "example", "profile", "cargo"])]
    pub elf: Option<PathBuf>,
    /// Only this binary.
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Only this example.
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// The cargo profile. The ROMs of any but release go in target/roms/PROFILE.
    #[arg(long, default_value = "release")]
    profile: String,
    /// More arguments for `cargo build`, such as --features.
    #[arg(last = true)]
    cargo: Vec<String>,
}

impl Selection {
    /// Builds the chosen programs: every binary and example, unless some are named.
    pub fn build(&self) -> Result<Vec<Program>> {
        ensure!(
            cargo::current_manifest().is_some(),
            "no Cargo.toml here or above; name an ELF, or start a game with `vblank new`"
        );
        let mut arguments: Vec<_> = self.bin.iter().map(|name| format!("--bin={name}")).collect();
        arguments.extend(self.example.iter().map(|name| format!("--example={name}")));
        if arguments.is_empty() {
            arguments.extend(["--bins".into(), "--examples".into()]);
        }
        arguments.push(format!("--profile={}", self.profile));
        arguments.extend_from_slice(&self.cargo);
        let mut programs = cargo::build(&arguments)?;
        ensure!(!programs.is_empty(), "the project has no binary or example to build");
        programs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(programs)
    }

    /// Builds one of those programs again, with one more flag for the compiler.
    pub fn build_again_with(&self, program: &Program, flag: &str) -> Result<()> {
        let kind = if program.is_example { "example" } else { "bin" };
        let mut rustc = cargo::command();
        rustc.args(["rustc", &format!("--{kind}={}", program.name), "--target", cargo::TARGET]);
        rustc.arg(format!("--profile={}", self.profile)).args(&self.cargo).args(["--", flag]);
        cargo::output(&mut rustc).map(drop)
    }
}

pub fn run(Args { selection, output }: Args) -> Result<ExitCode> {
    if let Some(elf) = &selection.elf {
        let rom = output.unwrap_or_else(|| elf.with_extension("gba"));
        convert(elf, &header::of_elf(elf)?, &rom)?;
        return Ok(ExitCode::SUCCESS);
    }
    let programs = selection.build()?;
    ensure!(
        output.is_none() || programs.len() == 1,
        "--output takes one ROM and there are {}; choose with --bin or --example",
        programs.len()
    );
    if let Some(pair) = programs.windows(2).find(|pair| pair[0].name == pair[1].name) {
        anyhow::bail!("two programs would be {}.gba; rename one of them", pair[0].name);
    }
    let workspace = Workspace::of(&programs[0].manifest)?;
    let mut roms = workspace.roms();
    let is_release = selection.profile == "release";
    if !is_release {
        roms.push(&selection.profile);
    }
    let tuning = List::read(workspace.root())?;
    for Program { name, elf, manifest, .. } in &programs {
        let rom = output.clone().unwrap_or_else(|| roms.join(format!("{name}.gba")));
        let linked = convert(elf, &header::of_program(manifest, name)?, &rom)?;
        // Other profiles inline differently, so their functions say nothing of the list.
        if let Some(warning) = tuning.staleness(name, &linked).filter(|_| is_release) {
            eprintln!("warning: {warning}");
        }
        if output.is_none() {
            // Beside its ROM, the ELF gives names to a profile or a failed check.
            files::write(&rom.with_extension("elf"), &files::read(elf)?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the ROM of `elf` to `output`, and says so. Returns what is known of its functions.
pub fn convert(elf: &Path, header: &Header, output: &Path) -> Result<program::Program> {
    let rom = Rom::from_elf(&files::read(elf)?, header);
    let rom = rom.with_context(|| elf.display().to_string())?;
    files::write(output, rom.bytes())?;
    status!("Wrote", "{} ({} bytes before padding)", output.display(), rom.used());
    if let Some(warning) = rom.warning() {
        eprintln!("warning: {warning}");
    }
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    let linked = rom.into_program();
    fit::remarks(&name, &linked).iter().for_each(|line| eprintln!("{line}"));
    Ok(linked)
}
