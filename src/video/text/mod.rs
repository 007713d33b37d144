//! Text on backgrounds and sprites, in fonts of variable width.
//!
//! A [`Text`] owns a tile for each cell of its box, and draws its letters into those. A
//! [`Typewriter`] reveals a message in one, and a [`Panel`] puts a frame around it.

// From the top down: a `Page` gets each change on screen whole. Its `Sheet` lays the text out, with
// `layout`, and finds the columns that differ. `patch` draws those, for a `Canvas` in VRAM.
mod breaks;
mod buffer;
mod canvas;
mod cells;
mod error;
mod font;
mod layout;
mod markup;
mod page;
mod panel;
mod patch;
mod sheet;
mod style;
mod surfaces;
mod typewriter;

use core::fmt::{self, Write};

use buffer::Buffer;
pub use cells::Cells;
pub use error::TextError;
pub use font::{FONT, Font, SMALL_FONT};
use page::Page;
pub use panel::Panel;
pub use style::{Align, Style};
pub use typewriter::Typewriter;

use super::vram::Vram;
use super::{Background, Palette};
use crate::math::Vec2;

/// The longest text that one call can format.
const MAX_BYTES: usize = 1024;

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
    /// The tiles, where the surface cannot be trusted to keep them: a game can replace a background.
    _tiles: Option<Vram>,
}

/// What is the same for every surface, so that the ROM holds it once.
#[derive(Debug)]
struct Printer {
    page: Page,
    /// All that the page shows, if that is known and short.
    shown: Option<Buffer<48>>,
}

impl<S> Text<S> {
    fn with(page: Page, palette: Palette, surface: S) -> Self {
        Self { printer: Printer { page, shown: None }, palette, surface, _tiles: None }
    }

    fn page_to_change(&mut self) -> &mut Page {
        self.printer.shown = None;
        &mut self.printer.page
    }

    /// Replaces the text: with a string, a number, or `format_args!(..)`.
    ///
    /// A HUD or a menu can do this every frame. Only the lines that differ are drawn again and, of a
    /// single line of up to 48 bytes, only what follows the first difference.
    ///
    /// # Errors
    ///
    /// If it does not fit the box or is over 1,024 bytes, or if neither the draw queue nor free VRAM
    /// has room for the change.
    #[inline]
    pub fn set(&mut self, text: impl fmt::Display) -> Result<(), TextError> {
        self.printer.replace(format_args!("{text}"))
    }

    /// Removes the text.
    ///
    /// # Errors
    ///
    /// Never, however large the text is and however full the draw queue.
    pub fn clear(&mut self) -> Result<(), TextError> {
        self.page_to_change().clear();
        Ok(())
    }

    /// Adds to the text. This is what `write!` calls. A line is aligned by the write that starts it.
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
        let page = &mut self.printer.page;
        page.pen.nib.ink = None;
        if index != page.sheet.style.ink {
            self.page_to_change().sheet.style.ink = style::entry(index);
        }
    }

    /// Where the next character goes: its top left corner, in pixels from that of the box.
    #[must_use]
    pub fn pen(&self) -> Vec2<i32> {
        self.printer.page.pen.position()
    }

    /// Makes `write!` go on from this pixel of the box, over whatever is there.
    ///
    /// The following lines start below it, as a column, and are aligned between it and the right
    /// margin. What lies above or left of the box is clipped. [`set`](Self::set) and
    /// [`clear`](Self::clear) return the pen to the margins.
    pub fn set_pen(&mut self, position: Vec2<i32>) {
        self.page_to_change().set_pen(position);
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }
}

impl<S> Write for Text<S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.page_to_change().append(text).map_err(|_| fmt::Error)
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        self.printer.append(text).map_err(|_| fmt::Error)
    }
}

/// Both of these format first, because a word can span several arguments.
impl Printer {
    #[inline(never)]
    fn append(&mut self, text: fmt::Arguments<'_>) -> Result<(), TextError> {
        let mut buffer = Buffer::<MAX_BYTES>::new();
        fmt::write(&mut buffer, text).map_err(|_| TextError::Format)?;
        self.shown = None;
        self.page.append(buffer.as_str())
    }

    #[inline(never)]
    fn replace(&mut self, text: fmt::Arguments<'_>) -> Result<(), TextError> {
        let mut buffer = Buffer::<MAX_BYTES>::new();
        fmt::write(&mut buffer, text).map_err(|_| TextError::Format)?;
        let text = buffer.as_str();
        let mut same = 0;
        if let Some(shown) = &self.shown {
            same = shown.shared_start(&buffer);
            if same == text.len() && same == shown.as_str().len() {
                return Ok(());
            }
        }
        self.change_to(text, same)
    }

    /// Replaces the text with one that starts with the `same` bytes.
    #[inline(never)]
    fn change_to(&mut self, text: &str, same: usize) -> Result<(), TextError> {
        if text.is_empty() {
            self.page.clear();
        } else {
            self.page.replace(text, text.floor_char_boundary(same))?;
        }
        if self.shown.insert(Buffer::new()).write_str(text).is_err() {
            self.shown = None;
        }
        Ok(())
    }
}
