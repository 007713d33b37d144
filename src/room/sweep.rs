//! Moving a box through a grid of cells. Lengths are in 256ths of a pixel.
//!
//! A move goes across and then down. A long slanting one does so in steps of a tile at most, so
//! that it cannot go around a cell that is in its way.

use super::grid::Grid;
use super::ground::{Code, Found, STEP, TILE_SHIFT};
use super::metatile::Side;
use super::piece::Bounds;
use crate::math::{Fixed, Rect, Vec2, vec2};

/// Where [`Room::move_box`](super::Room::move_box) or [`move_with`](super::Room::move_with) left a
/// box, and what stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// The box's top left corner.
    pub position: Vec2<Fixed>,
    /// It was stopped on its way left.
    pub left: bool,
    /// It was stopped on its way right.
    pub right: bool,
    /// It was stopped on its way up.
    pub ceiling: bool,
    /// It was stopped on its way down.
    pub floor: bool,
    /// The index of an [`Obstacle`](super::Obstacle) that it ran into, or that pushed it.
    pub hit: Option<usize>,
    /// In a side view, the index of the obstacle that is its floor.
    pub standing_on: Option<usize>,
    /// A solid obstacle pushed it against something else, and now overlaps it.
    pub crushed: bool,
}

impl Moved {
    #[inline(always)]
    pub(super) fn new(body: &Body, stops: Stops) -> Self {
        Self {
            position: vec2(Fixed::from_bits(body.start[X]), Fixed::from_bits(body.start[Y])),
            left: stops.has(Stops::LEFT),
            right: stops.has(Stops::RIGHT),
            ceiling: stops.has(Stops::CEILING),
            floor: stops.has(Stops::FLOOR),
            hit: None,
            standing_on: None,
            crushed: false,
        }
    }
}

/// Up to this many steps are quicker one by one than with a search for those that can be joined.
const FEW_STEPS: u32 = 4;

/// The axes, as indices.
pub(super) const X: usize = 0;
pub(super) const Y: usize = 1;

/// A box, by axis.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Body {
    pub start: [i32; 2],
    pub len: [i32; 2],
}

impl Body {
    #[inline(always)]
    pub fn new(Rect { x, y, width, height }: Rect<Fixed>) -> Self {
        Self { start: [x.to_bits(), y.to_bits()], len: [width.to_bits(), height.to_bits()] }
    }

    /// The last place that it covers. A box with no width or height is still somewhere.
    #[inline(always)]
    pub fn last(&self, axis: usize) -> i32 {
        let len = self.len[axis];
        self.start[axis].saturating_add(if len > 0 { len - 1 } else { 0 })
    }

    /// The edge that leads a move of `distance`.
    #[inline(always)]
    pub fn edge(&self, axis: usize, distance: i32) -> i32 {
        if distance > 0 { self.last(axis) } else { self.start[axis] }
    }

    #[inline(always)]
    pub fn shift(&mut self, axis: usize, distance: i32) {
        self.start[axis] = self.start[axis].saturating_add(distance);
    }
}

/// The sides on which a box was stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stops(pub u32);

impl Stops {
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(2);
    pub const CEILING: Self = Self(4);
    pub const FLOOR: Self = Self(8);

    /// The side that leads a move of `distance`.
    #[inline(always)]
    pub fn ahead(axis: usize, distance: i32) -> Self {
        [[Self::LEFT, Self::RIGHT], [Self::CEILING, Self::FLOOR]][axis][usize::from(distance > 0)]
    }

    /// Both sides on `axis`.
    #[inline(always)]
    pub fn along(axis: usize) -> Self {
        Self(Self::ahead(axis, -1).0 | Self::ahead(axis, 1).0)
    }

    #[inline(always)]
    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A move cut into a power of two of steps, each no longer than [`STEP`].
pub(super) struct Steps {
    distance: [i32; 2],
    shift: u32,
    taken: i32,
}

impl Steps {
    #[inline(always)]
    pub fn new(distance: [i32; 2]) -> Self {
        let longest = distance[X].unsigned_abs().max(distance[Y].unsigned_abs());
        let mut shift = 0;
        while longest > (STEP as u32) << shift {
            shift += 1;
        }
        Self { distance, shift, taken: 0 }
    }

