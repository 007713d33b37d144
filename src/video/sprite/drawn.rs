//! A sprite that the game draws on.
//!
//! It has two copies of its tiles in VRAM. The game draws on the one that is never shown, and the
//! draw queue copies that over the other at the commit, so no frame shows half of a change.

use core::convert::Infallible;

use embedded_graphics_core::prelude::{DrawTarget, OriginDimensions, Pixel, Size};
use embedded_graphics_core::primitives::Rectangle;

use super::{Part, Picture, Placed, Sprite, SpriteSheet};
use crate::math::{Rect, Vec2, vec2};
use crate::video::bitmap::{Index, to_rect};
use crate::video::queue::{self, Area, Source};
use crate::video::{Display, Palette, QueueFull, VideoError};

const MAX_PARTS: usize = 16;
const TILE_BYTES: usize = 32;

/// A picture as a grid of hardware sprites of one size, whose tiles follow each other.
#[derive(Clone, Copy, Debug)]
struct Grid {
    /// A part is `8 << shift` pixels along each axis.
    shift: Vec2<u8>,
    columns: u16,
    rows: u16,
}

impl Grid {
    /// The cheapest that covers this size.
    const fn covering(width: u16, height: u16) -> Self {
        /// How many tiles of VRAM it is worth to save one of the 128 sprites.
        const PART_COST: usize = 6;
        assert!(width > 0 && height > 0, "a drawn sprite needs a width and a height");
        let mut best: Option<Self> = None;
        let mut choice = 0;
        while choice < 16 {
            let shift = vec2(choice % 4, choice / 4);
            let columns = width.div_ceil(8 << shift.x);
            let grid = Self { shift, columns, rows: height.div_ceil(8 << shift.y) };
            // A side of 64 goes only with 32 or 64.
            let exists = shift.x < 3 && shift.y < 3 || shift.x >= 2 && shift.y >= 2;
            let is_cheaper = match best {
                Some(best) => {
                    grid.tiles() + PART_COST * grid.parts()
                        < best.tiles() + PART_COST * best.parts()
                }
                None => true,
            };
            if exists && grid.parts() <= MAX_PARTS && grid.tiles() <= 512 && is_cheaper {
                best = Some(grid);
            }
            choice += 1;
        }
        best.expect("a drawn sprite is at most 512 tiles of 8×8 pixels, in 16 hardware sprites")
    }

    const fn parts(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    const fn tiles(self) -> usize {
        self.parts() << (self.shift.x + self.shift.y)
    }

    /// The number of the tile in this column and row of tiles.
    #[inline(always)]
    const fn tile(self, column: usize, row: usize) -> usize {
        let Vec2 { x: across, y: down } = self.shift;
        let part = (row >> down) * self.columns as usize + (column >> across);
        let row_in_part = row & ((1 << down) - 1);
        ((part << down | row_in_part) << across) | column & ((1 << across) - 1)
    }

    const fn to_parts(self) -> [Part; MAX_PARTS] {
        let mut parts = [Part::new(0, 0, 8, 8, 0); _];
        let mut number = 0;
        while number < self.parts() {
            let column = (number % self.columns as usize) << self.shift.x;
            let row = (number / self.columns as usize) << self.shift.y;
            let (width, height) = (8 << self.shift.x, 8 << self.shift.y);
            let tile = self.tile(column, row) as u16;
            parts[number] = Part::new(8 * column as i16, 8 * row as i16, width, height, tile);
            number += 1;
        }
        parts
    }
}

/// A sprite of `WIDTH` by `HEIGHT` pixels that the game draws on, in 15 colours: for a gauge or a
/// minimap. It starts transparent, and takes twice the VRAM of a loaded sprite.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::video::sprite::DrawnSprite;
///
/// # fn play(display: &mut Display, health: i32) -> Result<(), Error> {
/// let colors = Palette::load(display, Plane::Sprites, &[Color::BLACK, Color::WHITE, Color::RED])?;
/// let mut gauge = DrawnSprite::<32, 8>::new(display, &colors)?;
/// gauge.edit(|sketch| {
///     sketch.fill(Rect::new(0, 0, 32, 8), 1);
///     sketch.fill(Rect::new(1, 1, health, 6), 2);
/// })?;
/// display.draw(gauge.at(vec2(8, 8)))?;
/// display.commit();
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct DrawnSprite<const WIDTH: u16, const HEIGHT: u16> {
    sprite: Sprite,
    /// The number of the commit for which the queue has the copy already.
    queued_for: Option<u32>,
}

impl<const WIDTH: u16, const HEIGHT: u16> DrawnSprite<WIDTH, HEIGHT> {
    const GRID: Grid = Grid::covering(WIDTH, HEIGHT);
    const PARTS: &'static [Part; MAX_PARTS] = &Self::GRID.to_parts();
    const PICTURES: &'static [Picture] =
        &[Picture::new(0, Self::PARTS.split_at(Self::GRID.parts()).0)];
    const SHEET: &'static SpriteSheet = &SpriteSheet::without_pixels(WIDTH, HEIGHT, Self::PICTURES);

    /// A transparent sprite in the first 16 colours of `palette`. A size of over 512 tiles, or that
    /// 16 hardware sprites cannot cover, does not compile.
    ///
    /// # Errors
    ///
    /// If there is no room for the tiles, or the palette is not one for sprites.
    pub fn new(display: &mut Display, palette: &Palette) -> Result<Self, VideoError> {
        let sprite = Sprite::reserve(display, Self::SHEET, palette, 2 * Self::GRID.tiles())?;
        sprite.vram.fill(0);
        Ok(Self { sprite, queued_for: None })
    }

