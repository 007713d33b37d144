//! Emberfall, a top-down adventure: find three embers, and relight the stones that ward the valley.
//!
//! The pad walks, A talks, B swings the sickle, and Start opens the satchel, where the game is
//! saved. Open `assets/adventure/valley.tiled-project` in Tiled to change the valley.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod assets;
mod board;
mod cast;
mod cutscenes;
mod foe;
mod hero;
mod light;
mod naming;
mod progress;
mod satchel;
mod stage;
mod story;
mod talk;
mod title;
mod watch;

use vblank::prelude::*;
use vblank::save::{Slots, Sram};

use crate::board::Board;
use crate::progress::Progress;

const FILES: usize = 3;

/// What every scene uses. A scene owns the rest of what it loads, so its end frees that.
struct Console {
    gba: Gba,
    mixer: Mixer,
    board: Board,
    /// Nothing if the cartridge has no SRAM.
    saves: Option<Slots<Sram, FILES>>,
    /// The file that is being played.
    file: usize,
}

impl Console {
    /// Ends the frame, and gives the keys for the next.
    fn next_frame(&mut self) -> Keys {
        self.gba.display.commit();
        self.gba.keys.poll()
    }

    /// Fades the last frame to black, and undoes what its scene set on the display.
    fn end_scene(&mut self) {
        let display = &mut self.gba.display;
        for level in (2..=32).step_by(2) {
            display.fade(Color::BLACK, level);
            display.keep_sprites();
            display.commit();
        }
        display.blank(Color::BLACK);
        display.reset();
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut console = Console {
        mixer: gba.start_mixer(),
        board: Board::new(&mut gba.display)?,
        saves: gba.save.sram().ok().map(Sram::into_slots),
        file: 0,
        gba,
    };
    loop {
        let mut progress = vblank::in_ewram!(Progress = Progress::new());
        title::show(&mut console, &mut progress)?;
        stage::play(&mut console, &mut progress)?;
    }
}
