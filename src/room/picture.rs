//! The picture of a layer: the entries of any rectangle, inside the room or not, changes and all.
//!
//! Cells are painted straight from ROM. Those of a layer that has changed are first gathered on the
//! stack, each with any change laid over it, so that painting never searches.

use core::mem::{MaybeUninit, offset_of};
use core::ops::Range;

use super::RoomData;
use super::changes::{self, Change, Changes};
use super::grid::Grid;
use super::metatile::Side;
use super::paint::{Direction, Patch, RING, Source, Target};
#[cfg(target_os = "none")]
use crate::hw::block::fill_halfwords;
use crate::math::{Rect, Vec2, vec2};

/// The cells that are gathered at once.
const GATHERED: usize = 128;

/// A rectangle of cells to copy, in the order that gather.s loads.
#[repr(C)]
struct Gather {
    cells: *const u16,
    /// That of the first cell.
    key: u32,
    columns: i32,
    rows: i32,
    /// The cells between two rows.
    gap: i32,
    changes: &'static Changes,
    /// Where a link of 0 would lead.
    before_list: *const Change,
    /// The offset of what is wanted from a change.
    field: usize,
    to: *mut u16,
}

/// Where to find the changed cells of a layer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlay {
    changes: &'static Changes,
    /// That of the layer's first cell.
    key: u32,
    /// Carried here, so that only a game that changes a cell links it.
    gather: unsafe extern "C" fn(&Gather),
}

/// Paints a row or a column of a ring, given its first tile along it, its place across, and its
/// length. Scrolling is little else, so each kind of layer has a pair that is compiled for it.
type Strip = unsafe fn(&Source, i32, i32, i32);
/// By [`Direction`].
pub(super) type Strips = [Strip; 2];

const METATILE_STRIPS: Strips = [strip::<false, false, false>, strip::<true, false, false>];
pub(super) const ENTRY_STRIPS: Strips = [strip::<false, true, false>, strip::<true, true, false>];
const CHANGED_METATILE_STRIPS: Strips = [strip::<false, false, true>, strip::<true, false, true>];
const CHANGED_ENTRY_STRIPS: Strips = [strip::<false, true, true>, strip::<true, true, true>];

#[cfg(target_os = "none")]
super::in_order!(Gather: cells, key, columns, rows, gap, changes, before_list, field, to);
const _: () = assert!(offset_of!(Changes, buckets) == 0);

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("gather.s"),
    spread = const changes::SPREAD,
    bucket_shift = const changes::BUCKET_SHIFT,
    layer_bits = const changes::LAYER_BITS,
    key = const offset_of!(Change, key),
    next = const offset_of!(Change, next),
);

#[cfg(target_os = "none")]
#[allow(improper_ctypes, reason = "the layout is checked above")]
unsafe extern "C" {
    #[link_name = "__vblank_gather"]
    fn gather(job: &Gather);
}

#[cfg(not(target_os = "none"))]
unsafe fn fill_halfwords(to: *mut u16, value: u16, count: usize) {
    // SAFETY: the caller vouches for the halfwords.
    unsafe { core::slice::from_raw_parts_mut(to, count) }.fill(value);
}

/// What gather.s does, for tests on the host.
#[cfg(not(target_os = "none"))]
unsafe extern "C" fn gather(job: &Gather) {
    for n in 0..job.columns * job.rows {
        let cell = n + n / job.columns * job.gap;
        // SAFETY: the job's maker vouches for every address.
        unsafe {
            *job.to.add(n as usize) = match job.changes.get(job.key + changes::key(cell as u32, 0))
            {
                Some(change) => *core::ptr::from_ref(change).byte_add(job.field).cast(),
                None => *job.cells.add(cell as usize),
            };
        }
    }
}

/// # Safety
///
/// As [`Source::paint_strip`], and the source must be of the kind that the parameters say.
unsafe fn strip<const DOWN: bool, const ENTRIES: bool, const CHANGED: bool>(
    source: &Source,
    start: i32,
    line: i32,
    len: i32,
) {
    let direction = if DOWN { Direction::Down } else { Direction::Across };
    let turn = |along, across| if DOWN { vec2(across, along) } else { vec2(along, across) };
    let room = turn(source.size.x, source.size.y);
    // SAFETY: the caller vouches for the source and the ring, and what is painted is in the room.
    unsafe {
        core::hint::assert_unchecked(source.entry_line.is_some() == ENTRIES);
        core::hint::assert_unchecked(source.overlay.is_some() == CHANGED);
        if line as u32 >= room.y as u32 || start < 0 || start + len > room.x {
            return source.paint_strip_at_edge(direction, start, line, len);
        }
        let corner = turn(start, line);
        let mut buffer = MaybeUninit::<[u16; RING as usize]>::uninit();
        let patch = source.patch(Rect::at(corner, turn(len, 1)), buffer.as_mut_ptr().cast());
        source.paint_lines(&patch, direction, Target::Ring { map: source.map, corner });
    }
}

