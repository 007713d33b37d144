//! The ROM behind tests/host/tests/roms/routines.rs, which links it in many ways. It is small, so
//! that is quick.

#![no_std]
#![no_main]

mod cases;

use vblank::prelude::*;

#[vblank::entry]
fn main(_: Gba) -> Result<(), Error> {
    cases::memory(|line| info!("{line}"));
    cases::arithmetic(|line| info!("{line}"));
    info!("done");
    Ok(())
}
