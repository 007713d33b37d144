//! What happens to the list between the last draw and VBlank.
//!
//! Each step is a function pointer that its feature sets, so a game links only those that it uses.

use core::cell::Cell;

use super::draw::{Draw, Outcome, Place};
use super::entry::{DEPTH, Entry, PRIORITY};
use super::list::{List, SERIAL_STEP, Uses, list};
use super::{overflow, sort};
use crate::rt::{Main, MainOnly};
use crate::video::Display;
use crate::video::commit::{self, Stage};

type Step = Cell<Option<fn(&List)>>;
type ReadBack = fn(Main) -> Option<&'static [Cell<Entry>]>;
type Retry = fn(&Draw<'_>, Place) -> Outcome;

/// The steps in their order. Each runs once after it is set.
pub(super) struct Steps {
    /// Adds the sprites that are kept from an earlier frame.
    pub keep: Step,
    /// Leaves no more entries than OAM holds.
    pub thin: Step,
    /// Puts them in order, from the front.
    pub sort: Step,
    /// Not a step: tries a draw again that found the list full. It stays set.
    pub retry: Cell<Option<Retry>>,
    /// Nor is this: gives the entries on screen, if OAM does not hold them all.
    pub read_back: Cell<Option<ReadBack>>,
    /// A frame's serial, and how many of its entries were left out.
    left_out: Cell<(u32, usize)>,
}

#[crate::ewram(zeroed)]
static STEPS: MainOnly<Steps> = MainOnly::new(Steps {
    keep: Cell::new(None),
    thin: Cell::new(None),
    sort: Cell::new(None),
    retry: Cell::new(None),
    read_back: Cell::new(None),
    left_out: Cell::new((0, 0)),
});

#[inline(always)]
pub(super) fn steps(main: Main) -> &'static Steps {
    STEPS.get(main)
}

/// Has the next commit run `run` as this step.
#[inline(always)]
pub(super) fn ask(step: &Step, run: fn(&List)) {
    step.set(Some(run));
    commit::enable(Stage::ArrangeSprites, arrange);
}

/// What sets the commit up for a draw that `uses` this. That is a constant wherever this is
/// inlined, so only one of these is linked for it.
#[inline(always)]
pub(super) fn preparation(uses: Uses) -> fn(&List) {
    let is_ordered = uses.contains(Uses::DEPTH) || uses.contains(Uses::PRIORITY);
    match (is_ordered, uses.contains(Uses::IMPORTANCE)) {
        (false, false) => |_| (),
        (true, false) => ask_to_sort,
        (false, true) => |list| overflow::allow(list.main()),
        (true, true) => |list| {
            ask_to_sort(list);
            overflow::allow(list.main());
        },
    }
}

pub(super) fn ask_to_sort(list: &List) {
    ask(&steps(list.main()).sort, sort_and_look_ahead);
}

fn sort_and_look_ahead(list: &List) {
    let entries = list.entries();
    sort::sort(entries, list.uses.get());
    // Setting up again would send the next frame's first draw the long way round. What shows no
    // sign of use at either end of the sorted list is dropped, so that it costs nothing for long.
    let [first, .., last] = entries else { return };
    let looks = first.get().look | last.get().look;
    let if_set = |bits: u32, uses| if looks & bits != 0 { uses } else { Uses::NOTHING };
    if looks & (DEPTH | PRIORITY) != 0 {
        list.lasting_uses.set(if_set(DEPTH, Uses::DEPTH).with(if_set(PRIORITY, Uses::PRIORITY)));
        ask(&steps(list.main()).sort, sort_and_look_ahead);
    }
}

/// Counts `entries` of the next frame as drawn and not shown.
pub(super) fn leave_out(list: &List, entries: usize) {
    let left_out = &steps(list.main()).left_out;
    let (serial, earlier) = left_out.get();
    let earlier = if serial == list.serial.get() { earlier } else { 0 };
    left_out.set((list.serial.get(), earlier + entries));
}

fn arrange(main: Main) {
    commit::disable(Stage::ArrangeSprites);
    let steps = steps(main);
    for step in [&steps.keep, &steps.thin, &steps.sort] {
        if let Some(run) = step.take() {
            run(list(main));
        }
    }
}

impl Display {
    /// How many hardware sprites the latest commit left out, although their draws succeeded.
    ///
    /// They waited their turn to [flicker](Self::set_flicker), gave way to a
    /// [pinned](super::Placed::pinned) sprite, or could not be
    /// [multiplexed](Self::set_multiplexing). [Expendable](super::Placed::expendable) ones do not
    /// count.
    #[must_use]
    pub fn dropped_sprites(&self) -> usize {
        let (serial, entries) = steps(self.main).left_out.get();
        let is_latest = serial.wrapping_add(SERIAL_STEP) == list(self.main).serial.get();
        if is_latest { entries } else { 0 }
    }
}
