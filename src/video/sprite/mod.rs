//! Sprites and metasprites.
//!
//! A [`Sprite`] is art in VRAM. A game [draws](Display::draw) it, any number of times, in every
//! frame that should show it.
//!
//! ```no_run
//! # use vblank::prelude::*;
//! # fn play(mut gba: Gba, sheet: &'static SpriteSheet) -> Result<(), Error> {
//! let hero = Sprite::load(&mut gba.display, sheet)?;
//! loop {
//!     gba.display.draw(hero.at(vec2(100, 60)).picture(2).flip_x(true))?;
//!     gba.display.commit();
//! }
//! # }
//! ```

mod animation;
mod arrange;
mod canvas;
mod draw;
mod oam;
mod placed;
mod sheet;

use core::cell::Cell;

pub use animation::{Animation, Animator};
pub use draw::DrawError;
pub(super) use oam::withdraw_palette;
pub use placed::Placed;
pub use sheet::{Part, Picture, SpriteSheet};

use super::allocator::Request;
use super::commit::FRAMES;
use super::vram::{END, SPRITES_START, UNIT, Vram};
use super::{Display, Palette, Plane, VideoError, queue};
use crate::math::{Vec2, vec2};

/// A sheet's tiles in VRAM, and its palette. Dropping it frees them, and takes back what has been
/// drawn of it since the last commit.
#[derive(Debug)]
pub struct Sprite {
    sheet: &'static SpriteSheet,
    vram: Vram,
    palette: Palette,
    /// OAM attribute 2 for the first tile.
    first_tile: u32,
    plain: Plain,
    stream: Option<Stream>,
}

/// The first `count` pictures each fill one hardware sprite and lie `step` tiles apart, so drawing
/// them reads nothing from ROM.
#[derive(Clone, Copy, Debug, Default)]
struct Plain {
    count: usize,
    step: u32,
    /// OAM attributes 0 and 1.
    shape: u32,
    /// The bottom right pixel.
    last: Vec2<i32>,
}

#[derive(Debug)]
struct Stream {
    /// `stream_picture`. Calling it through here keeps it out of games that stream nothing.
    send: fn(&Sprite, &Stream, usize) -> Result<(), DrawError>,
    picture: Cell<Option<usize>>,
    /// The number of the latest commit that was given this sprite.
    drawn_for: Cell<Option<u32>>,
}

impl Sprite {
    /// Loads every picture of `sheet`, and its colours into a palette of its own.
    ///
    /// # Errors
    ///
    /// If there is no room for the tiles or the colours.
    pub fn load(display: &mut Display, sheet: &'static SpriteSheet) -> Result<Self, VideoError> {
        let palette = own_palette(display, sheet)?;
        Self::load_with(display, sheet, &palette)
    }

    /// As [`load`](Self::load), sharing `palette`.
    ///
    /// # Errors
    ///
    /// If there is no room for the tiles, or the palette does not suit them.
    pub fn load_with(
        display: &mut Display,
        sheet: &'static SpriteSheet,
        palette: &Palette,
    ) -> Result<Self, VideoError> {
        let mut sprite = Self::reserve(display, sheet, palette, sheet.tiles.count())?;
        // SAFETY: the block has room for every tile.
        unsafe { sheet.tiles.pixels().write_to(sprite.vram.address() as _) };
        sprite.plain = Plain::of(sheet);
        Ok(sprite)
    }

    /// Takes VRAM for one picture only. Drawing another sends it through the draw queue, so the
    /// sprite can show just one picture in a frame.
    ///
    /// # Errors
    ///
    /// If there is no room for the tiles or the colours, or the sheet is compressed.
    pub fn stream(display: &mut Display, sheet: &'static SpriteSheet) -> Result<Self, VideoError> {
        let palette = own_palette(display, sheet)?;
        Self::stream_with(display, sheet, &palette)
    }

    /// As [`stream`](Self::stream), sharing `palette`.
    ///
    /// # Errors
    ///
    /// As [`stream`](Self::stream), and if the palette does not suit the tiles.
    pub fn stream_with(
        display: &mut Display,
        sheet: &'static SpriteSheet,
        palette: &Palette,
    ) -> Result<Self, VideoError> {
        sheet.tiles.pixels().words().ok_or(VideoError::Compressed)?;
        let mut sprite = Self::reserve(display, sheet, palette, sheet.largest_picture.into())?;
        sprite.stream = Some(Stream {
            send: Self::stream_picture,
            picture: Cell::new(None),
            drawn_for: Cell::new(None),
        });
        Ok(sprite)
    }

