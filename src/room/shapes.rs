//! Cells of which only some pixels block: slopes, and parts of cells.
//!
//! The importer draws a tile's collision shapes into a *mask*, with a bit for each pixel. The mask
//! is stored by columns and again by rows, so a box's edge meets a whole line of it in one test. A
//! flipped metatile reads its mask backwards.

use super::grid::Grid;
use super::ground::Code;
use super::metatile::{FLIP_X, FLIP_Y};
use super::sweep::{Body, X, Y};
use super::{Collision, Metatile};
use crate::math::Vec2;

/// [`Grid::reach`] for a room that has masks.
pub(super) type Reach = fn(&Grid, &Body, usize, i32) -> i32;

/// Some pixels along one axis, from `first` to `last`.
#[derive(Clone, Copy)]
struct Span {
    first: i32,
    last: i32,
}

impl Span {
    /// Its part of the `len` pixels from `start` on, counted from there. It may be empty.
    #[inline(always)]
    fn within(self, start: i32, len: i32) -> Self {
        let (first, last) = (self.first - start, self.last - start);
        Self {
            first: if first > 0 { first } else { 0 },
            last: if last < len { last } else { len - 1 },
        }
    }

    #[inline(always)]
    fn mirrored(self, len: i32) -> Self {
        Self { first: len - 1 - self.last, last: len - 1 - self.first }
    }
}

/// A mask as an edge meets it: lines one after another, of which the edge covers a span.
struct Lines {
    words: &'static [u32],
    /// The place in `words` of the first line that the edge meets, and of each after it.
    first: i32,
    step: i32,
    covered: Span,
}

impl Lines {
    /// For an edge that moves along `axis` and covers `covered`, in a cell of `size` pixels.
    #[inline(always)]
    fn new(
        mask: &'static [u32],
        metatile: Metatile,
        size: [i32; 2],
        axis: usize,
        forwards: bool,
        covered: Span,
    ) -> Self {
        let is_flipped = [metatile.to_bits() & FLIP_X != 0, metatile.to_bits() & FLIP_Y != 0];
        let words_per_line = (size[axis ^ 1] + 31) >> 5;
        let start = if axis == X { 0 } else { size[X] * ((size[Y] + 31) >> 5) };
        let is_in_order = forwards != is_flipped[axis];
        Self {
            words: mask,
            first: if is_in_order { start } else { start + (size[axis] - 1) * words_per_line },
            step: if is_in_order { words_per_line } else { -words_per_line },
            covered: if is_flipped[axis ^ 1] { covered.mirrored(size[axis ^ 1]) } else { covered },
        }
    }

    /// Whether the edge covers a pixel of this line that is set.
    #[inline(always)]
    fn meets(&self, line: i32) -> bool {
        let Span { first, last } = self.covered;
        let mut word = first >> 5;
        let mut bits = u32::MAX << (first & 31);
        let start = self.first + line * self.step;
        while word < last >> 5 {
            if self.words[(start + word) as usize] & bits != 0 {
                return true;
            }
            bits = u32::MAX;
            word += 1;
        }
        self.words[(start + word) as usize] & bits & u32::MAX >> (31 - (last & 31)) != 0
    }
}

/// What an edge crosses of one cell.
struct Crossing {
    size: [i32; 2],
    axis: usize,
    forwards: bool,
    /// The lines of pixels that it enters, counted from the side that it comes from.
    entered: Span,
    covered: Span,
}

impl Crossing {
    #[inline(always)]
    fn is_falling(&self) -> bool {
        self.axis == Y && self.forwards
    }

    /// Ends `entered` before the first line that blocks, in the cell at `index`.
    #[inline(always)]
    fn shorten(&mut self, grid: &Grid, index: u32) {
        let mut layer = grid.layer_count();
        while layer > 0 {
            layer -= 1;
            let Some((metatile, terrain)) = grid.placed_terrain(layer, index) else { continue };
            let is_one_way = match terrain.collision {
                None => continue,
                Some(Collision::Open) => return,
                Some(Collision::OneWay) => true,
                Some(Collision::Solid) => false,
            };
            if terrain.mask.is_empty() {
                return self.shorten_at_whole_cell(is_one_way);
            }
            if is_one_way && !self.is_falling() {
                continue;
            }
            let lines = Lines::new(
                terrain.mask,
                metatile,
                self.size,
                self.axis,
                self.forwards,
                self.covered,
            );
            let mut line = self.entered.first;
            // A one-way shape blocks only an edge that is not in it yet.
            let mut is_inside = is_one_way && line > 0 && lines.meets(line - 1);
            while line <= self.entered.last {
                let meets = lines.meets(line);
                if meets && !is_inside {
                    self.entered.last = line - 1;
                }
                is_inside &= meets;
                line += 1;
            }
        }
    }

