//! Writes the page that is on show to OAM: its top in VBlank, and the rest from a line event.

#[cfg(target_os = "none")]
use core::mem::offset_of;

use super::super::entry::{DEPTH_SHIFT, Entry, HIDDEN};
use super::super::list::{SPRITES, list};
#[cfg(target_os = "none")]
use super::page::Burst;
use super::page::{GROUP, MOST_GROUPS, Page};
use crate::hw::mmio::{self, OBJ_ATTR0};
use crate::rt::irq::{Atomic, LINES_PER_FRAME, LineEvent, Turn, VBLANK_LINE};
use crate::rt::{Main, State};
use crate::video::commit::{self, Stage};

/// What a record's offset counts from.
const SLOTS: usize = OBJ_ATTR0.index(0).as_usize() - size_of::<Entry>();

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("burst.s"),
    next = sym NEXT,
    staged = sym STAGED,
    line = const offset_of!(Burst, line),
    deadline = const offset_of!(Burst, deadline),
    groups = const offset_of!(Burst, groups),
    records = const offset_of!(Burst, records),
    burst_size = const size_of::<Burst>(),
    SLOTS = const SLOTS,
    IO = const mmio::IO,
    DISPSTAT = const mmio::offset(mmio::DISPSTAT),
    VCOUNT = const mmio::offset(mmio::VCOUNT),
    IN_HBLANK = const mmio::IN_HBLANK,
);

crate::hw::asm_routines! {
    fn write_next_burst(line: u32) -> u32 = "__vblank_multiplex_burst";
}

static EVENT: LineEvent = LineEvent::new(Turn::HBlank, write_next_burst);
/// The address of the burst that comes next.
static NEXT: Atomic<usize> = Atomic::new(0);
/// A burst's records. From EWRAM, under half as many would fit an HBlank.
#[cfg_attr(not(target_os = "none"), allow(dead_code))]
static STAGED: State<[Entry; MOST_GROUPS * GROUP]> = State::new([Entry::ZERO; _]);

#[crate::ewram(zeroed)]
static PAGES: [State<Page>; 2] = [const { State::new(Page::EMPTY) }; 2];
/// Whether the second page is the one that is on show, or was last.
static IS_SECOND_SHOWN: Atomic<bool> = Atomic::new(false);
static IS_PLANNED: Atomic<bool> = Atomic::new(false);

/// # Safety
///
/// Only for the main program, and only one at a time.
pub(super) unsafe fn hidden_page() -> &'static mut Page {
    // SAFETY: interrupts read only the other page, until the commit that the main program asks for.
    unsafe { PAGES[usize::from(!IS_SECOND_SHOWN.get())].get() }
}

#[inline(always)]
fn latest_page() -> &'static Page {
    // SAFETY: it does not change until it has been hidden.
    unsafe { &*PAGES[IS_SECOND_SHOWN.get() as usize].as_ptr() }
}

pub(super) fn shown_page() -> Option<&'static Page> {
    commit::is_enabled(Stage::StartMultiplexing).then(latest_page)
}

/// Has this commit show the hidden page.
pub(super) fn show_next(_: Main) {
    IS_PLANNED.set(true);
    commit::enable(Stage::MultiplexedSprites, flip);
}

fn flip(main: Main) {
    if IS_PLANNED.get() {
        IS_PLANNED.set(false);
        IS_SECOND_SHOWN.set(!IS_SECOND_SHOWN.get());
        list(main).take_back_oam();
        commit::enable_rearm(Stage::StartMultiplexing, start);
    } else {
        EVENT.cancel();
        commit::disable(Stage::StartMultiplexing);
        commit::disable(Stage::MultiplexedSprites);
    }
}

/// # Safety
///
/// Only for the commit, after `flip`.
unsafe extern "C" fn start() {
    let page = latest_page();
    // A VBlank that was held up until the picture has begun must not tear it.
    if (VBLANK_LINE..LINES_PER_FRAME - 2).contains(&u32::from(mmio::VCOUNT.read())) {
        let (records, len) = page.top_records();
        // SAFETY: the page has that many.
        unsafe { write_top(records, len) };
    }
    NEXT.set(page.bursts.as_ptr().expose_provenance());
    EVENT.schedule(page.bursts[0].line.into());
}

/// Hides every slot, and writes `len` records. No write touches a matrix.
#[crate::iwram]
unsafe fn write_top(mut record: *const Entry, len: usize) {
    let end = record.wrapping_add(len);
    // SAFETY: OAM has 128 entries, and each record names one of them.
    unsafe {
        let mut slot = (SLOTS as *mut Entry).wrapping_add(1);
        while slot != (SLOTS as *mut Entry).wrapping_add(1 + SPRITES) {
            (&raw mut (*slot).geometry).write_volatile(HIDDEN);
            (&raw mut (*slot.add(1)).geometry).write_volatile(HIDDEN);
            slot = slot.wrapping_add(2);
        }
        while record != end {
            let Entry { geometry, look } = *record;
            let slot = (SLOTS + (look >> DEPTH_SHIFT) as usize) as *mut Entry;
            (&raw mut (*slot).geometry).write_volatile(geometry);
            (&raw mut (*slot).look).cast::<u16>().write_volatile(look as u16);
            record = record.add(1);
        }
    }
}
