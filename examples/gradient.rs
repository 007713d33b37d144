//! A sunset in the backdrop.
#![no_std]
#![no_main]
use vblank::prelude::*;

static SKY: Lines<Color> = Lines::new();

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut sky = PerLine::new(&mut gba.display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| raster::gradient(lines, &[(0, rgb(2, 4, 16)), (159, rgb(31, 18, 8))]));
    loop {
        gba.display.commit();
    }
}
