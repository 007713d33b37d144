//! Affine backgrounds, which turn, scale and shear.

use super::map::{Map, common_methods};
use crate::math::{BgAffine, Rect, Vec2, vec2};
use crate::video::{Cell, Display, Image, Palette, QueueFull, Tiles, VideoError};

/// The side of an affine background's square map. A cell takes one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum AffineSize {
    Cells16 = 16,
    Cells32 = 32,
    Cells64 = 64,
    Cells128 = 128,
}

/// A map of up to 256 tiles of 256 colours, under a transform. It shows from the next commit until
/// dropped. Its cells are tile numbers: the hardware cannot flip them.
///
/// ```no_run
/// # use vblank::prelude::*;
/// use vblank::math::Transform;
/// use vblank::video::AffineBackground;
///
/// # fn tilt(display: &mut Display, wheel: &Image) -> Result<(), Error> {
/// let mut wheel = AffineBackground::load(display, wheel)?;
/// let turned = Transform::IDENTITY.rotate(Angle::QUARTER);
/// wheel.set_transform(turned.about(vec2(64, 64), vec2(120, 80))?);
/// display.commit();
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it removes the background"]
pub struct AffineBackground {
    pub(crate) map: Map,
}

impl AffineBackground {
    /// A background with the first tile in every cell.
    ///
    /// # Errors
    ///
    /// If there is no layer or no room for the map, or the tiles or the palette do not suit.
    pub fn new(
        display: &mut Display,
        tiles: &Tiles,
        palette: &Palette,
        size: AffineSize,
    ) -> Result<Self, VideoError> {
        let map = Map::reserve(
            display.main,
            tiles.clone(),
            palette,
            vec2(size as i32, size as i32),
            true,
        )?;
        map.clear();
        Ok(Self { map })
    }

    /// Shows `image`, included with the `affine` option, in the smallest map that holds it.
    ///
    /// # Errors
    ///
    /// If it is over 1,024 pixels either way or not fit for an affine background, or there is no
    /// layer or no room.
    pub fn load(display: &mut Display, image: &Image) -> Result<Self, VideoError> {
        Ok(Self { map: Map::load(display, image, None, size_for(image)?, true)? })
    }

    /// As [`load`](Self::load), sharing `palette`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and if the palette does not start at entry 0.
    pub fn load_with(
        display: &mut Display,
        image: &Image,
        palette: &Palette,
    ) -> Result<Self, VideoError> {
        Ok(Self { map: Map::load(display, image, Some(palette), size_for(image)?, true)? })
    }

    common_methods!();

    /// Sets how the map lies on the screen: see [`Transform`](crate::math::Transform).
    #[inline]
    pub fn set_transform(&mut self, transform: BgAffine) {
        self.map.slot.set_affine(transform);
    }

    /// Repeats the map past its edges, where it is otherwise transparent.
    pub fn set_wrap(&mut self, wrap: bool) {
        self.map.set_wrap(wrap);
    }

    /// Changes one cell, through the draw queue. The position wraps around.
    ///
    /// # Errors
    ///
    /// If the queue is full.
    ///
    /// # Panics
    ///
    /// If the tile is past the last.
    #[track_caller]
    pub fn set_cell(&mut self, position: Vec2<i32>, tile: u8) -> Result<(), QueueFull> {
        self.fill(Rect::new(position.x, position.y, 1, 1), tile)
    }

    /// Changes a rectangle of cells, given row after row, all of them or none.
    ///
    /// # Errors
    ///
    /// If the queue is full, or they are more than [one commit](QueueFull::is_too_large) holds,
    /// which is about 2,400.
    ///
    /// # Panics
    ///
    /// If `area` is larger than the map or than `tiles`, or a tile is past the last.
    #[track_caller]
    pub fn set_cells(&mut self, area: Rect<i32>, tiles: &[u8]) -> Result<(), QueueFull> {
        self.map.write(area, &|index| Cell::new(tiles[index].into()))
    }

    /// Sets every cell of a rectangle to `tile`.
    ///
    /// # Errors
    ///
    /// As [`set_cells`](Self::set_cells).
    ///
    /// # Panics
    ///
    /// If the tile is past the last.
    #[track_caller]
    pub fn fill(&mut self, area: Rect<i32>, tile: u8) -> Result<(), QueueFull> {
        self.map.fill(area, Cell::new(tile.into()))
    }
}

fn size_for(image: &Image) -> Result<Vec2<i32>, VideoError> {
    let cells = image.size_in_cells().x.max(image.size_in_cells().y);
    let side = [16, 32, 64, 128].into_iter().find(|&side| cells <= side);
    side.map(|side| vec2(side, side)).ok_or(VideoError::TooLarge)
}
