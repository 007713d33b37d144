//! Runs a ROM's `#[vblank::test]` functions, with the arguments and output of Rust's own harness.

use std::ffi::OsString;
use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use libtest_mimic::{Arguments, Trial};
use vblank_emu::Test;

/// Runs tests on the emulated console.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    harness: Arguments,
    /// Further filters: a test runs if it matches any.
    more_filters: Vec<String>,
}

pub fn run(tests: Vec<Test>, arguments: Vec<OsString>) -> Result<ExitCode> {
    let Args { mut harness, more_filters } =
        Args::parse_from(["cargo test --".into()].into_iter().chain(arguments));

    // The harness takes one filter, so it is told instead exactly which tests to skip.
    let filters: Vec<_> = harness.filter.take().into_iter().chain(more_filters).collect();
    let matches = |name: &str, patterns: &[String]| {
        patterns.iter().any(|it| if harness.exact { name == it } else { name.contains(it) })
    };
    let skipped = |name: &&str| {
        matches(name, &harness.skip) || !(filters.is_empty() || matches(name, &filters))
    };
    harness.skip = tests.iter().map(Test::name).filter(skipped).map(String::from).collect();
    harness.exact = true;

    if !harness.list && harness.skip.len() < tests.len() {
        // A missing libmgba is one error, and not a failure of every test.
        vblank_emu::prepare()?;
    }

    let capture = !(harness.nocapture || harness.show_output);
    let trials = tests.into_iter().map(|test| trial(test, capture)).collect();
    crate::terminal::end_quietly_on_a_closed_pipe();
    Ok(libtest_mimic::run(&harness, trials).exit_code())
}

fn trial(test: Test, capture: bool) -> Trial {
    let (name, ignored) = (test.name().to_owned(), test.is_ignored());
    let run = move || {
        let mut output = String::new();
        let outcome = test.run(|line| match capture {
            true if line.starts_with("warning: [") => {
                eprintln!("{line}\n  in test {}", test.name())
            }
            true => writeln!(output, "{line}").expect("a String takes any text"),
            false => println!("{line}"),
        });
        outcome.map_err(|error| format!("{output}{error}").into())
    };
    Trial::test(name, run).with_ignored_flag(ignored)
}
