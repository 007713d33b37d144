//! Laying text out on a canvas, and working out which pixels each change has to draw.

use core::ops::Range;

use super::canvas::{Canvas, Output};
use super::font::Reach;
use super::layout::{Line, Tags, first_line};
use super::markup::{self, Nib};
use super::measure::{Measure, mix};
use super::patch::{Painter, Stroke, Under};
use super::{Align, Style, TextError};
use crate::math::{Vec2, vec2};
use crate::video::QueueFull;

/// Past any box, and far from an overflow.
pub(super) const FAR: i32 = 1 << 16;
/// Up to this many columns beside a line are quicker to wipe with it than by a write of their own.
const WIPED_WITH_LINE: i32 = 2;
/// Enough for the screen in lines of 8 pixels.
const REMEMBERED_LINES: usize = 20;

/// A canvas, and how text looks on it.
#[derive(Debug)]
pub(super) struct Sheet {
    pub canvas: Canvas,
    pub style: Style<'static>,
    pub painter: Painter,
    /// These two are the font's, which is slower to read in ROM.
    pub line_height: i32,
    pub bleed: i32,
    /// Where the pen must stop, in pixels.
    right: i32,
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
    /// That of all lines together.
    reach: Reach,
}

impl Inked {
    const NOTHING: Self = Self { first_column: FAR, end_column: 0, bottom: 0, reach: Reach::USUAL };

    pub fn columns(&self) -> Range<i32> {
        self.first_column..self.end_column
    }

    pub fn rows(&self) -> Range<i32> {
        0..self.bottom
    }
}

/// Where the ink of one line is.
#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    first_column: u8,
    end_column: u8,
    reach: u8,
}

/// What the latest [`Sheet::rewrite`] drew on each line, so that the next can leave the lines that
/// are the same, and wipe no more than it must of the others.
#[derive(Debug, Default)]
pub(super) struct Digests {
    /// How many of them are still true.
    known: usize,
    /// Two different lines have the same hash once in about 2³² times.
    hashes: [u32; REMEMBERED_LINES],
    extents: [Extent; REMEMBERED_LINES],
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
    pub fn new(canvas: Canvas, style: Style<'static>) -> Self {
        let font = style.font;
        Self {
            canvas,
            style,
            painter: Painter::new(&style),
            line_height: font.line_height(),
            bleed: font.bleed.into(),
            right: 8 * canvas.columns - style.margin.x - i32::from(font.overhang),
        }
    }

