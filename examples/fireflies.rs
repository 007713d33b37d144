//! Catching fireflies by a windmill, as day turns to night. Left and Right walk, and A swings.
//!
//! The landscape is drawn with a bitmap's shapes, and a grade colours it and the sky by the hour.
//! The lights are excepted. The sails are one seamless sprite, the net is a hitbox, the lantern hangs
//! from a pivot, and the gauge is drawn at run time.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::include_bitmap;
use vblank::math::{Ease, Rng, Transform, Tween};
use vblank::prelude::*;
use vblank::video::bitmap::Mode4;
use vblank::video::sprite::{DrawnSprite, Hitbox, Pivot, Placed, Sketch};
use vblank::video::{Bitmap, BitmapImage, Grade};

static PINE: BitmapImage = include_bitmap!("examples/assets/fireflies/pine.png", keep_indices);
static SAILS: SpriteSheet = include_sprite!("examples/assets/fireflies/sails.png", seamless);
static GLOW: SpriteSheet = include_sprite!("examples/assets/fireflies/glow.png", size = (8, 8));
static KEEPER: SpriteSheet =
    include_sprite!("examples/assets/fireflies/keeper.aseprite", keep_timing);
static WALK: &Animation = KEEPER.animation("walk");
static SWING: &Animation = KEEPER.animation("swing");
static NET: Hitbox = KEEPER.hitbox("net");
static FEET: Pivot = KEEPER.pivot("feet");
static HAND: Pivot = KEEPER.pivot("hand");
static SKY: Lines<Color> = Lines::new();

const LANTERN: usize = 2;
const HUB: Vec2<i32> = vec2(178, 58);
const MEADOW: Rect<i32> = Rect::new(12, 122, 216, 20);
const FULL_JAR: i32 = 10;

const DUSK: Grade =
    Grade::NONE.hue(Angle::from_degrees(-12)).tint(rgb(31, 11, 6), 9).contrast(fixed!(1.15));
const NIGHT: Grade = Grade::NONE.grey(14).multiply(rgb(12, 15, 26)).brightness(-2);
const HOURS: [Grade; 6] = [Grade::NONE, DUSK, NIGHT, NIGHT, NIGHT, Grade::NONE];

/// Entries of the pine's palette, which is the whole landscape's.
mod ink {
    pub const ROCK: u8 = 1;
    pub const ROCK_SHADE: u8 = 2;
    pub const SNOW: u8 = 3;
    pub const SUN: u8 = 4;
    pub const FAR_GRASS: u8 = 5;
    pub const GRASS: u8 = 6;
    pub const NEAR_GRASS: u8 = 7;
    pub const WALL: u8 = 8;
    pub const WALL_SHADE: u8 = 9;
    pub const WOOD: u8 = 10;
    pub const PETAL: u8 = 13;
    pub const ROOF: u8 = 14;
    pub const DOOR: u8 = 15;
}

fn paint_landscape(page: &mut Bitmap<Mode4>, rng: &mut Rng) -> Result<(), Error> {
    page.fill_disc(vec2(96, 34), 11, ink::SUN);
    for peak in [vec2(112, 66), vec2(232, 56), vec2(40, 46)] {
        let below = |x, y| peak + vec2(x, y);
        page.fill_triangle([peak, below(-90, 80), below(20, 80)], ink::ROCK);
        page.fill_triangle([peak, below(20, 80), below(90, 80)], ink::ROCK_SHADE);
        page.fill_triangle([peak, below(-13, 12), below(2, 8)], ink::SNOW);
        page.fill_triangle([peak, below(-2, 6), below(11, 10)], ink::SNOW);
    }
    page.fill_disc(vec2(40, 400), 300, ink::FAR_GRASS);
    page.fill_disc(vec2(190, 328), 220, ink::GRASS);

    let wall = [vec2(-9, 0), vec2(9, 0), vec2(-17, 60), vec2(17, 60)].map(|corner| HUB + corner);
    page.fill_triangle([wall[0], wall[1], wall[2]], ink::WALL);
    page.fill_triangle([wall[1], wall[2], wall[3]], ink::WALL);
    page.fill_triangle([wall[1], wall[3] - vec2(10, 0), wall[3]], ink::WALL_SHADE);
    page.fill_triangle([vec2(0, -16), vec2(-13, 3), vec2(13, 3)].map(|at| HUB + at), ink::ROOF);
    page.fill_disc(HUB + vec2(-2, 50), 4, ink::DOOR);
    page.fill(Rect::at(HUB + vec2(-6, 50), vec2(9, 11)), ink::DOOR);

    for corner in [vec2(6, 80), vec2(26, 77), vec2(15, 86), vec2(62, 79), vec2(216, 90)] {
        page.draw_except(&PINE, corner, 0)?;
    }
    page.fill_disc(vec2(100, 1036), 900, ink::NEAR_GRASS);
    for post in (0..9).map(|n| vec2(2 + 14 * n, 132 - n / 3)) {
        page.fill(Rect::at(post - vec2(0, 4), vec2(2, 12)), ink::WOOD);
        page.draw_line(post - vec2(14, 1), post - vec2(0, 2), ink::WOOD);
        page.draw_line(post - vec2(14, -3), post + vec2(0, 2), ink::WOOD);
    }
    for _ in 0..120 {
        let spot = vec2(rng.range(0..240), rng.range(110..160));
        if matches!(page.pixel(spot), Some(ink::GRASS | ink::NEAR_GRASS)) {
            page.set_pixel(spot, [ink::PETAL, ink::SUN, ink::FAR_GRASS][rng.range(0..3) as usize]);
        }
    }
    page.flip();
    Ok(())
}

