//! A sprite from a file, moved by the pad.
#![no_std]
#![no_main]
use vblank::prelude::*;

static PLANE: SpriteSheet = include_sprite!("examples/assets/mode7/plane.png");

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let (plane, mut position) = (Sprite::load(&mut gba.display, &PLANE)?, vec2(104, 64));
    loop {
        position += gba.keys.poll().direction();
        gba.display.draw(plane.at(position))?;
        gba.display.commit();
    }
}
