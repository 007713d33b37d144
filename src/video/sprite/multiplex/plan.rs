//! Gives each sprite of a frame a slot.
//!
//! Sprites are taken from the front. Each gets the lowest slot that is free in all of its bands, and
//! that is higher than those of the earlier sprites which it may overlap, since the hardware shows
//! the lower slot in front. Two may overlap if they share a line and a column of 16 pixels.

use core::cell::Cell;
use core::mem::{MaybeUninit, offset_of};

use super::super::entry::{DEPTH, EXPENDABLE, Entry, PINNED, PRIORITY, TAG_SHIFT};
use super::super::list::{LONGEST, List, SPRITES, Uses};
use super::super::{overflow, sort};
use super::page::{BAND_LINES, BANDS, HBlanks, Page, TOP_BAND};
use super::{LIMIT, weed};
use crate::rt::MainOnly;
use crate::video::raster::LINES;
#[cfg(target_os = "none")]
use crate::video::{HEIGHT, WIDTH, sprite::entry};

/// Sprites are clipped by whole bands, so they reach less than this past the screen.
pub(super) const MARGIN: usize = BAND_LINES;
const COLUMNS: usize = 16;

/// What an entry has for a depth, in place of its record's address, if it has no record.
pub(super) const LEFT_OUT: u32 = 1;
pub(super) const OFF_SCREEN: u32 = 2;

/// The most records of a band that are kept for pinned sprites.
const MOST_RESERVED: usize = 32;

/// The width and height, by an entry's shape and then its size.
const SIZES: [[u8; 4]; 12] = {
    const fn size(width: u8, height: u8) -> [u8; 4] {
        [width, height, 0, 0]
    }
    [
        size(8, 8),
        size(16, 16),
        size(32, 32),
        size(64, 64),
        size(16, 8),
        size(32, 8),
        size(32, 16),
        size(64, 32),
        size(8, 16),
        size(8, 32),
        size(16, 32),
        size(32, 64),
    ]
};

/// A value for each importance, in the order of their tags.
type ByImportance = [u32; 3];
const ORDINARY_INDEX: usize = 0;
const EXPENDABLE_INDEX: usize = (EXPENDABLE >> TAG_SHIFT) as usize;
const PINNED_INDEX: usize = (PINNED >> TAG_SHIFT) as usize;

#[repr(C)]
struct Band {
    next_record: *mut Entry,
    /// Only pinned sprites may go past it, as far as `pinned_end`.
    end: *mut Entry,
    pinned_end: *mut Entry,
    /// For each height in bands, the lowest slot that is worth trying.
    hints: [u8; 16],
    /// Makes the size a power of two.
    _padding: u32,
}

