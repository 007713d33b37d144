//! The quick routines of rooms against the general ones, and rooms at the edges of their use.

use vblank::hw::mmio::{BG0CNT, VRAM};
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::{Collision, Metatile, TileAnimation};

use crate::made_rooms::*;

/// The rooms without tables take the paths that the host's tests check against models.
static TWINS: [[RoomData; 2]; 4] = [
    [room(1, 1, 2), room_without_tables(1, 1)],
    [room(2, 2, 2), room_without_tables(2, 2)],
    [room(3, 5, 2), room_without_tables(3, 5)],
    [room(4, 1, 2), room_without_tables(4, 1)],
];

fn bits(x: i32, y: i32) -> Vec2<Fixed> {
    vec2(Fixed::from_bits(x), Fixed::from_bits(y))
}

#[vblank::test(frames = 600)]
fn quick_collision_agrees_with_the_layers_as_cells_change(mut gba: Gba) -> Result<(), Error> {
    let mut rng = Rng::new(7);
    for [quick, plain] in &TWINS {
        let mut quick = Room::load(&mut gba.display, quick)?;
        let mut plain = Room::load(&mut gba.display, plain)?;
        let (cell, mut stopped) = (quick.data().cell_size(), 0);
        for round in 0..400 {
            // Around the bottom right corner, and then the top left.
            let first = if round % 2 == 0 { vec2(COLUMNS - 7, ROWS - 7) } else { vec2(0, 0) };
            if round >= 100 {
                let place = first + vec2(rng.range(0..7), rng.range(0..7));
                let layer = rng.range(0..2) as usize;
                let metatile = Metatile::new(rng.range(0..KINDS.into()) as u16);
                quick.set_cell(layer, place, metatile)?;
                plain.set_cell(layer, place, metatile)?;
            }
            // Half of the bodies lie on whole pixels, where an error of one shows.
            let grain = if round & 2 == 0 { !255 } else { !0 };
            let mut place = |first, side: i32| 256 * side * first + rng.range(-999..1792 * side);
            let corner = bits(place(first.x, cell.x) & grain, place(first.y, cell.y) & grain);
            let size = bits(rng.range(-99..9000) & grain, rng.range(-99..9000) & grain);
            let most = if round % 5 == 0 { 9000 } else { 2100 };
            let by = bits(rng.range(-most..most) & grain, rng.range(-most..most) & grain);
            let moved = quick.move_box(Rect::at(corner, size), by);
            assert_eq!(moved, plain.move_box(Rect::at(corner, size), by), "{corner} {size} {by}");
            stopped += u32::from(moved.position != corner + by);
            let area = Rect::at(corner.floor(), size.floor());
            assert!(quick.touching(area).eq(plain.touching(area)), "{area:?}");
            assert_eq!(quick.collision_at(corner.floor()), plain.collision_at(corner.floor()));
            assert_eq!(quick.kind_at(corner.floor()), plain.kind_at(corner.floor()));
        }
        assert!(stopped > 30);
    }
    Ok(())
}

#[vblank::test(frames = 900)]
fn ready_made_entries_paint_as_their_metatiles_do(mut gba: Gba) -> Result<(), Error> {
    let palette = Palette::load_at(&mut gba.display, Plane::Backgrounds, 0, &[Color::BLACK; 32])?;
    let mut load = |data| Room::load_with(&mut gba.display, data, &palette);
    let mut rooms = [load(&TWINS[0][0])?, load(&TWINS[0][1])?];
    let (mut rng, mut at) = (Rng::new(8), vec2(0, 0));
    for round in 0..120 {
        let most = [8, 8, 8, 20, 150][round % 5];
        at += vec2(rng.range(-most..=most), rng.range(-most..=most));
        at = vec2(at.x.clamp(-30, 300), at.y.clamp(-30, 260));
        let cell = vec2(at.x / 8 + rng.range(4..26), at.y / 8 + rng.range(4..15));
        let metatile = Metatile::new(rng.range(0..5) as u16).flip_y(round % 3 == 0).bank(1);
        for room in &mut rooms {
            room.set_scroll(at)?;
            if round >= 50 {
                room.set_cell(1, cell, metatile)?;
            }
        }
        gba.display.commit();
        // Each room has two backgrounds, and the second room's tiles follow the first's.
        let map = |layer: usize| {
            // SAFETY: the control registers of the backgrounds follow each other.
            1024 * usize::from(unsafe { BG0CNT.add(layer) }.read().screenblock())
        };
        let (quick, plain) = (map(0), map(2));
        for (x, y) in (0..21).flat_map(|y| (0..31).map(move |x| (x, y))) {
            let place = (((at.y >> 3) + y) & 31) as usize * 32 + (((at.x >> 3) + x) & 31) as usize;
            let entry = |map| VRAM.index(map + place).read();
            assert_eq!(entry(quick) + 80, entry(plain), "{x}, {y} from {at}");
        }
    }
    Ok(())
}

