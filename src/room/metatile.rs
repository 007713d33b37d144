//! Metatiles: blocks of 8×8 tiles, of which a room is built.

use crate::math::{Vec2, vec2};
use crate::video::Cell;

/// What fills one cell of a room: a metatile, two flips and a palette bank.
///
/// A flip mirrors both the order of the metatile's tiles and each tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Metatile(u16);

// SAFETY: a transparent `u16`.
unsafe impl bytemuck::Zeroable for Metatile {}
// SAFETY: a transparent `u16`, of which every value is a metatile.
unsafe impl bytemuck::Pod for Metatile {}

pub(super) const FLIP_X: u16 = 1 << 14;
pub(super) const FLIP_Y: u16 = 1 << 15;
pub(super) const BANK: u16 = 15 << 10;

impl Metatile {
    /// The first metatile, which `include_room!` makes transparent and open.
    pub const EMPTY: Self = Self(0);

    /// The metatile at `index` in its room's table, unflipped.
    ///
    /// # Panics
    ///
    /// If `index` is past 16,383.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn new(index: u16) -> Self {
        assert!(index < FLIP_X, "a metatile is 0 to 16383");
        Self(index)
    }

    /// The one with these bits: the index in 0-9, the bank or more of the index in 10-13, and the
    /// flips in 14 and 15.
    #[inline(always)]
    #[must_use]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bits, as [`from_bits`](Self::from_bits) takes them.
    #[inline(always)]
    #[must_use]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// Whether it is mirrored either way.
    #[inline(always)]
    #[must_use]
    pub const fn is_flipped(self) -> bool {
        self.0 >= FLIP_X
    }

    /// Mirrored left to right, if `flip`.
    #[inline(always)]
    #[must_use]
    pub const fn flip_x(self, flip: bool) -> Self {
        Self(self.0 ^ (flip as u16 * FLIP_X))
    }

    /// Mirrored top to bottom, if `flip`.
    #[inline(always)]
    #[must_use]
    pub const fn flip_y(self, flip: bool) -> Self {
        Self(self.0 ^ (flip as u16 * FLIP_Y))
    }

    /// With `bank` added to the bank of each of its tiles. Only for a room of up to 1,024
    /// metatiles: a larger one needs these bits for the index.
    ///
    /// # Panics
    ///
    /// If `bank` is past 15.
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub const fn bank(self, bank: u16) -> Self {
        assert!(bank < 16, "a metatile's bank is 0 to 15");
        Self(self.0 & !BANK | bank << 10)
    }
}

/// A metatile's width or height in tiles, which is cheap to divide by if it is a power of two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub tiles: i32,
    shift: i32,
}

impl Side {
    pub const fn new(tiles: i32) -> Self {
        let shift = if tiles & (tiles - 1) == 0 { tiles.trailing_zeros() as i32 } else { -1 };
        Self { tiles, shift }
    }

    /// The cell that `tile` is in.
    #[inline(always)]
    pub fn cell(self, tile: i32) -> i32 {
        if self.shift >= 0 { tile.wrapping_shr(self.shift as u32) } else { self.divide(tile) }
    }

    #[inline(never)]
    fn divide(self, tile: i32) -> i32 {
        tile.div_euclid(self.tiles)
    }
}

/// A table of metatiles, all of one size.
#[derive(Clone, Copy, Debug)]
pub struct Metatiles {
    pub(super) cells: &'static [Cell],
    pub(super) sides: Vec2<Side>,
    pub(super) count: usize,
    /// The bits of a [`Metatile`] that are its index.
    pub(super) index_mask: u16,
}

impl Metatiles {
    /// Metatiles of `size` tiles, one after another in `cells`, each row after row.
    ///
    /// # Panics
    ///
    /// If a side is not 1 to 128, or the cells are not 1 to 16,384 whole metatiles. In a constant
    /// that is a compile error.
    #[must_use]
    pub const fn new(size: Vec2<i32>, cells: &'static [Cell]) -> Self {
        assert!(size.x > 0 && size.y > 0 && size.x <= 128 && size.y <= 128, "bad metatile size");
        let each = (size.x * size.y) as usize;
        let count = cells.len() / each;
        assert!(cells.len().is_multiple_of(each), "the cells are not whole metatiles");
        assert!(count > 0 && count <= FLIP_X as usize, "a room has 1 to 16384 metatiles");
        Self {
            cells,
            sides: vec2(Side::new(size.x), Side::new(size.y)),
            count,
            index_mask: if count > 1024 { FLIP_X - 1 } else { 1023 },
        }
    }

    #[inline(always)]
    pub(super) const fn index(&self, metatile: Metatile) -> usize {
        (metatile.0 & self.index_mask) as usize
    }
}
