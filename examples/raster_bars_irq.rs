//! The raster bars again, this time with the game's own VBlank and HBlank handlers.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod bars;

use vblank::hw::mmio::{BG_PALETTE, VCOUNT};
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt};
use vblank::video::bitmap::{Bitmap, Mode4};

type Table = [Atomic<Color>; 160];

/// The handlers read one table while `main` fills the other.
static TABLES: [Table; 2] = [const { [const { Atomic::new(Color::BLACK) }; 160] }; 2];
static READY: Atomic<&Table> = Atomic::new(&TABLES[0]);
static SHOWN: Atomic<&Table> = Atomic::new(&TABLES[0]);

fn on_vblank() {
    SHOWN.set(READY.get());
    BG_PALETTE.index(0).write(SHOWN.get()[0].get());
}

/// Runs after each of the 228 lines, so what it writes is for the next one.
#[vblank::iwram]
fn on_hblank() {
    let next_line = usize::from(VCOUNT.read()) + 1;
    if next_line < 160 {
        BG_PALETTE.index(0).write(SHOWN.get()[next_line].get());
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let _screen = Bitmap::<Mode4>::new(&mut gba.display)?;
    irq::attach(Interrupt::VBlank, on_vblank)?;
    irq::attach(Interrupt::HBlank, on_hblank)?;
    let mut bars = bars::Bars::new();
    let mut lines = [Color::BLACK; 160];
    loop {
        for table in &TABLES {
            bars.draw(&mut lines);
            table.iter().zip(lines).for_each(|(entry, color)| entry.set(color));
            READY.set(table);
            gba.display.commit();
        }
    }
}
