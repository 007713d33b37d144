//! Loads 64 tiles and a map of 32×32 tiles from 2×2 metatiles, and logs the cycles taken.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::hint::black_box;

use vblank::hw::timer::Stopwatch;
use vblank::prelude::*;

static MAP: RoomData = include_room!("benches/assets/load.tmx", whole);

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let palette = Palette::load(&mut gba.display, Plane::Backgrounds, MAP.colors())?;
    let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    let room = Room::load_with(&mut gba.display, black_box(&MAP), black_box(&palette));
    info!("load {}", watch.cycles());
    let _room = room?;
    loop {
        gba.display.commit();
    }
}
