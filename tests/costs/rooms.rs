//! No cliffs: a small change to a room, a body or a move makes a small change to its cycles.

use core::hint::black_box;

use vblank::hw::timer::Stopwatch;
use vblank::prelude::*;
use vblank::room::{Metatile, Movement, Obstacle};

use crate::made_rooms::*;

/// The first is what the others are compared with.
static SIZES: [RoomData; 5] =
    [room(2, 2, 1), room(1, 1, 1), room(1, 2, 1), room(3, 3, 1), room(4, 4, 1)];
static FOUR_LAYERS: RoomData = room(2, 2, 4);

/// The cycles of `work` just after a commit, so that no interrupt comes in a short one.
fn cycles(gba: &mut Gba, work: impl FnOnce(&mut Display)) -> u32 {
    gba.display.commit();
    let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    work(&mut gba.display);
    watch.cycles()
}

#[track_caller]
fn assert_within(tenths: u32, cost: u32, base: u32, what: impl core::fmt::Debug) {
    assert!(10 * cost <= tenths * base, "{what:?}: {cost} cycles against {base}");
}

const BODIES: i32 = 64;

/// Bodies all over the top left of the room, each moved and asked what it stands in.
#[inline(always)]
fn walk(room: &Room, size: Vec2<i32>, speed: Vec2<i32>) {
    let (size, speed) = (Vec2::<Fixed>::from(size), Vec2::<Fixed>::from(speed));
    let mut n = 0;
    while n < BODIES {
        let corner = Vec2::<Fixed>::from(vec2(40 + n % 8 * 29, 40 + n / 8 * 23));
        black_box(room.move_box(Rect::at(corner, size), speed));
        n += 1;
    }
}

#[inline(never)]
fn walk_in_rom(room: &Room, size: Vec2<i32>, speed: Vec2<i32>) {
    walk(room, size, speed);
}

#[vblank::iwram]
fn walk_in_iwram(room: &Room, size: Vec2<i32>, speed: Vec2<i32>) {
    walk(room, size, speed);
}

#[inline(never)]
fn touch(room: &Room, size: Vec2<i32>) {
    for n in 0..BODIES {
        let corner = vec2(40 + n % 8 * 29, 40 + n / 8 * 23);
        black_box(room.touching(Rect::at(corner, size)).next());
    }
}

const BODY: Vec2<i32> = vec2(12, 14);
const SPEED: Vec2<i32> = vec2(2, 4);

#[vblank::test(frames = 300)]
fn moving_costs_alike_for_any_cells_bodies_and_speeds(mut gba: Gba) -> Result<(), Error> {
    for walk in [walk_in_rom, walk_in_iwram] {
        let mut base = None;
        for data in SIZES.iter().chain([&FOUR_LAYERS]) {
            gba.display.blank(Color::BLACK);
            let room = Room::load(&mut gba.display, data)?;
            let mut cost = |size, speed| cycles(&mut gba, |_| walk(&room, size, speed)) / 64;
            let usual = cost(BODY, SPEED);
            assert!(usual < 330, "{usual} cycles a body");
            assert_within(14, usual, *base.get_or_insert(usual), data.cell_size());
            for size in [vec2(0, 0), vec2(33, 47)] {
                assert_within(14, cost(size, SPEED), usual, size);
            }
            // A move is made in steps of 8 pixels.
            for (tenths, speed) in [(15, vec2(-8, 8)), (35, vec2(9, 9)), (35, vec2(0, -16))] {
                assert_within(tenths, cost(BODY, speed), usual, speed);
            }
            assert_within(60, cost(BODY, vec2(30, -25)), usual, "four steps");
        }
    }
    Ok(())
}

/// The mean cycles of a frame of scrolling to and fro.
fn scrolling(gba: &mut Gba, room: &mut Room, speed: Vec2<i32>) -> u32 {
    room.set_scroll(vec2(0, 0)).unwrap();
    let steps = (1..=8).chain((0..8).rev());
    steps.map(|step| cycles(gba, |_| room.set_scroll(speed * step).unwrap())).sum::<u32>() / 16
}

