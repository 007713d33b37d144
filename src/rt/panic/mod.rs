//! The panic handlers: `panic-screen` reports the message and the callers, `panic-halt` only stops.

#![cfg(any(feature = "panic-screen", feature = "panic-halt"))]

#[cfg(feature = "panic-screen")]
mod callers;
#[cfg(feature = "panic-screen")]
mod screen;

use core::panic::PanicInfo;

use crate::hw::mmio::{self, VolAddress};
use crate::hw::types::{DmaControl, IrqBits, SoundEnable, TimerControl};

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    // SAFETY: nothing runs after this, so no critical section or lock is left to break.
    unsafe {
        mmio::IME.write(0);
        mmio::IE.write(IrqBits::new());
    }
    // SAFETY: the main program never goes on.
    crate::hw::port::stop_motor(unsafe { super::Main::assume() });
    stop_sound_and_dma();
    #[cfg(feature = "panic-screen")]
    report(info);
    let _ = info;
    loop {
        // SAFETY: the BIOS's Halt, which with no interrupt enabled lasts for ever.
        unsafe { core::arch::asm!("swi #2", clobber_abi("C")) };
    }
}

/// Returns in VBlank.
fn stop_sound_and_dma() {
    // Stopping a channel just as it starts can freeze the console. With the timers off and in
    // VBlank, none can start.
    mmio::TM0CNT_H.write(TimerControl::new());
    mmio::TM1CNT_H.write(TimerControl::new());
    mmio::SOUNDCNT_X.write(SoundEnable::new());
    wait_for_vblank();
    for channel in 0..4 {
        // SAFETY: a control register is every 12 bytes, and a stopped channel touches nothing.
        unsafe {
            VolAddress::<_, (), mmio::Safe>::new(mmio::DMA0CNT_H.as_usize() + 12 * channel)
                .write(DmaControl(0));
        }
    }
}

fn wait_for_vblank() {
    while mmio::VCOUNT.read() != 163 {}
}

#[cfg(feature = "panic-screen")]
#[inline(always)]
fn report(info: &PanicInfo<'_>) {
    use super::error::Verbatim;
    use super::irq::Atomic;

    /// One copy of the log's code serves both lines.
    #[inline(never)]
    fn log(line: core::fmt::Arguments<'_>) {
        super::log::write(super::log::Level::Error, line);
    }

    static DEPTH: Atomic<u8> = Atomic::new(0);
    DEPTH.set(DEPTH.get() + 1);
    let (file, line) = info.location().map_or(("?", 0), |at| (at.file(), at.line()));
    let file = Verbatim(file);
    let message = info.message();
    // Formatting the message is the game's code, and may be what panicked.
    let message: &dyn core::fmt::Display = match DEPTH.get() {
        1 | 2 => &message,
        _ => &Verbatim("a panic's message panicked"),
    };
    let callers = callers::Callers::here();
    let callers = format_args!("{callers}");
    screen::clear();
    log(format_args!("panic at {file}:{line}: {message}"));
    log(callers);
    screen::print(format_args!("PANIC\n{file}:{line}\n\n{message}"), callers);
    wait_for_vblank();
    screen::show();
}