impl Source {
    /// What paints a layer to `map`, with `offset` added to each entry.
    #[inline(always)]
    pub fn new(data: &RoomData, layer: usize, map: *mut u16, offset: u16) -> Self {
        let (metatiles, layer) = (&data.metatiles, &data.layers[layer]);
        let entries = layer.entries.as_ref();
        Self {
            sides: metatiles.sides,
            offset,
            index_mask: metatiles.index_mask,
            size: data.size_in_tiles,
            cells: entries.map_or(layer.cells.as_ptr(), |it| it.words.as_ptr().cast()),
            width: data.size.x,
            table: metatiles.cells.as_ptr(),
            entry_line: entries.map(|it| it.line),
            block: entries.map(|it| it.block).or(metatiles.block),
            map,
            strips: entries.map_or(METATILE_STRIPS, |it| it.strips),
            overlay: None,
        }
    }

    /// Paints the changed cells of its `layer` of `grid` too, from now on.
    #[inline(always)]
    pub fn show_changes(&mut self, grid: &Grid, layer: usize) {
        if let (None, Some(changes)) = (&self.overlay, grid.ground.changes) {
            let key = changes::key(grid.ground.first, layer);
            self.overlay = Some(Overlay { changes, key, gather });
            self.strips = match self.entry_line {
                Some(_) => CHANGED_ENTRY_STRIPS,
                None => CHANGED_METATILE_STRIPS,
            };
        }
    }

    /// The cells under `area`, in tiles. If the layer has changed, they are put in `buffer`.
    ///
    /// # Safety
    ///
    /// `area` must be inside the room and not empty, and if the layer has changed, the buffer must
    /// hold its cells.
    #[inline(always)]
    unsafe fn patch(&self, area: Rect<i32>, buffer: *mut u16) -> Patch {
        let Vec2 { x: across, y: down } = &self.sides;
        let cell_of = |side: &Side, tile| match self.entry_line {
            Some(_) => tile,
            None => side.cell_inside(tile),
        };
        let cell = vec2(cell_of(across, area.x), cell_of(down, area.y));
        let skip = vec2(area.x - cell.x * across.tiles(), area.y - cell.y * down.tiles());
        let index = (cell.y * self.width + cell.x) as u32;
        let cells = self.cells.wrapping_add(index as usize);
        let Some(overlay) = &self.overlay else {
            return Patch { cells, stride: self.width, skip, size: area.size() };
        };
        let count = |side, first, start, len| match len {
            1 => 1,
            _ => cell_of(side, start + len - 1) + 1 - first,
        };
        let columns = count(across, cell.x, area.x, area.width);
        let job = Gather {
            cells,
            key: overlay.key + changes::key(index, 0),
            columns,
            rows: count(down, cell.y, area.y, area.height),
            gap: self.width - columns,
            changes: overlay.changes,
            before_list: overlay.changes.list.as_ptr().wrapping_sub(1),
            field: match self.entry_line {
                Some(_) => offset_of!(Change, entry),
                None => offset_of!(Change, metatile),
            },
            to: buffer,
        };
        // SAFETY: the caller vouches for the cells and the buffer.
        unsafe { (overlay.gather)(&job) };
        Patch { cells: buffer, stride: columns, skip, size: area.size() }
    }

    /// Writes the entries of `len` tiles of the row or column `line`, from `start` on, to its map.
    /// Outside the room they are the offset alone.
    ///
    /// # Safety
    ///
    /// The map must be a regular ring, and `len` 1 to [`RING`].
    #[inline(always)]
    pub unsafe fn paint_strip(&self, direction: Direction, start: i32, line: i32, len: i32) {
        // SAFETY: the caller vouches for it, and the strips are of this source's kind.
        unsafe { self.strips[direction as usize](self, start, line, len) }
    }

    /// # Safety
    ///
    /// As [`paint_strip`](Self::paint_strip).
    #[inline(never)]
    unsafe fn paint_strip_at_edge(&self, direction: Direction, start: i32, line: i32, len: i32) {
        let (room, steps) = match direction {
            Direction::Across => (self.size, vec2(1, RING)),
            Direction::Down => (vec2(self.size.y, self.size.x), vec2(RING, 1)),
        };
        let end = start + len;
        let inside_end = if (0..room.y).contains(&line) { end.min(room.x) } else { start };
        let inside = start.max(0)..inside_end;
        // SAFETY: the caller vouches for the ring, and what is painted is in the room.
        unsafe {
            let first = self.map.add(((line & (RING - 1)) * steps.y) as usize);
            if inside.is_empty() {
                return self.fill_strip(first, steps.x, start..end);
            }
            if start < inside.start {
                self.fill_strip(first, steps.x, start..inside.start);
            }
            if inside.end < end {
                self.fill_strip(first, steps.x, inside.end..end);
            }
            self.paint_strip(direction, inside.start, line, inside.end - inside.start);
        }
    }

