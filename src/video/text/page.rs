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

/// Past any box, and far from an overflow.
const FAR: i32 = 1 << 16;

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
    /// Where the line starts, once it has any characters.
    line_start: Option<i32>,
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
        Self { at: style.margin, line_start: None, first_inked: 32, end_inked: 0, line_end: 0 }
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
        let line = first_line(font, text, room, pen.line_start.is_some());
        if pen.line_start.is_none() && !line.text.is_empty() {
            let spare = (room - line.width).max(0);
            pen.at.x += match align {
                Align::Left => 0,
                Align::Center => spare >> 1,
                Align::Right => spare,
            };
            pen.line_start = Some(pen.at.x);
        }
        line
    }

    pub fn next_line(&self, pen: &mut Pen) {
        // Line breaks can run past the bottom without end.
        let step = if pen.at.y > self.surface.height { 0 } else { self.line_step() };
        let at = vec2(self.style.margin.x, pen.at.y + step);
        *pen = Pen { at, line_start: None, line_end: 0, ..*pen };
    }

    /// Wipes a line at a time from the last up, so that a page larger than the queue is cleared by
    /// calling it again after each commit.
    pub fn wipe(&mut self) -> Result<(), TextError> {
        loop {
            let mut pen = Pen { line_end: 0, ..self.pen };
            self.change(|page, queue| page.draw(queue, &mut pen, "", 0, Some(page.pen)))?;
            if pen.at.y == self.style.margin.y {
                self.pen = Pen::home(&self.style);
                return Ok(());
            }
            self.pen.at.y -= self.line_step();
        }
    }

    /// Adds `text` at the pen.
    pub fn append(&mut self, text: &str) -> Result<(), TextError> {
        let (pen, line) = self.lay_out(self.pen, text)?;
        self.change(|page, queue| page.draw_lines(queue, pen, line, None))
    }

    /// Replaces everything with `text`, whose first `same` bytes are what the page starts with.
    pub fn replace(&mut self, text: &str, same: usize) -> Result<(), TextError> {
        let (old, (mut pen, line)) = (self.pen, self.lay_out(Pen::home(&self.style), text)?);
        if same == 0
            || line.rest.is_some()
            || (old.at.y, old.line_start) != (pen.at.y, pen.line_start)
        {
            return self.change(|page, queue| page.draw_lines(queue, pen, line, Some(old)));
        }

        // One line in the same place: only the columns from the first difference on change.
        let (font, bleed) = (self.style.font, i32::from(self.style.font.bleed));
        let end = self.advance(&mut pen, line.width).end.max(old.end_inked);
        let mut from = vec2(pen.at.x - font.advance(&text[same..]), pen.at.y);
        let (first, mut before) = (((from.x - bleed) >> 3).max(0), text[..same].chars());
        while from.x + bleed > 8 * first
            && let Some(char) = before.next_back()
        {
            from.x -= font.glyph(char).advance();
        }
        let run = &text[before.as_str().len()..];
        self.change(|page, queue| {
            page.pen = pen;
            page.paint(queue, run, from, first..end, 0)
        })
    }

    /// The first line of `text` and the pen at its start, if all of it fits.
    ///
    /// While the display is blank the queue cannot take a write back, so this comes before any.
    fn lay_out<'a>(&self, mut pen: Pen, text: &'a str) -> Result<(Pen, Line<'a>), TextError> {
        let mut line = self.begin(&mut pen, text);
        let first = (pen, line);
        while line.text.is_empty() || self.has_room(&pen) {
            let Some(rest) = line.rest else { return Ok(first) };
            self.next_line(&mut pen);
            line = self.begin(&mut pen, rest);
        }
        Err(TextError::TooLong)
    }

    /// Draws `line` and those after it, and wipes what the `old` pen drew.
    fn draw_lines(
        &mut self,
        queue: &mut Queue,
        mut pen: Pen,
        mut line: Line,
        old: Option<Pen>,
    ) -> Result<(), QueueFull> {
        let old_at = |y| old.filter(|old| y <= old.at.y.min(self.surface.height));
        loop {
            let old = old_at(pen.at.y);
            self.draw(queue, &mut pen, line.text, line.width, old)?;
            let Some(rest) = line.rest else { break };
            self.next_line(&mut pen);
            line = self.begin(&mut pen, rest);
        }
        let end = pen;
        while let old @ Some(_) = old_at(pen.at.y + self.line_step()) {
            self.next_line(&mut pen);
            self.draw(queue, &mut pen, "", 0, old)?;
        }
        self.pen = end;
        Ok(())
    }

    /// Moves the pen over `width` pixels of text, and gives the columns that those can touch.
    fn advance(&self, pen: &mut Pen, width: i32) -> Range<i32> {
        let (from, bleed) = (pen.at.x, i32::from(self.style.font.bleed));
        // Spaces can run past the edge without end.
        pen.at.x = (from + width).min(FAR);
        let first = ((from - bleed) >> 3).max(0);
        let end = ((from + width + bleed + 7) >> 3).min(self.surface.columns);
        (pen.first_inked, pen.end_inked) = (pen.first_inked.min(first), pen.end_inked.max(end));
        pen.line_end = pen.line_end.max(end);
        first..end
    }

    /// Draws `text`, which is `width` wide, at the pen, and wipes what the `old` pen may have drawn
    /// on that line.
    pub fn draw(
        &self,
        queue: &mut Queue,
        pen: &mut Pen,
        text: &str,
        width: i32,
        old: Option<Pen>,
    ) -> Result<(), QueueFull> {
        let (from, kept_end) = (pen.at, pen.line_end);
        let stale = old.map(|old| old.first_inked..old.end_inked);
        let fresh = (!text.is_empty()).then(|| self.advance(pen, width));
        let both = stale.into_iter().chain(fresh);
        match both.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) {
            Some(columns) if self.has_room(pen) => self.paint(queue, text, from, columns, kept_end),
            _ => Ok(()),
        }
    }

    /// Queues some columns of the line at `from`: `text` over paper or, in the columns before
    /// `kept_end`, over what is there.
    fn paint(
        &self,
        queue: &mut Queue,
        text: &str,
        from: Vec2<i32>,
        Range { start: first, end }: Range<i32>,
        kept_end: i32,
    ) -> Result<(), QueueFull> {
        let (style, Surface { mut address, columns, height, band, .. }) =
            (&self.style, self.surface);
        let (bottom, kept) =
            (from.y + style.font.line_height(), (kept_end.min(end) - first).max(0));
        assert!(first >= 0 && end <= columns && bottom <= height);
        let mut band_top = 0;
        while band_top < bottom && first < end {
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
                // SAFETY: the assertion above puts the area within the surface.
                unsafe { queue.stage_over(area, fill)? };
            }
            (band_top, address) = (band_top + band, address + 4 * (columns * band) as usize);
        }
        Ok(())
    }
}
