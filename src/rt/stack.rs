//! Where the stack lies, and what happens at its end.
//!
//! The stack is lowest in IWRAM. EWRAM repeats all the way up to IWRAM's first address, so a stack
//! that passes this *seam* goes on in the top of EWRAM, down to the *floor*: the end of EWRAM's
//! statics, or of the heap. The console has no memory protection, so a *mark*, a known word, lies
//! on the floor, and each VBlank checks it and the stack pointer. An overflow never reaches IWRAM's
//! statics or the ROM, which are all that the panic screen needs.
//!
//! mGBA gets the seam wrong. It picks a memory once for a whole `ldm` or `stm`, so the words of a
//! transfer that lie past the seam go to the *start* of EWRAM. Three things deal with that:
//!
//! - When the ROM is made, the tool adds up the stack frames along every chain of calls. If IWRAM
//!   is too small for them, its plan starts the stack below the seam, which it then never meets.
//! - Only recursion and calls through pointers can still cross. If a function's saved return
//!   address goes astray, the function finds the mark in its place. The mark is the address of a
//!   routine that fetches the real one.
//! - Anything else that goes astray overwrites a second mark, in EWRAM's first word, and ends in
//!   the panic screen. What follows that word is start-up code or a multiboot header, which have
//!   done their work.

#[cfg(target_os = "none")]
pub(super) use console::*;

#[cfg(target_os = "none")]
mod console {
    use core::ptr;

    use crate::rt::irq::{self, Atomic};

    const SEAM: usize = 0x0300_0000;
    const EWRAM: usize = 0x0200_0000;

    core::arch::global_asm!(
        include_str!("stack.s"),
        seam = const SEAM,
        ewram = const EWRAM,
        overflowed = sym overflowed,
        went_astray = sym went_astray,
    );

    /// What the `vblank-rom` crate found out about the game's calls, and wrote into the ROM.
    #[derive(Clone, Copy)]
    #[repr(C)]
    struct Plan {
        /// The bytes to keep for a stack that starts in EWRAM, or 0 if it starts in IWRAM.
        ewram_bytes: usize,
        /// Not 0 if the game recurses, so that its need is unknown.
        is_unbounded: usize,
    }

    unsafe extern "C" {
        safe static __vblank_stack_plan: Plan;
        /// The floor's address, in the mirror of EWRAM that ends at the seam.
        #[allow(improper_ctypes)]
        safe static __vblank_stack_floor: Atomic<usize>;
        fn __vblank_stack_mark();
    }

    fn put_mark(address: usize) {
        let word = ptr::with_exposed_provenance_mut::<unsafe extern "C" fn()>(address);
        // SAFETY: the callers name the word kept for it, or words that the stack has not reached.
        unsafe { word.write_volatile(__vblank_stack_mark) }
    }

    /// Puts the marks in place.
    pub(in crate::rt) fn start_guard() {
        put_mark(__vblank_stack_floor.get());
        put_mark(EWRAM);
        put_mark(SEAM + 4);
        put_mark(SEAM + 12);
        // Otherwise VBlank interrupts begin at the first commit, which endless recursion may precede.
        if __vblank_stack_plan.is_unbounded != 0 {
            irq::on_vblank(irq::Deadline::AtOnce, None);
        }
    }

    /// From an address in EWRAM to the same byte in the mirror that ends at the seam.
    #[cfg(feature = "alloc")]
    const TO_MIRROR: usize = SEAM - (256 << 10) - EWRAM;

    /// The EWRAM above the floor that the stack can do without.
    #[cfg(feature = "alloc")]
    pub(in crate::rt) fn spare_ewram() -> core::ops::Range<usize> {
        /// For the calls that are under way, and the handlers that may interrupt them.
        const MARGIN: usize = 1024;
        let floor = __vblank_stack_floor.get();
        let local = 0_u8;
        let here = core::hint::black_box(&raw const local).addr();
        let mut end = SEAM - __vblank_stack_plan.ewram_bytes;
        if (floor..SEAM).contains(&here) {
            end = end.min(here - MARGIN);
        }
        floor - TO_MIRROR..end - TO_MIRROR
    }

    /// Raises the floor to `address`, which lies in or at the end of [`spare_ewram`].
    #[cfg(feature = "alloc")]
    pub(in crate::rt) fn give_up_ewram_below(address: usize) {
        put_mark(address + TO_MIRROR);
        __vblank_stack_floor.set(address + TO_MIRROR);
        crate::hw::barrier();
    }

    extern "C" fn overflowed() -> ! {
        panic!(
            "stack overflow: end the recursion, or move large values to #[vblank::ewram] statics"
        )
    }

    extern "C" fn went_astray() -> ! {
        panic!("the stack outgrew IWRAM: ask for more with #[vblank::entry(stack = BYTES)]")
    }
}
