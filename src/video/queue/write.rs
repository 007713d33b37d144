//! One write to VRAM, as the draw queue holds it.

use super::Load;
use crate::hw::block::{copy_halfwords, fill_halfwords};

/// A rectangle of VRAM. Its source is one halfword for each item, row after row.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub(crate) struct Area {
    pub address: usize,
    pub width: u16,
    pub rows: u16,
    /// The bytes from one row to the next.
    pub stride: u16,
    /// The items are bytes, as in an affine map, not halfwords.
    pub bytes: bool,
}

impl Area {
    /// Halfwords that follow each other.
    #[inline(always)]
    pub const fn run(address: usize, halfwords: usize) -> Self {
        Self { address, width: halfwords as u16, rows: 1, stride: 0, bytes: false }
    }

    /// How many items it has.
    #[inline(always)]
    pub const fn len(&self) -> usize {
        self.width as usize * self.rows as usize
    }

    /// The address after its last halfword.
    #[inline(always)]
    fn end(&self) -> usize {
        let last_row = usize::from(self.rows).saturating_sub(1) * usize::from(self.stride);
        self.address + last_row + 2 * usize::from(self.width)
    }

    /// Where each row starts.
    #[inline(always)]
    pub fn row_addresses(self) -> impl Iterator<Item = usize> {
        (0..usize::from(self.rows)).map(move |row| self.address + row * usize::from(self.stride))
    }
}

/// What a write puts in its area. Each address is a multiple of 4.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// Items in the queue's own buffer.
    Staged(*mut u16),
    /// Items in ROM, or in RAM that stays as it is.
    Static(*const u16),
    /// Items elsewhere in VRAM, for an area of whole words.
    Vram(*const u16),
    /// A halfword twice over, for every word of an area of whole words.
    Fill(u32),
}

/// The kind of [`Source`].
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Origin {
    Static,
    Staged,
    Vram,
    Fill,
}

/// Which loop of `write.s` performs a write. It tells them by these bits, two at a time.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Method {
    Halfwords = 0,
    Column = 1 << 0,
    Bytes = 1 << 1,
    Words = 1 << 2,
    Fill = 1 << 3,
}

/// An [`Area`] and its [`Source`], in the four words that `write.s` loads at once.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Write {
    address: usize,
    width: u16,
    rows: u16,
    method: Method,
    origin: Origin,
    stride: u16,
    /// An address, or the word of a fill.
    source: *mut u16,
}

impl Write {
    /// All zeros.
    pub(super) const NONE: Self = Self {
        address: 0,
        width: 0,
        rows: 0,
        method: Method::Halfwords,
        origin: Origin::Static,
        stride: 0,
        source: core::ptr::null_mut(),
    };

    #[inline(always)]
    pub fn new(area: Area, source: Source) -> Self {
        let Area { address, width, rows, stride, bytes } = area;
        let (origin, source) = match source {
            Source::Staged(items) => (Origin::Staged, items),
            Source::Static(items) => (Origin::Static, items.cast_mut()),
            Source::Vram(items) => (Origin::Vram, items.cast_mut()),
            Source::Fill(word) => (Origin::Fill, core::ptr::without_provenance_mut(word as usize)),
        };
        let method = match origin {
            Origin::Fill => Method::Fill,
            _ if bytes => Method::Bytes,
            _ if width == 1 => Method::Column,
            _ if (address as u16 | stride | width << 1) & 2 == 0 => Method::Words,
            _ => Method::Halfwords,
        };
        Self { address, width, rows, method, origin, stride, source }
    }

    pub(super) fn address(&self) -> usize {
        self.address
    }

    fn area(&self) -> Area {
        let Self { address, width, rows, stride, .. } = *self;
        Area { address, width, rows, stride, bytes: self.method == Method::Bytes }
    }

    #[inline(never)]
    pub(super) fn load(&self) -> Load {
        let source = match self.origin {
            Origin::Static => Source::Static(self.source),
            Origin::Staged => Source::Staged(self.source),
            Origin::Vram => Source::Vram(self.source),
            Origin::Fill => Source::Fill(self.source.addr() as u32),
        };
        Load::of(self.area(), source)
    }

