//! Why a cell could not be changed.

use core::fmt;

use super::changes::CAPACITY;
use crate::video::{QueueFull, VideoError};

/// Why a room's cell could not be changed. Nothing was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CellError {
    /// The draw queue cannot take it before the next commit.
    QueueFull,
    /// 1,024 cells of the loaded rooms already differ from those in ROM.
    TooManyChanges,
    /// The metatile is flipped, and the room is affine.
    AffineFlip,
    /// A [`KeptCells`](super::KeptCells) is full.
    TooManyKept,
    /// A kept cell names a layer, a place or a metatile that the room does not have.
    NotInRoom,
}

impl fmt::Display for CellError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::QueueFull => QueueFull::NOW.fmt(f),
            Self::TooManyChanges => {
                write!(f, "{CAPACITY} cells have changed: put some back, or drop a room with some")
            }
            Self::AffineFlip => VideoError::AffineFlip.fmt(f),
            Self::TooManyKept => f.write_str("the KeptCells is full: make it larger, or forget a room"),
            Self::NotInRoom => f.write_str(
                "a kept cell is not of this room: check its number, or forget it if the map has changed",
            ),
        }
    }
}

impl core::error::Error for CellError {}
