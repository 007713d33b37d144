//! Line events: routines that run at the start of a line, all from the one VCount interrupt.
//!
//! Any part of the SDK can have a [`LineEvent`]. The events form one list, sorted by their
//! [`Turn`] within a line. Each names only its next line, so a part with many lines keeps those in
//! its own order and returns them one by one.
//!
//! The interrupt is aimed at the nearest line. When it comes, it runs the events of that line and
//! aims at the nearest again. If that line has begun already, as after a long critical section, it
//! is served at once, so events are late but neither lost nor out of order.

use super::dispatch::{Handler, dispatcher};
use super::{Atomic, Interrupt, masked};

/// The lines of a frame, those of VBlank included.
pub(crate) const LINES_PER_FRAME: u32 = 228;
/// The first line of VBlank.
pub(crate) const VBLANK_LINE: u32 = 160;
/// What an event that is not scheduled has for its line.
pub(crate) const NO_LINE: u32 = 0x1FF;

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("line_events.s"),
    list = sym LIST,
    first = const core::mem::offset_of!(List, first),
    follow_up = const core::mem::offset_of!(List, follow_up),
    next = const core::mem::offset_of!(LineEvent, next),
    routine = const core::mem::offset_of!(LineEvent, routine),
    line = const core::mem::offset_of!(LineEvent, line),
    hblank_entry = const core::mem::offset_of!(super::Dispatcher, hblank_entry),
    LINES = const LINES_PER_FRAME,
    IO = const crate::hw::mmio::IO,
    IE = const crate::hw::mmio::offset(crate::hw::mmio::IE),
    IF = const crate::hw::mmio::offset(crate::hw::mmio::IF),
    IME = const crate::hw::mmio::offset(crate::hw::mmio::IME),
    DISPSTAT = const crate::hw::mmio::offset(crate::hw::mmio::DISPSTAT),
    VCOUNT = const crate::hw::mmio::offset(crate::hw::mmio::VCOUNT),
    ENABLE = const Interrupt::VCount.bit() << super::dispatch::TO_DISPSTAT,
    VCOUNT_BIT = const Interrupt::VCount.bit(),
    HBLANK_BIT = const Interrupt::HBlank.bit(),
    MASKED = const super::dispatch::mode::MASKED,
    SYSTEM_MASKED = const super::dispatch::mode::SYSTEM_MASKED,
    IRQ_MASKED = const super::dispatch::mode::IRQ_MASKED,
);

crate::hw::asm_routines! {
    fn serve_list() = "__vblank_line_events";
    fn aim(line: u32) = "__vblank_line_events_aim";
}

/// Does an event's work for the line that it is given, and returns its next line or [`NO_LINE`].
/// The same line again means in the next frame.
///
/// It runs on the main stack with every interrupt masked, so it must be over before HBlank, some
/// 800 cycles on. Or else it waits for HBlank, makes its writes, and calls `__vblank_irq_hblank_now`.
pub(crate) type Routine = unsafe extern "C" fn(line: u32) -> u32;

/// The order of the events that share a line.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Turn {
    /// The routine returns at once.
    LineStart,
    /// The routine waits for HBlank.
    HBlank,
}

/// A routine, and the line at whose start it runs next. It goes in a `static`.
#[repr(C)]
pub(crate) struct LineEvent {
    next: Link,
    routine: Routine,
    line: Atomic<u16>,
    turn: Turn,
    is_listed: Atomic<bool>,
}

type Link = Atomic<Option<&'static LineEvent>>;

#[repr(C)]
struct List {
    /// An event joins once, and never leaves.
    first: Link,
    follow_up: Atomic<Option<Handler>>,
}

static LIST: List = List { first: Atomic::new(None), follow_up: Atomic::new(None) };

impl LineEvent {
    pub const fn new(turn: Turn, routine: Routine) -> Self {
        let line = Atomic::new(NO_LINE as u16);
        Self { next: Atomic::new(None), routine, line, turn, is_listed: Atomic::new(false) }
    }

    /// Has it run when `line`, 0 to 227, next begins, and not when it was to. [`NO_LINE`] cancels it.
    pub fn schedule(&'static self, line: u32) {
        self.line.set(line as u16);
        if line != NO_LINE {
            self.prepare();
            // SAFETY: it only changes the line in DISPSTAT, and the list is there to be served.
            unsafe { aim(line) };
        }
    }

    /// Puts it in the list, which otherwise makes its first `schedule` slower than the rest.
    #[inline(always)]
    pub fn prepare(&'static self) {
        if !self.is_listed.get() {
            self.join();
        }
    }

    #[inline(always)]
    pub fn cancel(&self) {
        self.line.set(NO_LINE as u16);
    }

    #[inline(always)]
    pub fn is_scheduled(&self) -> bool {
        self.line.get() != NO_LINE as u16
    }

    #[cold]
    fn join(&'static self) {
        let mut link = &LIST.first;
        // A handler may add an event meanwhile, this one too, so each step looks and acts masked.
        while let Some(earlier) = masked(|| self.join_at(link)) {
            link = &earlier.next;
        }
        dispatcher().vcount_entry.set(serve_list);
        dispatcher().want_for_sdk(0, Interrupt::VCount.bit());
        self.is_listed.set(true);
    }

    /// Puts it at `link`, unless it is there or has to go behind the event that is, which it returns.
    #[inline(always)]
    fn join_at(&'static self, link: &Link) -> Option<&'static Self> {
        match link.get() {
            Some(other) if core::ptr::eq(other, self) => None,
            Some(other) if other.turn <= self.turn => Some(other),
            later => {
                self.next.set(later);
                link.set(Some(self));
                None
            }
        }
    }
}

/// For a routine: has `handler` called once the line's events are over, with the display's
/// interrupts let in and the peripherals kept out.
#[inline(always)]
pub(super) fn follow_up(handler: Handler) {
    LIST.follow_up.set(Some(handler));
}
