//! Turns a rectangle of a layer into the hardware's map entries.

use super::Metatile;
use super::metatile::{FLIP_X, FLIP_Y, Side};
use crate::math::{Rect, Vec2, vec2};
use crate::video::Cell;

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("paint.s"), options(raw));

#[cfg(target_os = "none")]
unsafe extern "C" {
    #[link_name = "__vblank_paint_line"]
    fn line(job: &Line, skip: i32);
    #[link_name = "__vblank_paint_pairs"]
    fn pairs(job: &Pairs);
}

#[cfg(not(target_os = "none"))]
use portable::{line, pairs};

/// Where entries go: the tile at `origin` goes to `base`.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub base: *mut u16,
    pub origin: Vec2<i32>,
    /// The entries from one row to the next.
    pub stride: i32,
    /// Masks for the distance from `origin`: all ones, or 31 to wrap around a stride of 32.
    pub wrap: Vec2<i32>,
}

impl Target {
    /// Rows of `stride` entries, from the corner of `area` on.
    #[inline(always)]
    pub fn flat(base: *mut u16, area: Rect<i32>, stride: i32) -> Self {
        Self { base, origin: vec2(area.x, area.y), stride, wrap: vec2(!0, !0) }
    }

    /// A whole map of 32×32 entries.
    #[inline(always)]
    pub fn ring(base: *mut u16) -> Self {
        Self { base, origin: vec2(0, 0), stride: 32, wrap: vec2(31, 31) }
    }

    /// # Safety
    ///
    /// The target must have a place for the tile.
    #[inline(always)]
    unsafe fn entry(&self, x: i32, y: i32) -> *mut u16 {
        let (x, y) = ((x - self.origin.x) & self.wrap.x, (y - self.origin.y) & self.wrap.y);
        // SAFETY: the caller vouches for it.
        unsafe { self.base.offset((y * self.stride + x) as isize) }
    }

    /// Sets every entry of `area`, which is not empty.
    ///
    /// # Safety
    ///
    /// The target must hold it.
    #[inline(never)]
    pub unsafe fn fill(&self, area: Rect<i32>, entry: u16) {
        let step = 2 * self.stride;
        let mask = if self.wrap.y < 0 { !0 } else { self.wrap.y * step };
        let top = (area.y - self.origin.y) * step;
        for x in area.x..area.right() {
            let column = moved(self.base, 2 * ((x - self.origin.x) & self.wrap.x));
            for row in 0..area.height {
                // SAFETY: the caller vouches for it.
                unsafe { moved(column, (top + row * step) & mask).write_volatile(entry) };
            }
        }
    }
}

/// Cells whose metatiles are all in the table, and what makes a [`Cell`] a hardware entry. It
/// copies what it needs, as ROM is slow to read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    /// The layer's index in its room.
    pub layer: u8,
    /// In tiles.
    pub size: Vec2<i32>,
    pub cells: *const Metatile,
    /// The cells to a row.
    pub width: i32,
    pub table: *const Cell,
    pub sides: Vec2<Side>,
    pub index_mask: u16,
    pub offset: u16,
}

/// One direction of a rectangle. Every distance is in bytes.
#[derive(Clone, Copy)]
struct Axis {
    tiles: i32,
    /// How many tiles of the first metatile lie before the rectangle.
    skip: i32,
    side: i32,
    flip: u16,
    cell_step: i32,
    table_step: i32,
    place: i32,
    place_step: i32,
    place_mask: i32,
}

/// A row or column of tiles, in the order that paint.s loads. Every distance is in bytes.
#[repr(C)]
struct Line {
    table_step: i32,
    offset: u16,
    minus_side: i16,
    metatile_bytes: i32,
    /// The place in the target, less [`TILE`] for each tile.
    place: i32,
    /// It includes one [`TILE`].
    place_step: i32,
    place_mask: i32,
    base: *mut u16,
    cells: *const Metatile,
    cell_step: i32,
    /// Where the line enters the first metatile of the table, unflipped.
    table: *const Cell,
    index_mask: u32,
    /// The flip that reverses the line.
    flip: u32,
    /// How far that flip moves `table`, and how far the other does.
    flipped_along: i32,
    flipped_across: i32,
}

