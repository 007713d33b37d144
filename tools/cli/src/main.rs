//! The `vblank` command. Each subcommand is a module with `Args` and `run`.

#[macro_use]
mod terminal;

mod add;
mod build;
mod cargo;
mod emulator;
mod files;
mod fit;
mod header;
mod new;
mod party;
mod playback;
mod preview;
mod profile;
mod record;
mod run;
mod setup;
mod shot;
mod size;
mod test;
mod toolchain;
mod trace;
mod tune;

use std::process::ExitCode;

use clap::Parser;

/// Sets up, builds, runs and inspects Game Boy Advance ROMs.
#[derive(Parser)]
#[command(name = "vblank", version)]
enum Command {
    Setup(setup::Args),
    New(new::Args),
    Add(add::Args),
    Build(build::Args),
    Run(run::Args),
    Preview(preview::Args),
    Size(size::Args),
    Shot(shot::Args),
    Profile(profile::Args),
    Tune(tune::Args),
    Trace(trace::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Setup(args) => setup::run(args),
        Command::New(args) => new::run(args),
        Command::Add(args) => add::run(args),
        Command::Build(args) => build::run(args),
        Command::Run(args) => run::run(args),
        Command::Preview(args) => preview::run(args),
        Command::Size(args) => size::run(args),
        Command::Shot(args) => shot::run(args),
        Command::Profile(args) => profile::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Trace(args) => trace::run(args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
