//! A streamed map of 128×128 characters.

use agb::display::Priority;
use agb::display::tiled::{
    InfiniteScrolledMap, PartialUpdateStatus, RegularBackground, RegularBackgroundSize, TileEffect,
    TileSet, TileSetting,
};
use agb::fixnum::Vector2D;

use crate::TILES;

static MAP: [[u8; 128]; 128] = {
    let (mut map, mut i) = ([[0; 128]; 128], 0);
    while i < 128 * 128 {
        map[i / 128][i % 128] = (i % 8 + i / 128 % 8 * 8) as u8;
        i += 1;
    }
    map
};

pub fn tile(cell: Vector2D<i32>) -> (&'static TileSet, TileSetting) {
    let tile = MAP[cell.y as usize % 128][cell.x as usize % 128];
    (&TILES, TileSetting::new(tile.into(), TileEffect::default()))
}

/// The map, with its first screen drawn.
pub fn new() -> InfiniteScrolledMap {
    let size = RegularBackgroundSize::Background32x32;
    let mut map =
        InfiniteScrolledMap::new(RegularBackground::new(Priority::P0, size, TILES.format()));
    // The first screen takes several calls, and starts afresh if the map moves meanwhile.
    while map.set_scroll_pos((0, 0), tile) == PartialUpdateStatus::Continue {}
    map
}
