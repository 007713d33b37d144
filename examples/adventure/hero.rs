//! The hero: walking, swinging and being hurt. Speeds are in pixels a frame.

use vblank::prelude::*;
use vblank::video::sprite::{Hitbox, Pivot, Placed};

use crate::assets::{HERO, SICKLE, Sprites};
use crate::cast::{Ground, standing};

static FEET_PIVOT: Pivot = HERO.pivot("feet");
static HAND: Pivot = HERO.pivot("hand");
static EDGE: Hitbox = SICKLE.hitbox("edge");

/// From its position. Only these collide.
const FEET: Rect<i32> = Rect::new(-5, -4, 10, 8);
const SPEED: Fixed = fixed!(1.4);
const DIAGONAL_SPEED: Fixed = fixed!(1);
/// After a hit it is safe for this many frames, and thrown back for the first few.
const SAFE_FRAMES: u8 = 80;
const THROWN_FRAMES: u8 = 8;

pub struct Hero {
    pub position: Vec2<Fixed>,
    /// One step along an axis.
    pub facing: Vec2<i32>,
    walk: Animator,
    swing: Option<Animator>,
    safe_frames: u8,
    thrown: Vec2<Fixed>,
}

impl Hero {
    pub fn at(position: Vec2<i32>) -> Self {
        Self {
            position: position.into(),
            facing: vec2(0, 1),
            walk: Animator::new(const { HERO.animation("down") }),
            swing: None,
            safe_frames: 0,
            thrown: Vec2::ZERO,
        }
    }

    pub fn pixel(&self) -> Vec2<i32> {
        self.position.floor()
    }

    pub fn feet(&self) -> Rect<i32> {
        FEET.translate(self.pixel())
    }

    pub fn update(&mut self, pad: Vec2<i32>, ground: &Ground) {
        self.safe_frames = self.safe_frames.saturating_sub(1);
        self.swing.take_if(|swing| {
            swing.update();
            swing.is_finished()
        });
        let step = if self.safe_frames > SAFE_FRAMES - THROWN_FRAMES {
            self.thrown
        } else if self.swing.is_some() || pad == Vec2::ZERO {
            return self.walk.restart();
        } else {
            self.turn(pad);
            self.walk.update();
            let speed = if pad.x != 0 && pad.y != 0 { DIAGONAL_SPEED } else { SPEED };
            pad.map(|sign| speed * sign)
        };
        self.position += ground.walk(FEET.to_fixed().translate(self.position), step);
    }

    /// On a diagonal it keeps facing the way that it was, if that is one of the two.
    pub fn turn(&mut self, pad: Vec2<i32>) {
        if self.facing != vec2(pad.x, 0) && self.facing != vec2(0, pad.y) {
            self.facing = if pad.y == 0 { pad } else { vec2(0, pad.y) };
        }
        self.walk.play(match self.facing.y {
            1 => const { HERO.animation("down") },
            -1 => const { HERO.animation("up") },
            _ => const { HERO.animation("side") },
        });
    }

    /// Tells whether a swing has started.
    pub fn start_swing(&mut self) -> bool {
        let was_free = self.swing.is_none();
        self.swing.get_or_insert(Animator::new(match self.facing.y {
            1 => const { SICKLE.animation("down") },
            -1 => const { SICKLE.animation("up") },
            _ => const { SICKLE.animation("side") },
        }));
        was_free
    }

    /// Tells whether a blow from `source` has landed.
    pub fn hurt(&mut self, source: Vec2<Fixed>) -> bool {
        let lands = self.safe_frames == 0;
        if lands {
            self.safe_frames = SAFE_FRAMES;
            self.thrown = (self.position - source).normalize() * 2;
        }
        lands
    }

    /// The part of the room that the sickle is cutting.
    pub fn cut(&self, sprites: &Sprites) -> Option<Rect<i32>> {
        self.sickle(sprites, self.pixel())?.hitbox(EDGE)
    }

    pub fn draw(
        &self,
        display: &mut Display,
        sprites: &Sprites,
        camera: &Camera,
    ) -> Result<(), Error> {
        let place = camera.to_screen(self.pixel());
        let is_blinking = self.safe_frames & 4 != 0;
        if !is_blinking {
            display.draw(standing(self.body(sprites, place), self.pixel()))?;
        }
        if let Some(sickle) = self.sickle(sprites, place) {
            display.draw(standing(sickle, self.pixel() + self.facing))?;
        }
        Ok(())
    }

    fn body<'a>(&self, sprites: &'a Sprites, feet: Vec2<i32>) -> Placed<'a> {
        let body = sprites.hero.at(feet).picture(self.walk.picture());
        body.flip_x(self.facing.x < 0).anchor(FEET_PIVOT)
    }

    fn sickle<'a>(&self, sprites: &'a Sprites, feet: Vec2<i32>) -> Option<Placed<'a>> {
        let swing = self.swing.as_ref()?;
        let hand = self.body(sprites, feet).pivot(HAND)?;
        Some(sprites.sickle.centered_at(hand).picture(swing.picture()).flip_x(self.facing.x < 0))
    }
}
