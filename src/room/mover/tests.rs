//! Shapes, slopes, corners and obstacles, against models that know only pixels.

use proptest::prelude::*;

use super::*;
use crate::math::{Rng, vec2};
use crate::room::changes::Changes;
use crate::room::{Collision, Metatile, Metatiles, Properties, RoomData, RoomLayer, Terrain};
use crate::video::{Cell, Depth, Pixels, TileData};

/// A room of one layer in which exactly the pixels of `is_set` collide. Each cell is stored under
/// random flips, and some are put there by changing the cell.
fn grid(
    cell: Vec2<i32>,
    size: Vec2<i32>,
    collision: Collision,
    is_set: &dyn Fn(i32, i32) -> bool,
) -> Grid {
    let mut rng = Rng::new((cell.x + size.x) as u32);
    let mut terrain = vec![None];
    let (mut cells, mut codes, mut changed) = (Vec::new(), Vec::new(), Vec::new());
    for place in (0..size.x * size.y).map(|n| vec2(n % size.x, n / size.x)) {
        let (flip_x, flip_y) = (rng.range(0..2) == 0, rng.range(0..2) == 0);
        let stored = |x: i32, y: i32| {
            let x = if flip_x { cell.x - 1 - x } else { x };
            let y = if flip_y { cell.y - 1 - y } else { y };
            is_set(place.x * cell.x + x, place.y * cell.y + y)
        };
        let columns = (0..cell.x).map(|x| (0..cell.y).map(|y| stored(x, y)).collect::<Vec<_>>());
        let rows = (0..cell.y).map(|y| (0..cell.x).map(|x| stored(x, y)).collect());
        let lines: Vec<_> = columns.chain(rows).collect();
        let word =
            |bits: &[bool]| (0..).zip(bits).map(|(n, &bit)| u32::from(bit) << n).sum::<u32>();
        let mask: Vec<_> = lines.iter().flat_map(|line| line.chunks(32).map(word)).collect();
        let whole = Terrain::new(Some(collision), "", Properties::new(&[]));
        let (own, code) = match lines.concat() {
            bits if !bits.contains(&true) => (None, Code::NOTHING),
            bits if bits.contains(&false) => (Some(whole.with_mask(mask.leak())), Code::SHAPED),
            _ if collision == Collision::Solid => (Some(whole), Code::SOLID),
            _ => (Some(whole), Code::ONE_WAY),
        };
        let metatile = Metatile::new(terrain.len() as u16).flip_x(flip_x).flip_y(flip_y);
        terrain.push(own.map(|own| &*Box::leak(Box::new(own))));
        let is_change = rng.range(0..4) == 0;
        changed.extend(is_change.then_some((place, metatile)));
        cells.push(if is_change { Metatile::EMPTY } else { metatile });
        codes.push(if is_change { Code::NOTHING.0 } else { code.0 });
    }
    let table = vec![Cell::new(0); terrain.len() * (cell.x * cell.y / 64) as usize];
    let data = RoomData::new(
        TileData::new(Depth::Colors16, Pixels::new(&[0; 8])),
        &[],
        Metatiles::new(cell / 8, table.leak()),
        size.x as usize,
        vec![RoomLayer::new(cells.leak())].leak(),
    );
    let data = data.with_terrain(terrain.leak()).with_codes(codes.leak()).with_masks();
    let mut grid = Grid::new(Box::leak(Box::new(data)), 0);
    let changes = Box::leak(Box::new(Changes::new()));
    for (place, metatile) in changed {
        grid.set(changes, 0, place, metatile).unwrap();
    }
    grid
}

fn solid(size: Vec2<i32>, is_set: &dyn Fn(i32, i32) -> bool) -> Grid {
    grid(vec2(16, 16), size / 16, Collision::Solid, is_set)
}

