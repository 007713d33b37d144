//! The instructions of a compiled song.
//!
//! A tracker's effects and envelopes are worked out when the game is built. What is left for each
//! track is what its voice does on each tick.

/// One step of a track. The ops of a tick end with [`Volume`](Self::Volume) or
/// [`Wait`](Self::Wait).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Sets the volume, up to [`MAX_VOLUME`](Self::MAX_VOLUME), and waits a tick.
    Volume(u8),
    /// Waits 1 to [`MAX_WAIT`](Self::MAX_WAIT) ticks.
    Wait(u8),
    /// Changes the pitch, in [`OCTAVE`](crate::OCTAVE) units.
    Bend(i16),
    /// Sets the pitch: 0 is one sample a second.
    Pitch(u16),
    /// Starts the sample with this index.
    Start(u8),
    /// Skips into the sample by this many levels, under 2²⁴.
    Skip(u32),
    /// Stops the sample.
    Stop,
    /// Sets the pan, from -64 on the left to 64.
    Pan(i8),
    /// Sets the length of a tick, under 2²⁴ in [`TIME_PER_FRAME`](crate::TIME_PER_FRAME) units.
    Tempo(u32),
    /// Plays earlier ops again.
    Call {
        /// How many bytes before this op they begin, under 2²⁴.
        back: u32,
        /// How many, counting a call among them as the ops that it plays.
        count: u16,
    },
    /// Goes on from this many bytes before this op, under 2²⁴.
    Jump(u32),
}

const SMALL_BEND: u8 = 0x80;
const SMALL_BEND_ZERO: i16 = 0xA0;
const WAIT: u8 = 0xC0;
const BYTE_BEND: u8 = 0xF0;
const BEND: u8 = 0xF1;
const PITCH: u8 = 0xF2;
const START: u8 = 0xF3;
const SKIP: u8 = 0xF4;
const STOP: u8 = 0xF5;
const PAN: u8 = 0xF6;
const TEMPO: u8 = 0xF7;
const NEAR_CALL: u8 = 0xF8;
const CALL: u8 = 0xF9;
const JUMP: u8 = 0xFA;

impl Op {
    /// The loudest [`Volume`](Self::Volume).
    pub const MAX_VOLUME: u8 = SMALL_BEND - 1;
    /// The longest [`Wait`](Self::Wait).
    pub const MAX_WAIT: u8 = BYTE_BEND - WAIT;

    /// The op's bytes.
    pub fn encode(self) -> impl ExactSizeIterator<Item = u8> {
        let (code, operand, len): (u8, u64, usize) = match self {
            Self::Volume(volume) => (volume, 0, 0),
            Self::Wait(ticks) => (WAIT + ticks - 1, 0, 0),
            Self::Bend(by @ -32..32) => ((SMALL_BEND_ZERO + by) as u8, 0, 0),
            Self::Bend(by @ -128..128) => (BYTE_BEND, by as u64, 1),
            Self::Bend(by) => (BEND, by as u64, 2),
            Self::Pitch(pitch) => (PITCH, pitch.into(), 2),
            Self::Start(sample) => (START, sample.into(), 1),
            Self::Skip(levels) => (SKIP, levels.into(), 3),
            Self::Stop => (STOP, 0, 0),
            Self::Pan(pan) => (PAN, pan as u64, 1),
            Self::Tempo(time) => (TEMPO, time.into(), 3),
            Self::Call { back: back @ ..0x1_0000, count: count @ ..0x100 } => {
                (NEAR_CALL, u64::from(back) | u64::from(count) << 16, 3)
            }
            Self::Call { back, count } => (CALL, u64::from(back) | u64::from(count) << 24, 5),
            Self::Jump(back) => (JUMP, back.into(), 3),
        };
        (operand << 8 | u64::from(code)).to_le_bytes().into_iter().take(1 + len)
    }

    /// The op at the start of `bytes`, and its size.
    #[inline(always)]
    #[must_use]
    pub fn decode(bytes: &[u8]) -> Option<(Self, usize)> {
        let wide = |low, middle, high| u32::from_le_bytes([low, middle, high, 0]);
        Some(match *bytes {
            [volume @ ..SMALL_BEND, ..] => (Self::Volume(volume), 1),
            [code @ SMALL_BEND..WAIT, ..] => (Self::Bend(i16::from(code) - SMALL_BEND_ZERO), 1),
            [code @ WAIT..BYTE_BEND, ..] => (Self::Wait(code - WAIT + 1), 1),
            [BYTE_BEND, by, ..] => (Self::Bend((by as i8).into()), 2),
            [BEND, a, b, ..] => (Self::Bend(i16::from_le_bytes([a, b])), 3),
            [PITCH, a, b, ..] => (Self::Pitch(u16::from_le_bytes([a, b])), 3),
            [START, sample, ..] => (Self::Start(sample), 2),
            [SKIP, a, b, c, ..] => (Self::Skip(wide(a, b, c)), 4),
            [STOP, ..] => (Self::Stop, 1),
            [PAN, pan, ..] => (Self::Pan(pan as i8), 2),
            [TEMPO, a, b, c, ..] => (Self::Tempo(wide(a, b, c)), 4),
            [NEAR_CALL, a, b, count, ..] => {
                (Self::Call { back: wide(a, b, 0), count: count.into() }, 4)
            }
            [CALL, a, b, c, d, e, ..] => {
                (Self::Call { back: wide(a, b, c), count: u16::from_le_bytes([d, e]) }, 6)
            }
            [JUMP, a, b, c, ..] => (Self::Jump(wide(a, b, c)), 4),
            _ => return None,
        })
    }
}