    #[inline(always)]
    pub fn left(&self) -> i32 {
        (1 << self.shift) - self.taken
    }

    /// The distance of the next `count` steps together. Those on which `stops` has ended are 0.
    #[inline(always)]
    pub fn take(&mut self, count: i32, stops: Stops) -> [i32; 2] {
        let part = |axis: usize| {
            let whole = self.distance[axis];
            // The first steps take the remainder between them.
            let longer = ((whole & ((1 << self.shift) - 1)) - self.taken).clamp(0, count);
            if stops.has(Stops::along(axis)) { 0 } else { (whole >> self.shift) * count + longer }
        };
        let parts = [part(X), part(Y)];
        self.taken += count;
        parts
    }
}

impl Grid {
    #[inline(always)]
    fn axis(&self, axis: usize) -> (&Side, i32) {
        let (sides, size) = (&self.data.metatiles.sides, &self.data.size);
        if axis == X { (&sides.x, size.x) } else { (&sides.y, size.y) }
    }

    /// How much of `distance` along `axis` the cells let `body` go.
    #[inline(always)]
    pub fn reach(&self, body: &Body, axis: usize, distance: i32) -> i32 {
        self.data.shapes.unwrap_or(Self::reach_among_whole_cells)(self, body, axis, distance)
    }

    fn reach_among_whole_cells(&self, body: &Body, axis: usize, distance: i32) -> i32 {
        let (side, lines) = self.axis(axis);
        let edge = body.edge(axis, distance);
        // Only the lines inside the room matter.
        let line_at = |place: i32| side.cell(place >> TILE_SHIFT).clamp(-1, lines);
        let (mut line, last_line) = (line_at(edge), line_at(edge.saturating_add(distance)));
        if line == last_line {
            return distance;
        }
        let (other_side, others) = self.axis(1 - axis);
        let first = other_side.cell(body.start[1 - axis] >> TILE_SHIFT).max(0);
        let last = other_side.cell(body.last(1 - axis) >> TILE_SHIFT).min(others - 1);
        let least = if axis == Y && distance > 0 { Code::ONE_WAY } else { Code::SOLID };
        while line != last_line {
            line += distance.signum();
            let cell = |other| if axis == X { vec2(line, other) } else { vec2(other, line) };
            if (first..last + 1).any(|other| self.code(cell(other)) >= least) {
                let size = side.tiles() << TILE_SHIFT;
                return if distance > 0 { line * size - 1 } else { (line + 1) * size } - edge;
            }
        }
        distance
    }

    /// How many of the steps that are left `body` can take together, with no slant among cells.
    pub fn steps_at_once(&self, body: &Body, steps: &Steps, stops: Stops) -> i32 {
        let left = steps.left();
        let is_still = |axis| steps.distance[axis] == 0 || stops.has(Stops::along(axis));
        if is_still(X) || is_still(Y) {
            return left;
        }
        // The steps before a place, on its way along `axis`, comes into the room.
        let outside = |axis: usize, first: i32, last: i32| {
            let (side, cells) = self.axis(axis);
            let end = (side.tiles() * cells) << TILE_SHIFT;
            let speed = (steps.distance[axis] >> steps.shift).abs() + 1;
            match steps.distance[axis] > 0 {
                true if first >= end => left,
                false if last < 0 => left,
                true if last < 0 => !last / speed,
                false if first >= end => (first - end) / speed,
                _ => 0,
            }
        };
        let whole = |axis| outside(axis, body.start[axis], body.last(axis));
        let edge = |axis| {
            let edge = body.edge(axis, steps.distance[axis]);
            outside(axis, edge, edge)
        };
        whole(X).max(whole(Y)).max(edge(X).min(edge(Y))).clamp(1, left)
    }

