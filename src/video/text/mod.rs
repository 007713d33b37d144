//! Text on backgrounds and sprites, in fonts of variable width.
//!
//! A [`Text`] owns a tile for each cell of its box, and draws its letters into those. A
//! [`Typewriter`] reveals a message in one, and a [`Panel`] puts a frame around it.

// From the top down: a `Printer` formats a change, and its `Page` gets that on screen whole. The
// page's `Sheet` lays the text out and finds the columns that differ. `patch` draws those, for a
// `Canvas` in VRAM.
mod breaks;
mod buffer;
mod canvas;
mod cells;
mod error;
mod font;
mod layout;
mod markup;
mod measure;
mod page;
mod panel;
mod patch;
mod printer;
mod sheet;
mod style;
mod surfaces;
mod typewriter;

use core::fmt::{self, Write};

pub use cells::Cells;
pub use error::TextError;
pub use font::{FONT, Font, SMALL_FONT};
use page::Page;
pub use panel::Panel;
use printer::Printer;
pub use style::{Align, Style};
pub use typewriter::Typewriter;

use super::vram::Vram;
use super::{Background, Palette};
use crate::math::Vec2;

/// A box of text on `S`: a [`Background`] of its own, the [`Cells`] of another, or a
/// [`Sprite`](super::Sprite).
///
/// Lines wrap at spaces, after hyphens and at `\n`. A character that the font lacks shows as a box.
/// Each change shows whole at the next commit.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # fn play(mut gba: Gba, score: u32) -> Result<(), Error> {
/// let mut text = Text::new(&mut gba.display, Rect::new(1, 1, 12, 2), Style::new(&FONT))?;
/// text.set(format_args!("Score {score}"))?;
/// gba.display.commit();
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it removes the text"]
pub struct Text<S = Background> {
    printer: Printer,
    palette: Palette,
    surface: S,
    /// The tiles, where the surface cannot be trusted to keep them: a game can replace a
    /// background.
    _tiles: Option<Vram>,
}

impl<S> Text<S> {
    fn with(page: Page, palette: Palette, surface: S) -> Self {
        Self { printer: Printer::new(page), palette, surface, _tiles: None }
    }

    /// Replaces the text: with a string, a number, or `format_args!(..)`.
    ///
    /// A HUD or a menu can do this every frame. Only the lines that differ are drawn again and, of
    /// a single line of up to 64 bytes, only what follows the first difference.
    ///
    /// # Errors
    ///
    /// If it does not fit the box or is over 1,024 bytes, or if neither the draw queue nor free
    /// VRAM has room for the change.
    #[inline]
    pub fn set(&mut self, text: impl fmt::Display) -> Result<(), TextError> {
        self.printer.replace(&text)
    }

    /// Removes the text.
    ///
    /// # Errors
    ///
    /// Never, however large the text is and however full the draw queue.
    pub fn clear(&mut self) -> Result<(), TextError> {
        self.printer.page_to_change().clear();
        Ok(())
    }

    /// Adds to the text. This is what `write!` calls. A line is aligned by the write that starts
    /// it.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<(), TextError> {
        self.printer.append(text)
    }

    /// Changes the [ink](Style::ink) for what is written from now on.
    ///
    /// # Panics
    ///
    /// If `index` is past 15.
    #[track_caller]
    pub fn set_ink(&mut self, index: u8) {
        let page = self.printer.page();
        if index != page.sheet.style.ink || page.pen.nib.ink.is_some() {
            self.printer.page_to_change().set_ink(style::entry(index));
        }
    }

    /// Where the next character goes: its top left corner, in pixels from that of the box.
    #[must_use]
    pub fn pen(&self) -> Vec2<i32> {
        self.printer.page().pen.position()
    }

    /// Makes `write!` go on from this pixel of the box, over whatever is there.
    ///
    /// The following lines start below it, as a column, and are aligned between it and the right
    /// margin. What lies above or left of the box is clipped. [`set`](Self::set) and
    /// [`clear`](Self::clear) return the pen to the margins.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// # fn list(text: &mut Text) -> Result<(), Error> {
    /// write!(text, "Rope\nLamp")?;
    /// let last_line = text.pen().y;
    /// text.set_pen(vec2(90, 0));
    /// write!(text, "x3\nx12")?;
    /// text.set_pen(vec2(120, last_line));
    /// write!(text, "◀")?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn set_pen(&mut self, position: Vec2<i32>) {
        self.printer.page_to_change().set_pen(position);
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }
}

impl<S> Write for Text<S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.printer.page_to_change().append(text).map_err(|_| fmt::Error)
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        self.printer.append(text).map_err(|_| fmt::Error)
    }
}