/// A line counts its tiles above its place, to spare a register. No target is as large.
const TILE: i32 = 1 << 16;

/// A rectangle of 2×2 metatiles, where a word holds two entries, in the order that paint.s loads.
#[repr(C)]
struct Pairs {
    cells: *const Metatile,
    /// The bytes of a row's cells.
    width: i32,
    rows: i32,
    /// The bytes between two rows' cells.
    gap: i32,
    table: *const Cell,
    index_mask: u32,
    offsets: u32,
    to: *mut u16,
    /// The bytes from one row of entries to the next.
    stride: i32,
}

impl Source {
    /// Writes the entries of `area`, in tiles.
    ///
    /// # Safety
    ///
    /// `area` must not be empty, and must lie within the cells and the target.
    #[inline(always)]
    pub unsafe fn paint(&self, area: Rect<i32>, target: &Target) {
        let sides = &self.sides;
        let cell = vec2(sides.x.cell(area.x), sides.y.cell(area.y));
        let cells = moved(self.cells, 2 * (cell.y * self.width + cell.x));
        let axis = |side, tiles, skip, flip, steps: [i32; 3], place: i32, wrap: i32| {
            let [cell_step, table_step, place_step] = steps.map(|step| 2 * step);
            let place_mask = if wrap < 0 { TILE - 1 } else { wrap * place_step };
            let place = (place * place_step) & place_mask;
            Axis { tiles, skip, side, flip, cell_step, table_step, place, place_step, place_mask }
        };
        let side = vec2(sides.x.tiles, sides.y.tiles);
        let skip = vec2(area.x - cell.x * side.x, area.y - cell.y * side.y);
        let place = area.position() - target.origin;
        let steps = [self.width, side.x, target.stride];
        let x = axis(side.x, area.width, skip.x, FLIP_X, [1; 3], place.x, target.wrap.x);
        let y = axis(side.y, area.height, skip.y, FLIP_Y, steps, place.y, target.wrap.y);
        // SAFETY: the axes cover `area`, for which the caller vouches.
        unsafe {
            if area.width >= area.height {
                self.lines(cells, target.base, x, y);
            } else {
                self.lines(cells, target.base, y, x);
            }
        }
    }

    /// Paints line after line, each `along` one axis.
    ///
    /// # Safety
    ///
    /// The cells and the target must hold what the axes cover.
    #[inline(always)]
    unsafe fn lines(&self, cells: *const Metatile, base: *mut u16, along: Axis, across: Axis) {
        let Axis { mut tiles, skip: mut row, mut place, .. } = across;
        let mut job = Line {
            table: moved(self.table, row * across.table_step),
            table_step: along.table_step,
            offset: self.offset,
            minus_side: -along.side as i16,
            index_mask: self.index_mask.into(),
            metatile_bytes: 2 * along.side * across.side,
            place: along.place - along.tiles * TILE,
            place_step: along.place_step + TILE,
            place_mask: along.place_mask,
            base: moved(base, place),
            cells,
            cell_step: along.cell_step,
            flip: along.flip.into(),
            flipped_along: (along.side - 1) * along.table_step,
            flipped_across: (across.side - 1 - 2 * row) * across.table_step,
        };
        loop {
            // SAFETY: the caller vouches for the line.
            unsafe { line(&job, along.skip) };
            if tiles == 1 {
                break;
            }
            let mut rows_on = 1;
            if row + 1 == across.side {
                (job.cells, rows_on) = (moved(job.cells, across.cell_step), -row);
            }
            (tiles, row, place) = (tiles - 1, row + rows_on, place + across.place_step);
            job.table = moved(job.table, rows_on * across.table_step);
            job.flipped_across -= 2 * rows_on * across.table_step;
            job.base = moved(base, place & across.place_mask);
        }
    }

