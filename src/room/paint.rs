//! Turns a rectangle of a layer into the hardware's map entries.

use super::metatile::{BANK, FLIP_X, FLIP_Y, Side};
use super::{Metatile, Metatiles};
use crate::math::{Rect, Vec2, vec2};
use crate::video::Cell;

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
    pub unsafe fn entry(&self, x: i32, y: i32) -> *mut u16 {
        let (x, y) = ((x - self.origin.x) & self.wrap.x, (y - self.origin.y) & self.wrap.y);
        // SAFETY: the caller vouches for it.
        unsafe { self.base.offset((y * self.stride + x) as isize) }
    }
}

/// Cells whose metatiles are all in the table, and what makes a [`Cell`] a hardware entry.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub metatiles: &'a Metatiles,
    pub cells: &'a [Metatile],
    /// The cells to a row.
    pub width: i32,
    pub offset: u16,
}

/// One direction of a rectangle. Every distance is in bytes.
#[repr(C)]
struct Axis {
    tiles: i32,
    /// How many tiles of the first metatile lie before the rectangle.
    skip: i32,
    side: i32,
    flip: u32,
    cell_step: isize,
    table_step: isize,
    place: isize,
    place_step: isize,
    place_mask: isize,
}

#[repr(C)]
struct Job {
    cells: *const Metatile,
    table: *const Cell,
    metatile_bytes: usize,
    index_mask: u32,
    offset: u32,
    base: *mut u16,
}

impl Source<'_> {
    /// Writes the entries of `area`, in tiles.
    ///
    /// # Safety
    ///
    /// `area` must not be empty, and must lie within the cells and the target.
    #[inline(always)]
    pub unsafe fn paint(&self, area: Rect<i32>, target: &Target) {
        let sides = &self.metatiles.sides;
        let cell = vec2(sides.x.cell(area.x), sides.y.cell(area.y));
        let job = Job {
            cells: self.cells.as_ptr().wrapping_offset((cell.y * self.width + cell.x) as isize),
            table: self.metatiles.cells.as_ptr(),
            metatile_bytes: (2 * sides.x.tiles * sides.y.tiles) as usize,
            index_mask: self.metatiles.index_mask.into(),
            offset: self.offset.into(),
            base: target.base,
        };
        let axis = |side: Side, tiles, skip, flip: u16, steps: [i32; 3], place: i32, wrap: i32| {
            let [cell_step, table_step, place_step] = steps.map(|step| 2 * step as isize);
            let (side, flip, place) = (side.tiles, flip.into(), place as isize * place_step);
            let place_mask = if wrap < 0 { !0 } else { wrap as isize * place_step };
            Axis { tiles, skip, side, flip, cell_step, table_step, place, place_step, place_mask }
        };
        let skip = vec2(area.x - cell.x * sides.x.tiles, area.y - cell.y * sides.y.tiles);
        let place = vec2(area.x, area.y) - target.origin;
        let steps = [self.width, sides.x.tiles, target.stride];
        let x = axis(sides.x, area.width, skip.x, FLIP_X, [1; 3], place.x, target.wrap.x);
        let y = axis(sides.y, area.height, skip.y, FLIP_Y, steps, place.y, target.wrap.y);
        // SAFETY: the axes cover `area`, for which the caller vouches.
        unsafe { if area.width >= area.height { lines(&job, &x, &y) } else { lines(&job, &y, &x) } }
    }

    /// As [`paint`](Self::paint), for a target that does not wrap, and faster over a large area of
    /// 2×2 metatiles.
    ///
    /// # Safety
    ///
    /// As [`paint`](Self::paint).
    pub unsafe fn paint_block(&self, area: Rect<i32>, target: &Target) {
        let Metatiles { cells: table, sides, index_mask, .. } = *self.metatiles;
        // SAFETY: the caller vouches for the area. `pairs` is given whole metatiles and words.
        unsafe {
            let to = target.entry(area.x, area.y);
            let odd = area.x | area.y | area.width | area.height | target.stride;
            let odd = odd as usize | (table.as_ptr().addr() | to.addr()) >> 1;
            if odd & 1 != 0 || sides.x.tiles != 2 || sides.y.tiles != 2 {
                return self.paint(area, target);
            }
            let first = (area.y >> 1) * self.width + (area.x >> 1);
            pairs(&Pairs {
                cells: self.cells.as_ptr().offset(first as isize),
                size: vec2(area.width as usize >> 1, area.height as usize >> 1),
                cell_stride: self.width as usize,
                table: table.as_ptr().cast(),
                index_mask: index_mask.into(),
                offsets: u32::from(self.offset) * 0x1_0001,
                to: to.cast(),
                stride: target.stride as usize >> 1,
            });
        }
    }
}

