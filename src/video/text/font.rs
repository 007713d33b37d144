//! Fonts as they lie in ROM.

use core::ops::{BitOr, Range};

use super::measure::Measure;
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
///
/// ```
/// use vblank::video::text::Font;
///
/// static BLOCKS: Font =
///     vblank::include_font!("tests/assets/art/blocks.ttf", pixels = 8, chars = "ac");
///
/// assert_eq!(BLOCKS.width("aca"), 11);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Font {
    line_height: u8,
    /// What an outline adds to the width of a line.
    pub(super) overhang: u8,
    /// How far any glyph draws before the pen or past its advance.
    pub(super) bleed: u8,
    /// Its pixels are only ink (1) and edge (2).
    pub(super) is_plain: bool,
    /// The rows of a line outside which only glyphs with a [`Reach`] draw.
    pub(super) usual_top: u8,
    pub(super) usual_bottom: u8,
    colors: &'static [Color],
    /// The characters of `others`, in order.
    chars: &'static [u32],
    pub(super) ascii: &'static [[u32; 2]; MISSING + 1],
    others: &'static [[u32; 2]],
    /// Each glyph's strips of 8 pixels across from left to right, a word for each row. A strip of
    /// odd height ends with an empty word.
    pub(super) words: &'static [u32],
}

/// Where a character's pixels are, and where they go.
///
/// The first word has the place of its first row among the font's words, above a byte for its
/// width. The second has four bytes, from the lowest: its left from the pen (signed), its top in
/// the line below two bits of [`Reach`], its height, and its advance.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Glyph(&'static [u32; 2]);

pub(super) const ADVANCE_SHIFT: u32 = 24;
/// A glyph's top, in its second word.
pub(super) const TOP_MASK: u32 = 0x3F << 8;

impl Glyph {
    /// How far it moves the pen.
    #[inline(always)]
    pub fn advance(self) -> i32 {
        (self.0[1] >> ADVANCE_SHIFT) as i32
    }

    #[inline(always)]
    pub fn reach(self) -> Reach {
        Reach(self.0[1])
    }
}

/// Whether some glyphs stick out above or below their font's usual rows, as accents and tails do.
/// Rows that a line leaves empty are neither drawn nor copied.
///
/// It is their second words joined by "or", of which only two bits count.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub(super) struct Reach(u32);

impl Reach {
    pub const USUAL: Self = Self(0);
    pub const ANY: Self = Self(Self::ABOVE | Self::BELOW);
    const ABOVE: u32 = 1 << 15;
    const BELOW: u32 = 1 << 14;

    /// The rows that the glyphs lie within, in a line of this `height` with these `usual` rows.
    #[inline(always)]
    pub fn rows(self, usual: &Range<i32>, height: i32) -> Range<i32> {
        let top = if self.0 & Self::ABOVE == 0 { usual.start } else { 0 };
        let bottom = if self.0 & Self::BELOW == 0 { usual.end } else { height };
        top..bottom
    }

    #[inline(always)]
    pub fn to_byte(self) -> u8 {
        (self.0 >> 8) as u8
    }

    #[inline(always)]
    pub fn from_byte(byte: u8) -> Self {
        Self(u32::from(byte) << 8)
    }
}

impl BitOr for Reach {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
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
        let (usual_top, usual_bottom) =
            check_glyphs(glyphs.as_chunks().0, line_height, words.len());
        Self {
            line_height,
            overhang,
            bleed,
            is_plain,
            usual_top,
            usual_bottom,
            colors,
            chars,
            ascii,
            others,
            words,
        }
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

    /// How far `text` moves the pen, up to its first `\n`.
    #[inline]
    pub(super) fn advance(&self, text: &str) -> i32 {
        let mut measure = Measure::new(i32::MAX, false);
        measure.add(self, text);
        measure.width
    }

    /// Takes the last character off `text`, and gives how far it moves the pen.
    #[inline(always)]
    pub(super) fn take_last(&self, text: &mut &str) -> i32 {
        match text.as_bytes() {
            [rest @ .., last @ b' '..=b'~'] => {
                // SAFETY: an ASCII byte is a whole character.
                *text = unsafe { str::from_utf8_unchecked(rest) };
                self.glyph(char::from(*last)).advance()
            }
            _ => self.take_rare_last(text),
        }
    }

    #[inline(never)]
    fn take_rare_last(&self, text: &mut &str) -> i32 {
        let mut chars = text.chars();
        let last = chars.next_back();
        *text = chars.as_str();
        last.map_or(0, |char| self.glyph(char).advance())
    }

