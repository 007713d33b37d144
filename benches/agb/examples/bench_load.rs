//! Times loading 64 tiles and a map of 32×32 characters.

#![no_std]
#![no_main]

use agb::display::Priority;
use agb::display::tiled::{RegularBackground, RegularBackgroundSize, TileEffect, TileSetting};
use agb_workloads::{PALETTE, TILES};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    graphics.set_background_palette(0, &PALETTE);
    let clock = agb_workloads::clock(&mut gba.timers);
    let start = clock();
    let size = RegularBackgroundSize::Background32x32;
    let mut map = RegularBackground::new(Priority::P0, size, TILES.format());
    for cell in 0..1024 {
        let tile = TileSetting::new(cell as u16 % 64, TileEffect::default());
        map.set_tile((cell % 32, cell / 32), &TILES, tile);
    }
    agb::println!("load {}", clock() - start);
    loop {
        let mut frame = graphics.frame();
        map.show(&mut frame);
        frame.commit();
    }
}
