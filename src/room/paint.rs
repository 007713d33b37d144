//! Turns a rectangle of cells into the hardware's map entries.
//!
//! Any rectangle can be painted line by line, through the table of metatiles. Large ones of 2×2
//! metatiles go two entries at a time. A layer of 8×8 cells comes with its entries ready-made, so
//! painting it is a copy. The inner loops are in paint.s, and take their jobs from here.

use super::metatile::{FLIP_X, FLIP_Y, Side};
use super::picture::{ENTRY_STRIPS, Overlay, Strips};
use crate::math::{Vec2, vec2};
use crate::video::Cell;

#[cfg(target_os = "none")]
mod routines {
    use core::mem::offset_of;

    use super::super::in_order;
    use super::super::metatile::BANK;
    use super::*;

    in_order!(Line: table_step, offset, minus_side, metatile_bytes, place, place_step, place_mask,
        base, cells, cell_step, table);
    in_order!(EntryLine: entries, entry_step, offsets, place, place_step, place_mask, base);
    in_order!(Block: cells, width, rows, gap, table, index_mask, offsets, to, stride);

    core::arch::global_asm!(
        include_str!("paint.s"),
        index_mask = const offset_of!(Line, index_mask),
        flip = const offset_of!(Line, flip),
        flipped_along = const offset_of!(Line, flipped_along),
        flipped_across = const offset_of!(Line, flipped_across),
        in_words = const EntryLine::IN_WORDS,
        flip_x = const FLIP_X,
        flip_y = const FLIP_Y,
        bank = const BANK,
        least_extra = const 1 << BANK.trailing_zeros(),
    );

    unsafe extern "C" {
        #[link_name = "__vblank_paint_line"]
        pub fn line(job: &Line, skip: i32);
        #[link_name = "__vblank_paint_pairs"]
        pub fn pairs(job: &Block);
        #[link_name = "__vblank_paint_entry_line"]
        pub fn entry_line(job: &EntryLine);
        #[link_name = "__vblank_paint_entry_block"]
        pub fn entry_block(job: &Block);
    }
}

pub(super) type BlockRoutine = unsafe extern "C" fn(&Block);
type EntryLineRoutine = unsafe extern "C" fn(&EntryLine);

pub(super) const PAIRS: BlockRoutine = routines::pairs;

/// A layer's ready-made entries. They carry their routines, so only a game with some links those.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entries {
    pub words: &'static [u32],
    pub line: EntryLineRoutine,
    pub block: BlockRoutine,
    pub strips: Strips,
}

impl Entries {
    pub const fn new(words: &'static [u32]) -> Self {
        Self {
            words,
            line: routines::entry_line,
            block: routines::entry_block,
            strips: ENTRY_STRIPS,
        }
    }
}

/// The side of the ring in which a regular layer is streamed, in entries.
pub(super) const RING: i32 = 32;

/// Where the entries of a rectangle go.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// To rows that are `stride` entries apart.
    Rows { first: *mut u16, stride: i32 },
    /// To a ring, from `corner` on, wrapping around.
    Ring { map: *mut u16, corner: Vec2<i32> },
}

/// The cells under a rectangle of tiles.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    /// The top left one.
    pub cells: *const u16,
    /// The cells from one row to the next.
    pub stride: i32,
    /// The tiles of the first cell that lie before the rectangle.
    pub skip: Vec2<i32>,
    /// That of the rectangle, in tiles.
    pub size: Vec2<i32>,
}

/// The way that lines run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Across = 0,
    Down = 1,
}

/// How to paint one layer. It copies what it needs, as ROM is slow to read.
// The small fields first, within the reach of one Thumb instruction.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Source {
    pub sides: Vec2<Side>,
    /// What makes a [`Cell`] a hardware entry.
    pub offset: u16,
    pub index_mask: u16,
    /// In tiles.
    pub size: Vec2<i32>,
    /// Entries if there is an `entry_line`, and else metatiles that are all in the table.
    pub cells: *const u16,
    /// The cells to a row.
    pub width: i32,
    pub table: *const Cell,
    pub entry_line: Option<EntryLineRoutine>,
    pub block: Option<BlockRoutine>,
    /// The layer's map, to which `strips` paint if it is a regular ring.
    pub map: *mut u16,
    pub strips: Strips,
    /// The layer's changed cells, once it has had one.
    pub overlay: Option<Overlay>,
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

