//! Pictures as they lie in ROM. The `include_*!` macros build these; a game can too.

use crate::hw::block::copy_words;
use crate::hw::types::Color;
use crate::math::{Vec2, vec2};

/// How many colours a tile can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// 4 bits a pixel: 15 colours from one palette bank, and transparent.
    Colors16,
    /// 8 bits a pixel: 255 colours, and transparent.
    Colors256,
}

impl Depth {
    /// The size of one 8×8 tile.
    #[inline(always)]
    #[must_use]
    pub const fn words_per_tile(self) -> usize {
        8 << self as usize
    }
}

/// Pixels in the hardware's format, plain or compressed.
#[derive(Clone, Copy, Debug)]
pub struct Pixels {
    words: &'static [u32],
    unpacked_len: usize,
    unpack: Option<unsafe fn(&[u32], *mut u32)>,
}

impl Pixels {
    /// Uncompressed pixels.
    #[must_use]
    pub const fn new(words: &'static [u32]) -> Self {
        Self { words, unpacked_len: words.len(), unpack: None }
    }

    /// Pixels in the BIOS's LZ77 format.
    ///
    /// # Panics
    ///
    /// If the header is not LZ77's, or the unpacked size is not whole words.
    ///
    /// # Safety
    ///
    /// The stream must be whole, end at the size in its header, and refer only to bytes that it
    /// has produced, never to the latest one. None of this is checked.
    #[must_use]
    pub const unsafe fn lz77(words: &'static [u32]) -> Self {
        assert!(words[0] & 0x3FF == 0x10, "not LZ77 data that unpacks to whole words");
        Self { words, unpacked_len: words[0] as usize >> 10, unpack: Some(unpack_lz77) }
    }

    /// The size in VRAM.
    #[must_use]
    pub const fn word_count(&self) -> usize {
        self.unpacked_len
    }

    /// The words, unless they are compressed.
    #[inline(always)]
    #[must_use]
    pub const fn words(&self) -> Option<&'static [u32]> {
        if self.unpack.is_none() { Some(self.words) } else { None }
    }

    /// # Safety
    ///
    /// `to` must have room for [`word_count`](Self::word_count) words.
    pub(crate) unsafe fn write_to(&self, to: *mut u32) {
        // SAFETY: either way exactly `unpacked_len` words are written.
        unsafe {
            match self.unpack {
                Some(unpack) => unpack(self.words, to),
                None => copy_words(to, self.words.as_ptr(), self.words.len()),
            }
        }
    }
}

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("lz77.s"), options(raw));

crate::hw::asm_routines! {
    /// Unpacks a stream, less its header, until the output reaches `end`.
    fn unpack(stream: *const u32, to: *mut u32, end: *mut u32) = "__vblank_unpack_lz77";
}

/// # Safety
///
/// As for [`Pixels::lz77`] and [`Pixels::write_to`].
unsafe fn unpack_lz77(words: &[u32], to: *mut u32) {
    // SAFETY: the caller vouches for the stream and the destination.
    unsafe { unpack(words.as_ptr().add(1), to, to.add(words[0] as usize >> 10)) };
}

/// A set of 8×8 tiles. In each row the leftmost pixel is in the lowest bits.
#[derive(Clone, Copy, Debug)]
pub struct TileData {
    depth: Depth,
    pixels: Pixels,
}

impl TileData {
    /// Takes `pixels` as tiles.
    ///
    /// # Panics
    ///
    /// If they are not a whole number of tiles. In a constant that is a compile error.
    #[must_use]
    pub const fn new(depth: Depth, pixels: Pixels) -> Self {
        assert!(pixels.word_count().is_multiple_of(depth.words_per_tile()), "not whole tiles");
        Self { depth, pixels }
    }

    /// The tiles' depth.
    #[inline(always)]
    #[must_use]
    pub const fn depth(&self) -> Depth {
        self.depth
    }

    /// The tiles' pixels.
    #[inline(always)]
    #[must_use]
    pub const fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// Whether both are the same tiles in ROM, and not just alike.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        core::ptr::eq(self.pixels.words, other.pixels.words) && self.depth == other.depth
    }

    /// How many tiles there are.
    #[must_use]
    pub const fn count(&self) -> usize {
        self.pixels.word_count() >> (3 + self.depth as usize)
    }
}

/// One 8×8 place in a background's map: a tile, two flips and a palette bank.
///
/// Tiles count from the first of the background's [`Tiles`](super::Tiles), and banks from the
/// first of its [`Palette`](super::Palette), wherever those were loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Cell(u16);

// SAFETY: a transparent `u16`.
unsafe impl bytemuck::Zeroable for Cell {}
// SAFETY: a transparent `u16`, of which every value is a cell.
unsafe impl bytemuck::Pod for Cell {}

