//! Songs from their files to what the console plays.

use proptest::prelude::*;

use super::modules::{CYCLE, Xm, patched, protracker};
use super::{assert_near, convert};
use crate::audio::module::Module;
use crate::audio::score::Trigger;
use crate::audio::{DEFAULT_RATE, MIXER_RATES, Music, Recording, tracker};

fn load(name: &str, file: &[u8]) -> Result<(Music, Vec<String>), String> {
    convert(name, file, |files, path| Music::load(files, path, DEFAULT_RATE))
}

fn music(file: &[u8]) -> Music {
    load("a.mod", file).unwrap().0
}

/// The pitch of the left side between two times, from where it rises through 0.
fn hertz(recording: &Recording, from: f64, to: f64) -> f64 {
    let rate = f64::from(recording.rate);
    let part = &recording.samples[(from * rate) as usize..(to * rate) as usize];
    let rises: Vec<_> =
        (1..part.len()).filter(|&at| part[at - 1][0] < 0 && part[at][0] >= 0).collect();
    (rises.len() - 1) as f64 * rate / (rises[rises.len() - 1] - rises[0]) as f64
}

/// Above the sample played at `base` levels a second.
fn cents(hertz: f64, base: f64) -> f64 {
    1200.0 * (hertz * CYCLE as f64 / base).log2()
}

#[test]
fn a_song_plays_in_tune_and_in_time_at_each_rate() {
    // Each row is half a second, and then a quarter.
    let song = "n48 F19,n55,n60 FFA,n41";
    let amiga = 3_546_895.0 / 428.0;
    for (file, base) in [(Xm::new(song).bytes(), 8363.0), (protracker(song, "M.K.", 4), amiga)] {
        for rate in MIXER_RATES {
            let recording = Recording::of_music(&music(&file), rate, None);
            assert!((1.5..1.52).contains(&recording.seconds()), "{}", recording.seconds());
            let rows = [(0.0, 0.499), (0.501, 0.999), (1.001, 1.249), (1.251, 1.499)];
            let heard = rows.map(|(from, to)| cents(hertz(&recording, from, to), base));
            assert_near(&heard, &[0.0, 700.0, 1200.0, -700.0], 5.0);
        }
    }
}

#[test]
fn a_song_loops_from_its_restart_point_and_keeps_time() {
    let file = Xm { restart: 1, ..Xm::new("n48 F19;n52,n55") }.bytes();
    let recording = Recording::of_music(&music(&file), 10_512, Some(1900));
    let starts = [0.0, 0.5, 1.0, 1.5, 2.0, 30.5, 31.0];
    let heard = starts.map(|from| cents(hertz(&recording, from + 0.002, from + 0.498), 8363.0));
    assert_near(&heard, &[0.0, 400.0, 700.0, 400.0, 700.0, 400.0, 700.0], 2.0);
}

#[test]
fn a_song_is_scaled_to_be_loud_without_clipping() {
    for song in ["n48 C04", "n48 C40|n48 C40|n55 C40|n60 C40|n64 C40|n36 C40,,,"] {
        let recording = Recording::of_music(&music(&Xm::new(song).bytes()), DEFAULT_RATE, None);
        let peak = recording.samples.as_flattened().iter().map(|level| level.unsigned_abs()).max();
        assert!(matches!(peak, Some(96..127)), "{peak:?}");
    }
}

#[test]
fn silent_channels_are_left_out_and_repeats_are_shared() {
    let bar = "n48 047|n36 A02|,n50 484||,n55 102|n43|C10,";
    let [short, long] = [4, 60].map(|bars| music(&Xm::new(&bar.repeat(bars)).bytes()));
    assert_eq!(short.tracks.len(), 2);
    assert!(long.ops.len() < 3 * short.ops.len(), "{} and {}", short.ops.len(), long.ops.len());
}

