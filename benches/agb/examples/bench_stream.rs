//! Scrolls a map of 128×128 characters and 64 tiles diagonally, by 2 pixels a frame.

#![no_std]
#![no_main]

use agb_workloads::{PALETTE, scroller};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    graphics.set_background_palette(0, &PALETTE);
    let mut map = scroller::new();
    let mut scroll = 0;
    loop {
        map.set_scroll_pos((scroll, scroll), scroller::tile);
        let mut frame = graphics.frame();
        map.show(&mut frame);
        frame.commit();
        scroll += 2;
    }
}