/// A line counts its tiles above its place, to spare a register. No target is as large.
const TILE: i32 = 1 << 16;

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
    cells: *const u16,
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

/// A [`Line`] of ready-made entries.
#[repr(C)]
pub(super) struct EntryLine {
    entries: *const u16,
    /// Or [`IN_WORDS`](Self::IN_WORDS).
    entry_step: i32,
    /// In both halves.
    offsets: u32,
    place: i32,
    place_step: i32,
    place_mask: i32,
    base: *mut u16,
}

impl EntryLine {
    /// The line is a row, and whole words both where it is read and where it is written.
    const IN_WORDS: i32 = 0;
}

/// A rectangle of whole cells, painted two entries to a word, in the order that paint.s loads.
#[repr(C)]
pub(super) struct Block {
    cells: *const u16,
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
    /// Writes the entries of `patch` to rows that are `stride` apart, in the quickest way.
    ///
    /// # Safety
    ///
    /// The patch must not be empty, its cells must be of this source's kind, and the rows must
    /// hold it.
    #[inline(always)]
    pub unsafe fn paint_patch(&self, patch: &Patch, to: *mut u16, stride: i32) {
        let Patch { cells, skip, size, .. } = *patch;
        // A side of 2 is halved by this shift, and a side of 1 is left alone.
        let shift = self.sides.y.tiles() >> 1;
        let odd = match self.entry_line {
            Some(_) => cells.addr() >> 1 | patch.stride as usize,
            None => self.table.addr() >> 1 | (skip.x | skip.y | size.y) as usize,
        };
        let odd = odd | to.addr() >> 1 | (size.x | stride) as usize;
        // SAFETY: the caller vouches for the patch. A block is given whole cells and words.
        unsafe {
            let Some(block) = self.block.filter(|_| odd & 1 == 0) else {
                return self.paint_by_lines(patch, to, stride);
            };
            let width = 2 * (size.x >> shift);
            block(&Block {
                cells,
                width,
                rows: size.y >> shift,
                gap: 2 * patch.stride - width,
                table: self.table,
                index_mask: self.index_mask.into(),
                offsets: u32::from(self.offset) * 0x1_0001,
                to,
                stride: 2 * stride,
            });
        }
    }

    /// [`paint_patch`](Self::paint_patch) for one whole cell.
    ///
    /// # Safety
    ///
    /// As that.
    #[inline(never)]
    pub unsafe fn paint_cell(&self, patch: &Patch, to: *mut u16, stride: i32) {
        // SAFETY: the caller vouches for it.
        unsafe {
            match self.entry_line {
                Some(_) => to.write_volatile((*patch.cells).wrapping_add(self.offset)),
                None => self.paint_patch(patch, to, stride),
            }
        }
    }

    /// # Safety
    ///
    /// As [`paint_patch`](Self::paint_patch).
    #[inline(never)]
    unsafe fn paint_by_lines(&self, patch: &Patch, first: *mut u16, stride: i32) {
        let target = Target::Rows { first, stride };
        // SAFETY: the caller vouches for it.
        unsafe {
            if patch.size.x >= patch.size.y {
                self.paint_lines(patch, Direction::Across, target);
            } else {
                self.paint_lines(patch, Direction::Down, target);
            }
        }
    }

    /// Writes the entries of `patch`, line after line.
    ///
    /// # Safety
    ///
    /// As [`paint_patch`](Self::paint_patch).
    #[inline(always)]
    pub unsafe fn paint_lines(&self, patch: &Patch, direction: Direction, target: Target) {
        let (base, place, stride, mask) = match target {
            Target::Rows { first, stride } => (first, vec2(0, 0), stride, vec2(TILE - 1, TILE - 1)),
            Target::Ring { map, corner } => {
                (map, corner, RING, vec2(2 * (RING - 1), 2 * RING * (RING - 1)))
            }
        };
        let x = Axis {
            tiles: patch.size.x,
            skip: patch.skip.x,
            side: self.sides.x.tiles(),
            flip: FLIP_X,
            cell_step: 2,
            table_step: 2,
            place: (2 * place.x) & mask.x,
            place_step: 2,
            place_mask: mask.x,
        };
        let y = Axis {
            tiles: patch.size.y,
            skip: patch.skip.y,
            side: self.sides.y.tiles(),
            flip: FLIP_Y,
            cell_step: 2 * patch.stride,
            table_step: 2 * x.side,
            place: place.y.wrapping_mul(2 * stride) & mask.y,
            place_step: 2 * stride,
            place_mask: mask.y,
        };
        let (along, across) = if direction == Direction::Across { (x, y) } else { (y, x) };
        // SAFETY: the axes cover the patch, for which the caller vouches.
        unsafe {
            match self.entry_line {
                Some(routine) => self.entry_lines(routine, patch.cells, base, along, across),
                None => self.metatile_lines(patch.cells, base, along, across),
            }
        }
    }

