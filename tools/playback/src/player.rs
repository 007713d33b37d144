//! Plays a compiled song on a voice for each track.

use core::ops::Range;

use crate::{BLOCK, Op, Sample, UNITY, Voice};

/// The most tracks in a song.
pub const MAX_TRACKS: usize = 32;

/// How deep [`Op::Call`] nests.
pub const CALL_DEPTH: usize = 6;

/// The units of pitch in an octave.
pub const OCTAVE: u32 = 768;

/// The units of time in a frame.
pub const TIME_PER_FRAME: u32 = 1 << 16;

/// The rates of one octave of pitches, from 2¹⁵.
static RATES: [u16; OCTAVE as usize] = {
    /// 2 to the power of 1 / `OCTAVE`.
    const RATIO: f64 = 1.000_902_942_798_977_7;
    let (mut rates, mut rate, mut pitch) = ([0; OCTAVE as usize], 32768.0, 0);
    while pitch < rates.len() {
        rates[pitch] = (rate + 0.5) as u16;
        rate *= RATIO;
        pitch += 1;
    }
    rates
};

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

#[derive(Clone, Copy, Debug)]
struct Cursor {
    at: u32,
    /// The ops left in this call.
    left: u32,
}

#[derive(Clone, Copy, Debug)]
struct Track {
    wait: u8,
    volume: u8,
    pan: i8,
    depth: u8,
    pitch: u16,
    cursor: Cursor,
    callers: [Cursor; CALL_DEPTH],
}

/// A place in a song. All zeros is [`IDLE`](Self::IDLE).
#[derive(Debug)]
pub struct Player<'a> {
    song: Option<&'a Song<'a>>,
    /// `None` if the song loops.
    ticks_left: Option<core::num::NonZeroU32>,
    tick_time: u32,
    /// From the start of the next frame.
    next_tick: u32,
    /// The song's gain, times the volume that it is played at.
    gain: u32,
    tracks: [Track; MAX_TRACKS],
}

impl<'a> Player<'a> {
    /// Plays nothing.
    pub const IDLE: Self = {
        let cursor = Cursor { at: 0, left: 0 };
        let callers = [cursor; CALL_DEPTH];
        let track = Track { wait: 0, volume: 0, pan: 0, depth: 0, pitch: 0, cursor, callers };
        let tracks = [track; MAX_TRACKS];
        Self { song: None, ticks_left: None, tick_time: 0, next_tick: 0, gain: 0, tracks }
    };

    /// Starts `song` on `voices`, one for each of its tracks.
    pub fn start(&mut self, song: &'a Song<'a>, looping: bool, voices: &mut [Voice<'a>]) {
        self.song = Some(song);
        self.ticks_left = core::num::NonZeroU32::new(if looping { 0 } else { song.ticks + 1 });
        (self.tick_time, self.next_tick) = (TIME_PER_FRAME, 0);
        for ((track, &at), voice) in self.tracks.iter_mut().zip(song.tracks).zip(voices) {
            (track.cursor.at, track.depth, track.wait) = (at, 0, 1);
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
            while self.song.is_some() && self.next_tick < TIME_PER_FRAME {
                mix_to(voices, self.next_tick * blocks / TIME_PER_FRAME);
                self.tick(song, &mut voices[first..], cycles);
                self.next_tick += self.tick_time;
            }
            self.next_tick = self.next_tick.wrapping_sub(TIME_PER_FRAME);
        }
        mix_to(voices, blocks);
    }

    #[inline]
    fn set_gain(&mut self, gain: u32, voices: &mut [Voice<'a>]) {
        if self.gain != gain {
            self.gain = gain;
            self.tracks.iter().zip(voices).for_each(|(track, voice)| track.set_volume(voice, gain));
        }
    }

    #[inline(never)]
    fn tick(&mut self, song: &'a Song<'a>, voices: &mut [Voice<'a>], cycles: u32) {
        if let Some(ticks) = self.ticks_left {
            self.ticks_left = core::num::NonZeroU32::new(ticks.get() - 1);
            if self.ticks_left.is_none() {
                self.song = None;
                return voices.iter_mut().for_each(Voice::stop);
            }
        }
        for (track, voice) in self.tracks.iter_mut().zip(voices) {
            track.wait -= 1;
            while track.wait == 0 {
                match track.next_op(song.ops) {
                    Op::Volume(volume) => {
                        (track.volume, track.wait) = (volume, 1);
                        track.set_volume(voice, self.gain);
                    }
                    Op::Wait(ticks) => track.wait = ticks,
                    Op::Bend(by) => {
                        track.set_pitch(voice, track.pitch.wrapping_add_signed(by), cycles);
                    }
                    Op::Pitch(pitch) => track.set_pitch(voice, pitch, cycles),
                    Op::Start(sample) => voice.start(song.samples[usize::from(sample)]),
                    Op::Skip(levels) => voice.skip(levels),
                    Op::Stop => voice.stop(),
                    Op::Pan(pan) => {
                        track.pan = pan;
                        track.set_volume(voice, self.gain);
                    }
                    Op::Tempo(time) => self.tick_time = time,
                    Op::Call { .. } | Op::Jump(_) => {}
                }
            }
        }
    }
}

impl Track {
    /// Takes the next op, and follows it if it is a call or a jump.
    #[inline(always)]
    fn next_op(&mut self, ops: &[u8]) -> Op {
        while self.cursor.left == 0 && self.depth > 0 {
            self.depth -= 1;
            self.cursor = self.callers[usize::from(self.depth)];
        }
        let Cursor { at, left } = self.cursor;
        let Some((op, len)) = ops.get(at as usize..).and_then(Op::decode) else {
            panic!("the song was not made by include_music!")
        };
        let next = at + len as u32;
        self.cursor = match op {
            Op::Call { back, count } => {
                let count = if self.depth > 0 { left.min(count.into()) } else { count.into() };
                let caller = Cursor { at: next, left: left.wrapping_sub(count) };
                self.callers[usize::from(self.depth)] = caller;
                self.depth += 1;
                Cursor { at: at - back, left: count }
            }
            Op::Jump(back) => Cursor { at: at - back, left },
            _ => Cursor { at: next, left: left.wrapping_sub(1) },
        };
        op
    }

    #[inline(always)]
    fn set_volume(&self, voice: &mut Voice<'_>, gain: u32) {
        voice.set_volume((u32::from(self.volume) * gain + 128) >> 8, i32::from(self.pan) * 4);
    }

    #[inline(always)]
    fn set_pitch(&mut self, voice: &mut Voice<'_>, pitch: u16, cycles: u32) {
        self.pitch = pitch;
        // Thumb code has no quick division, even by a constant.
        let octave = (u32::from(pitch >> 8) * 171) >> 9;
        let rate = u32::from(RATES[(u32::from(pitch) - octave * OCTAVE) as usize]);
        voice.set_step((rate * cycles) >> 23_u32.saturating_sub(octave));
    }
}
