//! What the mixer and the PSG say of themselves.

use vblank::audio::__playback::{Sample, Song};
use vblank::audio::Rate;
use vblank::audio::psg::{Duty, Envelope, Texture, Tone, WaveVolume, Waveform};
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt};

/// Ten frames at half of full scale.
pub const BEEP: Sound = Sound::mono(&[192; 3040], 18_157);
/// Ten frames at the same level: start, pitch, volume 127, wait 9 ticks, and jump back.
pub const PARTS: Song<'static> = Song {
    ops: &[0xF3, 0, 0xF2, 0, 40, 127, 0xC8, 0xFA, 7, 0, 0],
    tracks: &[0],
    samples: &[Sample { data: &[192; 200], loop_len: 200 }],
    ticks: 10,
    gain: 516,
};
const SONG: Music = Music::__new(&PARTS);
const WIDEST_SONG: Music = Music::__new(&Song { tracks: &[0; 32], ..PARTS });

pub fn wait(frames: u32) {
    (0..frames).for_each(|_| irq::wait(Interrupt::VBlank));
}

/// How many VBlanks pass while `condition` holds.
pub fn frames_while(mut condition: impl FnMut() -> bool) -> usize {
    core::iter::from_fn(|| condition().then(|| wait(1))).count()
}

#[vblank::test]
fn a_sound_lasts_its_length_at_its_speed(gba: Gba) {
    wait(1);
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let beep = mixer.play(BEEP).unwrap();
    assert_eq!(mixer.level(beep), fixed!(0.5));
    mixer.set_volume(beep, fixed!(0.5));
    assert_eq!(mixer.level(beep), fixed!(0.25));
    assert_eq!(frames_while(|| mixer.is_playing(beep)), 10);

    let quick = mixer.play(BEEP).unwrap();
    mixer.set_speed(quick, fixed!(2));
    mixer.stop(beep);
    assert_eq!(frames_while(|| mixer.is_playing(quick)), 5);
}

#[vblank::test]
fn sounds_share_their_channels_by_priority_and_leave_the_music_alone(gba: Gba) {
    let mut mixer = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_10512, 2);
    mixer.play_music(SONG);
    let [first, second, third] = [2, 1, 1].map(|rank| mixer.play(BEEP.priority(rank)).unwrap());
    assert_eq!([first, second, third].map(|beep| mixer.is_playing(beep)), [true, false, true]);
    assert_eq!(mixer.play(BEEP), None);
    mixer.stop_sounds();
    wait(3);
    assert!(!mixer.is_playing(first));
    assert_eq!([0, 1].map(|track| mixer.track_level(track)), [fixed!(0.5), Fixed::ZERO]);
}

#[vblank::test]
fn a_song_loops_unless_told_not_to(gba: Gba) {
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    mixer.play_music(SONG.fade_in(40));
    wait(50);
    assert_eq!(mixer.track_level(0), fixed!(0.5));
    mixer.stop_music();
    assert!(!mixer.is_music_playing());

    mixer.play_music(SONG.looping(false).fade_in(8));
    wait(4);
    assert_eq!(mixer.track_level(0), fixed!(0.25));
    // The end is found where an eleventh tick would be.
    assert_eq!(frames_while(|| mixer.is_music_playing()), 7);
}

#[vblank::test]
fn a_new_mixer_has_nothing_of_the_last(gba: Gba) {
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let beep = mixer.play(BEEP.looping(true)).unwrap();
    mixer.play_music(SONG);
    wait(3);
    let (dma1, dma2, timer0) = mixer.release();
    let mut mixer = Mixer::start_with(dma1, dma2, timer0, Rate::HZ_31536, 32);
    mixer.play(BEEP).unwrap();
    wait(3);
    assert!(!mixer.is_playing(beep) && !mixer.is_music_playing());
}

#[vblank::test]
#[should_panic(expected = "at most 32 channels")]
fn too_many_channels_are_refused(gba: Gba) {
    let _ = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_10512, 33);
}

#[vblank::test]
fn the_most_channels_leave_the_game_some_of_each_frame(gba: Gba) {
    let (mut display, mut parts) = (gba.display, (gba.dma1, gba.dma2, gba.timer0));
    for (rate, channels) in [(Rate::HZ_18157, 32), (Rate::HZ_31536, 8)] {
        let mut mixer = Mixer::start_with(parts.0, parts.1, parts.2, rate, channels);
        for _ in 0..channels {
            mixer.play(BEEP.looping(true).speed(fixed!(2)));
        }
        mixer.play_music(WIDEST_SONG);
        display.commit();
        let missed = display.missed_frames();
        (0..12).for_each(|_| display.commit());
        assert_eq!(display.missed_frames(), missed);
        parts = mixer.release();
    }
}

#[vblank::test(frames = 200)]
fn sounds_that_take_over_a_frame_to_mix_do_not_stop_the_game(gba: Gba) {
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    // A loop costs cycles each time round.
    let whine = BEEP.loop_points(0..1).speed(fixed!(32));
    let sounds = [(); 4].map(|()| mixer.play(whine).unwrap());
    wait(4);
    // VBlank now finds the game in the mixer, and leaves the mix to it.
    assert!((0..4000).all(|_| mixer.is_playing(sounds[0])));
    mixer.stop_sounds();
    wait(3);
    let beep = mixer.play(BEEP).unwrap();
    assert_eq!(frames_while(|| mixer.is_playing(beep)), 10);
}

#[vblank::test]
#[should_panic(expected = "may come to 40")]
fn more_than_a_frame_can_mix_are_refused(gba: Gba) {
    Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_31536, 9).play_music(WIDEST_SONG);
}

#[vblank::test]
fn each_psg_channel_plays_for_its_length_or_until_stopped(gba: Gba) {
    let (mut psg, envelope) = (gba.psg, Envelope::steady(8));
    macro_rules! check {
        ($channel:ident, $($settings:expr),*) => {
            wait(1);
            psg.$channel.play(Tone::new(440).length(32), $($settings),*);
            psg.$channel.set_hertz(880);
            // An eighth of a second is 7.5 frames.
            assert_eq!(frames_while(|| psg.$channel.is_playing()), 8);
            psg.$channel.play(Tone::new(440), $($settings),*);
            wait(20);
            assert!(psg.$channel.is_playing());
            psg.$channel.stop();
            assert!(!psg.$channel.is_playing());
        };
    }
    check!(square1, Duty::Half, envelope);
    check!(square2, Duty::Eighth, envelope);
    check!(wave, &Waveform::TRIANGLE, WaveVolume::Half);
    check!(noise, Texture::Buzz, envelope);
}