    /// The glyph for `char`.
    #[inline]
    pub(super) fn glyph(&self, char: char) -> Glyph {
        match char {
            ' '..='~' => Glyph(&self.ascii[char as usize - 32]),
            // SAFETY: that is a whole character.
            _ => unsafe { rare_glyph(self, &mut char.encode_utf8(&mut [0; 4]).as_ptr()) },
        }
    }
}

/// Refuses glyphs that would make `patch.s` read past the font's `words`, or write past a line. It
/// gives the top and the bottom of the usual rows.
const fn check_glyphs(mut glyphs: &[[u32; 2]], line_height: u8, words: usize) -> (u8, u8) {
    let mut usual_top = line_height as u32;
    let mut usual_bottom = 0;
    while let [[source, place], rest @ ..] = glyphs {
        glyphs = rest;
        let strips = ((*source & 0xFF) + 7) >> 3;
        if strips == 0 {
            continue;
        }
        let top = (*place & TOP_MASK) >> 8;
        let height = *place >> 16 & 0xFF;
        assert!(height > 0 && top + height <= line_height as u32);
        assert!((*source >> 8) + strips * (height + (height & 1)) <= words as u32);
        if *place & Reach::ABOVE == 0 && top < usual_top {
            usual_top = top;
        }
        if *place & Reach::BELOW == 0 && top + height > usual_bottom {
            usual_bottom = top + height;
        }
    }
    if usual_top < usual_bottom { (usual_top as u8, usual_bottom as u8) } else { (0, line_height) }
}

/// The glyph for the character at `text`, which is not printable ASCII. `text` moves past it.
///
/// # Safety
///
/// `text` must point to a whole character.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.text_rare_glyph"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(super) unsafe extern "C" fn rare_glyph(font: &Font, text: &mut *const u8) -> Glyph {
    // SAFETY: the caller vouches for it.
    let code = unsafe { decode(text) };
    // A search by hand, because that of `core` would stay behind in ROM.
    let mut low = 0;
    let mut high = font.chars.len();
    while low < high {
        let middle = low.wrapping_add(high) >> 1;
        // SAFETY: `middle` is below the length of `chars`.
        let there = unsafe { *font.chars.as_ptr().add(middle) };
        if there == code {
            // SAFETY: `others` is as long as `chars`.
            return Glyph(unsafe { &*font.others.as_ptr().add(middle) });
        } else if there < code {
            low = middle.wrapping_add(1);
        } else {
            high = middle;
        }
    }
    Glyph(&font.ascii[MISSING])
}

/// Reads one character of UTF-8, and moves `text` past it.
///
/// # Safety
///
/// `text` must point to a whole character.
#[inline(always)]
unsafe fn decode(text: &mut *const u8) -> u32 {
    let mut at = *text;
    // SAFETY: the caller vouches for the first byte.
    let mut code = unsafe { *at } as u32;
    at = at.wrapping_add(1);
    if code >= 0x80 {
        // After its top bit, the first byte has a 1 for each byte that follows.
        let mut more = 0x40;
        while code & more != 0 {
            // SAFETY: the first byte says that there is another.
            code = code << 6 | (unsafe { *at } as u32 & 0x3F);
            at = at.wrapping_add(1);
            more <<= 5;
        }
        code &= more.wrapping_sub(1);
    }
    *text = at;
    code
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_character_is_decoded(char: char) {
            let text = char.to_string();
            let mut at = text.as_ptr();
            // SAFETY: it is a whole character.
            prop_assert_eq!(unsafe { decode(&mut at) }, u32::from(char));
            prop_assert_eq!(at, text.as_bytes().as_ptr_range().end);
        }
    }

    #[test]
    fn a_line_takes_the_rows_that_its_glyphs_reach() {
        let usual = FONT.usual_top.into()..FONT.usual_bottom.into();
        let rows = |char| FONT.glyph(char).reach().rows(&usual, 12);
        assert_eq!(['7', 'a', ' ', 'É', 'g'].map(rows), [2..10, 2..10, 2..10, 0..10, 2..12]);
    }

    #[test]
    fn each_character_finds_its_own_glyph() {
        for (&code, record) in FONT.chars.iter().zip(FONT.others) {
            assert!(core::ptr::eq(FONT.glyph(char::from_u32(code).unwrap()).0, record));
        }
        assert!(core::ptr::eq(FONT.glyph('漢').0, &FONT.ascii[MISSING]));
        assert_eq!(FONT.width("\u{FEFF}a\tb\r"), FONT.width("a b"));
    }
}