#[vblank::test(frames = 700)]
fn scrolling_and_loading_cost_alike_for_any_cells(mut gba: Gba) -> Result<(), Error> {
    let mut base = None;
    for data in &SIZES {
        let mut room = None;
        let load = cycles(&mut gba, |display| room = Room::load(display, data).ok());
        let room = &mut room.unwrap();
        let speeds = [vec2(8, 8), vec2(16, 16), vec2(32, 25)];
        let [usual, fast, faster] = speeds.map(|speed| scrolling(&mut gba, room, speed));
        let (base_load, base_usual) = *base.get_or_insert((load, usual));
        assert_within(25, load, base_load, ("load", data.cell_size()));
        assert_within(15, usual, base_usual, ("scroll", data.cell_size()));
        // Past 8 pixels a frame, columns go through the queue.
        assert_within(45, fast, usual, "16 pixels");
        assert_within(20, faster, fast, "32 pixels");
    }
    gba.display.commit();
    let mut room = Room::load(&mut gba.display, &FOUR_LAYERS)?;
    assert_within(40, scrolling(&mut gba, &mut room, vec2(8, 8)), base.unwrap().1, "four layers");
    Ok(())
}

#[vblank::test(frames = 900)]
fn nothing_slows_down_as_cells_change(mut gba: Gba) -> Result<(), Error> {
    for data in &SIZES[..2] {
        gba.display.blank(Color::BLACK);
        let mut room = Room::load(&mut gba.display, data)?;
        // Flips change no terrain, so every measure has the same work to do.
        let flip = |room: &mut Room, cell| {
            let metatile: Metatile = room.cell(0, cell).unwrap();
            room.set_cell(0, cell, metatile.flip_y(true)).unwrap();
        };
        let measure = |gba: &mut Gba, room: &mut Room| {
            let moving = cycles(gba, |_| walk_in_rom(room, BODY, SPEED));
            let touching = cycles(gba, |_| touch(room, BODY));
            let scrolling = scrolling(gba, room, vec2(8, 8));
            let block = |room: &mut Room| (0..25).for_each(|n| flip(room, vec2(n % 5, n / 5)));
            let changing = cycles(gba, |_| block(room)) + cycles(gba, |_| block(room));
            [moving / 64, touching / 64, scrolling, changing / 50]
        };
        let none = measure(&mut gba, &mut room);
        gba.display.blank(Color::BLACK);
        (0..990).for_each(|n| flip(&mut room, vec2(n % 45, n / 45)));
        let many = measure(&mut gba, &mut room);
        let bounds = [("moving", 14), ("touching", 16), ("scrolling", 27), ("changing", 12)];
        for (((what, tenths), many), none) in bounds.into_iter().zip(many).zip(none) {
            assert_within(tenths, many, none, what);
        }
        // With room for the dev profile's overflow checks.
        assert!(many[3] < 4000, "{} cycles a cell", many[3]);
    }
    Ok(())
}

#[vblank::test]
fn a_character_costs_little_except_on_a_slope(mut gba: Gba) -> Result<(), Error> {
    static DOWNS: RoomData = include_room!("examples/assets/slopes/downs.tmx", shapes);
    let room = Room::load(&mut gba.display, &DOWNS)?;
    let mut cost = |x, y, movement: Movement| {
        let body = black_box(Rect::<Fixed>::from(Rect::new(x, y, 10, 14)));
        let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
        assert!(room.move_with(body, vec2(fixed!(1.5), fixed!(0.25)), movement).floor);
        watch.cycles()
    };
    let far = [Obstacle::solid(Rect::new(500, 0, 8, 8)); 16];
    let near = [Obstacle::solid(Rect::new(30, 150, 16, 12))];
    let costs = [
        cost(30, 162, Movement::SIDE_VIEW),
        cost(30, 162, Movement::SIDE_VIEW.among(&far)),
        cost(30, 162, Movement::SIDE_VIEW.among(&near)),
        cost(110, 142, Movement::SIDE_VIEW),
    ];
    // With room for the dev profile's overflow checks.
    assert!(
        costs.iter().zip([1050, 1550, 5500, 10_000]).all(|(&cost, most)| cost < most),
        "{costs:?}"
    );
    Ok(())
}
