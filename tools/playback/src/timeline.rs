//! A tracker song in time: its length, its loop, its cues and its bookmarks.
//!
//! Time is counted in [`TIME_PER_FRAME`] units at the song's own tempo, as its ticks are. So a count
//! that goes round the loop with the song never drifts from it.

use core::ops::Range;

use crate::{CYCLES_PER_FRAME, TIME_PER_FRAME};

/// The frames from one bookmark to the next.
pub const BOOKMARK_FRAMES: u32 = 128;

/// The milliseconds in 2⁴⁰ units of time.
const MILLIS: u64 = CYCLES_PER_FRAME as u64 * 1000;

/// The nearest whole milliseconds.
#[must_use]
pub const fn to_millis(time: u64) -> u32 {
    ((time * MILLIS + (1 << 39)) >> 40) as u32
}

/// The time of so many milliseconds.
#[must_use]
pub const fn from_millis(millis: u32) -> u64 {
    (millis as u64 * const { (1 << 56) / MILLIS }) >> 16
}

/// A mark that the composer has left for the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cue {
    pub time: u64,
    pub value: u8,
}

#[derive(Clone, Debug)]
pub struct Timeline<'a> {
    /// Once through.
    pub length: u64,
    /// What a looping song repeats.
    pub repeat: Range<u64>,
    /// In order, up to the end of `repeat`.
    pub cues: &'a [Cue],
    /// Where each bookmark begins in `bookmarks`. The first is [`BOOKMARK_FRAMES`] into the song.
    pub bookmark_starts: &'a [u32],
    pub bookmarks: &'a [u8],
}

impl<'a> Timeline<'a> {
    /// For a song of which nothing is known.
    pub const NONE: Self =
        Self { length: 0, repeat: 0..u64::MAX, cues: &[], bookmark_starts: &[], bookmarks: &[] };

    /// Where a looping song is after `time`.
    #[must_use]
    pub fn wrap(&self, time: u64) -> u64 {
        match time.checked_sub(self.repeat.end) {
            Some(over) => self.repeat.start + over % (self.repeat.end - self.repeat.start),
            None => time,
        }
    }

    /// The last bookmark that is not after `time`, and its own time.
    #[must_use]
    pub fn bookmark_before(&self, time: u64) -> Option<(&'a [u8], u64)> {
        const APART: u64 = BOOKMARK_FRAMES as u64 * TIME_PER_FRAME as u64;
        let count = self.bookmark_starts.len().min((time / APART) as usize);
        let start = *self.bookmark_starts[..count].last()?;
        Some((&self.bookmarks[start as usize..], count as u64 * APART))
    }

    fn cues_before(&self, time: u64) -> usize {
        self.cues.partition_point(|cue| cue.time < time)
    }
}

/// How far a song has been played, and how far its cues have been read. All zeros is the start.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub time: u64,
    next_cue: usize,
    /// How often the song has gone round its loop since the reader of cues did.
    laps_ahead: u32,
}

impl Clock {
    pub const START: Self = Self { time: 0, next_cue: 0, laps_ahead: 0 };

    /// At `time`, with the cues before that left out.
    #[must_use]
    pub fn at(time: u64, timeline: &Timeline<'_>) -> Self {
        Self { time, next_cue: timeline.cues_before(time), laps_ahead: 0 }
    }

    /// Moves on, and round the loop if the song is `looping`.
    #[inline]
    pub fn advance(&mut self, time: u32, timeline: &Timeline<'_>, looping: bool) {
        self.time += u64::from(time);
        while self.time >= timeline.repeat.end && looping {
            self.time -= timeline.repeat.end - timeline.repeat.start;
            self.laps_ahead = self.laps_ahead.saturating_add(1);
        }
    }

    /// The oldest cue that has been played and not yet read.
    pub fn next_cue(&mut self, timeline: &Timeline<'_>) -> Option<u8> {
        if self.next_cue == timeline.cues.len() && self.laps_ahead > 0 {
            self.laps_ahead -= 1;
            self.next_cue = timeline.cues_before(timeline.repeat.start);
        }
        let cue = timeline.cues.get(self.next_cue)?;
        (self.laps_ahead > 0 || cue.time < self.time).then(|| {
            self.next_cue += 1;
            cue.value
        })
    }
}
