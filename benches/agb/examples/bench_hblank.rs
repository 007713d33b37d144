//! An HBlank handler writes one colour from a table.

#![no_std]
#![no_main]

use agb::interrupt::{Interrupt, add_interrupt_handler};

const VCOUNT: *const u16 = 0x0400_0006 as _;
const BACKDROP: *mut u16 = 0x0500_0000 as _;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let colours: [u16; 256] = core::array::from_fn(|line| (line as u16 + 1) % 228);
    // SAFETY: the handler does not allocate, and both addresses are the hardware's.
    let _handler = unsafe {
        add_interrupt_handler(Interrupt::HBlank, move |_| {
            BACKDROP.write_volatile(colours[usize::from(VCOUNT.read_volatile() as u8)]);
        })
    };
    loop {
        graphics.frame().commit();
    }
}
