//! The Game Boy's four sound generators, which cost no cycles while they play.
//!
//! They need no start, and work beside the [`Mixer`](super::Mixer), before it or after.
//!
//! ```no_run
//! use vblank::audio::psg::{Duty, Envelope, Sweep, Tone};
//!
//! # fn jump(gba: &mut vblank::Gba) {
//! gba.psg.square1.play_swept(Tone::new(300), Duty::Quarter, Envelope::fall(12, 1), Sweep::up(1, 5));
//! # }
//! ```

mod settings;

pub use settings::{Duty, Envelope, Sweep, Texture, Tone, WaveVolume, Waveform};

use super::fifo::power_on;
use crate::hw::mmio::{self, Safe, VolAddress};
use crate::hw::types::SoundMix;
use crate::rt::Main;

const STOP_AT_LENGTH: u16 = 1 << 14;
const START: u16 = 1 << 15;

/// The four channels. Each can be moved out or lent on its own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Psg {
    /// A square wave that can sweep.
    pub square1: Square<1>,
    /// A square wave.
    pub square2: Square<2>,
    /// A wave of any shape.
    pub wave: Wave,
    /// Noise.
    pub noise: Noise,
}

impl Psg {
    pub(crate) const fn new(main: Main) -> Self {
        Self { square1: Square(main), square2: Square(main), wave: Wave(main), noise: Noise(main) }
    }
}

/// Square wave channel `N`, from 64 Hz up.
#[derive(Debug)]
pub struct Square<const N: usize>(Main);

/// The channel that repeats a [`Waveform`], from 32 Hz up.
#[derive(Debug)]
pub struct Wave(Main);

/// The noise channel. Its pitch is how often the level can change, from 5 to 524,288 Hz.
#[derive(Debug)]
pub struct Noise(Main);

/// What the four have in common: two registers, and a bit in each of the shared ones.
#[derive(Clone, Copy)]
struct Channel {
    bit: u16,
    shape: VolAddress<u16, Safe, Safe>,
    pitch: VolAddress<u16, Safe, Safe>,
}

const CHANNELS: [Channel; 4] = [
    Channel::new(0, mmio::SOUND1CNT_H.as_usize(), mmio::SOUND1CNT_X.as_usize()),
    Channel::new(1, mmio::SOUND2CNT_L.as_usize(), mmio::SOUND2CNT_H.as_usize()),
    Channel::new(2, mmio::SOUND3CNT_H.as_usize(), mmio::SOUND3CNT_X.as_usize()),
    Channel::new(3, mmio::SOUND4CNT_L.as_usize(), mmio::SOUND4CNT_H.as_usize()),
];
const WAVE: Channel = CHANNELS[2];
const NOISE: Channel = CHANNELS[3];

const fn register(address: usize) -> VolAddress<u16, Safe, Safe> {
    // SAFETY: every caller names a halfword sound register, which takes any bits.
    unsafe { VolAddress::new(address) }
}

const SWEEP: VolAddress<u16, Safe, Safe> = register(mmio::SOUND1CNT_L.as_usize());
const WAVE_BANK: VolAddress<u16, Safe, Safe> = register(mmio::SOUND3CNT_L.as_usize());
const ROUTING: VolAddress<u16, Safe, Safe> = register(mmio::SOUNDCNT_L.as_usize());
const STATUS: VolAddress<u16, Safe, Safe> = register(mmio::SOUNDCNT_X.as_usize());

impl Channel {
    const fn new(index: u16, shape: usize, pitch: usize) -> Self {
        Self { bit: 1 << index, shape: register(shape), pitch: register(pitch) }
    }

    /// `longest` is what the channel's length counter counts down from.
    fn play(self, tone: Tone, shape: u16, pitch: u16, longest: u16) {
        const FULL_VOLUME: u16 = 0x77;
        power_on();
        let mix = SoundMix(mmio::SOUNDCNT_H.read().0 & !SoundMix::PSG_HALF.0);
        mmio::SOUNDCNT_H.write(mix.with(SoundMix::PSG_FULL));
        let others = ROUTING.read() & !(0x1100 * self.bit);
        ROUTING.write(others | FULL_VOLUME | (tone.speakers * self.bit));
        let (length, stop) = match tone.length {
            Some(length) => (longest - length.clamp(1, longest), STOP_AT_LENGTH),
            None => (0, 0),
        };
        self.shape.write(shape | length);
        self.pitch.write(pitch | stop | START);
    }

    fn set_pitch(self, pitch: u16) {
        self.pitch.write(self.pitch.read() & STOP_AT_LENGTH | pitch);
    }
}

macro_rules! common_methods {
    ($channel:expr, $pitch:path, $stop:expr) => {
        /// Changes the pitch without starting again.
        pub fn set_hertz(&mut self, hertz: u32) {
            $channel.set_pitch($pitch(hertz));
        }

        /// Falls silent.
        pub fn stop(&mut self) {
            $stop.write(0);
        }

        /// Whether it has started, and has not been stopped or run out its length or sweep. An
        /// envelope that has fallen to nothing still counts as playing.
        #[must_use]
        pub fn is_playing(&self) -> bool {
            STATUS.read() & $channel.bit != 0
        }
    };
}

impl<const N: usize> Square<N> {
    /// Starts a tone, in place of any other on this channel.
    pub fn play(&mut self, tone: Tone, duty: Duty, envelope: Envelope) {
        Self::start(tone, duty, envelope, Sweep::NONE);
    }

    fn start(tone: Tone, duty: Duty, envelope: Envelope, sweep: Sweep) {
        if N == 1 {
            power_on();
            SWEEP.write(sweep.0);
        }
        let shape = envelope.0 | (duty as u16) << 6;
        CHANNELS[N - 1].play(tone, shape, settings::square_pitch(tone.hertz), 64);
    }

    common_methods!(CHANNELS[N - 1], settings::square_pitch, CHANNELS[N - 1].shape);
}

impl Square<1> {
    /// As [`play`](Self::play), with the pitch moving by itself.
    pub fn play_swept(&mut self, tone: Tone, duty: Duty, envelope: Envelope, sweep: Sweep) {
        Self::start(tone, duty, envelope, sweep);
    }
}

impl Wave {
    /// Starts a tone, in place of any other on this channel.
    pub fn play(&mut self, tone: Tone, waveform: &Waveform, volume: WaveVolume) {
        const SECOND_BANK: u16 = 1 << 6;
        const ON: u16 = 1 << 7;
        power_on();
        // Writes go to the bank that is not chosen.
        WAVE_BANK.write(SECOND_BANK);
        let ram = [mmio::WAVE_RAM0, mmio::WAVE_RAM1, mmio::WAVE_RAM2, mmio::WAVE_RAM3];
        ram.into_iter().zip(waveform.0).for_each(|(to, word)| to.write(word));
        WAVE_BANK.write(ON);
        WAVE.play(tone, volume.bits(), settings::wave_pitch(tone.hertz), 256);
    }

    common_methods!(WAVE, settings::wave_pitch, WAVE_BANK);
}

impl Noise {
    /// Starts a noise, in place of any other on this channel.
    pub fn play(&mut self, tone: Tone, texture: Texture, envelope: Envelope) {
        NOISE.play(tone, envelope.0, settings::noise_pitch(tone.hertz) | (texture as u16) << 3, 64);
    }

    /// The pitch's bits, with the texture that is playing.
    fn pitch(hertz: u32) -> u16 {
        settings::noise_pitch(hertz) | NOISE.pitch.read() & 1 << 3
    }

    common_methods!(NOISE, Self::pitch, NOISE.shape);
}
