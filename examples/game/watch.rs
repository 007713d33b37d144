//! What the gameplay test's bot sees. It finds these statics by name.

use vblank::prelude::*;
use vblank::rt::irq::Atomic;

/// x, y, and whether it is on the ground.
#[used]
static HERO: [Atomic<i32>; 3] = [const { Atomic::new(0) }; 3];

/// x, y, and whether she is dazed.
#[used]
static QUEEN: [Atomic<i32>; 3] = [const { Atomic::new(0) }; 3];

pub fn hero(position: Vec2<i32>, on_ground: bool) {
    show(&HERO, position, on_ground);
}

pub fn queen(position: Vec2<i32>, dazed: bool) {
    show(&QUEEN, position, dazed);
}

fn show([x, y, state]: &[Atomic<i32>; 3], position: Vec2<i32>, flag: bool) {
    x.set(position.x);
    y.set(position.y);
    state.set(flag.into());
}
