//! The Moth Queen. She spits, dives, lies dazed, and gets faster with every hit.

use vblank::prelude::*;
use vblank::room::Collision;
use vblank::video::palette::Flash;

use crate::hero::Hero;
use crate::sounds;
use crate::specks::{self, DUST, TWINKLE};
use crate::world::World;

static SHEET: SpriteSheet = include_sprite!("examples/assets/game/queen.aseprite");

/// Everything but her outline, which is entry 1, goes white, then red, then back.
static HIT: Flash = Flash::new(
    &[2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13],
    &[&[Color::WHITE; 12], &[rgb(31, 9, 13); 12], &[]],
)
.every(3);

pub const HEALTH: usize = 5;

const BODY: Rect<i32> = Rect::new(-12, -12, 24, 30);
const ORB: Rect<i32> = Rect::new(-2, -2, 4, 4);
/// From the top of the arena.
const HOVER_Y: i32 = 40;
const FLOOR_Y: i32 = 128;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Hover,
    Aim,
    Dive,
    Dazed,
    Reel,
    Fade,
}

#[derive(Clone, Copy)]
struct Orb {
    position: Vec2<Fixed>,
    velocity: Vec2<Fixed>,
}

pub struct Queen {
    pub health: usize,
    arena: Rect<i32>,
    position: Vec2<Fixed>,
    phase: Phase,
    /// Frames in this phase.
    age: i32,
    orbs: [Option<Orb>; 8],
    sprite: Sprite,
    animator: Animator,
    glimmer: Animator,
}

impl Queen {
    pub fn new(display: &mut Display, arena: Rect<i32>) -> Result<Self, Error> {
        Ok(Self {
            health: HEALTH,
            arena,
            position: vec2(arena.center().x, arena.y - 64).into(),
            phase: Phase::Hover,
            age: 0,
            orbs: [None; 8],
            sprite: Sprite::stream(display, &SHEET)?,
            animator: Animator::new(const { SHEET.animation("fly") }),
            glimmer: Animator::new(const { specks::SHEET.animation("orb") }),
        })
    }

    pub fn position(&self) -> Vec2<i32> {
        self.position.floor()
    }

    pub fn is_gone(&self) -> bool {
        self.phase == Phase::Fade && self.age > 120
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.age) = (phase, 0);
        self.animator.play(match phase {
            Phase::Hover | Phase::Aim => const { SHEET.animation("fly") },
            Phase::Dive => const { SHEET.animation("dive") },
            Phase::Dazed | Phase::Reel | Phase::Fade => const { SHEET.animation("dazed") },
        });
    }

    pub fn update(&mut self, hero: &mut Hero, world: &mut World) -> Result<(), Error> {
        self.age += 1;
        self.act(hero, world);
        self.meet(hero, world)?;
        for slot in &mut self.orbs {
            let Some(orb) = slot else { continue };
            orb.position += orb.velocity;
            if ORB.translate(orb.position.floor()).overlaps(hero.body()) && !hero.is_dashing() {
                hero.hurt(world);
            }
            slot.take_if(|orb| world.room.collision_at(orb.position.floor()) == Collision::Solid);
        }
        self.animator.update();
        self.glimmer.update();
        Ok(())
    }

    fn act(&mut self, hero: &Hero, world: &mut World) {
        let anger = (HEALTH - self.health) as i32;
        let perch = vec2(self.arena.center().x, self.arena.y + HOVER_Y);
        let floor = self.arena.y + FLOOR_Y;
        match self.phase {
            Phase::Hover if self.age > 200 => self.enter(Phase::Aim),
            Phase::Hover => {
                let turn = Angle::from_degrees(self.age * 2);
                let figure_of_eight = vec2(turn.sin() * 90, (turn + turn).sin() * 12);
                self.drift_to(figure_of_eight + perch.into());
                if self.age % (90 - anger * 12) == 0 {
                    self.spit(
                        self.position,
                        (hero.position - self.position).normalize() * fixed!(1.5),
                    );
                    world.mixer.play(sounds::DASH.speed(fixed!(0.6)));
                }
            }
            Phase::Aim if self.age > 80 - anger * 5 => self.enter(Phase::Dive),
            // She stops and shivers first, which is the player's cue to move.
            Phase::Aim if self.age > 45 => self.position.x += Fixed::from((self.age & 2) * 2 - 2),
            Phase::Aim => self.drift_to(vec2(hero.position.x, (perch.y - 12).into())),
            Phase::Dive if self.position.y.floor() + BODY.bottom() < floor => {
                self.position.y += fixed!(0.4) * self.age;
            }
            Phase::Dive => {
                self.position.y = (floor - BODY.bottom()).into();
                let ground = vec2(self.position.x, (floor - 4).into());
                for side in [-1, 1] {
                    self.spit(
                        ground,
                        vec2((fixed!(1.25) + fixed!(0.2) * anger) * side, Fixed::ZERO),
                    );
                }
                world.specks.burst(DUST, ground.floor(), 10);
                world.camera.shake(6, 24);
                world.mixer.play(sounds::SLAM);
                self.enter(Phase::Dazed);
            }
            Phase::Dazed if self.age > 130 - anger * 12 => self.enter(Phase::Reel),
            Phase::Dazed => {}
            Phase::Reel if self.age > 50 => self.enter(Phase::Hover),
            Phase::Reel => self.drift_to(perch.into()),
            Phase::Fade => {
                self.drift_to(self.arena.center().into());
                if self.age % 12 == 0 {
                    world.specks.burst(TWINKLE, self.position.floor(), 10);
                    world.camera.shake(3, 12);
                    world.mixer.play(sounds::CRATE);
                }
            }
        }
    }

    fn drift_to(&mut self, target: Vec2<Fixed>) {
        self.position += (target - self.position) / 16;
    }

    /// With eight orbs in the air already, she misses her turn.
    fn spit(&mut self, position: Vec2<Fixed>, velocity: Vec2<Fixed>) {
        if let Some(slot) = self.orbs.iter_mut().find(|slot| slot.is_none()) {
            *slot = Some(Orb { position, velocity });
        }
    }

    fn meet(&mut self, hero: &mut Hero, world: &mut World) -> Result<(), Error> {
        let body = BODY.translate(self.position.floor());
        let out_of_reach = matches!(self.phase, Phase::Reel | Phase::Fade);
        if out_of_reach || hero.hearts == 0 || !body.overlaps(hero.body()) {
            return Ok(());
        }
        if hero.is_landing_on(body) {
            hero.bounce(fixed!(5));
            self.health -= 1;
            info!("queen {}", self.health);
            self.sprite.palette().flash(&HIT, if self.health > 0 { 50 } else { 120 })?;
            self.enter(if self.health > 0 { Phase::Reel } else { Phase::Fade });
            self.orbs.fill(None);
            world.specks.burst(TWINKLE, vec2(body.center().x, body.y), 8);
            world.camera.shake(5, 20);
            world.mixer.play(sounds::STOMP.speed(fixed!(0.7)));
        } else if self.phase != Phase::Dazed {
            hero.hurt(world);
        }
        Ok(())
    }

    pub fn draw(&self, display: &mut Display, specks: &Sprite, world: &World) -> Result<(), Error> {
        for orb in self.orbs.iter().flatten() {
            display.draw(world.place(specks, orb.position.floor(), &self.glimmer))?;
        }
        display.draw(world.place(&self.sprite, self.position.floor(), &self.animator))?;
        Ok(())
    }
}
