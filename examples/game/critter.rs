//! The small enemies.

use vblank::prelude::*;
use vblank::room::{Collision, Object};

use crate::hero::Hero;
use crate::sounds;
use crate::specks::DUST;
use crate::world::World;

pub static SHEET: SpriteSheet = include_sprite!("examples/assets/game/critters.aseprite");

const BODY: Rect<i32> = Rect::new(-6, -5, 12, 12);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Walks to and fro.
    Beetle,
    /// Rolls to and fro, and cannot be landed on.
    Burr,
    /// Flutters about its place.
    Moth,
}

#[derive(Clone, Copy)]
pub struct Critter {
    kind: Kind,
    position: Vec2<Fixed>,
    /// -1 or 1.
    facing: i32,
    flutter: Angle,
    /// Once beaten, it drops off the screen upside down at this speed.
    beaten: Option<Fixed>,
    animator: Animator,
}

impl Critter {
    /// The critter that a Tiled object stands for, if any.
    pub fn new(object: &Object) -> Option<Self> {
        let kind = match object.class {
            "beetle" => Kind::Beetle,
            "burr" => Kind::Burr,
            "moth" => Kind::Moth,
            _ => return None,
        };
        let position = (object.center() - vec2(0, 8)).into();
        let animator = Animator::new(SHEET.animation(object.class));
        Some(Self { kind, position, facing: -1, flutter: Angle::ZERO, beaten: None, animator })
    }

    /// Where it is, unless it is beaten.
    pub fn threat(&self) -> Option<Vec2<i32>> {
        self.beaten.is_none().then(|| self.position.floor())
    }

    pub fn update(&mut self, hero: &mut Hero, world: &mut World) {
        if let Some(speed) = &mut self.beaten {
            *speed = (*speed + fixed!(0.25)).min(fixed!(5));
            self.position.y += *speed;
            return;
        }
        if !world.is_in_view(self.position.floor()) {
            return;
        }
        match self.kind {
            Kind::Beetle => self.walk(fixed!(0.5), &world.room),
            Kind::Burr => self.walk(fixed!(0.75), &world.room),
            Kind::Moth => {
                self.flutter += Angle::from_degrees(3);
                self.position.y += self.flutter.cos() / 2;
            }
        }
        self.animator.update();
        self.meet(hero, world);
    }

    /// Turns at a wall, an edge or thorns.
    fn walk(&mut self, speed: Fixed, room: &Room) {
        let nose = self.position.floor() + vec2(self.facing * 7, 0);
        if room.collision_at(nose) == Collision::Solid
            || room.collision_at(nose + vec2(0, 10)) == Collision::Open
            || room.kind_at(nose) == "thorns"
        {
            self.facing = -self.facing;
        }
        self.position.x += speed * self.facing;
    }

    fn meet(&mut self, hero: &mut Hero, world: &mut World) {
        let body = BODY.translate(self.position.floor());
        if hero.hearts == 0 || !body.overlaps(hero.body()) {
            return;
        }
        if self.kind != Kind::Burr && hero.is_landing_on(body) {
            hero.bounce(fixed!(5));
        } else if !hero.is_dashing() {
            return hero.hurt(world);
        }
        self.beaten = Some(fixed!(-2.5));
        world.specks.burst(DUST, body.center(), 5);
        world.camera.shake(2, 8);
        world.mixer.play(sounds::STOMP);
    }

    pub fn draw(&self, display: &mut Display, sprite: &Sprite, world: &World) -> Result<(), Error> {
        if world.is_in_view(self.position.floor()) {
            let placed = world.place(sprite, self.position.floor(), &self.animator);
            display.draw(placed.flip_x(self.facing < 0).flip_y(self.beaten.is_some()))?;
        }
        Ok(())
    }
}
