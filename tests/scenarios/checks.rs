//! A way to trip each hardware check. A comment marks each line that must get the blame.

use core::arch::asm;
use core::hint::black_box;

use vblank::hw::mmio::{self, Safe, VolAddress};
use vblank::hw::types::{Color, DisplayControl, DmaControl};
use vblank::rt::irq::{self, Interrupt};

fn at<T>(address: usize) -> VolAddress<T, Safe, Safe> {
    // SAFETY: none, for the most part: these accesses are what the checks exist to catch.
    unsafe { VolAddress::new(address) }
}

fn wait_for_line(line: u16) {
    while mmio::VCOUNT.read() != line {}
}

fn show(control: DisplayControl) {
    wait_for_line(170);
    mmio::DISPCNT.write(control);
}

#[vblank::test]
fn write_only_register() {
    at::<u16>(mmio::BG0HOFS.as_usize()).read(); // blame write_only_register
}

#[vblank::test]
fn store_to_rom() {
    at::<u32>(0x0800_1000).write(1); // blame store_to_rom
}

#[vblank::test]
fn byte_to_vram() {
    at::<u8>(0x0600_0001).write(1); // blame byte_to_vram
}

#[vblank::test]
fn byte_to_palette() {
    at::<u8>(0x0500_0000).write(1); // blame byte_to_palette
}

#[vblank::test]
fn byte_to_oam() {
    at::<u8>(0x0700_0000).write(1); // blame byte_to_oam
}

#[vblank::test]
fn misaligned_load() {
    // SAFETY: it only loads.
    unsafe { asm!("ldr {0}, [{0}]", inout(reg) 0x0200_0002 => _) }; // blame misaligned_load
}

#[vblank::test]
fn misaligned_store() {
    // SAFETY: the end of EWRAM is unused.
    unsafe { asm!("strh {0}, [{0}]", in(reg) 0x0203_FFF1) }; // blame misaligned_store
}

#[vblank::test]
fn misaligned_block() {
    // SAFETY: the end of EWRAM is unused.
    unsafe { asm!("stm r0!, {{r1, r2}}", inout("r0") 0x0203_FFF2 => _) }; // blame misaligned_block
}

#[vblank::test]
fn late_register() {
    show(DisplayControl::new());
    wait_for_line(159);
    mmio::BLDY.write(1); // blame late_register
}

#[vblank::test]
fn late_palette_in_handler() -> ! {
    fn late_palette() {
        mmio::BG_PALETTE.index(0).write(Color::RED); // blame late_palette_in_handler
    }
    show(DisplayControl::new());
    irq::set_vcount_line(0).unwrap();
    irq::attach(Interrupt::VCount, late_palette).unwrap();
    loop {
        irq::wait(Interrupt::VBlank);
    }
}

#[vblank::test]
fn late_oam() {
    show(DisplayControl::new());
    wait_for_line(227);
    at::<u16>(0x0700_0000).write(0); // blame late_oam
}

/// It starts in VBlank and is still going at line 0.
#[vblank::test]
fn late_dma() {
    show(DisplayControl::new());
    wait_for_line(226);
    // SAFETY: it reads ROM and writes the backdrop.
    unsafe {
        mmio::DMA3SAD.write(0x0800_0000 as _);
        mmio::DMA3DAD.write(0x0500_0000 as _);
        mmio::DMA3CNT_L.write(4000);
        mmio::DMA3CNT_H.write(DmaControl::ENABLE.with(DmaControl::DESTINATION_FIXED)); // blame late_dma
    }
}

/// Every kind of write that looks late and is not.
#[vblank::test]
fn timely_writes() {
    wait_for_line(50);
    mmio::BLDY.write(0);
    show(DisplayControl::new());
    wait_for_line(226);
    at::<u16>(0x0700_0000).write(0);
    wait_for_line(227);
    mmio::BG_PALETTE.index(0).write(Color::RED);
    wait_for_line(50);
    mmio::VRAM.index(0).write(1);
    mmio::DISPSTAT.write(mmio::DISPSTAT.read());
    while !mmio::DISPSTAT.read().currently_hblank() {}
    mmio::BLDY.write(0);
}

