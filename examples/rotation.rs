//! A room on an affine background, which turns, zooms and shears about the screen's centre.
//!
//! It turns by itself until a key is pressed. L and R turn, A and B zoom, and the pad pans. With
//! Select, A and B zoom one axis and the pad shears. Start resets.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::math::Transform;
use vblank::prelude::*;

static GARDEN: RoomData = include_room!("examples/assets/rotation/garden.tmx", affine);

/// A 256th of a turn.
const TURN: Angle = Angle::from_bits(256);
const STEP: Fixed = fixed!(0.015625);

struct View {
    /// The point of the room that is under the screen's centre.
    pivot: Vec2<Fixed>,
    angle: Angle,
    scale: Vec2<Fixed>,
    shear: Vec2<Fixed>,
}

impl View {
    fn new() -> Self {
        let (scale, shear) = (vec2(1, 1).into(), vec2(0, 0).into());
        Self { pivot: (GARDEN.size() / 2).into(), angle: Angle::ZERO, scale, shear }
    }

    fn transform(&self) -> Transform {
        let scaled = Transform::IDENTITY.scale(self.scale.x, self.scale.y);
        scaled.shear_x(self.shear.x).shear_y(self.shear.y).rotate(self.angle)
    }

    fn steer(&mut self, keys: Keys) -> Result<(), Error> {
        let zoom = STEP * keys.axis(Key::B, Key::A);
        self.angle += TURN * keys.axis(Key::L, Key::R);
        self.scale.x += zoom;
        if keys.held(Key::SELECT) {
            self.shear += keys.direction().map(|way| STEP * way);
        } else {
            self.scale.y += zoom;
            // The matrix turns a step on the screen into a step in the room.
            self.pivot += self.transform().matrix()? * (keys.direction() * 2);
        }
        self.scale = self.scale.map(|scale| scale.clamp(fixed!(0.25), fixed!(4)));
        self.shear = self.shear.map(|shear| shear.clamp(fixed!(-1), fixed!(1)));
        // The square room repeats, so the pivot need never leave the registers' range.
        self.pivot = self.pivot.map(|at| at % GARDEN.size().x);
        Ok(())
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &GARDEN)?;
    room.set_wrap(true);

    let (mut view, mut untouched) = (View::new(), true);
    loop {
        room.set_transform(view.transform().about(view.pivot, vec2(120, 80))?)?;
        gba.display.commit();

        let keys = gba.keys.poll();
        untouched &= keys.down() == Key::NONE;
        if untouched {
            view.angle += TURN;
        } else if keys.pressed(Key::START) {
            view = View::new();
        } else {
            view.steer(keys)?;
        }
    }
}
