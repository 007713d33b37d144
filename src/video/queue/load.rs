//! What writes take of the draw queue's three limits.

use core::ops::Add;

use super::{Area, Source};

/// The cycles of VBlank that the queue may take. The rest is for the other stages of the commit,
/// and for a game's HBlank handler, which also runs during VBlank.
pub(super) const BUDGET: u32 = 56_000;
pub(super) const MAX_WRITES: usize = 256;
pub(crate) const STAGING_HALFWORDS: usize = 4096;

/// The room and the time that some writes take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub(super) writes: usize,
    /// In halfwords.
    pub(super) staged: usize,
    pub(super) cycles: u32,
}

impl Load {
    pub const NONE: Self = Self { writes: 0, staged: 0, cycles: 0 };

    /// That of one write. Its cycles are an upper bound, with ROM at the slow wait states.
    #[inline(always)]
    pub fn of(area: Area, source: Source) -> Self {
        let width = u32::from(area.width);
        let in_words = area.address & 2 == 0 && (area.rows == 1 || width & 1 == 0);
        let per_row = match source {
            Source::Fill(_) => 80 + width + width / 4,
            Source::Vram(_) => 80 + 3 * width,
            _ if area.bytes => 12 + 22 * width,
            _ if width == 1 => 12,
            _ if in_words => 80 + 6 * width,
            _ => 80 + 14 * width,
        };
        let staged = if matches!(source, Source::Staged(_)) { (area.len() + 1) & !1 } else { 0 };
        Self { writes: 1, staged, cycles: 120 + u32::from(area.rows) * per_row }
    }

    /// That of [staging](super::Queue::stage) `area`.
    #[inline(never)]
    pub fn staged(area: Area) -> Self {
        Self::of(area, Source::Staged(core::ptr::null_mut()))
    }

    /// Whether it is that of no writes.
    #[inline]
    pub fn is_none(self) -> bool {
        self.writes == 0
    }

    /// Whether one commit can hold it.
    #[inline]
    pub fn fits(self) -> bool {
        self.writes <= MAX_WRITES && self.staged <= STAGING_HALFWORDS && self.cycles <= BUDGET
    }

    /// Of the nearest limit.
    pub(super) fn percent(self) -> u32 {
        let writes = 100 * self.writes.min(MAX_WRITES) / MAX_WRITES;
        let staged = 100 * self.staged / STAGING_HALFWORDS;
        (100 * self.cycles / BUDGET).max(writes.max(staged) as u32)
    }
}

impl Add for Load {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            writes: self.writes + other.writes,
            staged: self.staged + other.staged,
            cycles: self.cycles + other.cycles,
        }
    }
}

impl core::ops::Sub for Load {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            writes: self.writes - other.writes,
            staged: self.staged - other.staged,
            cycles: self.cycles - other.cycles,
        }
    }
}
