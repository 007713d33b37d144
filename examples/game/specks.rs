//! Particles. They touch nothing, and last as long as their animation.

use vblank::math::Rng;
use vblank::prelude::*;

pub static SHEET: SpriteSheet = include_sprite!("examples/assets/game/specks.aseprite");

pub const DUST: &Animation = SHEET.animation("dust");
pub const EMBER: &Animation = SHEET.animation("ember");
pub const SPLINTER: &Animation = SHEET.animation("splinter");
pub const TWINKLE: &Animation = SHEET.animation("twinkle");

const CAPACITY: usize = 24;

#[derive(Clone, Copy)]
pub struct Speck {
    pub position: Vec2<Fixed>,
    pub animator: Animator,
    velocity: Vec2<Fixed>,
}

/// A ring: when it is full, a new speck replaces the oldest.
pub struct Specks {
    ring: [Option<Speck>; CAPACITY],
    next: usize,
    rng: Rng,
}

impl Specks {
    pub const fn new() -> Self {
        Self { ring: [None; CAPACITY], next: 0, rng: Rng::new(1) }
    }

    fn add(&mut self, look: &'static Animation, at: Vec2<i32>, velocity: Vec2<Fixed>) {
        let speck = Speck { position: at.into(), animator: Animator::new(look), velocity };
        self.ring[self.next] = Some(speck);
        self.next = (self.next + 1) % CAPACITY;
    }

    /// One that drifts.
    pub fn trail(&mut self, look: &'static Animation, at: Vec2<i32>) {
        let velocity = self.rng.angle().direction() / 2;
        self.add(look, at, velocity);
    }

    /// One to each side.
    pub fn puff(&mut self, look: &'static Animation, at: Vec2<i32>) {
        self.add(look, at, vec2(fixed!(-1), fixed!(-0.2)));
        self.add(look, at, vec2(fixed!(1), fixed!(-0.2)));
    }

    /// A circle of them.
    pub fn burst(&mut self, look: &'static Animation, at: Vec2<i32>, count: i32) {
        let (mut angle, step) = (self.rng.angle(), Angle::from_degrees(360 / count));
        for _ in 0..count {
            let speed = fixed!(1.5) + self.rng.fraction();
            self.add(look, at, angle.direction() * speed);
            angle += step;
        }
    }

    pub fn update(&mut self) {
        for slot in &mut self.ring {
            let Some(speck) = slot else { continue };
            speck.position += speck.velocity;
            speck.velocity -= speck.velocity / 16;
            speck.animator.update();
            slot.take_if(|speck| speck.animator.is_finished());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Speck> {
        self.ring.iter().flatten()
    }
}