    /// Blanks some entries of a row or column of the ring, in which they are `step` apart.
    ///
    /// # Safety
    ///
    /// `first` must be the first entry of one.
    #[inline(never)]
    unsafe fn fill_strip(&self, first: *mut u16, step: i32, tiles: Range<i32>) {
        let entry = self.offset;
        for tile in tiles {
            // SAFETY: wrapping keeps it in the ring.
            unsafe { first.add(((tile & (RING - 1)) * step) as usize).write_volatile(entry) };
        }
    }

    /// Writes the entries of `area`, in tiles, to rows that are `stride` apart. Outside the room
    /// they are the offset alone.
    ///
    /// # Safety
    ///
    /// `area` must be 1 to [`RING`] tiles wide and not empty, and the rows must hold it.
    #[inline(never)]
    pub unsafe fn paint(&self, area: Rect<i32>, to: *mut u16, stride: i32) {
        let size = self.size;
        // SAFETY: the caller vouches for the rows, and what is painted is inside the room.
        unsafe {
            if area.x | area.y | (size.x - area.right()) | (size.y - area.bottom()) < 0 {
                return self.paint_at_edge(area, to, stride);
            }
            if self.overlay.is_some() || self.sides.y.tiles == 2 && (area.y | area.height) & 1 != 0
            {
                return self.paint_in_bands(area, to, stride);
            }
            self.paint_patch(&self.patch(area, core::ptr::null_mut()), to, stride);
        }
    }

    /// # Safety
    ///
    /// As [`paint`](Self::paint), and `area` must be inside the room.
    #[inline(never)]
    unsafe fn paint_in_bands(&self, area: Rect<i32>, mut to: *mut u16, stride: i32) {
        let mut buffer = MaybeUninit::<[u32; GATHERED / 2]>::uninit();
        let mut y = area.y;
        while y < area.bottom() {
            let height = self.band_height(y, area);
            // SAFETY: the caller vouches for the area, and the buffer holds the cells of a band.
            unsafe {
                let patch = self.patch(Rect { y, height, ..area }, buffer.as_mut_ptr().cast());
                self.paint_patch(&patch, to, stride);
            }
            y += height;
            to = to.wrapping_add((height * stride) as usize);
        }
    }

    /// How many rows of `area` to paint together, from `y` on.
    #[inline(always)]
    fn band_height(&self, y: i32, area: Rect<i32>) -> i32 {
        let mut height = area.bottom() - y;
        if height <= 2 {
            return height;
        }
        let side = self.sides.y.tiles();
        // Blocks are of whole cells, so half a cell goes alone.
        if side == 2 && area.width > 4 {
            height = if y & 1 == 0 { height & !1 } else { 1 };
        }
        if self.overlay.is_some() {
            const NARROW: i32 = 4;
            let rows = GATHERED as i32 / if area.width <= NARROW { NARROW } else { RING };
            let first_row = self.sides.y.cell_inside(y);
            height = height.min((first_row + rows) * side - y);
        }
        height
    }

