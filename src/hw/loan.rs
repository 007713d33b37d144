//! Which DMA channels and timers the mixer, the display and the link have on loan, while their
//! tokens stay in the `Gba`.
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

/// The channels that are [lent to the display](crate::video::Display::lend_dma), a bit each.
#[crate::ewram(zeroed)]
static mut LENT_TO_DISPLAY: u8 = 0;

#[inline(always)]
pub(crate) fn lent_to_display() -> u8 {
    // SAFETY: a byte is read whole, whichever interrupt comes.
    unsafe { (&raw const LENT_TO_DISPLAY).read_volatile() }
}

#[inline(always)]
pub(crate) fn set_lent_to_display(channels: u8) {
    // SAFETY: a byte is written whole, whichever interrupt comes.
    unsafe { (&raw mut LENT_TO_DISPLAY).write_volatile(channels) }
}

/// Panics if the display has `channel` on loan.
#[inline(always)]
#[track_caller]
pub(crate) fn check_not_with_display(channel: usize) {
    let is_lent = lent_to_display() >> channel & 1 != 0;
    assert!(!is_lent, "raster effects are using this DMA channel: call take_back_dma first");
}

/// Panics if `channel` is on loan.
#[inline(always)]
#[track_caller]
pub(crate) fn check_dma(channel: usize) {
    check_not_with_display(channel);
    check_not_with_mixer(channel);
}

/// Panics if the mixer has `channel` on loan.
#[inline(always)]
#[track_caller]
pub(crate) fn check_not_with_mixer(channel: usize) {
    assert!(channel == 3 || !is_lent(), "the mixer is using DMA 1 and 2: use DMA 3, or drop it");
}

#[crate::ewram(zeroed)]
static mut TIMER1_LENT: bool = false;

#[inline(always)]
pub(crate) fn set_timer1_lent(lent: bool) {
    // SAFETY: a byte is written whole, whichever interrupt comes.
    unsafe { (&raw mut TIMER1_LENT).write_volatile(lent) }
}

/// Panics if `timer` is on loan.
#[inline(always)]
#[track_caller]
pub(crate) fn check_timer(timer: usize) {
    assert!(timer != 0 || !is_lent(), "the mixer is using timer 0: use another, or drop it");
    // SAFETY: a byte is read whole, whichever interrupt comes.
    let is_with_link = timer == 1 && unsafe { (&raw const TIMER1_LENT).read_volatile() };
    assert!(!is_with_link, "the link is using timer 1: use another, or drop it");
}
