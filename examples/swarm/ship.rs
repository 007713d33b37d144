//! The player's ship, and its shots.

use vblank::prelude::*;
use vblank::video::palette::Flash;
use vblank::video::{HEIGHT, WIDTH};

use crate::motes::{MIDDLE, SHOT};

static SHEET: SpriteSheet = include_sprite!("examples/assets/swarm/ship.png", size = (16, 16));
static SHIELD: Flash = Flash::new(&[1, 2, 3, 4, 5, 6], &[&[rgb(31, 8, 9); 6], &[]]).every(4);

const SHIELD_FRAMES: u16 = 90;
const FRAMES_TO_RELOAD: u32 = 6;

pub struct Ship {
    sprite: Sprite,
    position: Vec2<i32>,
    shots: [Option<Vec2<i32>>; 6],
    age: u32,
    shield: u16,
    hits_taken: u32,
}

impl Ship {
    pub fn load(display: &mut Display) -> Result<Self, Error> {
        let sprite = Sprite::load(display, &SHEET)?;
        let position = vec2(WIDTH / 2, HEIGHT - 24);
        Ok(Self { sprite, position, shots: [None; _], age: 0, shield: 0, hits_taken: 0 })
    }

    pub fn position(&self) -> Vec2<i32> {
        self.position
    }

    pub fn hits_taken(&self) -> u32 {
        self.hits_taken
    }

    pub fn update(&mut self, keys: Keys) {
        self.age = self.age.wrapping_add(1);
        self.shield = self.shield.saturating_sub(1);
        let moved = self.position + keys.direction() * 2;
        self.position = vec2(moved.x.clamp(8, WIDTH - 8), moved.y.clamp(8, HEIGHT - 8));
        for shot in &mut self.shots {
            *shot = shot.map(|at| at - vec2(0, 5)).filter(|at| at.y > -4);
        }
        if keys.held(Key::A)
            && self.age.is_multiple_of(FRAMES_TO_RELOAD)
            && let Some(free) = self.shots.iter_mut().find(|shot| shot.is_none())
        {
            *free = Some(self.position - vec2(0, 8));
        }
    }

    /// Ends a shot that is within `radius` of `target`, and returns whether there was one.
    pub fn take_shot_near(&mut self, target: Vec2<i32>, radius: i32) -> bool {
        let is_near = |at: &mut Vec2<i32>| (*at - target).dot(*at - target) < radius * radius;
        self.shots.iter_mut().any(|shot| shot.take_if(is_near).is_some())
    }

    /// Returns whether the hit got past the shield.
    pub fn hurt(&mut self) -> Result<bool, Error> {
        if self.shield > 0 {
            return Ok(false);
        }
        self.hits_taken += 1;
        self.shield = SHIELD_FRAMES;
        self.sprite.palette().flash(&SHIELD, SHIELD_FRAMES)?;
        Ok(true)
    }

    pub fn draw(&self, display: &mut Display, mote: &Sprite) -> Result<(), Error> {
        let flame = self.age as usize / 2 % 2;
        display.draw(self.sprite.centered_at(self.position).picture(flame).pinned())?;
        for &shot in self.shots.iter().flatten() {
            display.draw(mote.at(shot - MIDDLE).picture(SHOT))?;
        }
        Ok(())
    }
}
