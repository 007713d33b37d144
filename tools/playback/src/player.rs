//! Plays a compiled song on a voice for each track.

use core::num::NonZeroU32;
use core::ops::Range;

#[cfg(doc)]
use crate::Op;
use crate::track::{Common, Track};
use crate::{BLOCK, Sample, UNITY, Voice};

/// The most tracks in a song.
pub const MAX_TRACKS: usize = 32;

/// The units of time in a frame.
pub const TIME_PER_FRAME: u32 = 1 << 16;

/// A compiled song.
#[derive(Clone, Copy, Debug)]
pub struct Song<'a> {
    /// Every track's [`Op`]s. Each track ends by jumping to the start of its loop.
    pub ops: &'a [u8],
    /// Where each track begins in `ops`.
    pub tracks: &'a [u32],
    /// What [`Op::Start`] chooses from.
    pub samples: &'a [Sample<'a>],
    /// The length of one play through.
    pub ticks: u32,
    /// The voice volume that one unit of [`Op::Volume`] gives, in 256ths.
    pub gain: u16,
}

/// A place in a song. All zeros is [`IDLE`](Self::IDLE).
#[derive(Debug)]
#[repr(C)] // Thumb code reaches the first fields in one instruction, so the tracks go last.
pub struct Player<'a> {
    pub(crate) song: Option<&'a Song<'a>>,
    /// `None` if the song loops.
    pub(crate) ticks_left: Option<NonZeroU32>,
    /// In the song's time, from the start of the next frame.
    pub(crate) next_tick: u32,
    pub(crate) common: Common,
    /// The song's time that passes in a frame.
    frame_time: u32,
    /// The reciprocal of the tempo, in 256ths.
    slowness: u32,
    /// In 256ths.
    pitch: u32,
    pub(crate) tracks: [Track; MAX_TRACKS],
}

impl<'a> Player<'a> {
    /// Plays nothing.
    pub const IDLE: Self = Self {
        song: None,
        ticks_left: None,
        next_tick: 0,
        common: Common { gain: 0, tuning: 0, tick_time: 0 },
        frame_time: 0,
        slowness: 0,
        pitch: 0,
        tracks: [Track::IDLE; MAX_TRACKS],
    };

    /// The least and the most tempo or pitch, in 256ths.
    pub const SPEEDS: (u32, u32) = (UNITY / 16, 4 * UNITY);

