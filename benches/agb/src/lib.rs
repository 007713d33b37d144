//! What several workloads share.

#![no_std]

pub mod actors;
pub mod floor;
pub mod scroller;
pub mod text;

use agb::display::tiled::{
    AffineBackground, AffineBackgroundSize, AffineBackgroundWrapBehaviour, TileFormat, TileSet,
};
use agb::display::{Graphics, Palette16, Priority, Rgb15};

/// Bytes aligned as agb's importers align them.
#[repr(align(4))]
pub struct Aligned<const N: usize>(pub [u8; N]);

/// Bytes from 1 to 15, in a pattern that makes every tile different.
pub static PATTERN: Aligned<4096> = {
    let (mut bytes, mut i) = ([0; 4096], 0);
    while i < bytes.len() {
        bytes[i] = (1 + (i + (i >> 5) * (i & 1) + (i >> 9)) % 15) as u8;
        i += 1;
    }
    Aligned(bytes)
};

// SAFETY: the bytes are aligned, and a whole number of tiles.
pub static TILES: TileSet = unsafe { TileSet::new(&PATTERN.0, TileFormat::FourBpp) };
// SAFETY: as above.
static AFFINE_TILES: TileSet = unsafe { TileSet::new(&PATTERN.0, TileFormat::EightBpp) };

pub static PALETTE: Palette16 = {
    let (mut colours, mut i) = ([Rgb15::BLACK; 16], 0);
    while i < colours.len() {
        colours[i] = Rgb15(i as u16 * 0x0842);
        i += 1;
    }
    Palette16::new(colours)
};

/// A wrapping affine background, full of tiles.
pub fn ground(graphics: &mut Graphics) -> AffineBackground {
    graphics.set_background_palette(0, &PALETTE);
    let size = AffineBackgroundSize::Background16x16;
    let mut ground = AffineBackground::new(Priority::P0, size, AffineBackgroundWrapBehaviour::Wrap);
    for cell in 0..256 {
        ground.set_tile((cell % 16, cell / 16), &AFFINE_TILES, cell as u16 % 64);
    }
    ground
}

/// Starts timers 2 and 3, and returns what reads them as one count of cycles.
pub fn clock(gba_timers: &mut agb::timer::TimerController) -> impl Fn() -> u32 {
    let agb::timer::Timers { timer2: mut low, timer3: mut high, .. } = gba_timers.timers();
    high.set_overflow_amount(0).set_cascade(true).set_enabled(true);
    low.set_overflow_amount(0).set_enabled(true);
    move || loop {
        let (upper, lower) = (high.value(), low.value());
        if upper == high.value() {
            break u32::from(upper) << 16 | u32::from(lower);
        }
    }
}

#[cfg(not(feature = "panic-screen"))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        agb::halt();
    }
}
