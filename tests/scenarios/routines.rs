//! An HBlank handler beside the longest instructions of the memory routines, and a bad division.

use core::hint::black_box;

use vblank::hw::mmio::BG_PALETTE;
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt};

#[vblank::iwram]
fn on_hblank() {
    BG_PALETTE.index(0).write(Color::BLUE);
}

#[vblank::test]
fn hblank_during_copies(mut gba: Gba) -> ! {
    /// In the slowest memory.
    #[vblank::ewram(zeroed)]
    static mut BUFFER: [u32; 512] = [0; _];
    #[expect(clippy::deref_addrof)]
    // SAFETY: this function runs once, and nothing else names the buffer.
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(unsafe { &mut *(&raw mut BUFFER) });

    irq::attach(Interrupt::HBlank, on_hblank).unwrap();
    gba.display.commit();
    info!("idle");
    for _ in 0..8 {
        irq::wait(Interrupt::VBlank);
    }
    info!("copying");
    loop {
        for (from, to) in [(0, 1024), (1, 1024), (0, 16), (0, 17)] {
            bytes.copy_within(black_box(from)..from + 1000, black_box(to));
        }
        black_box(&mut *bytes).fill(black_box(1));
    }
}

#[vblank::test]
fn division_by_zero() {
    let mut speed = vec2(Fixed::ONE, Fixed::ONE);
    speed /= black_box(Fixed::ZERO);
    black_box(speed);
}
