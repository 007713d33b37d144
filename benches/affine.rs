//! Turns an affine background about the screen's centre.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::math::Transform;
use vblank::prelude::*;
use vblank::video::{AffineBackground, Image};

static TILES: Image = include_background!("benches/assets/tiles.png", affine);

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut background = AffineBackground::load(&mut gba.display, &TILES)?;
    background.set_wrap(true);
    let mut angle = Angle::ZERO;
    loop {
        angle += Angle::from_bits(256);
        let turned = Transform::IDENTITY.rotate(angle);
        background.set_transform(turned.about(vec2(32, 32), vec2(120, 80))?);
        gba.display.commit();
    }
}
