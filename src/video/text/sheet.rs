//! Laying text out on a canvas, and working out which pixels each change has to draw.

use core::ops::Range;

use super::canvas::{Canvas, Output};
use super::font::mix;
use super::layout::{End, Line, first_line};
use super::markup::{self, Nib};
use super::patch::{Stroke, Under, paint, paper};
use super::{Align, Style, TextError};
use crate::math::{Vec2, vec2};
use crate::video::QueueFull;

/// Past any box, and far from an overflow.
pub(super) const FAR: i32 = 1 << 16;
/// Up to this many columns beside a line are quicker to wipe with it than by a write of their own.
const WIPED_WITH_LINE: i32 = 2;

/// A canvas, and how text looks on it.
#[derive(Debug)]
pub(super) struct Sheet {
    pub canvas: Canvas,
    pub style: Style<'static>,
}

/// Where the next character goes, and how far those before it reach.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    /// The top left corner of the line. Its alignment is settled once the nib has left it.
    pub origin: Vec2<i32>,
    pub nib: Nib,
    /// Where lines start before they are aligned.
    pub left: i32,
    /// The pen has been placed by hand, so there may be ink anywhere.
    pub is_scattered: bool,
    pub inked: Inked,
}

/// A rectangle around all of the ink.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inked {
    first_column: i32,
    end_column: i32,
    /// In pixels. The top is that of the canvas.
    bottom: i32,
}

impl Inked {
    const NOTHING: Self = Self { first_column: FAR, end_column: 0, bottom: 0 };

    pub fn columns(&self) -> Range<i32> {
        self.first_column..self.end_column
    }

    pub fn rows(&self) -> Range<i32> {
        0..self.bottom
    }
}

/// A hash of each line that the latest [`Sheet::rewrite`] drew, so that the next can leave those
/// that are the same. Two different lines pass for the same once in 2³² times.
#[derive(Debug, Default)]
pub(super) struct Digests {
    /// How many of them are still true.
    known: usize,
    /// Enough for the screen in lines of 8 pixels.
    lines: [u32; 20],
}

impl Digests {
    #[inline(always)]
    pub fn forget(&mut self) {
        self.known = 0;
    }
}

impl Pen {
    /// The top left corner of the next character.
    pub fn position(&self) -> Vec2<i32> {
        vec2(self.origin.x + self.nib.x, self.origin.y)
    }
}

impl Sheet {
    /// The pen of an empty sheet.
    #[inline(always)]
    pub fn home(&self) -> Pen {
        let origin = self.style.margin;
        let nib = Nib { x: 0, ink: None };
        Pen { origin, nib, left: origin.x, is_scattered: false, inked: Inked::NOTHING }
    }

    /// Whether the line under the pen ends within the box.
    #[inline(always)]
    pub fn has_room(&self, pen: &Pen) -> bool {
        pen.origin.y + self.style.font.line_height() <= self.canvas.height
    }

    /// The error for a line that has no room.
    #[cold]
    pub fn no_room(&self) -> TextError {
        if self.has_room(&self.home()) { TextError::TooLong } else { TextError::TooLow }
    }

