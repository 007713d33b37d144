//! The runtime: start-up, the stack, interrupts, logging and panics, and fast versions of the routines that
//! the compiler calls to copy, fill, divide and multiply.

#[doc(hidden)]
pub mod build;
pub(crate) mod error;
#[cfg(all(feature = "alloc", target_os = "none"))]
mod heap;
#[doc(hidden)]
pub mod in_ewram;
pub mod irq;
pub mod log;
#[cfg(target_os = "none")]
mod panic;
pub(crate) mod stack;
mod state;
#[doc(hidden)]
pub mod test;

use error::Error;
#[doc(inline)]
pub use in_ewram::InEwram;
pub(crate) use state::{Main, MainOnly, State};

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("start.s"),
    // In one object with the start-up code, which is always linked, these beat the compiler's own.
    include_str!("memory.s"),
    include_str!("arithmetic.s"),
    options(raw)
);

/// The keys that were held at a soft reset.
#[crate::ewram(zeroed)]
pub(crate) static HELD_AT_RESET: irq::Atomic<u16> = irq::Atomic::new(0);

/// The last step of start-up, with memory ready and interrupts still masked.
#[cfg(target_os = "none")]
#[unsafe(export_name = "__vblank_prepare")]
extern "C" fn prepare(held_keys: u16) {
    HELD_AT_RESET.set(held_keys);
    stack::start_guard();
    #[cfg(feature = "log")]
    // SAFETY: interrupts are masked, and `main` has not begun.
    unsafe {
        log::serve_the_log_crate();
    }
}

/// Makes the BIOS's soft reset come back to this program, if that is a multiboot image.
///
/// # Safety
///
/// The reset must follow, with interrupts masked.
pub(crate) unsafe fn aim_soft_reset() {
    const EWRAM: usize = 0x0200_0000;
    const RETURNS_TO_EWRAM: *mut u8 = 0x0300_7FFA as _;
    /// To the image's own way in, at 0xC0.
    const BRANCH: u32 = 0xEA00_002E;
    if (aim_soft_reset as *const ()).addr() >> 24 == EWRAM >> 24 {
        // SAFETY: the stack's guard has had the first word of the image, and is done with it.
        unsafe {
            (EWRAM as *mut u32).write_volatile(BRANCH);
            RETURNS_TO_EWRAM.write_volatile(1);
        }
    }
}

/// Ends a game whose `main` returned: reports an error as a panic, else leaves the last picture up.
#[doc(hidden)]
#[inline(always)]
#[track_caller]
pub fn finish(result: Result<(), Error>) -> ! {
    if let Err(error) = result {
        // Where no handler would show it, the message would only take up ROM.
        let is_shown = cfg!(feature = "panic-screen") || !cfg!(feature = "panic-halt");
        if is_shown { panic!("{error}") } else { panic!() }
    }
    loop {
        crate::hw::bios::halt();
    }
}
