//! A tracker song in time: what the console needs to tell its position, give its cues and seek.

use std::ops::Range;

use vblank_playback::timeline::{BOOKMARK_FRAMES, Cue};
use vblank_playback::{BLOCK, CYCLES_PER_FRAME, Player, TIME_PER_FRAME, Voice};

use super::score::Score;
use super::{MIXER_RATES, Music};

const FRAMES_PER_SECOND: f64 = (1 << 24) as f64 / CYCLES_PER_FRAME as f64;

/// A tick's length as the player counts it.
pub(super) fn tick_time(seconds: f64) -> u32 {
    (seconds * FRAMES_PER_SECOND * f64::from(TIME_PER_FRAME)).round() as u32
}

/// A song's times as they lie in ROM, in units of which a frame has [`TIME_PER_FRAME`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// Once through.
    pub length: u64,
    /// What a looping song repeats.
    pub repeat: Range<u64>,
    /// The composer's marks for the game, in order.
    pub cues: Vec<Cue>,
    /// Where each bookmark begins in `bookmarks`.
    pub bookmark_starts: Vec<u32>,
    /// The player's state every few seconds, if the song is to be seekable.
    pub bookmarks: Vec<u8>,
}

impl Timing {
    pub(super) fn of(score: &Score) -> Self {
        let mut times = vec![0];
        for &seconds in &score.seconds {
            times.push(times[times.len() - 1] + u64::from(tick_time(seconds)));
        }
        let length = times[score.once];
        let loop_time = times[score.seconds.len()] - times[score.loop_start];
        // The score holds the loop a second time, and the game is to see that as the first again.
        let is_second_time = score.loop_start == score.once && loop_time <= length;
        let end = if is_second_time { length } else { times[score.seconds.len()] };
        let cues = score.cues.iter().map(|&(tick, value)| Cue { time: times[tick], value });
        Self {
            length,
            repeat: end - loop_time..end,
            cues: cues.filter(|cue| cue.time < end).collect(),
            bookmark_starts: Vec::new(),
            bookmarks: Vec::new(),
        }
    }

    /// Plays `music` as the mixer's rate nearest to `rate` would, and notes its state on the way.
    pub(super) fn add_bookmarks(&mut self, music: &Music, rate: u32) {
        let rate = MIXER_RATES.into_iter().min_by_key(|known| known.abs_diff(rate)).unwrap_or(rate);
        let cycles = (1 << 24) / rate;
        let blocks = CYCLES_PER_FRAME / cycles / BLOCK as u32;
        music.with_song(|song| {
            let mut player = Player::IDLE;
            let mut voices = vec![Voice::IDLE; song.tracks.len()];
            let mut ticks = 0;
            player.start(song, true, &mut voices);
            for _ in 0..self.repeat.end / u64::from(BOOKMARK_FRAMES * TIME_PER_FRAME) {
                for _ in 0..BOOKMARK_FRAMES {
                    ticks += player.pass(&mut voices, (blocks, cycles), TIME_PER_FRAME);
                }
                self.bookmark_starts.push(self.bookmarks.len() as u32);
                player.write_bookmark(ticks, &voices, &mut self.bookmarks);
            }
        });
    }

    /// What the cues and bookmarks take.
    pub(super) fn rom_bytes(&self) -> usize {
        size_of_val(&self.cues[..]) + size_of_val(&self.bookmark_starts[..]) + self.bookmarks.len()
    }
}
