//! Why a sprite could not be drawn.

use core::fmt;

use crate::video::QueueFull;

/// Why a sprite could not be drawn. None of it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError {
    /// The frame has 128 hardware sprites already, 384 with
    /// [flicker](crate::video::Display::set_flicker), or 512 with
    /// [multiplexing](crate::video::Display::set_multiplexing).
    TooManySprites,
    /// The frame has 32 other matrices already.
    TooManyMatrices,
    /// The draw queue has no time for a streamed sprite's picture.
    QueueFull,
    /// A streamed sprite has been drawn with another picture in this frame.
    StreamedTwice,
    /// The sheet has no such picture.
    NoSuchPicture,
    /// A streamed sprite's picture is more than even an empty draw queue has time for.
    PictureTooLarge,
}

impl fmt::Display for DrawError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooManySprites => {
                "too many sprites are on screen: draw fewer, or make some `expendable`. The limit is \
                 128, or 384 with `set_flicker`, or 512 with `set_multiplexing`"
            }
            Self::TooManyMatrices => "over 32 transforms are on screen: let some sprites share one",
            Self::QueueFull => return QueueFull::NOW.fmt(f),
            Self::StreamedTwice => {
                "a streamed sprite shows one picture a frame: load it, or stream a second one"
            }
            Self::NoSuchPicture => "the sprite's sheet has no picture of this number",
            Self::PictureTooLarge => {
                "no commit can stream a picture this large: load the sprite, or draw it while blank"
            }
        })
    }
}

impl core::error::Error for DrawError {}
