//! A piece of music in ROM, and how to play it.

use core::fmt;

use vblank_playback::recorded::Recorded;
use vblank_playback::timeline::{self, Timeline};
use vblank_playback::{MAX_TRACKS, Song};

use super::playhead::{self, PlayFrame};
use crate::math::Fixed;

/// A tracker song or a recording in ROM, with how to play it.
/// [`include_music!`](crate::include_music) makes one.
///
/// It is a small value: each method gives a changed copy, in a constant or at the call. Two are
/// equal if they are the same piece, however each is to be played.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static CAVE: Music = include_music!("examples/assets/water/still_water.xm");
///
/// fn enter_cave(mixer: &mut Mixer) {
///     if mixer.current_music() != Some(CAVE) {
///         mixer.change_music(CAVE.volume(fixed!(0.6)).fade_in(30), 60);
///     }
/// }
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Music {
    pub(super) source: Source,
    /// Only this refers to the player of its kind, so a ROM holds only the players that it needs.
    pub(super) play_frame: PlayFrame,
    /// A hash of the data. A constant can have many addresses, so those do not tell pieces apart.
    id: u32,
    pub(super) volume: Fixed,
    pub(super) fade_in: u16,
    pub(super) looping: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Tracked(&'static Song<'static>, &'static Timeline<'static>),
    Recorded(&'static Recorded<'static>),
}

impl Music {
    /// A song of which only the ops are known.
    #[doc(hidden)]
    pub const fn __new(song: &'static Song<'static>) -> Self {
        Self::__tracked(song, &Timeline::NONE, song.ticks)
    }

    /// For `include_music!`.
    #[doc(hidden)]
    pub const fn __tracked(
        song: &'static Song<'static>,
        timeline: &'static Timeline<'static>,
        id: u32,
    ) -> Self {
        assert!(song.tracks.len() <= MAX_TRACKS);
        Self::new(Source::Tracked(song, timeline), playhead::play_tracked, id)
    }

    /// For `include_music!`.
    #[doc(hidden)]
    pub const fn __recorded(recorded: &'static Recorded<'static>, id: u32) -> Self {
        assert!(matches!(recorded.sides.len(), 1 | 2));
        Self::new(Source::Recorded(recorded), playhead::play_recorded, id)
    }

    const fn new(source: Source, play_frame: PlayFrame, id: u32) -> Self {
        Self { source, play_frame, id, volume: Fixed::ONE, fade_in: 0, looping: true }
    }

    /// How loud, from 0 to 1, which is the default. Beyond either end counts as that end.
    pub const fn volume(self, volume: Fixed) -> Self {
        Self { volume, ..self }
    }

    /// Starts silent, and rises to its volume over `frames`.
    pub const fn fade_in(self, frames: u16) -> Self {
        Self { fade_in: frames, ..self }
    }

    /// Whether it goes on from the start of its loop at the end, which is the default.
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// How many channels it uses: a tracker's, or a recording's sides.
    #[must_use]
    pub const fn track_count(&self) -> usize {
        match self.source {
            Source::Tracked(song, _) => song.tracks.len(),
            Source::Recorded(recorded) => recorded.sides.len(),
        }
    }

    /// How long it takes once through at speed 1, in milliseconds.
    #[must_use]
    pub const fn length(&self) -> u32 {
        match self.source {
            Source::Tracked(_, timeline) => timeline::to_millis(timeline.length),
            Source::Recorded(recorded) => recorded.millis_at(recorded.whole.end),
        }
    }
}

impl PartialEq for Music {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Music {}

impl fmt::Debug for Music {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Music").field("track_count", &self.track_count()).finish_non_exhaustive()
    }
}
