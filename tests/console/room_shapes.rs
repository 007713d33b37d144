//! An imported room with shapes, where the quick routines take turns with the general ones, and
//! cells that are kept.

use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::{CellError, Collision, KeptCells, Metatile, Movement};

use crate::made_rooms::{SCENERY, SOLID, room};

static DOWNS: RoomData = include_room!("examples/assets/slopes/downs.tmx", shapes);

/// The first solid pixel of a column, from `y` down.
fn top(room: &Room, x: i32, y: i32) -> i32 {
    (y..224).find(|&y| room.collision_at(vec2(x, y)) == Collision::Solid).unwrap()
}

#[vblank::test(frames = 900)]
fn a_walker_follows_the_hills_there_and_back(mut gba: Gba) -> Result<(), Error> {
    let room = Room::load(&mut gba.display, &DOWNS)?;
    // Flat, up 32 pixels in 64, flat, down 48 in 48, and flat.
    let hill = |x: i32| 176 - ((x - 79) / 2).clamp(0, 32) + (x - 176).clamp(0, 48);
    assert!((0..240).all(|x| top(&room, x, 130) == hill(x)));
    for speed in [fixed!(0.7), fixed!(3), fixed!(11)] {
        let mut body = Rect::<Fixed>::from(Rect::new(20, 162, 10, 14));
        let frames = (fixed!(208) / speed).floor();
        for frame in 0..2 * frames {
            let by = vec2(if frame < frames { speed } else { -speed }, fixed!(0.25));
            let moved = room.move_with(body, by, Movement::SIDE_VIEW);
            assert_eq!((moved.position.x, moved.floor), (body.x + by.x, true));
            body = Rect::at(moved.position, body.size());
            let columns = body.x.floor()..=(body.right() - Fixed::from_bits(1)).floor();
            assert_eq!(body.bottom(), columns.map(hill).min().unwrap().into());
        }
    }
    Ok(())
}

#[vblank::test(frames = 900)]
fn a_falling_box_lands_on_the_highest_pixel_under_it(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &DOWNS)?;
    // A slope that the game puts there, upside down, has a flat top.
    let slope = room.cell(1, vec2(37, 8)).unwrap();
    room.set_cell(1, vec2(2, 9), slope.flip_y(true))?;
    assert_eq!([33, 46].map(|x| top(&room, x, 130)), [144, 144]);
    assert_eq!([33, 46].map(|x| top(&room, x, 152)), [176, 152]);
    let mut rng = Rng::new(4);
    for _ in 0..60 {
        let (x, width, speed) = (rng.range(0..310), rng.range(1..20), rng.range(1..40));
        let mut body = Rect::<Fixed>::from(Rect::new(x, 120, width, 6));
        for _ in 0..80 / speed + 1 {
            body.y = room.move_box(body, vec2(0, speed).into()).position.y;
        }
        let highest = (x..x + width).map(|x| top(&room, x, 126)).min().unwrap();
        assert_eq!(body.bottom(), highest.into(), "{width} wide at {x}");
    }
    Ok(())
}

static FIRST: RoomData = room(2, 2, 2);
static SECOND: RoomData = room(1, 1, 1);

#[vblank::test]
fn kept_cells_come_back_to_their_own_room(mut gba: Gba) -> Result<(), Error> {
    let mut kept = KeptCells::<3>::new();
    let (here, there) = (vec2(3, 4), vec2(63, 47));
    let (wall, flower) = (SOLID.flip_y(true), SCENERY.flip_y(true));
    let mut first = Room::load(&mut gba.display, &FIRST)?;
    let mut second = Room::load(&mut gba.display, &SECOND)?;
    let original = first.cell(1, there).unwrap();
    kept.set_cell(8191, &mut first, 0, here, flower)?;
    kept.set_cell(8191, &mut first, 0, here, wall)?;
    kept.set_cell(8191, &mut first, 1, there, flower)?;
    second.set_cell(0, here, flower)?;
    kept.store(2, &second)?;

    // It is full, and a refusal changes neither it nor the room.
    assert_eq!(kept.set_cell(8191, &mut first, 0, there, wall), Err(CellError::TooManyKept));
    second.set_cell(0, there, wall)?;
    assert_eq!(kept.store(2, &second), Err(CellError::TooManyKept));
    assert_eq!((kept.len(), first.cell(0, there)), (3, Some(original)));
    kept.set_cell(8191, &mut first, 1, there, original)?;
    kept.store(2, &second)?;
    drop((first, second));

    let mut first = Room::load(&mut gba.display, &FIRST)?;
    kept.restore(8191, &mut first)?;
    assert_eq!([first.cell(0, here), first.cell(0, there)], [Some(wall), Some(original)]);
    assert_eq!(first.collision_at(here * 16), Collision::Solid);
    kept.forget(8191);
    let mut second = Room::load(&mut gba.display, &SECOND)?;
    kept.restore(2, &mut second)?;
    assert_eq!([second.cell(0, here), second.cell(0, there)], [Some(flower), Some(wall)]);
    kept.forget(2);
    assert!(kept.is_empty());
    Ok(())
}

#[vblank::test]
fn a_kept_cell_that_the_room_lacks_is_reported_and_spoils_no_other(
    mut gba: Gba,
) -> Result<(), Error> {
    let mut kept = KeptCells::<9>::new();
    let mut downs = Room::load(&mut gba.display, &DOWNS)?;
    kept.set_cell(0, &mut downs, 1, vec2(0, 0), Metatile::new(1))?;
    kept.set_cell(0, &mut downs, 0, vec2(1, 0), Metatile::new(9))?;
    kept.set_cell(0, &mut downs, 0, vec2(2, 0), SOLID.flip_y(true))?;
    let mut other = Room::load(&mut gba.display, &SECOND)?;
    assert_eq!(kept.restore(0, &mut other), Err(CellError::NotInRoom));
    assert_eq!(other.cell(0, vec2(2, 0)), Some(SOLID.flip_y(true)));
    Ok(())
}
