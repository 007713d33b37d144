//! Tests that boot a ROM and look at it from outside, a module for each topic.

mod art;
mod audio;
mod benches;
mod budgets;
mod checks;
mod demos;
mod emulator;
mod flash_carts;
mod game;
mod layers;
mod manual;
mod mednafen;
mod pages;
mod palette_costs;
mod raster;
mod raster_bars;
mod refused;
mod rooms;
mod routines;
mod runtime;
mod saves;
mod scenes;
mod sprites;
mod stack;
mod styles;
mod text;