    fn reserve(
        display: &mut Display,
        sheet: &'static SpriteSheet,
        palette: &Palette,
        tiles: usize,
    ) -> Result<Self, VideoError> {
        let depth = sheet.tiles.depth();
        let bank = palette.first_bank(Plane::Sprites, depth)?;
        palette.check_room_for(sheet.colors())?;
        let (len, align) = ((tiles.max(1) as u32) << depth as u32, 1 << depth as u32);
        // From the top, because a bitmap takes the lower half.
        let request = Request { len, align, low: SPRITES_START, high: END, from_top: true };
        let vram = Vram::take(display.main, &request, VideoError::SpriteVram(len * UNIT))?;
        oam::start(display.main);
        let first_tile = (vram.start() - SPRITES_START) | u32::from(bank) << 12;
        let (palette, plain) = (palette.clone(), Plain::default());
        Ok(Self { sheet, vram, palette, first_tile, plain, stream: None })
    }

    /// Its first picture with the top left corner at this pixel, for [`Display::draw`].
    #[inline(always)]
    pub fn at(&self, position: Vec2<i32>) -> Placed<'_> {
        Placed::new(self, position)
    }

    /// As [`at`](Self::at), with the picture's middle at this pixel: the point about which it flips
    /// and turns.
    #[inline(always)]
    pub fn centered_at(&self, position: Vec2<i32>) -> Placed<'_> {
        // A corner that wraps is still far off screen.
        let half = self.sheet.size() / 2;
        self.at(vec2(position.x.wrapping_sub(half.x), position.y.wrapping_sub(half.y)))
    }

    /// Its art.
    #[must_use]
    pub fn sheet(&self) -> &'static SpriteSheet {
        self.sheet
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Has a streamed sprite's tiles hold `index` from the next commit on.
    fn stream_picture(&self, stream: &Stream, index: usize) -> Result<(), DrawError> {
        let commit = Some(FRAMES.log.get(self.vram.main).commits.get());
        if stream.picture.get() != Some(index) {
            if stream.drawn_for.get() == commit {
                return Err(DrawError::StreamedTwice);
            }
            let (tiles, picture) = (&self.sheet.tiles, &self.sheet.pictures[index]);
            let [first, count] = [picture.first_tile, picture.tile_count]
                .map(|count| usize::from(count) * tiles.depth().words_per_tile());
            let words = &tiles.pixels().words().unwrap_or_default()[first..][..count];
            // SAFETY: the block has room for the largest picture.
            queue::write(self.vram.main, |queue| unsafe {
                queue.refer(self.vram.address(), words)
            })
            .map_err(|_| DrawError::QueueFull)?;
            stream.picture.set(Some(index));
        }
        stream.drawn_for.set(commit);
        Ok(())
    }
}

impl Drop for Sprite {
    #[inline(never)]
    fn drop(&mut self) {
        let first = self.vram.start() - SPRITES_START;
        let tiles = first..first + self.vram.len();
        oam::frame(self.vram.main).withdraw(&|entry| tiles.contains(&(entry.1 & 0x3FF)));
    }
}

fn own_palette(display: &mut Display, sheet: &SpriteSheet) -> Result<Palette, VideoError> {
    Palette::load_for(display, Plane::Sprites, sheet.tiles.depth(), sheet.colors())
}

impl Plain {
    fn of(sheet: &SpriteSheet) -> Self {
        let [part] = sheet.pictures[0].parts else { return Self::default() };
        let fills = (part.x, part.y, part.tile) == (0, 0, 0)
            && (i32::from(part.width), i32::from(part.height)) == (sheet.size.x, sheet.size.y);
        let step = u32::from(sheet.pictures[0].tile_count);
        let in_step = |&(index, picture): &(u32, &Picture)| {
            fills && picture.parts == [*part] && u32::from(picture.first_tile) == index * step
        };
        let depth = sheet.tiles.depth() as u32;
        let count = (0..).zip(sheet.pictures).take_while(in_step).count();
        let (shape, last) = (part.shape | (depth * oam::COLORS_256), sheet.size - vec2(1, 1));
        Self { count, step: step << depth, shape, last }
    }
}
