//! Start-up, from the junk that the runner leaves in RAM.

use core::hint::black_box;

use vblank::hw::mmio::{self, Safe, VolAddress};
use vblank::hw::types::{TimerControl, WaitstateControl};
use vblank::rt::irq::Atomic;

const EWRAM: usize = 2;
const IWRAM: usize = 3;

fn region<T>(pointer: *const T) -> usize {
    pointer.addr() >> 24
}

/// The sizes are odd, so that a section's last bytes are covered too.
#[vblank::test]
fn statics_have_their_values_and_places() {
    static DATA: [Atomic<u8>; 3] = [Atomic::new(1), Atomic::new(2), Atomic::new(3)];
    static ZEROS: [Atomic<u8>; 33] = [const { Atomic::new(0) }; _];
    #[vblank::iwram]
    static FAST: [u8; 3] = [4, 5, 6];
    #[vblank::ewram]
    static SLOW: [u8; 3] = [7, 8, 9];
    #[vblank::ewram(zeroed)]
    static SLOW_ZEROS: [Atomic<u8>; 1001] = [const { Atomic::new(0) }; _];

    assert_eq!(black_box(&DATA).each_ref().map(Atomic::get), [1, 2, 3]);
    assert_eq!((*black_box(&FAST), *black_box(&SLOW)), ([4, 5, 6], [7, 8, 9]));
    assert!(black_box(&ZEROS).iter().chain(black_box(&SLOW_ZEROS)).all(|byte| byte.get() == 0));
    assert_eq!([region(&DATA), region(&ZEROS), region(&FAST)], [IWRAM; 3]);
    assert_eq!([region(&SLOW), region(&SLOW_ZEROS)], [EWRAM; 2]);
}

#[vblank::test]
fn functions_run_from_their_places() {
    #[vblank::ewram]
    fn slow(x: u32) -> u32 {
        x * 3
    }
    #[vblank::iwram]
    fn fast(x: u32) -> u32 {
        slow(x) + 1
    }
    assert_eq!(fast(black_box(5)), 16);
    let (fast, slow) = black_box((fast as *const (), slow as *const ()));
    assert_eq!((region(fast), fast.addr() & 1), (IWRAM, 0), "ARM code");
    assert_eq!((region(slow), slow.addr() & 1), (EWRAM, 1), "Thumb code");
}

#[vblank::test]
fn video_memory_is_clear_and_the_screen_blank() {
    assert!(mmio::DISPCNT.read().forced_blank());
    assert!(mmio::VRAM.iter().all(|at| at.read() == 0));
    assert!(mmio::BG_PALETTE.iter().chain(mmio::OBJ_PALETTE.iter()).all(|at| at.read().0 == 0));
}

fn wait_states() -> u16 {
    // SAFETY: WAITCNT is a readable halfword.
    unsafe { VolAddress::<u16, Safe, ()>::new(mmio::WAITCNT.as_usize()) }.read()
}

#[vblank::test]
fn a_cartridge_that_copes_gets_the_fast_wait_states() {
    assert_eq!(wait_states(), 0x4317);
}

/// A running timer stands in for a cartridge that reads differently at speed.
#[vblank::test]
fn a_cartridge_that_does_not_cope_keeps_the_slow_wait_states() {
    unsafe extern "C" {
        fn __vblank_choose_wait_states(start: usize, end: usize);
    }
    let timers = mmio::TM0CNT_L.as_usize();
    // SAFETY: the routine only reads the timers, and no interrupt is enabled.
    let choose = || unsafe {
        mmio::WAITCNT.write(WaitstateControl::new());
        __vblank_choose_wait_states(timers, timers + 16);
        wait_states()
    };
    assert_eq!(choose(), 0x4317);
    mmio::TM3CNT_H.write(TimerControl::new().with_enabled(true));
    assert_eq!(choose(), 0x4303);
}