#[test]
fn every_kind_of_sample_gives_the_same_levels() {
    let levels = |sample_type, sides: &[&[f64]]| {
        let sides = sides.iter().map(|side| side.to_vec()).collect();
        music(&Xm { sample_type, sides, ..Xm::new("n48") }.bytes()).samples.remove(0)
    };
    let ramp: &[f64] = &[127.0, 40.0, -10.0, -100.0];
    let stereo: [&[f64]; 2] = [&[127.0, 80.0, 0.0, -90.0], &[127.0, 0.0, -20.0, -110.0]];
    for sample in [levels(0, &[ramp]), levels(0x10, &[ramp]), levels(0x30, &stereo)] {
        assert_eq!((sample.data, sample.loop_len), (vec![255, 168, 118, 28], 0));
    }
    let [forward, ping_pong] = [1, 2].map(|kind| levels(kind, &[ramp]));
    assert_eq!((forward.data, forward.loop_len), ([255, 168, 118, 28].repeat(128), 512));
    assert_eq!(ping_pong.data, [255, 168, 118, 28, 28, 118, 168, 255].repeat(64));
}

#[test]
fn a_mod_has_as_many_channels_as_its_signature_says() {
    for (signature, channels) in [("M!K!", 4), ("TDZ3", 3), ("6CHN", 6), ("OCTA", 8), ("32CH", 32)]
    {
        let file = protracker(&"n48|".repeat(channels), signature, channels);
        assert_eq!(music(&file).tracks.len(), channels);
    }
}

#[test]
fn an_unsupported_effect_is_named_once_with_its_place() {
    let (_, warnings) = load("a.xm", &Xm::new("n48,|Y21,Y33;E00,X91,Z7F,EF1").bytes()).unwrap();
    let expected = [
        "0, row 1, channel 2 has effect Y21 (panbrello)",
        "1, row 0, channel 1 has effect E00 (the Amiga's filter)",
        "1, row 1, channel 1 has effect X91 (one of ModPlug's extensions)",
        "1, row 2, channel 1 has effect Z7F (a MIDI macro)",
    ];
    assert_eq!(warnings, expected.map(|text| format!("a.xm, pattern {text}, which is ignored")));
}

