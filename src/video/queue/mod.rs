//! The draw queue: changes to visible VRAM, held until the commit.
//!
//! Each change is a list of [`Write`]s. Data that does not last until the commit is *staged*:
//! copied into a buffer that the queue owns. The queue adds up the [`Load`] of its contents, and
//! refuses what it has no room for or VBlank no time for. While the display is blank, writes go
//! straight through.

mod error;
mod load;
mod write;

use core::cell::{RefCell, RefMut};
use core::ops::Range;

pub use error::QueueFull;
use load::{BUDGET, MAX_WRITES};
pub(crate) use load::{Load, STAGING_HALFWORDS};
use write::perform;
pub(crate) use write::{Area, Source, Write, store_byte};

use super::Display;
use super::commit::{self, FRAMES, Stage};
use crate::hw::block::{copy_halfwords, copy_words};
use crate::rt::{Main, MainOnly};

/// The writes past the limit that only [`wipe`] may use.
const SPARE_WRITES: usize = 8;

#[repr(C, align(4))]
pub(crate) struct Queue {
    load: Load,
    /// The display is blank, so each write is performed as it comes.
    direct: bool,
    writes: [Write; MAX_WRITES + SPARE_WRITES],
    /// The data of the staged writes, in their order. Each starts on a word.
    staging: [u16; STAGING_HALFWORDS],
}

#[crate::ewram(zeroed)]
static QUEUE: MainOnly<RefCell<Queue>> = MainOnly::new(RefCell::new(Queue {
    load: Load::NONE,
    direct: false,
    writes: [Write::NONE; _],
    staging: [0; _],
}));

#[inline(always)]
fn queue(main: Main) -> RefMut<'static, Queue> {
    QUEUE.get(main).borrow_mut()
}

/// How many commits there have been, and whether the display is blank: what tells a caller which
/// VRAM it may write without the queue.
#[inline(always)]
pub(crate) fn screen(main: Main) -> (u32, bool) {
    (FRAMES.log.get(main).commits.get(), commit::is_blank(main))
}

/// Queues all of the writes that `add` makes or, if it fails, none.
#[inline]
pub(crate) fn write<E>(main: Main, add: impl FnOnce(&mut Queue) -> Result<(), E>) -> Result<(), E> {
    let mut queue = queue(main);
    let before = queue.load;
    queue.direct = commit::is_blank(main);
    let result = add(&mut queue);
    if result.is_err() {
        queue.load = before;
    } else if !queue.direct {
        queue.announce();
    }
    result
}

/// What the queue holds.
pub(crate) fn load(main: Main) -> Load {
    queue(main).load
}

/// What the queue would hold after [`take_back`] of the same addresses.
pub(crate) fn load_without(main: Main, addresses: Range<usize>) -> Load {
    let queue = queue(main);
    let kept = queue.pending().iter().filter(|write| !addresses.contains(&write.address()));
    kept.fold(Load::NONE, |sum, write| sum + write.load())
}

/// Forgets the writes that start at one of `addresses`, for a caller that replaces all that they
/// would have changed. Their room and their time are free again. It tells whether there were any.
pub(crate) fn take_back(main: Main, addresses: Range<usize>) -> bool {
    let mut queue = queue(main);
    if !queue.pending().iter().any(|write| addresses.contains(&write.address())) {
        return false;
    }
    let mut kept = Load::NONE;
    for index in 0..queue.load.writes {
        let mut write = queue.writes[index];
        if addresses.contains(&write.address()) {
            continue;
        }
        let load = write.load();
        if let Some(from) = write.staged_data() {
            let to = queue.staging[kept.staged..].as_mut_ptr();
            if to != from {
                // SAFETY: both lie in the staging buffer, on words. The data moves down, which is
                // the overlap that this routine allows.
                unsafe { copy_words(to.cast(), from.cast(), load.staged / 2) };
                write.move_staged_data(to);
            }
        }
        queue.writes[kept.writes] = write;
        kept = kept + load;
    }
    queue.load = kept;
    queue.announce();
    true
}

