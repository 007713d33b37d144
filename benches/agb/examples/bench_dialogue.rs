//! A new page of 120 characters, as often as it can be drawn. Logs the cycles of one.

#![no_std]
#![no_main]

use agb::display::Priority;
use agb::display::tiled::{RegularBackground, RegularBackgroundSize, TileFormat};
use agb_workloads::{PALETTE, text};

const PAGE: &str = "The ferry leaves at dawn, and the keeper will not wait for anyone. \
                    Bring rope, two lamps and the map of the north caves.";

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    graphics.set_background_palette(0, &PALETTE);
    let clock = agb_workloads::clock(&mut gba.timers);
    let size = RegularBackgroundSize::Background32x32;
    let mut background = RegularBackground::new(Priority::P0, size, TileFormat::FourBpp);
    loop {
        let start = clock();
        text::draw(&mut background, PAGE, (8, 112), 224);
        agb::println!("page {}", clock() - start);
        let mut frame = graphics.frame();
        background.show(&mut frame);
        frame.commit();
    }
}