/// What `plan.s` works on. A count of slots is kept times 4, as an offset in `bands_taken`.
#[repr(C)]
pub(super) struct Planner {
    /// For each slot, a bit for each band in which it is taken; and a last that is never taken.
    bands_taken: [u32; SPRITES + 1],
    /// How many slots a sprite may choose from. Ordinary ones leave one for each pinned one to come.
    ceilings: ByImportance,
    /// How many slots have been needed.
    heights: ByImportance,
    left_out: ByImportance,
    /// How many more expendable sprites may be tried.
    expendables: u32,
    /// It is not 0 if a sprite that was left out may be part of a picture.
    pub may_be_broken: u32,
    entries: *const Cell<Entry>,
    affine_tags: *const Cell<u8>,
    next_run: *const Cell<Entry>,
    runs_end: *const Cell<Entry>,
    run_end: *const Cell<Entry>,
    pub sizes: [[u8; 4]; 12],
    /// The band that takes a sprite, by that of its top, from -1.
    band_for: [u8; BANDS + 1],
    bands: [Band; BANDS],
    /// For each line from `-MARGIN`, how many more cycles its sprites take than the last line's.
    pub line_cycles: [i32; MARGIN + LINES + MARGIN + 1],
    /// For each line from `-MARGIN` and each column, the lowest slot that is behind all there.
    floors: [[u8; COLUMNS]; MARGIN + LINES + MARGIN],
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("plan.s"),
    ceilings = const offset_of!(Planner, ceilings),
    heights = const offset_of!(Planner, heights),
    left_out = const offset_of!(Planner, left_out),
    expendables = const offset_of!(Planner, expendables),
    may_be_broken = const offset_of!(Planner, may_be_broken),
    entries = const offset_of!(Planner, entries),
    affine_tags = const offset_of!(Planner, affine_tags),
    next_run = const offset_of!(Planner, next_run),
    runs_end = const offset_of!(Planner, runs_end),
    run_end = const offset_of!(Planner, run_end),
    sizes = const offset_of!(Planner, sizes),
    band_for = const offset_of!(Planner, band_for) + 1,
    line_cycles = const offset_of!(Planner, line_cycles) + 4 * MARGIN,
    floors = const offset_of!(Planner, floors) + COLUMNS * MARGIN,
    next_record = const offset_of!(Planner, bands) + offset_of!(Band, next_record),
    end = const offset_of!(Planner, bands) + offset_of!(Band, end),
    pinned_end = const offset_of!(Planner, bands) + offset_of!(Band, pinned_end),
    hints = const offset_of!(Planner, bands) + offset_of!(Band, hints) - 1,
    band_shift = const size_of::<Band>().ilog2(),
    AFFINE = const entry::AFFINE,
    DOUBLE_SIZE = const entry::DOUBLE_SIZE,
    IMPORTANCE = const entry::IMPORTANCE,
    CONTINUES = const entry::CONTINUES,
    TAG_SHIFT = const TAG_SHIFT,
    EXPENDABLE = const 4 * EXPENDABLE_INDEX,
    PINNED = const 4 * PINNED_INDEX,
    SCAN_CYCLES = const weed::SCAN_CYCLES,
    AFFINE_CYCLES = const weed::AFFINE_CYCLES,
    LEFT_OUT = const LEFT_OUT,
    OFF_SCREEN = const OFF_SCREEN,
    WIDTH = const WIDTH,
    HEIGHT = const HEIGHT,
);
// The assembly also counts on these, in its shifts.
#[cfg(target_os = "none")]
const _: () = assert!(size_of::<Band>().is_power_of_two());
const _: () = assert!(offset_of!(Planner, bands_taken) == 0 && BAND_LINES == 8 && COLUMNS == 16);

#[allow(improper_ctypes)]
mod assembly {
    crate::hw::asm_routines! {
        /// Returns false, with the plan unfinished, if an expendable sprite may have taken the room
        /// of another. It replaces each entry's depth with the low half of its record's end.
        pub fn give_slots(planner: &mut super::Planner) -> bool = "__vblank_multiplex_plan";
    }
}

/// Fills the page from the list, and returns how many entries were left out that are not expendable.
pub(super) fn fill(page: &mut Page, list: &List, reuses_slots: bool) -> usize {
    /// How many slots are kept from expendable sprites, by how the latest frames went.
    #[crate::ewram(zeroed)]
    static WITHHELD: MainOnly<Cell<usize>> = MainOnly::new(Cell::new(0));

    let runs = runs_from_front(list, page.scratch());
    let tally = overflow::tally(list);
    let hblanks = HBlanks::next(list.main());
    let withheld = WITHHELD.get(list.main());
    if !reuses_slots {
        withheld.set(0);
    }
    let mut expendables = LIMIT.saturating_sub(tally.all - tally.expendable);
    let mut storage = MaybeUninit::<Planner>::uninit();
    let planner = loop {
        // SAFETY: it is all integers and pointers.
        let planner = unsafe {
            storage.as_mut_ptr().write_bytes(0, 1);
            storage.assume_init_mut()
        };
        planner.entries = list.entries().as_ptr();
        planner.affine_tags = list.affine_tags().as_ptr();
        planner.next_run = runs.as_ptr_range().start;
        planner.runs_end = runs.as_ptr_range().end;
        planner.expendables = expendables as u32;
        planner.set_ceilings(tally.pinned, withheld.get());
        planner.set_bands(page, &hblanks, tally.pinned, reuses_slots);
        // SAFETY: the runs lie within the entries, and each band's ends within the page.
        if unsafe { assembly::give_slots(planner) } {
            break planner;
        }
        expendables = 0;
        withheld.set((withheld.get() + SPRITES).div_ceil(2));
    };
    // Making way before the others run out of slots spares most frames that second try.
    let needed = planner.heights[ORDINARY_INDEX] as usize / 4;
    match SPRITES - needed {
        ..8 => withheld.set(SPRITES.min(withheld.get() + 4)),
        16.. => withheld.set(withheld.get().saturating_sub(2)),
        _ => {}
    }

    let slots = planner.heights.into_iter().max().unwrap_or(0) / 4;
    let weeded = weed::weed(planner, list, runs, page, slots, reuses_slots);
    let ends = planner.bands.iter().map(|band| band.next_record);
    page.schedule(ends, &hblanks);
    (planner.left_out[ORDINARY_INDEX] + planner.left_out[PINNED_INDEX]) as usize + weeded
}

