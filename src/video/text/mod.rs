//! Text on backgrounds and sprites, in fonts of variable width.
//!
//! ```no_run
//! # use vblank::prelude::*;
//! use vblank::video::text::{FONT, Style, Text};
//!
//! # fn play(mut gba: Gba, score: u32) -> Result<(), Error> {
//! let mut text = Text::new(&mut gba.display, Rect::new(1, 1, 12, 2), Style::new(&FONT))?;
//! text.set(format_args!("Score {score}"))?;
//! gba.display.commit();
//! # Ok(())
//! # }
//! ```

mod buffer;
mod error;
mod font;
mod layout;
mod page;
mod patch;
mod style;
mod surfaces;
mod typewriter;

use core::fmt::{self, Write};

use buffer::Buffer;
pub use error::TextError;
pub use font::{FONT, Font, SMALL_FONT};
use page::Page;
pub use style::{Align, Style};
pub use surfaces::Cells;
pub use typewriter::Typewriter;

use super::{Background, Palette};

/// A box of text on `S`: a [`Background`] of its own, the [`Cells`] of another, or a
/// [`Sprite`](super::Sprite).
///
/// Lines wrap at spaces, after hyphens and at `\n`. A character that the font lacks shows as a box.
/// Each change goes through the draw queue, so it shows whole at the next commit.
#[derive(Debug)]
#[must_use = "dropping it removes the text"]
pub struct Text<S = Background> {
    printer: Printer,
    palette: Palette,
    surface: S,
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
        Self { printer: Printer { page, shown: None }, palette, surface }
    }

    fn page_to_change(&mut self) -> &mut Page {
        self.printer.shown = None;
        &mut self.printer.page
    }

    /// Replaces the text: with a string, a number, or `format_args!(..)`.
    ///
    /// A HUD can do this every frame: of a line of up to 48 bytes, only what follows the first
    /// difference is drawn again.
    ///
    /// # Errors
    ///
    /// If it does not fit the box or is over 1,024 bytes, or the draw queue is full.
    pub fn set(&mut self, text: impl fmt::Display) -> Result<(), TextError> {
        self.printer.print(format_args!("{text}"), true)
    }

    /// Removes the text.
    ///
    /// # Errors
    ///
    /// If the draw queue is full.
    pub fn clear(&mut self) -> Result<(), TextError> {
        self.printer.print_str("", true)
    }

    /// Adds to the text. This is what `write!` calls. A line is aligned by the write that starts it.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<(), TextError> {
        self.printer.print(text, false)
    }

    /// Changes the [ink](Style::ink) for what is written from now on.
    ///
    /// # Panics
    ///
    /// If `index` is past 15.
    #[track_caller]
    pub fn set_ink(&mut self, index: u8) {
        if index != self.printer.page.style.ink {
            self.page_to_change().style.ink = style::entry(index);
        }
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }
}

impl<S> Write for Text<S> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.printer.print_str(text, false).map_err(|_| fmt::Error)
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        self.printer.print(text, false).map_err(|_| fmt::Error)
    }
}

impl Printer {
    /// Formats first, because a word can span several arguments.
    #[inline(never)]
    fn print(&mut self, text: fmt::Arguments<'_>, replace: bool) -> Result<(), TextError> {
        let mut buffer = Buffer::<1024>::new();
        buffer.write_fmt(text).map_err(|_| TextError::Format)?;
        self.print_str(buffer.as_str(), replace)
    }

    fn print_str(&mut self, text: &str, replace: bool) -> Result<(), TextError> {
        if !replace {
            self.page.append(text)?;
            self.shown = None;
            return Ok(());
        }
        let shown = self.shown.as_ref().map(Buffer::as_str);
        let pairs = shown.unwrap_or_default().bytes().zip(text.bytes());
        let same = pairs.take_while(|(old, new)| old == new).count();
        if same != text.len() || shown.map(str::len) != Some(same) {
            self.page.replace(text, text.floor_char_boundary(same))?;
            if self.shown.insert(Buffer::new()).write_str(text).is_err() {
                self.shown = None;
            }
        }
        Ok(())
    }
}
