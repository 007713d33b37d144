//! What both kinds of background share: a layer, its tiles and colours, and a map in VRAM.

use crate::math::{Rect, Vec2, vec2};
use crate::rt::Main;
use crate::video::allocator::Request;
use crate::video::layers::{Kind, Slot};
use crate::video::palette::Plane;
use crate::video::queue::{self, Area, Load, QueueFull, store_byte};
use crate::video::tiles::UPPER_HALF_IS_WANTED;
use crate::video::vram::{SPRITES_START, UNIT, Vram};
use crate::video::{Cell, Depth, Display, Image, Palette, Tiles, VideoError};

/// The step between the places where a map can start, in units of VRAM.
const SCREENBLOCK: u32 = 64;

#[derive(Debug)]
pub(crate) struct Map {
    pub slot: Slot,
    pub(in crate::video) vram: Vram,
    pub tiles: Tiles,
    pub palette: Palette,
    /// In cells, each a power of two.
    pub size: Vec2<i32>,
    pub affine: bool,
    /// What turns a [`Cell`] into a hardware entry: the first tile and the first bank.
    pub offset: u16,
}

#[inline(always)]
fn check_count(tiles: &Tiles, affine: bool) -> Result<(), VideoError> {
    if affine && tiles.count() > 256 {
        return Err(VideoError::TooManyTiles { count: tiles.count() as u32, limit: 256 });
    }
    Ok(())
}

impl Map {
    /// Finds a layer and room for the map, and leaves VRAM untouched.
    pub fn reserve(
        main: Main,
        tiles: Tiles,
        palette: &Palette,
        size: Vec2<i32>,
        affine: bool,
    ) -> Result<Self, VideoError> {
        let bank = palette.first_bank(Plane::Backgrounds, tiles.depth())?;
        if affine && tiles.depth() == Depth::Colors16 {
            return Err(VideoError::AffineDepth);
        }
        check_count(&tiles, affine)?;
        let slot = Slot::take(main, if affine { Kind::Affine } else { Kind::Regular })?;
        let bytes = ((size.x * size.y) as u32) << u32::from(!affine);
        let len = bytes / UNIT;
        let from_top = len <= SCREENBLOCK || !UPPER_HALF_IS_WANTED.get(main).get();
        let request = Request { len, align: SCREENBLOCK, low: 0, high: SPRITES_START, from_top };
        let vram = Vram::take(main, &request, VideoError::BackgroundVram(bytes))?;
        let size_bits = match affine {
            true => u16::from(size.x > 16) + u16::from(size.x > 32) + u16::from(size.x > 64),
            false => u16::from(size.x > 32) | u16::from(size.y > 32) << 1,
        };
        let screenblock = (vram.start() / SCREENBLOCK) as u16;
        slot.update_control(|control| {
            control
                .with_charblock(tiles.charblock())
                .with_bpp8(tiles.depth() == Depth::Colors256)
                .with_screenblock(screenblock)
                .with_size(size_bits)
        });
        let offset = Cell::new(tiles.first()).bank(bank).to_bits();
        Ok(Self { slot, vram, tiles, palette: palette.clone(), size, affine, offset })
    }

    /// Changes to other tiles of the same depth, before any cell is written.
    pub fn set_tiles(&mut self, tiles: Tiles) -> Result<(), VideoError> {
        check_count(&tiles, self.affine)?;
        self.slot.update_control(|control| control.with_charblock(tiles.charblock()));
        self.offset = self.offset - self.tiles.first() + tiles.first();
        self.tiles = tiles;
        Ok(())
    }

    /// Loads a picture into the corner of a new map, with its own palette unless one is given.
    pub fn load(
        display: &mut Display,
        image: &Image,
        shared: Option<&Palette>,
        size: Vec2<i32>,
        affine: bool,
    ) -> Result<Self, VideoError> {
        let (data, extent) = (image.tiles(), image.size_in_cells());
        if affine && image.cells().iter().any(|cell| cell.is_flipped()) {
            return Err(VideoError::AffineFlip);
        }
        let palette = match shared {
            Some(palette) => palette.clone(),
            None => Palette::load_for(display, Plane::Backgrounds, data.depth(), image.colors())?,
        };
        palette.check_room_for(image.colors())?;
        let tiles = Tiles::reserve(display.main, data.depth(), data.count())?;
        let map = Self::reserve(display.main, tiles, &palette, size, affine)?;
        map.tiles.fill_from(data);
        map.clear();
        for (y, row) in (0..).zip(image.cells().chunks(extent.x as usize)) {
            for (x, cell) in (0..).zip(row) {
                map.store(x, y, cell.to_bits().wrapping_add(map.offset));
            }
        }
        if let Some(color) = image.backdrop() {
            display.set_backdrop(color);
        }
        Ok(map)
    }

    #[inline(always)]
    pub fn addresses(&self) -> core::ops::Range<usize> {
        self.vram.addresses()
    }

    #[inline(always)]
    pub fn main(&self) -> Main {
        self.vram.main
    }

    /// Points every cell at the first tile, at once: for a map that is not on screen yet.
    pub fn clear(&self) {
        let repeat = if self.affine { 0x0101_0101 } else { 0x0001_0001 };
        self.vram.fill(u32::from(self.offset) * repeat);
    }

