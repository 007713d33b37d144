//! The mixer as a game sees it.

use core::marker::PhantomData;

use vblank_playback::{UNITY, Voice};

use super::channels::{Channel, Channels, MAX_CHANNELS, PausedVoices, Which, unit};
use super::engine::{self, lock};
use super::{Playing, Rate, Sound, fifo};
use crate::hw::dma::Dma;
use crate::hw::loan;
use crate::hw::timer::Timer;
use crate::math::Fixed;
use crate::rt::State;
use crate::rt::irq::{self, Deadline};

/// Plays sampled sounds and music, in stereo.
///
/// It mixes in the VBlank interrupt, so it goes on however long the game takes over a frame. What
/// the game asks for in one frame is heard a frame after that frame's picture appears. Dropping it
/// stops the sound, and [`release`](Self::release) also gives the hardware back.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static SONG: Music = include_music!("examples/assets/water/still_water.xm");
/// static LASER: Sound = include_sound!("examples/assets/jukebox/laser.wav");
///
/// fn play(gba: &mut Gba) -> ! {
///     let mut mixer = gba.start_mixer();
///     mixer.play_music(SONG.volume(fixed!(0.6)));
///     loop {
///         if gba.keys.poll().pressed(Key::A) {
///             mixer.play(LASER);
///         }
///         gba.display.commit();
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Mixer {
    pub(super) rate: Rate,
    not_send: PhantomData<*const ()>,
}

impl Mixer {
    pub(crate) const USUAL_CHANNELS: usize = 8;

    /// Starts mixing at 18,157 Hz, with 8 channels for sounds.
    ///
    /// This takes three fields out of the [`Gba`](crate::Gba). To keep that whole, use
    /// [`start_mixer`](crate::Gba::start_mixer).
    #[inline]
    #[must_use = "dropping the mixer stops it"]
    pub fn start(dma1: Dma<1>, dma2: Dma<2>, timer0: Timer<0>) -> Self {
        Self::start_with(dma1, dma2, timer0, Rate::HZ_18157, Self::USUAL_CHANNELS)
    }

    /// Starts mixing at `rate`, with `channels` for sounds. Music brings its own besides.
    ///
    /// # Panics
    ///
    /// If `channels` is over 32, or a mixer from [`start_mixer`](crate::Gba::start_mixer) is running.
    #[must_use = "dropping the mixer stops it"]
    #[track_caller]
    pub fn start_with(_: Dma<1>, _: Dma<2>, _: Timer<0>, rate: Rate, channels: usize) -> Self {
        // SAFETY: the tokens were given up, and come back only from `release`.
        unsafe { Self::start_unchecked(rate, channels) }
    }

    /// Starts with hardware whose tokens stay with the game, which cannot use them meanwhile.
    #[track_caller]
    pub(crate) fn start_on_loan(
        _: (&mut Dma<1>, &mut Dma<2>, &mut Timer<0>),
        rate: Rate,
        channels: usize,
    ) -> Self {
        // SAFETY: no token is in use now, and until `drop` ends the loan, each use of one panics.
        let mixer = unsafe { Self::start_unchecked(rate, channels) };
        loan::set_lent(true);
        mixer
    }

    /// # Safety
    ///
    /// Unless they are on loan already, nothing else uses DMA 1 or 2 or timer 0 until it is dropped.
    #[track_caller]
    unsafe fn start_unchecked(rate: Rate, channels: usize) -> Self {
        assert!(!loan::is_lent(), "a mixer is running already: share that one, or drop it first");
        assert!(channels <= MAX_CHANNELS, "the mixer has at most 32 channels for sounds");
        let mixer = Self { rate, not_send: PhantomData };
        lock(&mixer, |engine| {
            engine.rate = Some(rate);
            engine.channel_count = channels;
            engine.with_music = None;
            engine.sounds_volume = UNITY;
            engine.channels().clear();
        });
        // SAFETY: the caller vouches for the hardware.
        unsafe { fifo::start(rate) };
        irq::on_vblank(Deadline::NextVBlank, Some(engine::mix_frame));
        mixer
    }

