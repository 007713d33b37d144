//! Why a text could not be made or changed.

use core::fmt;

use crate::video::{QueueFull, VideoError};

/// Why a text could not be made or changed. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextError {
    /// There is no layer, or no room for its tiles or its colours.
    Video(VideoError),
    /// The draw queue cannot take the change before the next commit.
    QueueFull,
    /// It has more lines than its box.
    TooLong,
    /// It is over 1,024 bytes when formatted, or a value failed to format.
    Format,
    /// Its area is empty, or is not within one block of 32×32 cells.
    Area,
    /// The background has 256-colour tiles.
    Depth,
}

impl From<VideoError> for TextError {
    fn from(error: VideoError) -> Self {
        Self::Video(error)
    }
}

impl From<QueueFull> for TextError {
    fn from(_: QueueFull) -> Self {
        Self::QueueFull
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Video(error) => return error.fmt(f),
            Self::QueueFull => return QueueFull::NOW.fmt(f),
            Self::TooLong => "the text does not fit its box: enlarge it, or use a `Typewriter`",
            Self::Format => "the text cannot be formatted in 1,024 bytes: write it in parts",
            Self::Area => "a text's area must have cells, all within one block of 32x32",
            Self::Depth => "text needs a 16-colour background: give it its own with `Text::new`",
        })
    }
}

impl core::error::Error for TextError {}