    /// Where the cell at `x`, `y` is. Both wrap around.
    #[inline(always)]
    pub fn address(&self, x: i32, y: i32) -> usize {
        let (x, y) = (x & (self.size.x - 1), y & (self.size.y - 1));
        let offset = match self.affine {
            true => y * self.size.x + x,
            // Blocks of 32×32 cells, row after row.
            false => 2 * ((y & 32) * self.size.x + (x & 32) * 32 + (y & 31) * 32 + (x & 31)),
        };
        self.vram.address() + offset as usize
    }

    /// Sets a hardware entry at once: for a cell that is not on screen.
    #[inline]
    pub fn store(&self, x: i32, y: i32, entry: u16) {
        let address = self.address(x, y);
        // SAFETY: wrapping keeps the address inside the map.
        unsafe {
            if self.affine {
                store_byte(address, entry as u8);
            } else {
                (address as *mut u16).write_volatile(entry);
            }
        }
    }

    /// Cuts `area`, which wraps around, into pieces whose rows are evenly spaced in VRAM.
    #[inline]
    pub fn pieces(&self, area: Rect<i32>) -> impl Iterator<Item = Rect<i32>> {
        let last = self.size.x.min(32) - 1;
        let (mut x, mut y) = (area.x, area.y);
        core::iter::from_fn(move || {
            let (right, bottom) =
                (area.right().min((x | last) + 1), area.bottom().min((y | last) + 1));
            let piece = Rect::new(x, y, right - x, bottom - y);
            (x, y) = if right < area.right() { (right, y) } else { (area.x, bottom) };
            (piece.width > 0 && piece.height > 0).then_some(piece)
        })
    }

    /// Where one of the [`pieces`](Self::pieces) is.
    #[inline]
    pub fn area(&self, piece: Rect<i32>) -> Area {
        Area {
            address: self.address(piece.x, piece.y),
            width: piece.width as u16,
            rows: piece.height as u16,
            stride: if self.affine { self.size.x as u16 } else { 64 },
            bytes: self.affine,
        }
    }

    /// Repeats an affine map past its edges, or not.
    pub fn set_wrap(&self, wrap: bool) {
        self.slot.update_control(|control| control.with_is_affine_wrapping(wrap));
    }

    /// Queues `area`, with the cell for each index counted row after row.
    #[track_caller]
    pub fn write(&self, area: Rect<i32>, cell: &dyn Fn(usize) -> Cell) -> Result<(), QueueFull> {
        if area.width <= 0 || area.height <= 0 {
            return Ok(());
        }
        assert!(
            area.width <= self.size.x && area.height <= self.size.y,
            "the rectangle is larger than the map"
        );
        let corner = vec2(area.x & (self.size.x - 1), area.y & (self.size.y - 1));
        let area = Rect { x: corner.x, y: corner.y, ..area };
        let count = self.tiles.count();
        // Tiles of 256 colours ignore the bank.
        let colors = if self.tiles.depth() == Depth::Colors16 { self.palette.count() } else { 256 };
        let fill = |piece: Rect<i32>, entries: &mut [u16]| {
            let mut first = (piece.y - area.y) * area.width + piece.x - area.x;
            for row in entries.chunks_mut(piece.width as usize) {
                for (index, entry) in (first as usize..).zip(row) {
                    let cell = cell(index);
                    assert!(usize::from(cell.tile()) < count, "a cell's tile is past the last");
                    let bank = usize::from(cell.to_bits() >> 12);
                    assert!(16 * bank < colors, "a cell's bank is past the palette's last");
                    *entry = cell.to_bits().wrapping_add(self.offset);
                }
                first += area.width;
            }
        };
        queue::write(self.main(), |queue| {
            self.pieces(area).try_for_each(|piece| {
                // SAFETY: the piece lies within the map.
                unsafe { queue.stage(self.area(piece), |entries| fill(piece, entries)) }
            })
        })
        .map_err(|_| self.refusal(area))
    }

    /// Sets every cell of `area` to `cell`. As it wraps around, it may be larger than the map.
    #[track_caller]
    pub fn fill(&self, area: Rect<i32>, cell: Cell) -> Result<(), QueueFull> {
        let width = area.width.min(self.size.x);
        let height = area.height.min(self.size.y);
        self.write(Rect { width, height, ..area }, &|_| cell)
    }

    /// Why the queue did not take `area`, of which it saw only the pieces up to one that was
    /// refused.
    #[cold]
    fn refusal(&self, area: Rect<i32>) -> QueueFull {
        let pieces = self.pieces(area).map(|piece| Load::staged(self.area(piece)));
        QueueFull::of(pieces.fold(Load::NONE, |sum, load| sum + load))
    }
}

/// The methods that both kinds of background have.
macro_rules! common_methods {
    () => {
        /// Its layer, for windows, blending and hiding it.
        #[must_use]
        pub fn layer(&self) -> crate::video::Layers {
            self.map.slot.layer()
        }

        /// Its tiles.
        #[must_use]
        pub fn tiles(&self) -> &Tiles {
            &self.map.tiles
        }

        /// Its colours.
        pub fn palette(&self) -> &Palette {
            &self.map.palette
        }

        /// Moves it behind or in front of other layers.
        pub fn set_priority(&mut self, priority: crate::video::Priority) {
            self.map.slot.set_priority(priority);
        }

        /// Makes it follow [`Display::set_mosaic`], or not.
        pub fn set_mosaic(&mut self, on: bool) {
            self.map.slot.set_mosaic(on);
        }
    };
}
pub(super) use common_methods;
