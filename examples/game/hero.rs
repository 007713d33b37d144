//! Wick: running, jumping and dashing. Speeds are in pixels a frame, and times in frames.

use vblank::prelude::*;

use crate::sounds;
use crate::specks::{DUST, EMBER};
use crate::world::World;

pub static SHEET: SpriteSheet = include_sprite!("examples/assets/game/hero.aseprite");

pub const HEARTS: usize = 3;

/// From the middle of the picture. It leaves out the flame, so near misses go the player's way.
const BODY: Rect<i32> = Rect::new(-5, -3, 10, 15);

const RUN_SPEED: Fixed = fixed!(1.75);
const JUMP_SPEED: Fixed = fixed!(4.7);
const DASH_SPEED: Fixed = fixed!(4);
const FALL_SPEED: Fixed = fixed!(4.5);
const DASH_TIME: u8 = 12;
const DASH_REST: u8 = 10;
/// A jump still works this long after running off an edge, or if pressed this long before landing.
const GRACE: u8 = 6;

pub struct Hero {
    pub position: Vec2<Fixed>,
    pub hearts: usize,
    pub on_ground: bool,
    /// -1 or 1.
    pub facing: i32,
    velocity: Vec2<Fixed>,
    /// Its y when it was last on the ground.
    footing: i32,
    /// A spring's throw is not cut short by letting go of A.
    thrown: bool,
    has_dash: bool,
    timers: Timers,
    animator: Animator,
}

/// Each counts down to 0.
#[derive(Default)]
struct Timers {
    coyote: u8,
    jump_wish: u8,
    dash: u8,
    squash: u8,
    stunned: u8,
    safe: u8,
}

impl Hero {
    pub fn standing_at(feet: Vec2<i32>) -> Self {
        Self {
            position: (feet - vec2(0, BODY.bottom())).into(),
            hearts: HEARTS,
            on_ground: true,
            facing: 1,
            velocity: Vec2::default(),
            footing: feet.y - BODY.bottom(),
            thrown: false,
            has_dash: true,
            timers: Timers::default(),
            animator: Animator::new(const { SHEET.animation("idle") }),
        }
    }

    pub fn body(&self) -> Rect<i32> {
        BODY.translate(self.position.floor())
    }

    /// Where the camera should look: a little ahead, and through a jump still at the ground.
    pub fn focus(&self) -> Vec2<i32> {
        let Vec2 { x, y } = self.position.floor();
        let ahead = self.facing * 16 + (self.velocity.x * 12).floor();
        let height =
            if self.thrown && self.is_rising() { y - 24 } else { self.footing.clamp(y, y + 44) };
        vec2(x + ahead, height - 10)
    }

    pub fn is_dashing(&self) -> bool {
        self.timers.dash > DASH_REST
    }

    pub fn is_rising(&self) -> bool {
        self.velocity.y < Fixed::ZERO
    }

    pub fn is_landing_on(&self, target: Rect<i32>) -> bool {
        self.velocity.y > Fixed::ZERO && self.body().bottom() <= target.y + 10
    }

    pub fn update(&mut self, keys: Keys, world: &mut World) {
        let Timers { coyote, jump_wish, dash, squash, stunned, safe } = &mut self.timers;
        for timer in [coyote, jump_wish, dash, squash, stunned, safe] {
            *timer = timer.saturating_sub(1);
        }
        let keys = if self.timers.stunned > 0 { Keys::default() } else { keys };
        if !self.is_dashing() {
            self.run(keys.x());
            self.fall(keys.held(Key::A) || self.thrown);
        }
        self.jump(keys.pressed(Key::A), world);
        self.dash(keys.pressed(Key::B), world);
        self.travel(world);
        self.animate(keys.x() != 0);
    }

    fn run(&mut self, direction: i32) {
        let grip = if self.on_ground { fixed!(0.2) } else { fixed!(0.13) };
        self.velocity.x += (RUN_SPEED * direction - self.velocity.x).clamp(-grip, grip);
        if direction != 0 {
            self.facing = direction;
        }
    }

    /// Gravity is light while A is held on the way up, so the jump is as high as the press is long.
    fn fall(&mut self, floating: bool) {
        let gravity = match (self.is_rising(), floating) {
            (true, true) => fixed!(0.2),
            (true, false) => fixed!(0.55),
            (false, _) => fixed!(0.28),
        };
        self.velocity.y = (self.velocity.y + gravity).min(FALL_SPEED);
    }

