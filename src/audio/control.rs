//! The mixer's methods for music: which piece plays, and what follows it.
//!
//! The song plays on the engine's voices that follow the sounds'. A jingle borrows those, and keeps
//! the song's aside until it is over. Both statics here are reached only together with the engine,
//! so its lock guards them too. They stand apart so that a game pays only for those that it uses.

use vblank_playback::{MAX_TRACKS, Voice};

use super::engine::{Engine, Output, lock};
use super::playhead::Playhead;
use super::{Mixer, Music, Rate};
use crate::math::Fixed;
use crate::rt::State;

/// The channels times the samples that take nearly a whole frame to mix.
const MOST_WORK: usize = 40 * Rate::HZ_31536.samples();

/// What happens once the song's fade is over.
#[derive(Clone, Copy)]
#[repr(u8)]
enum AfterFade {
    PlayOn = 0,
    Stop,
    Play(Music),
}

#[repr(C)] // Thumb code reaches the first fields in one instruction, so the large one goes last.
struct Song {
    /// Whether the game is part of the way through a seek, with the song unfit to be heard.
    seeking: bool,
    after_fade: AfterFade,
    /// The jingle that it is waiting for.
    jingle: Option<&'static mut Jingle>,
    playhead: Playhead,
}

struct Jingle {
    playhead: Playhead,
    song_voices: [Voice<'static>; MAX_TRACKS],
}

#[crate::ewram(zeroed)]
static SONG: State<Song> = State::new(Song {
    seeking: false,
    after_fade: AfterFade::PlayOn,
    jingle: None,
    playhead: Playhead::EMPTY,
});

#[crate::ewram(zeroed)]
static JINGLE: State<Jingle> =
    State::new(Jingle { playhead: Playhead::EMPTY, song_voices: [Voice::IDLE; MAX_TRACKS] });

impl Song {
    fn stop(&mut self) {
        self.jingle = None;
        self.after_fade = AfterFade::PlayOn;
        self.playhead.stop();
    }

    /// Starts `music`, beneath the jingle if there is one.
    fn start(&mut self, music: Music, engine: &mut Engine) {
        self.after_fade = AfterFade::PlayOn;
        let (playhead, voices) = self.with_voices(engine);
        playhead.start(music, voices);
    }

    fn with_voices<'a>(
        &'a mut self,
        engine: &'a mut Engine,
    ) -> (&'a mut Playhead, &'a mut [Voice<'static>]) {
        match &mut self.jingle {
            Some(jingle) => (&mut self.playhead, &mut jingle.song_voices),
            None => (&mut self.playhead, engine.music_voices()),
        }
    }

    /// The jingle's playhead if there is one, and otherwise the song's.
    fn heard(&self) -> &Playhead {
        self.jingle.as_ref().map_or(&self.playhead, |jingle| &jingle.playhead)
    }

    fn set_paused(&mut self, paused: bool) {
        self.playhead.paused = paused;
        if let Some(jingle) = &mut self.jingle {
            jingle.playhead.paused = paused;
        }
    }

    /// Fades to silence and then does `after`, or does that at once if the song cannot be heard.
    fn fade_out(&mut self, frames: u16, after: AfterFade, engine: &mut Engine) {
        self.after_fade = after;
        self.playhead.fade.aim(Fixed::ZERO, frames);
        if frames == 0 || !self.playhead.is_running() || self.jingle.is_some() {
            self.finish_fade(engine);
        }
    }

    #[inline(never)]
    fn finish_fade(&mut self, engine: &mut Engine) {
        match core::mem::replace(&mut self.after_fade, AfterFade::PlayOn) {
            AfterFade::PlayOn => {}
            AfterFade::Stop => self.playhead.stop(),
            AfterFade::Play(music) => self.start(music, engine),
        }
    }
}

fn mix_song(engine: &mut Engine, output: Output) {
    // SAFETY: the engine is locked.
    let song = unsafe { SONG.get() };
    if song.seeking {
        return engine.mix_sounds(output);
    }
    song.playhead.mix_frame(engine, output);
    if !matches!(song.after_fade, AfterFade::PlayOn)
        && (song.playhead.fade.is_over() || song.playhead.music().is_none())
    {
        song.finish_fade(engine);
    }
}

fn mix_jingle(engine: &mut Engine, output: Output) {
    // SAFETY: the engine is locked.
    let song = unsafe { SONG.get() };
    let Some(jingle) = &mut song.jingle else {
        engine.with_music = Some(mix_song);
        return mix_song(engine, output);
    };
    jingle.playhead.mix_frame(engine, output);
    if jingle.playhead.music().is_none() {
        let count = song.playhead.music().map_or(0, Music::track_count);
        engine.music_voices()[..count].copy_from_slice(&jingle.song_voices[..count]);
        song.jingle = None;
    }
}

/// Music. One piece is heard at a time, on channels of its own, so a sound never takes a note from
/// it. Times are in milliseconds at speed 1.
impl Mixer {
    /// Starts `music` from its beginning, in place of any other and of any jingle.
    ///
    /// # Panics
    ///
    /// At 31,536 Hz, if its tracks and the channels for sounds come to over 40. Mixing them all
    /// would leave the game no time.
    #[track_caller]
    pub fn play_music(&mut self, music: Music) {
        self.check_room_for(&music);
        self.with_song(|song, engine| {
            song.stop();
            song.start(music, engine);
        });
    }

