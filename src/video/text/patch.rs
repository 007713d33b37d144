//! Drawing part of a line.
//!
//! A text keeps no copy of its pixels. The columns that a change touches are drawn afresh in a
//! *patch* on the stack, where memory is fastest, and then handed to the [`Output`].

use core::mem::MaybeUninit;
use core::ops::Range;

use super::canvas::{Canvas, Columns, Output};
use super::markup::{self, Nib};
use super::{Font, Style};
use crate::hw::block::fill_words;
use crate::math::Vec2;
use crate::video::QueueFull;
use crate::video::queue::Area;

const LOW_BITS: u32 = 0x1111_1111;
/// Enough for a line of 12 pixels across the screen, with a spare column at each side. Those catch
/// what sticks out, so that no glyph has to be clipped.
const PATCH_WORDS: usize = 32 * 12;

/// How many columns of a line of this height one patch holds.
pub(super) const fn columns_at_once(line_height: u8) -> u16 {
    (PATCH_WORDS / line_height as usize - 2) as u16
}

/// A word of the paper's colour.
#[inline(always)]
pub(super) fn paper(style: &Style) -> u32 {
    u32::from(style.paper) * LOW_BITS
}

/// Characters that follow each other on one line.
#[derive(Clone, Copy)]
pub(super) struct Stroke<'a> {
    /// They are the first `len` bytes of this.
    pub text: &'a str,
    pub len: usize,
    pub has_tags: bool,
    /// The top left corner of the line.
    pub origin: Vec2<i32>,
    pub nib: Nib,
    pub under: Under,
}

/// What a stroke is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Under {
    Paper,
    /// Paper, but for the earlier characters of the line that reach its first columns.
    StartOfLine,
    Anything,
}

/// How `patch.s` puts a glyph's pixels on those of the patch.
#[derive(Clone, Copy)]
#[repr(u32)]
enum Blend {
    /// By exclusive or, which is enough where each lands on paper.
    Flip,
    /// The same, after changing their colours.
    Recolor,
    /// After changing their colours, in place of whatever is there.
    Cover,
}

/// The arguments and the state of `patch.s`, which loads several fields at a time in this order.
#[repr(C)]
struct Brush {
    text: *const u8,
    /// The pen, from the left of the spare column.
    x: i32,
    width_left: u32,
    end: *const u8,
    ascii: *const [u32; 2],
    words: *const u32,
    patch: *mut u32,
    /// The bytes from one column to the next.
    stride: usize,
    /// The columns in which a strip of a glyph can start.
    columns: usize,
    loops: MaybeUninit<[usize; 2]>,
    blend: Blend,
    ink: u32,
    edge_less_two_inks: u32,
    /// The [`Font`].
    font: *const (),
    strip: MaybeUninit<[usize; 4]>,
}

#[cfg(target_os = "none")]
const _: () = {
    use core::mem::offset_of;
    let in_order = [
        offset_of!(Brush, text),
        offset_of!(Brush, x),
        offset_of!(Brush, width_left),
        offset_of!(Brush, end),
        offset_of!(Brush, ascii),
        offset_of!(Brush, words),
        offset_of!(Brush, patch),
        offset_of!(Brush, stride),
        offset_of!(Brush, columns),
        offset_of!(Brush, loops),
        offset_of!(Brush, loops) + 4,
        offset_of!(Brush, blend),
        offset_of!(Brush, ink),
        offset_of!(Brush, edge_less_two_inks),
    ];
    let mut index = 0;
    while index < in_order.len() {
        assert!(in_order[index] == 4 * index);
        index += 1;
    }
    assert!((Blend::Flip as u32) < Blend::Recolor as u32);
    assert!(Blend::Cover as u32 > Blend::Recolor as u32);
};

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("patch.s"),
    ink = const core::mem::offset_of!(Brush, blend),
    width = const core::mem::offset_of!(Brush, width_left),
    font = const core::mem::offset_of!(Brush, font),
    strip = const core::mem::offset_of!(Brush, strip),
    recolor = const Blend::Recolor as u32,
    first_ascii = const b' ',
    ascii_count = const b'~' - b' ' + 1,
    low_bits = const LOW_BITS,
    rare_glyph = sym super::font::rare_glyph,
);

crate::hw::asm_routines! {
    /// The patch must have a line of the font for one more column than the brush says, and a word.
    fn draw_glyphs(brush: *mut Brush) = "__vblank_draw_glyphs";
}

/// A patch that is being drawn.
struct Patch<'a> {
    style: &'a Style<'a>,
    /// The spare column at its left.
    words: *mut u32,
    /// The columns between the spare ones.
    count: usize,
    /// Where the line starts, from the left of the spare column.
    line_start: i32,
    under: Under,
}

