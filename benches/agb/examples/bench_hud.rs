//! Three texts. agb keeps no text, so this draws one again only when its number has changed.

#![no_std]
#![no_main]

extern crate alloc;

use agb::display::Priority;
use agb::display::tiled::{RegularBackground, RegularBackgroundSize, TileFormat};
use agb_workloads::{PALETTE, text};
use alloc::format;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    graphics.set_background_palette(0, &PALETTE);
    let size = RegularBackgroundSize::Background32x32;
    let mut background = RegularBackground::new(Priority::P0, size, TileFormat::FourBpp);
    text::draw(&mut background, "LIVES 3", (160, 0), 80);
    let mut count = 0_u32;
    loop {
        text::draw(&mut background, &format!("SCORE {:06}", count * 7), (0, 0), 80);
        if count.is_multiple_of(64) {
            text::draw(&mut background, &format!("TIME {}", 300 - count / 64 % 300), (88, 0), 80);
        }
        let mut frame = graphics.frame();
        background.show(&mut frame);
        frame.commit();
        count += 1;
    }
}
