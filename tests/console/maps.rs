//! Maps as Tiled means them: classes, and objects that are turned, shifted or hidden.

use vblank::prelude::*;
use vblank::room::{Collision, Value};

#[vblank::test]
fn tiles_and_objects_have_the_defaults_of_their_class(mut gba: Gba) -> Result<(), Error> {
    // The classes are in game.tiled-project, beside the map.
    static MAP: RoomData = include_room!("tests/assets/rooms/classes/class_defaults.tmx");
    assert_eq!(MAP.object("bat").unwrap().properties.get("hp"), Some(Value::Int(3)));
    assert_eq!(Room::load(&mut gba.display, &MAP)?.collision_at(vec2(1, 1)), Collision::Solid);
    Ok(())
}

#[vblank::test]
fn a_class_property_is_the_same_from_json_as_from_xml() {
    static XML: RoomData = include_room!("tests/assets/rooms/classes/class_members.tmx");
    static JSON: RoomData = include_room!("tests/assets/rooms/classes/class_members.tmj");
    assert_eq!(JSON.objects()[0].properties, XML.objects()[0].properties);
}

#[vblank::test]
fn a_turned_object_has_its_centre_where_tiled_draws_it() {
    static MAP: RoomData = include_room!("tests/assets/rooms/classes/objects.tmx");
    assert_eq!(MAP.object("turned").unwrap().center(), vec2(24, 28));
    assert_eq!(MAP.object("turned_tile").unwrap().center(), vec2(36, 36));
}

#[vblank::test]
fn a_tile_object_takes_the_offset_of_its_tileset() {
    static MAP: RoomData = include_room!("tests/assets/rooms/classes/tile_offset.tmx");
    assert_eq!(MAP.object("shifted").unwrap().area.x, 4);
}

#[vblank::test]
fn a_game_can_tell_that_an_object_is_hidden_and_where_a_turned_one_lies() {
    static MAP: RoomData = include_room!("tests/assets/rooms/classes/objects.tmx");
    assert!(MAP.objects().iter().map(|object| object.visible).eq([true, true, false]));
    let turned = MAP.object("turned").unwrap();
    assert_eq!(turned.area, Rect::new(32, 32, 16, 8));
    assert_eq!(turned.bounds(), Rect::new(16, 24, 16, 8));
}
