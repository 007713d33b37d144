use vblank::prelude::*;

static A: RoomData = include_room!("tests/assets/rooms/none.tmx"); //~ tests/assets/rooms/none.tmx is not there
static B: RoomData = include_room!("tests/assets/rooms/cellar.png"); //~ is a PNG image, not a map
static C: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Wall"); //~ cellar.tmx has no layer or group of layers called "Wall"
static D: RoomData = include_room!("tests/assets/rooms/cellar.tmx", affine); //~ with the option `merge = "Walls"`
static E: RoomData = include_room!("tests/assets/rooms/cellar.tmx", hole); //~ hole
