//! The assembly that paints rooms, against a tile-by-tile model.

use vblank::hw::mmio::{BG0CNT, VRAM};
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::{Metatile, Metatiles, RoomLayer};
use vblank::video::{Cell, Depth, Pixels, TileData, Tiles};

const COLUMNS: usize = 32;
const ROWS: usize = 24;
/// Over 1,024 metatiles take the bits of the bank for their index.
const MANY: usize = 1100;
const FEW: usize = 50;

/// Up to 64 tiles, in any flip and one of four banks.
static TABLE: [Cell; 4 * MANY] = {
    let (mut table, mut rng, mut at) = ([Cell::new(0); _], Rng::new(1), 0);
    while at < table.len() {
        table[at] = Cell::from_bits(rng.next_u32() as u16 & 0x3C3F);
        at += 1;
    }
    table
};

/// Half are plain, and the others have random bits of `extras`.
const fn cells(count: usize, extras: u16) -> [Metatile; COLUMNS * ROWS] {
    let (mut cells, mut rng, mut at) = ([Metatile::EMPTY; _], Rng::new(2), 0);
    while at < cells.len() {
        let (index, bits) = (rng.next_u32() % count as u32, rng.next_u32() as u16);
        cells[at] =
            Metatile::from_bits(index as u16 | if bits & 1 == 0 { bits & extras } else { 0 });
        at += 1;
    }
    cells
}

static BANKED: [Metatile; COLUMNS * ROWS] = cells(FEW, 0xDC00);
static WIDE: [Metatile; COLUMNS * ROWS] = cells(MANY, 0xC000);
static LAYERS: [[RoomLayer; 1]; 2] = [[RoomLayer::new(&BANKED)], [RoomLayer::new(&WIDE)]];

const fn room(width: i32, height: i32, count: usize) -> RoomData {
    let tiles = TileData::new(Depth::Colors16, Pixels::new(&[0; 64 * 8]));
    let table = TABLE.split_at(count * (width * height) as usize).0;
    let metatiles = Metatiles::new(vec2(width, height), table);
    RoomData::new(tiles, &[Color::BLACK], metatiles, COLUMNS, &LAYERS[(count == MANY) as usize])
}

/// The entry of a tile, for a room whose tiles and banks start at 0.
fn model(data: &RoomData, count: usize, x: i32, y: i32) -> u16 {
    let Vec2 { x: width, y: height } = data.cell_size() / 8;
    if !(Rect::new(0, 0, COLUMNS as i32 * width, ROWS as i32 * height).contains(vec2(x, y))) {
        return 0;
    }
    let (cells, index_mask) = if count == MANY { (&WIDE, 0x3FFF) } else { (&BANKED, 0x3FF) };
    let bits = cells[(y / height) as usize * COLUMNS + (x / width) as usize].to_bits();
    let (flip_x, flip_y) = (bits & 1 << 14 != 0, bits & 1 << 15 != 0);
    let x = if flip_x { width - 1 - x % width } else { x % width };
    let y = if flip_y { height - 1 - y % height } else { y % height };
    let tile = TABLE[((i32::from(bits & index_mask) * height + y) * width + x) as usize];
    tile.flip_x(flip_x).flip_y(flip_y).to_bits() + ((bits & 0x3FFF & !index_mask) << 2)
}

/// Loads a room whose tiles and banks start at 1, and checks `window` tiles from the
/// screen's corner at each of `positions`.
fn check(
    gba: &mut Gba,
    (data, count): &'static (RoomData, usize),
    window: Vec2<i32>,
    positions: impl Iterator<Item = Vec2<i32>>,
) -> Result<(), Error> {
    const OFFSET: u16 = 1 << 12 | 1;
    let display = &mut gba.display;
    let _tile = Tiles::new(display, Depth::Colors16, 1)?;
    let palette = Palette::load_at(display, Plane::Backgrounds, 16, &[Color::BLACK])?;
    let mut room = Room::load_with(display, data, &palette)?;
    let ring = if window.x > 32 { 63 } else { 31 };
    for position in positions {
        room.set_scroll(position)?;
        display.commit();
        let map = 1024 * usize::from(BG0CNT.read().screenblock());
        for (x, y) in (0..window.y).flat_map(|y| (0..window.x).map(move |x| (x, y))) {
            let (x, y) = (x + (position.x >> 3), y + (position.y >> 3));
            let block = (x & ring) / 32 + (y & ring) / 32 * 2;
            let entry = VRAM.index(map + (block * 1024 + (y & 31) * 32 + (x & 31)) as usize).read();
            assert_eq!(
                entry,
                model(data, *count, x, y) + OFFSET,
                "{x}, {y} of {}",
                data.cell_size()
            );
        }
    }
    Ok(())
}

#[vblank::test(frames = 1200)]
fn scrolling_draws_metatiles_of_any_size_flip_and_bank(mut gba: Gba) -> Result<(), Error> {
    static ROOMS: [(RoomData, usize); 6] = [
        (room(1, 1, FEW), FEW),
        (room(2, 2, FEW), FEW),
        (room(3, 2, FEW), FEW),
        (room(2, 7, FEW), FEW),
        (room(4, 1, MANY), MANY),
        (room(2, 2, MANY), MANY),
    ];
    let mut rng = Rng::new(3);
    for room in &ROOMS {
        let mut position = vec2(0, 0);
        let steps = [0, 8, 8, 8, 20, 8, 8, 8, 70, 8, 8, 200].into_iter().map(|most| {
            position += vec2(rng.range(-most / 2..=most), rng.range(-most / 2..=most));
            position
        });
        check(&mut gba, room, vec2(31, 21), steps)?;
        gba.display.commit();
    }
    Ok(())
}

#[vblank::test]
fn a_whole_room_is_drawn_as_it_loads(mut gba: Gba) -> Result<(), Error> {
    static ROOMS: [(RoomData, usize); 3] = [
        (room(2, 2, FEW).whole(), FEW),
        (room(2, 2, MANY).whole(), MANY),
        (room(2, 1, FEW).whole(), FEW),
    ];
    for room in &ROOMS {
        check(&mut gba, room, room.0.size() / 8, [vec2(0, 0)].into_iter())?;
        gba.display.commit();
    }
    Ok(())
}
