//! Small programs for the tests in `tests/host` to boot by name and look at, a module for each
//! topic. They share one ROM because linking is slow. Many never end or fail on purpose, so
//! `cargo test` leaves them out.

#![no_std]
#![no_main]

mod art;
mod audio;
mod callers;
mod cartridge;
mod checks;
mod harness;
mod layers;
mod rooms;
mod routines;
mod runtime;
mod scenes;
mod seams;
mod sprite_art;
mod sprites;
mod styles;
mod text;
mod worlds;
