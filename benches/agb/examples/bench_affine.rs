//! Turns one affine background about the screen's centre.

#![no_std]
#![no_main]

use agb::display::tiled::AffineMatrixBackground;
use agb::fixnum::{Num, vec2};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut ground = agb_workloads::ground(&mut graphics);
    let mut turns = 0u8;
    loop {
        let angle = Num::from_raw(i32::from(turns) << 8);
        ground.set_transform(AffineMatrixBackground::from_scale_rotation_position(
            (64, 64),
            (1, 1),
            angle,
            vec2(120i16, 80),
        ));
        let mut frame = graphics.frame();
        ground.show(&mut frame);
        frame.commit();
        turns = turns.wrapping_add(1);
    }
}
