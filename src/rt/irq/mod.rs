//! Interrupt handlers, and state shared with them.
//!
//! A handler is a plain function, and runs on the main stack. The HBlank handler runs with every
//! interrupt masked, so keep it short and mark it [`#[iwram]`](macro@crate::iwram). Any other can
//! be interrupted by every source but its own, so a long one still lets HBlank through.
//!
//! ```no_run
//! use vblank::rt::irq::{self, Atomic, Interrupt};
//!
//! static FRAMES: Atomic<u32> = Atomic::new(0);
//!
//! irq::attach(Interrupt::VBlank, || FRAMES.set(FRAMES.get() + 1))?;
//! # Ok::<(), vblank::Error>(())
//! ```

mod dispatch;
mod shared;

use core::fmt;

pub(crate) use dispatch::{NO_LINE, VBlankStage, dispatcher, on_vblank};
pub use shared::{Atomic, Shared};

pub(crate) use crate::hw::masked;
use crate::hw::mmio::{self, Safe, VolAddress};

/// A source of interrupts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Interrupt {
    /// The start of line 160. The handler runs after the commit.
    VBlank,
    /// The end of each of the 228 lines. The handler runs after the raster effects' writes.
    HBlank,
    /// The start of the line given to [`set_vcount_line`].
    VCount,
    Timer0,
    Timer1,
    Timer2,
    Timer3,
    /// The end of a serial transfer.
    Serial,
    Dma0,
    Dma1,
    Dma2,
    Dma3,
    /// The keys named in `KEYCNT`.
    Keypad,
    /// The cartridge's own line, raised also when it is pulled out.
    GamePak,
}

impl Interrupt {
    #[inline(always)]
    pub(crate) const fn bit(self) -> u16 {
        1 << self as u16
    }

    /// Sets or clears the enable bit in the peripheral. The dispatcher looks after DISPSTAT's.
    #[inline]
    fn switch_peripheral(self, on: bool) {
        use Interrupt::*;
        let (address, bit) = match self {
            VBlank | HBlank | VCount | GamePak => return,
            Timer0 | Timer1 | Timer2 | Timer3 => {
                (mmio::TM0CNT_H.as_usize() + 4 * (self as usize - Timer0 as usize), 1 << 6)
            }
            Dma0 | Dma1 | Dma2 | Dma3 => {
                (mmio::DMA0CNT_H.as_usize() + 12 * (self as usize - Dma0 as usize), 1 << 14)
            }
            Serial => (mmio::SIOCNT.as_usize(), 1 << 14),
            Keypad => (mmio::KEYCNT.as_usize(), 1 << 14),
        };
        // SAFETY: each is a readable halfword register, and only its interrupt bit changes.
        let control = unsafe { VolAddress::<u16, Safe, Safe>::new(address) };
        let bit_if_on = if on { bit } else { 0 };
        masked(|| control.write(control.read() & !bit | bit_if_on));
    }
}

/// Why a handler or a line was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InterruptError {
    /// The source has a handler already.
    Attached(Interrupt),
    /// The line is past 227.
    NoSuchLine(u16),
}

impl fmt::Display for InterruptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attached(source) => {
                write!(f, "{source:?} has a handler already: detach it, or call both from one")
            }
            Self::NoSuchLine(line) => write!(f, "there is no line {line}: use 0 to 227"),
        }
    }
}

impl core::error::Error for InterruptError {}

/// Calls `handler` on every interrupt from `source`, and enables it, in the peripheral too.
///
/// Raster effects program DMA 0, and the mixer DMA 1, DMA 2 and timer 0, with their interrupts off.
///
/// # Errors
///
/// If `source` has a handler already.
#[inline]
pub fn attach(source: Interrupt, handler: fn()) -> Result<(), InterruptError> {
    if ATTACHED.update(|sources| sources | source.bit()) & source.bit() != 0 {
        return Err(InterruptError::Attached(source));
    }
    set_handler(source, Some(handler));
    if !dispatcher().sdk_wants(source) && AWAITED.get() & source.bit() == 0 {
        // Forget a request from before there was a handler.
        mmio::IF.write(interrupt_bits(source.bit()));
    }
    switch(source, true);
    Ok(())
}

/// Removes the handler of `source`, if it has one, and disables the interrupt.
#[inline]
pub fn detach(source: Interrupt) {
    set_handler(source, None);
    ATTACHED.update(|sources| sources & !source.bit());
    switch_off_if_unused(source);
}

/// The sources that have a handler of the game's.
static ATTACHED: Atomic<u16> = Atomic::new(0);
/// The sources that a [`wait`] is halted for.
static AWAITED: Atomic<u16> = Atomic::new(0);

