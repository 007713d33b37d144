//! Songs.

use vblank_host_tests::{Key, example, scenario};

use super::listen::{Tap, loudness, song};

pub const FRAME: usize = 304;

/// Holds `key` for a frame. The next frame that is mixed is the first to show it.
pub fn press(tap: &mut Tap, key: Key) {
    tap.gba.hold(key);
    tap.run(1);
    tap.gba.hold(Key::NONE);
}

#[test]
fn a_song_pauses_resumes_fades_and_restarts() {
    let plain = song("water/still_water.xm", 100);
    let frames = |first: usize, count: usize| &plain[first * FRAME..][..count * FRAME];
    let mut tap = Tap::new(scenario("audio::music"), 18_157);
    tap.run(28);
    press(&mut tap, Key::A);
    assert!(tap.mixed == frames(0, 30));

    assert_eq!(loudness(tap.run(10)), 0.0);
    press(&mut tap, Key::B);
    assert!(tap.run(29) == frames(30, 29));

    press(&mut tap, Key::L);
    for step in 1..=25 {
        let share = loudness(tap.run(1)) / loudness(frames(59 + step, 1));
        let even = (1.0 - step as f64 / 20.0).max(0.0);
        assert!((share - even).abs() < 0.06, "{share} after {step} frames");
    }

    press(&mut tap, Key::START);
    assert!(tap.run(30) == frames(0, 30));
}

#[test]
fn the_water_keeps_its_song_whole_under_raster_effects_and_overrun() {
    let mut tap = Tap::new(example("water"), 18_157);
    tap.run(59);
    tap.gba.hold(Key::B);
    tap.run(60);
    tap.assert_plays(&song("water/still_water.xm", 120));
}
