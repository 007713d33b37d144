//! Scrolls a map of 128×128 characters and 64 tiles diagonally, by 2 pixels a frame.

#![no_std]
#![no_main]

use agb::display::Priority;
use agb::display::tiled::{
    InfiniteScrolledMap, PartialUpdateStatus, RegularBackground, RegularBackgroundSize, TileEffect,
    TileSetting,
};
use agb::fixnum::Vector2D;
use agb_workloads::{PALETTE, TILES};

static MAP: [[u8; 128]; 128] = {
    let (mut map, mut i) = ([[0; 128]; 128], 0);
    while i < 128 * 128 {
        map[i / 128][i % 128] = (i % 8 + i / 128 % 8 * 8) as u8;
        i += 1;
    }
    map
};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    graphics.set_background_palette(0, &PALETTE);
    let size = RegularBackgroundSize::Background32x32;
    let mut map =
        InfiniteScrolledMap::new(RegularBackground::new(Priority::P0, size, TILES.format()));
    let tile = |cell: Vector2D<i32>| {
        let tile = MAP[cell.y as usize % 128][cell.x as usize % 128];
        (&TILES, TileSetting::new(tile.into(), TileEffect::default()))
    };
    // The first screen takes several calls, and starts afresh if the map moves meanwhile.
    while map.set_scroll_pos((0, 0), tile) == PartialUpdateStatus::Continue {}
    let mut scroll = 0;
    loop {
        map.set_scroll_pos((scroll, scroll), tile);
        let mut frame = graphics.frame();
        map.show(&mut frame);
        frame.commit();
        scroll += 2;
    }
}
