//! Panics at the end of chains of calls. Each function works on after its call, which is therefore
//! no jump.

use core::hint::black_box;

use vblank::Error;
use vblank::rt::irq::{self, Interrupt};

#[inline(never)]
fn look_up(index: usize) -> usize {
    black_box([1, 2, 3])[index]
}

#[inline(always)]
fn inlined(index: usize) -> usize {
    black_box(look_up(index))
}

/// Keeps so many values across its call that it needs r7, the frame pointer of Thumb code.
#[vblank::iwram]
fn busy_arm(index: usize) -> usize {
    let [a, b, c, d, e, f, g] = [const { black_box::<usize> }; 7].map(|opaque| opaque(index));
    let found = black_box(inlined as fn(usize) -> usize)(index);
    ((((((found ^ a) * b) ^ c) * d) ^ e) * f) ^ g
}

#[vblank::iwram]
fn plain_arm(index: usize) -> usize {
    black_box(thumb_between(index))
}

#[inline(never)]
fn thumb_between(index: usize) -> usize {
    black_box(busy_arm(index))
}

/// Its buffer is never written, and so holds the return addresses of earlier calls.
#[inline(never)]
fn over_old_calls(index: usize) -> usize {
    let buffer = core::mem::MaybeUninit::<[u32; 64]>::uninit();
    black_box(&buffer);
    black_box(plain_arm(index))
}

#[inline(never)]
fn recurse(depth: usize, index: usize) -> usize {
    black_box(if depth == 0 { inlined(index) } else { recurse(depth - 1, index) })
}

#[vblank::test]
fn through_thumb_and_arm() {
    black_box(recurse(black_box(9), black_box(0)));
    black_box(over_old_calls(black_box(3)));
}

#[vblank::test]
fn through_deep_recursion() {
    black_box(recurse(black_box(100), black_box(3)));
}

#[inline(never)]
fn handler() {
    black_box(over_old_calls(black_box(3)));
}

#[inline(never)]
fn spin() {
    while black_box(80) == 80 {}
}

#[vblank::iwram]
fn arm_that_is_interrupted() {
    spin();
    black_box(());
}

#[vblank::test]
fn through_a_handler() -> Result<(), Error> {
    irq::set_vcount_line(80)?;
    irq::wait(Interrupt::VBlank);
    irq::attach(Interrupt::VCount, handler)?;
    arm_that_is_interrupted();
    black_box(Ok(()))
}

#[vblank::test]
fn through_a_handler_during_a_wait() -> Result<(), Error> {
    irq::set_vcount_line(80)?;
    irq::wait(Interrupt::VBlank);
    irq::attach(Interrupt::VCount, handler)?;
    irq::wait(Interrupt::VBlank);
    black_box(Ok(()))
}

/// Like `busy_arm`, it has other things than a frame pointer in r7.
#[vblank::iwram]
fn arm_spin() -> usize {
    let [a, b, c, d, e, f, g] = [const { black_box::<usize> }; 7].map(|opaque| opaque(1));
    let mut sum = 0;
    while black_box(true) {
        sum = ((((((sum ^ a) & b) ^ c) | d) ^ e).wrapping_mul(f)) ^ g;
    }
    sum
}

#[vblank::test(stack = 40_000)]
fn through_a_handler_over_arm_with_the_stack_in_ewram() -> Result<(), Error> {
    irq::set_vcount_line(80)?;
    irq::wait(Interrupt::VBlank);
    irq::attach(Interrupt::VCount, handler)?;
    black_box(arm_spin());
    black_box(Ok(()))
}
