//! The `jukebox` example.

use vblank_host_tests::{Frame, Key, Picture, example, rgb};

use super::listen::{Tap, loudness, record, song};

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
