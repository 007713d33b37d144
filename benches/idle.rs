//! Commits an empty frame.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;

#[vblank::entry]
fn main(mut gba: Gba) -> ! {
    loop {
        gba.display.commit();
    }
}
