//! One drawn layer of a loaded room: a hardware map that holds all of it, or a window on it.
//!
//! A streamed map is a ring that is a little larger than its window. So a window that moves a
//! little writes only to entries that are not on screen, and can do that at once. Anything more
//! goes through the draw queue.

use super::grid::Grid;
use super::paint::{Source, Target};
use super::{RoomData, RoomLayer};
use crate::math::{BgAffine, Fixed, Matrix, Rect, Vec2, vec2};
use crate::video::background::map::Map;
use crate::video::queue::{Area, Queue};
use crate::video::{HEIGHT, QueueFull, VideoError, WIDTH};

/// The tiles that the screen can touch.
const REGULAR_WINDOW: Vec2<i32> = vec2(31, 21);
/// It reaches 216 pixels from the screen's centre. Its edges are even, as VRAM takes no bytes.
const AFFINE_WINDOW: Vec2<i32> = vec2(56, 56);

/// In this order, Thumb code reaches what scrolling needs in one instruction.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Layer {
    pub map: Map,
    // Those of its `RoomLayer`, which is slow to read in ROM.
    pub parallax: Vec2<Fixed>,
    pub offset: Vec2<i32>,
    /// Its pixel at the screen's corner, as last [aimed](Self::aim).
    pub scroll: Vec2<i32>,
    /// The corner of the window that `scroll` needs, if the layer is streamed.
    pub corner: Vec2<i32>,
    /// The tiles that the map holds, or will after the next commit.
    pub window: Rect<i32>,
    /// The corner of the window that is on screen.
    pub shown: Vec2<i32>,
    pub source: Source,
}

/// The size of a room's maps, and of the windows in them.
#[inline]
pub(super) fn sizes(data: &RoomData) -> Result<(Vec2<i32>, Vec2<i32>), VideoError> {
    let fit = |tiles: i32, min: i32, max: i32| match tiles <= max {
        // The console has no instruction for `next_power_of_two`.
        true => Ok([16, 32, 64].into_iter().find(|&side| side >= tiles.max(min)).unwrap_or(128)),
        false => Err(VideoError::TooLarge),
    };
    let Vec2 { x, y } = data.size_in_tiles;
    let whole = match (data.whole, data.affine) {
        (false, false) => return Ok((vec2(32, 32), REGULAR_WINDOW)),
        (false, true) => return Ok((vec2(64, 64), AFFINE_WINDOW)),
        (true, false) => vec2(fit(x, 32, 64)?, fit(y, 32, 64)?),
        (true, true) => fit(x.max(y), 16, 128).map(|side| vec2(side, side))?,
    };
    Ok((whole, whole))
}

/// The corner of the window for a streamed layer that is scrolled to `scroll`.
#[inline(always)]
fn corner_for(scroll: Vec2<i32>, affine: bool) -> Vec2<i32> {
    if affine {
        let around = |centre: i32| ((centre >> 3) - (AFFINE_WINDOW.x / 2 - 1)) & !1;
        vec2(around(scroll.x + WIDTH / 2), around(scroll.y + HEIGHT / 2))
    } else {
        vec2(scroll.x >> 3, scroll.y >> 3)
    }
}

/// What is in `window` moved to `corner` and was not in it before: rows, then columns. Either may
/// be empty.
#[inline(always)]
fn uncovered(window: Rect<i32>, corner: Vec2<i32>) -> [Rect<i32>; 2] {
    let Rect { width, height, .. } = window;
    let (dx, dy) = (corner.x - window.x, corner.y - window.y);
    let (columns, rows) = (dx.abs(), dy.abs());
    if columns >= width || rows >= height {
        return [Rect::new(corner.x, corner.y, width, height), Rect::new(0, 0, 0, 0)];
    }
    let (rows_y, columns_y) =
        if dy > 0 { (window.bottom(), corner.y) } else { (corner.y, window.y) };
    let columns_x = if dx > 0 { window.right() } else { corner.x };
    [
        Rect::new(corner.x, rows_y, width, rows),
        Rect::new(columns_x, columns_y, columns, height - rows),
    ]
}

