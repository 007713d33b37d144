//! A game with two types of save memory, which must not link.

#![no_std]
#![no_main]

#[vblank::entry]
fn main(mut gba: vblank::Gba) {
    if gba.save.sram().is_err() {
        let _ = gba.save.flash_64k();
    }
}
