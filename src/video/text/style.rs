//! How a text looks.

use super::Font;
use super::markup::{self, ReadTag};
use crate::math::{Vec2, vec2};
use crate::video::Palette;

/// Where each line lies between the margins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// At the left.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// At the right.
    Right,
}

/// A font, its colours and its layout. Colours are entries of the text's palette, and 0 is
/// transparent.
///
/// ```
/// use vblank::prelude::*;
///
/// const TITLE: Style = Style::new(&FONT).align(Align::Center).margin(4, 2);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Style<'a> {
    pub(super) font: &'static Font,
    pub(super) palette: Option<&'a Palette>,
    pub(super) align: Align,
    pub(super) ink: u8,
    pub(super) edge: u8,
    pub(super) paper: u8,
    pub(super) margin: Vec2<i32>,
    pub(super) line_gap: u8,
    /// Only [`markup`](Self::markup) sets it, so that other games do not link the parser.
    pub(super) read_tag: Option<ReadTag>,
}

#[track_caller]
pub(super) const fn entry(index: u8) -> u8 {
    assert!(index < 16, "a text's colours are entries 0 to 15");
    index
}

impl<'a> Style<'a> {
    /// `font` at the left, on transparent paper, with its own colours in a palette of its own.
    pub const fn new(font: &'static Font) -> Self {
        Self {
            font,
            palette: None,
            align: Align::Left,
            ink: 1,
            edge: 2,
            paper: 0,
            margin: vec2(0, 0),
            line_gap: 0,
            read_tag: None,
        }
    }

    /// Shares the first 16 colours of `palette`.
    pub const fn palette(self, palette: &'a Palette) -> Self {
        Self { palette: Some(palette), ..self }
    }

    /// Aligns each line.
    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The entry for the letters of a font of one colour. The default is 1.
    ///
    /// # Panics
    ///
    /// If it is past 15.
    #[track_caller]
    pub const fn ink(self, index: u8) -> Self {
        Self { ink: entry(index), ..self }
    }

    /// The entry for the shadow or the outline of a font of one colour. The default is 2.
    ///
    /// # Panics
    ///
    /// If it is past 15.
    #[track_caller]
    pub const fn edge(self, index: u8) -> Self {
        Self { edge: entry(index), ..self }
    }

    /// The entry for the rest of the box.
    ///
    /// # Panics
    ///
    /// If it is past 15.
    #[track_caller]
    pub const fn paper(self, index: u8) -> Self {
        Self { paper: entry(index), ..self }
    }

    /// Leaves `sides` pixels free at the left and at the right, and `top` above the first line.
    pub const fn margin(self, sides: u8, top: u8) -> Self {
        Self { margin: vec2(sides as i32, top as i32), ..self }
    }

    /// Leaves this many pixels between lines.
    pub const fn line_gap(self, pixels: u8) -> Self {
        Self { line_gap: pixels, ..self }
    }

    /// Obeys tags in square brackets, which take no room themselves.
    ///
    /// | Tag | Effect |
    /// |---|---|
    /// | `[ink 3]`, `[/ink]` | Writes what is between them in this entry of the palette |
    /// | `[x 96]` | Moves on to this pixel, counted from the start of the line |
    /// | `[right 200]` | Ends what follows, up to the next move, at this pixel |
    /// | `[pause 30]` | A [`Typewriter`](super::Typewriter) rests for this many frames |
    /// | `[page]` | Ends the line, and a typewriter's page |
    /// | `[mark anything]` | A typewriter [tells the game](super::Typewriter::marks) as it passes |
    /// | `[[` | Shows `[` |
    ///
    /// Anything else in brackets, such as a misspelt tag, shows as it is written.
    pub const fn markup(self) -> Self {
        Self { read_tag: Some(markup::read_tag), ..self }
    }
}
