//! Copies and fills by DMA.
//!
//! DMA stops the processor, so interrupts wait for it. A transfer here goes in pieces of 512 bytes,
//! and while the HBlank or VCount interrupt is on the processor moves them, so that no raster
//! effect is ever late.
//!
//! ```no_run
//! use vblank::hw::mmio::VRAM;
//!
//! # fn draw(mut gba: vblank::Gba) {
//! let mut line = [0_u16; 240];
//! gba.dma3.fill(&mut line[..], 0x7FFF);
//! gba.dma3.copy(VRAM.as_region().sub_slice(..240), &line);
//! # }
//! ```

use super::types::DmaControl;
use super::{Destination, barrier, block, loan, masked, mmio};

/// The most bytes that move with interrupts kept waiting: at most 1,600 cycles, EWRAM to EWRAM.
const PIECE: usize = 512;

/// DMA channel `N`, 1 to 3. Whoever has it, or a `&mut` to it, may use that channel's registers,
/// but for channels 1 and 2 while [`start_mixer`](crate::Gba::start_mixer) has lent them.
///
/// ```no_run
/// # fn clear(mut gba: vblank::Gba, scores: &mut [u32; 100]) {
/// gba.dma3.fill(&mut scores[..], 0);
/// # }
/// ```
#[derive(Debug)]
pub struct Dma<const N: usize>(());

impl<const N: usize> Dma<N> {
    /// # Safety
    ///
    /// There is no other token for the channel.
    pub(crate) const unsafe fn steal() -> Self {
        Self(())
    }

    /// Copies `from` to `to`, which needs elements aligned to 2 or 4 bytes. The channel's
    /// interrupt, if it has a handler, comes once at the end of a copy that is not empty.
    ///
    /// # Panics
    ///
    /// If the lengths differ, or the channel is on loan.
    #[inline]
    #[track_caller]
    pub fn copy<T: Copy>(&mut self, to: impl Destination<T>, from: &[T]) {
        loan::check_dma(N);
        let to = block::same_length(to, from);
        // SAFETY: both are valid and aligned to `T`, and the borrows keep them apart.
        unsafe { transfer(N, to.cast(), from.as_ptr().cast(), size_of_val(from), false) }
    }

    /// Sets every element of `to`, each a halfword or a word, to `value`. The interrupt comes as
    /// for [`copy`](Self::copy).
    #[inline]
    #[track_caller]
    pub fn fill<T: bytemuck::NoUninit>(&mut self, to: impl Destination<T>, value: T) {
        loan::check_dma(N);
        let to = to.into_raw();
        // On the stack, since a source in ROM steps on whatever the control register says.
        let mut word = block::repeated(value);
        // SAFETY: `to` is valid and aligned to `T`, and either unit of `word` repeats `value`.
        unsafe { transfer(N, to.cast(), (&raw mut word).cast(), to.len() * size_of::<T>(), true) }
    }
}

/// Programs a channel, and returns once an immediate transfer is over.
///
/// # Safety
///
/// The caller owns the channel, which is off, and `control` and `units`, not 0, describe valid
/// ranges at `to` and `from`.
#[inline(always)]
pub(crate) unsafe fn start(
    channel: usize,
    to: *mut u8,
    from: *const u8,
    units: usize,
    control: DmaControl,
) {
    let registers = registers(channel) as *mut usize;
    barrier();
    // SAFETY: the caller vouches for the transfer.
    unsafe {
        registers.write_volatile(from.expose_provenance());
        registers.add(1).write_volatile(to.expose_provenance());
        registers.add(2).write_volatile(count_and_control(units, control.with(DmaControl::ENABLE)));
        // The transfer begins two cycles late, so let those pass.
        control_register(channel).read_volatile();
    }
    barrier();
}

/// The bytes from one channel's registers to the next's.
const CHANNEL_STRIDE: usize = mmio::DMA1SAD.as_usize() - mmio::DMA0SAD.as_usize();

/// The address of a channel's three words: its source, its destination and [`count_and_control`].
#[inline(always)]
pub(crate) const fn registers(channel: usize) -> usize {
    mmio::DMA0SAD.as_usize() + CHANNEL_STRIDE * channel
}

/// The word that sets a channel's count and control registers at once.
#[inline(always)]
pub(crate) const fn count_and_control(units: usize, control: DmaControl) -> usize {
    (control.0 as usize) << 16 | units
}

#[inline(always)]
pub(crate) const fn control_register(channel: usize) -> *mut DmaControl {
    (mmio::DMA0CNT_H.as_usize() + CHANNEL_STRIDE * channel) as *mut DmaControl
}

#[inline(always)]
pub(crate) fn raster_interrupts_are_on() -> bool {
    let status = mmio::DISPSTAT.read();
    status.irq_hblank() || status.irq_vcount()
}

/// # Safety
///
/// The caller owns the channel. `bytes` at `to` are valid, and as many at `from`, or one word if
/// `fill`. All three are even.
unsafe fn transfer(channel: usize, mut to: *mut u8, mut from: *const u8, bytes: usize, fill: bool) {
    let words = (to.addr() | from.addr() | bytes).is_multiple_of(4);
    let (shift, width) = if words { (2, DmaControl::WORDS) } else { (1, DmaControl(0)) };
    let control = if fill { width.with(DmaControl::SOURCE_FIXED) } else { width };
    // The last unit goes alone, to raise the interrupt and leave its enable bit as it was.
    let Some(mut left) = bytes.checked_sub(1 << shift) else { return };
    // SAFETY: every piece lies within the caller's ranges, and is a whole number of units.
    unsafe {
        let interrupt = control_register(channel).read_volatile().0 & DmaControl::INTERRUPT.0;
        while left > 0 {
            let piece = left.min(PIECE);
            // A handler may turn a raster effect on at any time, so ask again while none can run.
            let by_dma = !raster_interrupts_are_on()
                && masked(|| {
                    let free = !raster_interrupts_are_on();
                    if free {
                        start(channel, to, from, piece >> shift, control);
                    }
                    free
                });
            match (by_dma, fill) {
                (true, _) => {}
                (false, false) => block::copy_halfwords(to.cast(), from.cast(), piece / 2),
                (false, true) if words => block::fill_words(to.cast(), *from.cast(), piece / 4),
                (false, true) => block::fill_halfwords(to.cast(), *from.cast(), piece / 2),
            }
            to = to.add(piece);
            from = from.add(if fill { 0 } else { piece });
            left -= piece;
        }
        start(channel, to, from, 1, control.with(DmaControl(interrupt)));
    }
}
