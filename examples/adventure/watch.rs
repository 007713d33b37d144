//! What the bot of the gameplay test sees. It finds these statics by name.

use vblank::prelude::*;
use vblank::rt::irq::Atomic;

use crate::stage::Stage;

/// The hero's x and y, and its acorns.
#[used]
static HERO: [Atomic<i32>; 3] = [const { Atomic::new(0) }; 3];

/// The nearest foe's x and y, or 0, 0.
#[used]
static FOE: [Atomic<i32>; 2] = [const { Atomic::new(0) }; 2];

/// Counts the frames in which the player has control.
#[used]
static TURNS: Atomic<i32> = Atomic::new(0);

pub fn show(stage: &Stage) {
    let hero = stage.hero.pixel();
    let distance = |at: &Vec2<i32>| (at.x - hero.x).abs() + (at.y - hero.y).abs();
    let foes = stage.cast.foes.iter().map(|foe| foe.position.floor());
    let foe = foes.min_by_key(distance).unwrap_or_default();
    set(&HERO, [hero.x, hero.y, stage.progress.acorns.into()]);
    set(&FOE, [foe.x, foe.y]);
    TURNS.set(TURNS.get() + 1);
}

fn set<const N: usize>(watched: &[Atomic<i32>; N], values: [i32; N]) {
    watched.iter().zip(values).for_each(|(watched, value)| watched.set(value));
}