#[test]
fn a_bad_song_is_refused_with_its_cause() {
    let (xm, amiga) = (Xm::new("n48").bytes(), protracker("n48", "M.K.", 4));
    let sample_header = xm.len() - CYCLE - 40;
    for (name, file, cause) in [
        ("a.xm", amiga.clone(), "does not begin with \"Extended Module\""),
        ("a.xm", patched(xm.clone(), 58, &[3]), "older than 1.04"),
        ("a.xm", patched(xm.clone(), 64, &[0]), "it has 0 orders, and may have 1 to 256"),
        ("a.xm", patched(xm.clone(), 68, &[200]), "it has 200 channels"),
        ("a.xm", patched(xm.clone(), 341, &[1, 4]), "pattern 0 has 1025 rows; the limit is 1024"),
        (
            "a.xm",
            patched(xm.clone(), sample_header + 17, &[0xAD]),
            "instrument 1 has a sample compressed",
        ),
        ("a.xm", Xm::new(&"n48|".repeat(33)).bytes(), "plays 33 channels; the limit is 32"),
        ("a.xm", Xm::new("n48 C00").bytes(), "plays no note that can be heard"),
        ("a.xm", Xm::new("n48 F1F|EEF,EEF|E6F,EEF||E6F").bytes(), "plays for over 90000 ticks"),
        ("a.mod", patched(patched(amiga.clone(), 45, &[99]), 1080, b"SCRM"), "has no signature"),
        ("a.mod", patched(amiga.clone(), 950, &[0]), "has an empty order list"),
        ("a.mod", amiga[..amiga.len() - 16].to_vec(), "is truncated: sample 1 lacks 16 bytes"),
    ] {
        let error = load(name, &file).unwrap_err();
        assert!(error.starts_with(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_song_that_is_cut_short_before_its_last_sample_is_refused() {
    for file in [Xm::new("n48;n50").bytes(), protracker("n48", "M.K.", 4)] {
        for len in 0..=file.len() - CYCLE {
            let error = Module::read("a.mod".as_ref(), &file[..len]).err().unwrap();
            assert!(error.to_string().contains("is truncated"), "{error}");
        }
    }
}

/// A few phrases of any cells, in any order, so that the packer finds calls within calls.
fn any_song() -> impl Strategy<Value = String> {
    let cell = (0..140, any::<u8>(), "[0-9AC-HKLPRTX]", any::<u8>()).prop_map(
        |(key, volume, effect, parameter)| {
            let note = if key < 96 { format!("n{key}") } else { String::new() };
            // A pattern loop may never end.
            let parameter = if effect == "E" && parameter >> 4 == 6 { 0 } else { parameter };
            format!("{note} v{volume:X} {effect}{parameter:02X}")
        },
    );
    let phrases = prop::collection::vec(prop::collection::vec(cell, 1..4), 4);
    (phrases, prop::collection::vec(0..4_usize, 1..30)).prop_map(|(phrases, order)| {
        let rows: Vec<_> = order.iter().map(|&phrase| phrases[phrase].join(",")).collect();
        format!("n48,{}", rows.join(","))
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_consoles_player_follows_the_tracker_tick_by_tick(song in any_song()) {
        use vblank_playback::{Player, Sample, Song, UNITY, Voice};

        // With a sample that stands still, the level shows the gain.
        let file = Xm { sides: vec![vec![127.0; 512]], ..Xm::new(&song) }.bytes();
        let path = "a.xm".as_ref();
        let module = Module::read(path, &file).unwrap();
        let score = tracker::play(&mut Default::default(), path, module, &Default::default()).unwrap();
        let Music { ops, tracks, samples, ticks, gain } = music(&file);
        let samples = [Sample { data: &samples[0].data, loop_len: samples[0].loop_len }];
        let song = Song { ops: &ops, tracks: &tracks, samples: &samples, ticks, gain };
        let (mut player, mut voices) = (Player::IDLE, [Voice::IDLE]);
        player.start(&song, true, &mut voices);

        let ticks = (0..score.seconds.len()).chain(score.loop_start..score.seconds.len());
        let (mut expected, mut playing) = (Vec::new(), false);
        for tick in ticks {
            let moment = score.channels[0][tick];
            playing = moment.trigger.map_or(playing, |it| it != Trigger::Stop);
            let level = moment.volume * (0.5 + moment.pan.abs() / 2.0).sqrt();
            expected.push((score.seconds[tick], if playing { f64::from(level) } else { 0.0 }));
        }
        let total: f64 = expected.iter().map(|tick| tick.0).sum();
        // The level at each 38th of a frame.
        let mut heard = Vec::new();
        let per_second = 38.0 * 16_777_216.0 / 280_896.0;
        while (heard.len() as f64) < total * per_second {
            player.frame(&mut voices, (38, 924), UNITY, |voices, part| {
                heard.extend(vec![f64::from(voices[0].level()); part.len() / 8]);
            });
        }
        let loudest = expected.iter().fold(0.0, |most, tick| tick.1.max(most));
        let scale = heard.iter().copied().fold(0.0, f64::max) / loudest;
        let mut time = 0.0;
        for (seconds, level) in expected {
            let heard = heard[((time + seconds / 2.0) * per_second) as usize];
            prop_assert!((heard - level * scale).abs() < 3.0, "{heard} at {time} s");
            time += seconds;
        }
    }

    #[test]
    fn a_damaged_song_never_panics(changes in prop::collection::vec((58..680_usize, any::<u8>()), 1..12)) {
        let mut file = Xm::new("n48 047,off|n60 484").envelope(0, &[[0, 64], [9, 3]], 7, [0, 0, 1]).bytes();
        for (at, byte) in changes {
            let at = at % file.len();
            file[at] = byte;
        }
        match load("a.xm", &file) {
            Ok((music, _)) => prop_assert_eq!(Recording::of_music(&music, 10_512, Some(20)).samples.len(), 3520),
            Err(error) => prop_assert!(error.starts_with("a.xm"), "{error}"),
        }
    }
}
