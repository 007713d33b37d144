//! Wick, a small platformer: a candle runs from dusk to dawn to relight the lighthouse.
//!
//! The pad runs, A jumps, B dashes and Start pauses. Progress is saved after each room.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod arena;
mod critter;
mod ending;
mod headland;
mod hero;
mod hud;
mod iris;
mod lights;
mod menu;
mod picked;
mod queen;
mod signs;
mod sky;
mod sounds;
mod specks;
mod stage;
mod title;
mod watch;
mod world;

use vblank::prelude::*;

static ROOMS: [RoomData; 3] = [
    include_room!("examples/assets/game/meadow.tmx"),
    include_room!("examples/assets/game/cliffs.tmx"),
    include_room!("examples/assets/game/beacon.tmx"),
];

/// How far a game has come.
#[derive(Clone, Copy, Default, Save)]
struct Progress {
    /// The next room to play.
    room: u8,
    sparks: u16,
    frames: u32,
}

/// The hardware that every scene uses. A scene owns what it loads, so its end frees all that.
struct Console {
    display: Display,
    keys: Keypad,
    mixer: Mixer,
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    // The sky has two per-line effects, and without a channel the second takes an interrupt a line.
    gba.display.lend_dma(&mut gba.dma3);
    let mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let mut console = Console { display: gba.display, keys: gba.keys, mixer };
    // A flash cart may be set to another memory, and the game is still worth playing there.
    let mut slots = gba.save.sram().ok().map(|sram| sram.into_slots::<1>());
    'title: loop {
        let saved = slots.as_mut().and_then(|slots| slots.load(0).ok());
        let mut progress = title::show(&mut console, saved, slots.is_some())?;
        while let Some(room) = ROOMS.get(usize::from(progress.room)) {
            let Some(after) = stage::play(&mut console, room, progress)? else { continue 'title };
            progress = after;
            slots.take_if(|slots| slots.store(0, &progress).is_err());
        }
        ending::show(&mut console, progress)?;
    }
}
