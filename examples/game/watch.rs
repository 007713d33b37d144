//! What the bot of the gameplay test sees. It finds these statics by name.

use vblank::rt::irq::Atomic;

use crate::critter::Critter;
use crate::hero::Hero;
use crate::queen::Queen;

/// x, y, whether it is on the ground, and its hearts.
#[used]
static HERO: [Atomic<i32>; 4] = [const { Atomic::new(0) }; 4];

/// The nearest enemy's x and y, and whether it is the queen.
#[used]
static FOE: [Atomic<i32>; 3] = [const { Atomic::new(0) }; 3];

pub fn update(hero: &Hero, critters: &[Option<Critter>], queen: Option<&Queen>) {
    let at = hero.position.floor();
    let threats = critters.iter().flatten().filter_map(Critter::threat);
    let nearest = threats.min_by_key(|threat| (threat.x - at.x).abs());
    let foe = queen.map(Queen::position).or(nearest).unwrap_or_default();
    show(&HERO, [at.x, at.y, hero.on_ground.into(), hero.hearts as i32]);
    show(&FOE, [foe.x, foe.y, queen.is_some().into()]);
}

fn show<const N: usize>(watched: &[Atomic<i32>; N], values: [i32; N]) {
    watched.iter().zip(values).for_each(|(watched, value)| watched.set(value));
}
