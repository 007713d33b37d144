//! The dispatcher's state, and the parts of it that the rest of the SDK hooks into.

use super::{Atomic, Interrupt};
use crate::hw::barrier;

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("dispatch.s"), options(raw));

/// A line that never comes.
pub(crate) const NO_LINE: u16 = 0x1FF;

/// What the dispatcher calls. A Rust function with no arguments and no result is called the same
/// way as a C one on this target, which the interrupt tests check.
pub(crate) type Handler = fn();

/// An entry point in assembly, which only the dispatcher may jump to.
pub(crate) type Entry = unsafe extern "C" fn();

/// Laid out as in `dispatch.s`.
#[repr(C)]
pub(crate) struct Dispatcher {
    /// The game's sources in the low half, the SDK's in the high half.
    wanted: Atomic<u32>,
    /// Sources kept waiting, because their handler is running or a lock is held.
    held: Atomic<u32>,
    pub(crate) hblank_entry: Atomic<Entry>,
    pub(crate) vcount_entry: Atomic<Entry>,
    pub(super) game_line: Atomic<u16>,
    pub(crate) split_line: Atomic<u16>,
    pub(super) handlers: [Atomic<Option<Handler>>; 14],
}

crate::hw::asm_routines! {
    fn update(word: *const Atomic<u32>, clear: u32, set: u32) = "__vblank_irq_update";
    fn aim() = "__vblank_irq_aim";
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
        // SAFETY: sources that a lock holds stay held.
        unsafe { update(&self.wanted, u32::from(off) << 16, u32::from(on) << 16) }
    }

    pub(super) fn game_wants(&self, source: Interrupt) -> bool {
        self.wanted.get() as u16 & source.bit() != 0
    }

    #[inline(always)]
    pub(crate) fn sdk_wants(&self, source: Interrupt) -> bool {
        (self.wanted.get() >> 16) as u16 & source.bit() != 0
    }

    /// Whether the handler of `source` is running or locked out.
    #[inline(always)]
    pub(crate) fn is_held(&self, source: Interrupt) -> bool {
        self.held.get() as u16 & source.bit() != 0
    }

    /// Runs `f` with the handlers of `sources` kept waiting, and all others let in.
    #[inline]
    pub(crate) fn hold<R>(&self, sources: u16, f: impl FnOnce() -> R) -> R {
        // Whatever interrupts this code leaves `held` as it found it.
        let newly_held = u32::from(sources) & !self.held.get();
        // SAFETY: holding more sources breaks no lock.
        unsafe { update(&self.held, 0, newly_held) };
        barrier();
        let result = f();
        barrier();
        // SAFETY: these were not held before, so no outer lock counts on them.
        unsafe { update(&self.held, newly_held, 0) };
        result
    }

    /// Runs `f` with VCount let in again.
    ///
    /// # Safety
    ///
    /// Only for the VCount handler itself, outside any lock.
    pub(super) unsafe fn release_vcount(&self, f: impl FnOnce()) {
        let bit = Interrupt::VCount.bit().into();
        // SAFETY: VCount was delivered, so only the dispatcher holds it.
        unsafe { update(&self.held, bit, 0) };
        f();
        // SAFETY: holding more sources breaks no lock.
        unsafe { update(&self.held, 0, bit) };
    }

    /// Aims the VCount interrupt, after `game_line` or `split_line` has changed.
    #[inline]
    pub(crate) fn aim_vcount(&self) {
        // SAFETY: it only changes the line in DISPSTAT.
        unsafe { aim() }
    }
}

/// What runs in every VBlank, in this order.
#[derive(Clone, Copy)]
pub(crate) enum VBlankStage {
    /// Restarting sound DMA, which cannot wait.
    SoundSwap,
    /// The commit, and arming raster effects.
    Display,
    /// The game's own handler.
    Game,
    /// Mixing the next frame's sound, which is long and can wait.
    SoundMix,
}

static VBLANK_STAGES: [Atomic<Option<Handler>>; 4] = [const { Atomic::new(None) }; 4];

/// Sets or clears one stage. From the first call on, the VBlank interrupt stays enabled.
pub(crate) fn on_vblank(stage: VBlankStage, handler: Option<Handler>) {
    VBLANK_STAGES[stage as usize].set(handler);
    let dispatcher = dispatcher();
    dispatcher.handlers[Interrupt::VBlank as usize].set(Some(run_vblank_stages));
    dispatcher.want_for_sdk(0, Interrupt::VBlank.bit());
}

#[crate::iwram]
fn run_vblank_stages() {
    macro_rules! run {
        ($($stage:ident),*) => {$(
            if let Some(handler) = VBLANK_STAGES[VBlankStage::$stage as usize].get() {
                handler();
            }
        )*};
    }
    // SAFETY: handlers run in System mode.
    unsafe { crate::rt::stack::check() };
    run!(SoundSwap, Display, Game, SoundMix);
}
