//! The boss: a turning core in a ring of gears, which fire.

use vblank::math::Transform;
use vblank::prelude::*;
use vblank::video::WIDTH;
use vblank::video::sprite::SharedMatrix;

use crate::motes::{BULLET, Motes};

// Both are round, so they turn within their own boxes. `double_size` would take twice the time of
// each line, and leave little for the bullets.
static CORE: SpriteSheet = include_sprite!("examples/assets/swarm/core.png");
static GEAR: SpriteSheet = include_sprite!("examples/assets/swarm/gear.png");

const GEARS: u16 = 6;
const RING_RADIUS: i32 = 41;
const HEALTH: u32 = 60;
const ARRIVAL_FRAMES: i32 = 110;
const GLOW: Color = rgb(31, 26, 20);

pub struct Boss {
    core: Sprite,
    gear: Sprite,
    position: Vec2<i32>,
    gears: [Vec2<i32>; GEARS as usize],
    age: i32,
    health: u32,
    wave: u32,
    glow: u8,
}

impl Boss {
    pub const RADIUS: i32 = 30;

    pub fn load(display: &mut Display) -> Result<Self, Error> {
        let far_above = vec2(WIDTH / 2, -100);
        Ok(Self {
            core: Sprite::load(display, &CORE)?,
            gear: Sprite::load(display, &GEAR)?,
            position: far_above,
            gears: [far_above; _],
            age: 0,
            health: HEALTH,
            wave: 1,
            glow: 0,
        })
    }

    pub fn position(&self) -> Vec2<i32> {
        self.position
    }

    pub fn health(&self) -> u32 {
        self.health
    }

    pub fn wave(&self) -> u32 {
        self.wave
    }

    /// Returns whether that was the end of it. The next wave's then arrives.
    pub fn hurt(&mut self) -> bool {
        self.glow = 12;
        self.health -= 1;
        if self.health > 0 {
            return false;
        }
        self.health = HEALTH;
        self.wave += 1;
        self.age = 0;
        true
    }

    /// An angle that grows by this many 65,536ths of a turn in each frame.
    fn spin(&self, speed: i32) -> Angle {
        Angle::from_bits(self.age.wrapping_mul(speed) as u16)
    }

    pub fn update(&mut self, motes: &mut Motes, ship: Vec2<i32>) {
        self.age += 1;
        self.glow = self.glow.saturating_sub(3);
        let sway = (self.spin(110).sin() * 44).round();
        self.position = vec2(WIDTH / 2 + sway, 56 - (ARRIVAL_FRAMES - self.age).max(0));
        let mut outward = self.spin(160);
        for gear in &mut self.gears {
            *gear = self.position + (outward.direction() * RING_RADIUS).round();
            outward += Angle::from_bits(u16::MAX / GEARS);
        }
        if self.age < ARRIVAL_FRAMES {
            return;
        }
        // Two gears fire in each frame, outward and with a twist that each wave tightens.
        let twist = self.spin(100 + 170 * (self.wave % 4) as i32);
        for number in [0, 3].map(|half| half + self.age as usize % 3) {
            let gear = self.gears[number];
            let outward = self.spin(160) + Angle::from_bits(u16::MAX / GEARS * number as u16);
            if self.age % 120 < 12 && number == 0 {
                let at_ship = Vec2::<Fixed>::from(ship - gear).angle();
                motes.fire(gear, at_ship.direction() * fixed!(1.5), BULLET + 2);
            } else if self.age % 12 < 9 {
                motes.fire(
                    gear,
                    (outward + twist).direction() * fixed!(0.8),
                    BULLET + number as u8 % 2,
                );
            }
        }
    }

    pub fn draw(&self, display: &mut Display) -> Result<(), Error> {
        self.core.palette().fade(GLOW, self.glow)?;
        let turned = Transform::IDENTITY.rotate(self.spin(160)).matrix()?;
        display.draw(self.core.centered_at(self.position).transform(turned).pinned())?;
        let spun = SharedMatrix::new(Transform::IDENTITY.rotate(self.spin(-900)).matrix()?);
        for gear in self.gears {
            display.draw(self.gear.centered_at(gear).shared_transform(&spun).pinned())?;
        }
        Ok(())
    }
}
