//! Moving a box through a grid of cells. Lengths are in 256ths of a pixel.

use super::Collision;
use super::metatile::Side;
use crate::math::{Fixed, Rect, Vec2, vec2};

/// Where [`Room::move_box`](super::Room::move_box) left a box, and what stopped it.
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
}

const TILE_SHIFT: u32 = 11;
/// A slanting move alternates between the axes in steps of a tile at most, so that it cannot go
/// around a cell that is in its way.
const STEP: u32 = 1 << TILE_SHIFT;

/// The box and the grid along one axis.
struct Axis {
    start: i32,
    len: i32,
    side: Side,
    cells: i32,
    stopped: bool,
}

impl Axis {
    fn cell(&self, at: i32) -> i32 {
        self.side.cell(at >> TILE_SHIFT)
    }

    /// Moves by `distance`, or up to the first line of cells where `blocks` holds for any that
    /// `across` covers.
    #[inline(never)]
    fn advance(&mut self, distance: i32, across: &Self, blocks: &dyn Fn(i32, i32) -> bool) {
        let forwards = distance > 0;
        let (edge, step) = if forwards { (self.start + self.len - 1, 1) } else { (self.start, -1) };
        // Only the lines inside the room matter.
        let [mut line, last] =
            [edge, edge.saturating_add(distance)].map(|at| self.cell(at).clamp(-1, self.cells));
        while line != last {
            line += step;
            let first = across.cell(across.start).max(0);
            let end = across.cells.min(across.cell(across.start + across.len - 1) + 1);
            if (first..end).any(|other| blocks(line, other)) {
                let size = self.side.tiles << TILE_SHIFT;
                self.start = if forwards { line * size - self.len } else { (line + 1) * size };
                self.stopped = true;
                return;
            }
        }
        self.start += distance;
    }
}

/// `collision` must say that cells outside `size` are open.
pub(super) fn sweep(
    sides: Vec2<Side>,
    size: Vec2<i32>,
    collision: &dyn Fn(Vec2<i32>) -> Collision,
    body: Rect<Fixed>,
    distance: Vec2<Fixed>,
) -> Moved {
    // A box with no width or height is still somewhere.
    let axis = |start: Fixed, len: Fixed, side, cells| Axis {
        start: start.to_bits(),
        len: len.to_bits().max(1),
        side,
        cells,
        stopped: false,
    };
    let mut x = axis(body.x, body.width, sides.x, size.x);
    let mut y = axis(body.y, body.height, sides.y, size.y);
    let (dx, dy) = (distance.x.to_bits(), distance.y.to_bits());
    let blocks_x = |column, row| collision(vec2(column, row)) == Collision::Solid;
    let blocks_y = |row, column| match collision(vec2(column, row)) {
        Collision::Open => false,
        Collision::Solid => true,
        Collision::OneWay => dy > 0,
    };
    let mut shift = 0;
    while dx != 0 && dy != 0 && dx.unsigned_abs().max(dy.unsigned_abs()) > STEP << shift {
        shift += 1;
    }
    for step in 0..1 << shift {
        let part = |whole: i32| (whole >> shift) + i32::from(step < whole & ((1 << shift) - 1));
        if dx != 0 && !x.stopped {
            x.advance(part(dx), &y, &blocks_x);
        }
        if dy != 0 && !y.stopped {
            y.advance(part(dy), &x, &blocks_y);
        }
    }
    Moved {
        position: vec2(Fixed::from_bits(x.start), Fixed::from_bits(y.start)),
        left: x.stopped && dx < 0,
        right: x.stopped && dx > 0,
        ceiling: y.stopped && dy < 0,
        floor: y.stopped && dy > 0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Cells of 24×8 pixels, 12 each way.
    fn run(cells: &dyn Fn(i32, i32) -> Collision, body: Rect<i32>, by: (i32, i32)) -> Moved {
        let inside = |cell: Vec2<i32>| (0..12).contains(&cell.x) && (0..12).contains(&cell.y);
        let collision = |cell| if inside(cell) { cells(cell.x, cell.y) } else { Collision::Open };
        let [x, y, width, height, dx, dy] =
            [body.x, body.y, body.width, body.height, by.0, by.1].map(Fixed::from_bits);
        let sides = vec2(Side::new(3), Side::new(1));
        sweep(sides, vec2(12, 12), &collision, Rect::new(x, y, width, height), vec2(dx, dy))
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
