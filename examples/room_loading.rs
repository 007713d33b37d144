//! Four kinds of room, each from a Tiled map. A loads the next, and the pad scrolls.
//!
//! A room is built of metatiles, blocks of 8×8 tiles as large as the map's cells. The screen is
//! blank while one loads, so no frame shows parts of two.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;

static ROOMS: [RoomData; 4] = [
    // Two layers of 2×2 metatiles, flipped every way, in one bank of 16 colours.
    include_room!("examples/assets/room_loading/cave.tmx"),
    // One palette of 256 colours.
    include_room!("examples/assets/room_loading/chapel.tmx", colors = 256),
    // Metatiles of 2×3. It is not streamed, so its 64 tiles across take two screenblocks a layer.
    include_room!("examples/assets/room_loading/canal.tmx", whole),
    // Metatiles of 3×3, in a map of bytes that VRAM takes only in pairs.
    include_room!("examples/assets/room_loading/lava.tmx", affine),
];

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    for (number, data) in ROOMS.iter().enumerate().cycle() {
        // The previous room has been dropped. Its VRAM is free once it is off the screen.
        gba.display.blank(Color::BLACK);
        let mut room = Room::load(&mut gba.display, data)?;
        info!("room {number}");

        let mut camera = Camera::new(data.size());
        camera.center_on(data.size() / 2);
        loop {
            room.set_scroll(camera.position())?;
            gba.display.commit();

            let keys = gba.keys.poll();
            if keys.pressed(Key::A) {
                break;
            }
            camera.move_by(keys.direction() * 2);
        }
    }
    Ok(())
}