fn paint_gauge(sketch: &mut Sketch, filled: i32) {
    let frame = Rect::new(0, 0, 64, 8);
    let inside = frame.inflate(vec2(-2, -2));
    sketch.fill(frame, 1);
    sketch.fill(frame.inflate(vec2(-1, -1)), 2);
    sketch.fill(Rect { width: filled.min(inside.width), ..inside }, 3);
    for corner in [vec2(0, 0), vec2(63, 0), vec2(0, 7), vec2(63, 7)] {
        sketch.set_pixel(corner, 0);
    }
}

struct Keeper {
    x: Fixed,
    speed: Fixed,
    faces_left: bool,
    is_swinging: bool,
    animator: Animator,
}

impl Keeper {
    const PACE: Fixed = fixed!(1.25);
    const GRIP: Fixed = Self::PACE.divided_by(fixed!(8));

    fn update(&mut self, way: i32, swings: bool) {
        self.speed = self.speed.move_toward(Self::PACE * way, Self::GRIP);
        self.x = (self.x + self.speed).clamp(fixed!(8), fixed!(232));
        if way != 0 {
            self.faces_left = way < 0;
        }
        self.is_swinging = swings || self.is_swinging && !self.animator.is_finished();
        self.animator.play(if self.is_swinging { SWING } else { WALK });
        if self.is_swinging || way != 0 {
            self.animator.update();
        } else {
            self.animator.restart();
        }
    }

    fn place<'a>(&self, sprite: &'a Sprite) -> Placed<'a> {
        let placed = sprite.at(vec2(self.x.round(), 152)).picture(self.animator.picture());
        placed.flip_x(self.faces_left).anchor(FEET)
    }
}

fn somewhere_in_the_meadow(rng: &mut Rng) -> Vec2<i32> {
    MEADOW.position() + vec2(rng.range(0..MEADOW.width), rng.range(0..MEADOW.height))
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let rng = &mut Rng::new(5);
    let _inks = Palette::load_at(display, Plane::Backgrounds, 0, PINE.colors())?;
    let mut landscape = Bitmap::<Mode4>::new(display)?;
    paint_landscape(&mut landscape, rng)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| raster::gradient(lines, &[(0, rgb(8, 16, 30)), (105, rgb(25, 29, 31))]));

    let sails = Sprite::load(display, &SAILS)?;
    let keeper_art = Sprite::load(display, &KEEPER)?;
    let glow = Sprite::load(display, &GLOW)?;
    glow.palette().set_graded(false);
    let gauge_colors = [Color::BLACK, rgb(28, 29, 31), rgb(3, 4, 9), rgb(31, 29, 8)];
    let gauge_colors = Palette::load(display, Plane::Sprites, &gauge_colors)?;
    gauge_colors.set_graded(false);
    let mut gauge = DrawnSprite::<64, 8>::new(display, &gauge_colors)?;
    gauge.edit(|sketch| paint_gauge(sketch, 0))?;

    let animator = Animator::new(WALK);
    let mut keeper = Keeper {
        x: fixed!(70),
        speed: Fixed::ZERO,
        faces_left: false,
        is_swinging: false,
        animator,
    };
    let mut flies = [(); 8].map(|()| {
        let start = somewhere_in_the_meadow(rng);
        Tween::new(start, start, 0).ease(Ease::SINE_IN_OUT)
    });
    let mut caught = 0;
    let mut filled = Tween::new(0, 0, 0).ease(Ease::BACK_OUT);
    let mut hours = HOURS.iter().cycle();
    let mut light = Tween::new(Grade::NONE, Grade::NONE, 0);
    let mut curtain = Tween::new(32, 0, 30).ease(Ease::QUAD_OUT).values();
    let mut wind = Angle::ZERO;
    display.set_raster_fading(true);
    loop {
        let keys = gba.keys.poll();
        keeper.update(keys.direction().x, keys.pressed(Key::A));
        let placed = keeper.place(&keeper_art);

        if light.is_finished() {
            light.retarget(*hours.next().unwrap_or(&NIGHT), 180);
        }
        light.update();
        display.set_grade(light.value());
        display.fade(Color::BLACK, curtain.next().unwrap_or(0));

        for (number, fly) in (0..).zip(&mut flies) {
            let body = Rect::centered_at(fly.value(), vec2(4, 4));
            if placed.hitbox(NET).is_some_and(|net| net.overlaps(body)) {
                caught = caught % FULL_JAR + 1;
                filled.retarget(6 * caught, 24);
                let entrance = vec2(rng.range(0..240), -8);
                *fly =
                    Tween::new(entrance, somewhere_in_the_meadow(rng), 240).ease(Ease::SINE_IN_OUT);
            } else if fly.is_finished() {
                let goal = fly.value() + vec2(rng.range(-30..=30), rng.range(-10..=10));
                let goal = goal.clamp(MEADOW.position(), MEADOW.position() + MEADOW.size());
                fly.retarget(goal, rng.range(50..120) as u16);
            }
            fly.update();
            let is_dim = (display.frame() + 11 * number) % 64 < 20;
            display.draw(glow.centered_at(body.center()).picture(is_dim.into()))?;
        }
        if !filled.is_finished() {
            filled.update();
            gauge.edit(|sketch| paint_gauge(sketch, filled.value()))?;
        }

        display.draw(gauge.at(vec2(6, 6)))?;
        if let Some(hand) = placed.pivot(HAND) {
            display.draw(glow.centered_at(hand + vec2(0, 3)).picture(LANTERN))?;
        }
        display.draw(placed)?;
        wind += Angle::from_bits(100);
        let turned = Transform::IDENTITY.rotate(wind).matrix()?;
        display.draw(sails.centered_at(HUB).transform(turned).double_size())?;
        display.commit();
    }
}
