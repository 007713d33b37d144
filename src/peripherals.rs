//! The console's hardware, as values that a game owns.

use crate::audio::psg::Psg;
use crate::audio::{Mixer, Rate};
use crate::cartridge::{Clock, Rumble};
use crate::hw::dma::Dma;
use crate::hw::timer::Timer;
use crate::input::Keypad;
use crate::rt::Main;
use crate::save::Cartridge;
use crate::video::Display;

/// The console. [`#[entry]`](macro@crate::entry) passes the only one to `main`.
///
/// Each field can be moved out or lent on its own.
///
/// ```no_run
/// # use vblank::prelude::*;
/// fn wait_for_start(gba: &mut Gba) {
///     while !gba.keys.poll().pressed(Key::START) {
///         gba.display.commit();
///     }
/// }
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Gba {
    /// The screen, with DMA 0.
    pub display: Display,
    /// The keys.
    pub keys: Keypad,
    /// The Game Boy's four sound channels.
    pub psg: Psg,
    /// DMA 1, which the mixer needs.
    pub dma1: Dma<1>,
    /// DMA 2, which the mixer needs.
    pub dma2: Dma<2>,
    /// DMA 3, for copies and for EEPROM.
    pub dma3: Dma<3>,
    /// Timer 0, which the mixer needs.
    pub timer0: Timer<0>,
    /// Timer 1.
    pub timer1: Timer<1>,
    /// Timer 2.
    pub timer2: Timer<2>,
    /// Timer 3.
    pub timer3: Timer<3>,
    /// The cartridge's save memory.
    pub save: Cartridge,
    /// The cartridge's clock, if it has one.
    pub clock: Clock,
    /// The cartridge's rumble motor, if it has one.
    pub rumble: Rumble,
}

impl Gba {
    /// Starts the [`Mixer`] at 18,157 Hz, with 8 channels for sounds, and leaves the `Gba` whole.
    ///
    /// The mixer borrows [`dma1`](Self::dma1), [`dma2`](Self::dma2) and [`timer0`](Self::timer0) until
    /// it is dropped, and using one of those meanwhile panics. [`Mixer::start`] takes them instead,
    /// so that the compiler finds such a mistake.
    ///
    /// # Panics
    ///
    /// If a mixer is running already.
    #[inline]
    #[must_use = "dropping the mixer stops it"]
    #[track_caller]
    pub fn start_mixer(&mut self) -> Mixer {
        self.start_mixer_with(Rate::HZ_18157, Mixer::USUAL_CHANNELS)
    }

    /// As [`start_mixer`](Self::start_mixer), at `rate` and with `channels` for sounds.
    ///
    /// # Panics
    ///
    /// If `channels` is over 32, or a mixer is running already.
    #[inline]
    #[must_use = "dropping the mixer stops it"]
    #[track_caller]
    pub fn start_mixer_with(&mut self, rate: Rate, channels: usize) -> Mixer {
        Mixer::start_on_loan((&mut self.dma1, &mut self.dma2, &mut self.timer0), rate, channels)
    }

    /// For `#[entry]` and `#[test]`.
    ///
    /// # Safety
    ///
    /// As [`steal`](Self::steal).
    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub unsafe fn at_boot() -> Self {
        // SAFETY: the caller promises the same.
        let mut gba = unsafe { Self::steal() };
        gba.keys.resume_after_reset();
        gba
    }

    /// The console, with no key held.
    ///
    /// # Safety
    ///
    /// Call it once, and not from an interrupt handler.
    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub const unsafe fn steal() -> Self {
        // SAFETY: the caller is the main program, and makes no second set of tokens.
        unsafe {
            let main = Main::assume();
            Self {
                display: Display { main },
                keys: Keypad::new(),
                psg: Psg::new(main),
                dma1: Dma::steal(),
                dma2: Dma::steal(),
                dma3: Dma::steal(),
                timer0: Timer::steal(),
                timer1: Timer::steal(),
                timer2: Timer::steal(),
                timer3: Timer::steal(),
                save: Cartridge { main },
                clock: Clock { main },
                rumble: Rumble { main },
            }
        }
    }
}
