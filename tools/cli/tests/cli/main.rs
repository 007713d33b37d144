//! The tool, run as a user runs it. Its stand-ins for other programs are shell scripts.

#![cfg(unix)]

mod convert;
mod harness;
mod linker;
mod playback;
mod setup;
mod size;
mod support;
