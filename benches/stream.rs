//! Scrolls a map of 128×128 tiles diagonally by 2 pixels a frame, and back from its edge.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;

static MAP: RoomData = include_room!("benches/assets/stream.tmx");

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &MAP)?;
    let (mut scroll, mut speed) = (0, 2);
    loop {
        scroll += speed;
        if scroll == 0 || scroll == MAP.size().x - 240 {
            speed = -speed;
        }
        room.set_scroll(vec2(scroll, scroll))?;
        gba.display.commit();
    }
}
