//! However long a handler or a lock takes, the sound and the picture go on as without it.

use vblank_host_tests::{Key, Picture};

use crate::raster::scenario;

/// The sound of 90 frames, in which every picture is checked, and how many long runs they had.
fn play(keys: Key) -> (Vec<[i16; 2]>, u32) {
    let mut gba = scenario("priorities::long_runs");
    gba.hold(keys);
    gba.run_until_log("playing", 20);
    for _ in 0..90 {
        gba.step();
        gba.picture().assert_matches(&Picture::from_fn(|_, y| y as u16));
    }
    (gba.take_audio(), gba.read_static("LONG_RUNS"))
}

#[test]
fn long_handlers_and_locks_make_no_click_and_no_late_write() {
    let (expected, _) = play(Key::NONE);
    assert!(expected.iter().any(|[left, _]| *left > 1000));
    for keys in [Key::A, Key::B, Key::L, Key::R] {
        let (heard, runs) = play(keys);
        assert!(runs >= 24, "{keys:?}: {runs}");
        // mGBA's resampling can move an edge by a sample, but a slip would last.
        let differs = |at: &usize| heard[*at][0].abs_diff(expected[*at][0]) > 1000;
        let end = heard.len().min(expected.len()) - 32;
        let slipped = (0..end).find(|&at| (at..at + 32).filter(differs).count() > 12);
        assert_eq!(slipped, None, "{keys:?}");
    }
}
