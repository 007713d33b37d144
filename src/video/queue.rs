//! The draw queue: changes to visible VRAM, held until the commit.
//!
//! It adds up what its contents will cost, and refuses what VBlank has no time for. While the
//! display is blank, writes go straight through.

use core::cell::{RefCell, RefMut};
use core::fmt;

use super::Display;
use super::commit::{self, FRAMES, Stage};
use crate::hw::block::copy_halfwords;
use crate::rt::{Main, MainOnly};

/// The cycles of VBlank that the queue may take. The rest is for the other stages of the commit,
/// and for a game's HBlank handler, which also runs during VBlank.
const BUDGET: u32 = 56_000;
const MAX_WRITES: usize = 256;
pub(crate) const STAGING_HALFWORDS: usize = 4096;

/// The draw queue cannot take this before the next commit. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueueFull;

impl fmt::Display for QueueFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the draw queue is full: commit first, or blank the display to lift the limit")
    }
}

impl core::error::Error for QueueFull {}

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
    pub const fn run(address: usize, halfwords: usize) -> Self {
        Self { address, width: halfwords as u16, rows: 1, stride: 0, bytes: false }
    }

    const fn len(&self) -> usize {
        self.width as usize * self.rows as usize
    }

    /// An upper bound, with the source in EWRAM or in ROM at the slow wait states.
    fn cycles(&self) -> u32 {
        let in_words = self.address & 2 == 0 && (self.rows == 1 || self.width & 1 == 0);
        let (per_row, per_item) = match self {
            Self { bytes: true, .. } => (12, 22),
            Self { width: 1, .. } => (0, 12),
            _ if in_words => (80, 6),
            _ => (80, 14),
        };
        120 + u32::from(self.rows) * (per_row + u32::from(self.width) * per_item)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Write {
    area: Area,
    source: *const u16,
}

/// How full the queue is.
#[derive(Clone, Copy)]
struct Level {
    writes: usize,
    staged: usize,
    cycles: u32,
}

const EMPTY: Level = Level { writes: 0, staged: 0, cycles: 0 };

#[repr(C, align(4))]
pub(crate) struct Queue {
    staging: [u16; STAGING_HALFWORDS],
    writes: [Write; MAX_WRITES],
    level: Level,
    direct: bool,
}

#[crate::ewram(zeroed)]
static QUEUE: MainOnly<RefCell<Queue>> = MainOnly::new(RefCell::new(Queue {
    staging: [0; _],
    writes: [Write { area: Area { rows: 0, ..Area::run(0, 0) }, source: core::ptr::null() }; _],
    level: EMPTY,
    direct: false,
}));

fn queue(main: Main) -> RefMut<'static, Queue> {
    QUEUE.get(main).borrow_mut()
}

/// How many commits there have been, and whether the display is blank: what tells a caller which
/// VRAM it may write without the queue.
#[inline(always)]
pub(crate) fn screen(main: Main) -> (u32, bool) {
    (FRAMES.log.get(main).commits.get(), commit::is_blank(main))
}

/// Queues all of the writes that `add` makes or, if one is refused, none.
#[inline]
pub(crate) fn write(
    main: Main,
    add: impl FnOnce(&mut Queue) -> Result<(), QueueFull>,
) -> Result<(), QueueFull> {
    let mut queue = queue(main);
    let before = queue.level;
    queue.direct = commit::is_blank(main);
    let result = add(&mut queue);
    if result.is_err() {
        queue.level = before;
    } else if !queue.direct {
        // 1,130 of a line's 1,232 cycles; the difference is left for the game's HBlank handler.
        FRAMES.queue_lines.set(((queue.level.cycles * 29) >> 15) as u16);
        commit::enable(Stage::Queue, flush);
    }
    result
}

impl Queue {
    /// Writes what `fill` puts in a buffer of the area's size, which is at most
    /// [`STAGING_HALFWORDS`].
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM.
    #[inline]
    pub unsafe fn stage(
        &mut self,
        area: Area,
        fill: impl FnOnce(&mut [u16]),
    ) -> Result<(), QueueFull> {
        let start = self.level.staged;
        let buffer = self.staging.get_mut(start..start + area.len()).ok_or(QueueFull)?;
        fill(buffer);
        let source = buffer.as_ptr();
        if !self.direct {
            self.level.staged = (start + area.len()).next_multiple_of(2);
        }
        // SAFETY: the staged part stays as it is until the queue has been emptied.
        unsafe { self.push(Write { area, source }) }
    }

