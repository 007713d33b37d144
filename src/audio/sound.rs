//! A sampled sound, and how to play it.

use core::fmt;
use core::ops::Range;

use vblank_playback::{Sample, step_for};

use crate::math::Fixed;

/// A sampled sound in ROM, with how to play it. [`include_sound!`](crate::include_sound) makes one.
///
/// It is a small value: each method gives a changed copy, in a constant or at the call.
///
/// ```no_run
/// # use vblank::{audio::{Mixer, Sound}, prelude::*};
/// # fn step(mixer: &mut Mixer, footstep: Sound) {
/// mixer.play(footstep.volume(fixed!(0.5)).pan(fixed!(-0.25)));
/// # }
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Sound {
    left: &'static [u8],
    right: Option<&'static [u8]>,
    hertz: u32,
    loop_start: u32,
    loop_end: u32,
    looping: bool,
    pub(super) priority: u8,
    pub(super) volume: Fixed,
    pub(super) pan: Fixed,
    pub(super) speed: Fixed,
}

impl Sound {
    /// A sound of unsigned 8-bit samples, where 128 is silence, recorded at `hertz`.
    pub const fn mono(samples: &'static [u8], hertz: u32) -> Self {
        Self {
            left: samples,
            right: None,
            hertz,
            loop_start: 0,
            loop_end: samples.len() as u32,
            looping: false,
            priority: 0,
            volume: Fixed::ONE,
            pan: Fixed::ZERO,
            speed: Fixed::ONE,
        }
    }

    /// As [`mono`](Self::mono), with a side each. It takes two channels.
    ///
    /// # Panics
    ///
    /// If the sides differ in length.
    #[track_caller]
    pub const fn stereo(left: &'static [u8], right: &'static [u8], hertz: u32) -> Self {
        assert!(left.len() == right.len(), "the sides of a stereo sound differ in length");
        Self { right: Some(right), ..Self::mono(left, hertz) }
    }

    /// How loud, from 0 to 1, which is the default. Beyond either end counts as that end.
    pub const fn volume(self, volume: Fixed) -> Self {
        Self { volume, ..self }
    }

    /// From -1, the left speaker alone, through 0, both at full volume, to 1. Beyond either end
    /// counts as that end.
    pub const fn pan(self, pan: Fixed) -> Self {
        Self { pan, ..self }
    }

    /// The pitch: 2 is an octave up, and half as long. It is held between 0 and the speed that
    /// plays 32 samples for each one of output.
    pub const fn speed(self, speed: Fixed) -> Self {
        Self { speed, ..self }
    }

    /// With every channel busy, it takes the place of a sound of this priority or lower. The default
    /// is 0.
    pub const fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Whether it repeats until stopped: between its loop points, or else all of it. By default it
    /// does if it has loop points.
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// Plays up to `samples.end`, then repeats from `samples.start`. They count at the sound's
    /// [`hertz`](Self::hertz), which need not be its file's.
    ///
    /// # Panics
    ///
    /// If the range is empty, or runs past the sound.
    #[track_caller]
    pub const fn loop_points(self, samples: Range<usize>) -> Self {
        let Range { start, end } = samples;
        assert!(start < end && end <= self.left.len(), "the loop is empty or outside the sound");
        Self { loop_start: start as u32, loop_end: end as u32, looping: true, ..self }
    }

    /// The length, in samples of each side.
    #[must_use]
    pub const fn sample_count(&self) -> usize {
        self.left.len()
    }

    /// The samples in a second, at speed 1.
    #[must_use]
    pub const fn hertz(&self) -> u32 {
        self.hertz
    }

    /// The left or only side, and the right.
    #[inline]
    pub(super) fn sides(&self) -> (Sample<'static>, Option<Sample<'static>>) {
        let side = |data: &'static [u8]| match data.get(..self.loop_end as usize) {
            Some(data) if self.looping => {
                Sample { data, loop_len: self.loop_end - self.loop_start }
            }
            _ => Sample { data, loop_len: 0 },
        };
        (side(self.left), self.right.map(side))
    }

    /// The step at speed 1, when a sample is output every `cycles`.
    #[inline]
    pub(super) fn step(&self, cycles: u32) -> u32 {
        step_for(self.hertz, cycles)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound")
            .field("sample_count", &self.sample_count())
            .field("hertz", &self.hertz)
            .finish_non_exhaustive()
    }
}
