//! Keys, DMA, timers and BIOS calls.

use core::hint::black_box;

use vblank::hw::timer::{Period, Stopwatch};
use vblank::hw::types::TimerScale;
use vblank::hw::{bios, mmio};
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt};

static CALLS: Atomic<u32> = Atomic::new(0);

fn count() {
    CALLS.set(CALLS.get() + 1);
}

#[vblank::test(keys = "3:a+left,5:left+r,6:")]
fn keys_are_read_from_the_hardware(mut gba: Gba) {
    while !gba.keys.poll().pressed(Key::A) {
        gba.display.commit();
    }
    let frames = [(); 4].map(|()| {
        gba.display.commit();
        let keys = gba.keys.poll();
        (keys.down(), keys.released(Key::A), keys.x())
    });
    let (first, second) = (Key::A | Key::LEFT, Key::LEFT | Key::R);
    let none = (Key::NONE, false, 0);
    assert_eq!(frames, [(first, false, -1), (second, true, -1), none, none]);
}

#[vblank::test(keys = "2:l,4:l+r")]
fn the_keypad_interrupt_waits_for_all_its_keys(mut gba: Gba) {
    gba.keys.set_interrupt_keys(Key::L | Key::R);
    irq::wait(Interrupt::Keypad);
    assert_eq!(gba.keys.poll().down(), Key::L | Key::R);
}

static RAMP: [u16; 600] = {
    let (mut ramp, mut at) = ([0; 600], 0);
    while at < 600 {
        ramp[at] = at as u16 + 1;
        at += 1;
    }
    ramp
};

/// Lengths about the size of a piece, at every alignment, with the ends watched.
fn copy_and_fill(gba: &mut Gba) {
    for len in [0, 1, 2, 3, 256, 257, 258, 259, 590] {
        for (to, from) in [(2, 0), (1, 0), (2, 1), (1, 1)] {
            let mut words = [0_u32; 300];
            let buffer: &mut [u16] = bytemuck::cast_slice_mut(&mut words);
            gba.dma3.copy(&mut buffer[to..to + len], &RAMP[from..from + len]);
            assert!(buffer[to..to + len] == RAMP[from..from + len]);
            gba.dma1.fill(&mut buffer[to..to + len], 0xABCD);
            let expected = |at| if (to..to + len).contains(&at) { 0xABCD } else { 0 };
            assert!(buffer.iter().enumerate().all(|(at, &found)| found == expected(at)));
        }
    }
    let mut words = [0_u32; 200];
    gba.dma2.fill(&mut words, 0x1234_5678);
    assert!(words == [0x1234_5678; 200]);
    let region = mmio::VRAM.as_region().sub_slice(1..601);
    gba.dma3.copy(region, &RAMP);
    assert!(region.iter().map(|at| at.read()).eq(RAMP));
}

#[vblank::test]
fn dma_copies_and_fills_exactly(mut gba: Gba) {
    copy_and_fill(&mut gba);
}

#[vblank::test]
fn dma_makes_no_hblank_write_late(mut gba: Gba) -> Result<(), Error> {
    #[vblank::iwram]
    fn recolor() {
        // SAFETY: it is the backdrop's colour. The raw write keeps the handler out of ROM.
        unsafe { mmio::BG_PALETTE.as_mut_ptr().write_volatile(Color::WHITE) };
        CALLS.set(CALLS.get() + 1);
    }
    gba.display.commit();
    irq::attach(Interrupt::HBlank, recolor)?;
    copy_and_fill(&mut gba);
    gba.dma3.fill(mmio::VRAM, 1);
    assert!(CALLS.get() > 228);
    Ok(())
}

#[vblank::test]
fn a_dma_interrupt_comes_once_for_each_copy(mut gba: Gba) -> Result<(), Error> {
    irq::attach(Interrupt::Dma3, count)?;
    let mut buffer = [0; 600];
    for copies in 1..=2 {
        gba.dma3.copy(&mut buffer, &RAMP);
        gba.display.commit();
        assert_eq!(CALLS.get(), copies);
    }
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "differ in length")]
fn dma_refuses_unequal_lengths(mut gba: Gba) {
    gba.dma3.copy(&mut [0; 599], &RAMP);
}

#[vblank::test]
fn a_stopwatch_measures_a_frame(mut gba: Gba) {
    let stopwatch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    let [_, start, end] = [(); 3].map(|()| {
        gba.display.commit();
        stopwatch.cycles()
    });
    assert!((end - start).abs_diff(280_896) < 16, "{}", end - start);
    drop(stopwatch);
    assert!(!gba.timer2.is_running() && !gba.timer3.is_running());
}

#[vblank::test]
fn timers_keep_their_interrupt_through_restarts(mut gba: Gba) -> Result<(), Error> {
    irq::attach(Interrupt::Timer1, count)?;
    gba.timer1.start(Period::from_hertz(1));
    gba.timer1.stop();
    gba.display.commit();
    // Ten overflows a frame, and a little over, at a scale of 64.
    gba.timer1.start_cascade(2);
    gba.timer0.start(Period::from_ticks(218, TimerScale::_64));
    for _ in 0..3 {
        gba.display.commit();
    }
    assert_eq!(CALLS.get(), 30);
    gba.timer0.stop();
    let stopped_at = gba.timer0.counter();
    gba.display.commit();
    assert_eq!((CALLS.get(), gba.timer0.counter()), (30, stopped_at));
    Ok(())
}

#[vblank::test]
fn the_bios_calculates() {
    for numerator in [0, 7, -7, 100_000, i32::MAX, i32::MIN] {
        for denominator in [0, 1, -1, 3, -1000] {
            let expected =
                numerator.checked_div(denominator).zip(numerator.checked_rem(denominator));
            assert_eq!(bios::div(black_box(numerator), denominator), expected);
        }
    }
    for value in [0, 1, 15, 16, 1 << 30, u32::MAX] {
        assert_eq!(u32::from(bios::sqrt(value)), value.isqrt());
    }
    let directions = [(0, 5), (5, 0), (0, -5), (-5, 0), (-100, -100)];
    assert_eq!(directions.map(|(y, x)| bios::atan2(y, x)), [0, 0x4000, 0x8000, 0xC000, 0xA000]);
    assert_eq!(bios::checksum(), 0xBAAE_187F);
}

#[vblank::test]
fn the_bios_unpacks_what_fits() {
    let packed = [*b"\x10\x08\0\0", *b"\x20ab\x30", *b"\x01\0\0\0"].map(u32::from_le_bytes);
    let mut buffer = [b'.'; 9];
    assert_eq!(bios::unpack_lz77(&mut buffer, &packed).map(|bytes| bytes.len()), Ok(8));
    assert_eq!(&buffer, b"abababab.");
    let refusal = bios::unpack_lz77(&mut buffer[..7], &packed);
    assert_eq!(refusal, Err(bios::UnpackError::NoRoom { needed: 8 }));
}

#[vblank::test]
fn halt_ends_at_an_interrupt() -> Result<(), Error> {
    irq::attach(Interrupt::VBlank, count)?;
    bios::halt();
    assert_eq!((CALLS.get(), mmio::VCOUNT.read()), (1, 160));
    Ok(())
}
