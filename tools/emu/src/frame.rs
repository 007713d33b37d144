//! What frames cost.

use std::ops::Deref;

/// What one frame cost, from one start of VBlank to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// Its number, from 0 at boot.
    pub number: u32,
    /// The cycles not spent halted, DMA included.
    pub busy: u32,
    /// DMA's share of `busy`.
    pub dma: u32,
    /// The most bytes of the main stack in use at once.
    pub stack: u32,
    /// How far into the 224 cycles of a visible line's HBlank the latest write to a display
    /// register, the palette or OAM came, or 0 if there was none.
    pub latest_hblank_write: u32,
}

impl Frame {
    /// The length of a frame.
    pub const CYCLES: u32 = 280_896;
}

/// A run of frames. Each figure is 0 for an empty one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frames(Vec<Frame>);

impl Frames {
    /// The mean of [`Frame::busy`], rounded up.
    pub fn mean_busy(&self) -> u32 {
        let total: u64 = self.iter().map(|frame| u64::from(frame.busy)).sum();
        total.div_ceil(self.len().max(1) as u64) as u32
    }

    /// The largest [`Frame::busy`].
    pub fn worst_busy(&self) -> u32 {
        self.iter().map(|frame| frame.busy).max().unwrap_or(0)
    }

    /// The largest [`Frame::stack`].
    pub fn peak_stack(&self) -> u32 {
        self.iter().map(|frame| frame.stack).max().unwrap_or(0)
    }
}

impl Deref for Frames {
    type Target = [Frame];

    fn deref(&self) -> &[Frame] {
        &self.0
    }
}

impl FromIterator<Frame> for Frames {
    fn from_iter<I: IntoIterator<Item = Frame>>(frames: I) -> Self {
        Self(frames.into_iter().collect())
    }
}
