//! The mixer as a game sees it.

use core::marker::PhantomData;

use vblank_playback::Voice;

use super::channels::{Channel, MAX_CHANNELS};
use super::engine::{self, lock};
use super::{Playing, Rate, Sound, fifo};
use crate::hw::dma::Dma;
use crate::hw::timer::Timer;
use crate::math::Fixed;
use crate::rt::irq::{self, Deadline};

/// Plays sampled sounds and music, in stereo.
///
/// It mixes in the VBlank interrupt, so it goes on however long the game takes over a frame. What
/// the game asks for in one frame is heard a frame after that frame's picture appears. Dropping it
/// stops the sound, and [`release`](Self::release) also gives the hardware back.
#[derive(Debug)]
pub struct Mixer {
    pub(super) rate: Rate,
    not_send: PhantomData<*const ()>,
}

impl Mixer {
    /// Starts mixing at 18,157 Hz, with 8 channels for sounds.
    #[inline]
    #[must_use = "dropping the mixer stops it"]
    pub fn start(dma1: Dma<1>, dma2: Dma<2>, timer0: Timer<0>) -> Self {
        Self::start_with(dma1, dma2, timer0, Rate::HZ_18157, 8)
    }

    /// Starts mixing at `rate`, with `channels` for sounds. Music brings its own besides.
    ///
    /// # Panics
    ///
    /// If `channels` is over 32.
    #[must_use = "dropping the mixer stops it"]
    #[track_caller]
    pub fn start_with(_: Dma<1>, _: Dma<2>, _: Timer<0>, rate: Rate, channels: usize) -> Self {
        assert!(channels <= MAX_CHANNELS, "the mixer has at most 32 channels for sounds");
        let mixer = Self { rate, not_send: PhantomData };
        lock(&mixer, |engine| {
            (engine.rate, engine.channel_count, engine.with_music) = (Some(rate), channels, None);
            engine.channels().voices.iter_mut().for_each(Voice::stop);
        });
        // SAFETY: the tokens were given up, and come back only after `drop`.
        unsafe { fifo::start(rate) };
        irq::on_vblank(Deadline::NextVBlank, Some(engine::mix_frame));
        mixer
    }

    /// Stops every sound and the music, and gives back the hardware.
    #[must_use]
    pub fn release(self) -> (Dma<1>, Dma<2>, Timer<0>) {
        drop(self);
        // SAFETY: `start_with` took the only ones.
        unsafe { (Dma::steal(), Dma::steal(), Timer::steal()) }
    }

    /// Starts `sound` on a free channel, or else in place of the oldest sound of the lowest priority.
    ///
    /// It gives `None`, and plays nothing, if that priority is higher than its own.
    pub fn play(&mut self, sound: Sound) -> Option<Playing> {
        lock(self, |engine| engine.channels().play(&sound, self.rate.cycles()))
    }

    /// Stops one sound.
    pub fn stop(&mut self, playing: Playing) {
        self.each(playing, |_, voice| voice.stop());
    }

    /// Stops every sound. The music plays on.
    pub fn stop_sounds(&mut self) {
        lock(self, |engine| engine.channels().voices.iter_mut().for_each(Voice::stop));
    }

    /// Changes what [`Sound::volume`] set.
    pub fn set_volume(&mut self, playing: Playing, volume: Fixed) {
        self.each(playing, |channel, voice| channel.set_volume(voice, volume));
    }

    /// Changes what [`Sound::pan`] set.
    pub fn set_pan(&mut self, playing: Playing, pan: Fixed) {
        self.each(playing, |channel, voice| channel.set_pan(voice, pan));
    }

    /// Changes what [`Sound::speed`] set.
    pub fn set_speed(&mut self, playing: Playing, speed: Fixed) {
        self.each(playing, |channel, voice| channel.set_speed(voice, speed));
    }

    /// Whether the sound has not yet ended, been stopped or lost its channel.
    #[must_use]
    pub fn is_playing(&self, playing: Playing) -> bool {
        let mut found = false;
        self.each(playing, |_, _| found = true);
        found
    }

    /// About how loud the sound is now, from 0 to 1, for a meter or a talking mouth.
    #[must_use]
    pub fn level(&self, playing: Playing) -> Fixed {
        let mut level = 0;
        self.each(playing, |_, voice| level = voice.level().max(level));
        Fixed::from_bits(level as i32)
    }

    #[inline]
    fn each(&self, playing: Playing, f: impl FnMut(&mut Channel, &mut Voice<'static>)) {
        lock(self, |engine| engine.channels().each(playing, f));
    }
}

impl Drop for Mixer {
    fn drop(&mut self) {
        irq::on_vblank(Deadline::NextVBlank, None);
        // SAFETY: `start_with` started it.
        unsafe { fifo::stop() };
    }
}
