//! What each effect and envelope does on each tick, by the rules of ProTracker and FastTracker 2.

use super::modules::{Xm, protracker};
use super::{assert_near, convert, sine};
use crate::audio::module::Module;
use crate::audio::score::{Moment, Score, Trigger};
use crate::audio::tracker;

fn score(file: &[u8]) -> Score {
    let play = |files: &mut _, path: &_| {
        tracker::play(files, path, Module::read(path, file)?, &Default::default())
    };
    let (score, warnings) = convert("a.mod", file, play).unwrap();
    assert_eq!(warnings, [""; 0]);
    score
}

/// One figure for each tick of the first channel.
fn ticks<T>(file: &[u8], figure: impl Fn(&Moment) -> T) -> Vec<T> {
    let score = score(file);
    score.channels[0][..score.once].iter().map(figure).collect()
}

fn xm(song: &str) -> Vec<u8> {
    Xm::new(song).bytes()
}

fn amiga(song: &str) -> Vec<u8> {
    protracker(song, "M.K.", 4)
}

pub fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().filter(|&word| word != "|").map(|word| word.parse().unwrap()).collect()
}

/// Above C-4.
fn sixty_fourths(moment: &Moment) -> f64 {
    768.0 * (f64::from(moment.hertz) / 8363.0).log2()
}

fn period(moment: &Moment) -> f64 {
    3_546_895.0 / f64::from(moment.hertz)
}

fn volume(moment: &Moment) -> f64 {
    64.0 * f64::from(moment.volume)
}

fn pan(moment: &Moment) -> f64 {
    128.0 * f64::from(moment.pan)
}

#[track_caller]
fn check(file: &[u8], figure: fn(&Moment) -> f64, expected: &str) {
    assert_near(&ticks(file, figure), &numbers(expected), 0.51);
}

#[test]
fn pitch_effects_in_an_xm() {
    for (song, expected) in [
        ("n48 047", "0 448 256 0 448 256"),
        ("n48 102,100", "0 8 16 24 32 40 | 40 48 56 64 72 80"),
        ("n48 202,200", "0 -8 -16 -24 -32 -40 | -40 -48 -56 -64 -72 -80"),
        ("n48 F02,k49 307,300,500", "0 0 | 0 28 | 28 56 | 56 64"),
        ("n48 F02,k47 vF1,vF0", "0 0 | 0 -64 | -64 -64"),
        ("n48 E31,k52 309,300", "0 0 0 0 0 0 | 0 64 64 128 128 192 | 192 192 256 256 256 256"),
        ("n48 F01,E13,E10,E21,X15,X22", "0 12 24 20 25 23"),
        ("n48 F01,n48 E54,n48 E5C", "0 -32 32"),
        ("n48 484,400,", "0 0 -23 -32 -23 0 | 0 23 32 23 0 -23 | 0 0 0 0 0 0"),
        ("n48 vA8,vB4", "0 0 0 0 0 0 | 0 0 -23 -32 -23 0"),
        ("n48 E41,484", "0 0 0 0 0 0 | 0 0 -8 -16 -24 32"),
        ("n48 E42,484", "0 0 0 0 0 0 | 0 -32 -32 -32 -32 32"),
        ("n48,n50 ED2", "0 0 0 0 0 0 | 0 0 128 128 128 128"),
    ] {
        println!("{song}");
        check(&xm(song), sixty_fourths, expected);
    }
}

#[test]
fn pitch_effects_in_a_mod() {
    for (song, expected) in [
        ("n48 0C0", "428 214 428 428 214 428"),
        ("n48 102,100", "428 426 424 422 420 418 | 418 418 418 418 418 418"),
        ("n37 210", "808 824 840 856 856 856"),
        ("n70 104", "120 116 113 113 113 113"),
        ("n48,k49 30A", "428 428 428 428 428 428 | 428 418 408 404 404 404"),
        ("n48 E31,k60 30A", "428 428 428 428 428 428 | 428 404 404 381 381 360"),
        ("n48 484,600", "428 428 434 436 434 428 | 428 422 420 422 428 434"),
        ("n48 F01,E13,E25,n48 E54", "428 425 430 416"),
    ] {
        println!("{song}");
        check(&amiga(song), period, expected);
    }
}

#[test]
fn an_xm_without_linear_pitch_slides_its_period() {
    let file = Xm { linear: false, ..Xm::new("n48 110") }.bytes();
    let expected = [428, 412, 396, 380, 364, 348].map(|period| 8363.0 * 428.0 / f64::from(period));
    assert_near(&ticks(&file, |moment| moment.hertz.into()), &expected, 0.1);
}

#[test]
fn volume_effects_in_both() {
    for (song, expected) in [
        ("n48 F01,C40,C70,C00,i", "32 64 64 0 32"),
        ("n48 A08,A20", "32 24 16 8 0 0 | 0 2 4 6 8 10"),
        ("n48 F03,501,610", "32 32 32 | 32 31 30 | 30 31 32"),
        ("n48 F01,EA8,EB3", "32 40 37"),
        ("n48 784", "32 32 43 48 43 32"),
        ("n48 EC3", "32 32 32 0 0 0"),
    ] {
        println!("{song}");
        check(&xm(song), volume, expected);
        check(&amiga(song), volume, expected);
    }
    check(&amiga("n48 F02,A04,A00"), volume, "32 32 | 32 28 | 28 28");
}

