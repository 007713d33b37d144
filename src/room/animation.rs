//! Animated tiles. Their pixels change in VRAM, so the cost does not depend on how many cells show
//! them.

use super::Room;
use crate::video::QueueFull;

/// Tiles of a room that go through a loop of pictures together.
#[derive(Clone, Copy, Debug)]
pub struct TileAnimation {
    first_tile: usize,
    steps: &'static [(&'static [u32], u16)],
    period: u32,
}

impl TileAnimation {
    /// Each step is the pixels for the tiles from `first_tile` on, and how many frames they last.
    /// The room's own tiles should show the first step.
    ///
    /// # Panics
    ///
    /// If there is no step, or one lasts no frame. In a constant that is a compile error.
    #[must_use]
    pub const fn new(first_tile: usize, steps: &'static [(&'static [u32], u16)]) -> Self {
        let (mut rest, mut period) = (steps, 0);
        while let [(_, frames), others @ ..] = rest {
            assert!(*frames > 0, "a step lasts at least a frame");
            (rest, period) = (others, period + *frames as u32);
        }
        assert!(period > 0, "an animation needs a step");
        Self { first_tile, steps, period }
    }

    /// The pixels of the step that starts at `frame`, if one does, and the frames until the next.
    fn at(&self, frame: u32) -> (Option<&'static [u32]>, u32) {
        let mut into = frame % self.period;
        for &(pixels, frames) in self.steps {
            if into < u32::from(frames) {
                return ((into == 0).then_some(pixels), u32::from(frames) - into);
            }
            into -= u32::from(frames);
        }
        unreachable!()
    }
}

/// How far a room's animations have run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    frame: u32,
    /// The frames before any of them changes.
    quiet: u32,
    /// How many of them are queued for this frame already, by a call that was then refused.
    queued: usize,
}

impl Room {
    /// Moves the animated tiles on by one frame.
    ///
    /// # Errors
    ///
    /// If the draw queue is full. The next call then goes on with the same frame.
    ///
    /// # Panics
    ///
    /// If a step's pixels run past the room's last tile.
    pub fn animate(&mut self) -> Result<(), QueueFull> {
        let Clock { frame, mut quiet, queued } = self.clock;
        if quiet == 0 {
            quiet = u32::MAX;
            for (number, animation) in self.data().animations.iter().enumerate() {
                let (pixels, frames_left) = animation.at(frame);
                if let Some(pixels) = pixels.filter(|_| number >= queued) {
                    self.clock.queued = number;
                    for tiles in self.tile_sets() {
                        tiles.write_static(animation.first_tile, pixels)?;
                    }
                }
                quiet = quiet.min(frames_left);
            }
        }
        self.clock = Clock { frame: frame.wrapping_add(1), quiet: quiet - 1, queued: 0 };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_step_starts_once_a_period() {
        let animation = TileAnimation::new(0, &[(&[7], 2), (&[8], 1), (&[9], 3)]);
        let seen: Vec<_> = (6..13).map(|frame| animation.at(frame)).collect();
        let (a, b, c) = (Some(&[7][..]), Some(&[8][..]), Some(&[9][..]));
        assert_eq!(seen, [(a, 2), (None, 1), (b, 1), (c, 3), (None, 2), (None, 1), (a, 2)]);
    }
}
