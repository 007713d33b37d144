//! Jellies hop and bats flutter. Either makes for the hero once that is near.

use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::Object;

use crate::assets::FOES;
use crate::cast::Ground;

/// From its position.
const BODY: Rect<i32> = Rect::new(-5, -4, 10, 8);
const SIGHT: i32 = 64;
const REEL_FRAMES: u8 = 16;

pub struct Foe {
    pub position: Vec2<Fixed>,
    pub animator: Animator,
    flies: bool,
    health: i32,
    velocity: Vec2<Fixed>,
    /// Until it next chooses where to go.
    frames_left: u8,
    is_reeling: bool,
}

impl Foe {
    pub fn new(object: &Object, rng: &mut Rng) -> Option<Self> {
        let animation = match object.class {
            "jelly" => const { FOES.animation("jelly") },
            "bat" => const { FOES.animation("bat") },
            _ => return None,
        };
        let mut animator = Animator::new(animation);
        (0..rng.range(0..16)).for_each(|_| animator.update());
        Some(Self {
            position: object.center().into(),
            animator,
            flies: object.is("bat"),
            // The Tiled project gives each class its default.
            health: object.properties.int("health")?,
            velocity: Vec2::ZERO,
            frames_left: rng.range(20..60) as u8,
            is_reeling: false,
        })
    }

    pub fn body(&self) -> Rect<i32> {
        BODY.translate(self.position.floor())
    }

    pub fn is_beaten(&self) -> bool {
        self.health <= 0 && !self.is_reeling
    }

    pub fn is_reeling(&self) -> bool {
        self.is_reeling
    }

    /// It stays inside `home`.
    pub fn update(&mut self, hero: Vec2<Fixed>, ground: &Ground, home: Rect<i32>, rng: &mut Rng) {
        self.animator.update();
        match self.frames_left.checked_sub(1) {
            Some(left) => self.frames_left = left,
            None => self.choose(hero, rng),
        }
        if self.velocity == Vec2::ZERO {
            return;
        }
        let body = BODY.to_fixed().translate(self.position);
        let step = if self.flies { self.velocity } else { ground.walk(body, self.velocity) };
        if home.inflate(vec2(-12, -12)).contains((self.position + step).floor()) {
            self.position += step;
        }
    }

    fn choose(&mut self, hero: Vec2<Fixed>, rng: &mut Rng) {
        let gap = hero - self.position;
        let sees_hero = gap.x.floor().abs() < SIGHT && gap.y.floor().abs() < SIGHT;
        let rests = !self.flies && self.velocity != Vec2::ZERO;
        let heading = match sees_hero {
            true => gap.angle() + Angle::from_degrees(rng.range(-30..=30)),
            false => rng.angle(),
        };
        let speed = match (rests, self.flies) {
            (true, _) => Fixed::ZERO,
            (false, true) => fixed!(0.8),
            (false, false) => fixed!(0.55),
        };
        self.velocity = vec2(heading.cos(), heading.sin()) * speed;
        self.frames_left = rng.range(24..48) as u8;
        self.is_reeling = false;
    }

    /// A blow that sends it along `direction`.
    pub fn hit(&mut self, direction: Vec2<i32>) {
        self.health -= 1;
        self.velocity = direction.map(|sign| fixed!(1.5) * sign);
        self.frames_left = REEL_FRAMES;
        self.is_reeling = true;
    }
}
