//! Feeding the two sound FIFOs from a rate's buffer, by DMA 1 and 2 at the pace of timer 0.
//!
//! DMA plays the buffer's two frames one after the other, and every second VBlank sends it back.

use super::Rate;
use crate::hw::types::{DmaControl, SoundEnable, SoundMix, TimerControl};
use crate::hw::{block, dma, loan, mmio};
use crate::rt::irq::{self, Atomic, Deadline};

const FIFOS: [(usize, usize); 2] = [(1, mmio::FIFO_A.as_usize()), (2, mmio::FIFO_B.as_usize())];

const ONE_TRANSFER: DmaControl =
    DmaControl::ENABLE.with(DmaControl::WORDS).with(DmaControl::DESTINATION_FIXED);
const FEEDING: DmaControl = ONE_TRANSFER.with(DmaControl::REPEAT).with(DmaControl::AT_SPECIAL);

/// A FIFO asks for 16 samples whenever it is down to half. Starting with this many words puts that
/// 8 to 13 samples after each VBlank, so DMA is sent back in time even by a late handler.
const HEAD_START: usize = 6;

/// Whether DMA is reading the buffer's second frame.
static IN_SECOND: Atomic<bool> = Atomic::new(false);

/// Powers the sound hardware, which ignores writes until then. It leaves what plays as it is.
#[inline]
pub(super) fn power_on() {
    if !mmio::SOUNDCNT_X.read().enabled() {
        mmio::SOUNDCNT_X.write(SoundEnable::new().with_enabled(true));
    }
}

/// Starts playing from the next VBlank, with a frame of silence.
///
/// # Safety
///
/// The caller owns DMA 1 and 2 and timer 0 until it calls [`stop`].
pub(super) unsafe fn start(rate: Rate) {
    FIFOS.into_iter().for_each(|(channel, _)| loan::check_not_with_display(channel));
    power_on();
    mmio::TM0CNT_H.write(TimerControl::new());
    mmio::TM0RELOAD.write(rate.cycles().wrapping_neg() as u16);
    let left = SoundMix::A_FULL.with(SoundMix::A_LEFT).with(SoundMix::A_RESET);
    let right = SoundMix::B_FULL.with(SoundMix::B_RIGHT).with(SoundMix::B_RESET);
    mmio::SOUNDCNT_H.write(SoundMix::PSG_FULL.with(left).with(right));
    for _ in 0..HEAD_START {
        mmio::FIFO_A.write(0);
        mmio::FIFO_B.write(0);
    }
    // SAFETY: the buffer is static and has a word for each sample in a frame. DMA reads nothing
    // until the timer runs.
    unsafe {
        block::fill_words(rate.buffer().cast(), 0, rate.samples());
        for (side, (channel, fifo)) in FIFOS.into_iter().enumerate() {
            let from = rate.buffer().add(side * rate.to_right());
            dma::start(channel, fifo as *mut u8, from.cast(), 4, FEEDING);
        }
    }
    IN_SECOND.set(false);
    irq::on_vblank(Deadline::AtOnce, Some(begin));
}

/// Whether the first VBlank has come.
#[inline(always)]
pub(super) fn is_running() -> bool {
    mmio::TM0CNT_H.read().enabled()
}

/// Where, in the left samples, the frame begins that DMA is not reading.
#[inline(always)]
pub(super) fn next_frame(rate: Rate) -> usize {
    if IN_SECOND.get() { 0 } else { rate.samples() }
}

/// Stops the output.
///
/// # Safety
///
/// The caller has called [`start`].
pub(super) unsafe fn stop() {
    irq::on_vblank(Deadline::AtOnce, None);
    mmio::TM0CNT_H.write(TimerControl::new());
    mmio::SOUNDCNT_H.write(SoundMix::PSG_FULL);
    // SAFETY: the caller owns the channels.
    FIFOS.into_iter().for_each(|(channel, _)| unsafe { disable(channel) });
}

fn begin() {
    // The timer keeps this distance from VBlank for good, so pass over one that was kept waiting.
    if mmio::VCOUNT.read() == 160 {
        mmio::TM0CNT_H.write(TimerControl::new().with_enabled(true));
        irq::on_vblank(Deadline::AtOnce, Some(swap));
    }
}

fn swap() {
    let was_in_second = IN_SECOND.get();
    IN_SECOND.set(!was_in_second);
    if was_in_second {
        for (channel, _) in FIFOS {
            // SAFETY: the mixer owns the channel, which starts again from the source it was given.
            unsafe {
                disable(channel);
                dma::control_register(channel).write_volatile(FEEDING);
            }
        }
    }
}

/// Turning a repeating channel off just as its FIFO asks can freeze a console, so this first stops
/// it listening, and lets a request that is on its way pass.
///
/// # Safety
///
/// The caller owns the channel, which is feeding a FIFO.
#[inline(always)]
unsafe fn disable(channel: usize) {
    let control = dma::control_register(channel);
    // SAFETY: at most one more transfer of four words goes to the FIFO.
    unsafe {
        control.write_volatile(ONE_TRANSFER);
        control.read_volatile();
        control.read_volatile();
        control.write_volatile(DmaControl(0));
    }
}
