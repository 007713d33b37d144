//! Why something could not be loaded.

use core::fmt;

use crate::rt::error::Verbatim;

/// Why tiles, colours, a background, a bitmap or a sprite could not be loaded. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VideoError {
    /// The 64 KiB of background tiles and maps have no free stretch of this many bytes.
    BackgroundVram(u32),
    /// The 32 KiB of sprite tiles have no free stretch of this many bytes.
    SpriteVram(u32),
    /// The part of VRAM that was asked for is in use, or is not there.
    VramTaken,
    /// The palette has no room for this many colours, or the entries asked for are in use.
    Colors(u32),
    /// Too many separate things are loaded.
    TooManyLoaded,
    /// Sixteen palette effects are running.
    TooManyEffects,
    /// No video mode has a free layer of this kind beside the ones that exist. A background keeps
    /// its layer, so one made third or fourth, or as the second affine, is in the way of the other
    /// kind until it is dropped.
    NoLayer,
    /// More tiles than a background can address.
    TooManyTiles {
        /// How many there are.
        count: u32,
        /// How many there can be.
        limit: u16,
    },
    /// An affine background was given 16-colour tiles.
    AffineDepth,
    /// An affine background was given a flipped cell.
    AffineFlip,
    /// A picture is larger than the largest map.
    TooLarge,
    /// The palette is of the other plane, is too small for the art, or does not start where these
    /// tiles need it to.
    WrongPalette,
    /// The picture's pixels are not of this bitmap mode's kind.
    WrongPixels,
    /// Compressed pixels were given where only plain ones will do.
    Compressed,
    /// VRAM has room for this many bytes of a text or a panel, but not among the 1,024 tiles that
    /// its background can address.
    OutOfReach(u32),
}

impl fmt::Display for VideoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FREE_SOME: Verbatim<'_> =
            Verbatim("drop what is unused, then commit or blank the display to free it");
        match *self {
            Self::BackgroundVram(bytes) => write!(
                f,
                "no room for {bytes} bytes in the 64 KiB of background tiles and maps: use fewer \
                 tiles or colours, or {FREE_SOME}"
            ),
            Self::SpriteVram(bytes @ ..=0x8000) => write!(
                f,
                "no room for {bytes} bytes in the 32 KiB of sprite tiles (16 beside a bitmap): \
                 stream large sheets, or {FREE_SOME}"
            ),
            Self::SpriteVram(bytes) => write!(
                f,
                "{bytes} bytes of sprite tiles are more than the 32 KiB that there are: stream a \
                 sheet of many pictures, and make a single picture smaller"
            ),
            Self::OutOfReach(bytes) => write!(
                f,
                "no room for {bytes} bytes among the 1,024 tiles that this background can \
                 address: make this before loading other art, or put it on a `Text::new`"
            ),
            Self::VramTaken => write!(
                f,
                "that part of VRAM is not there or not free: it must be some of the first 96 KiB, \
                 and if it is, {FREE_SOME}"
            ),
            Self::Colors(count @ ..=256) => write!(
                f,
                "no room for {count} colours: they must end by entry 255, and if they do, drop or \
                 share the palette that is in their way"
            ),
            Self::Colors(count) => write!(f, "{count} colours are too many: a palette has 256"),
            Self::TooManyLoaded => write!(
                f,
                "over 160 tile sets, maps and sprites, or 48 palettes, are loaded: merge some, or \
                 {FREE_SOME}"
            ),
            Self::TooManyEffects => f.write_str("16 palette effects are running: end one"),
            Self::NoLayer => f.write_str(
                "no layer is free: the screen holds 4 regular backgrounds, or 2 regular and 1 \
                 affine, or 2 affine, or 1 bitmap; drop one or, if there are fewer than that, \
                 make those that outlast a scene first",
            ),
            Self::TooManyTiles { count, limit } => {
                // One kind of integer, so that a ROM holds one routine to print them.
                let limit = u32::from(limit);
                write!(f, "{count} tiles are too many: this background can address {limit}")
            }
            Self::AffineDepth => f.write_str("an affine background needs 256-colour tiles: include its art with `affine`"),
            Self::AffineFlip => {
                f.write_str("an affine background cannot flip a cell: include its art with `affine`, and draw \
                 mirrored tiles for the cells that the game changes")
            }
            Self::TooLarge => f.write_str("the picture is over 512 pixels a side, or 1,024 if affine: make it a room, without \
                 `whole`"),
            Self::WrongPalette => f.write_str(
                "wrong palette: use one of this plane that is large enough, starting on a bank, \
                 or at 0 for 256 colours",
            ),
            Self::WrongPixels => {
                f.write_str("mode 4 takes pictures of `colors = 256`, and 3 and 5 others")
            }
            Self::Compressed => f.write_str("these pixels must not be compressed: remove `lz77`"),
        }
    }
}

impl core::error::Error for VideoError {}
