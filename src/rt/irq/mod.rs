//! Interrupt handlers, and state shared with them.
//!
//! A handler is a plain function, and runs on the main stack.
//!
//! ```no_run
//! use vblank::rt::irq::{self, Atomic, Interrupt};
//!
//! static FRAMES: Atomic<u32> = Atomic::new(0);
//!
//! irq::attach(Interrupt::VBlank, || FRAMES.set(FRAMES.get() + 1))?;
//! # Ok::<(), vblank::Error>(())
//! ```
//!
//! # Priorities
//!
//! | | What | It starts within |
//! |---|---|---|
//! | 1 | Raster effects, and then the HBlank handler. Nothing interrupts these, so keep that handler short and mark it [`#[iwram]`](macro@crate::iwram) | The same HBlank |
//! | 2 | Restarting the sound, as VBlank begins | One line |
//! | 3 | Short handlers of every other source but VBlank. They interrupt each other | 2,000 cycles, and 1,400 more for a split |
//! | 4 | The commit, and later the mixer | 9 lines, if a short handler or a lock is in their way |
//! | 5 | The VBlank handler, which starts between those two, and long handlers. They interrupt each other | As soon as nothing above is running |
//!
//! A handler is *short* until one call takes more than 8 lines, about 10,000 cycles, or a lock holds
//! it back for that long into VBlank. From then on it is *long*, until 255 calls in a row have been
//! short or another handler is attached. A long VCount handler waits only if its line is in VBlank.
//!
//! So a short handler loses no tick to the commit or the mixer, and a long one does not stop the
//! sound or the picture. Nothing can tell that a call is going to be the first long one: if that
//! call begins during the commit, it can spoil one frame.

mod dispatch;
mod line_events;
mod priority;
mod shared;

use core::fmt;

#[cfg(target_os = "none")]
pub(crate) use dispatch::Dispatcher;
pub(crate) use dispatch::{Deadline, dispatcher, hblank as plain_hblank_entry, on_vblank};
pub(crate) use line_events::{LINES_PER_FRAME, LineEvent, NO_LINE, Turn, VBLANK_LINE};
pub(crate) use priority::{intercept, serve_peripheral, vouch_for};
pub use shared::{Atomic, Shared};

pub(crate) use crate::hw::masked;
use crate::hw::mmio::{self, Safe, VolAddress};
use crate::hw::types::DmaControl;
use crate::hw::{dma, timer};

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
    #[inline(always)]
    fn switch_peripheral(self, on: bool) {
        use Interrupt::*;
        const SERIAL_INTERRUPT: u16 = 1 << 14;
        const KEYPAD_INTERRUPT: u16 = 1 << 14;
        let (address, bit) = match self {
            VBlank | HBlank | VCount | GamePak => return,
            Timer0 | Timer1 | Timer2 | Timer3 => {
                (timer::control_register(self as usize - Timer0 as usize), timer::INTERRUPT)
            }
            Dma0 | Dma1 | Dma2 | Dma3 => (
                dma::control_register(self as usize - Dma0 as usize).addr(),
                DmaControl::INTERRUPT.0,
            ),
            Serial => (mmio::SIOCNT.as_usize(), SERIAL_INTERRUPT),
            Keypad => (mmio::KEYCNT.as_usize(), KEYPAD_INTERRUPT),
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
/// Raster effects program DMA 0 and the channels lent to them, and the mixer DMA 1, DMA 2 and timer 0, with their interrupts off.
///
/// # Errors
///
/// If `source` has a handler already.
#[inline(always)]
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
#[inline(always)]
pub fn detach(source: Interrupt) {
    set_handler(source, None);
    ATTACHED.update(|sources| sources & !source.bit());
    switch_off_if_unused(source);
}

// What takes a source is always inlined, so that a game links only what its sources need.

/// The sources that have a handler of the game's.
static ATTACHED: Atomic<u16> = Atomic::new(0);
/// The sources that a [`wait`] is halted for.
static AWAITED: Atomic<u16> = Atomic::new(0);

#[inline(always)]
fn switch(source: Interrupt, on: bool) {
    if on {
        priority::install(source);
    }
    source.switch_peripheral(on);
    dispatcher().want_for_game(source.bit(), if on { source.bit() } else { 0 });
    if source == Interrupt::VCount {
        schedule_vcount();
    }
}

/// The line that the game has chosen for its VCount interrupt.
static VCOUNT_LINE: Atomic<u16> = Atomic::new(NO_LINE as u16);

fn schedule_vcount() {
    static EVENT: LineEvent = LineEvent::new(Turn::LineStart, priority::vcount_has_come);
    let line = || match dispatcher().wanted_by_game() & Interrupt::VCount.bit() {
        0 => NO_LINE,
        _ => VCOUNT_LINE.get().into(),
    };
    // A handler may make another choice meanwhile.
    loop {
        let chosen = line();
        EVENT.schedule(chosen);
        if line() == chosen {
            break;
        }
    }
}

#[inline(always)]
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
    if u32::from(line) >= LINES_PER_FRAME {
        return Err(InterruptError::NoSuchLine(line));
    }
    VCOUNT_LINE.set(line);
    schedule_vcount();
    Ok(())
}

/// Halts until the next interrupt from `source` has been handled. It needs no handler, but it
/// waits for ever for a timer that is stopped, or for VCount with no [line](set_vcount_line).
///
/// # Panics
///
/// Where the interrupt could never come: in a critical section, an HBlank handler, the handler of
/// `source`, or a lock that holds `source`.
#[inline(always)]
#[track_caller]
pub fn wait(source: Interrupt) {
    assert_can_come(source);
    // Whatever interrupts this code leaves `AWAITED` as it found it.
    let outer = AWAITED.get();
    AWAITED.set(outer | source.bit());
    if dispatcher().wanted_by_game() & source.bit() == 0 {
        switch(source, true);
    }
    halt_for(source);
    AWAITED.set(outer);
    switch_off_if_unused(source);
}

#[track_caller]
fn assert_can_come(source: Interrupt) {
    assert!(
        !dispatcher().is_held(source) && shared::interrupts_are_let_in(),
        "waited for an interrupt that is masked here"
    );
}

#[inline(never)]
fn halt_for(source: Interrupt) {
    let dispatcher = dispatcher();
    // A handler that waits is in no hurry, so it keeps nothing out.
    let kept_out = dispatcher.keeps_any_out().then(|| dispatcher.enter(0, 0));
    match source {
        Interrupt::HBlank => halt_until_hblank(),
        _ => halt_until(source, true),
    }
    if let Some(kept_out) = kept_out {
        dispatcher.leave(kept_out);
    }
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

#[inline(always)]
fn set_handler(source: Interrupt, handler: Option<fn()>) {
    match source {
        Interrupt::HBlank => dispatcher().hblank_handler.set(handler),
        _ => priority::set_handler(source, handler),
    }
    if source == Interrupt::VBlank && handler.is_some() {
        dispatcher().want_for_sdk(0, source.bit());
    }
}