    /// # Safety
    ///
    /// As [`paint`](Self::paint).
    #[inline(never)]
    unsafe fn paint_at_edge(&self, area: Rect<i32>, to: *mut u16, stride: i32) {
        let (left, right) = (area.x.max(0), area.right().min(self.size.x));
        let (top, bottom) = (area.y.max(0), area.bottom().min(self.size.y));
        let row = |y: i32| to.wrapping_add(((y - area.y) * stride) as usize);
        let fill = |rows: Range<i32>| {
            // SAFETY: the caller vouches for the rows.
            rows.for_each(|y| unsafe { fill_halfwords(row(y), self.offset, area.width as usize) });
        };
        if left >= right || top >= bottom {
            return fill(area.y..area.bottom());
        }
        if right - left == area.width {
            fill(area.y..top);
            fill(bottom..area.bottom());
        } else {
            fill(area.y..area.bottom());
        }
        let inside = Rect::new(left, top, right - left, bottom - top);
        // SAFETY: it lies in `area`.
        unsafe { self.paint(inside, row(top).add((left - area.x) as usize), stride) };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::Rng;
    use crate::room::{Metatile, Metatiles, RoomLayer};
    use crate::video::{Cell, Depth, Pixels, TileData};

    /// A cell of the model: a metatile, two flips and a bank.
    type Plain = (u16, bool, bool, u16);

    fn pack((index, flip_x, flip_y, bank): Plain) -> Metatile {
        let metatile = Metatile::new(index).flip_x(flip_x).flip_y(flip_y);
        if bank == 0 { metatile } else { metatile.bank(bank) }
    }

    /// Often 1×1 and 2×2, for they have routines of their own.
    fn sides() -> impl Strategy<Value = (i32, i32)> {
        prop_oneof![Just((1, 1)), Just((2, 2)), (1..7, 1..7)]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn painting_matches_a_tile_by_tile_model(
            (w, h) in sides(),
            (columns, rows) in (1..40, 1..40),
            count in prop_oneof![1..20i32, 1024..1026i32],
            seed: u32,
        ) {
            let mut rng = Rng::new(seed);
            let table: Vec<_> = (0..count * w * h).map(|_| {
                let cell = Cell::new(rng.range(0..900) as u16).bank(rng.range(0..4) as u16);
                cell.flip_x(rng.range(0..2) == 0).flip_y(rng.range(0..2) == 0)
            }).collect();
            let random_cell = |rng: &mut Rng| -> Plain {
                let (index, flips) = (count - 1 - rng.range(0..count.min(9)), rng.range(0..8));
                let bank = if count > 1024 { 0 } else { rng.range(-4..5).max(0) };
                (index as u16, flips & 5 == 1, flips & 6 == 2, bank as u16)
            };
            let mut model: Vec<_> = (0..columns * rows).map(|_| random_cell(&mut rng)).collect();
            let cells = Vec::leak(model.iter().copied().map(pack).collect());
            let mut layer = RoomLayer::new(cells);
            if (w, h) == (1, 1) && seed % 4 != 0 {
                let mut entries: Vec<_> = model.iter().map(|&(index, flip_x, flip_y, bank)| {
                    table[usize::from(index)].flip_x(flip_x).flip_y(flip_y).to_bits() + (bank << 12)
                }).collect();
                entries.push(0);
                let words = entries.chunks_exact(2).map(|it| u32::from(it[0]) | u32::from(it[1]) << 16);
                layer = layer.with_entries(Vec::leak(words.collect()));
            }
            let data = &*Box::leak(Box::new(RoomData::new(
                TileData::new(Depth::Colors16, Pixels::new(&[0; 900 * 8])),
                &[],
                Metatiles::new(vec2(w, h), table.clone().leak()),
                columns as usize,
                vec![layer].leak(),
            )));
            let list = Box::leak(Box::new(Changes::new()));
            let mut grid = Grid::new(data, 3);
            let offset = 100 | 5 << 12;

            for round in 0..24 {
                if round >= 8 {
                    let cell = vec2(rng.range(0..columns), rng.range(0..rows));
                    let new = random_cell(&mut rng);
                    model[(cell.y * columns + cell.x) as usize] = new;
                    prop_assert!(grid.set(list, 0, cell, pack(new)).is_ok());
                    prop_assert_eq!(grid.get(0, cell), Some(pack(new)));
                }
                let expected = |x: i32, y: i32| {
                    if x < 0 || y < 0 || x >= columns * w || y >= rows * h {
                        return offset;
                    }
                    let (index, flip_x, flip_y, bank) = model[(y / h * columns + x / w) as usize];
                    let x = if flip_x { w - 1 - x % w } else { x % w };
                    let y = if flip_y { h - 1 - y % h } else { y % h };
                    let cell = table[((i32::from(index) * h + y) * w + x) as usize];
                    cell.flip_x(flip_x).flip_y(flip_y).to_bits() + (bank << 12) + offset
                };
                let even = if round % 4 == 0 { !1 } else { !0 };
                let [x, y] = [columns * w, rows * h].map(|len| rng.range(-6..len + 2) & even);
                let [width, height] = [(); 2].map(|()| (rng.range(1..33) & even).max(1));
                let (width, height) = [(width, height), (width, 1), (1, height)][round % 3];
                let area = Rect::new(x, y, width, height);
                let mut words = [u32::MAX; 512];
                let base = words.as_mut_ptr().cast();
                let ring = round % 2 == 1 && round % 3 != 0;
                let mut source = Source::new(data, 0, base, offset);
                source.show_changes(&grid, 0);
                // SAFETY: the buffer holds 32×32 entries, and the area is no larger.
                unsafe {
                    match (ring, round % 3) {
                        (false, _) => source.paint(area, base, 32),
                        (_, 1) => source.paint_strip(Direction::Across, x, y, width),
                        _ => source.paint_strip(Direction::Down, y, x, height),
                    }
                }

                let mut wanted = [u16::MAX; 1024];
                let corner = if ring { vec2(0, 0) } else { area.position() };
                for (x, y) in (0..width * height).map(|n| (x + n % width, y + n / width)) {
                    let (column, row) = ((x - corner.x) & 31, (y - corner.y) & 31);
                    wanted[(row * 32 + column) as usize] = expected(x, y);
                }
                prop_assert_eq!(bytemuck::cast_slice::<u32, u16>(&words), &wanted[..]);
            }
        }
    }
}
