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
//!
//! # How it works
//!
//! The hardware shows the 128 entries of OAM, its table of sprites, each of one of twelve sizes. A
//! draw adds an entry to a list for each part of the picture that is on screen. The commit then
//! thins that list if it is too long and sorts it if depths or priorities were given, and VBlank
//! copies it to OAM. With [multiplexing](Display::set_multiplexing), OAM is instead filled again and
//! again as the screen is drawn.

mod animation;
mod arrange;
mod canvas;
mod choose;
mod draw;
mod drawn;
mod entry;
mod error;
mod keep;
mod list;
mod matrices;
mod multiplex;
mod overflow;
mod placed;
mod sheet;
mod slices;
mod sort;
mod stream;
mod turned;
mod withdraw;

use core::cell::Cell;
use core::mem::offset_of;

pub use animation::{Animation, Animator};
pub use drawn::{DrawnSprite, Sketch};
pub use error::DrawError;
pub use matrices::SharedMatrix;
pub use placed::Placed;
pub use sheet::{Part, Picture, SpriteSheet};
pub use slices::{Hitbox, Pivot};
pub(super) use withdraw::withdraw_palette;

use self::list::{List, SERIAL_STEP};
use super::allocator::Request;
use super::vram::{END, SPRITES_START, UNIT, Vram};
use super::{Depth, Display, HEIGHT, Palette, Plane, VideoError, WIDTH};
use crate::math::{Vec2, vec2};
use crate::rt::Main;

/// A sheet's tiles in VRAM, and its palette. Dropping it frees them, and takes back what has been
/// drawn of it since the last commit.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// fn show_hearts(display: &mut Display, sheet: &'static SpriteSheet) -> Result<(), Error> {
///     let heart = Sprite::load(display, sheet)?;
///     for x in [8, 20, 32] {
///         display.draw(heart.at(vec2(x, 8)))?;
///     }
///     display.commit();
///     Ok(())
/// }
/// ```
// A draw reads copies of the sheet's facts from here, because reading ROM takes three times as long.
#[derive(Debug)]
#[repr(C)]
pub struct Sprite {
    list: &'static List,
    pictures: *const Picture,
    picture_count: usize,
    size: Vec2<i32>,
    /// 1 for tiles of 256 colours, each of which takes two tile numbers, or else 0.
    depth: u32,
    /// It is set if the sprite is streamed. Calling through here keeps that code out of other games.
    send: Option<stream::Send>,
    /// A streamed sprite's tiles in ROM.
    pixels: *const u32,
    /// The picture that a streamed sprite's tiles will hold, if the sheet has one of this number.
    resident: Cell<usize>,
    /// The serial of the latest frame that a streamed sprite was drawn for.
    drawn_for: Cell<u32>,
    /// A pointer from here is quicker to call than a name, or than a constant in ROM.
    place_parts: draw::Place,
    /// How many banks of the palette its colours can start at.
    banks: u32,
    /// Half of `size`.
    middle: Vec2<i32>,
    /// The `look` of an entry for the first tile.
    look: u32,
    /// `picture_count` if every picture is in VRAM as the same one part, or else 0.
    single_count: usize,
    /// The same if that part is also the whole of the picture, and so turns about its centre.
    whole_count: usize,
    /// The `geometry` of that part with the picture at 0, 0, for each way of flipping it.
    geometries: [u32; 4],
    /// [`entry::CARRIES`], which Thumb code would otherwise read from ROM.
    carries: u32,
    /// The first picture's `first_tile` or `first_tile_256`, whichever suits the depth.
    first_tiles: *const u16,
    /// A picture may show if its corner plus `reach` is within `0..reach_span`.
    reach: Vec2<i32>,
    reach_span: Vec2<u32>,
    sheet: &'static SpriteSheet,
    vram: Vram,
    palette: Palette,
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
        if let Some(part) = sheet.sole_part {
            sprite.single_count = sprite.picture_count;
            if part.position() == vec2(0, 0) && part.size() == sheet.size {
                sprite.whole_count = sprite.picture_count;
            }
            let colors = sprite.depth * entry::COLORS_256;
            sprite.geometries = part.geometries(sheet.size).map(|geometry| geometry | colors);
        }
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
        let pixels = sheet.tiles.pixels().words().ok_or(VideoError::Compressed)?;
        let mut sprite = Self::reserve(display, sheet, palette, sheet.largest_picture.into())?;
        sprite.pixels = pixels.as_ptr();
        sprite.send = Some(stream::send);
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
        let list = list::start(display.main);
        withdraw::watch_palettes(display.main);
        let first_tile = match depth {
            Depth::Colors16 => offset_of!(Picture, first_tile),
            Depth::Colors256 => offset_of!(Picture, first_tile_256),
        };
        let overhang = vec2(sheet.overhang, sheet.overhang);
        let reach = sheet.size + overhang - vec2(1, 1);
        Ok(Self {
            list,
            pictures: sheet.pictures.as_ptr(),
            picture_count: sheet.pictures.len(),
            size: sheet.size,
            place_parts: draw::assembly::place_parts,
            banks: if depth == Depth::Colors16 { 16 } else { 1 },
            middle: sheet.size / 2,
            depth: depth as u32,
            send: None,
            pixels: core::ptr::null(),
            resident: Cell::new(usize::MAX),
            drawn_for: Cell::new(list.serial.get().wrapping_sub(SERIAL_STEP)),
            look: (vram.start() - SPRITES_START) | u32::from(bank) << entry::BANK_SHIFT,
            whole_count: 0,
            single_count: 0,
            geometries: [0; 4],
            carries: entry::CARRIES,
            first_tiles: sheet.pictures.as_ptr().wrapping_byte_add(first_tile).cast(),
            reach,
            reach_span: (vec2(WIDTH, HEIGHT) + reach + overhang).map(i32::cast_unsigned),
            sheet,
            vram,
            palette: palette.clone(),
        })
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
        self.at(self.back_from_middle(position))
    }

    #[inline(always)]
    fn back_from_middle(&self, position: Vec2<i32>) -> Vec2<i32> {
        // A corner that wraps is still far off screen.
        vec2(position.x.wrapping_sub(self.middle.x), position.y.wrapping_sub(self.middle.y))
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
}

impl Drop for Sprite {
    #[inline(never)]
    fn drop(&mut self) {
        let first = self.vram.start() - SPRITES_START;
        withdraw::withdraw_tiles(self.list, first..first + self.vram.len());
    }
}

/// Turns flicker and multiplexing off, and links neither.
pub(super) fn reset(main: Main) {
    multiplex::stop(main);
    if overflow::overflow(main).flicker.take() {
        overflow::reconsider(list::list(main));
    }
}

fn own_palette(display: &mut Display, sheet: &SpriteSheet) -> Result<Palette, VideoError> {
    Palette::load_for(display, Plane::Sprites, sheet.tiles.depth(), sheet.colors())
}