#[vblank::test]
fn extreme_positions_and_areas_are_outside_the_room(mut gba: Gba) -> Result<(), Error> {
    let data = &TWINS[1][0];
    let mut room = Room::load(&mut gba.display, data)?;
    let (min, max) = (i32::MIN, i32::MAX);
    for far in [vec2(min, 0), vec2(0, max), vec2(max, min), vec2(1 << 24, 0), vec2(0, 1 << 28)] {
        room.set_scroll(far)?;
        gba.display.commit();
        let map = 1024 * usize::from(BG0CNT.read().screenblock());
        let blank = (0..1024).filter(|place| VRAM.index(map + place).read() & 0x3FF == 0).count();
        assert!(blank >= 31 * 21, "{far}");
        assert_eq!((room.collision_at(far), room.kind_at(far)), (Collision::Open, ""));
        assert_eq!(room.touching(Rect::at(far, vec2(9, 9))).count(), 0);
        assert_eq!(room.cell(0, far), None);
    }
    let all = GROUND.iter().filter(|cell| cell.to_bits() % 4 != 0).count();
    assert_eq!(room.touching(Rect::new(-5, -5, max, max)).count(), all);
    assert_eq!(room.touching(Rect::new(5, 5, max, max)).count(), all);
    assert_eq!(room.touching(Rect::new(5, 5, min, 9)).count(), 0);
    assert_eq!(data.cell_area(vec2(max, min)).position(), vec2(max, min));

    let end = |corner, size, by| room.move_box(Rect::at(corner, size), by).position;
    assert_eq!(end(bits(max, min), bits(max, max), bits(9, -9)), bits(max, min));
    assert_eq!(end(bits(min, min), bits(1, 1), bits(max, 5)), bits(-1, min + 5));
    assert_eq!(end(bits(max, 0), bits(1, max), bits(min, 0)).x, Fixed::from(16 * COLUMNS));
    Ok(())
}

#[vblank::test]
fn no_entry_of_a_ring_is_its_former_owners(mut gba: Gba) -> Result<(), Error> {
    const STALE: u16 = 0x5151;
    let is_clean = |map: usize| (0..1024).all(|place| VRAM.index(map + place).read() != STALE);
    (0..32 * 1024).for_each(|place| VRAM.index(place).write(STALE));
    let mut room = Room::load(&mut gba.display, &TWINS[1][0])?;
    gba.display.commit();
    let map = 1024 * usize::from(BG0CNT.read().screenblock());
    assert!(is_clean(map));
    // Nor is anything left over from what went through the queue before.
    room.tiles().write(0, &[u32::from(STALE) * 0x1_0001; 640])?;
    gba.display.commit();
    room.set_scroll(vec2(400, 300))?;
    gba.display.commit();
    assert!(is_clean(map));
    Ok(())
}

#[vblank::test]
fn a_later_scroll_takes_back_the_queue_space_of_earlier_ones(mut gba: Gba) -> Result<(), Error> {
    static FOUR: RoomData = room(2, 2, 4);
    let mut room = Room::load(&mut gba.display, &FOUR)?;
    gba.display.commit();
    room.set_scroll(vec2(256, 256))?;
    let one_jump = gba.display.queue_load();
    for jump in 0..9 {
        room.set_scroll(vec2(256 * (jump % 3), 512))?;
        assert_eq!(gba.display.queue_load(), one_jump);
    }
    room.set_scroll(vec2(0, 0))?;
    assert_eq!(gba.display.queue_load(), 0);
    Ok(())
}

#[vblank::test]
fn a_refused_scroll_moves_no_layer(mut gba: Gba) -> Result<(), Error> {
    use vblank::room::RoomLayer;
    const SLOW: RoomLayer = RoomLayer::new(&GROUND).with_parallax(vec2(fixed!(0.125), fixed!(1)));
    static BOTH: RoomData = plain_room(2, 2, &[RoomLayer::new(&GROUND), SLOW]);
    let mut room = Room::load(&mut gba.display, &BOTH)?;
    gba.display.commit();
    while room.tiles().write_static(0, &[0; 8]).is_ok() {}
    assert!(room.set_scroll(vec2(64, 0)).is_err());
    gba.display.commit();
    // Had the slow layer stayed moved, its first column would be taken for a spare one.
    room.set_scroll(vec2(0, 0))?;
    assert_eq!(gba.display.queue_load(), 0);
    let map = 1024 * usize::from(BG0CNT.read().screenblock());
    let first = GROUND[0].to_bits();
    assert_eq!(VRAM.index(map).read() & 0x3FF, 4 * (first & 15) + (first >> 14));
    Ok(())
}

#[vblank::test]
fn animations_that_overfill_one_commit_go_on_in_the_next(mut gba: Gba) -> Result<(), Error> {
    static BUSY: RoomData =
        room(2, 2, 1).with_animations(&[TileAnimation::new(1, &[(&[7; 8], 9)]); 300]);
    let mut room = Room::load(&mut gba.display, &BUSY)?;
    gba.display.commit();
    assert!(room.animate().is_err());
    gba.display.commit();
    Ok(room.animate()?)
}