    /// # Safety
    ///
    /// The entries and the target must hold what the axes cover.
    #[inline(always)]
    unsafe fn entry_lines(
        &self,
        routine: EntryLineRoutine,
        entries: *const u16,
        base: *mut u16,
        along: Axis,
        across: Axis,
    ) {
        for line in 0..across.tiles {
            let entries = moved(entries, line * across.cell_step);
            let base = moved(base, (across.place + line * across.place_step) & across.place_mask);
            let odd = entries.addr() | base.addr() | (along.place | (2 * along.tiles)) as usize;
            let in_words = along.flip == FLIP_X && odd & 2 == 0;
            let job = EntryLine {
                entries,
                entry_step: if in_words { EntryLine::IN_WORDS } else { along.cell_step },
                offsets: u32::from(self.offset) * 0x1_0001,
                place: along.place - along.tiles * TILE,
                place_step: along.place_step + TILE,
                place_mask: along.place_mask,
                base,
            };
            // SAFETY: the caller vouches for the line.
            unsafe { routine(&job) };
        }
    }

    /// # Safety
    ///
    /// The cells and the target must hold what the axes cover.
    #[inline(always)]
    unsafe fn metatile_lines(&self, cells: *const u16, base: *mut u16, along: Axis, across: Axis) {
        let Axis { skip: mut row, mut place, .. } = across;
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
        for lines_left in (0..across.tiles).rev() {
            // SAFETY: the caller vouches for the line.
            unsafe { routines::line(&job, along.skip) };
            if lines_left == 0 {
                break;
            }
            let mut rows_on = 1;
            if row + 1 == across.side {
                job.cells = moved(job.cells, across.cell_step);
                rows_on = -row;
            }
            row += rows_on;
            place += across.place_step;
            job.table = moved(job.table, rows_on * across.table_step);
            job.flipped_across -= 2 * rows_on * across.table_step;
            job.base = moved(base, place & across.place_mask);
        }
    }
}

#[inline(always)]
fn moved<T>(pointer: *const T, bytes: i32) -> *mut T {
    pointer.wrapping_byte_offset(bytes as isize).cast_mut()
}

/// What paint.s does, for tests on the host.
#[cfg(not(target_os = "none"))]
mod routines {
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
                let bits = moved(job.cells, cell * job.cell_step).read();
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

    pub unsafe extern "C" fn pairs(job: &Block) {
        for (x, y) in (0..2 * job.rows).flat_map(|y| (0..job.width).map(move |x| (x, y))) {
            // SAFETY: the job's maker vouches for every address.
            unsafe {
                let cell = y / 2 * (job.width + job.gap) + (x & !1);
                let bits = moved(job.cells, cell).read();
                let extras = bits & !job.index_mask as u16;
                let tile = (y % 2 * 2 + x % 2) ^ i32::from(bits >> 14);
                let bytes = 8 * i32::from(bits ^ extras) + 2 * tile;
                let to = moved(job.to, y * job.stride + 2 * x);
                *to = entry(job.table, bytes, extras, job.offsets as u16);
            }
        }
    }

    pub unsafe extern "C" fn entry_line(job: &EntryLine) {
        for (tile, place) in (0..).zip((job.place..0).step_by(job.place_step as usize)) {
            // SAFETY: the job's maker vouches for every address.
            unsafe {
                let step = if job.entry_step == EntryLine::IN_WORDS { 2 } else { job.entry_step };
                let entry = *moved(job.entries, tile * step);
                *moved(job.base, place & job.place_mask) = entry.wrapping_add(job.offsets as u16);
            }
        }
    }

    pub unsafe extern "C" fn entry_block(job: &Block) {
        for (x, y) in (0..job.rows).flat_map(|y| (0..job.width).step_by(2).map(move |x| (x, y))) {
            // SAFETY: the job's maker vouches for every address.
            unsafe {
                let entry = *moved(job.cells, y * (job.width + job.gap) + x);
                *moved(job.to, y * job.stride + x) = entry.wrapping_add(job.offsets as u16);
            }
        }
    }
}
