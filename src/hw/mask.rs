//! Keeping every interrupt out for a moment.

use super::{barrier, mmio};

/// Masks every interrupt, and tells whether they were let in before.
#[inline(always)]
pub(crate) fn mask() -> bool {
    let were_let_in = mmio::IME.read() & 1 != 0;
    // SAFETY: masking breaks no critical section.
    unsafe { mmio::IME.write(0) };
    // On a console, an interrupt already on its way can arrive just after the store.
    mmio::IME.read();
    barrier();
    were_let_in
}

/// # Safety
///
/// `were_let_in` must come from the matching [`mask`].
#[inline(always)]
pub(crate) unsafe fn unmask(were_let_in: bool) {
    barrier();
    // SAFETY: this restores what the caller found.
    unsafe { mmio::IME.write(were_let_in.into()) };
}

/// Runs `f` with every interrupt masked. More than some 30 cycles can make a raster effect late.
#[cfg(target_os = "none")]
#[inline(always)]
pub(crate) fn masked<R>(f: impl FnOnce() -> R) -> R {
    let were_let_in = mask();
    let result = f();
    // SAFETY: it is the matching call.
    unsafe { unmask(were_let_in) };
    result
}

/// The host has no interrupts, but it runs unit tests on several threads: this keeps the others out.
#[cfg(not(target_os = "none"))]
pub(crate) fn masked<R>(f: impl FnOnce() -> R) -> R {
    use core::cell::RefCell;
    use std::sync::{Mutex, PoisonError};

    static TURN: Mutex<()> = Mutex::new(());
    std::thread_local!(static HAS_TURN: RefCell<()> = const { RefCell::new(()) });
    HAS_TURN.with(|has_turn| {
        // Only the outermost call gets the borrow, and a panic gives both back.
        let outermost = has_turn.try_borrow_mut().ok();
        let _turn = outermost.as_ref().map(|_| TURN.lock().unwrap_or_else(PoisonError::into_inner));
        f()
    })
}