    /// Fades the song out over `frames`, and then starts `music`.
    ///
    /// If no song can be heard it starts at once, or after the jingle if one is playing.
    ///
    /// # Panics
    ///
    /// As [`play_music`](Self::play_music) does.
    #[track_caller]
    pub fn change_music(&mut self, music: Music, frames: u16) {
        self.check_room_for(&music);
        self.with_song(|song, engine| song.fade_out(frames, AfterFade::Play(music), engine));
    }

    /// Plays `jingle` once while the song waits, and then the song goes on from where it was.
    ///
    /// It takes the place of a jingle that is playing. Pausing and stopping the music act on it too,
    /// and the other methods act on the song that is waiting.
    ///
    /// # Panics
    ///
    /// As [`play_music`](Self::play_music) does.
    #[track_caller]
    pub fn play_jingle(&mut self, jingle: Music) {
        self.check_room_for(&jingle);
        self.with_song(|song, engine| {
            let state = song.jingle.take().unwrap_or_else(|| {
                // SAFETY: the engine is locked, and the song holds no reference to this.
                let state = unsafe { JINGLE.get() };
                let count = song.playhead.music().map_or(0, Music::track_count);
                state.song_voices[..count].copy_from_slice(&engine.music_voices()[..count]);
                state
            });
            state.playhead.start(jingle.looping(false), engine.music_voices());
            song.jingle = Some(state);
            // A song that was on its way out does not come back for the rest of its fade.
            song.finish_fade(engine);
            engine.with_music = Some(mix_jingle);
        });
    }

    /// Ends the song, and any jingle.
    pub fn stop_music(&mut self) {
        self.with_song(|song, _| song.stop());
    }

    /// Fades the song out over `frames`, and then ends it.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// fn game_over(mixer: &mut Mixer) {
    ///     // An octave down, and gone in two seconds.
    ///     mixer.set_music_pitch(fixed!(0.5));
    ///     mixer.fade_out_music(120);
    /// }
    /// ```
    pub fn fade_out_music(&mut self, frames: u16) {
        self.with_song(|song, engine| song.fade_out(frames, AfterFade::Stop, engine));
    }

    /// Holds the song, and any fade or jingle, where it is. Sounds go on.
    pub fn pause_music(&mut self) {
        self.with_song(|song, _| song.set_paused(true));
    }

    /// Goes on from [`pause_music`](Self::pause_music).
    pub fn resume_music(&mut self) {
        self.with_song(|song, _| song.set_paused(false));
    }

    /// Moves the song's [volume](Music::volume) evenly to `volume` over `frames`, or at once with 0.
    /// At volume 0 it plays on unheard.
    ///
    /// During a [change](Self::change_music) it sets the next song's volume, and it calls off a
    /// [`fade_out_music`](Self::fade_out_music).
    pub fn fade_music(&mut self, volume: Fixed, frames: u16) {
        self.with_song(|song, _| match &mut song.after_fade {
            AfterFade::Play(next) => next.volume = volume,
            after => {
                *after = AfterFade::PlayOn;
                song.playhead.fade.aim(volume, frames);
            }
        });
    }