    /// Changes some pixels; the others keep their colours. All the changes of a frame show
    /// together at its commit, and take the room of one in the draw queue.
    ///
    /// # Errors
    ///
    /// If the draw queue is full. The changes are kept, and show with the next edit that succeeds.
    pub fn edit(&mut self, change: impl FnOnce(&mut Sketch)) -> Result<(), QueueFull> {
        let shown = self.sprite.vram.address();
        let bytes = Self::GRID.tiles() * TILE_BYTES;
        let size = vec2(WIDTH.into(), HEIGHT.into());
        let main = self.sprite.vram.main;
        change(&mut Sketch { address: shown + bytes, size, grid: Self::GRID, _main: main });
        let (commit, is_blank) = queue::screen(main);
        if is_blank || self.queued_for != Some(commit) {
            let copy = Source::Static((shown + bytes) as _);
            // SAFETY: both copies lie in the sprite's VRAM, which stays reserved until the commit
            // even if it is dropped. The queue reads the hidden one only while the game waits.
            queue::write(main, |queue| unsafe { queue.push(Area::run(shown, bytes / 2), copy) })?;
            self.queued_for = Some(commit);
        }
        Ok(())
    }

    /// Its top left corner at this pixel, for [`Display::draw`].
    #[inline(always)]
    pub fn at(&self, position: Vec2<i32>) -> Placed<'_> {
        self.sprite.at(position)
    }
}

/// The pixels of a [`DrawnSprite`] while it is [edited](DrawnSprite::edit), which are also an
/// `embedded-graphics` draw target.
///
/// A pixel is an index of its palette, and 0 is transparent. Everything is clipped to the sprite.
/// Drawing with an index past 15 panics.
#[derive(Debug)]
pub struct Sketch {
    address: usize,
    size: Vec2<i32>,
    grid: Grid,
    _main: crate::rt::Main,
}

impl Sketch {
    /// The word of eight pixels that holds `position`, which is inside the sprite.
    #[inline(always)]
    fn word(&self, position: Vec2<i32>) -> *mut u32 {
        let Vec2 { x, y } = position.map(|part| part as usize);
        (self.address + self.grid.tile(x / 8, y / 8) * TILE_BYTES + y % 8 * 4) as _
    }

    #[inline(always)]
    fn holds(&self, position: Vec2<i32>) -> bool {
        (position.x as u32) < self.size.x as u32 && (position.y as u32) < self.size.y as u32
    }

    /// One pixel, unless `position` is outside the sprite.
    #[inline]
    #[must_use]
    pub fn pixel(&self, position: Vec2<i32>) -> Option<u8> {
        // SAFETY: the word lies in the sprite's VRAM.
        let word = self.holds(position).then(|| unsafe { self.word(position).read_volatile() })?;
        Some((word >> (4 * (position.x & 7))) as u8 & 15)
    }

    /// Sets one pixel.
    #[inline]
    #[track_caller]
    pub fn set_pixel(&mut self, position: Vec2<i32>, index: u8) {
        let pattern = repeated(index);
        if self.holds(position) {
            // SAFETY: the word lies in the sprite's VRAM.
            unsafe { store(self.word(position), pattern, 15 << (4 * (position.x & 7))) };
        }
    }

    /// Sets every pixel of `area`.
    #[track_caller]
    pub fn fill(&mut self, area: Rect<i32>, index: u8) {
        let pattern = repeated(index);
        let Some(area) = area.intersection(Rect::at(Vec2::ZERO, self.size)) else { return };
        // A tile at a time, since its rows are words that follow each other.
        let mut top = area.y;
        while top < area.bottom() {
            let bottom = area.bottom().min((top | 7) + 1);
            let mut left = area.x;
            while left < area.right() {
                let right = area.right().min((left | 7) + 1);
                let mask = u32::MAX >> (32 - 4 * (right - left)) << (4 * (left & 7));
                let first = self.word(vec2(left, top));
                for word in (0..(bottom - top) as usize).map(|row| first.wrapping_add(row)) {
                    // SAFETY: the word lies in this tile of the sprite.
                    unsafe { store(word, pattern, mask) };
                }
                left = right;
            }
            top = bottom;
        }
    }
}

/// A word full of one pixel.
#[inline(always)]
#[track_caller]
fn repeated(index: u8) -> u32 {
    assert!(index < 16, "a drawn sprite's pixel is 0 to 15");
    u32::from(index) * 0x1111_1111
}

/// Sets the bits of `mask` in a word of VRAM, which cannot store a byte.
///
/// # Safety
///
/// The caller owns the word.
#[inline(always)]
unsafe fn store(word: *mut u32, pattern: u32, mask: u32) {
    // SAFETY: the caller vouches for it.
    unsafe { word.write_volatile(word.read_volatile() & !mask | pattern & mask) }
}

impl OriginDimensions for Sketch {
    fn size(&self) -> Size {
        Size::new(self.size.x as u32, self.size.y as u32)
    }
}

impl DrawTarget for Sketch {
    type Color = Index;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Index>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, Index(index)) in pixels {
            self.set_pixel(vec2(point.x, point.y), index);
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, Index(index): Index) -> Result<(), Infallible> {
        self.fill(to_rect(area), index);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_spends_few_sprites_and_gives_each_place_its_own_tile() {
        let sizes = [(8, 8, 1), (24, 24, 1), (64, 8, 2), (64, 64, 1), (100, 6, 4), (240, 128, 8)];
        for (width, height, parts) in sizes {
            let grid = Grid::covering(width, height);
            assert_eq!(grid.parts(), parts, "{width}×{height}");
            let columns = usize::from(grid.columns) << grid.shift.x;
            let mut tiles: Vec<_> =
                (0..grid.tiles()).map(|n| grid.tile(n % columns, n / columns)).collect();
            tiles.sort();
            assert!(tiles.into_iter().eq(0..grid.tiles()));
        }
    }
}