impl Planner {
    fn set_ceilings(&mut self, pinned: usize, withheld: usize) {
        let unpinned = SPRITES.saturating_sub(pinned);
        self.ceilings[PINNED_INDEX] = 4 * SPRITES as u32;
        self.ceilings[ORDINARY_INDEX] = 4 * unpinned as u32;
        self.ceilings[EXPENDABLE_INDEX] = 4 * unpinned.min(SPRITES - withheld) as u32;
    }

    fn set_bands(&mut self, page: &mut Page, hblanks: &HBlanks, pinned: usize, reuses_slots: bool) {
        self.sizes = SIZES;
        self.band_for = [TOP_BAND as u8; _];
        let reserved = pinned.min(MOST_RESERVED);
        for index in TOP_BAND..BANDS {
            let first = page.first_record(index);
            let band = &mut self.bands[index];
            band.next_record = first;
            if index == TOP_BAND {
                band.end = first.wrapping_add(SPRITES);
            } else if reuses_slots {
                let capacity = hblanks.capacity(index);
                band.end = first.wrapping_add(capacity.saturating_sub(reserved));
                band.pinned_end = first.wrapping_add(capacity);
                self.band_for[index + 1] = index as u8;
            }
        }
    }
}

/// The list as runs of entries that have one priority and depth, from the front. A run is an
/// [`Entry`] with the `look` of those, so that it sorts as they would, and [`span`] for a geometry.
fn runs_from_front(list: &List, scratch: &mut [Entry]) -> &'static [Cell<Entry>] {
    #[crate::ewram(zeroed)]
    static RUNS: MainOnly<[Cell<Entry>; LONGEST]> =
        MainOnly::new([const { Cell::new(Entry::ZERO) }; _]);

    let runs = RUNS.get(list.main());
    let entries = list.entries();
    let uses = list.uses.get();
    if entries.is_empty() {
        return &[];
    } else if !uses.contains(Uses::DEPTH) && !uses.contains(Uses::PRIORITY) {
        runs[0].set(Entry { geometry: (entries.len() as u32) << 16, look: 0 });
        return &runs[..1];
    }
    let runs = &runs[..find_runs(entries, runs)];
    sort::sort_long(runs, scratch, uses);
    runs
}

/// The places of a run's first entry, and of the one after its last.
#[inline(always)]
pub(super) const fn span(run: Entry) -> (usize, usize) {
    (run.geometry as u16 as usize, (run.geometry >> 16) as usize)
}

#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.multiplex_runs"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn find_runs(entries: &[Cell<Entry>], runs: &[Cell<Entry>; LONGEST]) -> usize {
    let mut count = 0;
    let mut start = 0;
    while start < entries.len() && count < LONGEST {
        let look = entries[start].get().look;
        let mut end = start + 1;
        while end < entries.len() && (entries[end].get().look ^ look) & (DEPTH | PRIORITY) == 0 {
            end += 1;
        }
        runs[count].set(Entry { geometry: (end << 16 | start) as u32, look });
        count += 1;
        start = end;
    }
    count
}