    /// As [`stage`](Self::stage) for an area of halfwords, with the buffer's first `rows` holding
    /// what VRAM will have there once the earlier writes are done.
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM, and have that many rows.
    #[inline]
    pub unsafe fn stage_over(
        &mut self,
        area: Area,
        rows: usize,
        fill: impl FnOnce(&mut [u16]),
    ) -> Result<(), QueueFull> {
        let (mut start, width) = (self.level.staged, usize::from(area.width));
        for address in (0..rows).map(|row| area.address + row * usize::from(area.stride)) {
            let row = self.staging.get_mut(start..start + width).ok_or(QueueFull)?;
            // SAFETY: the row lies in VRAM, and whoever queued each write vouched for it.
            unsafe { foresee(&self.writes[..self.level.writes], address, row) };
            start += width;
        }
        // SAFETY: the caller vouches for the area.
        unsafe { self.stage(area, fill) }
    }

    /// Writes `words` at `address`, without a copy in between.
    ///
    /// # Safety
    ///
    /// They must fit in VRAM there, and `address` be a multiple of 4.
    pub unsafe fn refer(&mut self, address: usize, words: &'static [u32]) -> Result<(), QueueFull> {
        let area = Area::run(address, 2 * words.len());
        // SAFETY: the words never change.
        unsafe { self.push(Write { area, source: words.as_ptr().cast() }) }
    }

    /// # Safety
    ///
    /// The write must be valid to perform until the next commit.
    unsafe fn push(&mut self, write: Write) -> Result<(), QueueFull> {
        if self.direct {
            // SAFETY: the caller vouches for it.
            unsafe { perform(&write, 1) };
            return Ok(());
        }
        self.level.cycles += write.area.cycles();
        let place = self.writes.get_mut(self.level.writes).filter(|_| self.level.cycles <= BUDGET);
        *place.ok_or(QueueFull)? = write;
        self.level.writes += 1;
        Ok(())
    }
}

/// Reads VRAM from `address` on as it will be after `writes`, of which none there is of bytes.
///
/// # Safety
///
/// What is read must lie in VRAM, and each write's source be readable.
unsafe fn foresee(writes: &[Write], address: usize, to: &mut [u16]) {
    let end = address + 2 * to.len();
    // SAFETY: the caller vouches for the address.
    unsafe { copy_halfwords(to.as_mut_ptr(), address as _, to.len()) };
    for &Write { area, source } in writes {
        let (width, stride) = (usize::from(area.width), usize::from(area.stride));
        if area.address >= end
            || area.address + stride * usize::from(area.rows) + 2 * width <= address
        {
            continue;
        }
        for row in 0..usize::from(area.rows) {
            let start = area.address + row * stride;
            let (from, until) = (start.max(address), end.min(start + 2 * width));
            if from < until {
                let to = &mut to[(from - address) / 2..(until - address) / 2];
                // SAFETY: these halfwords lie within this row of the source.
                unsafe {
                    copy_halfwords(
                        to.as_mut_ptr(),
                        source.add(row * width + (from - start) / 2),
                        to.len(),
                    )
                };
            }
        }
    }
}

fn flush(main: Main) {
    let mut queue = queue(main);
    // SAFETY: whoever queued each write vouched for it.
    unsafe { perform(queue.writes.as_ptr(), queue.level.writes) };
    queue.level = EMPTY;
    FRAMES.queue_lines.set(0);
    commit::disable(Stage::Queue);
}

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("queue.s"), options(raw));

crate::hw::asm_routines! {
    /// Each area must lie in VRAM, and its source be readable. It is assembly so that
    /// [`Area::cycles`] holds in every profile.
    fn perform(writes: *const Write, count: usize) = "__vblank_queue_perform";
}

/// Changes one byte of VRAM, which takes only halfwords.
///
/// # Safety
///
/// `address` must lie in VRAM.
#[inline(always)]
pub(crate) unsafe fn store_byte(address: usize, byte: u8) {
    let (pair, shift) = ((address & !1) as *mut u16, (address & 1) * 8);
    // SAFETY: the halfword around the byte lies in VRAM too.
    unsafe { pair.write_volatile(pair.read_volatile() & !(0xFF << shift) | (byte as u16) << shift) }
}

impl Display {
    /// How full the draw queue is, in percent of the nearest of its limits: 56,000 cycles, 256
    /// writes, and 8 KiB of data that is not in ROM.
    #[must_use]
    pub fn queue_load(&self) -> u32 {
        let Level { writes, staged, cycles } = queue(self.main).level;
        let by_space = (100 * writes / MAX_WRITES).max(100 * staged / STAGING_HALFWORDS);
        (100 * cycles / BUDGET).max(by_space as u32)
    }
}
