//! A song's options, its times and cues, and the player's tempo, pitch and bookmarks.

use vblank_playback::timeline::{BOOKMARK_FRAMES, Clock, Timeline, from_millis, to_millis};
use vblank_playback::{Player, TIME_PER_FRAME, UNITY, Voice, mix};

use super::modules::Xm;
use super::{assert_near, case, convert};
use crate::audio::{DEFAULT_RATE, Music, MusicOptions, Piece, Recording, Timing};

/// Blocks in a frame, and cycles in a sample.
const TIMING: (u32, u32) = (38, 924);

fn load(file: &[u8], options: MusicOptions) -> Result<(Piece, Vec<String>), String> {
    convert("a.xm", file, |files, path| Piece::load(files, path, &options))
}

fn song(file: &[u8], options: MusicOptions) -> (Music, Timing) {
    let Piece::Tracked(music, timing) = load(file, options).unwrap().0 else { panic!("no song") };
    (music, timing)
}

fn heard(file: &[u8], options: MusicOptions) -> Vec<[i8; 2]> {
    Recording::of_music(&song(file, options).0, DEFAULT_RATE, None).samples
}

fn timeline(timing: &Timing) -> Timeline<'_> {
    let Timing { length, repeat, cues, bookmark_starts, bookmarks } = timing;
    Timeline { length: *length, repeat: repeat.clone(), cues, bookmark_starts, bookmarks }
}

/// Plays so many `frames`, or to the end.
fn play<'a>(player: &mut Player<'a>, voices: &mut [Voice<'a>], frames: usize) -> Vec<[i8; 2]> {
    let mut output = Vec::new();
    while player.song().is_some() && output.len() < frames * 304 {
        let mut frame = [[0; 2]; 304];
        player.frame(voices, TIMING, UNITY, |voices, part| mix(voices, &mut frame[part]));
        output.extend(frame);
    }
    output
}

/// From how often the left side rises through 0.
fn hertz(samples: &[[i8; 2]]) -> f64 {
    let rises = samples.windows(2).filter(|pair| pair[0][0] < 0 && pair[1][0] >= 0).count();
    rises as f64 * f64::from(DEFAULT_RATE) / samples.len() as f64
}

fn decibels(samples: &[[i8; 2]]) -> f64 {
    let power: f64 = samples.iter().map(|pair| f64::from(pair[0]).powi(2)).sum();
    10.0 * (power / samples.len() as f64).log10()
}

#[test]
fn keep_level_keeps_a_quiet_song_quiet() {
    let apart = |options: MusicOptions| {
        let level = |name| decibels(&heard(&case(name), options.clone()));
        level("level_loud.xm") - level("level_quiet.xm")
    };
    let kept = MusicOptions { keep_level: true, ..Default::default() };
    assert_near(&[apart(MusicOptions::default()), apart(kept)], &[0.0, 18.06], 0.5);
}

#[test]
fn gain_scales_a_song_and_clipping_is_warned_of_with_a_gain_that_ends_it() {
    let file = Xm::new(&["n48 v50"; 8].join("|")).bytes();
    let with = |gain| MusicOptions { keep_level: true, gain, ..Default::default() };
    let (_, warnings) = load(&file, with(1.0)).unwrap();
    let advised = warnings[0].split(['=', '`']).nth(2).unwrap().trim().parse().unwrap();
    assert!(warnings[0].contains("is clipped") && load(&file, with(advised)).unwrap().1.is_empty());
    let level = |gain| decibels(&heard(&file, with(gain)));
    assert_near(&[level(advised) - level(advised / 2.0)], &[6.02], 0.4);
}

#[test]
fn a_song_starts_at_any_order_and_misfit_options_are_refused() {
    let file = case("two_tunes.xm");
    let from = |order| MusicOptions { order: Some(order), ..Default::default() };
    assert_near(&[0, 1].map(|order| hertz(&heard(&file, from(order)))), &[261.0, 523.0], 12.0);
    for (options, cause) in [
        (from(2), "a.xm has no order 2: choose one from 0 to 1"),
        (MusicOptions { mono: true, ..Default::default() }, "which has no `mono`"),
        (MusicOptions { gain: f32::NAN, ..Default::default() }, "cannot have a gain of NaN"),
    ] {
        assert!(load(&file, options).unwrap_err().contains(cause), "{cause}");
    }
}

