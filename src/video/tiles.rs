//! Background tiles in VRAM.

use super::allocator::Request;
use super::queue::{self, Area, QueueFull, STAGING_HALFWORDS};
use super::vram::{SPRITES_START, UNIT, Vram};
use super::{Depth, Display, TileData, VideoError};
use crate::rt::Main;

/// The step between the places that a background's tiles can count from, in units of VRAM.
const CHARBLOCK: u32 = 512;

/// Tiles for backgrounds, in VRAM. Clones share them, and the last to be dropped frees them.
#[derive(Clone, Debug)]
pub struct Tiles {
    vram: Vram,
    depth: Depth,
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
        Ok(Self { vram: found?, depth })
    }

    /// Fills tiles that were just reserved for `data`.
    pub(crate) fn fill_from(&self, data: &TileData) {
        assert!(data.depth() == self.depth && data.count() <= self.count());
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
        (self.vram.start() / CHARBLOCK) as u16
    }

    pub(super) fn address(&self) -> usize {
        self.vram.address()
    }

    /// The number of the first tile within its charblock.
    pub(super) fn first(&self) -> u16 {
        ((self.vram.start() % CHARBLOCK) >> self.depth as u32) as u16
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
    /// If the queue is full.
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
    /// If the queue is full.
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
}
