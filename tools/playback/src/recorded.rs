//! Recorded music: its format, and the player that unpacks it just ahead of the mixer.
//!
//! Each level is predicted from the two before it, and four bits say how far off that was (ADPCM).
//! A packet of [`PACKET_LEVELS`] needs nothing from any other, so play can begin at any of them:
//!
//! | Byte | Holds |
//! |---|---|
//! | 0 | An index of [`PREDICTORS`] in the top three bits, and one of [`SCALES`] in the rest |
//! | 1, 2 | The signed levels before the first: the later, then the earlier |
//! | 3 to 34 | Signed corrections, the low four bits first |

use core::ops::Range;

use crate::{BLOCK, Sample, UNITY, Voice, step_for};

pub const PACKET_LEVELS: usize = 64;
pub const PACKET_BYTES: usize = 3 + PACKET_LEVELS / 2;

/// What the last level is multiplied by, and the one before it, which is subtracted. In 64ths.
pub const PREDICTORS: [[u8; 2]; 8] =
    [[0, 0], [36, 0], [60, 0], [56, 28], [84, 32], [94, 52], [108, 48], [122, 60]];

/// What a correction of 1 is worth, in 256ths of a level. Each is a sixth more than the last.
pub const SCALES: [u16; 32] = {
    let mut scales = [48; 32];
    let mut at = 1;
    while at < scales.len() {
        scales[at] = scales[at - 1] + scales[at - 1] / 6;
        at += 1;
    }
    scales
};

/// The levels of each side that are unpacked at a time.
const WINDOW: usize = 7 * PACKET_LEVELS;

/// The most levels that are played for each sample of output, in 16.16.
const MAX_STEP: u32 = 8 << 16;

/// Two levels in 256ths, from which the next is predicted.
#[derive(Clone, Copy, Debug)]
pub struct History {
    pub last: i32,
    pub earlier: i32,
}

impl History {
    #[inline(always)]
    #[must_use]
    pub fn predict(self, [of_last, of_earlier]: [u8; 2]) -> i32 {
        let last = self.last.wrapping_mul(of_last.into());
        last.wrapping_sub(self.earlier.wrapping_mul(of_earlier.into())) >> 6
    }

    /// Takes in the next level, and gives it as the mixer takes it. The encoder keeps it in range.
    #[inline(always)]
    pub fn push(&mut self, level: i32) -> u8 {
        *self = Self { last: level, earlier: self.last };
        (level >> 8) as u8 ^ 0x80
    }
}

/// Unpacks whole packets. It defines what the console's own routine must give.
pub fn unpack(packets: &[u8], levels: &mut [u8]) {
    let packets = packets.as_chunks::<PACKET_BYTES>().0.iter();
    for ([header, last, earlier, codes @ ..], levels) in
        packets.zip(levels.chunks_exact_mut(PACKET_LEVELS))
    {
        let predictor = PREDICTORS[usize::from(header >> 5)];
        let scale = i32::from(SCALES[usize::from(header & 31)]);
        let [last, earlier] = [last, earlier].map(|&level| i32::from(level as i8) << 8);
        let mut history = History { last, earlier };
        let codes = codes.iter().flat_map(|&pair| [(pair << 4) as i8 >> 4, pair as i8 >> 4]);
        for (level, code) in levels.iter_mut().zip(codes) {
            *level = history.push(history.predict(predictor).wrapping_add(scale * i32::from(code)));
        }
    }
}

/// A recording in ROM. Its positions count levels from the start of the first packet.
#[derive(Clone, Debug)]
pub struct Recorded<'a> {
    /// The packets of one side, or of the left and the right.
    pub sides: &'a [&'a [u8]],
    pub hertz: u32,
    /// What is played. The levels before it put the start of the loop at the start of a packet.
    pub whole: Range<u32>,
    /// What a looping recording repeats. It is not empty.
    pub repeat: Range<u32>,
}

impl Recorded<'_> {
    /// How long it takes to get to `position`.
    #[must_use]
    pub const fn millis_at(&self, position: u32) -> u32 {
        let levels = position - self.whole.start;
        levels / self.hertz * 1000 + (levels % self.hertz * 1000 + self.hertz / 2) / self.hertz
    }
}

/// A side's levels, aligned so that the console's mixer can read them by the word.
#[repr(align(4))]
struct Window([u8; WINDOW + PACKET_LEVELS]);

/// A place in a recording. All zeros is [`IDLE`](Self::IDLE).
#[derive(Clone, Copy, Debug)]
pub struct Stream<'a> {
    recorded: Option<&'a Recorded<'a>>,
    looping: bool,
    position: u32,
    fraction: u32,
    /// In 256ths.
    pub speed: u32,
}

impl<'a> Stream<'a> {
    pub const IDLE: Self =
        Self { recorded: None, looping: false, position: 0, fraction: 0, speed: 0 };

