//! One drawn layer of a loaded room: a hardware map that holds all of it, or a window on it.
//!
//! A streamed map is a ring that is a little larger than its window. So a window that moves a
//! little writes only to entries that are not on screen, and can do that at once. Anything more
//! goes through the draw queue.

use core::ops::Range;

use super::grid::Grid;
use super::paint::{Direction, Patch, RING, Source};
use super::reach::Watch;
use super::{Metatile, RoomData, RoomLayer};
use crate::math::{BgAffine, Fixed, Matrix, Rect, Vec2, vec2};
use crate::rt::Main;
use crate::video::background::map::Map;
use crate::video::queue::{self, Area, Load, Queue};
use crate::video::{HEIGHT, QueueFull, VideoError, WIDTH};

/// The tiles that the screen can touch.
const REGULAR_WINDOW: Vec2<i32> = vec2(31, 21);
/// It reaches 216 pixels from the screen's centre. Its edges are even, as VRAM takes no bytes.
const AFFINE_WINDOW: Vec2<i32> = vec2(56, 56);
const AFFINE_RING: i32 = 64;
/// Those in a row of either kind of ring.
const ROW_HALFWORDS: i32 = 32;

/// How a room's maps hold it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holding {
    Whole,
    RegularRing,
    AffineRing,
}

impl Holding {
    #[inline(always)]
    pub fn of(data: &RoomData) -> Self {
        match (data.whole, data.affine) {
            (true, _) => Self::Whole,
            (false, false) => Self::RegularRing,
            (false, true) => Self::AffineRing,
        }
    }

    /// The size of each map of `data`, in tiles.
    #[inline]
    pub fn map_size(self, data: &RoomData) -> Result<Vec2<i32>, VideoError> {
        let fit = |tiles: i32, mut side: i32, max: i32| {
            while side < tiles {
                side *= 2;
            }
            if side <= max { Ok(side) } else { Err(VideoError::TooLarge) }
        };
        let Vec2 { x, y } = data.size_in_tiles;
        match self {
            Self::RegularRing => Ok(vec2(RING, RING)),
            Self::AffineRing => Ok(vec2(AFFINE_RING, AFFINE_RING)),
            Self::Whole if data.affine => fit(x.max(y), 16, 128).map(|side| vec2(side, side)),
            Self::Whole => Ok(vec2(fit(x, 32, 64)?, fit(y, 32, 64)?)),
        }
    }
}

/// What may be written to a map at once, until the next commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    /// Anything: it is not on screen.
    Anywhere,
    /// The entries outside the window that is on screen.
    Spare,
    /// Nothing: changed cells are queued, and would overwrite it.
    CellsQueued,
    /// Nothing: a move of the window is queued.
    MoveQueued,
}

/// In this order, Thumb code reaches what scrolling needs in one instruction.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Layer {
    access: Access,
    holding: Holding,
    /// Its index in its room.
    pub index: u8,
    pub map: Map,
    // Those of its `RoomLayer`, which is slow to read in ROM.
    parallax: Vec2<Fixed>,
    offset: Vec2<i32>,
    /// The tiles that the map holds, or will after the next commit.
    pub window: Rect<i32>,
    /// The commit that `access` and `shown` are about.
    frame: u32,
    /// The corner of the window that is on screen.
    shown: Vec2<i32>,
    pub source: Source,
    /// While anything is queued, the corner of the window that VRAM holds.
    held: Vec2<i32>,
    /// While anything is queued, a rectangle around the tiles of that window that have changed.
    stale: Option<Rect<i32>>,
    /// That of an affine ring.
    pub watch: Option<Watch>,
}

/// The corner of the window of an affine ring that is scrolled to `scroll`.
#[inline(always)]
fn affine_corner(scroll: Vec2<i32>) -> Vec2<i32> {
    let around =
        |edge: i32, screen: i32| ((edge >> 3) + screen / 16 - (AFFINE_WINDOW.x / 2 - 1)) & !1;
    vec2(around(scroll.x, WIDTH), around(scroll.y, HEIGHT))
}