/// Moves `body`, which is in 256ths of a pixel as `by` is.
fn step(grid: &Grid, body: &mut Rect<i32>, by: (i32, i32), movement: Movement) -> Moved {
    let area = Rect::at(body.position().map(Fixed::from_bits), body.size().map(Fixed::from_bits));
    let moved = grid.move_with(area, vec2(by.0, by.1).map(Fixed::from_bits), movement);
    *body = Rect::at(moved.position.map(Fixed::to_bits), body.size());
    moved
}

fn pixels(x: i32, y: i32, width: i32, height: i32) -> Rect<i32> {
    Rect::new(256 * x, 256 * y, 256 * width, 256 * height)
}

fn obstacle(area: Rect<i32>) -> Obstacle {
    Obstacle::solid(Rect::at(
        area.position().map(Fixed::from_bits),
        area.size().map(Fixed::from_bits),
    ))
}

fn overlaps(body: Rect<i32>, is_set: &dyn Fn(i32, i32) -> bool) -> bool {
    let mut columns = body.x >> 8..=(body.right() - 1) >> 8;
    columns.any(|x| (body.y >> 8..=(body.bottom() - 1) >> 8).any(|y| is_set(x, y)))
}

const ROCKS: Vec2<i32> = vec2(120, 120);

/// Specks, boxes and diamonds, of which some fill whole cells.
fn rocks(seed: u32) -> impl Fn(i32, i32) -> bool {
    let mut rng = Rng::new(seed);
    let mut rock =
        |n: i32| (rng.range(0..ROCKS.x), rng.range(0..ROCKS.y), rng.range(0..3 + n), n % 2);
    let rocks: Vec<_> = (0..14).map(&mut rock).collect();
    let is_set = |x: i32, y: i32| {
        rocks.iter().any(|&(at_x, at_y, reach, is_box)| {
            let (dx, dy) = ((x - at_x).abs(), (y - at_y).abs());
            reach >= if is_box == 1 { dx.max(dy) } else { dx + dy }
        })
    };
    let all: Vec<_> = (0..ROCKS.x * ROCKS.y).map(|n| is_set(n % ROCKS.x, n / ROCKS.x)).collect();
    move |x, y| Rect::at(vec2(0, 0), ROCKS).contains(vec2(x, y)) && all[(y * ROCKS.x + x) as usize]
}

fn cell_sizes() -> impl Strategy<Value = Vec2<i32>> {
    proptest::sample::select(vec![vec2(8, 8), vec2(24, 8), vec2(40, 24), vec2(8, 120)])
}

