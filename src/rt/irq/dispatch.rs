//! The dispatcher: the routine that the BIOS calls for every interrupt, and its state.
//!
//! It works out the IE register, which chooses the sources that can interrupt, from two words.
//! `wanted` has the sources that the game and the SDK have turned on, and `held` those of the
//! game's that must wait. Nothing holds back the SDK's own, so a lock or a running handler never
//! stops the sound or a raster effect. Whatever interrupts other code leaves `held` as it found it.

use super::{Atomic, Interrupt};
use crate::hw::{barrier, mmio};

/// Values for the processor's status register, for assembly.
#[cfg_attr(not(target_os = "none"), allow(dead_code))]
pub(crate) mod mode {
    /// The bit that keeps every interrupt out.
    pub const MASKED: u32 = 0x80;
    /// The mode of the game and its handlers.
    pub const SYSTEM: u32 = 0x1F;
    pub const SYSTEM_MASKED: u32 = SYSTEM | MASKED;
    /// The mode in which the BIOS calls the dispatcher.
    pub const IRQ_MASKED: u32 = 0x12 | MASKED;
}

/// Every source but the display's three.
pub(super) const PERIPHERALS: u16 = Interrupt::GamePak.bit() * 2 - Interrupt::Timer0.bit();

/// The sources that have ended an IntrWait since it last looked. The BIOS reads it at the top of
/// IWRAM, of which this is a mirror.
pub(super) const BIOS_RECORD: usize = mmio::IO - 8;

/// How far a display interrupt's enable bit in DISPSTAT is above its bit in IE.
#[cfg(target_os = "none")]
pub(super) const TO_DISPSTAT: u32 = 3;

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("dispatch.s"),
    size = const size_of::<Dispatcher>(),
    hblank_entry = const core::mem::offset_of!(Dispatcher, hblank_entry),
    vcount_entry = const core::mem::offset_of!(Dispatcher, vcount_entry),
    wanted = const core::mem::offset_of!(Dispatcher, wanted),
    held = const core::mem::offset_of!(Dispatcher, held),
    waiting = const core::mem::offset_of!(Dispatcher, waiting),
    hblank_handler = const core::mem::offset_of!(Dispatcher, hblank_handler),
    long_peripherals = const core::mem::offset_of!(Dispatcher, long_peripherals),
    serve = const core::mem::offset_of!(Dispatcher, serve),
    schedule = const core::mem::offset_of!(Dispatcher, schedule),
    work_at_once = const Deadline::AtOnce.offset(),
    work_in_vblank = const Deadline::EndOfVBlank.offset(),
    work_in_frame = const Deadline::NextVBlank.offset(),
    IO = const mmio::IO,
    IE = const mmio::offset(mmio::IE),
    IF = const mmio::offset(mmio::IF),
    IME = const mmio::offset(mmio::IME),
    DISPSTAT = const mmio::offset(mmio::DISPSTAT),
    BIOS_RECORD = const BIOS_RECORD as isize - mmio::IO as isize,
    TO_DISPSTAT = const TO_DISPSTAT,
    VBLANK = const Interrupt::VBlank.bit(),
    HBLANK = const Interrupt::HBlank.bit(),
    VCOUNT = const Interrupt::VCount.bit(),
    PERIPHERALS = const PERIPHERALS,
    MASKED = const mode::MASKED,
    SYSTEM = const mode::SYSTEM,
    SYSTEM_MASKED = const mode::SYSTEM_MASKED,
    IRQ_MASKED = const mode::IRQ_MASKED,
);

/// What the dispatcher calls. A Rust function with no arguments and no result is called the same
/// way as a C one on this target, which the interrupt tests check.
pub(crate) type Handler = fn();

/// An entry point in assembly, which only the dispatcher may jump to.
pub(crate) type Entry = unsafe extern "C" fn();

/// It is defined in `dispatch.s`, as zeros but for the two entries.
#[repr(C)]
pub(crate) struct Dispatcher {
    pub(crate) hblank_entry: Atomic<Entry>,
    pub(super) vcount_entry: Atomic<Entry>,
    /// The game's sources in the low half, the SDK's in the high half.
    wanted: Atomic<u32>,
    /// In the low half, the game's sources whose handler is running or that a lock lists. In the
    /// high half, the peripherals that are kept out of more urgent work.
    held: Atomic<u32>,
    /// Takes up what waits for a held source. It is called, with the peripherals kept out, whenever
    /// one is let go.
    pub(super) waiting: Atomic<Option<Handler>>,
    pub(super) hblank_handler: Atomic<Option<Handler>>,
    /// The peripherals that are kept out as a peripheral's handler begins.
    pub(super) long_peripherals: Atomic<u16>,
    /// Runs the game's handler for a peripheral, given its bit.
    pub(super) serve: Atomic<Option<extern "C" fn(u32)>>,
    /// Fits VBlank's work in among the game's handlers, once it has any.
    pub(super) schedule: Atomic<Option<Handler>>,
    /// VBlank's work, by deadline.
    work: [Atomic<Option<Handler>>; 3],
}

crate::hw::asm_routines! {
    fn update(word: *const Atomic<u32>, clear: u32, set: u32) = "__vblank_irq_update";
    /// The usual `hblank_entry`, which runs the game's handler.
    pub(crate) fn hblank() = "__vblank_irq_hblank";
}

