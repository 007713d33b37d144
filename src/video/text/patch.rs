//! Drawing part of a line.
//!
//! A text keeps no copy of its pixels. The columns that a change touches are drawn afresh in a
//! *patch* on the stack, where memory is fastest, and then handed to the [`Output`].

use core::mem::MaybeUninit;
use core::ops::Range;

use super::canvas::{Columns, Output};
use super::font::Reach;
use super::markup::{self, Nib};
use super::sheet::Sheet;
use super::{Font, Style};
use crate::hw::block::fill_words;
use crate::math::Vec2;
use crate::video::QueueFull;

const LOW_BITS: u32 = 0x1111_1111;
/// Enough for a line of 12 pixels across the screen, with a spare column at each side. Those catch
/// what sticks out, so that no glyph has to be clipped.
const PATCH_WORDS: usize = 32 * 12;

/// Characters that follow each other on one line.
#[derive(Clone, Copy)]
pub(super) struct Stroke<'a> {
    /// They are the first `len` bytes of this, which are whole characters and tags.
    pub text: &'a str,
    pub len: usize,
    pub has_tags: bool,
    /// The top left corner of the line.
    pub origin: Vec2<i32>,
    pub nib: Nib,
    /// Which rows of the line to draw.
    pub reach: Reach,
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
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
enum Blend {
    /// By exclusive or, which is enough where each lands on paper.
    Flip,
    /// The same, after changing their colours.
    Recolor,
    /// After changing their colours, in place of whatever is there.
    Cover,
}

/// How `patch.s` colours glyphs. It loads the fields in this order.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Colors {
    blend: Blend,
    ink: u32,
    edge_less_two_inks: u32,
}

/// The arguments and the state of `patch.s`, which loads several fields at a time in this order.
#[repr(C)]
struct Brush {
    text: *const u8,
    /// The pen, from the left of the spare column.
    x: i32,
    width_left: u32,
    end: *const u8,
    /// Where the top of the line would be in the spare column.
    patch: *mut u32,
    /// The columns in which a strip of a glyph can start.
    columns: usize,
    glyphs: Glyphs,
    /// The bytes from one column to the next.
    stride: usize,
    loops: MaybeUninit<[usize; 2]>,
    colors: Colors,
    /// The [`Font`].
    font: *const (),
    strip: MaybeUninit<[usize; 4]>,
}

/// What `patch.s` needs of a font.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Glyphs {
    ascii: *const [u32; 2],
    words: *const u32,
}