    fn jump(&mut self, pressed: bool, world: &mut World) {
        if pressed {
            self.timers.jump_wish = GRACE;
        }
        if self.timers.jump_wish > 0 && self.timers.coyote > 0 {
            self.bounce(JUMP_SPEED);
            world.specks.puff(DUST, self.feet());
            world.mixer.play(sounds::JUMP);
        }
    }

    fn dash(&mut self, pressed: bool, world: &mut World) {
        if pressed && self.has_dash && self.timers.dash == 0 {
            (self.has_dash, self.timers.dash) = (false, DASH_TIME + DASH_REST);
            self.velocity = vec2(DASH_SPEED * self.facing, Fixed::ZERO);
            world.mixer.play(sounds::DASH);
        }
        if self.is_dashing() && self.timers.dash.is_multiple_of(2) {
            world.specks.trail(EMBER, self.body().center());
        }
        if self.timers.dash == DASH_REST {
            self.velocity.x = RUN_SPEED * self.facing;
        }
    }

    fn travel(&mut self, world: &mut World) {
        let body = Rect::<Fixed>::from(BODY).translate(self.position);
        // A level dash still presses on the floor, to know that it is there.
        let press = if self.on_ground && self.is_dashing() { Fixed::ONE } else { Fixed::ZERO };
        let moved = world.room.move_box(body, self.velocity + vec2(Fixed::ZERO, press));
        self.position += moved.position - body.position();
        let last_x = world.room.data().size().x - BODY.right();
        self.position.x = self.position.x.clamp((-BODY.x).into(), last_x.into());

        if moved.floor && self.velocity.y > fixed!(3) {
            self.timers.squash = 6;
            world.specks.puff(DUST, self.feet());
            world.mixer.play(sounds::LAND);
        }
        if moved.floor {
            (self.timers.coyote, self.has_dash, self.thrown) = (GRACE, true, false);
            self.footing = self.position.y.floor();
        }
        if moved.floor || moved.ceiling {
            self.velocity.y = Fixed::ZERO;
        }
        if moved.left || moved.right {
            self.velocity.x = Fixed::ZERO;
        }
        self.on_ground = moved.floor;
    }

    fn feet(&self) -> Vec2<i32> {
        self.position.floor() + vec2(0, BODY.bottom() - 2)
    }

    fn animate(&mut self, running: bool) {
        self.animator.play(match self.on_ground {
            _ if self.timers.stunned > 0 => const { SHEET.animation("hurt") },
            _ if self.is_dashing() => const { SHEET.animation("dash") },
            false if self.is_rising() => const { SHEET.animation("jump") },
            false => const { SHEET.animation("fall") },
            true if self.timers.squash > 0 => const { SHEET.animation("land") },
            true if running => const { SHEET.animation("run") },
            true => const { SHEET.animation("idle") },
        });
        self.animator.update();
    }

    /// Leaves whatever it is on, with its dash back.
    pub fn bounce(&mut self, speed: Fixed) {
        self.velocity = vec2(self.velocity.x.clamp(-RUN_SPEED * 2, RUN_SPEED * 2), -speed);
        self.timers = Timers { safe: self.timers.safe, ..Timers::default() };
        (self.has_dash, self.on_ground, self.thrown) = (true, false, false);
    }

    /// A [`bounce`](Self::bounce) to its full height, whatever the keys.
    pub fn throw(&mut self, speed: Fixed) {
        self.bounce(speed);
        self.thrown = true;
    }

    pub fn hurt(&mut self, world: &mut World) {
        if self.timers.safe == 0 && self.hearts > 0 {
            self.hearts -= 1;
            self.bounce(fixed!(4));
            self.velocity.x = fixed!(-1.5) * self.facing;
            (self.timers.stunned, self.timers.safe) = (14, 100);
            world.camera.shake(4, 16);
            world.specks.burst(EMBER, self.body().center(), 6);
            world.mixer.play(sounds::HURT);
        }
    }

    pub fn draw(&self, display: &mut Display, sprite: &Sprite, world: &World) -> Result<(), Error> {
        let blinking = self.timers.stunned == 0 && self.timers.safe & 4 != 0;
        if self.hearts > 0 && !blinking {
            let placed = world.place(sprite, self.position.floor(), &self.animator);
            display.draw(placed.flip_x(self.facing < 0))?;
        }
        Ok(())
    }
}