    /// Moves `body` by any distance, from anywhere.
    #[inline(never)]
    pub fn sweep(&self, body: &mut Body, mut dx: i32, mut dy: i32) -> Stops {
        let longest = dx.unsigned_abs().max(dy.unsigned_abs());
        if longest > FEW_STEPS * STEP as u32 {
            return self.sweep_far(body, dx, dy);
        }
        let mut stops = Stops::default();
        let shift = u32::from(longest > STEP as u32) + u32::from(longest > 2 * STEP as u32);
        // As `Steps` would cut it.
        for rounding in (0..1 << shift).rev() {
            let step = [(dx + rounding) >> shift, (dy + rounding) >> shift];
            let stopped = self.ground.sweep(body, step).unwrap_or_else(|| self.step(body, step));
            if stopped != Stops::default() {
                stops.add(stopped);
                dx = if stopped.has(Stops::along(X)) { 0 } else { dx };
                dy = if stopped.has(Stops::along(Y)) { 0 } else { dy };
            }
        }
        stops
    }

    #[inline(never)]
    fn sweep_far(&self, body: &mut Body, dx: i32, dy: i32) -> Stops {
        let mut steps = Steps::new([dx, dy]);
        let mut stops = Stops::default();
        while steps.left() > 0 {
            let count = self.steps_at_once(body, &steps, stops);
            let step = steps.take(count, stops);
            stops.add(self.ground.sweep(body, step).unwrap_or_else(|| self.step(body, step)));
        }
        stops
    }