/// What is in `window` moved to `corner` and was not in it before: rows, then columns. Either may
/// be empty.
#[inline(never)]
fn uncovered(window: Rect<i32>, corner: Vec2<i32>) -> [Rect<i32>; 2] {
    let Rect { width, height, .. } = window;
    let (dx, dy) = (corner.x - window.x, corner.y - window.y);
    let (columns, rows) = (dx.abs(), dy.abs());
    if columns >= width || rows >= height {
        return [Rect::new(corner.x, corner.y, width, height), Rect::default()];
    }
    let (rows_y, columns_y) =
        if dy > 0 { (window.bottom(), corner.y) } else { (corner.y, window.y) };
    let columns_x = if dx > 0 { window.right() } else { corner.x };
    [
        Rect::new(corner.x, rows_y, width, rows),
        Rect::new(columns_x, columns_y, columns, height - rows),
    ]
}

#[inline(always)]
fn is_empty(area: &Rect<i32>) -> bool {
    area.width <= 0 || area.height <= 0
}

#[inline(always)]
fn holds(outer: &Rect<i32>, inner: &Rect<i32>) -> bool {
    let (left, top) = (inner.x - outer.x, inner.y - outer.y);
    left | top | (outer.width - inner.width - left) | (outer.height - inner.height - top) >= 0
}

/// [`Rect::intersection`], without its care for sums that overflow, which those of tiles do not.
#[inline(always)]
fn overlap(a: &Rect<i32>, b: &Rect<i32>) -> Option<Rect<i32>> {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    let area = Rect::new(x, y, a.right().min(b.right()) - x, a.bottom().min(b.bottom()) - y);
    (!is_empty(&area)).then_some(area)
}

/// The smallest rectangle that holds both.
fn around(a: Rect<i32>, b: Rect<i32>) -> Rect<i32> {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect::new(x, y, a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y)
}

/// What to do with a move of the window that is in the queue already.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Earlier {
    /// Take it back, and start again from what VRAM holds.
    Replace,
    /// Go on from where it ends.
    Keep,
}

impl Layer {
    /// The layer at `index` of `data`, in a map that is not on screen before the commit after `frame`.
    #[inline(always)]
    pub fn new(map: Map, data: &RoomData, index: usize, holding: Holding, frame: u32) -> Self {
        let RoomLayer { parallax, offset, priority, .. } = data.layers[index];
        map.slot.set_priority(priority);
        let size = match holding {
            Holding::Whole => map.size,
            Holding::RegularRing => REGULAR_WINDOW,
            Holding::AffineRing => AFFINE_WINDOW,
        };
        Self {
            access: Access::Anywhere,
            holding,
            index: index as u8,
            source: Source::new(data, index, map.addresses().start as _, map.offset),
            map,
            parallax,
            offset,
            window: Rect::new(0, 0, size.x, size.y),
            frame,
            shown: vec2(0, 0),
            held: vec2(0, 0),
            stale: None,
            watch: None,
        }
    }

    /// Fills a new map, and scrolls it to the room's corner.
    #[inline(always)]
    pub fn start(&mut self) {
        let scroll = self.scroll_for(vec2(0, 0));
        if self.holding == Holding::Whole {
            self.draw_blocks();
        } else {
            // A raster effect can show the rest of the ring, which must not be its former owner's.
            self.map.clear();
            self.move_window(self.corner_for(scroll));
            let top = self.window.y & !1;
            let height = (self.window.bottom() + 1 - top) & !1;
            self.draw(Rect { y: top, height, ..self.window });
        }
        if self.map.affine {
            self.map.set_wrap(self.holding != Holding::Whole);
            self.set_affine(Matrix::IDENTITY, vec2(Fixed::ZERO, Fixed::ZERO), scroll);
        } else {
            self.map.slot.set_scroll(scroll.x, scroll.y);
        }
    }

    /// Draws all of a whole map. A regular one is blocks of 32×32 entries, one after another.
    #[inline(always)]
    fn draw_blocks(&self) {
        if self.map.affine {
            return self.draw(self.window);
        }
        let mut block = Rect::new(0, 0, RING, RING);
        let mut to = self.source.map;
        while block.y < self.map.size.y {
            // SAFETY: the map holds this block there.
            unsafe { self.source.paint(block, to, RING) };
            to = to.wrapping_add((RING * RING) as usize);
            block.x = (block.x + RING) & (self.map.size.x - 1);
            block.y += if block.x == 0 { RING } else { 0 };
        }
    }

