//! A fox in a garden. The pad walks, and A yips.

#![no_std]
#![no_main]

use assets::{FOX, GARDEN, YIP};
use vblank::prelude::*;

const START: Vec2<i32> = GARDEN.object("start").unwrap().center();
const SIZE: Vec2<Fixed> = vec2(fixed!(16), fixed!(16));
const SPEED: Fixed = fixed!(1.25);

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &GARDEN)?;
    let sprite = Sprite::load(&mut gba.display, &FOX)?;
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let mut camera = Camera::new(GARDEN.size());
    let mut fox = Fox::new();

    loop {
        let keys = gba.keys.poll();
        fox.walk(&room, keys.direction());
        if keys.pressed(Key::A) {
            mixer.play(YIP);
        }

        camera.follow(fox.position.floor());
        room.set_scroll(camera.position())?;
        let place = camera.to_screen(fox.position.floor());
        let pose = sprite.at(place).picture(fox.steps / 6 % 4);
        gba.display.draw(pose.flip_x(fox.faces_left))?;
        gba.display.commit();
    }
}

struct Fox {
    /// Its top left corner, in the room.
    position: Vec2<Fixed>,
    faces_left: bool,
    /// For how many frames it has been walking.
    steps: usize,
}

impl Fox {
    fn new() -> Self {
        Self {
            position: START.into(),
            faces_left: false,
            steps: 0,
        }
    }

    fn walk(&mut self, room: &Room, direction: Vec2<i32>) {
        let body = Rect::at(self.position, SIZE);
        let step = direction.map(|sign| SPEED * sign);
        self.position = room.move_box(body, step).position;
        let is_still = direction == vec2(0, 0);
        self.steps = if is_still { 0 } else { self.steps + 1 };
        if direction.x != 0 {
            self.faces_left = direction.x < 0;
        }
    }
}

#[vblank::test]
fn the_hedge_stops_the_fox(mut gba: Gba) -> Result<(), Error> {
    let room = Room::load(&mut gba.display, &GARDEN)?;
    let mut fox = Fox::new();
    for _ in 0..100 {
        fox.walk(&room, vec2(-1, 0));
    }
    assert_eq!(fox.position.floor(), vec2(16, START.y));
    Ok(())
}
