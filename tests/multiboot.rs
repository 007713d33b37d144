//! A program small enough for multiboot, which the scenarios are not.

#![no_std]
#![no_main]

use vblank::prelude::*;
use vblank::rt::irq::Atomic;

/// What it asks for is more than IWRAM has, and holds for the tests too.
#[vblank::entry(stack = 40 * 1000)]
fn main() {}

/// Logs the memories of its code and its stack, and its statics, changes them, and restarts.
#[vblank::test]
fn soft_reset(mut gba: Gba) -> ! {
    static FAST: Atomic<u8> = Atomic::new(7);
    #[vblank::ewram]
    static SLOW: Atomic<u8> = Atomic::new(8);
    #[vblank::ewram(zeroed)]
    static ZERO: Atomic<u8> = Atomic::new(0);

    let memory = (soft_reset as *const ()).addr() >> 24;
    let [fast, slow, zero] = [&FAST, &SLOW, &ZERO].map(|value| value.update(|_| 99));
    let stack = core::hint::black_box(&raw const memory).addr() >> 24;
    info!("boot in {memory} and {stack} with {fast}, {slow} and {zero}");
    gba.display.commit();
    vblank::hw::bios::soft_reset()
}
