//! The `jukebox` example.

use vblank_assets::audio::{MusicOptions, Piece, Recording};
use vblank_host_tests::{Frame, Key, Picture, example, rgb};
use vblank_playback::recorded::{Stream, unpack};
use vblank_playback::{UNITY, mix};

use super::listen::{Tap, loudness, piece, record, song};
use super::music::{FRAME, press};

#[test]
fn the_song_plays_exactly_and_does_not_falter_when_frames_overrun() {
    let mut tap = Tap::new(example("jukebox"), 18_157);
    tap.run(59);
    tap.gba.hold(Key::SELECT);
    tap.run(3);
    let mut pictures: Vec<Picture> = Vec::new();
    for _ in 0..117 {
        tap.run(1);
        pictures.push(tap.gba.picture());
    }
    pictures.dedup();
    assert!((20..=58).contains(&pictures.len()), "{} pictures in 117 frames", pictures.len());
    tap.gba.hold(Key::NONE);
    tap.run(60);
    tap.assert_plays(&song("jukebox/neon_scanline.xm", 240));
}

/// Presses Start, and runs to the end of the fade.
fn change_piece(tap: &mut Tap) {
    press(tap, Key::START);
    tap.run(20);
}

#[test]
fn the_it_song_waits_for_the_jingle_and_goes_on_exactly_while_frames_overrun() {
    let name = "jukebox/glass_harbour.it";
    let expected = song(name, 90);
    let mut options = MusicOptions::default();
    options.order = Some(7);
    let jingle = Recording::of_piece(&piece(name, &options), 18_157, None).samples;

    let mut tap = Tap::new(example("jukebox"), 18_157);
    tap.run(20);
    change_piece(&mut tap);
    let start = tap.mixed.len();
    tap.run(29);
    press(&mut tap, Key::DOWN);
    assert!(tap.mixed[start..] == expected[..30 * FRAME]);
    tap.gba.hold(Key::SELECT);
    assert!(tap.run(jingle.len() / FRAME) == jingle);
    assert!(tap.run(60) == &expected[30 * FRAME..]);
}

#[test]
fn the_recording_plays_exactly_through_seeks_its_loop_and_another_speed() {
    let Piece::Recorded(recorded) = piece("jukebox/night_ferry.wav", &MusicOptions::default())
    else {
        panic!("no recording")
    };
    let mut tap = Tap::new(example("jukebox"), 18_157);
    tap.run(20);
    change_piece(&mut tap);
    change_piece(&mut tap);
    recorded.with_recorded(|recorded| {
        let mut stream = Stream::new(recorded, true);
        let steps =
            [(Key::NONE, 2), (Key::RIGHT, 2), (Key::RIGHT, 2), (Key::UP, 250), (Key::LEFT, 20)];
        for (key, frames) in steps {
            // The keys of one frame act on the mix that follows it.
            for frame in 0..frames {
                let mut expected = [[0; 2]; FRAME];
                stream.frame((FRAME, 924), UNITY, unpack, |voices, part| {
                    mix(voices, &mut expected[part])
                });
                tap.gba.hold(if frame == 0 { key } else { Key::NONE });
                assert!(tap.run(1) == expected, "frame {frame} after {key:?}");
                match key {
                    _ if frame > 0 => {}
                    Key::RIGHT => stream.seek(stream.millis() + 5000),
                    Key::LEFT => stream.seek(stream.millis() - 5000),
                    Key::UP => stream.speed = 320,
                    _ => {}
                }
            }
        }
        assert!(stream.millis() < 1000, "it has gone round the loop, and then back 5 s");
    });
}

#[test]
fn each_key_adds_its_effect_to_the_song() {
    let play = |key| {
        let mut gba = example("jukebox");
        gba.run(30);
        gba.press(key);
        (record(&mut gba, 6), gba.picture(), record(&mut gba, 70))
    };
    let (song, picture, later) = play(Key::NONE);
    let added = |with: &[[i16; 2]], without: &[[i16; 2]]| {
        let pairs = with.iter().zip(without);
        let change = pairs.map(|(a, b)| [0, 1].map(|side| f64::from(a[side]) - f64::from(b[side])));
        loudness(&change.collect::<Vec<_>>())
    };
    // The sounds have the outermost meters.
    for (key, meter) in [(Key::A, Some(220)), (Key::B, Some(16)), (Key::L, None), (Key::R, None)] {
        let (sound, shown, after) = play(key);
        assert!(added(&sound, &song) > 500.0, "{key:?} is not heard");
        assert!(added(&after[36_000..], &later[36_000..]) < 50.0, "{key:?} does not end");
        let risen = [16, 220].into_iter().find(|&x| shown.pixel(x, 121) != picture.pixel(x, 121));
        assert_eq!(risen, meter);
    }
}

#[test]
fn every_track_moves_its_meter_and_no_frame_is_missed() {
    let mut gba = example("jukebox");
    gba.run(30);
    let mut seen = [const { Vec::new() }; 8];
    for _ in 0..100 {
        gba.press(Key::A | Key::B | Key::L | Key::R);
        assert!(gba.run(14).worst_busy() < Frame::CYCLES / 2);
        let picture = gba.picture();
        for (track, heights) in seen.iter_mut().enumerate() {
            let is_peak_mark = |&y: &usize| picture.pixel(50 + 20 * track, y) == rgb(31, 31, 31);
            heights.push((80..132).find(is_peak_mark).unwrap());
        }
    }
    for (track, heights) in seen.iter().enumerate() {
        assert!(heights.iter().min() < heights.iter().max(), "track {track}: {heights:?}");
    }
}
