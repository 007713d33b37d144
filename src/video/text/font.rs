//! Fonts as they lie in ROM.

use super::patch;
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
/// static BLOCKS: Font = vblank::include_font!("tests/assets/art/blocks.ttf", pixels = 8, chars = "ac");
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
    /// How many columns of a line are drawn at a time.
    pub(super) patch_columns: u16,
    colors: &'static [Color],
    /// The characters of `others`, in order.
    chars: &'static [u32],
    pub(super) ascii: &'static [[u32; 2]; MISSING + 1],
    others: &'static [[u32; 2]],
    /// Each glyph's strips of 8 pixels across from left to right, a word for each row.
    pub(super) words: &'static [u32],
}

/// Where a character's pixels are, and where they go.
///
/// The first word has the place of its first row among the font's words, above a byte for its
/// width. The second has four bytes, from the lowest: its left from the pen (signed), its top in the
/// line, its height, and its advance.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Glyph(&'static [u32; 2]);

impl Glyph {
    /// How far it moves the pen.
    #[inline(always)]
    pub fn advance(self) -> i32 {
        (self.0[1] >> 24) as i32
    }
}

/// What some glyphs in a row add up to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Measure {
    /// How far they move the pen.
    pub width: i32,
    /// A hash of them, for telling that a line has not changed.
    pub digest: u32,
}

/// Adds `value` to a hash. A change of any one value always changes the result.
#[inline(always)]
#[allow(clippy::manual_rotate)]
pub(super) fn mix(digest: u32, value: u32) -> u32 {
    // Not `rotate_right`, which ARM code would call in ROM.
    ((digest >> 13 | digest << 19) ^ value).wrapping_mul(0x9E37_79B1)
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
        check_glyphs(ascii, line_height, words.len());
        check_glyphs(others, line_height, words.len());
        let patch_columns = patch::columns_at_once(line_height);
        Self {
            line_height,
            overhang,
            bleed,
            is_plain,
            patch_columns,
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
        let mut measure = Measure::default();
        self.fit(text, &mut measure, i32::MAX, b'\n');
        measure.width
    }

    /// Adds the characters of `text` to `measure`, and gives how many bytes those are. It stops
    /// before a `\n`, the ASCII character `stop`, or one that would take the width past `room`.
    #[inline(always)]
    pub(super) fn fit(&self, text: &str, measure: &mut Measure, room: i32, stop: u8) -> usize {
        let bytes = text.as_bytes().as_ptr_range();
        // SAFETY: the bytes are a string.
        unsafe { measure_glyphs(self, bytes.start, bytes.end, measure, room, stop) }.addr()
            - bytes.start.addr()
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

/// Refuses glyphs that would make `patch.s` read past the font's `words`, or write past a line.
const fn check_glyphs(mut glyphs: &[[u32; 2]], line_height: u8, words: usize) {
    while let [[source, place], rest @ ..] = glyphs {
        let strips = ((*source & 0xFF) + 7) >> 3;
        let top = *place >> 8 & 0xFF;
        let height = *place >> 16 & 0xFF;
        assert!(top + height <= line_height as u32 && (strips == 0 || height > 0));
        assert!((*source >> 8) + strips * height <= words as u32);
        glyphs = rest;
    }
}

/// The loop of [`Font::fit`]. It gives where it stopped.
///
/// # Safety
///
/// `at..end` must be a string.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.text_measure"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
unsafe fn measure_glyphs(
    font: &Font,
    mut at: *const u8,
    end: *const u8,
    measure: &mut Measure,
    room: i32,
    stop: u8,
) -> *const u8 {
    let Measure { mut width, mut digest } = *measure;
    let ascii = font.ascii;
    while at != end {
        // SAFETY: a character starts there.
        let byte = unsafe { *at };
        if byte == stop {
            break;
        }
        let index = (byte as usize).wrapping_sub(b' ' as usize);
        let (glyph, next) = if index < MISSING {
            (Glyph(&ascii[index]), at.wrapping_add(1))
        } else if byte == b'\n' {
            break;
        } else {
            let mut next = at;
            // SAFETY: a character starts there.
            (unsafe { rare_glyph(font, &mut next) }, next)
        };
        let wider = width.wrapping_add(glyph.advance());
        if wider > room {
            break;
        }
        digest = mix(digest, glyph.0 as *const [u32; 2] as usize as u32);
        width = wider;
        at = next;
    }
    *measure = Measure { width, digest };
    at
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
    const TAB: u32 = '\t' as u32;
    const CARRIAGE_RETURN: u32 = '\r' as u32;
    const BYTE_ORDER_MARK: u32 = 0xFEFF;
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
    Glyph(match code {
        TAB => &font.ascii[0],
        CARRIAGE_RETURN | BYTE_ORDER_MARK => &[0; 2],
        _ => &font.ascii[MISSING],
    })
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
    fn each_character_finds_its_own_glyph() {
        for (&code, record) in FONT.chars.iter().zip(FONT.others) {
            assert!(core::ptr::eq(FONT.glyph(char::from_u32(code).unwrap()).0, record));
        }
        assert!(core::ptr::eq(FONT.glyph('漢').0, &FONT.ascii[MISSING]));
        assert_eq!(FONT.width("\u{FEFF}a\tb\r"), FONT.width("a b"));
    }
}
