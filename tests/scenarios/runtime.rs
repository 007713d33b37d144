//! The log, the panic screen and the cartridge's interrupt.

use core::fmt;

use vblank::hw::mmio;
use vblank::hw::timer::Period;
use vblank::hw::types::*;
use vblank::math::Fixed16;
use vblank::rt::irq::{self, Interrupt};
use vblank::{Error, Gba, debug, error, info, warn};

#[vblank::test]
fn log_levels_and_lengths() {
    error!("e{}", 1);
    warn!("w");
    info!("100% {{}} %s");
    debug!("");
    info!("{:x<252}", "");
    info!("{:x<253}", "");
    info!("x{:€<100}", "");
}

#[vblank::test]
fn log_from_a_handler_too(mut gba: Gba) -> Result<(), Error> {
    irq::attach(Interrupt::Timer2, || info!("HHHHHHHH"))?;
    gba.timer2.start(Period::from_cycles(4999));
    for length in (100..200).step_by(2) {
        info!("{:m<length$}", "");
    }
    irq::detach(Interrupt::Timer2);
    Ok(())
}

#[vblank::test]
fn game_pak_interrupt() -> Result<(), Error> {
    irq::attach(Interrupt::GamePak, || info!("game pak"))?;
    Ok(())
}

/// Starts a tone, a sample by DMA, a colour per line by DMA, and every effect that could spoil the
/// panic screen.
fn make_noise(gba: &mut Gba) {
    static WAVE: [u32; 4096] = [0x8080_7F7F; _];
    mmio::SOUNDCNT_X.write(SoundEnable::new().with_enabled(true));
    mmio::SOUNDCNT_L.write(LeftRightVolume::new().with_left_volume(7).with_tone2_left(true));
    mmio::SOUNDCNT_H.write(SoundMix::A_FULL.with(SoundMix::A_RIGHT));
    mmio::SOUND2CNT_L.write(TonePattern::new().with_volume(15).with_duty(2));
    mmio::SOUND2CNT_H.write(ToneFrequency::new().with_frequency(1750).with_enabled(true));
    let repeating = DmaControl::ENABLE.with(DmaControl::REPEAT).with(DmaControl::DESTINATION_FIXED);
    // SAFETY: both read ROM and write a register or the backdrop.
    unsafe {
        mmio::DMA1SAD.write(WAVE.as_ptr().cast());
        mmio::DMA1DAD.write(mmio::FIFO_A.as_usize() as _);
        mmio::DMA1CNT_H.write(repeating.with(DmaControl::AT_SPECIAL).with(DmaControl::WORDS));
        mmio::DMA3SAD.write(WAVE.as_ptr().cast());
        mmio::DMA3DAD.write(mmio::BG2PC.as_usize() as _);
        mmio::DMA3CNT_L.write(1);
        mmio::DMA3CNT_H.write(repeating.with(DmaControl::AT_HBLANK));
    }
    gba.timer0.start(Period::from_hertz(8000));
    mmio::BG2CNT.write(BackgroundControl::new().with_mosaic(true));
    mmio::MOSAIC.write(Mosaic::new().with_bg_h_extra(7));
    mmio::BG2PA.write(Fixed16::from_bits(0x40));
    mmio::BLDCNT
        .write(BlendControl::new().with_target1_bg2(true).with_mode(ColorEffectMode::Darken));
    mmio::BLDY.write(16);
    mmio::GREENSWP.write(1);
    irq::wait(Interrupt::VBlank);
    mmio::DISPCNT.write(DisplayControl::new().with_show_obj(true).with_enable_win0(true));
}

/// Panics in the middle of a frame, in a handler.
#[vblank::test]
fn panic_screen(mut gba: Gba) -> Result<(), Error> {
    make_noise(&mut gba);
    (0..10).for_each(|_| irq::wait(Interrupt::VBlank));
    irq::set_vcount_line(80)?;
    irq::attach(Interrupt::VCount, || {
        panic!("The quick brown fox jumps over {} lazy dogs, and then wraps: é (a[0] != b)", 12)
    })?;
    Ok(())
}

#[vblank::test]
fn panic_with_a_long_message() {
    panic!("{:#<2000}end", "");
}

#[vblank::test]
fn panic_in_the_message() {
    let message = fmt::from_fn(|_| panic!("the inner one"));
    panic!("{message}");
}

#[vblank::test]
fn panic_in_every_message() {
    struct Endless;
    impl fmt::Display for Endless {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic!("{self}")
        }
    }
    panic!("{Endless}");
}