impl Cell {
    /// Shows `tile`, unflipped, in the first bank.
    ///
    /// # Panics
    ///
    /// If `tile` is past 1,023.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn new(tile: u16) -> Self {
        assert!(tile < 1024, "a cell's tile is 0 to 1023");
        Self(tile)
    }

    /// The cell with these bits, in the hardware's layout.
    #[inline(always)]
    #[must_use]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bits, in the hardware's layout.
    #[inline(always)]
    #[must_use]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The tile shown.
    #[inline(always)]
    #[must_use]
    pub const fn tile(self) -> u16 {
        self.0 & 0x3FF
    }

    /// Whether it is mirrored either way.
    #[inline(always)]
    #[must_use]
    pub const fn is_flipped(self) -> bool {
        self.0 & 0xC00 != 0
    }

    /// Mirrored left to right, if `flip`.
    #[inline(always)]
    #[must_use]
    pub const fn flip_x(self, flip: bool) -> Self {
        Self(self.0 ^ (flip as u16) << 10)
    }

    /// Mirrored top to bottom, if `flip`.
    #[inline(always)]
    #[must_use]
    pub const fn flip_y(self, flip: bool) -> Self {
        Self(self.0 ^ (flip as u16) << 11)
    }

    /// In another bank of 16 colours.
    ///
    /// # Panics
    ///
    /// If `bank` is past 15.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn bank(self, bank: u16) -> Self {
        assert!(bank < 16, "a cell's bank is 0 to 15");
        Self(self.0 & 0xFFF | bank << 12)
    }
}

/// A picture for a tiled background, as `include_background!` makes it.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    tiles: TileData,
    colors: &'static [Color],
    size: Vec2<i32>,
    cells: &'static [Cell],
    backdrop: Option<Color>,
}

impl Image {
    /// A picture of `cells`, row after row, `width` to a row. `colors` holds its banks one after
    /// another, or its up to 256 colours.
    ///
    /// # Panics
    ///
    /// If the cells are not whole rows. In a constant that is a compile error.
    #[must_use]
    pub const fn new(
        tiles: TileData,
        colors: &'static [Color],
        width: usize,
        cells: &'static [Cell],
    ) -> Self {
        assert!(width > 0 && cells.len().is_multiple_of(width), "the cells are not whole rows");
        let size = vec2(width as i32, (cells.len() / width) as i32);
        Self { tiles, colors, size, cells, backdrop: None }
    }

    /// The same with a colour for its transparent pixels, which loading it makes the backdrop.
    #[must_use]
    pub const fn with_backdrop(self, color: Color) -> Self {
        Self { backdrop: Some(color), ..self }
    }

    /// The colour for its transparent pixels, if it has one.
    #[must_use]
    pub const fn backdrop(&self) -> Option<Color> {
        self.backdrop
    }

    /// The tiles.
    #[must_use]
    pub const fn tiles(&self) -> &TileData {
        &self.tiles
    }

    /// The colours.
    #[must_use]
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }

    /// The width and height, in cells.
    #[must_use]
    pub const fn size_in_cells(&self) -> Vec2<i32> {
        self.size
    }

    /// The cells, row after row.
    #[must_use]
    pub const fn cells(&self) -> &'static [Cell] {
        self.cells
    }
}

/// A picture for a bitmap mode, as `include_bitmap!` makes it.
#[derive(Clone, Copy, Debug)]
pub struct BitmapImage {
    size: Vec2<i32>,
    colors: &'static [Color],
    pixels: Pixels,
}

impl BitmapImage {
    /// A picture of `size` pixels, row after row with no padding but after the last. A pixel is a
    /// byte that indexes `colors` (mode 4) or, if there are none, a [`Color`] (modes 3 and 5).
    ///
    /// # Panics
    ///
    /// If `pixels` has another size. In a constant that is a compile error.
    #[must_use]
    pub const fn new(size: Vec2<i32>, colors: &'static [Color], pixels: Pixels) -> Self {
        assert!(size.x > 0 && size.y > 0 && size.x < 1 << 14 && size.y < 1 << 14, "bad size");
        let bytes = (size.x * size.y) as usize * if colors.is_empty() { 2 } else { 1 };
        assert!(bytes.div_ceil(4) == pixels.word_count(), "the pixels do not match the size");
        Self { size, colors, pixels }
    }

    /// The width and height, in pixels.
    #[must_use]
    pub const fn size(&self) -> Vec2<i32> {
        self.size
    }

    /// The colours that the pixels index; none if the pixels are colours.
    #[must_use]
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }

    /// The pixels.
    #[must_use]
    pub const fn pixels(&self) -> &Pixels {
        &self.pixels
    }
}
