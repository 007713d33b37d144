//! What a map's data becomes, collision in it, and the limits of rooms.

use vblank::hw::mmio::VRAM;
use vblank::prelude::*;
use vblank::room::{
    CellError, Collision, Metatile, Metatiles, Object, RoomLayer, Shape, TileAnimation, Value,
};
use vblank::video::{Cell, Depth, Pixels, TileData, Tiles, VideoError};

static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
const WALLS: usize = CELLAR.layer_index("Walls").unwrap();
const DOOR: Metatile = CELLAR.metatile("door").unwrap();
/// The map has this as the name of one of everything.
const CODE: &str = "\"); panic!(\"{x} \\ */ é #\n\u{202E}";

#[vblank::test]
fn objects_and_properties_are_typed_constants() {
    const BAT: &Object = CELLAR.object("bat").unwrap();
    const GRAVITY: Fixed = CELLAR.properties().fixed("gravity").unwrap();
    assert_eq!(GRAVITY, fixed!(0.25));
    assert_eq!((BAT.class, BAT.layer, BAT.rotation), ("foe", "Things", Angle::from_bits(0x4000)));
    assert_eq!(BAT.shape, Shape::Polyline(const { &[vec2(100, 30), vec2(100, 50)] }));
    let home = &CELLAR.objects()[BAT.properties.object("home").unwrap()];
    assert_eq!((home.name, home.center(), home.shape), ("start", vec2(40, 128), Shape::Point));
    assert_eq!(BAT.properties.bool("awake"), Some(true));
    assert_eq!(BAT.properties.color("tint"), Some(rgb(31, 0, 0)));
    assert_eq!(BAT.properties.get("drops"), Some(Value::List(&[Value::Text("key")])));
    let Some(Value::Class(stats)) = BAT.properties.get("stats") else { panic!() };
    assert_eq!(stats.int("hp"), Some(i32::MIN));
}

#[vblank::test]
fn names_that_look_like_code_stay_text(mut gba: Gba) -> Result<(), Error> {
    let sign = CELLAR.object(CODE).unwrap();
    assert_eq!((sign.class, sign.shape), (CODE, Shape::Text(CODE)));
    assert_eq!((CELLAR.properties().text(CODE), CELLAR.layer_index(CODE)), (Some(CODE), Some(1)));
    assert_eq!(Room::load(&mut gba.display, &CELLAR)?.kind_at(vec2(230, 120)), CODE);
    Ok(())
}

#[vblank::test]
fn terrain_at_points_and_under_areas(mut gba: Gba) -> Result<(), Error> {
    let room = Room::load(&mut gba.display, &CELLAR)?;
    let points = [(15, 20), (16, 20), (70, 48), (160, 80), (-1, 0), (240, 0), (i32::MIN, i32::MAX)];
    use Collision::{OneWay, Open, Solid};
    let found = points.map(|(x, y)| room.collision_at(vec2(x, y)));
    assert_eq!(found, [Solid, Open, OneWay, Solid, Open, Open, Open]);
    assert_eq!([vec2(150, 150), vec2(150, 143)].map(|at| room.kind_at(at)), ["water", ""]);

    let touched =
        |area| room.touching(area).map(|touch| (touch.cell, touch.terrain.properties.int("harm")));
    let expected = [(vec2(5, 8), Some(2)), (vec2(4, 9), None), (vec2(5, 9), None)];
    assert!(touched(Rect::new(79, 130, 17, 15)).eq(expected));
    assert_eq!(touched(Rect::new(-50, 0, 50, 9)).chain(touched(Rect::new(5, 5, 0, 0))).count(), 0);
    Ok(())
}

#[vblank::test]
fn boxes_land_on_platforms_and_pass_a_door_once_it_is_open(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &CELLAR)?;
    let end = |room: &Room, x: i32, y: i32, by: Vec2<i32>| {
        let body = Rect::new(x.into(), y.into(), fixed!(10), fixed!(12));
        room.move_box(body, vec2(by.x.into(), by.y.into())).position.floor()
    };
    assert_eq!(end(&room, 70, 100, vec2(0, -9000)), vec2(70, 16));
    assert_eq!(end(&room, 70, 16, vec2(0, 9000)), vec2(70, 36));
    assert_eq!(end(&room, 200, 130, vec2(99, 0)), vec2(214, 130));
    room.set_cell(WALLS, vec2(14, 8), Metatile::EMPTY)?;
    assert_eq!(end(&room, 200, 130, vec2(99, 0)), vec2(299, 130));
    // This layer had no terrain.
    room.set_cell(1, vec2(3, 8), DOOR)?;
    assert_eq!(end(&room, 200, 130, vec2(-200, 0)), vec2(64, 130));
    Ok(())
}

const fn tiles(depth: Depth, count: usize) -> TileData {
    let words: &[u32] = &[0x0101_0101; 16 * 1024];
    TileData::new(depth, Pixels::new(words.split_at(count * depth.words_per_tile()).0))
}

const CELLS: &[Metatile] = &[Metatile::EMPTY; 66 * 20];
const LAYER: RoomLayer = RoomLayer::new(CELLS);
const TABLE: &[Cell] = &[Cell::new(0), Cell::new(1)];

const fn room(tiles: TileData, table: &'static [Cell], layers: &'static [RoomLayer]) -> RoomData {
    RoomData::new(tiles, &[Color::BLACK; 2], Metatiles::new(vec2(1, 1), table), 66, layers)
}

static SMALL: RoomData = room(tiles(Depth::Colors16, 2), TABLE, &[LAYER]);

