//! Clears a backdrop table of 160 lines and copies in five bars.

#![no_std]
#![no_main]

use agb::display::Rgb15;
use agb::dma::HBlankDma;
// For its panic handler, when agb's own is off.
use agb_workloads as _;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let bar: [_; 31] = core::array::from_fn(|row| Rgb15(2 * row.min(30 - row) as u16));
    let mut bars = [0, 15, 31, 47, 63].map(|top: i32| (top, 2));
    loop {
        let mut lines = [Rgb15::BLACK; 160];
        for (top, speed) in &mut bars {
            let (hidden, first) = ((-*top).max(0) as usize, (*top).max(0) as usize);
            let count = (31 - hidden).min(160 - first);
            lines[first..][..count].copy_from_slice(&bar[hidden..][..count]);
            *top += *speed;
            if !(1..129).contains(top) {
                *speed = -*speed;
            }
        }
        let mut frame = graphics.frame();
        HBlankDma::new(frame.background_palette_colour_dma(0, 0), &lines).show(&mut frame);
        frame.commit();
    }
}