#[test]
fn volume_effects_in_an_xm() {
    for (song, expected) in [
        ("n48 F02,A04,A00,EA1,EA0", "32 32 | 32 28 | 28 24 | 25 25 | 26 26"),
        ("n48 v50 F02,v64,v72,v88,v91", "64 64 | 64 60 | 60 62 | 54 54 | 55 55"),
        ("n48 F02,G20,H08,H00,H40", "32 32 | 16 16 | 16 12 | 12 8 | 8 10"),
        ("n48 K02", "32 32 0 0 0 0"),
        ("n48 F01,off", "32 0"),
        ("n48 T10,T00", "32 32 32 0 32 32 | 32 0 32 32 0 32"),
        ("n48 R32", "32 28 28 24 24 20"),
    ] {
        println!("{song}");
        check(&xm(song), volume, expected);
    }
}

#[test]
fn panning() {
    let song = "n48 F02,840,P04,P00,P20,vCC,vD1,vE3";
    check(&xm(song), pan, "0 0 | -64 -64 | -64 -68 | -68 -72 | -72 -70 | 64 64 | 64 63 | 63 66");
    check(&amiga("n48 F01,E80,E8F"), pan, "-64 -128 127");
    let pans = score(&amiga("")).channels.iter().map(|ticks| pan(&ticks[0])).collect::<Vec<_>>();
    assert_eq!(pans, [-64.0, 64.0, 64.0, -64.0]);
}

#[test]
fn offsets_retriggers_and_delays_start_the_sample() {
    let starts = |song| {
        let file = Xm { sides: vec![vec![9.0; 1000]], ..Xm::new(song) }.bytes();
        let triggers = (0..).zip(ticks(&file, |moment| moment.trigger));
        let start = |(tick, trigger)| match trigger? {
            Trigger::Start { offset, .. } => Some((tick, Some(offset))),
            Trigger::Stop => Some((tick, None)),
        };
        triggers.filter_map(start).collect::<Vec<_>>()
    };
    assert_eq!(starts("n48 902,n48 900,n48 904"), [(0, Some(512)), (6, Some(512)), (12, None)]);
    assert_eq!(starts("n48 E92"), [0, 2, 4].map(|tick| (tick, Some(0))));
    assert_eq!(starts("n48 ED4,n48 ED6,n50 301"), [(4, Some(0))]);
}

#[test]
fn envelopes_sustain_loop_and_fade() {
    const POINTS: [[u16; 2]; 4] = [[0, 64], [2, 32], [4, 48], [7, 0]];
    for (song, flags, marks, expected) in [
        ("n48 C40,", 0, [0; 3], "64 64 64 64 64 64 | 64 64 64 64 64 64"),
        ("n48 C40,", 1, [0; 3], "64 48 32 40 48 32 | 16 0 0 0 0 0"),
        ("n48 C40,off", 3, [1, 0, 0], "64 48 32 32 32 32 | 32 40 48 32 16 0"),
        ("n48 C40,off", 5, [0, 1, 2], "64 48 32 40 32 40 | 32 40 32 40 32 40"),
        ("n48 C40,off", 7, [2, 1, 2], "64 48 32 40 32 40 | 32 40 48 32 16 0"),
        ("n48 C40,L03", 1, [0; 3], "64 48 32 40 48 32 | 40 48 32 16 0 0"),
        ("n48,i", 1, [0; 3], "32 24 16 20 24 16 | 32 24 16 20 24 16"),
    ] {
        println!("{song}, flags {flags}");
        check(&Xm::new(song).envelope(0, &POINTS, flags, marks).bytes(), volume, expected);
    }
    let fading = Xm::new("n48,off").envelope(0, &[[0, 64]], 1, [0; 3]).with(239, &[0, 0x20]);
    check(&fading.bytes(), volume, "32 32 32 32 32 32 | 24 16 8 0 0 0");
    check(&Xm::new("n48").envelope(1, &POINTS, 1, [0; 3]).bytes(), pan, "128 64 0 32 64 0");
}

#[test]
fn an_instruments_vibrato_sweeps_in() {
    let file = Xm::new("n48,").with(235, &[0, 8, 12, 32]).bytes();
    let depth = |tick: f64| 12.0 * (tick / 8.0).min(1.0) * sine(tick / 8.0);
    let expected: Vec<f64> = (1..=12).map(|tick| depth(tick.into())).collect();
    assert_near(&ticks(&file, sixty_fourths), &expected, 0.1);
}

#[test]
fn jumps_breaks_loops_and_delays_steer_the_song() {
    for (song, expected) in [
        ("n48 F01,n49 D01,n50;n51,n52", "0 1 4"),
        ("n48 F01,n49 B02;n50;n51", "0 1 3"),
        ("n48 F01,n49 E60,n50 E62,n51", "0 1 2 1 2 1 2 3"),
        ("n48 F01,n49 EE2,n50", "0 1 1 1 2"),
        ("n48 F01,n49 F03,n50 F00", "0 1 1 1 2 2 2"),
    ] {
        let semitones = ticks(&xm(song), |moment| sixty_fourths(moment) / 64.0);
        assert_near(&semitones, &numbers(expected), 0.01);
    }
    assert_eq!(score(&xm("F01,FFA,F32")).seconds[..3], [0.02, 0.01, 0.05]);
}
