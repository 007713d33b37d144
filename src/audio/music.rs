//! Songs, and the mixer's methods for them.

use core::fmt;

use vblank_playback::{MAX_TRACKS, Player, Song, Voice};

use super::channels::unit;
use super::engine::{Engine, Output, lock};
use super::{Mixer, Rate};
use crate::math::Fixed;
use crate::rt::State;

/// The channels times the samples that take nearly a whole frame to mix.
const MOST_WORK: usize = 40 * Rate::HZ_31536.samples();

/// A song in ROM, with how to play it. [`include_music!`](crate::include_music) makes one.
///
/// It is a small value: each method gives a changed copy, in a constant or at the call.
#[derive(Clone, Copy)]
#[must_use]
pub struct Music {
    song: &'static Song<'static>,
    volume: Fixed,
    fade_in: u16,
    looping: bool,
}

impl Music {
    /// For `include_music!`.
    #[doc(hidden)]
    pub const fn __new(song: &'static Song<'static>) -> Self {
        assert!(song.tracks.len() <= MAX_TRACKS);
        Self { song, volume: Fixed::ONE, fade_in: 0, looping: true }
    }

    /// How loud, from 0 to 1, which is the default. Beyond either end counts as that end.
    pub const fn volume(self, volume: Fixed) -> Self {
        Self { volume, ..self }
    }

    /// Starts silent, and rises to its volume over `frames`.
    pub const fn fade_in(self, frames: u16) -> Self {
        Self { fade_in: frames, ..self }
    }

    /// Whether it goes on from its restart point at the end, which is the default.
    pub const fn looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// How many of the tracker's channels it uses.
    #[must_use]
    pub const fn track_count(&self) -> usize {
        self.song.tracks.len()
    }
}

impl fmt::Debug for Music {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Music").field("track_count", &self.track_count()).finish_non_exhaustive()
    }
}

/// A volume on its way to another, in 256ths with 16 more bits of fraction.
struct Fade {
    target: i32,
    per_frame: i32,
    frames_left: u16,
}

impl Fade {
    fn now(&self) -> i32 {
        self.target - self.per_frame * i32::from(self.frames_left)
    }

    fn aim(&mut self, volume: Fixed, frames: u16) {
        let target = (unit(volume) << 16) as i32;
        let per_frame = (target - self.now()).checked_div(frames.into()).unwrap_or(0);
        *self = Self { target, per_frame, frames_left: frames };
    }

    /// The volume for the next frame, in 256ths.
    #[inline]
    fn step(&mut self) -> u32 {
        self.frames_left = self.frames_left.saturating_sub(1);
        (self.now() >> 16) as u32
    }
}

struct Deck {
    paused: bool,
    fade: Fade,
    player: Player<'static>,
}

/// Apart from the engine, so that a game without music has no room taken for it.
#[crate::ewram(zeroed)]
static DECK: State<Deck> = State::new(Deck {
    paused: false,
    fade: Fade { target: 0, per_frame: 0, frames_left: 0 },
    player: Player::IDLE,
});

fn mix_frame(engine: &mut Engine, output: Output) {
    // SAFETY: whoever has the engine has the deck.
    let deck = unsafe { DECK.get() };
    match deck.player.song() {
        Some(song) if !deck.paused => {
            let voices = &mut engine.voices[..engine.channel_count + song.tracks.len()];
            let timing = (output.rate.blocks(), output.rate.cycles());
            let mix = |voices: &mut [Voice<'static>], part| output.mix(voices, part);
            deck.player.frame(voices, timing, deck.fade.step(), mix);
        }
        _ => engine.mix_sounds(output),
    }
}

/// Music. One song plays at a time, on channels of its own, so a sound never takes a note from it.
impl Mixer {
    /// Starts `music` from its beginning, in place of any other.
    ///
    /// # Panics
    ///
    /// At 31,536 Hz, if its tracks and the channels for sounds come to over 40. Mixing them all
    /// would leave the game no time.
    #[track_caller]
    pub fn play_music(&mut self, music: Music) {
        let channels = lock(self, |engine| engine.channel_count) + music.track_count();
        let fits = channels * self.rate.samples() <= MOST_WORK;
        assert!(fits, "at 31536 Hz, a song's tracks and the channels for sounds may come to 40");
        self.with_deck(|engine, deck| {
            let voices = &mut engine.voices[engine.channel_count..];
            deck.player.start(music.song, music.looping, voices);
            deck.paused = false;
            deck.fade.aim(Fixed::ZERO, 0);
            deck.fade.aim(music.volume, music.fade_in);
            engine.with_music = Some(mix_frame);
        });
    }

    /// Ends the song.
    pub fn stop_music(&mut self) {
        self.with_deck(|_, deck| deck.player.stop());
    }

    /// Holds the song, and any fade, where it is. Sounds go on.
    pub fn pause_music(&mut self) {
        self.with_deck(|_, deck| deck.paused = true);
    }

    /// Goes on from [`pause_music`](Self::pause_music).
    pub fn resume_music(&mut self) {
        self.with_deck(|_, deck| deck.paused = false);
    }

    /// Moves the song's [volume](Music::volume) evenly to `volume` over `frames`, or at once with 0.
    /// At volume 0 it plays on unheard.
    pub fn fade_music(&mut self, volume: Fixed, frames: u16) {
        self.with_deck(|_, deck| deck.fade.aim(volume, frames));
    }

    /// Whether a song has started, and has not ended or been stopped or paused.
    #[must_use]
    pub fn is_music_playing(&self) -> bool {
        self.with_deck(|engine, deck| deck.tracks_playing(engine).is_some())
    }

    /// About how loud one of the song's [tracks](Music::track_count) is now, from 0 to 1, for a
    /// meter. It is 0 for a track that is not there.
    #[must_use]
    pub fn track_level(&self, track: usize) -> Fixed {
        self.with_deck(|engine, deck| {
            let voice = deck.tracks_playing(engine).and_then(|voices| voices.get(track));
            Fixed::from_bits(voice.map_or(0, Voice::level) as i32)
        })
    }

    #[inline]
    fn with_deck<R>(&self, f: impl FnOnce(&mut Engine, &mut Deck) -> R) -> R {
        // SAFETY: whoever has the engine has the deck.
        lock(self, |engine| f(engine, unsafe { DECK.get() }))
    }
}

impl Deck {
    fn tracks_playing<'a>(&self, engine: &'a Engine) -> Option<&'a [Voice<'static>]> {
        // Without `with_music`, the song was an earlier mixer's.
        let song = self.player.song().filter(|_| !self.paused && engine.with_music.is_some())?;
        engine.voices.get(engine.channel_count..engine.channel_count + song.tracks.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_fade_is_even_and_ends_on_its_target(from in 0..=256, to in 0..=256, frames in 1..2000_u16) {
            let mut fade = Fade { target: from << 16, per_frame: 0, frames_left: 0 };
            fade.aim(Fixed::from_bits(to), frames);
            for frame in 1..=frames {
                let even = f64::from(from) + f64::from((to - from) * i32::from(frame)) / f64::from(frames);
                prop_assert!((f64::from(fade.step()) - even).abs() <= 1.04);
            }
            prop_assert_eq!(fade.step(), to as u32);
        }
    }
}
