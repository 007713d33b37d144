//! Stacks that outgrow IWRAM, and a soft reset, for `tests/host` to boot by name. They have a ROM
//! of their own, in which most of EWRAM is free.

#![no_std]
#![no_main]

use core::hint::black_box;

use vblank::hw::bios;
use vblank::prelude::*;
use vblank::rt::irq::Atomic;

static IN_IWRAM: Atomic<u32> = Atomic::new(0x1234_5678);
#[vblank::ewram]
static IN_EWRAM: Atomic<u32> = Atomic::new(0x9ABC_DEF0);

fn assert_statics_are_whole() {
    assert_eq!(
        [black_box(&IN_IWRAM).get(), black_box(&IN_EWRAM).get()],
        [0x1234_5678, 0x9ABC_DEF0]
    );
}

/// Copies of small structs are the transfers that mGBA would get wrong at the seam.
#[vblank::test]
fn large_locals(mut gba: Gba) {
    let mut pool = [[0_u32; 7]; 3000];
    for (index, item) in black_box(&mut pool).iter_mut().enumerate() {
        *item = black_box([index as u32; 7]);
    }
    gba.display.commit();
    assert!(black_box(&pool).iter().enumerate().all(|(index, item)| *item == [index as u32; 7]));
    assert_statics_are_whole();
}

/// The sum of 1 to `depth`, with a commit at the bottom.
#[inline(never)]
fn sum_by_recursion(display: &mut Display, depth: u32) -> u32 {
    if depth == 0 {
        display.commit();
        return 0;
    }
    black_box(sum_by_recursion(display, depth - 1)) + depth
}

#[inline(never)]
fn with_padding<const WORDS: usize>(display: &mut Display) {
    let padding = core::mem::MaybeUninit::<[u32; WORDS]>::uninit();
    black_box(&padding);
    assert_eq!(sum_by_recursion(display, 3000), 3000 * 3001 / 2);
    display.commit();
    black_box(&padding);
}

/// The paddings put the seam at each place in a frame.
#[vblank::test]
fn recursion_across_the_seam(mut gba: Gba) {
    with_padding::<2>(&mut gba.display);
    with_padding::<4>(&mut gba.display);
    with_padding::<6>(&mut gba.display);
    with_padding::<8>(&mut gba.display);
    assert_statics_are_whole();
}

/// Whether each of `depth` frames kept its array.
#[inline(never)]
fn arrays_survive(depth: u32) -> bool {
    let array = black_box([depth; 23]);
    (depth == 0 || arrays_survive(depth - 1)) && *black_box(&array) == [depth; 23]
}

#[vblank::test(stack = 100_000)]
fn recursion_that_asks_for_room(mut gba: Gba) {
    assert!(arrays_survive(400));
    gba.display.commit();
    assert_statics_are_whole();
}

#[vblank::test]
fn a_copy_across_the_seam(mut gba: Gba) {
    gba.display.commit();
    let seam = core::ptr::with_exposed_provenance_mut::<[u32; 16]>(0x0300_0000 - 8);
    // SAFETY: this part of the stack is unused.
    unsafe { seam.copy_from_nonoverlapping(black_box(&[7; 16]), black_box(1)) };
    gba.display.commit();
}

#[inline(never)]
#[expect(unconditional_recursion)]
fn recurse<const BYTES: usize>() {
    let untouched = core::mem::MaybeUninit::<[u8; BYTES]>::uninit();
    black_box(&untouched);
    recurse::<BYTES>();
    black_box(());
}

#[vblank::test]
fn endless_before_any_commit() {
    recurse::<8>();
}

/// These frames step over the mark, and pass address 0 within a frame.
#[vblank::test]
fn endless_in_large_steps(mut gba: Gba) {
    gba.display.commit();
    recurse::<9000>();
}

#[vblank::test]
fn a_local_larger_than_ram(mut gba: Gba) {
    #[inline(never)]
    fn too_large() {
        black_box(&mut [1_u8; 300_000]);
    }
    gba.display.commit();
    too_large();
    gba.display.commit();
}

/// Logs each press and repeat, and resets when Select is pressed.
#[vblank::test]
fn soft_reset(mut gba: Gba) -> ! {
    info!("boot");
    loop {
        let keys = gba.keys.poll();
        if keys.repeated(Key::ANY) || keys.pressed(Key::ANY) {
            info!("pressed {}", keys.down().bits());
        }
        if keys.pressed(Key::SELECT) {
            bios::soft_reset();
        }
        gba.display.commit();
    }
}