/// Fills `area` with `word`, and leaves room in the queue for a change that takes `then`.
///
/// It cannot fail: if VBlank has no time left for both, the area is filled at once, which shows up
/// to a frame early.
///
/// # Safety
///
/// The area must be whole words of VRAM. No queued write may change it: see [`take_back`].
pub(crate) unsafe fn wipe(main: Main, area: Area, word: u32, then: Load) {
    let mut queue = queue(main);
    let write = Write::new(area, Source::Fill(word));
    let load = queue.load + write.load();
    let total = load + then;
    let spare = if then.is_none() { SPARE_WRITES } else { 0 };
    if commit::is_blank(main) || total.cycles > BUDGET || total.writes > MAX_WRITES + spare {
        // SAFETY: the caller vouches for the area.
        return unsafe { write.perform() };
    }
    queue.writes[load.writes - 1] = write;
    queue.load = load;
    queue.announce();
}

/// Reads `area` as it will be after the next commit.
///
/// # Safety
///
/// The area must lie in VRAM, outside any affine map, and `to` have room for it.
pub(crate) unsafe fn read_ahead(main: Main, area: Area, to: *mut u16) {
    // SAFETY: the caller vouches for it.
    unsafe { queue(main).read_ahead(area, to, area.width.into()) }
}

/// Passes each cell of `area` through `change`, whatever the queue holds.
///
/// If there is no room for that, VRAM changes at once and shows up to a frame early, and the cells
/// that are waiting to be written to `map` change with it.
///
/// # Safety
///
/// The area must lie in `map`, which is the addresses of a regular background's map.
pub(crate) unsafe fn change_cells(
    main: Main,
    map: Range<usize>,
    area: Area,
    change: impl Fn(u16) -> u16,
) {
    let change_all = |cells: *mut u16, count: usize| {
        for index in 0..count {
            // SAFETY: each use below gives cells that may be read and written.
            unsafe { cells.add(index).write_volatile(change(cells.add(index).read_volatile())) };
        }
    };
    // SAFETY: the caller vouches for the area.
    let queued = write(main, |queue| unsafe {
        queue.stage_over(area, |cells| change_all(cells.as_mut_ptr(), cells.len()))
    });
    if queued.is_ok() {
        return;
    }
    area.row_addresses().for_each(|row| change_all(row as *mut u16, area.width.into()));
    for write in queue(main).pending().iter().filter(|write| map.contains(&write.address())) {
        if let Some(cells) = write.staged_data() {
            change_all(cells, write.load().staged);
        }
    }
}

impl Queue {
    fn pending(&self) -> &[Write] {
        &self.writes[..self.load.writes]
    }

    /// Tells the commit that there is work, and how long it will take.
    #[inline(always)]
    fn announce(&self) {
        // 1,130 of a line's 1,232 cycles; the difference is left for the game's HBlank handler.
        FRAMES.queue_lines.set(((self.load.cycles * 29) >> 15) as u16);
        commit::enable(Stage::Queue, flush);
    }

    /// Writes what `fill` puts in a buffer of the area's size, which is at most
    /// [`STAGING_HALFWORDS`] and starts on a word.
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM.
    #[inline(always)]
    pub unsafe fn stage(
        &mut self,
        area: Area,
        fill: impl FnOnce(&mut [u16]),
    ) -> Result<(), QueueFull> {
        let start = self.load.staged;
        let Some(buffer) = self.staging.get_mut(start..start + area.len()) else {
            return Err(QueueFull::of(Load::staged(area)));
        };
        fill(buffer);
        let source = Source::Staged(buffer.as_mut_ptr());
        // SAFETY: the staged part stays as it is until the queue has been emptied.
        unsafe { self.push(area, source) }
    }

