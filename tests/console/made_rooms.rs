//! Random rooms of any cell size, with the tables that `include_room!` would add.

use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::{Collision, Metatile, Metatiles, Properties, RoomLayer, Terrain};
use vblank::video::{Cell, Depth, Pixels, TileData};

pub const COLUMNS: i32 = 64;
pub const ROWS: i32 = 48;
const CELLS: usize = (COLUMNS * ROWS) as usize;

/// The metatiles, by index, which is also their code. The last is scenery.
pub const KINDS: u16 = 5;
pub const SOLID: Metatile = Metatile::new(3);
pub const SCENERY: Metatile = Metatile::new(4);

const fn terrain(collision: Option<Collision>, kind: &'static str) -> Terrain {
    Terrain::new(collision, kind, Properties::new(&[]))
}

const TERRAIN: &[Option<&Terrain>] = &[
    None,
    Some(&terrain(None, "grass")),
    Some(&terrain(Some(Collision::OneWay), "plank")),
    Some(&terrain(Some(Collision::Solid), "rock")),
];

/// Three cells in sixteen have terrain, and a quarter are flipped.
pub static GROUND: [Metatile; CELLS] = {
    let (mut cells, mut rng, mut at) = ([Metatile::EMPTY; _], Rng::new(5), 0);
    while at < CELLS {
        let bits = rng.next_u32();
        let index = if bits & 15 < KINDS as u32 { bits & 15 } else { 0 };
        cells[at] = Metatile::new(index as u16).flip_x(bits >> 8 & 3 == 0);
        at += 1;
    }
    cells
};

static CODES: [u8; CELLS] = {
    let (mut codes, mut at) = ([0; _], 0);
    while at < CELLS {
        codes[at] = GROUND[at].to_bits() as u8 % 4;
        at += 1;
    }
    codes
};

/// Entry `n` shows tile `n`.
pub static TABLE: [Cell; 16 * KINDS as usize] = {
    let (mut table, mut at) = ([Cell::new(0); _], 0);
    while at < table.len() {
        table[at] = Cell::new(at as u16);
        at += 1;
    }
    table
};

static ENTRIES: [u32; CELLS / 2] = {
    let (mut words, mut at) = ([0; _], 0);
    while at < CELLS {
        let bits = GROUND[at].to_bits() as u32;
        words[at / 2] |= (bits & 15 | bits >> 14 << 10) << (at % 2 * 16);
        at += 1;
    }
    words
};

const fn layers(ground: RoomLayer) -> [RoomLayer; 4] {
    [ground, ground.without_terrain(), ground.without_terrain(), ground.without_terrain()]
}

static LAYERS: [RoomLayer; 4] = layers(RoomLayer::new(&GROUND));
static LAYERS_OF_8X8: [RoomLayer; 4] = layers(RoomLayer::new(&GROUND).with_entries(&ENTRIES));

/// As a game would make it by hand, with cells of up to 16 tiles.
pub const fn plain_room(width: i32, height: i32, layers: &'static [RoomLayer]) -> RoomData {
    let tiles = TileData::new(Depth::Colors16, Pixels::new(&[0; 80 * 8]));
    let table = TABLE.split_at(KINDS as usize * (width * height) as usize).0;
    let metatiles = Metatiles::new(vec2(width, height), table);
    RoomData::new(tiles, &[Color::BLACK], metatiles, COLUMNS as usize, layers).with_terrain(TERRAIN)
}

/// As `include_room!` would make it. The first layer has the terrain.
pub const fn room(width: i32, height: i32, layer_count: usize) -> RoomData {
    let layers = if width * height == 1 { &LAYERS_OF_8X8 } else { &LAYERS };
    plain_room(width, height, layers.split_at(layer_count).0).with_codes(&CODES)
}

/// The same as [`room`] with two layers, and none of the tables.
pub const fn room_without_tables(width: i32, height: i32) -> RoomData {
    plain_room(width, height, LAYERS.split_at(2).0)
}
