//! Raster bars: nothing is drawn, and the backdrop takes a colour from a table on each line.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod bars;

use vblank::prelude::*;
use vblank::video::bitmap::{Bitmap, Mode4};

static COLORS: Lines<Color> = Lines::new();

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let _screen = Bitmap::<Mode4>::new(&mut gba.display)?;
    let mut backdrop = PerLine::new(&mut gba.display, Target::BACKDROP, &COLORS)?;
    let mut bars = bars::Bars::new();
    loop {
        backdrop.redraw(|lines| bars.draw(lines));
        gba.display.commit();
    }
}
