//! Scrolls four streamed layers at factors 1/4 to 1, diagonally at 4 pixels a frame.

#![no_std]
#![no_main]

use agb_workloads::{PALETTE, scroller};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    graphics.set_background_palette(0, &PALETTE);
    let mut layers = [(); 4].map(|()| scroller::new());
    let mut at = 0;
    let mut speed = 4;
    loop {
        at += speed;
        if at == 0 || at == 768 {
            speed = -speed;
        }
        let mut frame = graphics.frame();
        for (quarters, layer) in (1..).zip(&mut layers) {
            let scroll = at * quarters / 4;
            layer.set_scroll_pos((scroll, scroll), scroller::tile);
            layer.show(&mut frame);
        }
        frame.commit();
    }
}
