//! One track of a song: where it is in its ops, and what they do to its voice.

use crate::{Op, Song, Voice};

/// How deep [`Op::Call`] nests.
pub const CALL_DEPTH: usize = 6;

/// The units of pitch in an octave.
pub const OCTAVE: u32 = 768;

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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub at: u32,
    /// The ops left in this call. Outside any call it means nothing.
    pub left: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    /// The ticks until its next op.
    pub wait: u8,
    pub volume: u8,
    pub pan: i8,
    /// How many calls it is in.
    pub depth: u8,
    pub pitch: u16,
    /// The last one that it started.
    pub sample: u8,
    pub cursor: Cursor,
    pub callers: [Cursor; CALL_DEPTH],
}

/// What every track's voice is scaled by, and the one thing that a track sets for all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Common {
    /// The song's gain, times the volume that it is played at.
    pub gain: u32,
    /// The cycles from one sample of output to the next, times the pitch, in eighths.
    pub tuning: u32,
    pub tick_time: u32,
}

impl Track {
    pub const IDLE: Self = {
        let cursor = Cursor { at: 0, left: 0 };
        let callers = [cursor; CALL_DEPTH];
        Self { wait: 0, volume: 0, pan: 0, depth: 0, pitch: 0, sample: 0, cursor, callers }
    };

    /// Plays the ops of one tick.
    #[inline(always)]
    pub fn play_ops<'a>(&mut self, song: &Song<'a>, voice: &mut Voice<'a>, common: &mut Common) {
        let Cursor { mut at, mut left } = self.cursor;
        self.wait = loop {
            while left == 0 && self.depth > 0 {
                self.depth -= 1;
                Cursor { at, left } = self.callers[usize::from(self.depth)];
            }
            let Some((op, len)) = song.ops.get(at as usize..).and_then(Op::decode) else {
                panic!("the song was not made by include_music!")
            };
            at += len as u32;
            left = left.wrapping_sub(1);
            match op {
                Op::Volume(volume) => {
                    self.volume = volume;
                    self.apply_volume(voice, common.gain);
                    break 1;
                }
                Op::Wait(ticks) => break ticks,
                Op::Bend(by) => {
                    self.pitch = self.pitch.wrapping_add_signed(by);
                    self.apply_pitch(voice, common.tuning);
                }
                Op::Pitch(pitch) => {
                    self.pitch = pitch;
                    self.apply_pitch(voice, common.tuning);
                }
                Op::Start(sample) => {
                    self.sample = sample;
                    voice.start(song.samples[usize::from(sample)]);
                }
                Op::Skip(levels) => voice.skip(levels),
                Op::Stop => voice.stop(),
                Op::Pan(pan) => {
                    self.pan = pan;
                    self.apply_volume(voice, common.gain);
                }
                Op::Tempo(time) => common.tick_time = time,
                Op::Call { back, count } => {
                    // A call counts as the ops that it plays, and not as one of its own.
                    let before = left.wrapping_add(1);
                    left = if self.depth > 0 { before.min(count.into()) } else { count.into() };
                    let caller = Cursor { at, left: before.wrapping_sub(left) };
                    self.callers[usize::from(self.depth)] = caller;
                    self.depth += 1;
                    at -= len as u32 + back;
                }
                Op::Jump(back) => at -= len as u32 + back,
            }
        };
        self.cursor = Cursor { at, left };
    }

    #[inline(always)]
    pub fn apply_volume(&self, voice: &mut Voice<'_>, gain: u32) {
        voice.set_volume((u32::from(self.volume) * gain + 128) >> 8, i32::from(self.pan) * 4);
    }

    #[inline(always)]
    pub fn apply_pitch(&self, voice: &mut Voice<'_>, tuning: u32) {
        // Thumb code has no quick division, even by a constant.
        let octave = (u32::from(self.pitch >> 8) * 171) >> 9;
        let rate = u32::from(RATES[(u32::from(self.pitch) - octave * OCTAVE) as usize]);
        voice.set_step((rate * tuning) >> 26_u32.saturating_sub(octave));
    }
}