/// Paints line after line, each `along` one axis.
///
/// # Safety
///
/// The cells, the table and the target must hold what the axes cover.
#[crate::iwram]
unsafe fn lines(job: &Job, along: &Axis, across: &Axis) {
    let bank_mask = BANK as u32 & !job.index_mask;
    let (mut first_cell, mut row, mut place) = (job.cells, across.skip, across.place);
    let mut lines_left = across.tiles;
    // SAFETY: the caller vouches for every address.
    unsafe {
        loop {
            let base = job.base.byte_offset(place & across.place_mask);
            let mirrored_row = across.side.wrapping_sub(1).wrapping_sub(row);
            let plain = job.table.byte_offset(across.table_step.wrapping_mul(row as isize));
            let mirrored = job.table.byte_offset(across.table_step.wrapping_mul(mirrored_row as _));
            let (mut cell, mut skip, mut left) = (first_cell, along.skip, along.tiles);
            let mut at = along.place;
            loop {
                let bits = (*cell).to_bits() as u32;
                let start = if bits & across.flip == 0 { plain } else { mirrored };
                let (mut step, mut column) = (along.table_step, skip);
                if bits & along.flip != 0 {
                    (step, column) = (step.wrapping_neg(), along.side.wrapping_add(!skip));
                }
                let metatile = job.metatile_bytes.wrapping_mul((bits & job.index_mask) as usize);
                let mut from = start.byte_add(metatile);
                from = from.byte_offset(along.table_step.wrapping_mul(column as isize));
                let flips = bits >> 14 << 10;
                let offset = job.offset.wrapping_add((bits & bank_mask) << 2);
                let mut run = along.side.wrapping_sub(skip);
                left = left.wrapping_sub(run);
                if left < 0 {
                    run = run.wrapping_add(left);
                }
                loop {
                    let entry = ((*from).to_bits() as u32 ^ flips).wrapping_add(offset);
                    base.byte_offset(at & along.place_mask).write_volatile(entry as u16);
                    (from, at) =
                        (from.wrapping_byte_offset(step), at.wrapping_add(along.place_step));
                    run = run.wrapping_sub(1);
                    if run == 0 {
                        break;
                    }
                }
                if left <= 0 {
                    break;
                }
                (cell, skip) = (cell.byte_offset(along.cell_step), 0);
            }
            lines_left = lines_left.wrapping_sub(1);
            if lines_left == 0 {
                break;
            }
            (row, place) = (row.wrapping_add(1), place.wrapping_add(across.place_step));
            if row == across.side {
                (first_cell, row) = (first_cell.byte_offset(across.cell_step), 0);
            }
        }
    }
}

/// A rectangle of 2×2 metatiles, in which a word holds two entries.
struct Pairs {
    cells: *const Metatile,
    size: Vec2<usize>,
    cell_stride: usize,
    table: *const [u32; 2],
    index_mask: u32,
    offsets: u32,
    to: *mut u32,
    stride: usize,
}

/// # Safety
///
/// The cells, the table and the target must hold the rectangle, which is not empty.
#[crate::iwram]
unsafe fn pairs(job: &Pairs) {
    let Pairs { mut cells, size, cell_stride, table, index_mask, offsets, mut to, stride } = *job;
    let mut rows = size.y;
    // SAFETY: the caller vouches for every address.
    unsafe {
        loop {
            let (mut cell, mut at, end) = (cells, to, cells.add(size.x));
            loop {
                let bits = (*cell).to_bits() as u32;
                let [mut top, mut bottom] = *table.add((bits & index_mask) as usize);
                if bits > index_mask {
                    let bank = (bits & BANK as u32 & !index_mask) << 2;
                    let flips = bits >> 14 << 10;
                    if bits & FLIP_X as u32 != 0 {
                        (top, bottom) = (top.rotate_left(16), bottom.rotate_left(16));
                    }
                    if bits & FLIP_Y as u32 != 0 {
                        (top, bottom) = (bottom, top);
                    }
                    top = (top ^ (flips | flips << 16)).wrapping_add(bank | bank << 16);
                    bottom = (bottom ^ (flips | flips << 16)).wrapping_add(bank | bank << 16);
                }
                at.add(stride).write_volatile(bottom.wrapping_add(offsets));
                at.write_volatile(top.wrapping_add(offsets));
                (cell, at) = (cell.add(1), at.add(1));
                if cell == end {
                    break;
                }
            }
            rows = rows.wrapping_sub(1);
            if rows == 0 {
                break;
            }
            (cells, to) = (cells.add(cell_stride), to.add(stride << 1));
        }
    }
}
