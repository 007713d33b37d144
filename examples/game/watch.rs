//! What the bot of the gameplay test sees. It finds these statics by name.

use vblank::prelude::*;
use vblank::rt::irq::Atomic;

use crate::hero::Hero;

/// x, y, whether it is on the ground, and its hearts.
#[used]
static HERO: [Atomic<i32>; 4] = [const { Atomic::new(0) }; 4];

/// Where the nearest enemy is.
#[used]
static FOE: [Atomic<i32>; 2] = [const { Atomic::new(0) }; 2];

pub fn update(hero: &Hero, foes: impl Iterator<Item = Vec2<i32>>) {
    let at = hero.position.floor();
    let foe = foes.min_by_key(|foe| (foe.x - at.x).abs()).unwrap_or_default();
    let values = [at.x, at.y, hero.on_ground.into(), hero.hearts as i32, foe.x, foe.y];
    HERO.iter().chain(&FOE).zip(values).for_each(|(watched, value)| watched.set(value));
}
