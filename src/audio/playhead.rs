//! One piece of music being played, of either kind. The song has a playhead, and a jingle another.

use vblank_playback::recorded::Stream;
use vblank_playback::timeline::{self, Clock};
use vblank_playback::{Player, TIME_PER_FRAME, Voice};

use super::engine::{Engine, Output};
use super::fade::Fade;
use super::music::Source;
use super::unpack::unpack;
use super::{Music, Rate};
use crate::math::Fixed;

/// Mixes a frame of the sounds and a playhead's music, at a volume in 256ths.
pub(super) type PlayFrame = fn(&mut Playhead, &mut Engine, Output, u32);

/// The frames of a song that a seek passes over in one step: about a tenth of a frame's work.
const SEEK_STEP: u32 = 8;

/// Unlike an `Option`'s, its layout lets a static that holds it start as zeros.
#[derive(Clone, Copy)]
#[repr(u8)]
enum State {
    Empty = 0,
    Playing(Music),
    /// It has played to its end, and its last cues can still be read.
    Ended(Music),
}

#[repr(C)] // Thumb code reaches the first fields in one instruction, so the large one goes last.
pub(super) struct Playhead {
    pub paused: bool,
    state: State,
    pub fade: Fade,
    clock: Clock,
    stream: Stream<'static>,
    player: Player<'static>,
}

impl Playhead {
    pub(super) const EMPTY: Self = Self {
        paused: false,
        state: State::Empty,
        fade: Fade::SILENT,
        clock: Clock::START,
        stream: Stream::IDLE,
        player: Player::IDLE,
    };

