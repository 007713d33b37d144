//! The small things that there are hundreds of: the grid's dots, and the bullets and stars that they
//! become. Their loops are in IWRAM, where code runs about twice as fast.

use vblank::math::{Fixed16, Rng};
use vblank::prelude::*;
use vblank::video::sprite::DrawError;
use vblank::video::{HEIGHT, WIDTH};

pub static SHEET: SpriteSheet = include_sprite!("examples/assets/swarm/motes.png", size = (8, 8));
const DOT: u8 = 0;
/// The first of three, from far to near.
const STAR: u8 = 1;
/// The first of three colours.
pub const BULLET: u8 = 4;
pub const SHOT: usize = 7;
/// From a picture's corner to its middle.
pub const MIDDLE: Vec2<i32> = vec2(3, 3);

const GRID_COLUMNS: i32 = 32;
pub const GRID_ROWS: i32 = 16;
const PITCH: Vec2<i32> = vec2(7, 8);

// Moving 400, beside the music and the boss, leaves time for the frames that take longest.
const BULLETS: usize = 176;
const STARS: usize = 208;

const CENTER: Vec2<i32> = vec2(WIDTH / 2, HEIGHT / 2);

/// It is measured from the screen's centre, so that 8.8 numbers hold it.
#[derive(Clone, Copy)]
struct Mote {
    middle: Vec2<Fixed16>,
    velocity: Vec2<Fixed16>,
    picture: u8,
}

pub struct Motes {
    bullets: [Mote; BULLETS],
    bullet_count: usize,
    stars: [Mote; STARS],
    star_count: usize,
    rng: Rng,
}

/// The grid drifts by a pixel a frame, and turns at the edges.
#[inline(always)]
fn grid_corner(frame: i32) -> Vec2<i32> {
    #[inline(always)]
    fn to_and_fro(frame: i32, room: i32) -> i32 {
        room - (frame % (2 * room) - room).abs()
    }
    let size = vec2((GRID_COLUMNS - 1) * PITCH.x, (GRID_ROWS - 1) * PITCH.y) + SHEET.size();
    vec2(to_and_fro(frame, WIDTH - size.x), to_and_fro(frame, HEIGHT - size.y))
}

#[vblank::iwram]
pub fn draw_grid(display: &mut Display, mote: &Sprite, frame: i32) -> Result<(), DrawError> {
    let corner = grid_corner(frame);
    for row in 0..GRID_ROWS {
        for column in 0..GRID_COLUMNS {
            display.draw(mote.at(corner + vec2(column * PITCH.x, row * PITCH.y)))?;
        }
    }
    Ok(())
}

impl Motes {
    pub const fn new() -> Self {
        Self {
            bullets: [Mote::DOT; _],
            bullet_count: 0,
            stars: [Mote::DOT; _],
            star_count: 0,
            rng: Rng::new(512),
        }
    }

    /// Makes a mote of each dot of a row, as it will lie in `frame`. Some fall as stars, some fly
    /// apart as bullets that do no harm, and the rest go out.
    pub fn take_over_row(&mut self, row: i32, frame: i32) {
        let top_left = grid_corner(frame);
        for column in 0..GRID_COLUMNS {
            let middle = top_left + vec2(column * PITCH.x, row * PITCH.y) + MIDDLE - CENTER;
            let mut mote = Mote { middle: middle.map(Fixed16::from_int), ..Mote::DOT };
            let fate = (column + 11 * row) % GRID_COLUMNS * 13 % GRID_COLUMNS;
            if fate < STARS as i32 / GRID_ROWS {
                mote.velocity.y = Fixed16::from_bits(128 + (self.rng.next_u32() >> 23) as i16);
                self.stars[self.star_count] = mote;
                self.star_count += 1;
            } else if fate < (STARS + BULLETS) as i32 / GRID_ROWS {
                let speed = |far: i32| Fixed16::from_bits((4 * far + 48 * far.signum() + 8) as i16);
                mote.velocity = middle.map(speed);
                self.add_bullet(mote);
            }
        }
    }

    /// `velocity` must be under 4 pixels a frame.
    pub fn fire(&mut self, from: Vec2<i32>, velocity: Vec2<Fixed>, picture: u8) {
        if Rect::new(0, 0, WIDTH, HEIGHT).contains(from) {
            let middle = (from - CENTER).map(Fixed16::from_int);
            let velocity = velocity.map(|part| Fixed16::from_bits(part.to_bits() as i16));
            self.add_bullet(Mote { middle, velocity, picture });
        }
    }

    fn add_bullet(&mut self, bullet: Mote) {
        if let Some(place) = self.bullets.get_mut(self.bullet_count) {
            *place = bullet;
            self.bullet_count += 1;
        }
    }

    /// Returns whether a bullet is on the ship.
    #[vblank::iwram]
    pub fn move_and_draw_bullets(
        &mut self,
        display: &mut Display,
        mote: &Sprite,
        ship: Vec2<i32>,
    ) -> Result<bool, DrawError> {
        let mut has_hit = false;
        let mut index = 0;
        let mut count = self.bullet_count.min(BULLETS);
        while index < count {
            let bullet = &mut self.bullets[index];
            bullet.middle += bullet.velocity;
            let middle = bullet.on_screen();
            if middle.x < -3 || middle.x >= WIDTH + 3 || middle.y < -3 || middle.y >= HEIGHT + 3 {
                count -= 1;
                self.bullet_count = count;
                self.bullets[index] = self.bullets[count];
                continue;
            }
            let apart = middle - ship;
            has_hit |= apart.x.abs() < 4 && apart.y.abs() < 4 && bullet.picture != DOT;
            display.draw(mote.at(middle - MIDDLE).picture(bullet.picture.into()))?;
            index += 1;
        }
        Ok(has_hit)
    }

    #[vblank::iwram]
    pub fn move_and_draw_stars(
        &mut self,
        display: &mut Display,
        mote: &Sprite,
    ) -> Result<(), DrawError> {
        for star in &mut self.stars {
            star.middle.y += star.velocity.y;
            if star.on_screen().y >= HEIGHT + 3 {
                star.return_to_top(&mut self.rng);
            }
            let placed = mote.at(star.on_screen() - MIDDLE).picture(star.picture.into());
            display.draw(placed.expendable())?;
        }
        Ok(())
    }
}

impl Mote {
    const STILL: Vec2<Fixed16> = vec2(Fixed16::ZERO, Fixed16::ZERO);
    const DOT: Self = Self { middle: Self::STILL, velocity: Self::STILL, picture: DOT };

    #[inline(always)]
    fn on_screen(&self) -> Vec2<i32> {
        vec2(self.middle.x.floor(), self.middle.y.floor()) + CENTER
    }

    /// The faster a star falls, the nearer it looks.
    #[cold]
    fn return_to_top(&mut self, rng: &mut Rng) {
        self.middle = (vec2(rng.range(0..WIDTH), -3) - CENTER).map(Fixed16::from_int);
        self.picture = STAR + self.velocity.y.floor() as u8;
    }
}
