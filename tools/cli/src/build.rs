//! `vblank build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use vblank_rom::{Header, Rom, program};

use crate::cargo::{self, Program, Workspace};
use crate::tune::list::List;
use crate::{files, fit, header};

const MULTIBOOT: &str = "-Clink-arg=--defsym=__multiboot=1";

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
    #[arg(conflicts_with_all = ["bin", "example", "profile", "multiboot", "cargo"])]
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
    /// Makes NAME.mb, which runs from EWRAM with no cartridge.
    #[arg(long)]
    multiboot: bool,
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
        let mut targets: Vec<_> = self.bin.iter().map(|name| format!("--bin={name}")).collect();
        targets.extend(self.example.iter().map(|name| format!("--example={name}")));
        let mut programs = match (&targets[..], self.multiboot) {
            ([], false) => self.run_cargo(&["--bins".into(), "--examples".into()], &[])?,
            (_, false) => self.run_cargo(&targets, &[])?,
            // Cargo takes flags for one program at a time, and only a build tells which there are.
            ([], true) => {
                let all = self.run_cargo(&["--bins".into(), "--examples".into()], &[])?;
                self.build_for_multiboot(all.iter().map(Program::target))?
            }
            (_, true) => self.build_for_multiboot(targets)?,
        };
        ensure!(!programs.is_empty(), "the project has no binary or example to build");
        programs.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(programs)
    }

    /// Builds one of those programs again, with one more flag for the compiler.
    pub fn build_again_with(&self, program: &Program, flag: &str) -> Result<()> {
        let flags: Vec<_> = [flag].into_iter().chain(self.multiboot.then_some(MULTIBOOT)).collect();
        self.run_cargo(&[program.target()], &flags).map(drop)
    }

    fn build_for_multiboot(
        &self,
        targets: impl IntoIterator<Item = String>,
    ) -> Result<Vec<Program>> {
        let mut programs = Vec::new();
        for target in targets {
            programs.extend(self.run_cargo(&[target], &[MULTIBOOT])?);
        }
        Ok(programs)
    }

    fn run_cargo(&self, targets: &[String], flags: &[&str]) -> Result<Vec<Program>> {
        cargo::build(
            &[targets, &[format!("--profile={}", self.profile)], &self.cargo].concat(),
            flags,
        )
    }
}

pub fn run(Args { selection, output }: Args) -> Result<ExitCode> {
    if let Some(elf) = &selection.elf {
        let rom = output.map_or_else(|| image_beside(elf), Ok)?;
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
    let extension = if selection.multiboot { "mb" } else { "gba" };
    let tuning = List::read(workspace.root())?;
    for Program { name, elf, manifest, .. } in &programs {
        let rom = output.clone().unwrap_or_else(|| roms.join(format!("{name}.{extension}")));
        let linked = convert(elf, &header::of_program(manifest, name)?, &rom)?;
        // Other profiles inline differently, so their functions say nothing of the list.
        if let Some(warning) = tuning.staleness(name, &linked).filter(|_| is_release) {
            eprintln!("warning: {warning}");
        }
        if let Some(copy) = vblank_rom::elf_beside(&rom).filter(|_| output.is_none()) {
            // Beside its ROM, the ELF gives names to a profile or a failed check.
            files::write(&copy, &files::read(elf)?)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Where the image of `elf` goes unless told otherwise.
pub fn image_beside(elf: &Path) -> Result<PathBuf> {
    let is_multiboot =
        Rom::from_elf(&files::read(elf)?, &Header::default()).is_ok_and(|it| it.is_multiboot());
    let name = if is_multiboot && elf.to_string_lossy().ends_with(".mb.elf") {
        &elf.with_extension("")
    } else {
        elf
    };
    Ok(name.with_extension(if is_multiboot { "mb" } else { "gba" }))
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
