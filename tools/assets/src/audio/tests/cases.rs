//! Small songs in which trackers have a habit of their own. What is expected is what libopenmpt plays.

use super::{assert_near, case, convert};
use crate::audio::module::Module;
use crate::audio::score::{Moment, Score, Trigger};
use crate::audio::tracker;

const TICKS_PER_ROW: usize = 6;

fn play(name: &str) -> (Score, Vec<String>) {
    let play = |files: &mut _, path: &_| {
        tracker::play(files, path, Module::read(path, &case(name))?, &Default::default())
    };
    convert(name, &[], play).unwrap()
}

/// The first channel at the start of each of `rows`.
fn at_rows<const N: usize>(
    score: &Score,
    rows: [usize; N],
    figure: impl Fn(&Moment) -> f32,
) -> [f64; N] {
    rows.map(|row| figure(&score.channels[0][row * TICKS_PER_ROW]).into())
}

#[test]
fn each_song_has_its_length() {
    for (name, seconds) in [
        ("two_notes.it", 0.96),
        ("two_notes.s3m", 0.96),
        ("loop_and_break.mod", 1.92),
        ("loop_forever.xm", 1.44),
        ("delay_break.mod", 0.72),
        ("samples15.mod", 7.68),
    ] {
        let (score, warnings) = play(name);
        assert_eq!(warnings, [""; 0]);
        assert_near(&[score.seconds[..score.once].iter().sum()], &[seconds], 1e-6);
    }
}

#[test]
fn two_notes_are_an_octave_apart_in_an_it_and_an_s3m() {
    for name in ["two_notes.it", "two_notes.s3m"] {
        assert_near(&at_rows(&play(name).0, [0, 7], |it| it.hertz), &[8363.0, 16_726.0], 1.0);
    }
}

#[test]
fn small_values_of_a_mods_pan_are_seven_bits_or_cues() {
    assert_eq!(
        at_rows(&play("pan_7bit.mod").0, [0, 4, 8], |it| it.pan),
        [-1.0, 0.0, 127.0 / 128.0]
    );
    let (score, warnings) = play("sync_8xx.mod");
    assert_eq!(at_rows(&score, [0, 4], |it| it.pan), [-0.5; 2]);
    assert_eq!((&score.cues[..2], warnings.len()), (&[(0, 1), (4 * TICKS_PER_ROW, 2)][..], 0));
}

#[test]
fn a_fine_slide_acts_on_each_repeat_of_its_row() {
    assert_eq!(
        at_rows(&play("delay_fine.mod").0, [0, 1, 2, 8], |it| 64.0 * it.volume),
        [64.0, 56.0, 48.0, 16.0]
    );
}

#[test]
fn a_lone_sample_number_takes_over_where_a_long_loop_ends() {
    let score = play("swap_long.mod").0;
    let starts = score.channels[0][1..score.once]
        .iter()
        .zip(1..)
        .filter_map(|(it, tick)| Some((tick, it.trigger?)));
    // Twice round 2,048 levels at 8,287 Hz takes 24.7 ticks.
    assert!(starts.eq([(25, Trigger::Start { sample: 1, offset: 47 })]));
}

#[test]
fn e90_strikes_again_in_an_xm() {
    let moment = play("e90.xm").0.channels[0][4 * TICKS_PER_ROW];
    assert_eq!(moment.trigger, Some(Trigger::Start { sample: 0, offset: 0 }));
}

#[test]
fn a_last_sample_that_is_cut_short_plays_with_a_warning() {
    for name in ["short.mod", "short.xm"] {
        let (score, warnings) = play(name);
        assert!(score.samples[0].levels.len() > 2000);
        assert!(warnings.len() == 1 && warnings[0].contains("is cut short"), "{warnings:?}");
    }
}
