//! Recomputes a perspective floor for all 160 lines.

#![no_std]
#![no_main]

use agb::display::tiled::AffineMatrixBackground;
use agb::dma::HBlankDma;
use agb::fixnum::Num;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let ground = agb_workloads::ground(&mut graphics);
    // In 16.16, so that no line divides.
    let reciprocals: [i32; 160] = core::array::from_fn(|line| 65_536 / (line as i32 + 1));
    let mut lines = [AffineMatrixBackground::default(); 160];
    let (mut x, mut heading) = (0, Num::<i32, 8>::default());
    loop {
        let (cos, sin) = (40 * heading.cos().to_raw(), 40 * heading.sin().to_raw());
        for (line, reciprocal) in lines.iter_mut().zip(&reciprocals) {
            let (across, down) = ((cos * reciprocal) >> 12, (sin * reciprocal) >> 12);
            line.a = Num::from_raw((across >> 4) as i16);
            line.c = Num::from_raw((down >> 4) as i16);
            line.x = Num::from_raw(x + ((224 * down - 120 * across) >> 4));
            line.y = Num::from_raw((-224 * across - 120 * down) >> 4);
        }
        let mut frame = graphics.frame();
        let layer = ground.show(&mut frame);
        HBlankDma::new(layer.transform_dma(), &lines).show(&mut frame);
        frame.commit();
        heading += Num::from_raw(1);
        x += 256;
    }
}