    /// As [`paint`](Self::paint), for a target that does not wrap, and faster over a large area of
    /// 2×2 metatiles.
    ///
    /// # Safety
    ///
    /// As [`paint`](Self::paint).
    pub unsafe fn paint_block(&self, area: Rect<i32>, target: &Target) {
        let Self { table, sides, index_mask, .. } = *self;
        // SAFETY: the caller vouches for the area. `pairs` is given whole metatiles and words.
        unsafe {
            let to = target.entry(area.x, area.y);
            let odd = area.x | area.y | area.width | area.height | target.stride;
            let odd = odd as usize | (table.addr() | to.addr()) >> 1;
            if odd & 1 != 0 || sides.x.tiles != 2 || sides.y.tiles != 2 {
                return self.paint(area, target);
            }
            let first = (area.y >> 1) * self.width + (area.x >> 1);
            pairs(&Pairs {
                cells: moved(self.cells, 2 * first),
                width: area.width,
                rows: area.height >> 1,
                gap: 2 * self.width - area.width,
                table,
                index_mask: index_mask.into(),
                offsets: u32::from(self.offset) * 0x1_0001,
                to,
                stride: 2 * target.stride,
            });
        }
    }
}

#[inline(always)]
fn moved<T>(pointer: *const T, bytes: i32) -> *mut T {
    pointer.wrapping_byte_offset(bytes as isize).cast_mut()
}

/// What paint.s does, for tests on the host.
#[cfg(not(target_os = "none"))]
mod portable {
    use super::super::metatile::BANK;
    use super::*;

    /// The entry for the tile that lies `bytes` into the metatile of `cell`.
    unsafe fn entry(table: *const Cell, bytes: i32, extras: u16, offset: u16) -> u16 {
        // SAFETY: the job's maker vouches for it.
        let tile = unsafe { *moved(table, bytes) }.to_bits();
        (tile ^ extras >> 14 << 10).wrapping_add((extras & BANK) << 2).wrapping_add(offset)
    }

    pub unsafe fn line(job: &Line, skip: i32) {
        let side = -i32::from(job.minus_side);
        let places = (job.place..0).step_by(job.place_step as usize);
        for (tile, place) in (skip..).zip(places) {
            let (cell, column) = (tile / side, tile % side);
            // SAFETY: the job's maker vouches for every address.
            unsafe {
                let bits = moved(job.cells, cell * job.cell_step).read().to_bits();
                let (extras, flip) = (bits & !job.index_mask as u16, job.flip as u16);
                let mut bytes = column * job.table_step;
                if bits & flip != 0 {
                    bytes = job.flipped_along - bytes;
                }
                if bits & !flip >= FLIP_X {
                    bytes += job.flipped_across;
                }
                bytes += i32::from(bits ^ extras) * job.metatile_bytes;
                let to = moved(job.base, place & job.place_mask);
                *to = entry(job.table, bytes, extras, job.offset);
            }
        }
    }

    pub unsafe fn pairs(job: &Pairs) {
        for (x, y) in (0..2 * job.rows).flat_map(|y| (0..job.width).map(move |x| (x, y))) {
            // SAFETY: the job's maker vouches for every address.
            unsafe {
                let cell = y / 2 * (job.width + job.gap) + (x & !1);
                let bits = moved(job.cells, cell).read().to_bits();
                let extras = bits & !job.index_mask as u16;
                let tile = (y % 2 * 2 + x % 2) ^ i32::from(bits >> 14);
                let bytes = 8 * i32::from(bits ^ extras) + 2 * tile;
                let to = moved(job.to, y * job.stride + 2 * x);
                *to = entry(job.table, bytes, extras, job.offsets as u16);
            }
        }
    }
}
