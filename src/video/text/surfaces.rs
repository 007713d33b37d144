//! What a text can be on: a background of its own, cells of another, or a sprite.

use super::page::{Page, Surface};
use super::{Style, Text, TextError};
use crate::math::{Rect, Vec2};
use crate::video::background::MapSize;
use crate::video::queue::{self, Area};
use crate::video::sprite::Placed;
use crate::video::vram::{UNIT, Vram};
use crate::video::{
    Background, Depth, Display, Palette, Plane, Priority, Sprite, Tiles, VideoError,
};

/// The cells of a background that a text has taken. Dropping it gives those that still show the
/// text the background's first tile.
#[derive(Debug)]
pub struct Cells {
    area: Area,
    /// The map's entries for the text's first tile, and for the background's.
    first: u16,
    blank: u16,
    tiles: Vram,
    /// Keeps the map's VRAM from being handed on before the text is dropped.
    _map: Vram,
}

fn palette_for(display: &mut Display, plane: Plane, style: &Style) -> Result<Palette, VideoError> {
    match style.palette {
        Some(palette) => Ok(palette.clone()),
        None => Palette::load(display, plane, style.font.colors()),
    }
}

fn count_cells(area: Rect<i32>) -> Result<usize, TextError> {
    let fits = |start: i32, len: i32| (1..=32 - (start & 31)).contains(&len);
    let fits = fits(area.x, area.width) && fits(area.y, area.height);
    fits.then(|| (area.width * area.height) as usize).ok_or(TextError::Area)
}

/// A page whose tiles run down each column of `area`, so that a glyph's rows follow each other.
///
/// # Safety
///
/// The area's tiles must lie in VRAM from `address` on.
unsafe fn page_of_cells(display: &Display, address: usize, area: Rect<i32>, style: Style) -> Page {
    let (main, height) = (display.main, 8 * area.height);
    // SAFETY: the caller vouches for it.
    unsafe {
        Page::new(Surface { main, address, columns: area.width, height, band: height }, style)
    }
}

impl Text<Background> {
    /// An empty text over `area`, in cells, on a background of its own at [`Priority::Front`].
    ///
    /// # Errors
    ///
    /// If the area is not within 32×32 cells, or there is no layer or no room.
    pub fn new(
        display: &mut Display,
        area: Rect<i32>,
        style: Style<'_>,
    ) -> Result<Self, TextError> {
        let tiles = Tiles::with_room_to_grow(display.main, 1 + count_cells(area)? as u32)?;
        let palette = palette_for(display, Plane::Backgrounds, &style)?;
        let mut background = Background::new(display, &tiles, &palette, MapSize::Small)?;
        background.set_priority(Priority::Front);
        let mut entry = background.map.offset;
        for x in 0..area.width {
            for y in 0..area.height {
                entry += 1;
                background.map.store(area.x + x, area.y + y, entry);
            }
        }
        // SAFETY: the area's tiles follow the blank one.
        let page = unsafe { page_of_cells(display, tiles.address() + UNIT as usize, area, style) };
        Ok(Self::with(page, palette, background))
    }

    /// Its background, for more texts [on it](Text::on_background).
    pub fn background(&self) -> &Background {
        &self.surface
    }

    /// Its background, to scroll it or to set its priority.
    pub fn background_mut(&mut self) -> &mut Background {
        &mut self.surface
    }
}

impl Text<Cells> {
    /// An empty text that takes the cells of `area` in a 16-colour background, with tiles of its
    /// own. Any number of texts can share a background with each other and with art.
    ///
    /// # Errors
    ///
    /// If the area is not within one block of 32×32 cells, the background has 256 colours, there is
    /// no room among the 1,024 tiles that it can address, or the draw queue is full.
    pub fn on_background(
        display: &mut Display,
        background: &Background,
        area: Rect<i32>,
        style: Style<'_>,
    ) -> Result<Self, TextError> {
        let (map, len) = (&background.map, count_cells(area)? as u32);
        if map.tiles.depth() != Depth::Colors16 {
            return Err(TextError::Depth);
        }
        let palette = palette_for(display, Plane::Backgrounds, &style)?;
        let bank = palette.first_bank(Plane::Backgrounds, Depth::Colors16)?;
        let (tiles, first) = map.tiles.take_in_reach(len)?;
        // SAFETY: the block has a tile for each cell.
        let page = unsafe { page_of_cells(display, tiles.address(), area, style) };

        let (first, width, rows) = (first | bank << 12, area.width as u16, area.height as u16);
        let area =
            Area { address: map.address(area.x, area.y), width, rows, stride: 64, bytes: false };
        let fill = |entries: &mut [u16]| {
            for (row, first) in
                entries.chunks_mut(width.into()).zip(0..rows).map(|(row, y)| (row, first + y))
            {
                row.iter_mut().zip(0..width).for_each(|(entry, x)| *entry = first + x * rows);
            }
        };
        // SAFETY: the area lies within one block of the map.
        queue::write(display.main, |queue| unsafe { queue.stage(area, fill) })?;
        Ok(Self::with(
            page,
            palette,
            Cells { area, first, blank: map.offset, tiles, _map: map.vram.clone() },
        ))
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        let Self { area, first, blank, .. } = *self;
        let count = self.tiles.len() as u16;
        // A newer text, or art, may have taken some of the cells.
        let give_back = |entry: u16| if entry.wrapping_sub(first) < count { blank } else { entry };
        // SAFETY: the area lies in the map.
        unsafe { queue::change_cells(self.tiles.main, self._map.addresses(), area, give_back) };
    }
}

impl Text<Sprite> {
    /// An empty text of `WIDTH` by `HEIGHT` pixels that is drawn as a sprite.
    ///
    /// It takes a hardware sprite for each 32×8 pixels. A size that is not 1 to 32 of those, at most
    /// 256 pixels wide, does not compile.
    ///
    /// # Errors
    ///
    /// If there is no room for its tiles or its colours.
    pub fn sprite<const WIDTH: u16, const HEIGHT: u16>(
        display: &mut Display,
        style: Style<'_>,
    ) -> Result<Self, TextError> {
        let palette = palette_for(display, Plane::Sprites, &style)?;
        let (sprite, address) = Sprite::canvas::<WIDTH, HEIGHT>(display, &palette)?;
        let (columns, height) = (i32::from(WIDTH / 8), HEIGHT.into());
        let surface = Surface { main: display.main, address, columns, height, band: 8 };
        // SAFETY: the sprite has these tiles, row after row.
        Ok(Self::with(unsafe { Page::new(surface, style) }, palette, sprite))
    }

    /// The text with its top left corner at this pixel, for [`Display::draw`].
    #[inline(always)]
    pub fn at(&self, position: Vec2<i32>) -> Placed<'_> {
        self.surface.at(position)
    }
}
