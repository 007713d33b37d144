//! Turning the sound hardware off for a while.

use super::{engine, fifo};
use crate::hw::mmio;
use crate::hw::types::SoundEnable;
use crate::rt::Main;

/// Runs `f` with the sound's power off. The mixer then goes on from where it was.
pub(crate) fn without_sound(main: Main, f: impl FnOnce()) {
    let rate = engine::rate(main);
    let was_on = mmio::SOUNDCNT_X.read().enabled();
    // Losing power clears this, with the rest of the PSG's registers.
    let routing = mmio::SOUNDCNT_L.read();
    if rate.is_some() {
        // SAFETY: a mixer is running, which owns the hardware and has started it.
        unsafe { fifo::stop() };
    }
    mmio::SOUNDCNT_X.write(SoundEnable::new());
    f();
    if was_on {
        fifo::power_on();
        mmio::SOUNDCNT_L.write(routing);
    }
    if let Some(rate) = rate {
        // SAFETY: that mixer still owns the hardware, and will stop it.
        unsafe { fifo::start(rate) };
    }
}
