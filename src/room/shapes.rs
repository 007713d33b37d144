//! The cells of a room as [`Piece`]s, for rooms in which only some pixels of a cell may block.

use super::Collision;
use super::grid::Grid;
use super::ground::{Code, TILE_SHIFT};
use super::piece::{self, Bounds, CELL, Piece};
use super::sweep::{Body, X, Y};
use crate::math::Vec2;

/// [`Grid::reach`] for a room that has masks.
pub(super) type Reach = fn(&Grid, &Body, usize, i32) -> i32;

/// How much of `distance` along `axis` the cells and their masks let `body` go.
pub(super) fn reach(grid: &Grid, body: &Body, axis: usize, mut distance: i32) -> i32 {
    let body = Bounds::of(body);
    let mut strip = body.swept(axis, distance);
    // Only what is ahead of the leading edge matters.
    if distance > 0 {
        strip.first[axis] = body.last[axis];
    } else {
        strip.last[axis] = body.first[axis];
    }
    grid.for_each_piece(&strip, |piece| {
        distance = piece::reach(&[piece], &body, axis, distance).distance
    });
    distance
}

impl Grid {
    /// Gives `visit` what blocks in each cell that `area` overlaps.
    #[inline(always)]
    pub fn for_each_piece(&self, area: &Bounds, mut visit: impl FnMut(Piece)) {
        let (sides, room) = (&self.data.metatiles.sides, self.data.size_in_tiles);
        let left = (area.first[X] >> TILE_SHIFT).max(0);
        let right = (area.last[X] >> TILE_SHIFT).min(room.x - 1);
        let top = (area.first[Y] >> TILE_SHIFT).max(0);
        let bottom = (area.last[Y] >> TILE_SHIFT).min(room.y - 1);
        if left > right || top > bottom {
            return;
        }
        let (width, height) = (sides.x.tiles() << TILE_SHIFT, sides.y.tiles() << TILE_SHIFT);
        let columns = sides.x.cell_inside(left)..sides.x.cell_inside(right) + 1;
        for y in sides.y.cell_inside(top)..sides.y.cell_inside(bottom) + 1 {
            for x in columns.clone() {
                let index = (y * self.ground.width + x) as u32;
                // SAFETY: the cell is inside the room.
                let code = unsafe { self.code_at(index) };
                if code <= Code::OPEN {
                    continue;
                }
                let first = [x * width, y * height];
                let bounds = Bounds { first, last: [first[X] + width - 1, first[Y] + height - 1] };
                let is_one_way = code == Code::ONE_WAY;
                let whole = Piece { bounds, is_one_way, flips: 0, mask: &[], obstacle: CELL };
                if code == Code::SHAPED {
                    self.for_each_part(index, &whole, &mut visit);
                } else {
                    visit(whole);
                }
            }
        }
    }

    /// Gives `visit` what each layer has in a `cell` with masks, down to one that fills or opens it.
    #[inline(never)]
    fn for_each_part(&self, index: u32, cell: &Piece, visit: &mut impl FnMut(Piece)) {
        for layer in self.layers_with_terrain() {
            let Some((metatile, terrain)) = self.placed_terrain(layer, index) else { continue };
            let is_one_way = match terrain.collision {
                None => continue,
                Some(Collision::Open) => return,
                Some(collision) => collision == Collision::OneWay,
            };
            visit(Piece { is_one_way, flips: metatile.to_bits(), mask: terrain.mask, ..*cell });
            if terrain.mask.is_empty() {
                return;
            }
        }
    }

    /// How `pixel`, which is in the room, stops a box.
    #[inline(never)]
    pub fn collision_in_shapes(&self, pixel: Vec2<i32>) -> Collision {
        let place = [pixel.x << 8, pixel.y << 8];
        let mut found = Collision::Open;
        self.for_each_piece(&Bounds { first: place, last: place }, |piece| {
            let row = (place[Y] - piece.bounds.first[Y]) >> 8;
            let covers = piece.is_whole() || piece.lines(Y, true, place[X], place[X]).meets(row);
            if covers && found != Collision::Solid {
                found = if piece.is_one_way { Collision::OneWay } else { Collision::Solid };
            }
        });
        found
    }
}