    /// Starts `music`, which will play on the first of `voices`.
    pub(super) fn start(&mut self, music: Music, voices: &mut [Voice<'static>]) {
        self.state = State::Playing(music);
        self.paused = false;
        self.fade = Fade::SILENT;
        self.fade.aim(music.volume, music.fade_in);
        self.clock = Clock::START;
        match music.source {
            Source::Tracked(song, _) => self.player.start(song, music.looping, voices),
            Source::Recorded(recorded) => self.stream = Stream::new(recorded, music.looping),
        }
    }

    #[inline]
    pub(super) fn stop(&mut self) {
        self.state = State::Empty;
    }

    /// What it has started, unless that has ended or been stopped.
    #[inline]
    pub(super) fn music(&self) -> Option<&Music> {
        if let State::Playing(music) = &self.state { Some(music) } else { None }
    }

    #[inline]
    pub(super) fn is_running(&self) -> bool {
        self.music().is_some() && !self.paused
    }

    /// Mixes a frame of the sounds, and of its music if that is running.
    #[inline(always)]
    pub(super) fn mix_frame(&mut self, engine: &mut Engine, output: Output) {
        match self.music() {
            Some(&Music { play_frame, .. }) if !self.paused => {
                let volume = self.fade.step();
                play_frame(self, engine, output, volume);
            }
            _ => engine.mix_sounds(output),
        }
    }

    fn end(&mut self) {
        if let State::Playing(music) = self.state {
            self.state = State::Ended(music);
        }
    }

    pub(super) fn set_tempo(&mut self, tempo: Fixed) {
        self.player.set_tempo(speed_in_range(tempo));
    }

    pub(super) fn set_pitch(&mut self, pitch: Fixed) {
        self.player.set_pitch(speed_in_range(pitch));
    }

    pub(super) fn set_speed(&mut self, speed: Fixed) {
        self.set_tempo(speed);
        self.set_pitch(speed);
        self.stream.speed = speed_in_range(speed);
    }

    /// In milliseconds.
    pub(super) fn position(&self) -> Option<u32> {
        Some(match self.music()?.source {
            Source::Tracked(..) => timeline::to_millis(self.clock.time),
            Source::Recorded(_) => self.stream.millis(),
        })
    }

    pub(super) fn next_cue(&mut self) -> Option<u8> {
        let (State::Playing(music) | State::Ended(music)) = self.state else { return None };
        let Source::Tracked(_, timeline) = music.source else { return None };
        self.clock.next_cue(timeline)
    }

    /// About how loud a track is, in 256ths. `voices` are those that it plays on.
    pub(super) fn level(&self, track: usize, voices: &[Voice<'static>]) -> u32 {
        match self.music().filter(|music| !self.paused && track < music.track_count()) {
            Some(Music { source: Source::Tracked(..), .. }) => voices[track].level(),
            Some(_) => self.stream.level(track) * self.fade.volume() / vblank_playback::UNITY,
            None => 0,
        }
    }

    /// Does a bounded part of the work of going to `millis`, and says whether it is there.
    ///
    /// A tracker song can only be played forwards. So this goes back to its start or to a bookmark
    /// if that is the shortest way, and then plays on unheard.
    pub(super) fn seek_step(
        &mut self,
        millis: u32,
        voices: &mut [Voice<'static>],
        rate: Rate,
    ) -> bool {
        let Some(&Music { source, looping, .. }) = self.music() else { return true };
        let Source::Tracked(song, timeline) = source else {
            self.stream.seek(millis);
            if !self.stream.is_playing() {
                self.end();
            }
            return true;
        };
        let time = timeline::from_millis(millis);
        if !looping && time >= timeline.length {
            self.stop();
            return true;
        }
        let target = timeline.wrap(time);
        let voices = &mut voices[..song.tracks.len()];
        let bookmark = timeline.bookmark_before(target);
        let nearest = bookmark.map_or(0, |(_, time)| time);
        let mut time = self.clock.time;
        if !(nearest..=target).contains(&time) {
            self.player.rewind(looping, voices);
            if let Some((bytes, _)) = bookmark {
                self.player.read_bookmark(bytes, voices);
            }
            time = nearest;
        }
        for _ in 0..SEEK_STEP {
            let passed = (target - time).min(TIME_PER_FRAME.into());
            if passed > 0 {
                self.player.pass(voices, (rate.blocks(), rate.cycles()), passed as u32);
            }
            time += passed;
        }
        self.clock = Clock::at(time, timeline);
        time == target
    }
}

fn speed_in_range(speed: Fixed) -> u32 {
    let (least, most) = Player::SPEEDS;
    speed.to_bits().clamp(least as i32, most as i32) as u32
}

pub(super) fn play_tracked(
    playhead: &mut Playhead,
    engine: &mut Engine,
    output: Output,
    volume: u32,
) {
    let Some(&Music { source: Source::Tracked(song, timeline), looping, .. }) = playhead.music()
    else {
        return;
    };
    let voices = &mut engine.voices[..engine.channel_count + song.tracks.len()];
    let timing = (output.rate.blocks(), output.rate.cycles());
    playhead.player.frame(voices, timing, volume, |voices, part| output.mix(voices, part));
    playhead.clock.advance(playhead.player.frame_time(), timeline, looping);
    if playhead.player.song().is_none() {
        playhead.end();
    }
}

pub(super) fn play_recorded(
    playhead: &mut Playhead,
    engine: &mut Engine,
    output: Output,
    volume: u32,
) {
    let timing = (output.rate.samples(), output.rate.cycles());
    playhead.stream.frame(timing, volume, unpack, |sides, part| {
        let voices = &mut engine.voices[..engine.channel_count + sides.len()];
        // SAFETY: the copies of these voices are stopped below, while their levels are still there.
        let sides = unsafe { core::mem::transmute::<&[Voice<'_>], &[Voice<'static>]>(sides) };
        voices[engine.channel_count..].copy_from_slice(sides);
        output.mix(voices, part);
        voices[engine.channel_count..].iter_mut().for_each(Voice::stop);
    });
    if !playhead.stream.is_playing() {
        playhead.end();
    }
}
