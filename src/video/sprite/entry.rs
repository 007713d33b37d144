//! One hardware sprite, as it waits for the commit.

pub(super) const AFFINE: u32 = 1 << 8;
pub(super) const DOUBLE_SIZE: u32 = 1 << 9;
/// The same bit, on a sprite that is not affine.
pub(super) const HIDDEN: u32 = 1 << 9;
pub(super) const TRANSLUCENT: u32 = 1 << 10;
pub(super) const WINDOW: u32 = 1 << 11;
pub(super) const MOSAIC: u32 = 1 << 12;
pub(super) const COLORS_256: u32 = 1 << 13;
pub(super) const SHAPE: u32 = 0xC000_C000;
pub(super) const FLIP_X: u32 = 1 << 28;
pub(super) const FLIP_Y: u32 = 1 << 29;
/// An affine sprite has the number of its matrix here, in place of tags and flips.
pub(super) const MATRIX_SHIFT: u32 = 25;
pub(super) const MATRIX: u32 = 31 << MATRIX_SHIFT;

// Tags are ours, in bits that the hardware ignores.
pub(super) const TAG_SHIFT: u32 = 25;
pub(super) const EXPENDABLE: u32 = 1 << TAG_SHIFT;
pub(super) const PINNED: u32 = 2 << TAG_SHIFT;
/// A further part of the same picture as the entry before it.
pub(super) const CONTINUES: u32 = 4 << TAG_SHIFT;
pub(super) const IMPORTANCE: u32 = EXPENDABLE | PINNED;
pub(super) const TAGS: u32 = IMPORTANCE | CONTINUES;

pub(super) const TILE: u32 = 0x3FF;
pub(super) const PRIORITY_SHIFT: u32 = 10;
pub(super) const PRIORITY: u32 = 3 << PRIORITY_SHIFT;
pub(super) const BANK_SHIFT: u32 = 12;
pub(super) const BANK: u32 = 15 << BANK_SHIFT;
pub(super) const DEPTH_SHIFT: u32 = 16;
pub(super) const DEPTH: u32 = 0xFFFF << DEPTH_SHIFT;

/// An entry of OAM, the hardware's table of sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Entry {
    /// Attributes 0 and 1: the corner, shape and style.
    pub geometry: u32,
    /// Attribute 2: the tile, priority and bank. The depth is where OAM has a term of a matrix.
    pub look: u32,
}

impl Entry {
    pub const ZERO: Self = Self { geometry: 0, look: 0 };

    #[inline(always)]
    pub const fn is_affine(self) -> bool {
        self.geometry & AFFINE != 0
    }

    #[inline(always)]
    pub const fn tile(self) -> u32 {
        self.look & TILE
    }

    #[inline(always)]
    pub const fn bank(self) -> u32 {
        (self.look & BANK) >> BANK_SHIFT
    }
}

/// Where adding two [`corner`]s overflows to.
pub(super) const CARRIES: u32 = 1 << 25 | 1 << 8;

/// Which of the four ways of flipping a style has.
#[inline(always)]
pub(super) const fn flips(style: u32) -> usize {
    ((style & (FLIP_X | FLIP_Y)) / FLIP_X) as usize
}

/// The bits of `geometry` for a top left corner, which the hardware wraps.
#[inline(always)]
pub(super) const fn corner(x: i32, y: i32) -> u32 {
    (x as u32 & 0x1FF) << 16 | y as u32 & 0xFF
}

/// Whether any of the pixels `start..=start + last` is within `0..screen`.
#[inline(always)]
pub(super) const fn overlaps(start: i32, last: i32, screen: i32) -> bool {
    (start.wrapping_add(last) as u32) < screen.wrapping_add(last) as u32
}