#[vblank::test]
fn a_room_that_is_refused_leaves_vram_untouched_and_free(mut gba: Gba) -> Result<(), Error> {
    const WIDE: TileData = tiles(Depth::Colors256, 2);
    const FLIPPED: RoomLayer = RoomLayer::new(&[Metatile::new(1).flip_y(true); 66]);
    const OWN: RoomLayer = LAYER.with_tiles(&tiles(Depth::Colors16, 897));
    static REFUSED: [(RoomData, VideoError); 8] = [
        (room(WIDE, TABLE, &[FLIPPED]).affine(), VideoError::AffineFlip),
        (room(WIDE, &[Cell::new(1).flip_x(true)], &[LAYER]).affine(), VideoError::AffineFlip),
        (SMALL.affine(), VideoError::AffineDepth),
        (SMALL.whole(), VideoError::TooLarge),
        (room(WIDE, TABLE, &[LAYER; 5]), VideoError::NoLayer),
        (
            room(tiles(Depth::Colors256, 257), TABLE, &[LAYER]).affine(),
            VideoError::TooManyTiles { count: 257, limit: 256 },
        ),
        (room(tiles(Depth::Colors256, 961), TABLE, &[LAYER; 2]), VideoError::BackgroundVram(2048)),
        (
            room(tiles(Depth::Colors16, 1024), TABLE, &[LAYER, OWN]),
            VideoError::BackgroundVram(897 * 32),
        ),
    ];
    let checksum = || {
        (0..32 * 1024).fold(0, |sum: u32, at| sum.rotate_left(1) ^ u32::from(VRAM.index(at).read()))
    };
    let before = checksum();
    for (data, error) in &REFUSED {
        assert_eq!(Room::load(&mut gba.display, data).err(), Some(*error));
    }
    assert_eq!(checksum(), before);
    static FULL: RoomData = room(tiles(Depth::Colors256, 960), TABLE, &[LAYER; 2]);
    Room::load(&mut gba.display, &FULL).map(drop).map_err(Error::from)
}

/// The sizes are the largest that the importer allows for two layers.
#[vblank::test]
fn two_sets_of_tiles_fill_vram_and_both_are_animated(mut gba: Gba) -> Result<(), Error> {
    const OWN: RoomLayer = LAYER.with_tiles(&tiles(Depth::Colors16, 896));
    static BOTH: RoomData = room(tiles(Depth::Colors16, 1024), TABLE, &[LAYER, OWN])
        .with_animations(&[TileAnimation::new(1, &[(&[7; 8], 1)])]);
    let mut room = Room::load(&mut gba.display, &BOTH)?;
    assert!(Tiles::new(&mut gba.display, Depth::Colors16, 1).is_err());
    room.animate()?;
    let firsts = [0, 1, 1024, 1025, 1919].map(|tile| VRAM.index(16 * tile).read());
    assert_eq!(firsts, [0x101, 7, 0x101, 7, 0x101]);
    Ok(())
}

#[vblank::test]
fn rooms_share_1024_changed_cells_and_give_them_back(mut gba: Gba) -> Result<(), Error> {
    let (mut first, mut second) =
        (Room::load(&mut gba.display, &SMALL)?, Room::load(&mut gba.display, &SMALL)?);
    let (one, corner) = (Metatile::new(1), vec2(0, 0));
    (0..1024).try_for_each(|n| first.set_cell(0, vec2(n % 64, n / 64), one))?;
    assert_eq!(second.set_cell(0, corner, one), Err(CellError::TooManyChanges));
    assert_eq!(
        [&first, &second].map(|room| room.cell(0, corner)),
        [Some(one), Some(Metatile::EMPTY)]
    );
    drop(first);
    second.set_cell(0, corner, one)?;
    assert_eq!(Room::load(&mut gba.display, &SMALL)?.cell(0, corner), Some(Metatile::EMPTY));
    assert_eq!((second.cell(0, corner), second.cell(0, vec2(66, 0))), (Some(one), None));
    Ok(())
}

#[vblank::test]
fn a_full_queue_refuses_a_cell_and_a_jump_until_the_commit(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &SMALL)?;
    gba.display.commit();
    let mut cells = (0..600).map(|n| vec2(n % 30, n / 30));
    let refused =
        cells.find(|&cell| room.set_cell(0, cell, Metatile::new(1)) == Err(CellError::QueueFull));
    assert_eq!(room.cell(0, refused.unwrap()), Some(Metatile::EMPTY));
    assert!(room.set_scroll(vec2(280, 0)).is_err());
    gba.display.commit();
    Ok(room.set_scroll(vec2(280, 0))?)
}

#[vblank::test(frames = 900)]
fn a_jump_of_any_length_fits_the_queue_beside_4_kib_of_tiles(mut gba: Gba) -> Result<(), Error> {
    const LONG: RoomLayer = RoomLayer::new(&[Metatile::EMPTY; 66 * 130]);
    static ROOMS: [RoomData; 2] = [
        room(tiles(Depth::Colors16, 128), TABLE, &[LONG; 4]),
        room(tiles(Depth::Colors256, 64), TABLE, &[LONG; 2]).affine(),
    ];
    for data in &ROOMS {
        gba.display.blank(Color::BLACK);
        let mut room = Room::load(&mut gba.display, data)?;
        for tiles in 0..60 {
            for x in [16 * tiles + 8, 24 * tiles + 8] {
                gba.display.commit();
                room.set_scroll(vec2(x, 200))?;
                room.tiles().write_static(0, &[0; 1024])?;
            }
        }
    }
    Ok(())
}