    #[must_use]
    pub fn new(recorded: &'a Recorded<'a>, looping: bool) -> Self {
        let position = recorded.whole.start;
        Self { recorded: Some(recorded), looping, position, fraction: 0, speed: UNITY }
    }

    /// Whether it has started and not ended.
    #[must_use]
    pub fn is_playing(&self) -> bool {
        self.recorded.is_some()
    }

    #[must_use]
    pub fn millis(&self) -> u32 {
        self.recorded.map_or(0, |recorded| recorded.millis_at(self.position))
    }

    /// Goes to where it would be `millis` after its start.
    pub fn seek(&mut self, millis: u32) {
        let Some(recorded) = self.recorded else { return };
        let seconds = (millis / 1000).saturating_mul(recorded.hertz);
        let levels = seconds.saturating_add((millis % 1000 * recorded.hertz + 500) / 1000);
        self.fraction = 0;
        self.go_to(recorded, recorded.whole.start.saturating_add(levels));
    }

    /// About how loud a side is now, up to [`UNITY`].
    #[must_use]
    pub fn level(&self, side: usize) -> u32 {
        let Some(packets) = self.recorded.and_then(|recorded| recorded.sides.get(side)) else {
            return 0;
        };
        // Each packet begins with a level as it is.
        let ahead = &packets[self.position as usize / PACKET_LEVELS * PACKET_BYTES..];
        let levels = ahead.iter().skip(1).step_by(PACKET_BYTES).take(12);
        2 * u32::from(levels.map(|&level| (level as i8).unsigned_abs()).max().unwrap_or(0))
    }

    /// Plays a frame of `samples`, each of `cycles`, at `volume` up to [`UNITY`].
    ///
    /// It calls `mix` for each part of the frame, with a voice for each side. `unpack` is [`unpack`].
    pub fn frame(
        &mut self,
        (samples, cycles): (usize, u32),
        volume: u32,
        unpack: impl Fn(&[u8], &mut [u8]),
        mut mix: impl FnMut(&mut [Voice<'_>], Range<usize>),
    ) {
        let mut windows = [const { Window([0; _]) }; 2];
        let mut mixed = 0;
        while let Some(recorded) = self.recorded.filter(|_| mixed < samples) {
            let step = (step_for(recorded.hertz, cycles) * self.speed / UNITY).min(MAX_STEP);
            let mut count = samples - mixed;
            let needed = |count: usize| ((self.fraction + step * count as u32) >> 16) as usize + 1;
            while needed(count) > WINDOW - PACKET_LEVELS {
                count = (count / 2).next_multiple_of(BLOCK);
            }

            let mut voices = [Voice::IDLE; 2];
            let sides = recorded.sides.iter().zip(&mut windows).zip(&mut voices);
            for (((packets, window), voice), pan) in sides.zip([-(UNITY as i32), UNITY as i32]) {
                let data = self.fill(recorded, packets, needed(count), window, &unpack);
                voice.start(Sample { data, loop_len: 0 });
                voice.fraction = self.fraction;
                voice.set_step(step);
                voice.set_volume(volume, if recorded.sides.len() == 1 { 0 } else { pan });
            }
            mix(&mut voices[..recorded.sides.len()], mixed..mixed + count);

            mixed += count;
            let moved = self.fraction + step * count as u32;
            self.fraction = moved & 0xFFFF;
            self.go_to(recorded, self.position + (moved >> 16));
        }
        if mixed < samples {
            mix(&mut [], mixed..samples);
        }
    }

    /// The next `count` levels of a side, round the loop or up to the end.
    fn fill<'w>(
        &self,
        recorded: &Recorded<'_>,
        packets: &[u8],
        count: usize,
        Window(window): &'w mut Window,
        unpack: impl Fn(&[u8], &mut [u8]),
    ) -> &'w [u8] {
        let end = if self.looping { recorded.repeat.end } else { recorded.whole.end } as usize;
        let skipped = self.position as usize % PACKET_LEVELS;
        let mut from = self.position as usize - skipped;
        let mut filled = 0;
        while filled < skipped + count {
            let len = (skipped + count - filled).min(end - from);
            let room = &mut window[filled..][..len.next_multiple_of(PACKET_LEVELS)];
            unpack(&packets[from / PACKET_LEVELS * PACKET_BYTES..], room);
            filled += len;
            from = recorded.repeat.start as usize;
            if !self.looping {
                break;
            }
        }
        &window[skipped..filled]
    }

    fn go_to(&mut self, recorded: &Recorded<'_>, position: u32) {
        let Range { start, end } = recorded.repeat;
        self.position = position;
        if self.looping && position >= end {
            self.position = start + (position - end) % (end - start);
        } else if position >= recorded.whole.end {
            self.recorded = None;
        }
    }
}
