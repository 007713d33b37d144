//! Metatiles: blocks of 8×8 tiles, of which a room is built.

use super::paint::{BlockRoutine, PAIRS};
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

/// A metatile's width or height in tiles, with what divides by it in one multiplication.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Side {
    shift: u8,
    pub tiles: u8,
    multiplier: u16,
    bias: u16,
}

impl Side {
    pub const fn new(tiles: u8) -> Self {
        // Of a 16-bit reciprocal rounded up, and one rounded down with a bias, the nearer is exact.
        let shift = 15 + (tiles as u32).next_power_of_two().ilog2();
        let (down, rest) = ((1 << shift) / tiles as u32, (1 << shift) % tiles as u32);
        let (multiplier, bias) = match rest {
            0 => (down, 0),
            _ if 2 * rest < tiles as u32 => (down, down),
            _ => (down + 1, 0),
        };
        Self { shift: shift as u8, tiles, multiplier: multiplier as u16, bias: bias as u16 }
    }

    #[inline(always)]
    pub const fn tiles(&self) -> i32 {
        self.tiles as i32
    }

    /// The cell that `tile` is in, for a tile of a room: 0 to 65,535.
    #[inline(always)]
    pub fn cell_inside(&self, tile: i32) -> i32 {
        let product = (tile as u32).wrapping_mul(self.multiplier.into());
        product.wrapping_add(self.bias.into()).wrapping_shr(self.shift.into()) as i32
    }

    /// The cell that any `tile` is in.
    #[inline(always)]
    pub fn cell(&self, tile: i32) -> i32 {
        if tile >> 16 == 0 { self.cell_inside(tile) } else { self.divide(tile) }
    }

    #[cold]
    #[inline(never)]
    fn divide(&self, tile: i32) -> i32 {
        tile.div_euclid(self.tiles())
    }
}

/// 2^32 over the pixels of this many tiles, rounded up.
const fn reciprocal(tiles: i32) -> u32 {
    (1_u32 << 29).div_ceil(tiles as u32)
}

/// A table of metatiles, all of one size.
#[derive(Clone, Copy, Debug)]
pub struct Metatiles {
    pub(super) cells: &'static [Cell],
    pub(super) sides: Vec2<Side>,
    /// The [`reciprocal`] of each side.
    pub(super) reciprocal: Vec2<u32>,
    pub(super) count: usize,
    /// The bits of a [`Metatile`] that are its index.
    pub(super) index_mask: u16,
    /// What paints large areas of them, if their size has a routine of its own.
    pub(super) block: Option<BlockRoutine>,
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
            sides: vec2(Side::new(size.x as u8), Side::new(size.y as u8)),
            reciprocal: vec2(reciprocal(size.x), reciprocal(size.y)),
            count,
            index_mask: if count > 1024 { FLIP_X - 1 } else { 1023 },
            block: if size.x == 2 && size.y == 2 { Some(PAIRS) } else { None },
        }
    }

    #[inline(always)]
    pub(super) const fn index(&self, metatile: Metatile) -> usize {
        (metatile.0 & self.index_mask) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_reciprocals_divide_exactly() {
        for tiles in 1..=128 {
            let side = Side::new(tiles as u8);
            let mut ends = (-300..1000).chain(64_500..65_800);
            assert!(ends.all(|tile| side.cell(tile) == tile.div_euclid(tiles)), "{tiles}");
            let cell = |pixel: u64| (pixel * u64::from(reciprocal(tiles))) >> 32;
            assert!((522_000..524_288).all(|pixel| cell(pixel) == pixel / (8 * tiles as u64)));
        }
    }
}