    pub fn set_ink(&mut self, index: u8) {
        self.style.ink = index;
        self.painter.recolor(&self.style);
    }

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
        pen.origin.y + self.line_height <= self.canvas.height
    }

    /// The error for a line that has no room.
    #[cold]
    pub fn no_room(&self) -> TextError {
        if self.has_room(&self.home()) { TextError::TooLong } else { TextError::TooLow }
    }

    /// The part of `text` that goes on the pen's line. A line that this starts is aligned.
    #[inline(never)]
    pub fn begin<'a>(&self, pen: &mut Pen, text: &'a str) -> Line<'a> {
        let room = self.right - pen.origin.x;
        let line = first_line(&self.style, text, pen.nib.x..room);
        if pen.nib.x == 0 && line.width > 0 {
            pen.origin.x += self.indent(room - line.width);
        }
        line
    }

    /// How much of a line's `spare` pixels go before it.
    #[inline(always)]
    fn indent(&self, spare: i32) -> i32 {
        match self.style.align {
            Align::Left => 0,
            Align::Center => spare.max(0) >> 1,
            Align::Right => spare.max(0),
        }
    }

    #[inline(always)]
    pub fn next_line(&self, pen: &mut Pen) {
        // Line breaks can run past the bottom without end.
        if pen.origin.y <= self.canvas.height {
            pen.origin.y += self.line_height + i32::from(self.style.line_gap);
        }
        pen.origin.x = pen.left;
        pen.nib.x = 0;
    }

    /// Moves the pen over `line`. It gives what to draw, and the columns that this can touch.
    #[inline(always)]
    fn pass<'a>(&self, pen: &mut Pen, line: &Line<'a>) -> (Stroke<'a>, Range<i32>) {
        let Line { text, len, tags, reach, .. } = *line;
        let has_tags = tags != Tags::None;
        let stroke = Stroke {
            text,
            len,
            has_tags,
            origin: pen.origin,
            nib: pen.nib,
            reach,
            under: Under::Paper,
        };
        match tags {
            Tags::None | Tags::KeepInk => pen.nib.x += line.width,
            Tags::SetInk(ink) => pen.nib = Nib { x: pen.nib.x + line.width, ink },
            Tags::Unknown => markup::walk(&self.style, text, len, &mut pen.nib, &mut |_, _| ()),
        }
        if len == 0 || !self.has_room(pen) {
            return (stroke, 0..0);
        }
        let Range { start: first, end } =
            self.columns_of(pen.origin.x + stroke.nib.x..pen.origin.x + pen.nib.x);
        let inked = &mut pen.inked;
        inked.first_column = inked.first_column.min(first);
        inked.end_column = inked.end_column.max(end);
        inked.bottom = inked.bottom.max(pen.origin.y + self.line_height);
        inked.reach = inked.reach | reach;
        (stroke, first..end)
    }

    /// The columns that can be touched while the pen moves over these pixels.
    #[inline(always)]
    fn columns_of(&self, pixels: Range<i32>) -> Range<i32> {
        (pixels.start - self.bleed) >> 3..(pixels.end + self.bleed + 7) >> 3
    }

    /// Adds `line` at the pen.
    #[inline(never)]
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
        // Spaces can run past the edge without end.
        pen.nib.x = pen.nib.x.min(4 * FAR);
        self.paint(output, &Stroke { under, ..stroke }, columns)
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

    /// Replaces what `pen` has written with `text`.
    #[inline(always)]
    pub fn rewrite(
        &self,
        output: &mut Output,
        pen: &mut Pen,
        digests: &mut Digests,
        mut text: &str,
    ) -> Result<(), TextError> {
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
            self.rewrite_line(output, pen, &line, &stale, digests, number)?;
            number += 1;
            let Some(rest) = line.rest() else { break };
            self.next_line(pen);
            text = rest;
        }
        let bottom = pen.origin.y + self.line_height;
        if bottom < stale.bottom {
            self.wipe(output, stale.columns(), bottom..stale.bottom)?;
        }
        if !output.is_trial() {
            digests.known = number.min(REMEMBERED_LINES);
        }
        Ok(())
    }

    /// Moves the pen over `line`, and draws it unless it is there already. It is the line of this
    /// `number`, and `stale` is around all of the old ones.
    #[inline(never)]
    fn rewrite_line(
        &self,
        output: &mut Output,
        pen: &mut Pen,
        line: &Line,
        stale: &Inked,
        digests: &mut Digests,
        number: usize,
    ) -> Result<(), QueueFull> {
        let hash = self.digest(pen, line);
        let (mut stroke, columns) = self.pass(pen, line);
        let stale_columns = if number < digests.known {
            if digests.hashes[number] == hash {
                return Ok(());
            }
            let old = digests.extents[number];
            stroke.reach = stroke.reach | Reach::from_byte(old.reach);
            old.first_column.into()..old.end_column.into()
        } else if pen.origin.y < stale.bottom {
            stroke.reach = stroke.reach | stale.reach;
            stale.columns()
        } else {
            0..0
        };
        if number < REMEMBERED_LINES && !output.is_trial() {
            digests.hashes[number] = hash;
            digests.extents[number] = Extent {
                first_column: columns.start.max(0) as u8,
                end_column: columns.end.min(self.canvas.columns) as u8,
                reach: line.reach.to_byte(),
            };
        }
        self.redraw(output, &stroke, columns, stale_columns)
    }

    /// Does what [`rewrite`](Self::rewrite) would, after one of a text with the `same` first bytes,
    /// and draws only from the first difference on.
    ///
    /// It gives `None` and leaves the pen alone unless both texts are one line, this one has
    /// letters and no tags, and the output takes it.
    #[inline(always)]
    pub fn rewrite_end(
        &self,
        output: &mut Output,
        pen: &mut Pen,
        text: &str,
        same: usize,
    ) -> Option<()> {
        let font = self.style.font;
        let Vec2 { x: margin, y } = self.style.margin;
        let mut measure = Measure::new(self.right - margin, self.style.read_tag.is_some());
        if pen.origin.y != y || measure.add(font, text) != text.len() || !self.has_room(pen) {
            return None;
        }
        // An empty line is not aligned yet.
        let width = Some(measure.width).filter(|&width| width > 0)?;
        let origin = vec2(margin + self.indent(self.right - margin - width), y);
        let inked = self.columns_of(origin.x..origin.x + width);
        let nib = Nib { x: 0, ink: None };
        let reach = measure.reach | pen.inked.reach;
        let mut stroke = Stroke {
            text,
            len: text.len(),
            has_tags: false,
            origin,
            nib,
            reach,
            under: Under::Paper,
        };
        let mut columns = inked.clone();
        let mut stale = pen.inked.columns();
        if origin.x == pen.origin.x {
            columns.start = self.skip_start(&mut stroke, same, width);
            stale.start = columns.start;
        }
        self.redraw(output, &stroke, columns, stale).ok()?;
        pen.origin = origin;
        pen.nib = Nib { x: width, ink: None };
        pen.inked = Inked {
            first_column: inked.start,
            end_column: inked.end,
            bottom: y + self.line_height,
            reach: measure.reach,
        };
        Some(())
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
        let mut x = stroke.origin.x + width;
        let mut kept = stroke.text;
        while kept.len() > same {
            x -= self.style.font.take_last(&mut kept);
        }
        let first = (x - self.bleed) >> 3;
        while x + self.bleed > 8 * first && !kept.is_empty() {
            x -= self.style.font.take_last(&mut kept);
        }
        // SAFETY: whole characters have been taken off its end.
        stroke.text = unsafe { stroke.text.get_unchecked(kept.len()..) };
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
        let rows = || self.rows_of(stroke);
        if columns.is_empty() {
            return self.wipe(output, stale, rows());
        }
        if !stale.is_empty() {
            if columns.start - stale.start > WIPED_WITH_LINE {
                self.wipe(output, stale.start..columns.start, rows())?;
            } else {
                columns.start = columns.start.min(stale.start);
            }
            if stale.end - columns.end > WIPED_WITH_LINE {
                self.wipe(output, columns.end..stale.end, rows())?;
            } else {
                columns.end = columns.end.max(stale.end);
            }
        }
        self.paint(output, stroke, columns)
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
        let mut fill = |area, _| unsafe { output.fill(area, self.painter.paper) };
        self.canvas.for_each_area(columns, rows, &mut fill)
    }
}
