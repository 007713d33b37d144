//! A solid picture of 96×48 pixels, turned by one more degree in each frame.

use vblank::math::Transform;
use vblank::prelude::*;
use vblank::rt::irq::Atomic;

static SEAMLESS: SpriteSheet = include_sprite!("tests/assets/art/slab.png", seamless);
static ZOOMING: SpriteSheet = include_sprite!("tests/assets/art/slab.png", max_scale = 2);
static PLAIN: SpriteSheet = include_sprite!("tests/assets/art/slab.png");

/// The degrees of the picture on screen, plus 1.
#[unsafe(no_mangle)]
static SEAMS_TURN: Atomic<u32> = Atomic::new(0);

fn turn(mut gba: Gba, sheet: &'static SpriteSheet, scale: Fixed) -> Result<(), Error> {
    let slab = Sprite::load(&mut gba.display, sheet)?;
    for degrees in 0.. {
        let turned = Transform::IDENTITY.scale(scale, scale).rotate(Angle::from_degrees(degrees));
        // The picture is its own mirror image.
        let placed = slab.centered_at(vec2(120, 80)).flip_x(degrees % 3 == 0);
        gba.display.draw(placed.transform(turned.matrix()?).double_size())?;
        gba.display.commit();
        SEAMS_TURN.set(degrees as u32 + 1);
    }
    Ok(())
}

#[vblank::test]
fn smallest(gba: Gba) -> Result<(), Error> {
    turn(gba, &SEAMLESS, fixed!(0.25))
}

#[vblank::test]
fn own_size(gba: Gba) -> Result<(), Error> {
    turn(gba, &SEAMLESS, fixed!(1))
}

#[vblank::test]
fn largest(gba: Gba) -> Result<(), Error> {
    turn(gba, &SEAMLESS, fixed!(1.25))
}

#[vblank::test]
fn doubled(gba: Gba) -> Result<(), Error> {
    turn(gba, &ZOOMING, fixed!(2))
}

#[vblank::test]
fn without_the_option(gba: Gba) -> Result<(), Error> {
    turn(gba, &PLAIN, fixed!(1))
}
