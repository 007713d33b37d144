//! The wires to the save chip. Host tests put models of the chips in this file's place.

use crate::hw::dma::{self, Dma};
use crate::hw::types::DmaControl;
use crate::hw::{loan, masked, mmio};

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("bus.s"),
    DISPSTAT = const mmio::DISPSTAT.as_usize(),
    IN_VBLANK = const mmio::IN_VBLANK,
    IN_HBLANK = const mmio::IN_HBLANK,
    DMA3 = const dma::registers(3),
);

crate::hw::asm_routines! {
    fn read_bytes(to: *mut u8, from: *const u8, count: usize) = "__vblank_save_read";
    /// Runs a transfer on DMA 3 at a moment when no HBlank DMA can interrupt it.
    fn run_between_hblanks(from: *const u16, to: *mut u16, count_and_control: usize) = "__vblank_save_transfer";
}

/// SRAM and flash. Any halfword is an address in it.
const BYTES: *mut u8 = 0x0E00_0000 as _;
/// EEPROM is here whatever the ROM's size.
const SERIAL: *mut u16 = 0x0DFF_FF00 as _;

/// Reads SRAM or flash.
pub(super) fn read(address: usize, to: &mut [u8]) {
    // SAFETY: `to` has room, and reading the cartridge changes no memory.
    unsafe { read_bytes(to.as_mut_ptr(), BYTES.wrapping_add(address), to.len()) }
}

/// Writes to SRAM or flash.
#[inline(always)]
pub(super) fn write(address: usize, byte: u8) {
    // SAFETY: the address is in the save chip, to which no reference exists.
    unsafe { BYTES.wrapping_add(address & 0xFFFF).write_volatile(byte) }
}

/// Sends EEPROM the low bit of each halfword.
pub(super) fn send(dma: &mut Dma<3>, bits: &[u16]) {
    // SAFETY: `bits` is readable.
    unsafe { transfer(dma, SERIAL, bits.as_ptr(), bits.len()) }
}

/// Takes a bit from EEPROM for each halfword.
pub(super) fn receive(dma: &mut Dma<3>, bits: &mut [u16]) {
    // SAFETY: `bits` is writable.
    unsafe { transfer(dma, bits.as_mut_ptr(), SERIAL, bits.len()) }
}

/// Whether EEPROM is there, and has finished writing.
pub(super) fn is_ready() -> bool {
    // SAFETY: reading the cartridge changes no memory.
    unsafe { SERIAL.read_volatile() & 1 != 0 }
}

/// A number that changes every 1,232 cycles.
#[inline(always)]
pub(super) fn line() -> u16 {
    mmio::VCOUNT.read()
}

/// # Safety
///
/// One side is [`SERIAL`], and the other has `count` halfwords, 1 to 81.
unsafe fn transfer(_: &mut Dma<3>, to: *mut u16, from: *const u16, count: usize) {
    loan::check_not_with_display(3);
    let control = dma::control_register(3);
    // SAFETY: the channel is lent, and the caller vouches for the ranges.
    unsafe {
        let interrupt = control.read_volatile().0 & DmaControl::INTERRUPT.0;
        let count_and_control = dma::count_and_control(count, DmaControl::ENABLE);
        undisturbed(|| run_between_hblanks(from, to, count_and_control));
        control.write_volatile(DmaControl(interrupt));
    }
}

/// Runs `f`, of at most six lines, with no interrupt and no sound DMA. While raster effects need an
/// interrupt, it waits for VBlank so as not to make them late.
#[inline(always)]
pub(super) fn undisturbed(mut f: impl FnMut()) {
    let mut previous = 0;
    let mut has_seen_picture = false;
    let mut has_missed_vblank = false;
    loop {
        let now = line();
        // Where handlers take all of VBlank, a late raster effect is better than waiting for ever.
        // The end of the VBlank in which this began does not show that.
        has_missed_vblank |= has_seen_picture && now < previous;
        has_seen_picture |= now < 160;
        previous = now;
        let has_room = |line| {
            let in_vblank = matches!(line, 161..=220);
            let vblank_is_near = matches!(line, 152..=160);
            in_vblank || !vblank_is_near && (has_missed_vblank || !dma::raster_interrupts_are_on())
        };
        // An interrupt may come between the first look and the masking.
        if has_room(now) && masked(|| has_room(line()).then(|| without_sound_dma(&mut f))).is_some()
        {
            return;
        }
    }
}

/// Points running sound DMA at VBlank, which must not begin during `f`. Unlike turning a channel
/// off, this keeps its place in the samples, and the FIFO plays on from the 16 that it holds.
#[inline(always)]
fn without_sound_dma(f: impl FnOnce()) {
    const PLAYING: DmaControl = DmaControl::ENABLE.with(DmaControl::AT_SPECIAL);
    const RETIME: u16 = DmaControl::AT_SPECIAL.0 ^ DmaControl::AT_VBLANK.0;
    // SAFETY: interrupts are masked, so the channels' owner never sees the change.
    unsafe {
        let parked = [1, 2].map(|channel| {
            let register = dma::control_register(channel);
            let control = register.read_volatile();
            control.contains(PLAYING).then(|| {
                register.write_volatile(DmaControl(control.0 ^ RETIME));
                (register, control)
            })
        });
        f();
        for (register, control) in parked.into_iter().flatten() {
            register.write_volatile(control);
        }
    }
}
