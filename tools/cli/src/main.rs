//! The `vblank` command. Each subcommand is a module with `Args` and `run`.

mod build;
mod cargo;
mod files;
mod header;
mod run;

use std::process::ExitCode;

use clap::Parser;

/// Sets up, builds, runs and inspects Game Boy Advance ROMs.
#[derive(Parser)]
#[command(name = "vblank", version)]
enum Command {
    Build(build::Args),
    Run(run::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Build(args) => build::run(args),
        Command::Run(args) => run::run(args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
