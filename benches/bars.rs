//! Clears a backdrop table of 160 lines and copies in the five bars of `raster_bars`.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

#[path = "../examples/bars/mod.rs"]
mod bars;

use vblank::prelude::*;

static COLORS: Lines<Color> = Lines::new();

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut backdrop = PerLine::new(&mut gba.display, Target::BACKDROP, &COLORS)?;
    let mut bars = bars::Bars::new();
    loop {
        backdrop.redraw(|lines| bars.draw(lines));
        gba.display.commit();
    }
}