#[inline]
fn switch(source: Interrupt, on: bool) {
    source.switch_peripheral(on);
    dispatcher().want_for_game(source.bit(), if on { source.bit() } else { 0 });
}

#[inline]
fn switch_off_if_unused(source: Interrupt) {
    let used = || (ATTACHED.get() | AWAITED.get()) & source.bit() != 0;
    if !used() {
        switch(source, false);
        // An interrupt may have attached a handler since the first look.
        if used() {
            switch(source, true);
        }
    }
}

/// Chooses the line, 0 to 227, at whose start [`Interrupt::VCount`] comes. There is none at first.
///
/// A split that begins on the following line goes first, and delays the handler to HBlank.
///
/// # Errors
///
/// If there is no such line.
pub fn set_vcount_line(line: u16) -> Result<(), InterruptError> {
    if line > 227 {
        return Err(InterruptError::NoSuchLine(line));
    }
    dispatcher().game_line.set(line);
    dispatcher().aim_vcount();
    Ok(())
}

/// Halts until the next interrupt from `source` has been handled. It needs no handler, but it
/// waits for ever for a timer that is stopped, or for VCount with no [line](set_vcount_line).
///
/// # Panics
///
/// Where the interrupt could never come: in a critical section, an HBlank handler, the handler of
/// `source`, or a lock that holds `source`.
#[track_caller]
pub fn wait(source: Interrupt) {
    let dispatcher = dispatcher();
    assert!(
        !dispatcher.is_held(source) && shared::interrupts_are_let_in(),
        "waited for an interrupt that is masked here"
    );
    // Whatever interrupts this code leaves `AWAITED` as it found it.
    let outer = AWAITED.get();
    AWAITED.set(outer | source.bit());
    if !dispatcher.game_wants(source) {
        switch(source, true);
    }
    match source {
        Interrupt::HBlank => halt_until_hblank(),
        _ => halt_until(source, true),
    }
    AWAITED.set(outer);
    switch_off_if_unused(source);
}

/// Goes by the display's own flags, which spares every HBlank a report to the BIOS.
fn halt_until_hblank() {
    let hblanks_begun = || loop {
        let (line, status) = (mmio::VCOUNT.read(), mmio::DISPSTAT.read());
        if mmio::VCOUNT.read() == line {
            let begun = line + u16::from(status.currently_hblank());
            break if begun == 228 { 0 } else { begun };
        }
    };
    let before = hblanks_begun();
    while hblanks_begun() == before {
        crate::hw::bios::halt();
    }
}

/// The BIOS's IntrWait. Unless `fresh`, an interrupt since the last wait ends this one at once.
///
/// It sets IME, so it has no place in a critical section.
#[inline(always)]
pub(crate) fn halt_until(source: Interrupt, fresh: bool) {
    #[cfg(target_os = "none")]
    // SAFETY: the call only waits. Its callers are Thumb code, as this encoding needs.
    unsafe {
        core::arch::asm!(
            "swi #4",
            inout("r0") u32::from(fresh) => _,
            inout("r1") u32::from(source.bit()) => _,
            out("r3") _,
        );
    }
    #[cfg(not(target_os = "none"))]
    unreachable!("only the GBA can wait for {source:?}, fresh or not ({fresh})")
}

fn interrupt_bits(bits: u16) -> crate::hw::types::IrqBits {
    // SAFETY: `IrqBits` is a transparent `u16`.
    unsafe { core::mem::transmute(bits) }
}

#[inline]
fn set_handler(source: Interrupt, handler: Option<fn()>) {
    match source {
        Interrupt::VBlank => on_vblank(VBlankStage::Game, handler),
        Interrupt::VCount => {
            VCOUNT_HANDLER.set(handler);
            dispatcher().handlers[source as usize].set(Some(run_vcount_handler));
        }
        _ => dispatcher().handlers[source as usize].set(handler),
    }
}

static VCOUNT_HANDLER: Atomic<Option<fn()>> = Atomic::new(None);

/// Splits share the VCount interrupt and must not wait for the game's handler. So it runs with
/// VCount let in, and its own line, should that come meanwhile, is served afterwards.
fn run_vcount_handler() {
    static RUNNING: Atomic<bool> = Atomic::new(false);
    static DUE: Atomic<bool> = Atomic::new(false);
    DUE.set(true);
    if RUNNING.get() {
        return;
    }
    RUNNING.set(true);
    while DUE.get() {
        DUE.set(false);
        if let Some(handler) = VCOUNT_HANDLER.get() {
            // SAFETY: this is the VCount handler, and it holds no lock.
            unsafe { dispatcher().release_vcount(handler) };
        }
    }
    RUNNING.set(false);
}
