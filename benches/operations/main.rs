//! Times single operations, called from Thumb code in ROM, and logs the cycles of each.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod method;

use core::hint::black_box;

use method::{Bench, PATTERN, SOURCE, bits};
use vblank::hw::{self, mmio::VRAM, timer::Stopwatch};
use vblank::prelude::*;

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let stopwatch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    let bench = Bench(&|| stopwatch.cycles());

    let pair = |a, b| (Fixed::from_bits(bits::left(a)), Fixed::from_bits(bits::right(b)));
    info!("multiply {}", bench.mean(pair, |a, b| a * b));
    info!("divide {}", bench.mean(pair, |a, b| a / b));
    info!("sqrt {}", bench.mean(|a, _| (Fixed::from_bits(bits::square(a)), ()), |a, ()| a.sqrt()));
    info!("sine {}", bench.mean(|a, _| (Angle::from_bits(a as u16), ()), |a, ()| a.sin()));
    info!("divide_u32 {}", bench.mean(|a, b| (a, bits::divisor(b)), |a, b| a / b));

    let mut buffer = [0; 1024];
    info!("copy {}", bench.once(&SOURCE, |source| buffer = *source));
    assert!(*black_box(&buffer) == SOURCE);

    let region = VRAM.as_region().sub_slice(..2048);
    info!("fill {}", bench.once(PATTERN, |value| hw::fill(region, value)));
    assert!(region.iter().all(|halfword| halfword.read() == PATTERN));

    info!("done");
    Ok(())
}
