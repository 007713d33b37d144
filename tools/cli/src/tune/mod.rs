//! `vblank tune`.

mod choose;
pub mod list;

use std::fs::File;
use std::path::Path;
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use vblank_rom::program::{Place, Program, StackPlan};

use self::choose::Model;
use self::list::{Entry, List};
use crate::cargo::Workspace;
use crate::playback::Game;
use crate::profile::{self, Profile};
use crate::{build, files};

/// With this, `linker.ld` gives the list no room, so the list can stay as it is meanwhile.
const UNTUNED: &str = "-Clink-arg=--defsym=__untuned=1";

/// The linker takes all of the list or none, so the game may grow by this much before it is none.
const ROOM_TO_GROW: u32 = 1024;

/// Profiles a play, and moves the functions that gain most to IWRAM, with no change of source.
///
/// It writes vblank-tune.ld, which every later build follows. Give it keys that play a busy scene.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    build: build::Args,
    #[command(flatten)]
    profile: profile::Options,
}

pub fn run(Args { build, profile }: Args) -> Result<ExitCode> {
    let selection = &build.selection;
    ensure!(
        selection.elf.is_none(),
        "tuning links the game again, so it takes no ELF: run it in the game's folder"
    );
    let game = match <[_; 1]>::try_from(selection.build()?) {
        Ok([game]) => game,
        Err(all) => bail!("there are {} programs; choose one with --bin or --example", all.len()),
    };
    let mut list = List::read(Workspace::of(&game.manifest)?.root())?;
    let crate_name = list::crate_name(&game.name);
    if list.entries.iter().any(|entry| entry.program == crate_name) {
        selection.build_again_with(&game, UNTUNED)?;
    }
    let play = || profile.measure(&Game::at(&game.elf));

    let before = play()?;
    let program = Program::of(&files::read(&game.elf)?)?;
    let plan = program.main_stack().filter(|_| program.landmark("__tuned_start").is_some());
    let plan = plan.context("the game is stripped, or its vblank is older than this tool")?;
    let stack = stack_to_keep(&plan, before.peak_stack);
    let model = Model::new(&program, &before.samples);
    let budget = plan.iwram_room.saturating_sub(stack + ROOM_TO_GROW);
    let mut chosen: Vec<_> = model.choose(budget).iter().map(|&it| &model.candidates[it]).collect();

    let entry = |it: &&choose::Candidate| Entry {
        program: crate_name.clone(),
        pattern: it.pattern.clone(),
        name: it.name.clone(),
    };
    list.replace(&crate_name, chosen.iter().map(entry).collect(), stack)?;
    make_cargo_notice(&game.source)?;
    selection.build()?;
    let after = play()?;
    // The compiler merges equal functions, and only one of their names then matches.
    let tuned = Program::of(&files::read(&game.elf)?)?;
    let moved = tuned.functions.iter().filter(|function| tuned.is_tuned(function));
    let moved: Vec<_> = moved.filter_map(|function| list::pattern(&function.symbol)).collect();
    if chosen.extract_if(.., |candidate| !moved.contains(&candidate.pattern)).count() > 0 {
        list.replace(&crate_name, chosen.iter().map(entry).collect(), stack)?;
    }

    if after.frames.mean_busy() < before.frames.mean_busy() {
        println!("   Bytes  Moved to IWRAM");
        for candidate in chosen.iter().take(profile.top) {
            println!("{:>8}  {}", candidate.bytes, candidate.name);
        }
        if let more @ 1.. = chosen.len().saturating_sub(profile.top) {
            println!("{:>8}  and {more} more", "");
        }
        print!("\n{}", comparison(&before, &after));
        let bytes: u32 = chosen.iter().map(|candidate| candidate.bytes).sum();
        let peak = before.peak_stack;
        println!("The code takes {bytes} bytes. The stack keeps {stack}, and took {peak} at most.");
        profile.write_files(&after)?;
    } else {
        list.replace(&crate_name, Vec::new(), 0)?;
        print!("{}", comparison(&before, &before));
        println!("Nothing moved: no function gains from the {budget} bytes that the stack leaves.");
        profile.write_files(&before)?;
    }
    status!("Wrote", "{}", list.path().display());
    build::run(build)
}

/// The play may not have gone as deep as the code can.
fn stack_to_keep(plan: &StackPlan, measured_peak: u32) -> u32 {
    /// What the linker reserves in any case.
    const LEAST: u32 = 3072;
    let need = match plan.place {
        Place::Iwram => measured_peak.max(plan.need).max(plan.wanted),
        Place::Ewram => 0,
    };
    (need + (need / 8).max(1024) + 8).max(LEAST).next_multiple_of(256)
}

/// Cargo watches the list once `#[entry]` has seen it, which it cannot have if the list is new.
fn make_cargo_notice(source: &Path) -> Result<()> {
    let file = File::options().append(true).open(source);
    let touched = file.and_then(|file| file.set_modified(SystemTime::now()));
    touched.with_context(|| format!("cannot mark {} as changed", source.display()))
}

fn comparison(before: &Profile, after: &Profile) -> String {
    let row = |label: &str, before: u32, after: u32| {
        let change = 100.0 * (f64::from(after) / f64::from(before.max(1)) - 1.0);
        format!("{label:<12}{before:>8}{after:>8}{change:>+8.1}%\n")
    };
    let [before, after] = [before, after].map(|profile| &profile.frames);
    format!(
        "Cycles/frame  Before   After\n{}{}",
        row("Mean", before.mean_busy(), after.mean_busy()),
        row("Worst", before.worst_busy(), after.worst_busy()),
    )
}