    /// Writes a copy of `words`, of which the area takes all.
    ///
    /// # Safety
    ///
    /// The area must be whole words of VRAM, with a stride of whole words, and `words` be readable.
    #[inline(always)]
    pub unsafe fn stage_words(&mut self, area: Area, words: *const u32) -> Result<(), QueueFull> {
        // SAFETY: the caller vouches for both, and the buffer starts on a word.
        unsafe {
            // Told that it is whole words, the compiler drops the code for other areas.
            let area = Area {
                address: area.address & !3,
                width: area.width & !1,
                stride: area.stride & !3,
                bytes: false,
                ..area
            };
            self.stage(area, |buffer| {
                copy_words(buffer.as_mut_ptr().cast(), words, buffer.len() / 2)
            })
        }
    }

    /// As [`stage`](Self::stage), with the buffer holding what VRAM will have there once the
    /// earlier writes are done.
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM, outside any affine map.
    #[inline]
    unsafe fn stage_over(
        &mut self,
        area: Area,
        fill: impl FnOnce(&mut [u16]),
    ) -> Result<(), QueueFull> {
        let start = self.load.staged;
        let buffer =
            self.staging.get_mut(start..start + area.len()).ok_or(QueueFull::NOW)?.as_mut_ptr();
        // SAFETY: the caller vouches for the area, and no queued write uses this part of the
        // buffer.
        unsafe {
            self.read_ahead(area, buffer, area.width.into());
            self.stage(area, fill)
        }
    }

    /// Writes `words` at `address`, without a copy in between.
    ///
    /// # Safety
    ///
    /// They must fit in VRAM there, and `address` be a multiple of 4.
    #[inline]
    pub unsafe fn refer(&mut self, address: usize, words: &'static [u32]) -> Result<(), QueueFull> {
        let area = Area::run(address, 2 * words.len());
        // SAFETY: the words never change.
        unsafe { self.push(area, Source::Static(words.as_ptr().cast())) }
    }

    /// Writes `source` to `area`.
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM, and the source stay as it is until the next commit.
    #[inline(always)]
    pub unsafe fn push(&mut self, area: Area, source: Source) -> Result<(), QueueFull> {
        // SAFETY: the caller vouches for it.
        unsafe { self.add(&Write::new(area, source), Load::of(area, source)) }
    }

    /// # Safety
    ///
    /// As [`push`](Self::push).
    #[inline(always)]
    unsafe fn add(&mut self, write: &Write, load: Load) -> Result<(), QueueFull> {
        if self.direct {
            // SAFETY: the caller vouches for it.
            unsafe { write.perform() };
            return Ok(());
        }
        let before = self.load;
        let after = before + load;
        if before.writes >= MAX_WRITES || after.cycles > BUDGET {
            return Err(QueueFull::of(load));
        }
        self.writes[before.writes] = *write;
        self.load = after;
        Ok(())
    }

    /// Reads `area` as it will be once the queued writes are done, into rows that are `stride`
    /// halfwords apart.
    ///
    /// # Safety
    ///
    /// The area must lie in VRAM, outside any affine map, and `to` have room for it.
    #[inline(never)]
    pub unsafe fn read_ahead(&self, area: Area, to: *mut u16, stride: usize) {
        let width = usize::from(area.width);
        let rows = || (0..).map(|row| to.wrapping_add(row * stride)).zip(area.row_addresses());
        for (copy, address) in rows() {
            // SAFETY: the caller vouches for both.
            unsafe { copy_halfwords(copy, address as _, width) };
        }
        for write in self.pending().iter().filter(|write| write.may_meet(area)) {
            for (copy, address) in rows() {
                // SAFETY: whoever queued the write vouched for its source.
                unsafe { write.preview(address, core::ptr::slice_from_raw_parts_mut(copy, width)) };
            }
        }
    }
}

fn flush(main: Main) {
    let mut queue = queue(main);
    // SAFETY: whoever queued each write vouched for it.
    unsafe { perform(queue.writes.as_ptr(), queue.load.writes) };
    queue.load = Load::NONE;
    FRAMES.queue_lines.set(0);
    commit::disable(Stage::Queue);
}

impl Display {
    /// How full the draw queue is, in percent of the nearest of its limits: 56,000 cycles, 256
    /// writes, and 8 KiB of data that is not in ROM.
    #[must_use]
    pub fn queue_load(&self) -> u32 {
        queue(self.main).load.percent()
    }
}
