//! The pixels of a text in VRAM, and the ways that a change gets to them.

use core::ops::Range;

use crate::hw::block::{copy_halfwords, copy_words};
use crate::video::queue::{Area, Load, Queue, QueueFull, Source, Write};

/// Tiles in VRAM, in bands from the top down. A band has columns of 8 pixels from left to right,
/// and a column has a word for each row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Canvas {
    pub address: usize,
    /// At most 32.
    pub columns: i32,
    /// In pixels, at most 256.
    pub height: i32,
    /// In pixels. The height is a multiple of it.
    pub band: i32,
}

impl Canvas {
    /// All of it, as one run.
    pub fn whole(&self) -> Area {
        Area::run(self.address, 2 * (self.columns * self.height) as usize)
    }

    pub fn addresses(&self) -> Range<usize> {
        self.address..self.address + 2 * self.whole().len()
    }

    /// A rectangle within its first band. A row of the area is a column of pixels.
    #[inline(always)]
    pub fn area(&self, columns: Range<i32>, rows: Range<i32>) -> Area {
        Area {
            address: self.address + 4 * (columns.start * self.band + rows.start) as usize,
            width: 2 * (rows.end - rows.start) as u16,
            rows: (columns.end - columns.start) as u16,
            stride: 4 * self.band as u16,
            bytes: false,
        }
    }

    /// Calls `each` with the part of a rectangle that lies in each band, and with that part's top
    /// row. What lies outside the canvas is left out.
    #[inline(never)]
    pub fn for_each_area(
        &self,
        columns: Range<i32>,
        rows: Range<i32>,
        each: &mut dyn FnMut(Area, i32) -> Result<(), QueueFull>,
    ) -> Result<(), QueueFull> {
        let columns = columns.start.max(0)..columns.end.min(self.columns);
        let bottom = rows.end.min(self.height);
        let mut band = *self;
        let mut band_top = 0;
        while band_top < bottom && !columns.is_empty() {
            let rows =
                rows.start.max(band_top) - band_top..bottom.min(band_top + self.band) - band_top;
            if !rows.is_empty() {
                each(band.area(columns.clone(), rows.clone()), band_top + rows.start)?;
            }
            band_top += self.band;
            band.address += 4 * (self.columns * self.band) as usize;
        }
        Ok(())
    }
}

/// Where the changes to a canvas go.
pub(super) enum Output<'a> {
    /// Into the draw queue.
    Queue(&'a mut Queue),
    /// Straight to VRAM that is not on screen: the canvas itself, or a copy this many bytes on.
    Direct(isize),
    /// Nowhere. It adds up what the queue would take.
    Trial(&'a mut Load),
}

/// Columns of pixels in RAM: where the first starts, and the words from each to the next.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub first: *mut u32,
    pub stride: usize,
}

fn moved(area: Area, bytes: isize) -> Area {
    Area { address: area.address.wrapping_add_signed(bytes), ..area }
}

impl Output<'_> {
    pub fn is_trial(&self) -> bool {
        matches!(self, Self::Trial(_))
    }

    /// Fills `area` with `word`.
    ///
    /// # Safety
    ///
    /// The area must be one of the canvas.
    #[inline(never)]
    pub unsafe fn fill(&mut self, area: Area, word: u32) -> Result<(), QueueFull> {
        let source = Source::Fill(word);
        // SAFETY: the caller vouches for the area, and a copy is as large as the canvas.
        unsafe {
            match self {
                Self::Queue(queue) => return queue.push(area, source),
                Self::Direct(offset) => Write::new(moved(area, *offset), source).perform(),
                Self::Trial(load) => **load = **load + Load::of(area, source),
            }
        }
        Ok(())
    }

    /// Writes `from` to `area`.
    ///
    /// # Safety
    ///
    /// The area must be one of the canvas, and `from` hold its pixels unless this is a trial.
    #[inline(always)]
    pub unsafe fn write(&mut self, area: Area, from: Columns) -> Result<(), QueueFull> {
        // SAFETY: the caller vouches for both.
        unsafe {
            match self {
                Self::Queue(queue) if 2 * from.stride == usize::from(area.width) => {
                    queue.stage_words(area, from.first)
                }
                _ => self.write_columns(area, from),
            }
        }
    }

    /// As [`write`](Self::write), a column at a time.
    #[inline(never)]
    pub unsafe fn write_columns(&mut self, area: Area, from: Columns) -> Result<(), QueueFull> {
        // SAFETY: the caller vouches for both, and a copy is as large as the canvas.
        unsafe {
            match self {
                Self::Queue(queue) => {
                    let stride = usize::from(area.width) / 2;
                    return queue.stage(area, |buffer| {
                        copy(area, Columns { first: buffer.as_mut_ptr().cast(), stride }, from)
                    });
                }
                Self::Direct(offset) => {
                    let first = moved(area, *offset).address as *mut u32;
                    copy(area, Columns { first, stride: usize::from(area.stride) / 4 }, from);
                }
                Self::Trial(load) => **load = **load + Load::staged(area),
            }
        }
        Ok(())
    }

    /// Reads `area` as the changes so far have left it.
    ///
    /// # Safety
    ///
    /// The area must be one of the canvas, and `to` have room for its pixels.
    #[inline(never)]
    pub unsafe fn read(&self, area: Area, to: Columns) {
        let first = to.first.cast::<u16>();
        // SAFETY: the caller vouches for both, and a copy is as large as the canvas.
        unsafe {
            match self {
                Self::Queue(queue) => queue.read_ahead(area, first, 2 * to.stride),
                Self::Direct(offset) => {
                    for (column, from) in moved(area, *offset).row_addresses().enumerate() {
                        let to = first.add(2 * column * to.stride);
                        copy_halfwords(to, from as _, area.width.into());
                    }
                }
                Self::Trial(_) => {}
            }
        }
    }
}

/// Copies pixels of the size of `area`.
///
/// # Safety
///
/// Both must have room for them.
#[inline(never)]
unsafe fn copy(area: Area, mut to: Columns, mut from: Columns) {
    for _ in 0..area.rows {
        // SAFETY: the caller vouches for each column.
        unsafe { copy_words(to.first, from.first, usize::from(area.width) / 2) };
        to.first = to.first.wrapping_add(to.stride);
        from.first = from.first.wrapping_add(from.stride);
    }
}