fn free_body(rng: &mut Rng, is_set: &dyn Fn(i32, i32) -> bool) -> Rect<i32> {
    loop {
        let [x, y] = [(); 2].map(|()| 64 * rng.range(-40..500));
        let body = Rect::new(x, y, 64 * rng.range(1..150), 64 * rng.range(1..70));
        if !overlaps(body, is_set) {
            return body;
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..crate::seeded() })]

    /// In quarters of a pixel, so that the model can creep.
    #[test]
    fn a_box_stops_at_the_first_pixel_in_its_way(seed: u32, cell in cell_sizes()) {
        let (is_set, mut rng) = (rocks(seed), Rng::new(seed));
        let grid = grid(cell, vec2(ROCKS.x / cell.x, ROCKS.y / cell.y), Collision::Solid, &is_set);
        for direction in [vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1)].repeat(4) {
            let (start, steps) = (free_body(&mut rng, &is_set), rng.range(1..250));
            let is_free = |step: &i32| !overlaps(start.translate(direction * 64 * *step), &is_set);
            let taken = (1..=steps).take_while(is_free).count() as i32;
            let mut body = Body { start: [start.x, start.y], len: [start.width, start.height] };
            let stops = grid.sweep(&mut body, direction.x * 64 * steps, direction.y * 64 * steps);
            prop_assert_eq!(vec2(body.start[X], body.start[Y]), start.position() + direction * 64 * taken);
            prop_assert_eq!(stops != Stops::default(), taken < steps);
        }
        for pixel in (0..ROCKS.x * ROCKS.y).step_by(7).map(|n| vec2(n % ROCKS.x, n / ROCKS.x)) {
            prop_assert_eq!(grid.collision_at(pixel) == Collision::Solid, is_set(pixel.x, pixel.y));
        }
    }

    #[test]
    fn no_movement_enters_a_pixel_or_an_obstacle_or_strays(
        seed: u32,
        cell in cell_sizes(),
        base in proptest::sample::select(&[Movement::SIDE_VIEW, Movement::TOP_DOWN][..]),
        corner in 0..6_u8,
    ) {
        let (is_set, mut rng) = (rocks(seed), Rng::new(seed));
        let grid = grid(cell, vec2(ROCKS.x / cell.x, ROCKS.y / cell.y), Collision::Solid, &is_set);
        let mut body = free_body(&mut rng, &is_set);
        let boxes = [(); 5].map(|()| free_body(&mut rng, &is_set).translate(vec2(17, 3)));
        let boxes: Vec<_> = boxes.into_iter().filter(|other| !other.overlaps(body)).collect();
        let obstacles: Vec<_> = boxes.iter().copied().map(obstacle).collect();
        for _ in 0..60 {
            let most = [300, 900, 6000][rng.range(0..3) as usize];
            let inwards = (ROCKS * 128 - body.center()) / 40;
            let [dx, dy] = [inwards.x, inwards.y].map(|pull| (rng.range(-most..most) + pull) * rng.range(0..4).min(1));
            let before = body;
            let moved = step(&grid, &mut body, (dx, dy), base.around_corners(corner).among(&obstacles));
            prop_assert!(!overlaps(body, &is_set) && boxes.iter().all(|other| !other.overlaps(body)));
            let change = body.position() - before.position();
            let most = (dx.abs() + dy.abs() + 512) * i32::from(corner.max(1));
            prop_assert!(change.x.abs() <= most && change.y.abs() <= most);
            if base.view == View::Side && corner == 0 {
                prop_assert_eq!(change.x == dx, !moved.left && !moved.right);
            }
            prop_assert!(moved.hit.is_none() || moved.left || moved.right || moved.floor || moved.ceiling);
        }
    }

    /// The model: a body rests on the highest column under it.
    #[test]
    fn a_walker_keeps_its_speed_and_never_leaves_the_hills(
        seed: u32,
        cell in cell_sizes(),
        (width, height) in (1..5000_i32, 1..5000_i32),
        speed in prop_oneof![30..700_i32, 700..5000_i32],
        gravity in proptest::sample::select(&[0, 64, 900][..]),
        is_one_way: bool,
    ) {
        let (mut rng, mut tops) = (Rng::new(seed), vec![60]);
        while tops.len() < 240 {
            let (run, rise) = (rng.range(1..5), rng.range(-1..=1));
            for x in 0..rng.range(4..30) {
                tops.push((tops[tops.len() - 1] + rise * i32::from(x % run == 0)).clamp(25, 110));
            }
        }
        let collision = if is_one_way { Collision::OneWay } else { Collision::Solid };
        let is_set = |x: i32, y: i32| y >= tops[x as usize];
        let grid = grid(cell, vec2(240 / cell.x, 120 / cell.y), collision, &is_set);
        let rest = |x: i32| 256 * tops[(x >> 8) as usize..=((x + width - 1) >> 8) as usize].iter().min().unwrap();
        let mut body = Rect::new(0, rest(0) - height, width, height);
        let frames = ((240 * 256 - width) / speed).min(300) as usize;
        for dx in [speed, -speed].into_iter().flat_map(|dx| core::iter::repeat_n(dx, frames)) {
            let x = body.x + dx;
            let moved = step(&grid, &mut body, (dx, gravity), Movement::SIDE_VIEW);
            prop_assert_eq!((body.x, body.bottom(), moved.floor), (x, rest(x), gravity > 0));
        }
    }

    #[test]
    fn a_platform_carries_its_rider_exactly(
        moves in proptest::collection::vec((-1500..1500, -1500..1500, -9..9), 30),
        is_one_way: bool,
    ) {
        let grid = solid(vec2(16, 16), &|_, _| false);
        let (mut platform, mut body) = (pixels(0, 50, 32, 4), pixels(10, 36, 12, 14));
        for (dx, dy, walk) in moves {
            let (by, offset) = (vec2(dx, dy), body.position() - platform.position());
            platform = platform.translate(by);
            let lift = Obstacle { is_one_way, ..obstacle(platform) }.moved_by(by.map(Fixed::from_bits));
            let obstacles = [obstacle(pixels(900, 900, 8, 8)), lift];
            let moved = step(&grid, &mut body, (walk, 64), Movement::SIDE_VIEW.among(&obstacles));
            prop_assert_eq!(body.position() - platform.position(), offset + vec2(walk, 0));
            prop_assert_eq!((moved.floor, moved.standing_on, moved.crushed), (true, Some(1), false));
        }
    }
}