    /// Its pixel at the screen's corner when the room's is `position`. It wraps every 2^24 pixels.
    #[inline(always)]
    pub fn scroll_for(&self, position: Vec2<i32>) -> Vec2<i32> {
        let scale = |pixels: i32, factor: Fixed, offset: i32| {
            (factor.to_bits().wrapping_mul(pixels) >> 8).wrapping_sub(offset)
        };
        vec2(
            scale(position.x, self.parallax.x, self.offset.x),
            scale(position.y, self.parallax.y, self.offset.y),
        )
    }

    /// The corner of the window that `scroll` needs.
    #[inline(always)]
    pub fn corner_for(&self, scroll: Vec2<i32>) -> Vec2<i32> {
        match self.holding {
            Holding::RegularRing => vec2(scroll.x >> 3, scroll.y >> 3),
            Holding::AffineRing => affine_corner(scroll),
            Holding::Whole => vec2(0, 0),
        }
    }

    #[inline(never)]
    pub fn set_affine(&self, matrix: Matrix, origin: Vec2<Fixed>, shift: Vec2<i32>) {
        let add = |at: Fixed, pixels: i32| Fixed::from_bits(at.to_bits().wrapping_add(pixels << 8));
        let origin = vec2(add(origin.x, shift.x), add(origin.y, shift.y));
        self.map.slot.set_affine(BgAffine::wrapping(matrix, origin));
    }

    #[inline(always)]
    fn move_window(&mut self, corner: Vec2<i32>) {
        Vec2 { x: self.window.x, y: self.window.y } = corner;
    }

    /// Takes note of any commit since the last call.
    #[inline(always)]
    fn access(&mut self, main: Main) -> Access {
        let (frame, blank) = queue::screen(main);
        if frame != self.frame {
            self.frame = frame;
            self.access = Access::Spare;
            self.shown = self.window.position();
        }
        if blank { Access::Anywhere } else { self.access }
    }

    /// Scrolls a regular ring to the room's `position`. Returns whether its window could follow.
    #[inline(always)]
    pub fn scroll_ring(&mut self, position: Vec2<i32>) -> bool {
        let scroll = self.scroll_for(position);
        self.map.slot.set_scroll(scroll.x, scroll.y);
        let corner = vec2(scroll.x >> 3, scroll.y >> 3);
        corner == self.window.position() || self.move_at_once(corner)
    }

    /// Moves the window to `corner` without the queue, if that cannot show before the commit.
    #[inline(never)]
    pub fn move_at_once(&mut self, corner: Vec2<i32>) -> bool {
        let is_near =
            |to: i32, from: i32, spare: i32| (to - from + spare) as u32 <= 2 * spare as u32;
        match self.access(self.map.main()) {
            Access::Spare if self.holding == Holding::RegularRing => {
                if !is_near(corner.x, self.shown.x, RING - REGULAR_WINDOW.x)
                    || !is_near(corner.y, self.shown.y, RING - REGULAR_WINDOW.y)
                {
                    return false;
                }
                self.step_towards(corner);
                if self.window.position() != corner {
                    self.walk_to(corner);
                }
                return true;
            }
            Access::Spare => {
                if !is_near(corner.x, self.shown.x, AFFINE_RING - AFFINE_WINDOW.x)
                    || !is_near(corner.y, self.shown.y, AFFINE_RING - AFFINE_WINDOW.y)
                {
                    return false;
                }
                self.draw_lacking(corner);
            }
            Access::Anywhere => self.draw_lacking(corner),
            Access::CellsQueued | Access::MoveQueued => return false,
        }
        self.move_window(corner);
        true
    }

