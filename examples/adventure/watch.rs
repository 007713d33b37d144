//! What the bot of the gameplay test sees. It finds these statics by name.

use vblank::prelude::*;
use vblank::rt::irq::Atomic;

use crate::stage::Stage;

/// The hero's x and y, its hearts and its acorns.
#[used]
static HERO: [Atomic<i32>; 4] = [const { Atomic::new(0) }; 4];

/// The nearest foe's x and y, and the same of the nearest find. 0, 0 is none.
#[used]
static NEAREST: [Atomic<i32>; 4] = [const { Atomic::new(0) }; 4];

/// Counts the frames in which the player has control.
#[used]
static TURNS: Atomic<i32> = Atomic::new(0);

pub fn show(stage: &Stage) {
    let hero = stage.hero.pixel();
    let distance = |at: &Vec2<i32>| (at.x - hero.x).abs() + (at.y - hero.y).abs();
    let foes = stage.cast.foes.iter().map(|foe| foe.position.floor());
    let foe = foes.min_by_key(distance).unwrap_or_default();
    let finds = stage.cast.finds.iter().filter(|find| !find.is_guarded);
    let find = finds.map(|find| find.position).min_by_key(distance).unwrap_or_default();
    set(&HERO, [hero.x, hero.y, stage.progress.hearts.into(), stage.progress.acorns.into()]);
    set(&NEAREST, [foe.x, foe.y, find.x, find.y]);
    TURNS.set(TURNS.get() + 1);
}

fn set(watched: &[Atomic<i32>; 4], values: [i32; 4]) {
    watched.iter().zip(values).for_each(|(watched, value)| watched.set(value));
}
