//! What a song's voices do on each tick. It is all that the compiler knows of any file's format.

use super::pcm::Pcm;

/// Something that happens to a channel's sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Start { sample: u32, offset: u32 },
    Stop,
}

/// A channel during one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    pub trigger: Option<Trigger>,
    pub hertz: f32,
    /// 1 is an XM's channel at its full volume.
    pub volume: f32,
    /// From -1 on the left to 1.
    pub pan: f32,
}

/// A song played through once, and then round its loop, so that the loop begins with the notes that
/// ring on from its end.
#[derive(Default)]
pub struct Score {
    /// Each ends where its loop does.
    pub samples: Vec<Pcm>,
    /// Whether a pan shares out a voice's power between the sides, and not its level.
    pub constant_power: bool,
    /// Each tick's length.
    pub seconds: Vec<f64>,
    /// Each channel's ticks. A channel plays one sample at a time.
    pub channels: Vec<Vec<Moment>>,
    /// The ticks in the first time through.
    pub once: usize,
    /// The tick to go back to after the last.
    pub loop_start: usize,
    /// The marks that the composer has left for the game: each one's tick and value, in order.
    pub cues: Vec<(usize, u8)>,
}
