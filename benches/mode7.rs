//! Recomputes a perspective floor for all 160 lines.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::math::BgAffine;
use vblank::prelude::*;
use vblank::video::background::AffineSize;
use vblank::video::raster::Mode7;
use vblank::video::{AffineBackground, Depth, Tiles};

static FLOOR: Lines<BgAffine> = Lines::new();

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let colors = [Color::BLACK, Color::WHITE, Color::BLUE];
    let palette = Palette::load_at(display, Plane::Backgrounds, 0, &colors)?;
    let tiles = Tiles::new(display, Depth::Colors256, 2)?;
    tiles.write(0, &[0x0101_0101; 16])?;
    tiles.write(1, &[0x0202_0202; 16])?;
    let mut ground = AffineBackground::new(display, &tiles, &palette, AffineSize::Cells16)?;
    ground.fill(Rect::new(0, 0, 8, 8), 1)?;
    ground.fill(Rect::new(8, 8, 8, 8), 1)?;
    ground.set_wrap(true);

    let mut floor = PerLine::new(display, Target::transform(ground.layer()), &FLOOR)?;
    let mut camera = Mode7::new(fixed!(40), -1);
    loop {
        floor.redraw(|lines| camera.floor(lines));
        display.commit();
        camera.heading += Angle::from_bits(256);
        camera.position.x += Fixed::ONE;
    }
}
