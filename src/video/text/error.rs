//! Why a text could not be made or changed.

use core::fmt;

use crate::video::{QueueFull, VideoError};

/// Why a text or a panel could not be made or changed. Nothing was changed.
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
    /// The background, or a panel's picture, has 256-colour tiles.
    Depth,
    /// No single commit can hold the change, and VRAM has no room to draw it out of sight.
    TooLarge,
    /// Its box, less the top margin, is lower than one line.
    TooLow,
    /// A message is longer than its typewriter's buffer, or a value failed to format.
    Buffer,
    /// A panel's area is smaller than the corners of its picture.
    Corners,
}

impl From<VideoError> for TextError {
    fn from(error: VideoError) -> Self {
        Self::Video(error)
    }
}

impl From<QueueFull> for TextError {
    fn from(error: QueueFull) -> Self {
        if error.is_too_large() { Self::TooLarge } else { Self::QueueFull }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Video(error) => return error.fmt(f),
            Self::QueueFull => return QueueFull::NOW.fmt(f),
            Self::TooLong => {
                "the text has more lines than its box: shorten it, or show it in pages with a \
                 `Typewriter`"
            }
            Self::Format => {
                "a value failed to format, or the text is over 1,024 bytes: write a long one in parts"
            }
            Self::Area => "a text's area must have cells, all within one block of 32x32",
            Self::Depth => {
                "a text or a panel needs 16-colour tiles: use the background of a `Text::new`, \
                 and a picture without `colors = 256`"
            }
            Self::TooLarge => {
                "the text is too large for one commit, and VRAM has no room for a second copy of \
                 its box: use a `Typewriter`, or blank the display"
            }
            Self::TooLow => "the box is lower than one line: enlarge it, or use a smaller font",
            Self::Buffer => {
                "a value failed to format, or the message is over the N bytes of its \
                 `Typewriter<N>`: give a long one a larger N"
            }
            Self::Corners => "the panel is smaller than its corners: enlarge its area",
        })
    }
}

impl core::error::Error for TextError {}
