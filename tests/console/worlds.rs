//! Worlds: where their maps lie, their doors, and what their rooms share.

use vblank::hw::mmio::VRAM;
use vblank::prelude::*;
use vblank::room::{Collision, Map, ObjectSprites, World};

static VALLEY: World = vblank::include_world!("tests/assets/world/valley.world", sprites);
const MEADOW: &Map = VALLEY.map("meadow").unwrap();
const LAKE: &Map = VALLEY.map("lake").unwrap();
const HUT: &Map = VALLEY.map("hut").unwrap();

fn locate(world: &World, from: &str, x: i32, y: i32) -> Option<(&'static str, Vec2<i32>)> {
    let place = world.locate(world.map(from)?, vec2(x, y))?;
    Some((place.map.name, place.position))
}

#[vblank::test]
fn the_maps_of_a_world_file_are_parts_of_one_room() {
    let facts = VALLEY.maps().iter().map(|map| (map.name, map.index, map.room_index, map.area));
    assert!(facts.eq([
        ("meadow", 0, 0, Rect::new(0, 0, 240, 160)),
        ("lake", 1, 0, Rect::new(240, 0, 240, 160)),
        ("wood", 2, 0, Rect::new(0, 160, 480, 160)),
        ("marsh", 3, 0, Rect::new(480, 160, 240, 160)),
        ("hut", 4, 1, Rect::new(0, 0, 240, 160)),
    ]));
    assert_eq!(LAKE.room.size(), vec2(720, 320));
    assert_eq!(LAKE.properties.text("song"), Some("waves"));
    assert_eq!(locate(&VALLEY, "meadow", 239, 0), Some(("meadow", vec2(239, 0))));
    assert_eq!(locate(&VALLEY, "meadow", 240, 0), Some(("lake", vec2(240, 0))));
    assert_eq!(locate(&VALLEY, "lake", 480, 159), None);
    assert_eq!(locate(&VALLEY, "hut", 240, 0), None);
}

static APART: World = vblank::include_world!("tests/assets/world/valley.world", apart);

#[vblank::test]
fn rooms_on_one_tileset_have_it_once_in_vram(mut gba: Gba) -> Result<(), Error> {
    const MARSH: &RoomData = APART.map("marsh").unwrap().room;
    const HUT: &RoomData = APART.map("hut").unwrap().room;
    let display = &mut gba.display;
    let marsh = Room::load(display, MARSH)?;
    // With no colour left, a room can be loaded only by sharing.
    while let Ok(colors) = Palette::load(display, Plane::Backgrounds, &[Color::RED; 16]) {
        core::mem::forget(colors);
    }
    assert!(Room::load(display, HUT).is_err());
    let hut = marsh.load_beside(display, HUT)?;
    display.commit();
    let marked = || VRAM.iter().filter(|at| at.read() == 0xFEDC).count();
    for room in [&marsh, &hut] {
        room.tiles().write(1, &[0xFEDC_FEDC; 8])?;
    }
    display.commit();
    assert_eq!(marked(), 16, "both have marked the same tile");
    drop(marsh);
    let _marsh = hut.replace(display, MARSH)?;
    display.commit();
    assert_eq!(marked(), 16, "it is not loaded again");
    Ok(())
}

#[vblank::test]
fn maps_that_are_apart_still_know_their_neighbours() {
    assert!(APART.maps().iter().all(|map| map.room_index == map.index));
    assert_eq!(locate(&APART, "meadow", 241, 9), Some(("lake", vec2(1, 9))));
    assert_eq!(locate(&APART, "wood", 300, -1), Some(("lake", vec2(60, 159))));
    assert_eq!(locate(&APART, "marsh", i32::MAX, i32::MIN), None);
}

#[vblank::test]
fn doors_lead_to_an_object_of_another_map() {
    let door = LAKE.object("door").unwrap();
    let inside = VALLEY.destination(door).unwrap();
    assert_eq!((inside.map.name, inside.position), ("hut", vec2(120, 128)));
    let outside = const { VALLEY.destination(HUT.object("exit").unwrap()).unwrap() };
    assert_eq!((outside.map.name, outside.position), ("lake", vec2(344, 56)));
    let porch = &LAKE.room.objects()[door.properties.object("porch").unwrap()];
    assert_eq!(outside.object, Some(porch));
    assert!(VALLEY.destination(porch).is_none() && MEADOW.object("door").is_none());
}

#[vblank::test]
fn a_body_crosses_a_border_and_hits_a_bush_beyond_it(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, MEADOW.room)?;
    let body = Rect::new(fixed!(200), fixed!(66), fixed!(10), fixed!(10));
    assert_eq!(room.move_box(body, vec2(fixed!(99), fixed!(0))).position.x, fixed!(262));
    let stump = const { HUT.room.metatile("stump").unwrap() };
    assert_eq!(MEADOW.room.metatile("stump"), Some(stump));
    room.set_cell(const { MEADOW.room.layer_index("Bushes").unwrap() }, vec2(17, 4), stump)?;
    assert_eq!(room.collision_at(vec2(272, 64)), Collision::Open);
    Ok(())
}

#[vblank::test]
fn a_tile_object_has_the_collision_shapes_of_its_tile() {
    assert_eq!(MEADOW.object("oak").unwrap().hitboxes(), [Rect::new(73, 62, 7, 8)]);
    assert_eq!(MEADOW.objects[2].hitboxes(), [Rect::new(128, 132, 7, 8)], "mirrored");
    assert_eq!(MEADOW.objects[4].hitboxes(), [Rect::new(200, 104, 12, 24)], "wide and turned");
    assert_eq!(LAKE.objects[2].hitboxes(), [Rect::new(282, 108, 12, 12)]);
    assert_eq!(LAKE.objects[0].hitboxes(), []);
}

#[vblank::test]
#[should_panic(expected = "the option `sprites`")]
fn pictures_that_were_not_asked_for_are_missed_aloud(mut gba: Gba) {
    static HUT: RoomData = include_room!("tests/assets/world/hut.tmx");
    let _ = ObjectSprites::load(&mut gba.display, &HUT);
}
