//! How a text looks.

use super::Font;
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
}

#[track_caller]
pub(super) const fn entry(index: u8) -> u8 {
    assert!(index < 16, "a text's colours are entries 0 to 15");
    index
}

impl<'a> Style<'a> {
    /// `font` at the left, on transparent paper, with its own colours in a palette of its own.
    pub const fn new(font: &'static Font) -> Self {
        let (align, margin) = (Align::Left, vec2(0, 0));
        Self { font, palette: None, align, ink: 1, edge: 2, paper: 0, margin, line_gap: 0 }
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
}
