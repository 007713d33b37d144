//! What the writes after one line cost, at worst, in cycles from the start of HBlank.
//!
//! It reckons with DMA 0 alone. Further channels only make a line cheaper, so a game can always
//! take one back.

use super::RasterError;

const HBLANK: u32 = 224;
/// Both sound channels refilling their FIFOs.
const SOUND_DMA: u32 = 28;
/// The BIOS, the dispatcher, and the longest instruction or masked stretch that comes before them.
const INTERRUPT: u32 = 96;
/// A split is already waiting for HBlank; this is seeing it, and going on to the per-line writes.
const SPLIT: u32 = 36;
/// One write of a split.
const SPLIT_WRITE: u32 = 10;

/// More per-line effects than this never fit.
pub(super) const MAX_EFFECTS: usize = 8;

/// What carries an effect's values to its target.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carrier {
    Dma,
    Interrupt,
}

/// The cost of the per-line effects.
#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    cycles: u32,
}

impl Budget {
    /// Adds an effect of `bytes` a line.
    #[inline(always)]
    pub fn add(&mut self, bytes: u32, in_ewram: bool, carrier: Carrier) {
        let accesses = (bytes + 2) / 4;
        let waits = if in_ewram { 3 * bytes / 2 - accesses } else { 0 };
        let instructions = match carrier {
            Carrier::Dma => 0,
            Carrier::Interrupt => 3 * accesses + 3 + bytes / 16,
        };
        self.cycles += 4 + 2 * accesses + instructions + waits;
    }

    /// What is left for an event that waits for HBlank as a split does. To spare a game's own
    /// handler, it must be done by the time that the interrupt could otherwise have taken.
    pub fn spare(self, has_handler: bool) -> u32 {
        let spare = HBLANK.saturating_sub(SOUND_DMA + self.cycles + SPLIT);
        if has_handler { spare.min(INTERRUPT - SPLIT) } else { spare }
    }

    /// Checks an ordinary line, and one with `split_writes` too.
    #[inline(always)]
    pub fn check(self, split_writes: u32) -> Result<(), RasterError> {
        match SOUND_DMA + self.cycles + INTERRUPT.max(SPLIT + split_writes * SPLIT_WRITE) {
            ..=HBLANK => Ok(()),
            cycles => Err(RasterError::TooSlow(cycles)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_colour_alone_always_fits() {
        let mut budget = Budget::default();
        budget.add(2, true, Carrier::Dma);
        assert!(budget.check(0).is_ok());
    }

    #[test]
    fn the_engine_has_room_for_every_combination_that_fits() {
        let mut budget = Budget::default();
        budget.add(2, false, Carrier::Dma);
        (0..MAX_EFFECTS).for_each(|_| budget.add(2, false, Carrier::Interrupt));
        assert!(budget.check(0).is_err());
    }
}
