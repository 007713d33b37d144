//! Loads 64 tiles and a map of 32×32 tiles from 2×2 metatiles, and logs the cycles taken. The room
//! is tuned, by being `whole`, unless Select is held at the start.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::hint::black_box;

use vblank::hw::timer::Stopwatch;
use vblank::prelude::*;

static WHOLE: RoomData = include_room!("benches/assets/load.tmx", whole);
static STREAMED: RoomData = include_room!("benches/assets/load.tmx");

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let map = if gba.keys.poll().held(Key::SELECT) { &STREAMED } else { &WHOLE };
    let palette = Palette::load(&mut gba.display, Plane::Backgrounds, map.colors())?;
    let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    let room = Room::load_with(&mut gba.display, black_box(map), black_box(&palette));
    info!("load {}", watch.cycles());
    let _room = room?;
    loop {
        gba.display.commit();
    }
}