#[inline(always)]
pub(crate) fn dispatcher() -> &'static Dispatcher {
    #[cfg(target_os = "none")]
    {
        unsafe extern "C" {
            #[allow(improper_ctypes)]
            safe static __vblank_irq_state: Dispatcher;
        }
        &__vblank_irq_state
    }
    #[cfg(not(target_os = "none"))]
    unreachable!("interrupts exist only on the GBA")
}

impl Dispatcher {
    /// Turns sources off and on for the game's handlers.
    #[inline]
    pub(super) fn want_for_game(&self, off: u16, on: u16) {
        // SAFETY: sources that a lock holds stay held.
        unsafe { update(&self.wanted, off.into(), on.into()) }
    }

    /// Turns sources off and on for the SDK's own use.
    #[inline(always)]
    pub(crate) fn want_for_sdk(&self, off: u16, on: u16) {
        // SAFETY: the game's handlers for sources that a lock holds still wait.
        unsafe { update(&self.wanted, u32::from(off) << 16, u32::from(on) << 16) }
    }

    /// The sources that the game has a handler for, or is waiting for.
    #[inline(always)]
    pub(crate) fn wanted_by_game(&self) -> u16 {
        self.wanted.get() as u16
    }

    #[inline(always)]
    pub(crate) fn sdk_wants(&self, source: Interrupt) -> bool {
        (self.wanted.get() >> 16) as u16 & source.bit() != 0
    }

    /// The sources whose handler is running or locked out.
    #[inline(always)]
    pub(super) fn held(&self) -> u16 {
        self.held.get() as u16
    }

    #[inline(always)]
    pub(crate) fn is_held(&self, source: Interrupt) -> bool {
        self.held() & source.bit() != 0
    }

    /// Runs `f` with the game's handlers for `sources` kept waiting, and all others let in.
    #[inline]
    pub(crate) fn hold<R>(&self, sources: u16, f: impl FnOnce() -> R) -> R {
        let newly_held = u32::from(sources & !self.held());
        // SAFETY: holding more sources breaks no lock.
        unsafe { update(&self.held, 0, newly_held) };
        barrier();
        let result = f();
        barrier();
        // SAFETY: these were not held before, so no outer lock counts on them.
        unsafe { update(&self.held, newly_held, 0) };
        if self.waiting.get().is_some() && newly_held != 0 {
            self.take_up_waiting();
        }
        result
    }

    #[cold]
    fn take_up_waiting(&self) {
        if let Some(waiting) = self.waiting.get().filter(|_| super::shared::interrupts_are_let_in())
        {
            let outer = self.enter(0, PERIPHERALS);
            waiting();
            self.leave(outer);
        }
    }

    /// Holds `source`, which may be 0, as for its own handler, and keeps just the peripherals
    /// `kept_out` out. The result must go to [`leave`](Self::leave).
    #[inline(always)]
    pub(super) fn enter(&self, source: u16, kept_out: u16) -> Outer {
        const KEPT_OUT: u32 = 0xFFFF << 16;
        let outer = Outer(self.held.get());
        // SAFETY: no lock counts on the high half, and the low half only gains `source`.
        unsafe { update(&self.held, KEPT_OUT, (kept_out as u32) << 16 | source as u32) };
        outer
    }

    #[inline(always)]
    pub(super) fn leave(&self, Outer(held): Outer) {
        // SAFETY: this puts back what was there.
        unsafe { update(&self.held, u32::MAX, held) };
    }

    #[inline(always)]
    pub(super) fn keeps_any_out(&self) -> bool {
        self.held.get() >> 16 != 0
    }

    /// Keeps no peripheral out until the handler that calls this has returned.
    #[inline(always)]
    pub(super) fn let_all_in(&self) {
        // The dispatcher puts `held` back.
        let _outer = self.enter(0, 0);
    }

    /// The part of VBlank's work that has this deadline.
    #[inline(always)]
    pub(super) fn work(&self, deadline: Deadline) -> Option<Handler> {
        self.work[deadline as usize].get()
    }
}

/// What was held before [`Dispatcher::enter`].
#[must_use]
pub(super) struct Outer(u32);

/// When a part of every VBlank's work must be over, which sets its priority. The parts run in this
/// order, and the game's VBlank handler before the last.
///
/// The next VBlank does not wait for a part that overruns, so each must bear being entered again.
#[derive(Clone, Copy)]
pub(crate) enum Deadline {
    /// Within a line or two. It waits for no handler, and only HBlank interrupts it.
    AtOnce,
    /// Before the next picture is drawn.
    EndOfVBlank,
    /// Within the frame.
    NextVBlank,
}

#[cfg(target_os = "none")]
impl Deadline {
    const fn offset(self) -> usize {
        core::mem::offset_of!(Dispatcher, work) + self as usize * size_of::<Option<Handler>>()
    }
}

/// Sets or clears a part of VBlank's work. From the first call on, the VBlank interrupt stays on.
#[inline]
pub(crate) fn on_vblank(deadline: Deadline, work: Option<Handler>) {
    dispatcher().work[deadline as usize].set(work);
    dispatcher().want_for_sdk(0, Interrupt::VBlank.bit());
}
