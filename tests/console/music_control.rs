//! Positions, seeking, speed, jingles and changes, for a tracker song and a recording alike.

use vblank::audio::__playback::timeline::{Cue, Timeline};
use vblank::prelude::*;

use crate::audio::{PARTS, frames_while, wait};

static SONG: Music = include_music!("benches/games/art/song.xm");
static SEEKABLE: Music = include_music!("benches/games/art/song.xm", seekable);
/// One second of a sine that peaks at 0.78, of which the last half repeats.
static RECORDING: Music = include_music!("tests/assets/sounds/8000hz.wav", loop_start = 0.5);
/// Ten frames, with cues at the start of the first and the sixth.
const SHORT: Music = {
    const FRAME: u64 = 1 << 16;
    const CUES: &[Cue] = &[Cue { time: 0, value: 1 }, Cue { time: 5 * FRAME, value: 2 }];
    const TIMES: Timeline<'_> =
        Timeline { length: 10 * FRAME, repeat: 0..10 * FRAME, cues: CUES, ..Timeline::NONE };
    Music::__tracked(&PARTS, &TIMES, 1)
};

/// Just after a VBlank, so that the next is the first to mix.
fn start(gba: &mut Gba) -> Mixer {
    wait(1);
    gba.start_mixer()
}

#[track_caller]
fn assert_at(mixer: &Mixer, millis: u32, frames: u32) {
    let expected = millis + (frames * 16_743 + 500) / 1000;
    let position = mixer.music_position().unwrap();
    assert!(position.abs_diff(expected) <= 1, "{position} for {expected}");
}

#[vblank::test]
fn the_position_follows_speed_pause_and_seek_and_goes_round_the_loop(mut gba: Gba) {
    let mut mixer = start(&mut gba);
    assert_eq!([SONG.length(), RECORDING.length()], [15_360, 1000]);
    for (music, loop_start) in [(SONG, 0), (SEEKABLE, 0), (RECORDING, 500)] {
        mixer.play_music(music);
        wait(4);
        assert_at(&mixer, 0, 4);
        mixer.set_music_speed(fixed!(2.5));
        wait(4);
        mixer.pause_music();
        wait(2);
        assert_at(&mixer, 0, 14);
        for millis in [777, 20, music.length() - 10] {
            mixer.seek_music(millis);
            assert_eq!(mixer.music_position(), Some(millis));
        }
        wait(1);
        mixer.resume_music();
        wait(2);
        assert_at(&mixer, loop_start + 7, 4);
        mixer.seek_music(music.length() + 100);
        assert_at(&mixer, loop_start + 100, 0);
        mixer.play_music(music.looping(false));
        mixer.seek_music(u32::MAX);
        assert_eq!((mixer.music_position(), mixer.current_music()), (None, None));
        wait(1);
    }
}

#[vblank::test]
fn tempo_moves_only_a_tracker_song_and_pitch_moves_neither(mut gba: Gba) {
    let mut mixer = start(&mut gba);
    for (music, frames) in [(SONG, 16), (RECORDING, 4)] {
        mixer.play_music(music);
        mixer.set_music_tempo(Fixed::MAX);
        mixer.set_music_pitch(Fixed::MIN);
        wait(4);
        assert_at(&mixer, 0, frames);
    }
}

#[vblank::test]
fn sounds_go_on_through_a_long_seek_which_bookmarks_make_short(mut gba: Gba) {
    let mut mixer = start(&mut gba);
    let [plain, seekable] = [SONG, SEEKABLE].map(|music| {
        mixer.play_music(music);
        wait(1);
        let clock = mixer.play(RECORDING_AS_SOUND).unwrap();
        mixer.seek_music(15_000);
        mixer.sample_position(clock).unwrap() / 304
    });
    assert!((4..20).contains(&plain) && seekable <= 2, "{plain} and {seekable} frames");
}

static RECORDING_AS_SOUND: Sound = include_sound!("tests/assets/sounds/8000hz.wav");

#[vblank::test]
fn a_song_waits_for_a_jingle_and_can_be_sought_meanwhile(mut gba: Gba) {
    let mut mixer = start(&mut gba);
    for (music, jingle, frames) in
        [(SONG, RECORDING, 60), (RECORDING, SHORT, 11), (SONG, SHORT, 11)]
    {
        mixer.play_music(music);
        wait(3);
        mixer.play_jingle(SONG);
        wait(2);
        mixer.play_jingle(jingle);
        assert!(mixer.current_music() == Some(music) && mixer.is_music_playing());
        assert_at(&mixer, 0, 3);
        mixer.seek_music(100);
        mixer.pause_music();
        wait(2);
        mixer.resume_music();
        assert_eq!(frames_while(|| mixer.is_jingle_playing()), frames);
        wait(2);
        assert_at(&mixer, 100, 2);
    }
    mixer.play_jingle(SHORT);
    mixer.stop_music();
    assert!(!mixer.is_jingle_playing() && !mixer.is_music_playing());
    mixer.play_jingle(SHORT);
    assert_eq!(frames_while(|| mixer.is_music_playing()), 11);
}

#[vblank::test]
fn a_change_fades_one_song_out_before_the_next_starts(mut gba: Gba) {
    let mut mixer = start(&mut gba);
    mixer.change_music(SHORT, 30);
    wait(1);
    assert_eq!(mixer.track_level(0), fixed!(0.5));
    mixer.change_music(RECORDING.volume(fixed!(0.5)), 4);
    assert_eq!(mixer.current_music(), Some(RECORDING));
    assert_ne!(RECORDING, SHORT);
    wait(2);
    assert_eq!(mixer.track_level(0), fixed!(0.25));
    wait(5);
    assert_at(&mixer, 0, 3);
    assert!((fixed!(0.3)..=fixed!(0.4)).contains(&mixer.track_level(0)));

    mixer.fade_out_music(6);
    assert_eq!(mixer.current_music(), None);
    assert_eq!(frames_while(|| mixer.is_music_playing()), 6);
}

#[vblank::test]
fn cues_wait_to_be_read_but_a_seek_passes_over_them(mut gba: Gba) {
    let mut mixer = start(&mut gba);
    let cues = |mixer: &mut Mixer| [(); 4].map(|()| mixer.next_cue().unwrap_or(0));
    mixer.play_music(SHORT);
    assert_eq!(cues(&mut mixer), [0; 4]);
    wait(11);
    assert_eq!(cues(&mut mixer), [1, 2, 1, 0]);
    mixer.seek_music(100);
    wait(5);
    assert_eq!(cues(&mut mixer), [1, 0, 0, 0]);
    mixer.play_music(SHORT.looping(false));
    wait(15);
    assert_eq!(cues(&mut mixer), [1, 2, 0, 0]);
}