#[cfg(target_os = "none")]
const _: () = {
    use core::mem::offset_of;
    let in_order = [
        offset_of!(Brush, text),
        offset_of!(Brush, x),
        offset_of!(Brush, width_left),
        offset_of!(Brush, end),
        offset_of!(Brush, patch),
        offset_of!(Brush, columns),
        offset_of!(Brush, glyphs.ascii),
        offset_of!(Brush, glyphs.words),
        offset_of!(Brush, stride),
        offset_of!(Brush, loops),
        offset_of!(Brush, loops) + 4,
        offset_of!(Brush, colors.blend),
        offset_of!(Brush, colors.ink),
        offset_of!(Brush, colors.edge_less_two_inks),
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
    colors = const core::mem::offset_of!(Brush, colors),
    width = const core::mem::offset_of!(Brush, width_left),
    font = const core::mem::offset_of!(Brush, font),
    strip = const core::mem::offset_of!(Brush, strip),
    recolor = const Blend::Recolor as u32,
    first_ascii = const b' ',
    ascii_count = const b'~' - b' ' + 1,
    top_mask = const super::font::TOP_MASK,
    advance_shift = const super::font::ADVANCE_SHIFT,
    low_bits = const LOW_BITS,
    rare_glyph = sym super::font::rare_glyph,
);

crate::hw::asm_routines! {
    /// The patch must have a line of the font for one more column than the brush says, and a word.
    fn draw_glyphs(brush: *mut Brush) = "__vblank_draw_glyphs";
}

impl Colors {
    /// For glyphs in `ink` that may or may not land on something other than paper.
    #[inline(never)]
    fn of(style: &Style, ink: u8, may_overlap: bool) -> Self {
        let Style { font, edge, paper, .. } = *style;
        let may_overlap = may_overlap || font.bleed != 0;
        let flip = |entry| if entry == 0 { 0 } else { entry ^ paper };
        let (blend, ink, edge) = match (ink, edge) {
            _ if !font.is_plain && (paper != 0 || may_overlap) => (Blend::Cover, 1, 2),
            _ if !font.is_plain => (Blend::Flip, 1, 2),
            _ if may_overlap => (Blend::Cover, ink, edge),
            (1, 2) if paper == 0 => (Blend::Flip, 1, 2),
            _ => (Blend::Recolor, flip(ink), flip(edge)),
        };
        let edge_less_two_inks = u32::from(edge).wrapping_sub(2 * u32::from(ink));
        Self { blend, ink: ink.into(), edge_less_two_inks }
    }
}

/// What drawing needs of a style, worked out once.
#[derive(Debug)]
pub(super) struct Painter {
    /// A word of the paper's colour.
    pub paper: u32,
    /// How many columns of a line one patch holds.
    columns: i32,
    usual_rows: Range<i32>,
    glyphs: Glyphs,
    /// For the style's own ink, on paper.
    colors: Colors,
}

impl Painter {
    pub fn new(style: &Style) -> Self {
        let font = style.font;
        let height = font.line_height() as usize;
        Self {
            paper: u32::from(style.paper) * LOW_BITS,
            columns: (PATCH_WORDS / height - 2) as i32,
            usual_rows: font.usual_top.into()..font.usual_bottom.into(),
            glyphs: Glyphs { ascii: font.ascii.as_ptr(), words: font.words.as_ptr() },
            colors: Colors::of(style, style.ink, false),
        }
    }

    /// Follows a change of the style's ink.
    pub fn recolor(&mut self, style: &Style) {
        self.colors = Colors::of(style, style.ink, false);
    }
}

/// Some columns and rows of a line, on the stack.
struct Patch {
    /// Its first column. The spare one is before that.
    pixels: Columns,
    columns: Range<i32>,
    /// Of the canvas.
    rows: Range<i32>,
}

impl Patch {
    /// Its pixels from this row of the canvas down.
    #[inline(always)]
    fn below(&self, top: i32) -> Columns {
        let first = self.pixels.first.wrapping_add((top - self.rows.start) as usize);
        Columns { first, ..self.pixels }
    }

    #[inline(always)]
    fn column_count(&self) -> usize {
        (self.columns.end - self.columns.start) as usize
    }
}

// The usual stroke takes one patch, one run and one band. Each loop over several is a function of
// its own, because the compiler would spend more on preparing the loop than it takes to go round
// once.
impl Sheet {
    /// Draws some columns of the line that `stroke` is on.
    #[inline(always)]
    pub fn paint(
        &self,
        output: &mut Output,
        stroke: &Stroke,
        columns: Range<i32>,
    ) -> Result<(), QueueFull> {
        let first = columns.start.max(0);
        let end = columns.end.min(self.canvas.columns);
        match end - first {
            ..=0 => Ok(()),
            count if count <= self.painter.columns => self.paint_patch(output, stroke, first, end),
            _ => self.paint_patches(output, stroke, first, end),
        }
    }

    #[inline(never)]
    fn paint_patches(
        &self,
        output: &mut Output,
        stroke: &Stroke,
        mut first: i32,
        end: i32,
    ) -> Result<(), QueueFull> {
        while first < end {
            let next = end.min(first + self.painter.columns);
            self.paint_patch(output, stroke, first, next)?;
            first = next;
        }
        Ok(())
    }

    /// The columns must be some of the canvas, and no more than a patch holds.
    #[inline(never)]
    fn paint_patch(
        &self,
        output: &mut Output,
        stroke: &Stroke,
        first: i32,
        end: i32,
    ) -> Result<(), QueueFull> {
        // Glyphs are drawn two rows at a time, which can touch one word more.
        let mut words = MaybeUninit::<[u32; PATCH_WORDS + 1]>::uninit();
        let rows = self.rows_of(stroke);
        let stride = (rows.end - rows.start) as usize;
        // A line's height of words before the first column holds the spare one, and keeps the top
        // of the line inside the buffer.
        let pixels = words.as_mut_ptr().cast::<u32>().wrapping_add(self.line_height as usize);
        let patch = Patch { pixels: Columns { first: pixels, stride }, columns: first..end, rows };
        if !output.is_trial() {
            self.draw_patch(output, stroke, &patch);
        }
        if patch.rows.start < 0 || patch.rows.end > self.canvas.band {
            return self.write_bands(output, &patch);
        }
        // SAFETY: the area is the canvas's, and the patch holds it.
        unsafe { output.write(self.canvas.area(patch.columns, patch.rows), patch.pixels) }
    }

    #[inline(always)]
    fn draw_patch(&self, output: &Output, stroke: &Stroke, patch: &Patch) {
        let Columns { first, stride } = patch.pixels;
        // SAFETY: the patch holds that many columns between its spare ones.
        unsafe { fill_words(first, self.painter.paper, patch.column_count() * stride) };
        if stroke.under != Under::Paper {
            self.read_under(output, stroke, patch);
        }
        if stroke.has_tags {
            self.draw_runs(stroke, patch);
        } else {
            // SAFETY: a stroke is whole characters.
            self.draw_run(
                stroke,
                patch,
                unsafe { stroke.text.get_unchecked(..stroke.len) },
                stroke.nib,
            );
        }
    }

    /// The rows of the canvas that `stroke` is drawn in.
    #[inline(always)]
    pub fn rows_of(&self, stroke: &Stroke) -> Range<i32> {
        let rows = stroke.reach.rows(&self.painter.usual_rows, self.line_height);
        stroke.origin.y + rows.start..stroke.origin.y + rows.end
    }

    /// Fills in the columns that may have ink before `stroke` is drawn.
    #[inline(never)]
    fn read_under(&self, output: &Output, stroke: &Stroke, patch: &Patch) {
        let mut columns = patch.columns.clone();
        if stroke.under == Under::StartOfLine {
            columns.end = columns.end.min((stroke.origin.x + stroke.nib.x + self.bleed + 7) >> 3);
        }
        let _never_full =
            self.canvas.for_each_area(columns, patch.rows.clone(), &mut |area, top| {
                // SAFETY: the area is the canvas's, and within the patch.
                unsafe { output.read(area, patch.below(top)) };
                Ok(())
            });
    }

    #[inline(never)]
    fn write_bands(&self, output: &mut Output, patch: &Patch) -> Result<(), QueueFull> {
        self.canvas.for_each_area(patch.columns.clone(), patch.rows.clone(), &mut |area, top| {
            // SAFETY: the area is the canvas's, and within the patch.
            unsafe { output.write_columns(area, patch.below(top)) }
        })
    }

    #[inline(never)]
    fn draw_runs(&self, stroke: &Stroke, patch: &Patch) {
        let Stroke { text, len, mut nib, .. } = *stroke;
        markup::walk(&self.style, text, len, &mut nib, &mut |run, nib| {
            self.draw_run(stroke, patch, run, nib)
        });
    }

    /// Draws some characters of `stroke` that have no tags, as far as they are in the patch.
    #[inline(always)]
    fn draw_run(&self, stroke: &Stroke, patch: &Patch, run: &str, nib: Nib) {
        let may_overlap = stroke.under == Under::Anything;
        let colors = match nib.ink {
            None if !may_overlap => self.painter.colors,
            ink => Colors::of(&self.style, ink.unwrap_or(self.style.ink), may_overlap),
        };
        let Columns { first, stride } = patch.pixels;
        let bytes = run.as_bytes().as_ptr_range();
        let mut brush = Brush {
            text: bytes.start,
            x: (stroke.origin.x - 8 * (patch.columns.start - 1)).wrapping_add(nib.x),
            width_left: 0,
            end: bytes.end,
            patch: first.wrapping_sub(stride + (patch.rows.start - stroke.origin.y) as usize),
            columns: 1 + patch.column_count(),
            glyphs: self.painter.glyphs,
            stride: 4 * stride,
            loops: MaybeUninit::uninit(),
            colors,
            font: core::ptr::from_ref::<Font>(self.style.font).cast(),
            strip: MaybeUninit::uninit(),
        };
        // SAFETY: `Font::from_parts` has checked that each glyph lies within a line, and the buffer
        // has room for whole lines, whatever rows the patch uses.
        unsafe { draw_glyphs(&mut brush) };
    }
}
