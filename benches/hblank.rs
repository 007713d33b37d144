//! An HBlank handler writes one colour from a table. It is tuned, by being in IWRAM, unless Select
//! is held at the start.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::hw::mmio::{BG_PALETTE, VCOUNT};
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt};

/// The colour to set after each line: line `n` shows colour number `n`.
#[vblank::iwram]
static NEXT_COLOR: [Color; 256] = {
    let mut colors = [Color(0); 256];
    let mut line = 0;
    while line < 159 {
        colors[line] = Color(line as u16 + 1);
        line += 1;
    }
    colors
};

#[vblank::iwram]
fn on_hblank_tuned() {
    on_hblank();
}

#[inline(always)]
fn on_hblank() {
    BG_PALETTE.index(0).write(NEXT_COLOR[usize::from(VCOUNT.read() as u8)]);
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let handler = if gba.keys.poll().held(Key::SELECT) { on_hblank } else { on_hblank_tuned };
    irq::attach(Interrupt::HBlank, handler)?;
    loop {
        gba.display.commit();
    }
}