#[test]
fn cues_come_on_their_rows_each_time_round_however_late_they_are_read() {
    // A row lasts 120 ms, and the second pattern repeats.
    let file = Xm { restart: 1, ..Xm::new("n48 EF1,;EF2,,EF3|EF4") }.bytes();
    let (_, timing) = song(&file, MusicOptions::default());
    let timeline = timeline(&timing);
    let times = [timing.length, timing.repeat.start, timing.repeat.end];
    assert_eq!(times.map(to_millis), [600, 240, 600]);

    let [mut prompt, mut late] = [Clock::START; 2];
    let mut seen = Vec::new();
    for frame in 0..60 {
        prompt.advance(TIME_PER_FRAME, &timeline, true);
        late.advance(TIME_PER_FRAME, &timeline, true);
        seen.extend(std::iter::from_fn(|| prompt.next_cue(&timeline)).map(|value| (frame, value)));
    }
    let expected = [(0, 1), (2, 2), (4, 3), (4, 4), (5, 2), (7, 3), (7, 4), (8, 2)];
    assert_eq!(
        seen,
        expected.map(|(row, value)| ((f64::from(row) * 0.12 * 59.7275) as i32, value))
    );
    assert!(std::iter::from_fn(|| late.next_cue(&timeline)).eq(expected.map(|cue| cue.1)));
    assert_eq!(prompt.time, timeline.wrap(60 * u64::from(TIME_PER_FRAME)));
    assert!([0, 1, 999, 1_800_000].iter().all(|&millis| to_millis(from_millis(millis)) == millis));
}

#[test]
fn tempo_and_pitch_change_apart() {
    let (music, _) = song(&Xm::new("n48,,,,,,,").bytes(), MusicOptions::default());
    music.with_song(|song| {
        for (tempo, pitch) in [(1.0, 1.0), (2.0, 1.0), (0.75, 0.5), (1.0, 4.0)] {
            let (mut player, mut voices) = (Player::IDLE, [Voice::IDLE]);
            player.start(song, false, &mut voices);
            player.set_tempo((tempo * 256.0) as u32);
            player.set_pitch((pitch * 256.0) as u32);
            let mut output = play(&mut player, &mut voices, 200);
            output.truncate(output.iter().rposition(|&pair| pair != [0; 2]).unwrap());
            let seconds = output.len() as f64 / f64::from(DEFAULT_RATE);
            let shares = [0.96 / tempo / seconds, hertz(&output) / (8363.0 / 16.0) / pitch];
            assert_near(&shares, &[1.0; 2], 0.006);
        }
    });
}

#[test]
fn passing_over_a_song_or_reading_a_bookmark_leads_to_what_playing_it_does() {
    let bar = "n48 448|n55 v30,|A02,n50 102|,E92|off,n53|n60 820,037|,|k58 308,|";
    let file =
        Xm::new(&[bar, "n41 F70|,n43,F7D", bar, bar, "n45|n52 F05", bar, bar].join(";")).bytes();
    let (music, timing) = song(&file, MusicOptions { seekable: true, ..Default::default() });
    assert_eq!(timing.bookmark_starts.len(), 2);
    music.with_song(|song| {
        let start = || {
            let (mut player, mut voices) = (Player::IDLE, [Voice::IDLE; 2]);
            player.start(song, false, &mut voices);
            (player, voices)
        };
        let (mut player, mut voices) = start();
        let whole = play(&mut player, &mut voices, 999);
        for frames in [1, BOOKMARK_FRAMES, 2 * BOOKMARK_FRAMES + 7] {
            let time = u64::from(frames * TIME_PER_FRAME);
            for bookmark in [None, timeline(&timing).bookmark_before(time)] {
                let (mut player, mut voices) = start();
                bookmark.inspect(|(bytes, _)| player.read_bookmark(bytes, &mut voices));
                for _ in (bookmark.map_or(0, |mark| mark.1)..time).step_by(TIME_PER_FRAME as usize)
                {
                    player.pass(&mut voices, TIMING, TIME_PER_FRAME);
                }
                assert!(play(&mut player, &mut voices, 999) == whole[frames as usize * 304..]);
            }
        }
    });
}