    /// Moves a regular ring's window by at most one row and one column.
    #[inline(always)]
    fn step_towards(&mut self, corner: Vec2<i32>) {
        let Vec2 { x: width, y: height } = REGULAR_WINDOW;
        // Moves an edge by one, and gives the line that comes in.
        let step = |edge: &mut i32, to: i32, len: i32| {
            if *edge < to {
                *edge += 1;
                *edge + len - 1
            } else {
                *edge -= 1;
                *edge
            }
        };
        // SAFETY: the map is a regular ring.
        unsafe {
            if self.window.x != corner.x {
                let column = step(&mut self.window.x, corner.x, width);
                self.source.paint_strip(Direction::Down, self.window.y, column, height);
            }
            if self.window.y != corner.y {
                let row = step(&mut self.window.y, corner.y, height);
                // With the spare column it is whole words, which a row that is not on screen can take.
                let is_shown = ((row - self.shown.y) as u32) < height as u32;
                let x = self.window.x;
                let (start, len) = if is_shown { (x, width) } else { (x & !1, RING) };
                self.source.paint_strip(Direction::Across, start, row, len);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn walk_to(&mut self, corner: Vec2<i32>) {
        while self.window.position() != corner {
            self.step_towards(corner);
        }
    }

    #[cold]
    #[inline(never)]
    fn draw_lacking(&self, corner: Vec2<i32>) {
        for area in uncovered(self.window, corner).iter().filter(|area| !is_empty(area)) {
            self.draw(*area);
        }
    }

    /// Draws `area` at once. It is not empty, and no larger than the map.
    #[inline(never)]
    fn draw(&self, area: Rect<i32>) {
        let stride = if self.map.affine { self.map.size.x / 2 } else { ROW_HALFWORDS };
        for piece in self.map.pieces(self.widened(area)) {
            // SAFETY: the rows of a piece are that far apart in the map.
            unsafe { self.fill(piece, self.map.address(piece.x, piece.y) as _, stride) };
        }
    }

    /// Shows at the next commit that `cell` of `grid` has become `metatile`.
    #[inline(never)]
    pub fn redraw(
        &mut self,
        grid: &Grid,
        cell: Vec2<i32>,
        metatile: Metatile,
    ) -> Result<(), QueueFull> {
        self.source.show_changes(grid, self.index.into());
        let side = vec2(self.source.sides.x.tiles(), self.source.sides.y.tiles());
        let tiles = Rect::new(cell.x * side.x, cell.y * side.y, side.x, side.y);
        let access = self.access(self.map.main());
        let is_in_window = holds(&self.window, &tiles);
        let is_one_piece = (tiles.x ^ (tiles.right() - 1) | tiles.y ^ (tiles.bottom() - 1)) < RING;
        if is_in_window && is_one_piece && !self.map.affine {
            let cell = match self.source.entry_line {
                Some(_) => grid.entry(metatile),
                None => metatile.to_bits(),
            };
            self.write_cell(&tiles, cell, access)?;
        } else if let Some(area) = overlap(&tiles, &self.window) {
            self.write_area(area, access)?;
        } else if access == Access::Spare
            && overlap(&tiles, &Rect::at(self.shown, self.window.size())).is_none()
        {
            // Otherwise it has left the window but is still on screen, and the window may come back.
            return Ok(());
        }
        if access != Access::Anywhere {
            self.begin_queueing(self.access.max(Access::CellsQueued));
            self.note_stale(&tiles);
        }
        Ok(())
    }

    /// Draws or queues one whole cell, whose tiles lie in one piece of a regular map.
    #[inline(never)]
    fn write_cell(&self, tiles: &Rect<i32>, cell: u16, access: Access) -> Result<(), QueueFull> {
        let patch = Patch { cells: &cell, stride: 1, skip: vec2(0, 0), size: tiles.size() };
        let to = self.map.area(*tiles);
        // SAFETY: the area lies in the map, the buffer holds it, and `Grid::set` checked the cell.
        unsafe {
            if access == Access::Anywhere {
                self.source.paint_cell(&patch, to.address as _, ROW_HALFWORDS);
                return Ok(());
            }
            queue::write(self.map.main(), |queue| {
                queue.stage(to, |buffer| {
                    self.source.paint_cell(&patch, buffer.as_mut_ptr(), tiles.width)
                })
            })
        }
    }

    /// Draws or queues `area`, which is not empty and lies in the window.
    #[inline(never)]
    fn write_area(&self, area: Rect<i32>, access: Access) -> Result<(), QueueFull> {
        if access == Access::Anywhere {
            self.draw(area);
            return Ok(());
        }
        queue::write(self.map.main(), |queue| self.stage(area, queue))
    }

    /// Notes that VRAM lacks a change to `tiles`, should the queued writes be taken back.
    #[inline(always)]
    fn note_stale(&mut self, tiles: &Rect<i32>) {
        let held = Rect::at(self.held, self.window.size());
        if !self.stale.is_some_and(|stale| holds(&stale, tiles))
            && let Some(part) = overlap(tiles, &held)
        {
            self.stale = Some(self.stale.map_or(part, |stale| around(stale, part)));
        }
    }

    #[inline(always)]
    fn begin_queueing(&mut self, access: Access) {
        if self.access == Access::Spare {
            self.held = self.window.position();
            self.stale = None;
        }
        self.access = access;
    }

    /// The addresses of its map, if a move of its window is queued.
    pub fn queued_move(&self) -> Option<Range<usize>> {
        (self.access == Access::MoveQueued).then(|| self.map.addresses())
    }

    /// What to queue for the window to be at `corner`.
    #[inline(never)]
    fn lacking(&self, corner: Vec2<i32>, earlier: Earlier) -> impl Iterator<Item = Rect<i32>> {
        let (mut from, mut stale) = (self.window, None);
        if earlier == Earlier::Replace && self.access == Access::MoveQueued {
            from = Rect::at(self.held, from.size());
            stale = self.stale.and_then(|it| overlap(&it, &Rect::at(corner, from.size())));
        }
        let [mut rows, mut columns] = uncovered(from, corner);
        // Many columns take longer to copy than whole rows, and could overfill the queue.
        if 3 * (columns.width + stale.map_or(0, |stale| stale.width)) > from.width {
            rows = Rect::at(corner, from.size());
            columns = Rect::default();
        }
        let stale = stale.filter(|_| rows.height < from.height).unwrap_or_default();
        [rows, columns, stale].into_iter().filter(|area| !is_empty(area))
    }

    /// What [`stage_move`](Self::stage_move) would add to the queue.
    pub fn load_of_move(&self, corner: Vec2<i32>, earlier: Earlier) -> Load {
        let writes = self.lacking(corner, earlier).flat_map(|area| self.writes(area));
        writes.fold(Load::NONE, |sum, (_, to)| sum + Load::staged(to))
    }

    /// Queues what the window lacks at `corner`.
    pub fn stage_move(
        &self,
        corner: Vec2<i32>,
        earlier: Earlier,
        queue: &mut Queue,
    ) -> Result<(), QueueFull> {
        self.lacking(corner, earlier).try_for_each(|area| self.stage(area, queue))
    }

    /// Moves the window to `corner`, once what it lacks there is queued.
    #[inline(always)]
    pub fn finish_move(&mut self, corner: Vec2<i32>) {
        self.begin_queueing(Access::MoveQueued);
        self.move_window(corner);
    }

    /// Whether `area` spans a ring's window. Such rows are painted with the ring's spare columns,
    /// which makes them one run that is quick to paint and to copy.
    #[inline(always)]
    fn is_full_width(&self, area: Rect<i32>) -> bool {
        area.width == self.window.width && self.holding != Holding::Whole
    }

    /// Widens `area` to whole halfwords of the map, or to the whole ring.
    #[inline(always)]
    fn widened(&self, area: Rect<i32>) -> Rect<i32> {
        if self.is_full_width(area) {
            let width = self.map.size.x;
            return Rect { x: (area.x - (width - area.width) / 2) & !1, width, ..area };
        }
        let odd = i32::from(self.map.affine);
        let (left, right) = (area.x & !odd, (area.right() + odd) & !odd);
        Rect { x: left, width: right - left, ..area }
    }

    /// Cuts `area` into the tiles of each write to the queue, and where they go.
    #[inline(always)]
    fn writes(&self, area: Rect<i32>) -> impl Iterator<Item = (Rect<i32>, Area)> {
        let (map, is_full_width, area) = (&self.map, self.is_full_width(area), self.widened(area));
        let to_cut = if is_full_width { Rect { x: 0, width: 1, ..area } } else { area };
        map.pieces(to_cut).map(move |piece| {
            let to = map.area(piece);
            if is_full_width {
                let rows = Area::run(to.address, (ROW_HALFWORDS * piece.height) as usize);
                (Rect { y: piece.y, height: piece.height, ..area }, rows)
            } else {
                (piece, Area { width: to.width >> u8::from(map.affine), bytes: false, ..to })
            }
        })
    }

    /// Queues `area`, which is not empty and lies in the window that the next commit shows.
    #[inline(never)]
    fn stage(&self, area: Rect<i32>, queue: &mut Queue) -> Result<(), QueueFull> {
        let is_full_width = self.is_full_width(area);
        for (tiles, to) in self.writes(area) {
            // SAFETY: the write lies in the map, and the buffer holds its tiles.
            unsafe {
                queue.stage(to, |buffer| match is_full_width {
                    true => self.fill_ring_rows(tiles, buffer.as_mut_ptr()),
                    false => self.fill(tiles, buffer.as_mut_ptr(), to.width.into()),
                })?
            };
        }
        Ok(())
    }

    /// Writes whole rows of a ring, as they lie in it.
    ///
    /// # Safety
    ///
    /// `to` must hold them, and they must not wrap around its bottom.
    #[inline(never)]
    unsafe fn fill_ring_rows(&self, rows: Rect<i32>, to: *mut u16) {
        for piece in self.map.pieces(rows) {
            let column = (piece.x & (self.map.size.x - 1)) >> u8::from(self.map.affine);
            // SAFETY: no piece wraps around.
            unsafe { self.fill(piece, to.add(column as usize), ROW_HALFWORDS) };
        }
    }

    /// Writes the halfwords of `piece`, which is at most 32 tiles wide.
    ///
    /// # Safety
    ///
    /// `to` must hold them, in rows that are `stride` apart.
    #[inline(always)]
    unsafe fn fill(&self, piece: Rect<i32>, to: *mut u16, stride: i32) {
        // SAFETY: the caller vouches for it.
        unsafe {
            if self.map.affine {
                fill_affine(&self.source, piece, to, stride);
            } else {
                self.source.paint(piece, to, stride);
            }
        }
    }
}

/// Paints a few rows at a time, and packs each two entries into a halfword.
///
/// # Safety
///
/// As [`Layer::fill`], with an even width.
#[inline(never)]
unsafe fn fill_affine(source: &Source, piece: Rect<i32>, to: *mut u16, stride: i32) {
    let mut buffer = [0u32; 128];
    let rows = if piece.width <= 8 { 32 } else { 8 };
    let width = piece.width as usize / 2;
    let mut row = to;
    for y in (piece.y..piece.bottom()).step_by(rows as usize) {
        let band = Rect { y, height: rows.min(piece.bottom() - y), ..piece };
        // SAFETY: a band has at most 256 entries, and `to` holds each of its rows.
        unsafe {
            source.paint(band, buffer.as_mut_ptr().cast(), band.width);
            for pairs in buffer.chunks_exact(width).take(band.height as usize) {
                for (x, pair) in pairs.iter().enumerate() {
                    row.add(x).write_volatile((pair & 0xFF | pair >> 16 << 8) as u16);
                }
                row = row.wrapping_offset(stride as isize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_move_draws_each_new_tile_once_and_no_other(x in -33..34, y in -23..24) {
            let (old, new) = (Rect::new(-5, 7, 31, 21), Rect::new(x - 5, y + 7, 31, 21));
            let areas = uncovered(old, new.position());
            for tile in (0..10_000).map(|n| vec2(n % 100 - 40, n / 100 - 30)) {
                let times = areas.iter().filter(|area| area.contains(tile)).count();
                prop_assert_eq!(times, usize::from(new.contains(tile) && !old.contains(tile)));
            }
        }

        #[test]
        fn the_affine_window_reaches_216_pixels_from_the_centre(scroll in -999..999) {
            let left = 8 * affine_corner(vec2(scroll, 0)).x;
            prop_assert_eq!(left % 16, 0);
            prop_assert!(left <= scroll + 120 - 216 && scroll + 120 + 216 < left + 8 * AFFINE_WINDOW.x);
        }
    }
}
