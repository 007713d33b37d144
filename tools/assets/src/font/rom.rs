//! A font in the form that the SDK draws from.

use std::collections::BTreeMap;

use super::{Font, Glyph};

/// The bits of the SDK's `Reach`, for a glyph that rises above all of the digits or hangs below
/// them.
const ABOVE: u32 = 1 << 15;
const BELOW: u32 = 1 << 14;

/// The arguments of the SDK's `Font::from_parts` that are made of words.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Tables {
    pub chars: Vec<u32>,
    pub glyphs: Vec<u32>,
    pub words: Vec<u32>,
}

impl Font {
    /// For `include_font!` and `vblank preview` alone.
    #[doc(hidden)]
    pub fn tables(&self) -> Tables {
        let (ascii, others) = self.glyphs.split_at(self.glyphs.len() - self.chars.len());
        // Editors put these in a file unseen, so they must not show as missing.
        let invisible =
            [('\t', ascii[0]), ('\r', Glyph::default()), ('\u{FEFF}', Glyph::default())];
        let listed = self.chars.iter().copied().zip(others.iter().copied());
        let others: BTreeMap<char, Glyph> = invisible.into_iter().chain(listed).collect();

        let bottom_of = |glyph: &Glyph| glyph.top + glyph.height;
        let digits = &ascii[usize::from(b'0' - b' ')..][..10];
        let top = digits.iter().map(|digit| digit.top).fold(u8::MAX, u8::min);
        let bottom = digits.iter().map(bottom_of).fold(0, u8::max);

        let mut words = Vec::new();
        // All missing characters share their pixels.
        let mut moved = BTreeMap::new();
        let record = |glyph: &Glyph| {
            let key = (glyph.first, glyph.width);
            let first = *moved.entry(key).or_insert_with(|| self.pad(glyph, &mut words));
            let [source, place] = Glyph { first, ..*glyph }.to_words();
            let above = if glyph.height > 0 && glyph.top < top { ABOVE } else { 0 };
            let below = if bottom_of(glyph) > bottom { BELOW } else { 0 };
            [source, place | above | below]
        };
        let glyphs = ascii.iter().chain(others.values()).flat_map(record).collect();
        Tables { chars: others.keys().map(|&char| char.into()).collect(), glyphs, words }
    }

    /// Appends the strips of `glyph` to `words`, and gives where they start. The SDK draws two rows
    /// at a time, so a strip of odd height gets an empty row.
    fn pad(&self, glyph: &Glyph, words: &mut Vec<u32>) -> usize {
        let first = words.len();
        let height = usize::from(glyph.height);
        for strip in 0..usize::from(glyph.width.div_ceil(8)) {
            words.extend(&self.words[glyph.first + strip * height..][..height]);
            words.resize(words.len() + height % 2, 0);
        }
        first
    }
}
