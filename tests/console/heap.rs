//! The `alloc` feature.

extern crate alloc;

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::hint::black_box;

use vblank::hw::mmio;
use vblank::hw::timer::Period;
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt};

const EWRAM_END: usize = 0x0204_0000;

fn free_ewram_start() -> usize {
    unsafe extern "C" {
        static __ewram_bss_end: u8;
    }
    (&raw const __ewram_bss_end).addr()
}

fn try_block(size: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(size).ok().map(|()| black_box(block))
}

/// Replaces blocks at random, and checks that each kept its contents meanwhile.
fn churn(steps: u8) {
    let mut rng = Rng::new(7);
    let mut blocks = [const { (0, Vec::new()) }; 16];
    for step in 0..steps {
        let (value, block) = &mut blocks[rng.range(0..16) as usize];
        assert!(block.iter().all(|byte| byte == value));
        (*value, *block) = (step, black_box(vec![step; rng.range(1..200) as usize]));
    }
}

#[vblank::test]
fn collections_grow_and_boxes_are_aligned() {
    #[repr(align(256))]
    struct Aligned(u8);

    let mut numbers = Vec::new();
    (0..1000_u32).for_each(|number| black_box(&mut numbers).push(number));
    assert!(numbers.iter().copied().eq(0..1000));
    assert_eq!(format!("{}{}", black_box(4), 2), "42");
    let aligned = black_box(Box::new(Aligned(5)));
    assert_eq!(((&raw const *aligned).addr() % 256, aligned.0), (0, 5));
}

#[vblank::test]
fn the_heap_is_the_free_ewram_and_is_whole_again_once_freed() {
    let free = EWRAM_END - free_ewram_start();
    let mut blocks = Vec::with_capacity(64);
    blocks.extend(core::iter::from_fn(|| try_block(4096)));
    assert!(blocks.len() >= free / 4096 - 2, "{} blocks in {free} bytes", blocks.len());
    let places = free_ewram_start()..=EWRAM_END - 4096;
    assert!(blocks.iter().all(|block| places.contains(&block.as_ptr().addr())));
    drop(blocks);
    assert!(try_block(free * 15 / 16 - 64).is_some());
    assert!(try_block(free + 1).is_none());
}

#[vblank::test]
#[should_panic(expected = "memory allocation of 300000 bytes failed")]
fn running_out_panics() {
    black_box(Vec::<u8>::with_capacity(300_000));
}

#[vblank::test]
fn a_handler_may_allocate_while_the_game_does(mut gba: Gba) -> Result<(), Error> {
    static CALLS: Atomic<u32> = Atomic::new(0);
    irq::attach(Interrupt::Timer2, || {
        let counted = black_box(Box::new([CALLS.get() + 1; 8]));
        CALLS.set(counted[7]);
    })?;
    gba.timer2.start(Period::from_cycles(4999));
    churn(200);
    assert!(CALLS.get() > 100);
    Ok(())
}

/// A late handler would write while a line is drawn, which fails a test.
#[vblank::test]
fn hblank_is_never_kept_waiting(mut gba: Gba) -> Result<(), Error> {
    static LINES: Atomic<u32> = Atomic::new(0);
    #[vblank::iwram]
    fn paint() {
        mmio::BG_PALETTE.index(0).write(Color::RED);
        LINES.set(LINES.get() + 1);
    }
    gba.display.commit();
    irq::attach(Interrupt::HBlank, paint)?;
    churn(200);
    assert!(LINES.get() > 228);
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "must not use the heap")]
fn an_hblank_handler_that_meets_the_game_in_the_heap_panics() {
    static LINES: Atomic<u32> = Atomic::new(0);
    let allocate_now_and_then = || {
        if LINES.update(|lines| lines + 1).is_multiple_of(16) {
            black_box(Box::new(1));
        }
    };
    irq::attach(Interrupt::HBlank, allocate_now_and_then).unwrap();
    churn(200);
}

#[vblank::test(stack = 60_000)]
fn the_heap_leaves_a_stack_in_ewram_its_room(mut gba: Gba) {
    let local = black_box([0x55_u8; 1000]);
    let mut blocks = Vec::with_capacity(64);
    blocks.extend(core::iter::from_fn(|| try_block(4096)));
    blocks.iter_mut().for_each(|block| block.resize(4096, 0));
    let end = blocks.iter().map(|block| block.as_ptr().addr() + 4096).max().unwrap();
    assert!((EWRAM_END - 70_000..=EWRAM_END - 60_000).contains(&end), "{end:#x}");
    gba.display.commit();
    assert!(black_box(&local).iter().all(|&byte| byte == 0x55));
}

#[vblank::test]
#[should_panic(expected = "stack overflow")]
fn a_stack_that_grows_into_the_heap_panics(mut gba: Gba) {
    #[inline(never)]
    fn recurse(display: &mut Display, depth: u32) {
        if depth == 0 {
            display.commit()
        } else {
            recurse(display, depth - 1)
        }
        black_box(());
    }
    let _block = try_block((EWRAM_END - free_ewram_start()) * 7 / 8).unwrap();
    recurse(&mut gba.display, 9000);
}