#[vblank::test]
fn stack_overflow() {
    #[inline(never)]
    #[expect(unconditional_recursion)]
    #[rustfmt::skip]
    fn recurse(depth: &[u32; 64]) { black_box(&mut recurse(&[depth[0] + 1; 64])); } // blame stack_overflow
    recurse(&[0; 64]);
}

/// Shows each `(count, attribute 0, attribute 1)` in turn, and hides the other entries.
fn show_sprites(sprites: &[(usize, u16, u16)], hblank_free: bool) {
    let mut entries = sprites.iter().flat_map(|&(count, a, b)| (0..count).map(move |_| (a, b)));
    for index in 0..128 {
        let (a, b) = entries.next().unwrap_or((HIDDEN, 0));
        at::<u32>(0x0700_0000 + 8 * index).write(u32::from(b) << 16 | u32::from(a)); // blame sprites
    }
    show(DisplayControl::new().with_show_obj(true).with_hblank_oam_free(hblank_free));
    irq::wait(Interrupt::VBlank);
}

const AFFINE: u16 = 1 << 8;
const HIDDEN: u16 = 1 << 9;
const DOUBLE: u16 = AFFINE | 1 << 9;
const SIZE_64: u16 = 3 << 14;

/// 18 × 64 + 29 × 2 = 1210.
#[vblank::test]
fn sprites_at_the_budget() {
    show_sprites(&[(29, HIDDEN, 0), (18, 40, SIZE_64)], false);
}

#[vblank::test]
fn sprites_over_the_budget() {
    show_sprites(&[(30, HIDDEN, 0), (18, 40, SIZE_64)], false);
}

/// 4 × 266 + 138 + 2 × 8 = 1218, on the lines that the tall ones wrap around to.
#[vblank::test]
fn affine_sprites_over_the_budget() {
    show_sprites(&[(4, DOUBLE | 200, SIZE_64), (1, AFFINE, SIZE_64), (2, 7, 0)], false);
}

#[vblank::test]
fn sprites_over_the_shorter_budget() {
    show_sprites(&[(15, 0, SIZE_64)], true);
}

#[vblank::test]
fn save_read_from_rom() {
    at::<u8>(0x0E00_0000).read(); // blame save_read_from_rom
}

#[vblank::test]
fn wide_save_store() {
    at::<u16>(0x0E00_0000).write(1); // blame wide_save_store
}

#[vblank::test]
fn panics() {
    assert_eq!(black_box(1), 2); // blame panics
}

#[vblank::test]
fn sprites_on_in_mid_frame() {
    show_sprites(&[], false);
    show(DisplayControl::new());
    wait_for_line(79);
    while !mmio::DISPSTAT.read().currently_hblank() {}
    mmio::DISPCNT.write(DisplayControl::new().with_show_obj(true));
    irq::wait(Interrupt::VBlank);
}

/// Shows a sprite of 8×8 on lines 40 to 47, and moves it down to `top` in the HBlank of `line`.
fn reuse_oam_entry(line: u16, top: u16) {
    wait_for_line(170);
    (0..128).for_each(|index| at::<u32>(0x0700_0000 + 8 * index).write(0x200));
    at::<u16>(0x0700_0000).write(40);
    mmio::DISPCNT.write(DisplayControl::new().with_show_obj(true).with_hblank_oam_free(true));
    wait_for_line(line);
    while !mmio::DISPSTAT.read().currently_hblank() {}
    at::<u16>(0x0700_0000).write(top); // blame reuse_oam_entry
    wait_for_line(160);
}

#[vblank::test]
fn oam_reused_in_time() {
    reuse_oam_entry(47, 49);
}

#[vblank::test]
fn oam_reused_too_late() {
    reuse_oam_entry(47, 48);
}

#[vblank::test]
fn oam_reused_too_soon() {
    reuse_oam_entry(46, 60);
}

#[vblank::test]
fn matrix_changed_in_use() {
    wait_for_line(170);
    (0..256).for_each(|word| at::<u32>(0x0700_0000 + 4 * word).write(0x200));
    at::<u16>(0x0700_0000).write(0x100 | 40);
    mmio::DISPCNT.write(DisplayControl::new().with_show_obj(true));
    wait_for_line(42);
    while !mmio::DISPSTAT.read().currently_hblank() {}
    at::<u16>(0x0700_001E).write(256); // blame matrix_changed_in_use
    wait_for_line(160);
}
