//! A run over hills: slopes, a rock that is part of a cell, planks, and two moving platforms.
//! The pad runs, A jumps, and Down drops through a plank.
#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;
use vblank::room::{Collision, Movement, Obstacle};

static DOWNS: RoomData = include_room!("examples/assets/slopes/downs.tmx", shapes);
static HERO: SpriteSheet = include_sprite!("examples/assets/game/hero.aseprite");
static RAFT: SpriteSheet = include_sprite!("examples/assets/slopes/raft.png");
static SKY: Lines<Color> = Lines::new();

const START: Rect<i32> = Rect::at(DOWNS.object("start").unwrap().center(), vec2(8, 15));
/// From the corner of the hero's box to the middle of the picture.
const MIDDLE: Vec2<i32> = vec2(4, 3);
const RAFT_SIZE: Vec2<i32> = vec2(32, 8);

/// A platform that swings between the corners of its lane.
struct Raft {
    lane: Rect<i32>,
    area: Rect<Fixed>,
}

impl Raft {
    fn new(lane: Rect<i32>) -> Self {
        Self { lane, area: Rect::at(lane.position(), RAFT_SIZE).into() }
    }

    fn swing(&mut self, phase: Angle) -> Obstacle {
        let way = Vec2::<Fixed>::from(self.lane.size() - RAFT_SIZE);
        let corner = Vec2::from(self.lane.position()) + way * ((Fixed::ONE - phase.cos()) / 2);
        // In whole pixels, so that a rider's picture does not jitter against the raft's.
        let step = Vec2::from(corner.round()) - self.area.position();
        self.area = self.area.translate(step);
        Obstacle::one_way(self.area).moved_by(step)
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut room = Room::load(display, &DOWNS)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| raster::gradient(lines, &[(0, rgb(9, 18, 31)), (110, rgb(27, 30, 30))]));
    let (hero_sprite, raft_sprite) = (Sprite::load(display, &HERO)?, Sprite::load(display, &RAFT)?);
    let mut animator = Animator::new(const { HERO.animation("idle") });
    let lanes = const { [DOWNS.object("ferry").unwrap().area, DOWNS.object("lift").unwrap().area] };
    let mut rafts = lanes.map(Raft::new);
    let mut camera = Camera::new(DOWNS.size());
    camera.set_dead_zone(vec2(16, 40));

    let mut hero = Rect::<Fixed>::from(START);
    let mut fall = Fixed::ZERO;
    let mut on_ground = true;
    let mut faces_left = false;
    let mut phase = Angle::ZERO;
    loop {
        let keys = gba.keys.poll();
        if on_ground && keys.pressed(Key::A) {
            fall = fixed!(-4.75);
        }
        let underfoot = vec2(hero.center().x, hero.bottom()).floor();
        if keys.pressed(Key::DOWN) && room.collision_at(underfoot) == Collision::OneWay {
            hero.y += Fixed::ONE;
        }
        fall = (fall + fixed!(0.25)).min(fixed!(4));

        phase += Angle::from_bits(256);
        let platforms = rafts.each_mut().map(|raft| raft.swing(phase));
        let movement = Movement::SIDE_VIEW.around_corners(2).among(&platforms);
        let moved = room.move_with(hero, vec2(fixed!(1.5) * keys.x(), fall), movement);
        hero.x = moved.position.x.clamp(Fixed::ZERO, (DOWNS.size().x - START.width).into());
        hero.y = moved.position.y;
        on_ground = moved.floor;
        if moved.floor || moved.ceiling {
            fall = Fixed::ZERO;
        }
        if moved.crushed || hero.y.floor() > DOWNS.size().y + 32 {
            hero = START.into();
        }

        if keys.x() != 0 {
            faces_left = keys.x() < 0;
        }
        animator.play(match on_ground {
            false if fall < Fixed::ZERO => const { HERO.animation("jump") },
            false => const { HERO.animation("fall") },
            true if keys.x() != 0 => const { HERO.animation("run") },
            true => const { HERO.animation("idle") },
        });
        animator.update();

        let middle = hero.position().floor() + MIDDLE;
        camera.follow(middle);
        room.set_scroll(camera.position())?;
        let placed = hero_sprite.centered_at(camera.to_screen(middle));
        gba.display.draw(placed.picture(animator.picture()).flip_x(faces_left))?;
        for raft in &rafts {
            gba.display.draw(raft_sprite.at(camera.to_screen(raft.area.position().floor())))?;
        }
        gba.display.commit();
    }
}
