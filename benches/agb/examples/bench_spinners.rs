//! 32 double-size sprites of 16×16, each with an angle and a scale that change every frame.

#![no_std]
#![no_main]

use agb::display::AffineMatrix;
use agb::display::object::{AffineMatrixObject, AffineMode, ObjectAffine, Size};
use agb::fixnum::{Num, vec2};
use agb_workloads::actors::pictures;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let [picture] = pictures(Size::S16x16);
    let mut count = 0;
    loop {
        let mut frame = graphics.frame();
        for n in 0..32 {
            // agb takes the matrix from the screen to the picture.
            let angle = Num::<i32, 8>::from_raw(-(count + n * 8));
            let inverse = Num::<i32, 8>::new(1) / Num::from_raw(192 + ((count + n * 8) & 127));
            let matrix = AffineMatrix::from_rotation(angle)
                * AffineMatrix::from_scale(vec2(inverse, inverse));
            let matrix = AffineMatrixObject::new(matrix);
            let mut object = ObjectAffine::new(picture.clone(), matrix, AffineMode::AffineDouble);
            object.set_pos((4 + (n & 7) * 28, 8 + (n >> 3) * 36)).show(&mut frame);
        }
        frame.commit();
        count += 1;
    }
}