#[test]
fn a_step_of_two_pixels_is_a_wall_at_any_speed_unless_corners_allow_it() {
    let grid = solid(vec2(96, 48), &|x, y| y >= if x < 50 { 40 } else { 38 });
    for (corner, end) in [(0, pixels(40, 30, 10, 10)), (2, pixels(60, 28, 10, 10))] {
        let mut body = pixels(30, 30, 10, 10);
        let moved =
            step(&grid, &mut body, (30 * 256, 64), Movement::SIDE_VIEW.around_corners(corner));
        assert_eq!((body, moved.right, moved.floor), (end, corner == 0, true));
    }
}

#[test]
fn a_walker_leaves_a_ledge_without_snapping_and_jumps_off_a_slope() {
    let grid = solid(vec2(96, 96), &|x, y| y >= if x < 40 { 20 + x } else { 70 });
    let mut body = pixels(38, 50, 8, 8);
    assert!(!step(&grid, &mut body, (3 * 256, 64), Movement::SIDE_VIEW).floor);
    assert_eq!(body, pixels(41, 51, 8, 8).translate(vec2(0, 64)));
    let mut body = pixels(10, 22, 8, 8);
    step(&grid, &mut body, (256, -256), Movement::SIDE_VIEW);
    assert_eq!(body, pixels(11, 21, 8, 8));
}

#[test]
fn a_body_ducks_along_a_slanting_ceiling() {
    let grid = solid(vec2(96, 96), &|x, y| y < x);
    let mut body = pixels(10, 17, 8, 8);
    assert!(!step(&grid, &mut body, (5 * 256, 0), Movement::SIDE_VIEW).right);
    assert_eq!(body, pixels(15, 22, 8, 8));
}

#[test]
fn a_one_way_slope_is_jumped_through_and_landed_on() {
    let grid =
        grid(vec2(16, 16), vec2(4, 4), Collision::OneWay, &|x, y| (20..24).contains(&(y - x / 2)));
    let mut body = pixels(20, 50, 8, 8);
    assert!(!step(&grid, &mut body, (0, -45 * 256), Movement::SIDE_VIEW).ceiling);
    assert!(step(&grid, &mut body, (0, 45 * 256), Movement::SIDE_VIEW).floor);
    assert_eq!(body, pixels(20, 22, 8, 8));
}

#[test]
fn from_above_a_body_slides_along_a_slant_but_not_against_the_pad() {
    let grid = solid(vec2(96, 96), &|x, y| x + y >= 60);
    for (by, (x, y)) in [((512, 0), (24, 19)), ((0, 512), (20, 23)), ((512, 512), (22, 21))] {
        let mut body = pixels(22, 21, 9, 9);
        step(&grid, &mut body, by, Movement::TOP_DOWN);
        assert_eq!(body, pixels(x, y, 9, 9), "{by:?}");
    }
}

