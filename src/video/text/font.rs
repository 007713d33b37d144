//! Fonts as they lie in ROM.

use crate::video::Color;

/// The place in the glyphs of the one for missing characters, after space to `~`.
const MISSING: usize = 95;

/// The built-in font, with lines of 12 pixels and a shadow. It has the letters of Western Europe,
/// typographic punctuation, and `←↑→↓▲▶▼◀★♥♪ⒶⒷ`.
pub static FONT: Font = crate::include_font!(
    "src/video/text/font.png",
    size = (8, 11),
    shadow,
    extra = "¡£¥©«°·»¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖ×ØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõö÷øùúûüýþÿ\
             Œœ–—‘’“”•…€←↑→↓ⒶⒷ▲▶▼◀★♥♪"
);

/// A built-in font for a HUD, with lines of 8 pixels and a shadow. It has ASCII and `×▲▶▼◀★♥`.
pub static SMALL_FONT: Font =
    crate::include_font!("src/video/text/small_font.png", size = (6, 7), shadow, extra = "×▲▶▼◀★♥");

/// Glyphs of up to 15 colours, as `include_font!` makes them.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    line_height: u8,
    /// What an outline adds to the width of a line.
    pub(super) overhang: u8,
    /// How far any glyph draws before the pen or past its advance.
    pub(super) bleed: u8,
    /// Its pixels are only ink (1) and edge (2).
    pub(super) is_plain: bool,
    colors: &'static [Color],
    /// The characters of `others`, in order.
    chars: &'static [u32],
    ascii: &'static [[u32; 2]; MISSING + 1],
    others: &'static [[u32; 2]],
    /// Each glyph's strips of 8 pixels across from left to right, a word for each row.
    pub(super) words: &'static [u32],
}

/// Where a character's pixels are, and where they go.
#[derive(Clone, Copy)]
pub(super) struct Glyph(&'static [u32; 2]);

impl Glyph {
    pub fn first_word(self) -> usize {
        (self.0[0] >> 8) as usize
    }

    pub fn width(self) -> i32 {
        (self.0[0] as u8).into()
    }

    /// From the pen.
    pub fn left(self) -> i32 {
        (self.0[1] as i8).into()
    }

    /// From the top of the line.
    pub fn top(self) -> i32 {
        ((self.0[1] >> 8) as u8).into()
    }

    pub fn height(self) -> i32 {
        ((self.0[1] >> 16) as u8).into()
    }

    pub fn advance(self) -> i32 {
        (self.0[1] >> 24) as i32
    }
}

impl Font {
    /// For `include_font!` alone.
    #[doc(hidden)]
    #[must_use]
    pub const fn from_parts(
        line_height: u8,
        (overhang, bleed): (u8, u8),
        is_plain: bool,
        colors: &'static [Color],
        chars: &'static [u32],
        glyphs: &'static [u32],
        words: &'static [u32],
    ) -> Self {
        let (ascii, others) = glyphs.as_chunks().0.split_first_chunk().expect("too few glyphs");
        assert!(others.len() == chars.len() && matches!(line_height, 1..=64));
        Self { line_height, overhang, bleed, is_plain, colors, chars, ascii, others, words }
    }

    /// The height of a line, in pixels.
    #[must_use]
    pub const fn line_height(&self) -> i32 {
        self.line_height as i32
    }

    /// Its own colours. A font of one colour has its ink in entry 1 and its edge in entry 2.
    #[must_use]
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }

    /// The width of the longest line of `text`, in pixels, without wrapping.
    #[must_use]
    pub fn width(&self, text: &str) -> i32 {
        text.split('\n').map(|line| self.advance(line)).fold(0, i32::max) + i32::from(self.overhang)
    }

    /// How far `text` moves the pen.
    pub(super) fn advance(&self, text: &str) -> i32 {
        text.chars().map(|char| self.glyph(char).advance()).sum()
    }

    #[inline(always)]
    pub(super) fn glyph(&self, char: char) -> Glyph {
        match char {
            ' '..='~' => Glyph(&self.ascii[char as usize - 32]),
            _ => self.rare_glyph(char),
        }
    }

    #[inline(never)]
    fn rare_glyph(&self, char: char) -> Glyph {
        Glyph(match (char, self.chars.binary_search(&char.into())) {
            (_, Ok(found)) => &self.others[found],
            ('\t', _) => &self.ascii[0],
            ('\r' | '\u{FEFF}', _) => &[0; 2],
            _ => &self.ascii[MISSING],
        })
    }
}
