//! Whether the mixer has DMA 1 and 2 and timer 0 on loan, while their tokens stay in the `Gba`.
//!
//! The compiler cannot keep the tokens from being used then, so each use asks here. A mixer that is
//! forgotten plays on and never ends the loan, which keeps that sound.

#[crate::ewram(zeroed)]
static mut LENT: bool = false;

#[inline(always)]
pub(crate) fn is_lent() -> bool {
    // SAFETY: a byte is read whole, whichever interrupt comes.
    unsafe { (&raw const LENT).read_volatile() }
}

#[inline(always)]
pub(crate) fn set_lent(lent: bool) {
    // SAFETY: a byte is written whole, whichever interrupt comes.
    unsafe { (&raw mut LENT).write_volatile(lent) }
}

/// Panics if the mixer has `channel` on loan.
#[inline(always)]
#[track_caller]
pub(crate) fn check_dma(channel: usize) {
    assert!(channel == 3 || !is_lent(), "the mixer is using DMA 1 and 2: use DMA 3, or drop it");
}

/// Panics if the mixer has `timer` on loan.
#[inline(always)]
#[track_caller]
pub(crate) fn check_timer(timer: usize) {
    assert!(timer != 0 || !is_lent(), "the mixer is using timer 0: use another, or drop it");
}
