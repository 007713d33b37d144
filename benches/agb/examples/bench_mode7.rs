//! Recomputes a perspective floor for all 160 lines.

#![no_std]
#![no_main]

use agb::display::tiled::AffineMatrixBackground;
use agb::dma::HBlankDma;
use agb::fixnum::{Num, vec2};
use agb_workloads::floor::floor;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let ground = agb_workloads::ground(&mut graphics);
    let mut lines = [AffineMatrixBackground::default(); 160];
    let mut eye = vec2(0, 0);
    let mut heading = Num::<i32, 8>::default();
    loop {
        floor(&mut lines, eye, heading.cos().to_raw(), heading.sin().to_raw());
        let mut frame = graphics.frame();
        let layer = ground.show(&mut frame);
        HBlankDma::new(layer.transform_dma(), &lines).show(&mut frame);
        frame.commit();
        heading += Num::from_raw(1);
        eye.x += 256;
    }
}
