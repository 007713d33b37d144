//! Cells that a text or a panel takes in another's background.

use super::TextError;
use crate::math::Rect;
use crate::video::queue::{self, Area};
use crate::video::vram::Vram;
use crate::video::{Background, Cell, Depth};

/// The cells of a background that a text has taken. Dropping it gives those that still show the
/// text the background's first tile.
#[derive(Debug)]
pub struct Cells {
    area: Area,
    /// The number that the background knows the first of the tiles by.
    first: u16,
    /// The map's entry for the background's own first tile.
    blank: u16,
    tiles: Vram,
    /// Keeps the map's VRAM from being handed on before the cells are given back.
    map: Vram,
}

/// How many cells `area` has, if it is one that a text can have.
pub(super) fn count_cells(area: Rect<i32>) -> Result<u32, TextError> {
    let fits = |start: i32, len: i32| (1..=32 - (start & 31)).contains(&len);
    let fits = fits(area.x, area.width) && fits(area.y, area.height);
    fits.then(|| (area.width * area.height) as u32).ok_or(TextError::Area)
}

/// As [`count_cells`], if `background` is one that a text can be on.
pub(super) fn count_cells_on(background: &Background, area: Rect<i32>) -> Result<u32, TextError> {
    let count = count_cells(area)?;
    if background.map.tiles.depth() == Depth::Colors16 { Ok(count) } else { Err(TextError::Depth) }
}

impl Cells {
    /// Finds room for `count` tiles that `background` can show, and queues them for `area`.
    ///
    /// `fill` gets the number of the first tile, and makes the map's entries row after row.
    pub(super) fn take(
        background: &Background,
        area: Rect<i32>,
        count: u32,
        fill: &dyn Fn(u16, &mut [u16]),
    ) -> Result<Self, TextError> {
        let map = &background.map;
        count_cells_on(background, area)?;
        let (tiles, first) = map.tiles.take_in_reach(count)?;
        let area = map.area(area);
        // SAFETY: the area lies within one block of the map.
        queue::write(map.main(), |queue| unsafe {
            queue.stage(area, |entries| fill(first, entries))
        })?;
        Ok(Self { area, first, blank: map.offset, tiles, map: map.vram.clone() })
    }

    /// Where its tiles are.
    pub(super) fn address(&self) -> usize {
        self.tiles.address()
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        let Self { area, first, blank, .. } = *self;
        let count = self.tiles.len() as u16;
        // A newer text, or art, may have taken some of the cells.
        let is_ours = |entry| Cell::from_bits(entry).tile().wrapping_sub(first) < count;
        let give_back = |entry| if is_ours(entry) { blank } else { entry };
        // SAFETY: the area lies in the map.
        unsafe { queue::change_cells(self.tiles.main, self.map.addresses(), area, give_back) };
    }
}
