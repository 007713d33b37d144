//! Moves and bounces 128 sprites of 16×16 pixels. The loop is tuned, by being in IWRAM, unless Select
//! is held at the start.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;
use vblank::video::sprite::{DrawError, Part, Picture};
use vblank::video::{Depth, Pixels, TileData};

static SQUARE: SpriteSheet = SpriteSheet::new(
    16,
    16,
    TileData::new(Depth::Colors16, Pixels::new(&[0x1111_1111; 32])),
    &[Color::BLACK, Color::WHITE],
    &[Picture::new(0, &[Part::new(0, 0, 16, 16, 0)])],
);

struct Ball {
    position: Vec2<i32>,
    speed: Vec2<i32>,
}

type Balls = [Ball; 128];

#[vblank::iwram]
fn play_tuned(display: &mut Display, sprite: &Sprite, balls: &mut Balls) -> Result<(), DrawError> {
    play(display, sprite, balls)
}

#[inline(always)]
fn play(display: &mut Display, sprite: &Sprite, balls: &mut Balls) -> Result<(), DrawError> {
    for Ball { position, speed } in balls {
        *position += *speed;
        if position.x <= 0 || position.x >= 224 {
            speed.x = -speed.x;
        }
        if position.y <= 0 || position.y >= 144 {
            speed.y = -speed.y;
        }
        display.draw(sprite.at(*position))?;
    }
    Ok(())
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let sprite = Sprite::load(&mut gba.display, &SQUARE)?;
    let mut balls = core::array::from_fn(|index| {
        let n = index as i32;
        Ball {
            position: vec2(1 + n * 41 % 222, 1 + n * 53 % 142),
            speed: vec2(1 + n % 3, 1 + n % 2),
        }
    });
    let play = if gba.keys.poll().held(Key::SELECT) { play } else { play_tuned };
    loop {
        play(&mut gba.display, &sprite, &mut balls)?;
        gba.display.commit();
    }
}