    #[inline(never)]
    fn step(&self, body: &mut Body, distance: [i32; 2]) -> Stops {
        if self.data.shapes.is_some()
            && self.ground.find(Bounds::of(body).inflated(STEP, STEP).pixels(), Code::SHAPED)
                == Found::NONE
            && let Some(stops) = self.ground.sweep_whole_cells(body, distance)
        {
            return stops;
        }
        let mut stops = Stops::default();
        for axis in [X, Y].into_iter().filter(|&axis| distance[axis] != 0) {
            let reach = self.reach(body, axis, distance[axis]);
            body.shift(axis, reach);
            if reach != distance[axis] {
                stops.add(Stops::ahead(axis, distance[axis]));
            }
        }
        stops
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::room::{Collision, Metatile, Metatiles, Properties, RoomData, RoomLayer, Terrain};
    use crate::video::{Cell, Depth, Pixels, TileData};

    /// Cells of 24×8 pixels, 12 each way.
    fn run(cells: &dyn Fn(i32, i32) -> Collision, body: Rect<i32>, by: (i32, i32)) -> Moved {
        const fn terrain(collision: Collision) -> Terrain {
            Terrain::new(Some(collision), "", Properties::new(&[]))
        }
        const TERRAIN: &[Option<&Terrain>] =
            &[None, Some(&terrain(Collision::Solid)), Some(&terrain(Collision::OneWay))];
        const TABLE: Metatiles = Metatiles::new(vec2(3, 1), &[Cell::new(0); 9]);
        let cells = (0..144).map(|n| Metatile::new(cells(n % 12, n / 12) as u16));
        let layers = vec![RoomLayer::new(Vec::leak(cells.collect()))].leak();
        let tiles = TileData::new(Depth::Colors16, Pixels::new(&[0; 8]));
        let data = RoomData::new(tiles, &[], TABLE, 12, layers).with_terrain(TERRAIN);
        let mut body = Body { start: [body.x, body.y], len: [body.width, body.height] };
        let stops = Grid::new(Box::leak(Box::new(data)), 0).sweep(&mut body, by.0, by.1);
        Moved::new(&body, stops)
    }

    const CELL: Vec2<i32> = vec2(24 * 256, 8 * 256);

    fn covered(body: Rect<i32>) -> Vec<(i32, i32)> {
        let cell = |(x, y)| Rect::new(x * CELL.x, y * CELL.y, CELL.x, CELL.y);
        (0..144).map(|n| (n % 12, n / 12)).filter(|&at| cell(at).overlaps(body)).collect()
    }

    #[test]
    fn a_fast_slanting_move_does_not_go_around_a_lone_cell() {
        let lone = |x, y| if (x, y) == (2, 6) { Collision::Solid } else { Collision::Open };
        let moved = run(&lone, Rect::new(0, 0, 2048, 2048), (96 * 256, 96 * 256));
        assert!(moved.floor || moved.right);
    }

    #[test]
    fn extreme_boxes_and_moves_stop_at_walls_or_at_the_ends_of_the_numbers() {
        let (min, max, wall) = (i32::MIN, i32::MAX, &|_, _| Collision::Solid);
        let end = |body, by| run(wall, body, by).position.map(Fixed::to_bits);
        assert_eq!(end(Rect::new(min, 0, 256, 256), (max, 0)), vec2(-256, 0));
        assert_eq!(end(Rect::new(max, 0, max, max), (min, 0)), vec2(12 * CELL.x, 0));
        assert_eq!(end(Rect::new(max - 5, min + 5, 9, 9), (max, min)), vec2(max, min));
        assert_eq!(end(Rect::new(5, -900, max, min), (0, 9000)), vec2(5, -1));
        // From far away, and slanting, it lands on the room and slides off its end.
        let moved = run(wall, Rect::new(-1 << 30, (-1 << 30) - 9000, 256, 256), (max, max));
        assert!(moved.floor && moved.position.map(Fixed::to_bits) == vec2(max - (1 << 30), -256));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// In quarters of a pixel, so that the model can creep.
        #[test]
        fn a_straight_move_stops_where_creeping_would(
            kinds in proptest::collection::vec(0..9u8, 144),
            (x, y, width, height) in (-200..1300, -60..440, 1..150, 1..70),
            direction in proptest::sample::select(&[(1, 0), (-1, 0), (0, 1), (0, -1)][..]),
            steps in 1..400,
        ) {
            let cells = |x: i32, y: i32| match kinds[(y * 12 + x) as usize] {
                0 => Collision::Solid,
                1 => Collision::OneWay,
                _ => Collision::Open,
            };
            let start = Rect::new(x * 64, y * 64, width * 64, height * 64);
            let (mut body, mut stopped) = (start, false);
            for _ in 0..steps {
                let (next, before) = (body.translate(vec2(direction.0, direction.1) * 64), covered(body));
                stopped = covered(next).into_iter().filter(|cell| !before.contains(cell)).any(|(x, y)| {
                    cells(x, y) == Collision::Solid || cells(x, y) == Collision::OneWay && direction.1 > 0
                });
                if stopped {
                    break;
                }
                body = next;
            }
            let moved = run(&cells, start, (direction.0 * steps * 64, direction.1 * steps * 64));
            prop_assert_eq!((moved.position.x.to_bits(), moved.position.y.to_bits()), (body.x, body.y));
            let sides = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|side| stopped && side == direction);
            prop_assert_eq!([moved.right, moved.left, moved.floor, moved.ceiling], sides);
        }

        #[test]
        fn no_speed_leaves_a_walled_room_or_ends_in_a_wall(
            kinds in proptest::collection::vec(0..8u8, 144),
            (width, height) in (0..CELL.x, 0..CELL.y),
            moves in proptest::collection::vec((-999..999, -999..999, 0..10), 8),
        ) {
            let solid = |x: i32, y: i32| {
                x % 11 == 0 || y % 11 == 0 || kinds[(y * 12 + x) as usize] == 0 && (x, y) != (5, 5)
            };
            let cells = |x, y| if solid(x, y) { Collision::Solid } else { Collision::Open };
            let mut body = Rect::new(5 * CELL.x, 5 * CELL.y, width, height);
            for (dx, dy, scale) in moves {
                let (dx, dy) = (dx * (1 << scale | 1), dy * (1 << scale | 1));
                let moved = run(&cells, body, (dx, dy));
                let (x, y) = (moved.position.x.to_bits(), moved.position.y.to_bits());
                prop_assert!(moved.left || moved.right || x == body.x + dx);
                prop_assert!(moved.floor || moved.ceiling || y == body.y + dy);
                body = Rect { x, y, ..body };
                let under = covered(Rect::new(x, y, width.max(1), height.max(1)));
                prop_assert!(!under.is_empty() && under.iter().all(|&(x, y)| !solid(x, y)));
            }
        }
    }
}