    /// The part of `text` that goes on the pen's line. A line that this starts is aligned.
    #[inline(always)]
    pub fn begin<'a>(&self, pen: &mut Pen, text: &'a str) -> Line<'a> {
        let Style { font, margin, align, .. } = self.style;
        let room = 8 * self.canvas.columns - margin.x - i32::from(font.overhang) - pen.origin.x;
        let line = first_line(&self.style, text, pen.nib.x..room);
        if align != Align::Left && pen.nib.x == 0 && line.width > 0 {
            let spare = (room - line.width).max(0);
            pen.origin.x += if align == Align::Center { spare >> 1 } else { spare };
        }
        line
    }

    #[inline(always)]
    pub fn next_line(&self, pen: &mut Pen) {
        // Line breaks can run past the bottom without end.
        if pen.origin.y <= self.canvas.height {
            pen.origin.y += self.style.font.line_height() + i32::from(self.style.line_gap);
        }
        pen.origin.x = pen.left;
        pen.nib.x = 0;
    }

    /// Moves the pen over `line`. It gives what to draw, and the columns that this can touch.
    #[inline(always)]
    fn pass<'a>(&self, pen: &mut Pen, line: &Line<'a>) -> (Stroke<'a>, Range<i32>) {
        let Line { text, len, has_tags, .. } = *line;
        let stroke =
            Stroke { text, len, has_tags, origin: pen.origin, nib: pen.nib, under: Under::Paper };
        if has_tags {
            markup::walk(&self.style, text, len, &mut pen.nib, &mut |_, _| ());
        } else {
            pen.nib.x += line.width;
        }
        // Spaces can run past the edge without end.
        pen.nib.x = pen.nib.x.min(4 * FAR);
        if len == 0 || !self.has_room(pen) {
            return (stroke, 0..0);
        }
        let bleed = i32::from(self.style.font.bleed);
        let first = (pen.origin.x + stroke.nib.x - bleed) >> 3;
        let end = (pen.origin.x + pen.nib.x + bleed + 7) >> 3;
        let inked = &mut pen.inked;
        inked.first_column = inked.first_column.min(first);
        inked.end_column = inked.end_column.max(end);
        inked.bottom = inked.bottom.max(pen.origin.y + self.style.font.line_height());
        (stroke, first..end)
    }

    /// Adds `line` at the pen.
    pub fn add_line(
        &self,
        output: &mut Output,
        pen: &mut Pen,
        line: &Line,
    ) -> Result<(), QueueFull> {
        let under = match pen.nib.x {
            _ if pen.is_scattered => Under::Anything,
            0 => Under::Paper,
            _ => Under::StartOfLine,
        };
        let (stroke, columns) = self.pass(pen, line);
        paint(&self.canvas, &self.style, output, &Stroke { under, ..stroke }, columns)
    }

    /// Adds `text` at the pen.
    pub fn append(
        &self,
        output: &mut Output,
        pen: &mut Pen,
        mut text: &str,
    ) -> Result<(), TextError> {
        loop {
            let line = self.begin(pen, text);
            if line.width > 0 && !self.has_room(pen) {
                return Err(self.no_room());
            }
            self.add_line(output, pen, &line)?;
            let Some(rest) = line.rest() else { return Ok(()) };
            self.next_line(pen);
            text = rest;
        }
    }

    /// Replaces what `pen` has written with `text`, whose first `same` bytes it started with.
    #[inline(always)]
    pub fn rewrite(
        &self,
        output: &mut Output,
        pen: &mut Pen,
        digests: &mut Digests,
        mut text: &str,
        same: usize,
    ) -> Result<(), TextError> {
        let old_origin = pen.origin;
        let mut stale = pen.inked;
        if pen.is_scattered {
            self.wipe(output, stale.columns(), stale.rows())?;
            stale = Inked::NOTHING;
        }
        *pen = self.home();
        let mut number = 0;
        loop {
            let line = self.begin(pen, text);
            if line.width > 0 && !self.has_room(pen) {
                return Err(self.no_room());
            }
            let digest = self.digest(pen, &line);
            let is_drawn = number < digests.known && digests.lines[number] == digest;
            let (mut stroke, mut columns) = self.pass(pen, &line);
            if !is_drawn {
                let mut stale = if pen.origin.y < stale.bottom { stale.columns() } else { 0..0 };
                let is_only_line = number == 0 && line.end == End::Nothing;
                if same > 0 && is_only_line && !line.has_tags && pen.origin == old_origin {
                    columns.start = self.skip_start(&mut stroke, same, pen.nib.x);
                    stale.start = columns.start;
                }
                self.redraw(output, &stroke, columns, stale)?;
            }
            if let Some(kept) = digests.lines.get_mut(number).filter(|_| !output.is_trial()) {
                *kept = digest;
            }
            number += 1;
            let Some(rest) = line.rest() else { break };
            self.next_line(pen);
            text = rest;
        }
        let bottom = pen.origin.y + self.style.font.line_height();
        if bottom < stale.bottom {
            self.wipe(output, stale.columns(), bottom..stale.bottom)?;
        }
        if !output.is_trial() {
            digests.known = number.min(digests.lines.len());
        }
        Ok(())
    }

    /// A hash of all that decides the pixels of `line`, which starts at the pen.
    #[inline(always)]
    fn digest(&self, pen: &Pen, line: &Line) -> u32 {
        let ink = pen.nib.ink.unwrap_or(self.style.ink);
        let inks = u32::from(ink) << 28 | u32::from(self.style.ink) << 24;
        mix(line.digest, inks ^ (pen.origin.x as u32) << 12 ^ line.len as u32)
    }

    /// Gives the first column that the characters after the first `same` bytes of `stroke` can
    /// touch, and drops from it those that end before that column. It is `width` wide.
    #[inline(always)]
    fn skip_start(&self, stroke: &mut Stroke, same: usize, width: i32) -> i32 {
        let font = self.style.font;
        let bleed = i32::from(font.bleed);
        let (kept, changed) = stroke.text.split_at(same);
        let mut x = stroke.origin.x + width - font.advance(changed);
        let first = (x - bleed) >> 3;
        let mut before = kept.chars();
        while x + bleed > 8 * first
            && let Some(char) = before.next_back()
        {
            x -= font.glyph(char).advance();
        }
        stroke.text = &stroke.text[before.as_str().len()..];
        stroke.len = stroke.text.len();
        stroke.nib.x = x - stroke.origin.x;
        first
    }

    /// Draws `stroke` in its `columns`, and wipes the `stale` ones beside them.
    #[inline(always)]
    fn redraw(
        &self,
        output: &mut Output,
        stroke: &Stroke,
        mut columns: Range<i32>,
        stale: Range<i32>,
    ) -> Result<(), QueueFull> {
        let rows = stroke.origin.y..stroke.origin.y + self.style.font.line_height();
        if columns.is_empty() {
            return self.wipe(output, stale, rows);
        }
        if !stale.is_empty() {
            if columns.start - stale.start > WIPED_WITH_LINE {
                self.wipe(output, stale.start..columns.start, rows.clone())?;
            } else {
                columns.start = columns.start.min(stale.start);
            }
            if stale.end - columns.end > WIPED_WITH_LINE {
                self.wipe(output, columns.end..stale.end, rows)?;
            } else {
                columns.end = columns.end.max(stale.end);
            }
        }
        paint(&self.canvas, &self.style, output, stroke, columns)
    }

    /// Fills a rectangle with paper.
    #[inline(never)]
    fn wipe(
        &self,
        output: &mut Output,
        columns: Range<i32>,
        rows: Range<i32>,
    ) -> Result<(), QueueFull> {
        // SAFETY: the area is the canvas's.
        self.canvas.for_each_area(columns, rows, |area, _| unsafe {
            output.fill(area, paper(&self.style))
        })
    }
}
