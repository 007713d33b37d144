//! A box of pixels in VRAM, and the pen that writes in it through the draw queue.
//!
//! There is no copy in RAM: each change draws what it touches straight into the queue.

use core::ops::Range;

use super::layout::{Line, first_line};
use super::patch::{Patch, paper};
use super::{Align, Style, TextError};
use crate::hw::block::fill_words;
use crate::math::{Vec2, vec2};
use crate::rt::Main;
use crate::video::queue::{self, Area, Queue, QueueFull};

/// Tiles in VRAM, in bands from the top down. A band has columns from left to right, and a column
/// a word for each row of pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    pub main: Main,
    pub address: usize,
    /// At most 32.
    pub columns: i32,
    /// In pixels.
    pub height: i32,
    /// In pixels. The height is a multiple of it.
    pub band: i32,
}

/// Where the next character goes, and how far those before it reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    /// `y` is the top of the line.
    pub at: Vec2<i32>,
    pub line_is_begun: bool,
    /// The columns that have ink, on any line.
    first_inked: i32,
    end_inked: i32,
    /// The end of the ink on this line, as a column.
    line_end: i32,
}

#[derive(Debug)]
pub(super) struct Page {
    surface: Surface,
    pub style: Style<'static>,
    pub pen: Pen,
}

impl Pen {
    fn home(style: &Style) -> Self {
        Self { at: style.margin, line_is_begun: false, first_inked: 32, end_inked: 0, line_end: 0 }
    }
}

impl Page {
    /// Fills the surface with paper at once.
    ///
    /// # Safety
    ///
    /// The surface must lie in VRAM.
    pub unsafe fn new(surface: Surface, style: Style<'_>) -> Self {
        let words = (surface.columns * surface.height) as usize;
        // SAFETY: the caller vouches for it.
        unsafe { fill_words(surface.address as _, paper(&style), words) };
        Self { surface, style: Style { palette: None, ..style }, pen: Pen::home(&style) }
    }

    /// Does all of `change`, or none of it if the queue is full.
    pub fn change(
        &mut self,
        change: impl FnOnce(&mut Self, &mut Queue) -> Result<(), QueueFull>,
    ) -> Result<(), TextError> {
        let before = self.pen;
        let result = queue::write(self.surface.main, |queue| change(self, queue));
        Ok(result.inspect_err(|_| self.pen = before)?)
    }

    fn line_step(&self) -> i32 {
        self.style.font.line_height() + i32::from(self.style.line_gap)
    }

    /// Whether the line under the pen lies wholly in the box.
    pub fn has_room(&self, pen: &Pen) -> bool {
        pen.at.y + self.style.font.line_height() <= self.surface.height
    }

    /// The part of `text` that goes on the pen's line. The pen moves to where that starts.
    pub fn begin<'a>(&self, pen: &mut Pen, text: &'a str) -> Line<'a> {
        let Style { font, margin, align, .. } = self.style;
        let room = 8 * self.surface.columns - margin.x - i32::from(font.overhang) - pen.at.x;
        let line = first_line(font, text, room, pen.line_is_begun);
        if !pen.line_is_begun && !line.text.is_empty() {
            let spare = (room - line.width).max(0);
            pen.at.x += match align {
                Align::Left => 0,
                Align::Center => spare >> 1,
                Align::Right => spare,
            };
            pen.line_is_begun = true;
        }
        line
    }

    pub fn next_line(&self, pen: &mut Pen) {
        let at = vec2(self.style.margin.x, pen.at.y.saturating_add(self.line_step()).min(1 << 16));
        *pen = Pen { at, line_is_begun: false, line_end: 0, ..*pen };
    }

    /// Writes `text` at the pen or, to `replace` what is there, from the top.
    pub fn print(&mut self, text: &str, replace: bool) -> Result<(), TextError> {
        let (old, start) = (self.pen, if replace { Pen::home(&self.style) } else { self.pen });
        let mut pen = start;
        let first = self.begin(&mut pen, text);
        let (first_pen, mut line) = (pen, first);
        // While the display is blank the queue cannot take a write back, so this comes first.
        loop {
            if !line.text.is_empty() && !self.has_room(&pen) {
                return Err(TextError::TooLong);
            }
            let Some(rest) = line.rest else { break };
            self.next_line(&mut pen);
            line = self.begin(&mut pen, rest);
        }

        self.change(|page, queue| {
            let stale =
                |y| if replace && y <= old.at.y { old.first_inked..old.end_inked } else { 32..0 };
            let (mut pen, mut line) = (first_pen, first);
            loop {
                let columns = stale(pen.at.y);
                page.draw(queue, &mut pen, line.text, columns)?;
                let Some(rest) = line.rest else { break };
                page.next_line(&mut pen);
                line = page.begin(&mut pen, rest);
            }
            page.pen = pen;
            while replace && pen.at.y < old.at.y.min(page.surface.height) {
                page.next_line(&mut pen);
                let columns = stale(pen.at.y);
                page.draw(queue, &mut pen, "", columns)?;
            }
            Ok(())
        })
    }

    /// Draws `text` at the pen and moves the pen on. The `stale` columns of the line are wiped too.
    pub fn draw(
        &self,
        queue: &mut Queue,
        pen: &mut Pen,
        text: &str,
        stale: Range<i32>,
    ) -> Result<(), QueueFull> {
        let (style, Surface { mut address, columns, band, .. }) = (&self.style, self.surface);
        let (from, kept_end) = (pen.at, pen.line_end);
        let (mut left, mut right) = (8 * columns, 0);
        for glyph in text.chars().map(|char| style.font.glyph(char)) {
            if glyph.width() != 0 {
                left = left.min(pen.at.x + glyph.left());
                right = right.max(pen.at.x + glyph.left() + glyph.width());
            }
            pen.at.x += glyph.advance();
        }
        let (first, end) = ((left >> 3).max(0), ((right + 7) >> 3).min(columns));
        (pen.first_inked, pen.end_inked) = (pen.first_inked.min(first), pen.end_inked.max(end));
        pen.line_end = kept_end.max(end);
        let (first, end) = (first.min(stale.start), end.max(stale.end));
        if first >= end || !self.has_room(pen) {
            return Ok(());
        }

        let (bottom, kept) =
            (from.y + style.font.line_height(), (kept_end.min(end) - first).max(0));
        let mut band_top = 0;
        while band_top < bottom {
            let rows = from.y.max(band_top)..bottom.min(band_top + band);
            let height = rows.end - rows.start;
            if height > 0 {
                let area = Area {
                    address: address + 4 * (first * band + rows.start - band_top) as usize,
                    width: 2 * height as u16,
                    rows: (end - first) as u16,
                    stride: 4 * band as u16,
                    bytes: false,
                };
                let fill = |halves: &mut [u16]| {
                    let words: &mut [u32] = bytemuck::cast_slice_mut(halves);
                    let fresh = &mut words[(kept * height) as usize..];
                    // SAFETY: these are the slice's own words.
                    unsafe { fill_words(fresh.as_mut_ptr(), paper(style), fresh.len()) };
                    Patch { words, first_column: first, rows }.draw(style, text, from.x, from.y);
                };
                // SAFETY: the columns and the rows were kept within the surface.
                unsafe { queue.stage_over(area, kept as usize, fill)? };
            }
            (band_top, address) = (band_top + band, address + 4 * (columns * band) as usize);
        }
        Ok(())
    }
}
