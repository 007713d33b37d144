//! Frames around dialogue and menus, stretched from a small picture.

use super::TextError;
use super::cells::{Cells, count_cells_on};
use crate::math::Rect;
use crate::video::{Background, Cell, Depth, Display, Image, Palette, Plane};

/// A picture that is stretched over cells of a 16-colour background, with tiles of its own.
///
/// The picture is cut in three both ways, into nine slices: the corners show once, and the edges
/// and the middle repeat. A corner is a third of the picture, rounded down to whole cells, so the
/// usual frame is 24×24 pixels. Over an area of its own size, any picture shows as it is.
///
/// Its transparent pixels show what is behind, as it leaves the backdrop alone.
/// It shows from the next commit. Dropping it gives the cells that still show it the background's
/// first tile.
///
/// ```no_run
/// # use vblank::prelude::*;
/// use vblank::video::text::Panel;
///
/// # fn open(display: &mut Display, hud: &Text, frame: &Image) -> Result<(), Error> {
/// let panel = Panel::load(display, hud.background(), Rect::new(1, 13, 28, 7), frame)?;
/// let style = Style::new(&FONT).paper(2).edge(0);
/// let mut words = Text::on_background(display, hud.background(), panel.inside(), style)?;
/// words.set("It is locked.")?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it removes the panel"]
pub struct Panel {
    _cells: Cells,
    palette: Palette,
    inside: Rect<i32>,
}

/// One direction of a picture, in cells.
#[derive(Clone, Copy)]
struct Slices {
    /// The size of the picture.
    len: i32,
    corner: i32,
}

impl Slices {
    fn of(len: i32) -> Self {
        Self { len, corner: len / 3 }
    }

    /// Which of the picture's cells each of `count` shows.
    fn stretched(self, count: i32) -> impl Iterator<Item = usize> {
        let far_corner = self.len - self.corner;
        let mut next = 0;
        (0..count).map(move |place| {
            let shown = match count - place {
                from_end if from_end <= self.corner => self.len - from_end,
                _ if next == far_corner => self.corner,
                _ => next,
            };
            next = shown + 1;
            shown as usize
        })
    }
}

impl Panel {
    /// Shows `image` over `area`, in cells, with colours of its own.
    ///
    /// # Errors
    ///
    /// If the area is smaller than the picture's corners or not within one block of 32×32 cells,
    /// the picture or the background has 256 colours, there is no room for the tiles or the
    /// colours, or the draw queue is full.
    pub fn load(
        display: &mut Display,
        background: &Background,
        area: Rect<i32>,
        image: &Image,
    ) -> Result<Self, TextError> {
        check(background, area, image)?;
        let palette = Palette::load(display, Plane::Backgrounds, image.colors())?;
        Self::load_with(display, background, area, image, &palette)
    }

    /// As [`load`](Self::load), sharing `palette`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and if the palette does not suit the picture.
    pub fn load_with(
        _display: &mut Display,
        background: &Background,
        area: Rect<i32>,
        image: &Image,
        palette: &Palette,
    ) -> Result<Self, TextError> {
        check(background, area, image)?;
        let across = Slices::of(image.size_in_cells().x);
        let down = Slices::of(image.size_in_cells().y);
        let width = area.width - 2 * across.corner;
        let height = area.height - 2 * down.corner;
        if width < 0 || height < 0 || image.cells().is_empty() || image.tiles().count() == 0 {
            return Err(TextError::Corners);
        }
        let bank = palette.first_bank(Plane::Backgrounds, Depth::Colors16)?;
        palette.check_room_for(image.colors())?;

        let fill = |first, entries: &mut [u16]| {
            let offset = Cell::new(first).bank(bank).to_bits();
            for (row, y) in entries.chunks_mut(area.width as usize).zip(down.stretched(area.height))
            {
                let cells = &image.cells()[y * across.len as usize..];
                for (entry, x) in row.iter_mut().zip(across.stretched(area.width)) {
                    *entry = cells[x].to_bits().wrapping_add(offset);
                }
            }
        };
        let tiles = image.tiles();
        let cells = Cells::take(background, area, tiles.count() as u32, &fill)?;
        // SAFETY: there is room for them, which is not on screen before the commit.
        unsafe { tiles.pixels().write_to(cells.address() as _) };
        let inside = Rect::new(area.x + across.corner, area.y + down.corner, width, height);
        Ok(Self { _cells: cells, palette: palette.clone(), inside })
    }

    /// The cells within its edges, for a text.
    #[must_use]
    pub fn inside(&self) -> Rect<i32> {
        self.inside
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }
}

/// The refusals that no free room could cure, which come before any other.
fn check(background: &Background, area: Rect<i32>, image: &Image) -> Result<(), TextError> {
    count_cells_on(background, area)?;
    if image.tiles().depth() == Depth::Colors16 { Ok(()) } else { Err(TextError::Depth) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_show_once_and_the_middle_repeats() {
        let stretched = |len, count| Slices::of(len).stretched(count).collect::<Vec<_>>();
        assert_eq!(stretched(3, 5), [0, 1, 1, 1, 2]);
        assert_eq!(stretched(3, 2), [0, 2]);
        assert_eq!(stretched(4, 7), [0, 1, 2, 1, 2, 1, 3]);
        assert_eq!(stretched(6, 7), [0, 1, 2, 3, 2, 4, 5]);
        assert_eq!(stretched(2, 5), [0, 1, 0, 1, 0]);
        for len in 1..=32 {
            assert!(stretched(len, len).into_iter().eq(0..len as usize));
        }
    }
}
