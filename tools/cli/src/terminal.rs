//! Printing that outlives a closed pipe, as in `vblank build 2>&1 | head -1`. The standard macros
//! would panic there, so these take their names, and the command goes on to finish its files.

use std::io::{self, ErrorKind, Write};
use std::{fmt, panic, process};

macro_rules! print {
    ($($text:tt)+) => { $crate::terminal::print(format_args!($($text)+)) };
}

macro_rules! println {
    ($($text:tt)+) => { print!("{}\n", format_args!($($text)+)) };
}

macro_rules! eprintln {
    ($($text:tt)+) => { $crate::terminal::eprintln(format_args!($($text)+)) };
}

/// Reports progress in the manner of cargo.
macro_rules! status {
    ($verb:literal, $($message:tt)+) => {
        eprintln!("{:>12} {}", $verb, format_args!($($message)+))
    };
}

pub fn print(text: fmt::Arguments<'_>) {
    if let Err(error) = io::stdout().write_fmt(text)
        && error.kind() != ErrorKind::BrokenPipe
    {
        eprintln!("error: cannot print the result: {error}");
        process::exit(1);
    }
}

pub fn eprintln(line: fmt::Arguments<'_>) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// For a library that unwraps its own printing: ends the program as the signal of a closed pipe
/// would, with no message and no claim of success.
pub fn end_quietly_on_a_closed_pipe() {
    const KILLED_BY_SIGPIPE: i32 = 128 + 13;
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if panic.payload_as_str().is_some_and(|text| text.contains("kind: BrokenPipe")) {
            process::exit(KILLED_BY_SIGPIPE);
        }
        report(panic);
    }));
}
