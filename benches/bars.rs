//! Clears a backdrop table of 160 lines and copies in the five bars of `raster_bars`. That draws
//! in IWRAM. With Select held at the start, plain code in ROM draws instead.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

#[path = "../examples/bars/mod.rs"]
mod bars;

use vblank::prelude::*;

static COLORS: Lines<Color> = Lines::new();

fn play_plainly(display: &mut Display, mut backdrop: PerLine<Color>) -> ! {
    let bar: [_; 31] = core::array::from_fn(|row| rgb(2 * row.min(30 - row) as u8, 0, 0));
    let mut bars = [0, 15, 31, 47, 63].map(|top: i32| (top, 2));
    loop {
        backdrop.redraw(|lines| {
            *lines = [Color::BLACK; 160];
            for (top, speed) in &mut bars {
                let hidden = (-*top).max(0) as usize;
                let first = (*top).max(0) as usize;
                let count = (31 - hidden).min(160 - first);
                lines[first..][..count].copy_from_slice(&bar[hidden..][..count]);
                *top += *speed;
                if !(1..129).contains(top) {
                    *speed = -*speed;
                }
            }
        });
        display.commit();
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut backdrop = PerLine::new(&mut gba.display, Target::BACKDROP, &COLORS)?;
    if gba.keys.poll().held(Key::SELECT) {
        play_plainly(&mut gba.display, backdrop);
    }
    let mut bars = bars::Bars::new();
    loop {
        backdrop.redraw(|lines| bars.draw(lines));
        gba.display.commit();
    }
}
