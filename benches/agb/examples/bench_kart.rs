//! A perspective floor below line 40, with 24 sprites projected onto it, scaled and sorted.

#![no_std]
#![no_main]

use agb::display::AffineMatrix;
use agb::display::object::{AffineMatrixObject, AffineMode, ObjectAffine, Size};
use agb::display::tiled::AffineMatrixBackground;
use agb::dma::HBlankDma;
use agb::fixnum::{Num, vec2};
use agb_workloads::actors::{pictures, sort};
use agb_workloads::floor::floor;

const HORIZON: i32 = 40;
const FOCUS: i32 = 224;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let ground = agb_workloads::ground(&mut graphics);
    let [tree] = pictures(Size::S16x16);
    let trees: [_; 24] =
        core::array::from_fn(|n| vec2(n as i32 * 37 % 120 - 60, -160 - n as i32 * 53 % 400));
    let mut order: [_; 24] = core::array::from_fn(|n| n as u8);
    let mut lines = [AffineMatrixBackground::default(); 160];
    let mut count = 0;
    loop {
        let heading = Num::<i32, 12>::from_raw((count & 127) - 64);
        let (cos, sin) = (heading.cos().to_raw() >> 4, heading.sin().to_raw() >> 4);
        let eye = vec2(0, -(count & 31));
        floor(&mut lines[HORIZON as usize + 1..], eye * 256, cos, sin);
        // Each tree's distance to the side and ahead, in 256ths.
        let seen =
            trees.map(|at| at - eye).map(|to| (to.x * cos + to.y * sin, to.x * sin - to.y * cos));
        sort(&mut order, |n| seen[n].1);

        let mut frame = graphics.frame();
        for (side, ahead) in order.map(|n| seen[usize::from(n)]) {
            let scale = (FOCUS << 16) / ahead;
            let center = vec2(120 + ((side * scale) >> 16), HORIZON + ((40 * scale) >> 8));
            let inverse = Num::<i32, 8>::from_raw(ahead / FOCUS);
            let matrix = AffineMatrixObject::new(AffineMatrix::from_scale(vec2(inverse, inverse)));
            let (mode, half) =
                if scale > 256 { (AffineMode::AffineDouble, 16) } else { (AffineMode::Affine, 8) };
            let mut object = ObjectAffine::new(tree.clone(), matrix, mode);
            object.set_pos(center - vec2(half, half)).show(&mut frame);
        }
        let layer = ground.show(&mut frame);
        HBlankDma::new(layer.transform_dma(), &lines).show(&mut frame);
        frame.commit();
        count += 1;
    }
}
