//! Chooses the 128 entries that show, of a list that has more.
//!
//! Pinned entries come first and expendable ones last. Of the importance that does not fit whole,
//! a run of entries shows: the first drawn or, with flicker, the run after the last frame's. A run
//! starts and ends between pictures.

use core::cell::Cell;
use core::ops::Range;

use super::arrange;
use super::entry::{CONTINUES, EXPENDABLE, Entry, PINNED};
use super::list::{List, SPRITES};
use super::overflow::{self, overflow};
use crate::hw::block::copy_words;
use crate::rt::MainOnly;

/// How many entries there are.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub all: usize,
    pub pinned: usize,
    pub expendable: usize,
}

impl Tally {
    pub const NONE: Self = Self { all: 0, pinned: 0, expendable: 0 };
}

/// Orders the importance in some tags: 0 is expendable, 1 ordinary and 2 pinned.
#[inline(always)]
const fn rank(tags: u32) -> u32 {
    1 + (tags & PINNED != 0) as u32 - (tags & EXPENDABLE != 0) as u32
}

/// Adds the entries past the first `tally.all` to it.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.choose_count"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(super) fn count(list: &List, tally: &mut Tally) {
    let entries = list.entries();
    let Tally { mut all, mut pinned, mut expendable } = *tally;
    while all < entries.len() {
        let tags = list.tags(all, entries[all].get());
        pinned = pinned.wrapping_add((tags & PINNED != 0) as usize);
        expendable = expendable.wrapping_add((tags & EXPENDABLE != 0) as usize);
        all += 1;
    }
    *tally = Tally { all, pinned, expendable };
}

/// Leaves the chosen entries in the list's own buffer, in the order in which they were drawn.
pub(super) fn thin(list: &List) {
    /// Where the next frame's run starts.
    #[crate::ewram(zeroed)]
    static TURN: MainOnly<Cell<usize>> = MainOnly::new(Cell::new(0));

    let entries = list.entries();
    if entries.len() <= SPRITES {
        return;
    }
    let tally = overflow::tally(list);
    let needed = tally.all - tally.expendable;
    let (contested, room) = if tally.pinned > SPRITES {
        (rank(PINNED), SPRITES)
    } else if needed > SPRITES {
        (rank(0), SPRITES - tally.pinned)
    } else {
        (rank(EXPENDABLE), SPRITES - needed)
    };
    let is_mixed = tally.pinned + tally.expendable != 0;

    let continues = |index: usize| {
        entries.get(index).is_some_and(|entry| list.tags(index, entry.get()) & CONTINUES != 0)
    };
    let turn = TURN.get(list.main());
    let mut start = if overflow(list.main()).flicker.get() { turn.get() } else { 0 };
    while continues(start) {
        start += 1;
    }
    if start >= entries.len() {
        start = 0;
    }
    // `end` counts on past the last entry where the run wraps around.
    let mut end = if is_mixed { end_of_run(list, start, contested, room) } else { start + room };
    let wrapped = |index| if index >= entries.len() { index - entries.len() } else { index };
    while continues(wrapped(end)) {
        end -= 1;
    }
    // A picture that is too large for the room must not hold up the others for ever.
    turn.set(if end == start { start + 1 } else { wrapped(end) });

    let mut chosen = 0;
    let mut take = |range: Range<usize>, is_in_run: bool| {
        let to = &list.own_buffer()[chosen..];
        if is_mixed {
            chosen += copy_from_rank(list, range, contested + u32::from(!is_in_run), to);
        } else if is_in_run {
            let from = &entries[range];
            let to = &to[..from.len()];
            // SAFETY: both are that many cells, in different buffers.
            unsafe { copy_words(to.as_ptr() as _, from.as_ptr().cast(), 2 * from.len()) };
            chosen += from.len();
        }
    };
    let wrapped_end = end.saturating_sub(entries.len());
    let end = end.min(entries.len());
    take(0..wrapped_end, true);
    take(wrapped_end..start, false);
    take(start..end, true);
    take(end..entries.len(), false);
    if contested != rank(EXPENDABLE) {
        arrange::leave_out(list, needed - chosen);
    }
    list.place_in(list.own_buffer(), chosen, 0, 0);
}

/// The place of the first entry of rank `contested` that has `room` such before it, from `start` on
/// and around. There must be one.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.choose_run"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn end_of_run(list: &List, start: usize, contested: u32, mut room: usize) -> usize {
    let entries = list.entries();
    let mut index = start;
    loop {
        if index >= entries.len() {
            index = 0;
        } else if rank(list.tags(index, entries[index].get())) != contested {
            index += 1;
        } else if room > 0 {
            room -= 1;
            index += 1;
        } else {
            return if index < start { index.wrapping_add(entries.len()) } else { index };
        }
    }
}

/// Copies the entries of `range` that have at least this rank, and returns how many they were.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.choose_copy"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn copy_from_rank(list: &List, range: Range<usize>, least: u32, to: &[Cell<Entry>]) -> usize {
    let entries = list.entries();
    let end = if range.end < entries.len() { range.end } else { entries.len() };
    let mut index = range.start;
    let mut copied = 0;
    while index < end && copied < to.len() {
        let entry = entries[index].get();
        if rank(list.tags(index, entry)) >= least {
            to[copied].set(entry);
            copied += 1;
        }
        index += 1;
    }
    copied
}