#[test]
fn from_above_a_body_finds_a_doorway_at_its_own_speed() {
    // The doorway is as wide as the body.
    let grid = solid(vec2(96, 96), &|x, y| (32..48).contains(&y) && !(32..48).contains(&x));
    for (off, gets_through) in [(-6, false), (-5, true), (-1, true), (4, true), (6, false)] {
        let mut body = pixels(32 + off, 48, 16, 16);
        for _ in 0..60 {
            let before = body.position();
            let moved = step(&grid, &mut body, (0, -200), Movement::TOP_DOWN.around_corners(5));
            assert_eq!(moved.ceiling, !gets_through);
            assert!((body.x - before.x).abs() + (body.y - before.y).abs() <= 200 + 256);
        }
        assert_eq!((body.y < 16 * 256, body.x == 32 * 256), (gets_through, gets_through), "{off}");
    }
}

#[test]
fn obstacles_stop_push_catch_and_crush() {
    let grid = solid(vec2(96, 96), &|x, _| x >= 64);
    let moving = |area, x: i32, y: i32| obstacle(area).moved_by(vec2(x, y).into());
    let mut body = pixels(20, 20, 10, 10);
    let list = [obstacle(body), obstacle(pixels(40, 25, 8, 8))];
    let moved = step(&grid, &mut body, (9000, 0), Movement::TOP_DOWN.among(&list));
    assert_eq!((body.x, moved.right, moved.hit), (30 * 256, true, Some(1)));

    // So fast that it would be past the body.
    let list = [moving(pixels(45, 20, 4, 8), 30, 0)];
    let moved = step(&grid, &mut body, (0, 0), Movement::TOP_DOWN.among(&list));
    assert_eq!((body.x, moved.hit, moved.crushed), (49 * 256, Some(0), false));
    let list = [moving(pixels(53, 20, 4, 8), 8, 0)];
    let moved = step(&grid, &mut body, (0, 0), Movement::TOP_DOWN.among(&list));
    assert_eq!((body.x, moved.crushed), (54 * 256, true));

    // A rising platform catches a falling body, and lets one from below through.
    let list = [Obstacle { is_one_way: true, ..moving(pixels(0, 28, 30, 4), 0, -5) }];
    let mut body = pixels(5, 20, 10, 10);
    let moved = step(&grid, &mut body, (0, 512), Movement::SIDE_VIEW.among(&list));
    assert_eq!((body.bottom(), moved.standing_on), (28 * 256, Some(0)));
    let mut body = pixels(5, 40, 10, 10);
    step(&grid, &mut body, (0, -30 * 256), Movement::SIDE_VIEW.among(&list));
    assert_eq!(body.y, 10 * 256);
}

#[test]
fn extreme_bodies_moves_and_obstacles_do_not_overflow() {
    let grid = solid(vec2(32, 32), &|x, y| x + y > 20);
    let ends = [i32::MIN, 0, i32::MAX];
    let list: Vec<_> = ends.map(|end| obstacle(Rect::new(end, end, end, 9))).into();
    let list: Vec<_> = list.iter().map(|it| it.moved_by(vec2(Fixed::MIN, Fixed::MAX))).collect();
    for n in 0..243_usize {
        let [x, y, size, dx, dy] = [1, 3, 9, 27, 81].map(|digit| ends[n / digit % 3]);
        for base in [Movement::SIDE_VIEW, Movement::TOP_DOWN] {
            let mut body = Rect::new(x, y, size, size);
            step(&grid, &mut body, (dx, dy), base.around_corners(255).among(&list));
            let mut body = Rect::new(x, y, size, size);
            let moved = step(&grid, &mut body, (dx, dy), base);
            assert!(body.x == x.saturating_add(dx) || moved.left || moved.right);
        }
    }
}