impl Layer {
    /// The layer at `index` of `grid`, with a window of `size` tiles.
    #[inline(always)]
    pub fn new(map: Map, grid: &Grid, index: usize, size: Vec2<i32>) -> Self {
        let (data, source) = (&grid.data.layers[index], grid.source(index, map.offset));
        map.slot.set_priority(data.priority);
        let RoomLayer { parallax, offset, .. } = *data;
        let (window, [scroll, corner, shown]) = (Rect::new(0, 0, size.x, size.y), [vec2(0, 0); 3]);
        Self { map, parallax, offset, scroll, corner, source, window, shown }
    }

    /// Works out `scroll` and `corner` for the room's pixel `position`. Nothing moves yet.
    #[inline(always)]
    pub fn aim(&mut self, position: Vec2<i32>) {
        let Self { parallax, offset, .. } = *self;
        // In two parts, because the whole product could overflow.
        let scale = |pixels: i32, factor: Fixed| match factor.to_bits() {
            256 => pixels,
            bits => (pixels >> 8)
                .wrapping_mul(bits)
                .wrapping_add((pixels & 255).wrapping_mul(bits) >> 8),
        };
        let x = scale(position.x, parallax.x).wrapping_sub(offset.x);
        let y = scale(position.y, parallax.y).wrapping_sub(offset.y);
        // Far outside any room, and far from overflowing.
        self.scroll = vec2(x << 4 >> 4, y << 4 >> 4);
        self.corner = corner_for(self.scroll, self.map.affine);
    }

    #[inline(always)]
    pub fn set_scroll(&self) {
        if self.map.affine {
            self.set_affine(Matrix::IDENTITY, vec2(Fixed::ZERO, Fixed::ZERO), self.scroll);
        } else {
            self.map.slot.set_scroll(self.scroll.x, self.scroll.y);
        }
    }

    #[inline(never)]
    pub fn set_affine(&self, matrix: Matrix, origin: Vec2<Fixed>, shift: Vec2<i32>) {
        let add = |at: Fixed, pixels: i32| Fixed::from_bits(at.to_bits().wrapping_add(pixels << 8));
        let origin = vec2(add(origin.x, shift.x), add(origin.y, shift.y));
        self.map.slot.set_affine(BgAffine::wrapping(matrix, origin));
    }

    /// Whether the window at `corner` shares no entry of the ring with another tile
    /// on screen.
    #[inline(always)]
    pub fn has_spare(&self) -> bool {
        let corner = self.corner;
        (corner.x - self.shown.x).abs() <= self.map.size.x - self.window.width
            && (corner.y - self.shown.y).abs() <= self.map.size.y - self.window.height
    }

    /// Draws what the window at `corner` lacks, at once.
    #[inline(always)]
    pub fn draw_lacking(&self, grid: &Grid) {
        let [rows, columns] = uncovered(self.window, self.corner);
        if rows.height > 0 {
            self.draw(grid, rows);
        }
        if columns.width > 0 {
            self.draw(grid, columns);
        }
    }

    /// Queues what the window at `corner` lacks.
    pub fn stage_lacking(&self, grid: &Grid, queue: &mut Queue) -> Result<(), QueueFull> {
        let [rows, mut columns] = uncovered(self.window, self.corner);
        // Many columns take longer to copy than whole rows, and could overfill the queue.
        if 3 * columns.width > self.window.width {
            (columns.x, columns.width) = (self.corner.x, self.window.width);
        }
        let mut areas = [rows, columns].into_iter().filter(|it| it.width > 0 && it.height > 0);
        areas.try_for_each(|area| self.stage(grid, area, queue))
    }

    /// Moves the window to `corner`, once what it lacks is drawn or queued.
    #[inline(always)]
    pub fn move_window(&mut self) {
        Vec2 { x: self.window.x, y: self.window.y } = self.corner;
    }

    /// Draws `area`, which is not empty and no larger than the map, at once.
    #[inline(always)]
    pub fn draw(&self, grid: &Grid, area: Rect<i32>) {
        if self.window.height == REGULAR_WINDOW.y {
            // SAFETY: the ring is the whole map.
            unsafe { grid.paint_ring(&self.source, area, self.map.address(0, 0) as _) };
        } else {
            self.draw_pieces(grid, area);
        }
    }

