//! A sample being played, and the plain mixer that defines what the console's must give.

use core::mem::offset_of;

/// The console's cycles in one frame. The output rate is a number of cycles that divides it.
pub const CYCLES_PER_FRAME: u32 = 280_896;

/// The console mixes this many samples at a time.
pub const BLOCK: usize = 8;

/// The volume that leaves a sample as it is.
pub const UNITY: u32 = 256;

/// The most that a voice moves on for each sample of output, in 16.16.
pub const MAX_STEP: u32 = 32 << 16;

/// The 16.16 step that plays `hertz` samples a second when one is output every `cycles`.
///
/// Rounding up makes it exactly 1 for an output rate in whole hertz.
#[inline]
#[must_use]
pub const fn step_for(hertz: u32, cycles: u32) -> u32 {
    hertz.saturating_mul(cycles).div_ceil(256)
}

/// Unsigned 8-bit sound, where 128 is silence.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// The levels.
    pub data: &'a [u8],
    /// How many of them, at the end, repeat. With 0 it plays once.
    pub loop_len: u32,
}

/// A sample being played, or nothing. All zeros is [`IDLE`](Self::IDLE).
///
/// The console's mixer reads this layout, and counts on `position` being inside the data,
/// `loop_len` being at most its length, and the limits of `step` and `gains`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Voice<'a> {
    data: Option<&'a [u8]>,
    loop_len: u32,
    position: u32,
    pub(crate) fraction: u32,
    step: u32,
    gains: [u16; 2],
}

/// Where a [`Voice`]'s fields lie, for the console's mixer.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Offsets {
    pub data: usize,
    pub loop_len: usize,
    pub position: usize,
    pub fraction: usize,
    pub step: usize,
    pub gains: usize,
}

impl<'a> Voice<'a> {
    #[doc(hidden)]
    pub const OFFSETS: Offsets = Offsets {
        data: offset_of!(Self, data),
        loop_len: offset_of!(Self, loop_len),
        position: offset_of!(Self, position),
        fraction: offset_of!(Self, fraction),
        step: offset_of!(Self, step),
        gains: offset_of!(Self, gains),
    };

    /// Plays nothing.
    pub const IDLE: Self =
        Self { data: None, loop_len: 0, position: 0, fraction: 0, step: 0, gains: [0; 2] };

    /// Starts `sample` from its beginning, at the present step and volume.
    #[inline]
    pub fn start(&mut self, sample: Sample<'a>) {
        self.data = Some(sample.data).filter(|data| !data.is_empty());
        self.loop_len = sample.loop_len.min(sample.data.len() as u32);
        (self.position, self.fraction) = (0, 0);
    }

    /// Moves on by `samples`, round the loop or to the end.
    pub fn skip(&mut self, samples: u32) {
        let Some(data) = self.data else { return };
        let len = data.len() as u32;
        self.position = self.position.saturating_add(samples);
        if self.position >= len {
            match (self.position - len).checked_rem(self.loop_len) {
                Some(into_loop) => self.position = len - self.loop_len + into_loop,
                None => self.data = None,
            }
        }
    }

    /// Moves on as mixing `samples` of output would, up to a frame's worth.
    #[inline]
    pub fn pass(&mut self, samples: u32) {
        let moved = self.fraction + self.step * samples;
        self.fraction = moved & 0xFFFF;
        self.skip(moved >> 16);
    }

    /// How many of its sample's levels lie behind it.
    #[inline]
    #[must_use]
    pub fn position(&self) -> u32 {
        self.position
    }

    /// Leaves its sample, and slides from the level that it is at to silence, within 128 samples of
    /// output. Jumping there would be heard as a click.
    pub fn release(&mut self) {
        static RISING: [u8; 128] = slope(0, 1);
        static FALLING: [u8; 128] = slope(255, -1);
        let Some(&level) = self.data.and_then(|data| data.get(self.position as usize)) else {
            return;
        };
        let rest = if level < 128 { &RISING[level.into()..] } else { &FALLING[(!level).into()..] };
        self.start(Sample { data: rest, loop_len: 0 });
        self.step = 1 << 16;
    }

    /// Falls silent.
    #[inline]
    pub fn stop(&mut self) {
        self.data = None;
    }

    /// Whether it has started, and has neither ended nor been stopped.
    #[inline]
    #[must_use]
    pub fn is_playing(&self) -> bool {
        self.data.is_some()
    }

    /// Sets the 16.16 step, up to [`MAX_STEP`].
    #[inline]
    pub fn set_step(&mut self, step: u32) {
        self.step = step.min(MAX_STEP);
    }

    /// Sets the volume, up to [`UNITY`]. `pan` turns the far side down: to nothing on the right
    /// at `-UNITY`, and on the left at `UNITY`.
    #[inline]
    pub fn set_volume(&mut self, volume: u32, pan: i32) {
        let near = volume.min(UNITY);
        let far = near * UNITY.saturating_sub(pan.unsigned_abs()) / UNITY;
        self.gains = if pan < 0 { [near as u16, far as u16] } else { [far as u16, near as u16] };
    }

    /// About how loud it is now, up to [`UNITY`]: the peak of a few of the next samples.
    #[must_use]
    pub fn level(&self) -> u32 {
        let next = self.data.and_then(|data| data.get(self.position as usize..));
        let probes = next.unwrap_or_default().iter().step_by(7).take(12);
        let peak = probes.map(|level| level.abs_diff(128)).max().unwrap_or(0);
        u32::from(peak) * u32::from(self.gains[0].max(self.gains[1])) / 128
    }
}

/// Mixes `voices` into signed 8-bit left and right samples.
///
/// The console adds both sides in one 32-bit word, so gains lose as many low bits as it takes
/// for their sum to be sure to fit in half of one.
pub fn mix(voices: &mut [Voice<'_>], output: &mut [[i8; 2]]) {
    let (mut heard, mut totals) = (0, [0; 2]);
    for voice in voices.iter().filter(|voice| voice.is_playing() && voice.gains != [0; 2]) {
        heard += 1;
        totals = [0, 1].map(|side| totals[side] + i32::from(voice.gains[side]));
    }
    let mut lost = 0;
    while (totals[0].max(totals[1]) + heard * half(lost)) >> lost > UNITY as i32 {
        lost += 1;
    }

    for pair in output {
        let mut sums = [half(8 - lost); 2];
        for voice in &mut *voices {
            let Some(data) = voice.data else { continue };
            let level = i32::from(data[voice.position as usize]) - 128;
            sums[0] += level * ((i32::from(voice.gains[0]) + half(lost)) >> lost);
            sums[1] += level * ((i32::from(voice.gains[1]) + half(lost)) >> lost);
            voice.pass(1);
        }
        *pair = sums.map(|sum| (sum >> (8 - lost)).clamp(-128, 127) as i8);
    }
}

/// What to add before a right shift by `bits`, for it to round.
fn half(bits: u32) -> i32 {
    (1 << bits) >> 1
}

const fn slope(from: u8, by: i8) -> [u8; 128] {
    let mut levels = [from; 128];
    let mut at = 1;
    while at < levels.len() {
        levels[at] = levels[at - 1].wrapping_add_signed(by);
        at += 1;
    }
    levels
}
