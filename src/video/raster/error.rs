//! Why raster effects cannot combine.

use core::fmt;

/// Why a raster effect was refused. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RasterError {
    /// Another effect writes the register or the palette entry at this address.
    TargetTaken(u32),
    /// Another effect is using these [`Lines`](super::Lines).
    LinesTaken,
    /// The target is the scroll of an affine background, or the transform of a regular one.
    WrongLayer,
    /// The writes after some line could take this many of HBlank's 224 cycles.
    TooSlow(u32),
    /// Four splits exist.
    TooManySplits,
    /// The splits have 32 writes between them. A write is a register or two colours.
    TooManyWrites,
    /// The background or the palette that the target was made from has been dropped.
    OwnerDropped,
}

impl fmt::Display for RasterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TargetTaken(address) => {
                write!(f, "another raster effect writes {address:#010x}: merge the two, or drop it")
            }
            Self::LinesTaken => f.write_str("another effect uses these Lines: give each its own"),
            Self::WrongLayer => {
                f.write_str("scroll a regular background, and transform an affine one")
            }
            Self::TooSlow(cycles) => write!(
                f,
                "these raster effects need {cycles} cycles and HBlank has 224: drop one, move \
                 Lines out of EWRAM, or spread a split over two lines"
            ),
            Self::TooManySplits => f.write_str("4 splits exist: drop one, or use a PerLine"),
            Self::TooManyWrites => {
                f.write_str("the splits have 32 writes: use fewer, or a PerLine")
            }
            Self::OwnerDropped => {
                f.write_str("the target's background or palette was dropped: make a new target")
            }
        }
    }
}

impl core::error::Error for RasterError {}