    /// Stops every sound and the music, and gives back the hardware.
    ///
    /// # Panics
    ///
    /// If it came from [`start_mixer`](crate::Gba::start_mixer), and so took nothing.
    #[must_use]
    #[track_caller]
    pub fn release(self) -> (Dma<1>, Dma<2>, Timer<0>) {
        assert!(!loan::is_lent(), "`start_mixer` left DMA and timer in the `Gba`: drop the mixer");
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

    /// Stops one sound. It slides to silence within a few milliseconds, so there is no click.
    pub fn stop(&mut self, playing: Playing) {
        lock(self, |engine| engine.channels().stop(Which::One(playing)));
    }

    /// Stops every sound. The music plays on.
    pub fn stop_sounds(&mut self) {
        lock(self, |engine| engine.channels().stop(Which::All));
    }

    /// Holds one sound where it is. It keeps its channel, as a sound that plays does.
    ///
    /// ```no_run
    /// # use vblank::audio::{Mixer, Playing};
    /// fn follow_the_drill(mixer: &mut Mixer, whine: Playing, is_drilling: bool) {
    ///     if is_drilling { mixer.resume(whine) } else { mixer.pause(whine) }
    /// }
    /// ```
    pub fn pause(&mut self, playing: Playing) {
        self.with_paused(|channels, paused| channels.pause(Which::One(playing), paused));
    }

    /// Goes on with one sound that was paused.
    pub fn resume(&mut self, playing: Playing) {
        self.with_paused(|channels, paused| channels.resume(Which::One(playing), paused));
    }

    /// Holds every sound where it is. Those that are played afterwards, as a menu's are, are heard.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// fn set_paused(mixer: &mut Mixer, paused: bool) {
    ///     if paused { mixer.pause_sounds() } else { mixer.resume_sounds() }
    /// }
    /// ```
    pub fn pause_sounds(&mut self) {
        self.with_paused(|channels, paused| channels.pause(Which::All, paused));
    }

    /// Goes on with every sound that was paused.
    pub fn resume_sounds(&mut self) {
        self.with_paused(|channels, paused| channels.resume(Which::All, paused));
    }

    /// Changes what [`Sound::volume`] set.
    pub fn set_volume(&mut self, playing: Playing, volume: Fixed) {
        self.change(playing, |channel| channel.volume = volume);
    }

    /// Changes what [`Sound::pan`] set.
    pub fn set_pan(&mut self, playing: Playing, pan: Fixed) {
        self.change(playing, |channel| channel.pan = pan);
    }

    /// Changes what [`Sound::speed`] set.
    pub fn set_speed(&mut self, playing: Playing, speed: Fixed) {
        self.change(playing, |channel| channel.speed = speed);
    }

    /// Multiplies the volume of every sound, now and from now on, as a game's options would. It goes
    /// from 0 to 1, where it starts, and leaves the music as it is.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// fn apply_options(mixer: &mut Mixer, music: Fixed, sounds: Fixed) {
    ///     mixer.fade_music(music, 0);
    ///     mixer.set_sounds_volume(sounds);
    /// }
    /// ```
    pub fn set_sounds_volume(&mut self, volume: Fixed) {
        lock(self, |engine| {
            engine.sounds_volume = unit(volume);
            engine.channels().change(Which::All, |_| {});
        });
    }

    /// Whether the sound has not yet ended, been stopped or lost its channel. It may be paused.
    #[must_use]
    pub fn is_playing(&self, playing: Playing) -> bool {
        let mut found = false;
        lock(self, |engine| engine.channels().each(Which::One(playing), |_, _, _| found = true));
        found
    }

    /// How far the sound has come, or `None` if it is no longer [playing](Self::is_playing).
    ///
    /// It counts samples at the sound's [`hertz`](Sound::hertz), and goes back with its loop.
    ///
    /// ```no_run
    /// # use vblank::audio::{Mixer, Playing, Sound};
    /// fn is_half_spoken(mixer: &Mixer, line: Sound, playing: Playing) -> bool {
    ///     mixer.sample_position(playing).is_none_or(|at| at >= line.sample_count() / 2)
    /// }
    /// ```
    #[must_use]
    pub fn sample_position(&self, playing: Playing) -> Option<usize> {
        let mut position = None;
        self.with_paused(|channels, paused| {
            channels.each(Which::One(playing), |index, channel, voice| {
                let voice = if channel.is_paused() { &paused[index] } else { &*voice };
                position = Some(voice.position() as usize);
            });
        });
        position
    }

    /// About how loud the sound is now, from 0 to 1, for a meter or a talking mouth.
    #[must_use]
    pub fn level(&self, playing: Playing) -> Fixed {
        let mut level = 0;
        lock(self, |engine| {
            engine
                .channels()
                .each(Which::One(playing), |_, _, voice| level = voice.level().max(level));
        });
        Fixed::from_bits(level as i32)
    }

    #[inline]
    fn change(&self, playing: Playing, f: impl Fn(&mut Channel)) {
        lock(self, |engine| engine.channels().change(Which::One(playing), f));
    }

    #[inline]
    fn with_paused(&self, f: impl FnOnce(&mut Channels<'_>, &mut PausedVoices)) {
        /// Apart from the engine, so that a game that pauses no sound has no room taken for it.
        #[crate::ewram(zeroed)]
        static PAUSED: State<PausedVoices> = State::new([Voice::IDLE; MAX_CHANNELS]);
        // SAFETY: only this reaches the static, and the one mixer does not call it from within `f`.
        lock(self, |engine| f(&mut engine.channels(), unsafe { PAUSED.get() }));
    }
}

impl Drop for Mixer {
    fn drop(&mut self) {
        irq::on_vblank(Deadline::NextVBlank, None);
        // SAFETY: `start_unchecked` started it.
        unsafe { fifo::stop() };
        lock(self, |engine| engine.rate = None);
        loan::set_lent(false);
    }
}