    /// Starts `song` on `voices`, one for each of its tracks, at its own tempo and pitch.
    pub fn start(&mut self, song: &'a Song<'a>, looping: bool, voices: &mut [Voice<'a>]) {
        self.song = Some(song);
        self.set_tempo(UNITY);
        self.set_pitch(UNITY);
        self.rewind(looping, voices);
    }

    /// Goes back to the start of its song, at the present tempo and pitch.
    pub fn rewind(&mut self, looping: bool, voices: &mut [Voice<'a>]) {
        let Some(song) = self.song else { return };
        self.ticks_left = NonZeroU32::new(if looping { 0 } else { song.ticks + 1 });
        self.next_tick = 0;
        self.common.tick_time = TIME_PER_FRAME;
        for ((track, &at), voice) in self.tracks.iter_mut().zip(song.tracks).zip(voices) {
            track.cursor.at = at;
            track.depth = 0;
            track.wait = 1;
            *voice = Voice::IDLE;
        }
    }

    /// Ends the song.
    #[inline]
    pub fn stop(&mut self) {
        self.song = None;
    }

    /// The song, until it has ended.
    #[inline]
    #[must_use]
    pub fn song(&self) -> Option<&'a Song<'a>> {
        self.song
    }

    /// Sets how fast the ticks come, in 256ths, held within [`SPEEDS`](Self::SPEEDS).
    #[inline]
    pub fn set_tempo(&mut self, tempo: u32) {
        let tempo = tempo.clamp(Self::SPEEDS.0, Self::SPEEDS.1);
        self.frame_time = tempo * (TIME_PER_FRAME / UNITY);
        self.slowness = UNITY * UNITY / tempo;
    }

    /// Sets how fast the samples play, in 256ths, held within [`SPEEDS`](Self::SPEEDS).
    #[inline]
    pub fn set_pitch(&mut self, pitch: u32) {
        self.pitch = pitch.clamp(Self::SPEEDS.0, Self::SPEEDS.1);
    }

    /// The song's time that passes in each frame, at the present tempo.
    #[inline]
    #[must_use]
    pub fn frame_time(&self) -> u32 {
        self.frame_time
    }

    /// Plays the song for a frame of `blocks`, each [`BLOCK`] samples of `cycles`, at `volume` up to
    /// [`UNITY`].
    ///
    /// The song's voices are the last of `voices`. It calls `mix` for each run of samples from one
    /// tick to the next, so that a tick is on time to within a block.
    pub fn frame(
        &mut self,
        voices: &mut [Voice<'a>],
        (blocks, cycles): (u32, u32),
        volume: u32,
        mut mix: impl FnMut(&mut [Voice<'a>], Range<usize>),
    ) {
        let mut mixed = 0;
        let mut mix_to = |voices: &mut [Voice<'a>], block: u32| {
            let end = block as usize * BLOCK;
            if mixed < end {
                mix(voices, mixed..end);
                mixed = end;
            }
        };
        if let Some(song) = self.song {
            let first = voices.len() - song.tracks.len();
            self.set_gain(u32::from(song.gain) * volume / UNITY, &mut voices[first..]);
            self.set_tuning(cycles * self.pitch / 32, &mut voices[first..]);
            while self.song.is_some() && self.next_tick < self.frame_time {
                mix_to(voices, self.next_tick * self.slowness / UNITY * blocks / TIME_PER_FRAME);
                self.tick(song, &mut voices[first..]);
            }
            self.next_tick = self.next_tick.wrapping_sub(self.frame_time);
        }
        mix_to(voices, blocks);
    }

    /// Moves on by `time`, at most a frame's, with nothing heard. `voices` are the song's own, and
    /// end where a frame at the song's own tempo and pitch would leave them. It gives the ticks played.
    pub fn pass(
        &mut self,
        voices: &mut [Voice<'a>],
        (blocks, cycles): (u32, u32),
        time: u32,
    ) -> u32 {
        let Some(song) = self.song else { return 0 };
        let mut ticks = 0;
        let mut passed = 0;
        let mut pass_to = |voices: &mut [Voice<'a>], time: u32| {
            let end = time * blocks / TIME_PER_FRAME * BLOCK as u32;
            voices.iter_mut().for_each(|voice| voice.pass(end - passed));
            passed = end;
        };
        self.set_tuning(cycles * UNITY / 32, voices);
        while self.song.is_some() && self.next_tick < time {
            pass_to(voices, self.next_tick);
            self.tick(song, voices);
            ticks += 1;
        }
        self.next_tick = self.next_tick.wrapping_sub(time);
        pass_to(voices, time);
        ticks
    }

    #[inline]
    fn set_gain(&mut self, gain: u32, voices: &mut [Voice<'a>]) {
        if self.common.gain != gain {
            self.common.gain = gain;
            self.apply_common(voices);
        }
    }

    #[inline]
    fn set_tuning(&mut self, tuning: u32, voices: &mut [Voice<'a>]) {
        if self.common.tuning != tuning {
            self.common.tuning = tuning;
            self.apply_common(voices);
        }
    }

    #[inline(never)]
    pub(crate) fn apply_common(&self, voices: &mut [Voice<'a>]) {
        for (track, voice) in self.tracks.iter().zip(voices) {
            track.apply_volume(voice, self.common.gain);
            track.apply_pitch(voice, self.common.tuning);
        }
    }

    #[inline(never)]
    fn tick(&mut self, song: &'a Song<'a>, voices: &mut [Voice<'a>]) {
        if let Some(ticks) = self.ticks_left {
            self.ticks_left = NonZeroU32::new(ticks.get() - 1);
            if self.ticks_left.is_none() {
                self.song = None;
                return voices.iter_mut().for_each(Voice::stop);
            }
        }
        for (track, voice) in self.tracks.iter_mut().zip(voices) {
            track.wait -= 1;
            if track.wait == 0 {
                track.play_ops(song, voice, &mut self.common);
            }
        }
        self.next_tick += self.common.tick_time;
    }
}
