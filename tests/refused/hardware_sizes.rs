use vblank::hw::{self, timer::Stopwatch};
use vblank::prelude::*;
use vblank::rt::irq::Atomic;

pub fn transfers(gba: &mut Gba) {
    gba.dma3.copy(&mut [0_u8; 4], &[1; 4]); //~ a copy moves halfwords and words, not bytes
    hw::fill(&mut [0_u8; 4], 1); //~ a fill repeats one aligned halfword or word
}

pub fn timers(gba: &mut Gba) {
    gba.timer0.start_cascade(1); //~ timer 0 has no timer before it
    Stopwatch::start(&mut gba.timer1, &mut gba.timer3); //~ a timer and the one after it
}

pub fn atomics() {
    Atomic::new([0_u8; 4]); //~ one aligned value of 1, 2 or 4 bytes
    Atomic::new(0_u64); //~ one aligned value of 1, 2 or 4 bytes
}
