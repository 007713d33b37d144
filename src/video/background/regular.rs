//! Regular backgrounds, which scroll.

use super::map::{Map, common_methods};
use crate::math::{Rect, Vec2, vec2};
use crate::video::{Cell, Display, Image, Palette, QueueFull, Tiles, VideoError};

/// The size of a regular background's map, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MapSize {
    /// 32×32, in 2 KiB.
    #[default]
    Small,
    /// 64×32, in 4 KiB.
    Wide,
    /// 32×64, in 4 KiB.
    Tall,
    /// 64×64, in 8 KiB.
    Large,
}

/// A map of tiles that scrolls and wraps around. It shows from the next commit until dropped.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # fn drift(display: &mut Display, clouds: &Image) -> Result<(), Error> {
/// let mut sky = Background::load(display, clouds)?;
/// for x in 0..600 {
///     sky.set_scroll(vec2(x / 2, 0));
///     display.commit();
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it removes the background"]
pub struct Background {
    pub(crate) map: Map,
}

impl Background {
    /// A background with the first tile in every cell.
    ///
    /// # Errors
    ///
    /// If there is no layer or no room for the map, or the palette does not suit the tiles.
    pub fn new(
        display: &mut Display,
        tiles: &Tiles,
        palette: &Palette,
        size: MapSize,
    ) -> Result<Self, VideoError> {
        let size = vec2(32 << (size as u8 & 1), 32 << (size as u8 >> 1));
        let map = Map::reserve(display.main, tiles.clone(), palette, size, false)?;
        map.clear();
        Ok(Self { map })
    }

    /// Shows `image`, with tiles and colours of its own, in the smallest map that holds it.
    ///
    /// # Errors
    ///
    /// If it is over 512 pixels either way, or there is no layer or no room.
    pub fn load(display: &mut Display, image: &Image) -> Result<Self, VideoError> {
        Ok(Self { map: Map::load(display, image, None, size_for(image)?, false)? })
    }

    /// As [`load`](Self::load), sharing `palette`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and if the palette does not suit the tiles.
    pub fn load_with(
        display: &mut Display,
        image: &Image,
        palette: &Palette,
    ) -> Result<Self, VideoError> {
        Ok(Self { map: Map::load(display, image, Some(palette), size_for(image)?, false)? })
    }

    common_methods!();

    /// Puts this pixel of the map at the screen's top left corner.
    #[inline]
    pub fn set_scroll(&mut self, pixel: Vec2<i32>) {
        self.map.slot.set_scroll(pixel.x, pixel.y);
    }

    /// Changes one cell, through the draw queue. The position wraps around.
    ///
    /// # Errors
    ///
    /// If the queue is full.
    ///
    /// # Panics
    ///
    /// If the cell's tile or bank is past the last.
    #[track_caller]
    pub fn set_cell(&mut self, position: Vec2<i32>, cell: Cell) -> Result<(), QueueFull> {
        self.fill(Rect::new(position.x, position.y, 1, 1), cell)
    }

    /// Changes a rectangle of cells, given row after row, all of them or none.
    ///
    /// # Errors
    ///
    /// If the queue is full, or they are more than [one commit](QueueFull::is_too_large) holds.
    ///
    /// # Panics
    ///
    /// If `area` is larger than the map or than `cells`, or a tile or bank is past the last.
    #[track_caller]
    pub fn set_cells(&mut self, area: Rect<i32>, cells: &[Cell]) -> Result<(), QueueFull> {
        self.map.write(area, &|index| cells[index])
    }

    /// Sets every cell of a rectangle to `cell`.
    ///
    /// # Errors
    ///
    /// If the queue is full.
    ///
    /// # Panics
    ///
    /// If the tile or bank is past the last.
    #[track_caller]
    pub fn fill(&mut self, area: Rect<i32>, cell: Cell) -> Result<(), QueueFull> {
        self.map.fill(area, cell)
    }
}

fn size_for(image: &Image) -> Result<Vec2<i32>, VideoError> {
    let side = |cells| [32, 64].into_iter().find(|&side| cells <= side).ok_or(VideoError::TooLarge);
    Ok(vec2(side(image.size_in_cells().x)?, side(image.size_in_cells().y)?))
}