    #[inline(never)]
    fn draw_pieces(&self, grid: &Grid, area: Rect<i32>) {
        let stride = if self.map.affine { self.map.size.x / 2 } else { 32 };
        for piece in self.map.pieces(self.in_halfwords(area)) {
            // SAFETY: the rows of a piece are that far apart in the map.
            unsafe { self.fill(grid, piece, self.map.address(piece.x, piece.y) as _, stride) };
        }
    }

    /// Queues `area`, which is not empty and lies in the window that the next commit shows.
    #[inline(never)]
    pub fn stage(&self, grid: &Grid, area: Rect<i32>, queue: &mut Queue) -> Result<(), QueueFull> {
        let map = &self.map;
        if area.width == self.window.width && area.width < map.size.x {
            return self.stage_rows(grid, area, queue);
        }
        for piece in map.pieces(self.in_halfwords(area)) {
            let width = piece.width >> u8::from(map.affine);
            let to = Area { width: width as u16, bytes: false, ..map.area(piece) };
            // SAFETY: the piece lies in the map, and the buffer holds it.
            unsafe {
                queue.stage(to, |entries| self.fill(grid, piece, entries.as_mut_ptr(), width))?
            };
        }
        Ok(())
    }

    /// Queues rows of a streamed window. With the ring's spare columns they are one run, which is
    /// quick to copy.
    fn stage_rows(&self, grid: &Grid, area: Rect<i32>, queue: &mut Queue) -> Result<(), QueueFull> {
        let map = &self.map;
        // A row of either kind of ring has 32 halfwords.
        for rows in map.pieces(Rect { x: 0, width: 32, ..area }) {
            let part = Rect { y: rows.y, height: rows.height, ..area };
            let fill = |entries: &mut [u16]| {
                let to = entries.as_mut_ptr();
                if map.affine {
                    for piece in map.pieces(part) {
                        // SAFETY: the buffer holds these rows, and no piece wraps around.
                        unsafe { self.fill(grid, piece, to.add((piece.x & 63) as usize / 2), 32) };
                    }
                } else {
                    let target = Target { wrap: vec2(31, !0), ..Target::flat(to, rows, 32) };
                    // SAFETY: the buffer holds these rows.
                    unsafe { grid.paint(&self.source, part, &target) };
                }
            };
            let to = Area::run(map.address(0, rows.y), 32 * rows.height as usize);
            // SAFETY: the rows lie in the map.
            unsafe { queue.stage(to, fill)? };
        }
        Ok(())
    }

    /// Widens `area` to whole halfwords of the map.
    fn in_halfwords(&self, area: Rect<i32>) -> Rect<i32> {
        let odd = i32::from(self.map.affine);
        let (left, right) = (area.x & !odd, (area.right() + odd) & !odd);
        Rect { x: left, width: right - left, ..area }
    }

    /// Writes the halfwords of `piece`, which is at most 32 tiles wide.
    ///
    /// # Safety
    ///
    /// `to` must hold them, in rows that are `stride` apart.
    #[inline(never)]
    unsafe fn fill(&self, grid: &Grid, piece: Rect<i32>, to: *mut u16, stride: i32) {
        // SAFETY: the caller vouches for it.
        unsafe {
            if self.map.affine {
                fill_affine(grid, &self.source, piece, to, stride);
            } else {
                grid.paint(&self.source, piece, &Target::flat(to, piece, stride));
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
unsafe fn fill_affine(grid: &Grid, source: &Source, piece: Rect<i32>, to: *mut u16, stride: i32) {
    let mut buffer = [0u32; 128];
    let (rows, width) = (if piece.width <= 8 { 32 } else { 8 }, piece.width as usize / 2);
    let mut row = to;
    for y in (piece.y..piece.bottom()).step_by(rows as usize) {
        let band = Rect { y, height: rows.min(piece.bottom() - y), ..piece };
        let target = Target::flat(buffer.as_mut_ptr().cast(), band, band.width);
        // SAFETY: a band has at most 256 entries, and `to` holds each of its rows.
        unsafe {
            grid.paint(source, band, &target);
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
            let left = 8 * corner_for(vec2(scroll, 0), true).x;
            prop_assert_eq!(left % 16, 0);
            prop_assert!(left <= scroll + 120 - 216 && scroll + 120 + 216 < left + 8 * AFFINE_WINDOW.x);
        }
    }
}