    /// Plays the song faster and higher, as a tape would: 2 is twice as fast and an octave up.
    ///
    /// It is held between 1/16 and 4. Each song starts at 1.
    pub fn set_music_speed(&mut self, speed: Fixed) {
        self.with_song(|song, _| song.playhead.set_speed(speed));
    }

    /// As [`set_music_speed`](Self::set_music_speed), but leaves the pitch. Only a tracker song
    /// can: a recording plays on as it was.
    pub fn set_music_tempo(&mut self, tempo: Fixed) {
        self.with_song(|song, _| song.playhead.set_tempo(tempo));
    }

    /// As [`set_music_speed`](Self::set_music_speed), but leaves the tempo. Only a tracker song
    /// can: a recording plays on as it was.
    pub fn set_music_pitch(&mut self, pitch: Fixed) {
        self.with_song(|song, _| song.playhead.set_pitch(pitch));
    }

    /// Goes on from `millis` into the song, with the notes that are held there. Past the end, a
    /// looping song is as far round its loop, and any other ends.
    ///
    /// In a recording it takes no time. A tracker song is played up to there unheard, which can take
    /// many frames unless it was included as `seekable`. Sounds go on meanwhile.
    pub fn seek_music(&mut self, millis: u32) {
        // In steps, since nothing is mixed while the game has the lock.
        while self.with_song(|song, engine| {
            let (playhead, voices) = song.with_voices(engine);
            song.seeking = !playhead.seek_step(millis, voices, self.rate);
            song.seeking
        }) {}
    }

    /// How far the song has come, going back with its loop. It is `None` once the song has ended.
    ///
    /// A sound that is played now starts just there in the song. The mixer works ahead, so that is
    /// heard two frames, or 33 ms, after the VBlank at which the last commit returned.
    #[must_use]
    pub fn music_position(&self) -> Option<u32> {
        self.with_song(|song, _| song.playhead.position())
    }

    /// The oldest cue that the song has passed and that this has not yet given. None is lost by
    /// asking late, but for those that a seek passes over.
    ///
    /// A cue is a number that the composer has put in a tracker song, for the game to act on.
    pub fn next_cue(&mut self) -> Option<u8> {
        self.with_song(|song, _| song.playhead.next_cue())
    }

    /// The song, also while it is paused or waits for a jingle. During a
    /// [change](Self::change_music) it is the next one, and while it fades out for good, `None`.
    #[must_use]
    pub fn current_music(&self) -> Option<Music> {
        self.with_song(|song, _| match song.after_fade {
            AfterFade::PlayOn => song.playhead.music().copied(),
            AfterFade::Stop => None,
            AfterFade::Play(next) => Some(next),
        })
    }

    /// Whether a song or a jingle has started, and has not ended or been stopped or paused.
    #[must_use]
    pub fn is_music_playing(&self) -> bool {
        self.with_song(|song, _| song.heard().is_running())
    }

    /// Whether a jingle has started, and has not ended or been stopped.
    #[must_use]
    pub fn is_jingle_playing(&self) -> bool {
        self.with_song(|song, _| song.jingle.is_some())
    }

    /// About how loud one of the [tracks](Music::track_count) of the song or the jingle is now, from
    /// 0 to 1, for a meter. It is 0 for a track that is not there.
    #[must_use]
    pub fn track_level(&self, track: usize) -> Fixed {
        let level = self.with_song(|song, engine| song.heard().level(track, engine.music_voices()));
        Fixed::from_bits(level as i32)
    }

    #[track_caller]
    fn check_room_for(&self, music: &Music) {
        let channels = lock(self, |engine| engine.channel_count) + music.track_count();
        let fits = channels * self.rate.samples() <= MOST_WORK;
        assert!(fits, "at 31536 Hz, a song's tracks and the channels for sounds may come to 40");
    }

    #[inline]
    fn with_song<R>(&self, f: impl FnOnce(&mut Song, &mut Engine) -> R) -> R {
        lock(self, |engine| {
            // SAFETY: the engine is locked.
            let song = unsafe { SONG.get() };
            if engine.with_music.is_none() {
                // Whatever it holds was an earlier mixer's.
                song.stop();
                engine.with_music = Some(mix_song);
            }
            f(song, engine)
        })
    }
}
