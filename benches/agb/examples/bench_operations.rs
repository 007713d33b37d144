//! Times single operations, called from Thumb code in ROM, and logs the cycles of each.

#![no_std]
#![no_main]

#[path = "../../operations/method.rs"]
mod method;

use agb::fixnum::Num;
use agb::println;
use method::{Bench, PATTERN, SOURCE, bits};

fn number(bits: i32) -> Num<i32, 8> {
    Num::from_raw(bits)
}

const VRAM: *mut u32 = 0x0600_0000 as _;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let clock = agb_workloads::clock(&mut gba.timers);
    let bench = Bench(&clock);

    let pair = |a, b| (number(bits::left(a)), number(bits::right(b)));
    println!("multiply {}", bench.mean(pair, |a, b| a * b));
    println!("divide {}", bench.mean(pair, |a, b| a / b));
    println!("sqrt {}", bench.mean(|a, _| (bits::square(a), ()), |a, ()| number(a).sqrt()));
    println!("sine {}", bench.mean(|a, _| (a as i32 & 0xFF, ()), |a, ()| number(a).sin()));
    println!("divide_u32 {}", bench.mean(|a, b| (a, bits::divisor(b)), |a, b| a / b));

    let mut buffer = [0; 1024];
    println!("copy {}", bench.once(&SOURCE, |source| buffer = *source));
    core::hint::black_box(&buffer);

    // SAFETY: nothing else uses VRAM. agb has no call for this, and its `memset` stores words.
    println!("fill {}", bench.once(PATTERN as u8, |byte| unsafe { VRAM.write_bytes(byte, 1024) }));
    loop {
        agb::halt();
    }
}
