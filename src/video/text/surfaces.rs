//! What a text can be on: a background of its own, cells of another, or a sprite.

use super::canvas::Canvas;
use super::cells::{Cells, count_cells, count_cells_on};
use super::page::Page;
use super::{Style, Text, TextError};
use crate::math::{Rect, Vec2};
use crate::video::background::MapSize;
use crate::video::sprite::Placed;
use crate::video::vram::UNIT;
use crate::video::{
    Background, Cell, Depth, Display, Palette, Plane, Priority, Sprite, Tiles, VideoError,
};

fn palette_for(display: &mut Display, plane: Plane, style: &Style) -> Result<Palette, VideoError> {
    match style.palette {
        Some(palette) => Ok(palette.clone()),
        None => Palette::load(display, plane, style.font.colors()),
    }
}

/// Tiles that run down each column of `area`, so that a glyph's rows follow each other.
fn canvas_of_cells(address: usize, area: Rect<i32>) -> Canvas {
    let height = 8 * area.height;
    Canvas { address, columns: area.width, height, band: height }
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
        let tiles = Tiles::with_room_to_grow(display.main, 1 + count_cells(area)?)?;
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
        let canvas = canvas_of_cells(tiles.address() + UNIT as usize, area);
        // SAFETY: the area's tiles are new, and follow the blank one. The text keeps them.
        let page = unsafe { Page::new(display.main, canvas, style) };
        Ok(Self { _tiles: Some(tiles.vram().clone()), ..Self::with(page, palette, background) })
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
        let count = count_cells_on(background, area)?;
        let palette = palette_for(display, Plane::Backgrounds, &style)?;
        let bank = palette.first_bank(Plane::Backgrounds, Depth::Colors16)?;
        let fill = |first, entries: &mut [u16]| {
            let mut row_start = Cell::new(first).bank(bank).to_bits();
            for row in entries.chunks_mut(area.width as usize) {
                let mut next = row_start;
                for entry in row {
                    *entry = next;
                    next = next.wrapping_add(area.height as u16);
                }
                row_start = row_start.wrapping_add(1);
            }
        };
        let cells = Cells::take(background, area, count, &fill)?;
        // SAFETY: the cells have a new tile each.
        let page =
            unsafe { Page::new(display.main, canvas_of_cells(cells.address(), area), style) };
        Ok(Self::with(page, palette, cells))
    }
}

impl Text<Sprite> {
    /// An empty text of `WIDTH` by `HEIGHT` pixels that is drawn as a sprite.
    ///
    /// It takes a hardware sprite for each 32×8 pixels. A size that is not 1 to 32 of those, at
    /// most 256 pixels wide, does not compile.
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
        let canvas =
            Canvas { address, columns: i32::from(WIDTH / 8), height: HEIGHT.into(), band: 8 };
        // SAFETY: the sprite has these new tiles, row after row.
        Ok(Self::with(unsafe { Page::new(display.main, canvas, style) }, palette, sprite))
    }

    /// The text with its top left corner at this pixel, for [`Display::draw`].
    #[inline(always)]
    pub fn at(&self, position: Vec2<i32>) -> Placed<'_> {
        self.surface.at(position)
    }
}
