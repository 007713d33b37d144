//! Long handlers and locks beside sound and raster effects.

use vblank::audio::Rate;
use vblank::hw::mmio::VCOUNT;
use vblank::hw::timer::Period;
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt, Shared};

/// How many of the long runs are over.
static LONG_RUNS: Atomic<u32> = Atomic::new(0);

/// Takes from 20 lines to over two frames, by turns.
fn take_long() {
    for _ in 0..[20, 228, 90, 500, 150, 340][LONG_RUNS.get() as usize % 6] {
        let line = VCOUNT.read();
        while VCOUNT.read() == line {}
    }
    LONG_RUNS.set(LONG_RUNS.get() + 1);
}

/// A tone, stripes by the interrupt beside an effect by DMA, and a split. The key that is held
/// chooses what takes long: A a timer's handler, B VBlank's, L VCount's, and R a lock.
#[vblank::test]
fn long_runs(mut gba: Gba) -> Result<(), Error> {
    /// Its period fits no buffer, so that a lost or repeated sample shows.
    static TONE: [u8; 13] = [0, 40, 80, 120, 80, 40, 0, 216, 176, 136, 176, 216, 250];
    static LOCK: Shared<()> =
        Shared::new(&[Interrupt::VBlank, Interrupt::HBlank, Interrupt::VCount], ());
    #[vblank::ewram(zeroed)]
    static LIGHT: Lines<u16> = Lines::new();
    #[vblank::ewram(zeroed)]
    static STRIPES: Lines<Color> = Lines::new();

    let display = &mut gba.display;
    let _light = PerLine::new(display, Target::BRIGHTNESS, &LIGHT)?;
    let mut stripes = PerLine::new(display, Target::BACKDROP, &STRIPES)?;
    stripes.redraw(|lines| *lines = core::array::from_fn(|line| Color(line as u16)));
    let mut split = Split::new(display, 80)?;
    split.set(Target::MOSAIC, Default::default())?;
    display.commit();
    let mut mixer = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_31536, 8);
    (0..8)
        .for_each(|_| _ = mixer.play(Sound::mono(&TONE, 9000).volume(fixed!(0.125)).looping(true)));
    (0..2).for_each(|_| display.commit());
    info!("playing");

    let keys = gba.keys.poll();
    if keys.held(Key::A) {
        // It comes some three lines later in each frame, and so meets the commit and the mixer.
        irq::attach(Interrupt::Timer1, take_long)?;
        while VCOUNT.read() != 120 {}
        gba.timer1.start(Period::from_cycles(3 * 280_896 + 4000));
    } else if keys.held(Key::B) {
        irq::attach(Interrupt::VBlank, take_long)?;
    } else if keys.held(Key::L) {
        irq::set_vcount_line(159)?;
        irq::attach(Interrupt::VCount, || {
            irq::set_vcount_line(160 + LONG_RUNS.get() as u16 % 8).unwrap();
            take_long();
        })?;
    }
    loop {
        if keys.held(Key::R) {
            LOCK.lock(|()| take_long());
        }
        display.commit();
    }
}
