//! EEPROM beside everything that could disturb it, or that it could disturb.

use vblank::audio::Rate;
use vblank::hw::mmio;
use vblank::hw::types::DmaControl;
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt};

static STRIPES: Lines<Color> = Lines::new();
/// Its period fits no buffer, so that a lost or repeated sample shows.
static TONE: Sound =
    Sound::mono(&[0, 40, 80, 120, 80, 40, 0, 216, 176, 136, 176, 216, 250], 9000).looping(true);

/// Starts sound DMA and HBlank DMA.
fn crowd(mut gba: Gba, then: fn(&mut Display) -> Result<(), Error>) -> Result<(), Error> {
    let mut stripes = PerLine::new(&mut gba.display, Target::BACKDROP, &STRIPES)?;
    stripes.redraw(|lines| *lines = core::array::from_fn(|line| Color(line as u16)));
    gba.display.commit();
    let mut mixer = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_31536, 8);
    mixer.play(TONE);
    gba.display.commit();
    then(&mut gba.display)?;
    info!("crowded");

    // SELECT leaves the chip alone, to hear and see what it should not change.
    if !gba.keys.poll().held(Key::SELECT) {
        super::common::count_boots(gba.save.eeprom_8k(gba.dma3)?)?;
    }
    core::mem::forget((stripes, mixer));
    Ok(())
}

#[vblank::test]
fn with_dma(gba: Gba) -> Result<(), Error> {
    crowd(gba, |_| Ok(()))
}

#[vblank::test]
fn with_slow_wait_states(gba: Gba) -> Result<(), Error> {
    // SAFETY: these are the wait states of a cartridge that fails start-up's trial.
    unsafe { mmio::WAITCNT.as_mut_ptr().cast::<u16>().write_volatile(0x4303) };
    crowd(gba, |_| Ok(()))
}

fn split(display: &mut Display) -> Result<(), Error> {
    let mut split = Split::new(display, 80)?;
    split.set(Target::register(mmio::BLDY), 1)?;
    core::mem::forget(split);
    display.commit();
    Ok(())
}

#[vblank::test]
fn with_a_split(gba: Gba) -> Result<(), Error> {
    crowd(gba, split)
}

#[vblank::test]
fn with_no_vblank_left(gba: Gba) -> Result<(), Error> {
    crowd(gba, |display| {
        split(display)?;
        Ok(irq::attach(Interrupt::VBlank, || while mmio::VCOUNT.read() >= 160 {})?)
    })
}

/// Reads and writes from each line near the edges of VBlank, beside effects that need the interrupt,
/// and then from lines all over the frame beside DMA alone.
#[vblank::test]
fn from_any_line(mut gba: Gba) -> Result<(), Error> {
    static LIGHT: Lines<u16> = Lines::new();
    let _stripes = PerLine::new(&mut gba.display, Target::BACKDROP, &STRIPES)?;
    let light = PerLine::new(&mut gba.display, Target::BRIGHTNESS, &LIGHT)?;
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    mixer.play(TONE);
    gba.display.commit();
    let mut eeprom = gba.save.eeprom_8k(gba.dma3)?;
    let mut try_from = |line: u16| -> Result<(), Error> {
        let written = [line as u8; 8];
        let mut read = [0; 8];
        while mmio::VCOUNT.read() != line {}
        eeprom.write(0, &written)?;
        eeprom.read(0, &mut read)?;
        assert!(read == written);
        Ok(())
    };
    [0, 80, 151, 152, 159, 220, 221, 222, 226, 227].into_iter().try_for_each(&mut try_from)?;
    drop(light);
    gba.display.commit();
    (0..160).step_by(7).chain(148..160).chain(218..228).try_for_each(&mut try_from)?;
    info!("done");
    Ok(())
}

/// Shows that the runner would notice.
#[vblank::test]
fn careless(gba: Gba) -> Result<(), Error> {
    crowd(gba, |_| {
        let mut request = [0_u16; 17];
        request[..2].fill(1);
        loop {
            // SAFETY: it sends `request` to the EEPROM.
            unsafe {
                mmio::DMA3SAD.write(core::hint::black_box(&request).as_ptr().cast());
                mmio::DMA3DAD.write(0x0DFF_FF00 as _);
                mmio::DMA3CNT_L.write(17);
                mmio::DMA3CNT_H.write(DmaControl::ENABLE);
            }
        }
    })
}