    /// Its items, if they are in the queue's own buffer.
    pub(super) fn staged_data(&self) -> Option<*mut u16> {
        (self.origin == Origin::Staged).then_some(self.source)
    }

    pub(super) fn move_staged_data(&mut self, to: *mut u16) {
        self.source = to;
    }

    /// Changes VRAM at once.
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM, and the source be readable.
    #[inline(always)]
    pub unsafe fn perform(&self) {
        // SAFETY: the caller vouches for it.
        unsafe { perform(self, 1) }
    }

    /// Whether it may change some of `area`. It is quick, and errs towards yes.
    #[inline(always)]
    pub(super) fn may_meet(&self, area: Area) -> bool {
        if self.address >= area.end() || self.area().end() <= area.address {
            return false;
        }
        if self.stride != area.stride || area.stride == 0 {
            return true;
        }
        // The lines of one text lie between each other in every column.
        let stride = usize::from(area.stride);
        let ahead = match self.address.checked_sub(area.address) {
            Some(distance) => distance % stride,
            None => stride - (area.address - self.address) % stride,
        };
        ahead < 2 * usize::from(area.width) || ahead + 2 * usize::from(self.width) > stride
    }

    /// Does to `copy`, which mirrors VRAM from `address` on, what performing this will do there.
    ///
    /// # Safety
    ///
    /// The source must be readable and `copy` free to write. If they meet, the items must not be
    /// bytes.
    #[inline(never)]
    pub(super) unsafe fn preview(&self, address: usize, copy: *mut [u16]) {
        let end = address + 2 * copy.len();
        let width = usize::from(self.width);
        let stride = usize::from(self.stride);
        let first = address.saturating_sub(self.address).checked_div(stride).unwrap_or(0);
        for row in first..usize::from(self.rows) {
            let start = self.address + row * stride;
            if start >= end {
                break;
            }
            let from = start.max(address);
            let until = end.min(start + 2 * width);
            if from >= until {
                continue;
            }
            let count = (until - from) / 2;
            // SAFETY: these halfwords lie within the copy, and within this row of the source.
            unsafe {
                let to = copy.cast::<u16>().add((from - address) / 2);
                if self.origin == Origin::Fill {
                    fill_halfwords(to, self.source.addr() as u16, count);
                } else {
                    copy_halfwords(to, self.source.add(row * width + (from - start) / 2), count);
                }
            }
        }
    }
}

#[cfg(target_os = "none")]
const _: () = {
    use core::mem::offset_of;
    // What `write.s` finds in each register after its one load.
    assert!(offset_of!(Write, address) == 0 && offset_of!(Write, source) == 12);
    assert!(offset_of!(Write, width) == 4 && offset_of!(Write, rows) == 6);
    assert!(offset_of!(Write, method) == 8 && offset_of!(Write, stride) == 10);
    assert!(Method::Bytes as u8 == 2 * Method::Column as u8);
    assert!(Method::Fill as u8 == 2 * Method::Words as u8);
};

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("write.s"),
    write_size_log = const size_of::<Write>().ilog2(),
    column_to_sign = const 31 - (Method::Column as u8).ilog2(),
    words_to_sign = const 31 - (Method::Words as u8).ilog2(),
);

crate::hw::asm_routines! {
    /// Each area must lie in VRAM, and its source be readable. It is assembly so that the cycles of
    /// a [`Load`] hold in every profile.
    pub(super) fn perform(writes: *const Write, count: usize) = "__vblank_queue_perform";
}

/// Changes one byte of VRAM, which takes only halfwords.
///
/// # Safety
///
/// `address` must lie in VRAM.
#[inline(always)]
pub(crate) unsafe fn store_byte(address: usize, byte: u8) {
    let pair = (address & !1) as *mut u16;
    let shift = (address & 1) * 8;
    // SAFETY: the halfword around the byte lies in VRAM too.
    unsafe { pair.write_volatile(pair.read_volatile() & !(0xFF << shift) | (byte as u16) << shift) }
}