impl Patch<'_> {
    /// Draws `text`, which has no tags, as far as it is in the patch.
    #[inline(always)]
    fn draw(&self, text: &str, nib: Nib) {
        let (font, paper) = (self.style.font, self.style.paper);
        let (blend, ink, edge) = match (nib.ink.unwrap_or(self.style.ink), self.style.edge) {
            _ if !font.is_plain && (paper != 0 || self.may_overlap()) => (Blend::Cover, 1, 2),
            _ if !font.is_plain => (Blend::Flip, 1, 2),
            (ink, edge) if self.may_overlap() => (Blend::Cover, ink, edge),
            (1, 2) if paper == 0 => (Blend::Flip, 1, 2),
            (ink, edge) => {
                let flip = |entry| if entry == 0 { 0 } else { entry ^ paper };
                (Blend::Recolor, flip(ink), flip(edge))
            }
        };
        let bytes = text.as_bytes().as_ptr_range();
        let mut brush = Brush {
            text: bytes.start,
            x: self.line_start.wrapping_add(nib.x),
            width_left: 0,
            end: bytes.end,
            ascii: font.ascii.as_ptr(),
            words: font.words.as_ptr(),
            patch: self.words,
            stride: 4 * font.line_height() as usize,
            columns: 1 + self.count,
            loops: MaybeUninit::uninit(),
            blend,
            ink: ink.into(),
            edge_less_two_inks: u32::from(edge).wrapping_sub(2 * u32::from(ink)),
            font: core::ptr::from_ref(font).cast(),
            strip: MaybeUninit::uninit(),
        };
        // SAFETY: `paint` has made the patch that large, and a font's glyphs lie within its lines.
        unsafe { draw_glyphs(&mut brush) };
    }

    #[inline(always)]
    fn may_overlap(&self) -> bool {
        self.style.font.bleed != 0 || self.under == Under::Anything
    }
}

/// Draws some columns of the line that `stroke` is on.
#[inline(never)]
pub(super) fn paint(
    canvas: &Canvas,
    style: &Style,
    output: &mut Output,
    stroke: &Stroke,
    columns: Range<i32>,
) -> Result<(), QueueFull> {
    // Glyphs are drawn two rows at a time, which can touch one word more.
    let mut buffer = MaybeUninit::<[u32; PATCH_WORDS + 1]>::uninit();
    let font = style.font;
    let stride = font.line_height() as usize;
    let rows = stroke.origin.y..stroke.origin.y + font.line_height();
    let words = buffer.as_mut_ptr().cast::<u32>();
    let pixels = words.wrapping_add(stride);
    let from_row =
        |top: i32| Columns { first: pixels.wrapping_add((top - rows.start) as usize), stride };
    let mut first = columns.start.max(0);
    let end = columns.end.min(canvas.columns);
    while first < end {
        let part = first..end.min(first + i32::from(font.patch_columns));
        if !output.is_trial() {
            let count = (part.end - first) as usize;
            // SAFETY: the buffer holds that many columns between its spare ones.
            unsafe { fill_words(pixels, paper(style), count * stride) };
            if stroke.under != Under::Paper {
                let kept = first..part.end.min(kept_end(font, stroke));
                canvas.for_each_area(kept, rows.clone(), |area: Area, top| {
                    // SAFETY: the area is the canvas's, and within the patch.
                    unsafe { output.read(area, from_row(top)) };
                    Ok(())
                })?;
            }
            let line_start = stroke.origin.x - 8 * (first - 1);
            let patch = Patch { style, words, count, line_start, under: stroke.under };
            if stroke.has_tags {
                let mut nib = stroke.nib;
                markup::walk(style, stroke.text, stroke.len, &mut nib, &mut |run, nib| {
                    patch.draw(run, nib)
                });
            } else {
                patch.draw(&stroke.text[..stroke.len], stroke.nib);
            }
        }
        first = part.end;
        // SAFETY: the area is the canvas's, and within the patch.
        canvas.for_each_area(part, rows.clone(), |area, top| unsafe {
            output.write(area, from_row(top))
        })?;
    }
    Ok(())
}

/// The end of the columns that may have ink before `stroke` is drawn.
fn kept_end(font: &Font, stroke: &Stroke) -> i32 {
    match stroke.under {
        Under::Paper => 0,
        Under::StartOfLine => (stroke.origin.x + stroke.nib.x + i32::from(font.bleed) + 7) >> 3,
        Under::Anything => i32::MAX,
    }
}
