//! Background tiles in VRAM.

use core::cell::Cell;

use super::allocator::Request;
use super::queue::{self, Area, Load, QueueFull, STAGING_HALFWORDS};
use super::vram::{self, SPRITES_START, UNIT, Vram};
use super::{Depth, Display, TileData, VideoError};
use crate::rt::{Main, MainOnly};

/// The step between the places that a background's tiles can count from, in units of VRAM.
const CHARBLOCK: u32 = 512;

/// How many tiles a regular background can count.
const REACH: u32 = 1024;

/// The charblock from which a background reaches the upper half of its VRAM.
const UPPER_HALF: u8 = 2;
/// The cells of the screen, and a few more.
const SCREEN_OF_TEXT: u32 = 640;

/// Whether a text's background has been placed in the upper half. Large maps then keep out of it.
#[crate::ewram(zeroed)]
pub(super) static UPPER_HALF_IS_WANTED: MainOnly<Cell<bool>> = MainOnly::new(Cell::new(false));

/// Tiles for backgrounds, in VRAM. Clones share them, and the last to be dropped frees them.
///
/// ```no_run
/// # use vblank::prelude::*;
/// use vblank::video::background::MapSize;
/// use vblank::video::{Depth, Tiles};
///
/// # fn stripes(display: &mut Display) -> Result<Background, Error> {
/// let tiles = Tiles::new(display, Depth::Colors16, 1)?;
/// // A word for each row, and a digit for each pixel.
/// tiles.write(0, &[0x1111_0000; 8])?;
/// let palette = Palette::load(display, Plane::Backgrounds, &[Color::BLACK, Color::RED])?;
/// Ok(Background::new(display, &tiles, &palette, MapSize::Small)?)
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Tiles {
    vram: Vram,
    depth: Depth,
    /// Which 16 KiB step of VRAM a background counts these tiles from.
    charblock: u8,
    /// They were placed from the top of VRAM down, so more are too, to leave the middle in one
    /// piece.
    from_top: bool,
}

impl Tiles {
    /// Loads `data`.
    ///
    /// # Errors
    ///
    /// If there are over 1,024 tiles, or no room for them.
    pub fn load(display: &mut Display, data: &TileData) -> Result<Self, VideoError> {
        let tiles = Self::reserve(display.main, data.depth(), data.count())?;
        tiles.fill_from(data);
        Ok(tiles)
    }

    /// Makes `count` transparent tiles, for the game to [`write`](Self::write).
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn new(display: &mut Display, depth: Depth, count: usize) -> Result<Self, VideoError> {
        let tiles = Self::reserve(display.main, depth, count)?;
        tiles.vram.fill(0);
        Ok(tiles)
    }

    /// Finds room, and leaves VRAM untouched.
    pub(crate) fn reserve(main: Main, depth: Depth, count: usize) -> Result<Self, VideoError> {
        if count > 1024 {
            return Err(VideoError::TooManyTiles { count: count as u32, limit: 1024 });
        }
        let tile = 1 << depth as u32;
        let len = count.max(1) as u32 * tile;
        // Cells count tiles from a charblock's start. A set that could serve an affine background
        // stays within the 256 that those can count.
        let reach = if depth == Depth::Colors256 && count <= 256 { 256 } else { 1024 } * tile;
        let no_room = VideoError::BackgroundVram(len * UNIT);
        let mut found = Err(no_room);
        for low in [0, CHARBLOCK, 2 * CHARBLOCK, 3 * CHARBLOCK] {
            let high = (low + reach).min(SPRITES_START);
            found = Vram::take(
                main,
                &Request { len, align: tile, low, high, from_top: false },
                no_room,
            );
            if found.is_ok() {
                break;
            }
        }
        let vram = found?;
        Ok(Self { charblock: (vram.start() / CHARBLOCK) as u8, vram, depth, from_top: false })
    }

    /// Makes `count` transparent tiles of 16 colours for a background that will take
    /// [more](Self::take_in_reach) later.
    ///
    /// Art fills VRAM from the bottom, and would soon be all that a background there can reach. So
    /// these go at the top, and count from the middle, unless maps have filled that half.
    pub(super) fn with_room_to_grow(main: Main, count: u32) -> Result<Self, VideoError> {
        let room_from = |charblock: u32| vram::free_units(main, charblock * CHARBLOCK, REACH);
        let room_above = room_from(UPPER_HALF.into());
        if count <= REACH
            && (room_above >= count + SCREEN_OF_TEXT
                || room_above >= room_from(0).max(room_from(1)))
            && let Ok(vram) = take_from(main, UPPER_HALF, count, true)
        {
            UPPER_HALF_IS_WANTED.get(main).set(true);
            vram.fill(0);
            return Ok(Self {
                vram,
                depth: Depth::Colors16,
                charblock: UPPER_HALF,
                from_top: true,
            });
        }
        let tiles = Self::reserve(main, Depth::Colors16, count as usize)?;
        tiles.vram.fill(0);
        Ok(tiles)
    }

