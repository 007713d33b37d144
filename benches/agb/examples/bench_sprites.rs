//! Moves and bounces 128 sprites of 16×16 pixels.

#![no_std]
#![no_main]

use agb::display::object::{DynamicSprite16, Object, Size};
use agb::fixnum::vec2;
use agb_workloads::{PALETTE, PATTERN};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let sprite = DynamicSprite16::from_bytes(Size::S16x16, &PATTERN.0[..128]).to_vram(&PALETTE);
    let mut balls: [_; 128] = core::array::from_fn(|index| {
        let n = index as i32;
        let start = vec2(1 + n * 41 % 222, 1 + n * 53 % 142);
        (Object::new(sprite.clone()), start, vec2(1 + n % 3, 1 + n % 2))
    });
    loop {
        let mut frame = graphics.frame();
        for (object, position, speed) in &mut balls {
            *position += *speed;
            if !(1..224).contains(&position.x) {
                speed.x = -speed.x;
            }
            if !(1..144).contains(&position.y) {
                speed.y = -speed.y;
            }
            object.set_pos(*position).show(&mut frame);
        }
        frame.commit();
    }
}
