//! Drawing glyphs into a rectangle of 16-colour pixels.

use core::ops::Range;

use super::Style;

const LOW_BITS: u32 = 0x1111_1111;

/// Columns of 8 pixels from left to right, each a word for each row.
pub(super) struct Patch<'a> {
    pub words: &'a mut [u32],
    pub first_column: i32,
    pub rows: Range<i32>,
}

/// A word of the paper's colour.
pub(super) fn paper(style: &Style) -> u32 {
    u32::from(style.paper) * LOW_BITS
}

impl Patch<'_> {
    /// Draws `text` from `x` on, in the line whose top is `y`, as far as it is in the patch.
    pub fn draw(&mut self, style: &Style, text: &str, mut x: i32, y: i32) {
        let font = style.font;
        let recolor = font.is_plain && (style.ink, style.edge) != (1, 2);
        let colors = recolor.then_some([style.ink, style.edge]);
        let stride = self.rows.end - self.rows.start;
        for char in text.chars() {
            let glyph = font.glyph(char);
            let (left, top) = (x + glyph.left(), y + glyph.top());
            let (first, end) = (top.max(self.rows.start), self.rows.end.min(top + glyph.height()));
            let mut from = glyph.first_word().wrapping_add_signed((first - top) as isize);
            let mut to = ((left >> 3) - self.first_column) * stride + first - self.rows.start;
            let mut width = if first < end { glyph.width() } else { 0 };
            while width > 0 {
                let strip = &font.words[from..][..(end - first) as usize];
                stamp(
                    self.words,
                    strip,
                    to as usize,
                    stride as usize,
                    4 * (left as u32 & 7),
                    colors,
                );
                (from, to, width) = (from + glyph.height() as usize, to + stride, width - 8);
            }
            x += glyph.advance();
        }
    }
}

/// Draws `strip`, moved right by `shift` bits, from word `at` down and into the next column.
/// What falls outside `words` is left out. `colors` replace entries 1 and 2.
#[crate::iwram]
fn stamp(
    words: &mut [u32],
    mut strip: &[u32],
    mut at: usize,
    stride: usize,
    shift: u32,
    colors: Option<[u8; 2]>,
) {
    while let [row, others @ ..] = strip {
        let pixels = match colors {
            Some([ink, edge]) => {
                (row & LOW_BITS) * ink as u32 + (row >> 1 & LOW_BITS) * edge as u32
            }
            None => *row,
        };
        let pairs = pixels | pixels >> 2;
        let mask = ((pairs | pairs >> 1) & LOW_BITS) * 15;
        if at < words.len() {
            words[at] = words[at] & !(mask << shift) | pixels << shift;
        }
        let (next, spilled) = (at.wrapping_add(stride), mask >> 1 >> (31 - shift));
        if spilled != 0 && next < words.len() {
            words[next] = words[next] & !spilled | pixels >> 1 >> (31 - shift);
        }
        (strip, at) = (others, at.wrapping_add(1));
    }
}