    /// A whole cell blocks only an edge that comes from outside it.
    #[inline(always)]
    fn shorten_at_whole_cell(&mut self, is_one_way: bool) {
        if self.entered.first == 0 && (!is_one_way || self.is_falling()) {
            self.entered.last = -1;
        }
    }
}

/// How much of `distance` along `axis` the cells and their masks let `body` go.
///
/// It is ARM code, into which the compiler inlines little, so it keeps to plain loops.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.room_shapes"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
pub(super) fn reach(grid: &Grid, body: &Body, axis: usize, distance: i32) -> i32 {
    let axis = axis & 1;
    let (other, forwards) = (axis ^ 1, distance > 0);
    let edge = body.edge(axis, distance);
    let (from, to) = (edge >> 8, edge.saturating_add(distance) >> 8);
    let room = grid.ground.size_in_pixels();
    let entered = if forwards {
        Span { first: from + 1, last: to }
    } else {
        Span { first: to, last: from - 1 }
    };
    let entered = entered.within(0, room[axis]);
    let covered = Span { first: body.start[other] >> 8, last: body.last(other) >> 8 };
    let covered = covered.within(0, room[other]);
    if entered.first > entered.last || covered.first > covered.last {
        return distance;
    }

    let Vec2 { x: width, y: height } = grid.data.cell_size();
    let (size, strides) = ([width, height], [1, grid.ground.width]);
    let first_cell = grid.ground.cell_of(other, covered.first);
    let mut line = grid.ground.cell_of(axis, if forwards { entered.first } else { entered.last });
    loop {
        let start = line * size[axis];
        let wanted = entered.within(start, size[axis]);
        if wanted.first > wanted.last {
            return distance;
        }
        let wanted = if forwards { wanted } else { wanted.mirrored(size[axis]) };
        let mut crossing = Crossing { size, axis, forwards, entered: wanted, covered };
        let mut cell = first_cell;
        while cell * size[other] <= covered.last {
            let index = (line * strides[axis] + cell * strides[other]) as u32;
            // SAFETY: both spans are inside the room.
            match unsafe { grid.ground.code(index) } {
                Some(Code::NOTHING | Code::OPEN) => {}
                Some(Code::ONE_WAY) => crossing.shorten_at_whole_cell(true),
                Some(Code::SOLID) => crossing.shorten_at_whole_cell(false),
                _ => {
                    crossing.covered = covered.within(cell * size[other], size[other]);
                    crossing.shorten(grid, index);
                }
            }
            cell += 1;
        }
        if crossing.entered.last < wanted.last {
            let free = crossing.entered.last + 1;
            let end =
                if forwards { ((start + free) << 8) - 1 } else { (start + size[axis] - free) << 8 };
            return end - edge;
        }
        line += if forwards { 1 } else { -1 };
    }
}

impl Grid {
    /// How `pixel` stops a box, in a `cell` of the room that has masks.
    #[inline(never)]
    pub fn collision_in_shapes(&self, cell: Vec2<i32>, pixel: Vec2<i32>) -> Collision {
        let index = (cell.y * self.ground.width + cell.x) as u32;
        let size = self.data.cell_size();
        let (x, y) = (pixel.x - cell.x * size.x, pixel.y - cell.y * size.y);
        let mut found = Collision::Open;
        for layer in self.layers_with_terrain() {
            let Some((metatile, terrain)) = self.placed_terrain(layer, index) else { continue };
            let Some(collision) = terrain.collision else { continue };
            let column = Span { first: x, last: x };
            let is_whole = terrain.mask.is_empty() || collision == Collision::Open;
            let covers = is_whole
                || Lines::new(terrain.mask, metatile, [size.x, size.y], Y, true, column).meets(y);
            if covers && collision != Collision::Open && found != Collision::Solid {
                found = collision;
            }
            if is_whole {
                break;
            }
        }
        found
    }
}
