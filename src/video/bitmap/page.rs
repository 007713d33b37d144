//! One page of pixels in VRAM. The mode is a value here, so that all modes share their routines.
//!
//! VRAM cannot store a single byte. In mode 4 a pixel is therefore written with its neighbour.

use super::shape::Run;
use crate::hw::block::fill_words;
use crate::math::{Rect, Vec2, vec2};
use crate::video::queue::store_byte;

pub(super) struct Page {
    corner: usize,
    pub size: Vec2<i32>,
    /// A pixel has `1 << shift` bytes.
    pub shift: u32,
}

impl Page {
    /// # Safety
    ///
    /// While the result is in use, the caller owns `size` pixels of VRAM from the word at `corner`
    /// on. A row is whole words.
    #[inline(always)]
    pub unsafe fn new(corner: usize, size: Vec2<i32>, is_indexed: bool) -> Self {
        Self { corner, size, shift: !is_indexed as u32 }
    }

    /// The bytes from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        (self.size.x as usize) << self.shift
    }

    #[inline(always)]
    pub fn address(&self, position: Vec2<i32>) -> usize {
        self.corner + (((position.y * self.size.x + position.x) as usize) << self.shift)
    }

    /// A word full of one pixel.
    #[inline(always)]
    pub fn repeat(&self, bits: u16) -> u32 {
        u32::from(bits) * if self.shift == 0 { 0x0101_0101 } else { 0x0001_0001 }
    }

    #[inline(always)]
    pub fn clip(&self, area: Rect<i32>) -> Option<Rect<i32>> {
        area.intersection(Rect::at(vec2(0, 0), self.size))
    }

    #[inline(always)]
    fn holds(&self, position: Vec2<i32>) -> bool {
        (position.x as u32) < self.size.x as u32 && (position.y as u32) < self.size.y as u32
    }

    #[inline(always)]
    pub fn read(&self, position: Vec2<i32>) -> Option<u16> {
        if !self.holds(position) {
            return None;
        }
        let address = self.address(position);
        // SAFETY: the pixel lies in the page.
        Some(unsafe {
            match self.shift {
                0 => (address as *const u8).read_volatile().into(),
                _ => (address as *const u16).read_volatile(),
            }
        })
    }

    #[inline(always)]
    pub fn plot(&self, position: Vec2<i32>, bits: u16) {
        if self.holds(position) {
            let address = self.address(position);
            // SAFETY: the pixel lies in the page.
            unsafe {
                match self.shift {
                    0 => store_byte(address, bits as u8),
                    _ => (address as *mut u16).write_volatile(bits),
                }
            }
        }
    }

    pub fn fill(&self, area: Rect<i32>, bits: u16) {
        let Some(area) = self.clip(area) else { return };
        let pattern = self.repeat(bits);
        if area.width == self.size.x {
            // Whole rows follow each other, so they make one long one.
            let words = area.height as usize * self.stride() / 4;
            // SAFETY: the rows were clipped to the page.
            return unsafe { fill_words(self.address(area.position()) as _, pattern, words) };
        }
        let run = Run { start: area.x as u8, end: area.right() as u8 };
        // SAFETY: as above.
        unsafe { fill_rows(&self.rows(area.y, area.height as usize), &run, 0, pattern) };
    }

    /// Fills one run on each row from `top` on.
    pub fn fill_runs(&self, top: i32, runs: &[Run], bits: u16) {
        assert!(top >= 0 && !runs.is_empty() && top as usize + runs.len() <= self.size.y as usize);
        let rows = self.rows(top, runs.len());
        // SAFETY: the rows lie in the page, and `shape` clips each run to its width.
        unsafe { fill_rows(&rows, runs.as_ptr(), size_of::<Run>(), self.repeat(bits)) };
    }

    fn rows(&self, top: i32, count: usize) -> Rows {
        Rows { first: self.address(vec2(0, top)), count, stride: self.stride(), shift: self.shift }
    }
}

/// One or more whole rows of a page, as `fill.s` takes them.
#[repr(C)]
struct Rows {
    first: usize,
    count: usize,
    stride: usize,
    shift: u32,
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("fill.s"),
    first = const core::mem::offset_of!(Rows, first),
    count = const core::mem::offset_of!(Rows, count),
    stride = const core::mem::offset_of!(Rows, stride),
    shift = const core::mem::offset_of!(Rows, shift),
    start = const core::mem::offset_of!(Run, start),
    end = const core::mem::offset_of!(Run, end),
);

crate::hw::asm_routines! {
    /// Fills a run on each row. Each is `run_step` bytes after the last, so 0 repeats one.
    fn fill_rows(rows: *const Rows, runs: *const Run, run_step: usize, pattern: u32) = "__vblank_fill_rows";
}