    /// Finds room for `count` more tiles of 16 colours that a background of these can show, and
    /// gives the number that it knows the first by.
    pub(super) fn take_in_reach(&self, count: u32) -> Result<(Vram, u16), VideoError> {
        let main = self.vram.main;
        let found = take_from(main, self.charblock, count, self.from_top);
        let vram = found.map_err(|error| match error {
            VideoError::BackgroundVram(bytes) if vram::has_room(main, count, SPRITES_START) => {
                VideoError::OutOfReach(bytes)
            }
            error => error,
        })?;
        let first = vram.start() - u32::from(self.charblock) * CHARBLOCK;
        Ok((vram, first as u16))
    }

    /// Fills tiles that were just reserved for `data`.
    pub(crate) fn fill_from(&self, data: &TileData) {
        assert!(data.depth() == self.depth && data.count() <= self.count());
        if data.count() == 0 {
            // Even an empty set has a tile, which every cell of a new map shows.
            return self.vram.fill(0);
        }
        // SAFETY: the block has room for them.
        unsafe { data.pixels().write_to(self.vram.address() as _) };
    }

    /// The tiles' depth.
    #[must_use]
    pub fn depth(&self) -> Depth {
        self.depth
    }

    /// How many tiles there are.
    #[must_use]
    pub fn count(&self) -> usize {
        (self.vram.len() >> self.depth as u32) as usize
    }

    pub(super) fn charblock(&self) -> u16 {
        self.charblock.into()
    }

    pub(super) fn address(&self) -> usize {
        self.vram.address()
    }

    pub(super) fn vram(&self) -> &Vram {
        &self.vram
    }

    /// The number of the first tile, counted from its charblock.
    pub(super) fn first(&self) -> u16 {
        ((self.vram.start() - u32::from(self.charblock) * CHARBLOCK) >> self.depth as u32) as u16
    }

    #[track_caller]
    fn address_for(&self, first: usize, words: usize) -> usize {
        let per_tile = self.depth.words_per_tile();
        let room = self.count().checked_sub(first).map(|tiles| tiles * per_tile);
        assert!(room.is_some_and(|room| words <= room), "the pixels run past the last tile");
        self.vram.address() + 4 * first * per_tile
    }

    /// Replaces tiles from `first` on with `words`, through the draw queue.
    ///
    /// # Errors
    ///
    /// If the queue is full, or they are more than [one commit](QueueFull::is_too_large) holds.
    ///
    /// # Panics
    ///
    /// If the words run past the last tile.
    #[track_caller]
    pub fn write(&self, first: usize, words: &[u32]) -> Result<(), QueueFull> {
        write_words(self.vram.main, self.address_for(first, words.len()), words)
    }

    /// As [`write`](Self::write) for words in ROM, which need no room in the queue, only time.
    ///
    /// # Errors
    ///
    /// If the queue is full, or they are more than [one commit](QueueFull::is_too_large) holds.
    ///
    /// # Panics
    ///
    /// If the words run past the last tile.
    #[track_caller]
    pub fn write_static(&self, first: usize, words: &'static [u32]) -> Result<(), QueueFull> {
        let address = self.address_for(first, words.len());
        // SAFETY: `address_for` found room for them.
        queue::write(self.vram.main, |queue| unsafe { queue.refer(address, words) })
    }
}

/// A place for `count` tiles of 16 colours among those that count from `charblock`.
#[inline(never)]
fn take_from(main: Main, charblock: u8, count: u32, from_top: bool) -> Result<Vram, VideoError> {
    let low = u32::from(charblock) * CHARBLOCK;
    let high = SPRITES_START.min(low + REACH);
    let request = Request { len: count, align: 1, low, high, from_top };
    Vram::take(main, &request, VideoError::BackgroundVram(count * UNIT))
}

/// Queues a copy of `words` for `address`.
///
/// # Panics
///
/// If they would not lie in VRAM.
pub(super) fn write_words(main: Main, address: usize, words: &[u32]) -> Result<(), QueueFull> {
    assert!(address >= 0x0600_0000 && address + 4 * words.len() <= 0x0601_8000);
    queue::write(main, |queue| {
        let chunks = bytemuck::cast_slice::<u32, u16>(words).chunks(STAGING_HALFWORDS);
        for (chunk, address) in chunks.zip((address..).step_by(2 * STAGING_HALFWORDS)) {
            // SAFETY: the assertion above puts the chunk in VRAM.
            unsafe {
                queue.stage(Area::run(address, chunk.len()), |to| to.copy_from_slice(chunk))?
            };
        }
        Ok(())
    })
    .map_err(|_: QueueFull| QueueFull::of(Load::staged(Area::run(address, 2 * words.len()))))
}
