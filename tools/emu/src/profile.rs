//! Where the cycles went.

use crate::{Frames, Location};

/// Every cycle of a run of frames, by the instruction that took it and the calls that led there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// What each frame cost.
    pub frames: Frames,
    /// The processor's cycles. The rest of the frames' `busy` is DMA, and entering interrupts.
    pub samples: Vec<Sample>,
}

/// One instruction, reached by one chain of calls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The instruction's place and then its callers', inlined functions included.
    pub backtrace: Vec<Location>,
    /// What it took in all.
    pub cycles: u64,
}
