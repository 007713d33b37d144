//! Grading and fading the colours that per-line effects write.
//!
//! The engine shows a table's pages as they are, so the changed colours go in the pages, and the
//! game's own are kept aside in a *slot*. An edit starts from those. A table is worked out again
//! only when it is edited or its [`Look`] changes.

use core::cell::{Cell, UnsafeCell};
use core::ptr::NonNull;

use super::LINES;
use super::budget::MAX_EFFECTS;
use super::table::{Table, tables};
use super::target::PALETTE;
use crate::hw::block::copy_words;
use crate::rt::{Main, MainOnly};
use crate::video::Display;
use crate::video::commit::{self, Stage};
use crate::video::palette::Look;

const WORDS: usize = LINES / 2;

struct Slot {
    /// Whose colours it holds.
    table: Cell<Option<&'static Table>>,
    /// What they show under.
    look: Cell<Look>,
    original: UnsafeCell<[u32; WORDS]>,
}

#[crate::ewram(zeroed)]
static SLOTS: MainOnly<[Slot; MAX_EFFECTS]> = MainOnly::new(
    [const {
        Slot {
            table: Cell::new(None),
            look: Cell::new(Look::PLAIN),
            original: UnsafeCell::new([0; _]),
        }
    }; _],
);

/// Slots are taken from the first on, and none past this many ever has been.
#[crate::ewram(zeroed)]
static SLOTS_USED: MainOnly<Cell<usize>> = MainOnly::new(Cell::new(0));

impl Display {
    /// Has [`fade`](Self::fade) also cover the colours that raster effects write, or not. At first
    /// it does not.
    pub fn set_raster_fading(&mut self, on: bool) {
        Look::include_fade(self.main, on);
        follow_looks();
    }
}

/// Has the commits keep colour tables under their looks, until there are none.
pub(in crate::video) fn follow_looks() {
    commit::enable(Stage::GradeLines, prepare);
}

/// The game's own colours for `table`, if those in its pages are graded or faded.
#[inline(always)]
pub(super) fn original(main: Main, table: &Table) -> Option<NonNull<u32>> {
    // The compiler can tell when a game never takes a slot, and then links no copy from one.
    table.original.get().filter(|_| SLOTS_USED.get(main).get() != 0)
}

/// The look of a table that is in the list.
fn look_of(main: Main, table: &Table) -> Look {
    match table.target.get().checked_sub(PALETTE) {
        Some(offset) if table.bytes() == 2 => Look::of(main, offset / 2),
        _ => Look::PLAIN,
    }
}

fn prepare(main: Main) {
    let slots = SLOTS.get(main);
    let mut is_settled = true;
    let used = SLOTS_USED.get(main);
    for slot in slots.iter().take(used.get()) {
        let Some(table) = slot.table.get() else { continue };
        let is_listed = tables(main).any(|listed| core::ptr::eq(listed, table));
        let look = if is_listed { look_of(main, table) } else { Look::PLAIN };
        if table.is_lent.get() {
            is_settled = false;
        } else if table.edited.get() || look != slot.look.get() {
            slot.show(main, table, look);
        }
    }
    for table in tables(main).filter(|table| table.original.get().is_none() && !table.is_lent.get())
    {
        let look = look_of(main, table);
        if look != Look::PLAIN
            && let Some(free) = slots.iter().position(|slot| slot.table.get().is_none())
        {
            let slot = &slots[free];
            used.update(|used| used.max(free + 1));
            // SAFETY: a page of colours and a slot are equally long, and the game has neither.
            unsafe { copy_words(slot.original.get().cast(), table.newest() as _, WORDS) };
            table.edited.set(false);
            slot.show(main, table, look);
        }
    }
    if is_settled && !Look::any(main) {
        commit::disable(Stage::GradeLines);
    }
}

impl Slot {
    /// Makes the back page the game's colours under `look`. A plain look frees the slot.
    fn show(&self, main: Main, table: &'static Table, look: Look) {
        let original = self.original.get().cast::<u32>();
        let page = table.back.get() as *mut u32;
        // SAFETY: both hold a colour for each line and start on a word. The page is off screen,
        // and not lent to the game.
        unsafe {
            if table.edited.replace(true) {
                copy_words(original, page, WORDS);
            }
            look.copy(main, page.cast(), original.cast(), LINES);
        }
        let is_kept = look != Look::PLAIN;
        self.look.set(look);
        self.table.set(is_kept.then_some(table));
        table.original.set(NonNull::new(original).filter(|_| is_kept));
    }
}
