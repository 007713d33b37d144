//! The tool, run as a user runs it. Its stand-ins for other programs are shell scripts.

#![cfg(unix)]

mod convert;
mod game;
mod harness;
mod linker;
mod new;
mod outputs;
mod playback;
mod preview_art;
mod replay;
mod setup;
mod size;
mod support;
mod trace;
