//! IT and S3M files, by the rules of Impulse Tracker and Scream Tracker.
//!
//! A song is text: rows end at `,` and channels at `|`. A cell has any of a key with instrument 1
//! (`n60`), a key alone (`k60`), `off`, `cut`, `fade`, the volume column (`v64`) and an effect (`D04`).

use proptest::prelude::*;

use super::effects::numbers;
use super::modules::patched;
use super::{assert_near, case, convert};
use crate::audio::module::Module;
use crate::audio::score::{Moment, Score, Trigger};
use crate::audio::{DEFAULT_RATE, Music, MusicOptions, Recording, tracker};

const LEVELS: u32 = 4000;
const HERTZ: u32 = 8000;

/// An IT of three ticks a row, with one instrument and one sample that loops, at volume 32.
struct It {
    song: String,
    flags: u8,
    instrument: Vec<u8>,
    sample: Vec<u8>,
}

fn it(song: &str) -> It {
    let keyboard: Vec<u8> = (0..120).flat_map(|key| [key, 1]).collect();
    let instrument = patched(patched(vec![0; 554], 24, &[128, 160]), 64, &keyboard);
    let sample = patched(patched(vec![0; 80], 17, &[64, 0x11, 32]), 46, &[1]);
    let sample = patched(sample, 48, &[LEVELS, 0, LEVELS, HERTZ].map(u32::to_le_bytes).concat());
    It { song: song.into(), flags: 0x0D, instrument, sample }
}

impl It {
    /// Sets bytes of the instrument.
    fn with(self, at: usize, bytes: &[u8]) -> Self {
        Self { instrument: patched(self.instrument, at, bytes), ..self }
    }

    /// `head` is the flags, and the points at which the loop and the sustain loop begin and end.
    fn envelope(self, which: usize, head: [u8; 5], points: &[(u8, i8)]) -> Self {
        let points = points.iter().flat_map(|&(tick, value)| [value as u8, tick, 0]);
        let bytes: Vec<u8> = head[1..].iter().copied().chain(points).collect();
        let at = 304 + 82 * which;
        self.with(at, &[head[0], (bytes.len() as u8 - 4) / 3]).with(at + 2, &bytes)
    }

    fn bytes(&self) -> Vec<u8> {
        let mut data = Vec::new();
        for row in self.song.split(',') {
            for (cell, channel) in row.split('|').zip(1..) {
                data.push(0x80 | channel);
                data.extend(packed_cell(cell));
            }
            data.push(0);
        }
        let sizes =
            [data.len(), self.song.split(',').count(), 0, 0].map(|n| (n as u16).to_le_bytes());
        let pattern = [sizes.concat(), data].concat();
        let counts =
            [1, 0, 1, 0, 1, 0, 1, 0, 0x14, 2, 0x14, 2, self.flags, 0, 0, 0, 128, 48, 3, 125];
        let header = patched(patched(vec![0; 64], 0, b"IMPM"), 32, &counts);
        let [instrument_at, sample_at, pattern_at] = [205, 205 + 554, 205 + 554 + 80_u32];
        let sample =
            patched(self.sample.clone(), 72, &(pattern_at + pattern.len() as u32).to_le_bytes());
        let pointers = [instrument_at, sample_at, pattern_at].map(u32::to_le_bytes).concat();
        let channels = [[32; 64], [64; 64]].concat();
        let levels = vec![100; LEVELS as usize];
        [header, channels, vec![0], pointers, self.instrument.clone(), sample, pattern, levels]
            .concat()
    }

    fn play(&self) -> (Score, Vec<String>) {
        let play = |files: &mut _, path: &_| {
            tracker::play(files, path, Module::read(path, &self.bytes())?, &Default::default())
        };
        convert("a.it", &[], play).unwrap()
    }

    /// Checks one figure for each tick of a voice.
    #[track_caller]
    fn has(&self, voice: usize, figure: fn(&Moment) -> f64, expected: &str) {
        let (score, warnings) = self.play();
        assert_eq!(warnings, [""; 0]);
        let figures: Vec<_> = score.channels[voice][..score.once].iter().map(figure).collect();
        assert_near(&figures, &numbers(expected), 0.51);
    }
}

/// A mask and its fields.
fn packed_cell(text: &str) -> Vec<u8> {
    let mut fields: [Vec<u8>; 4] = Default::default();
    for word in text.split_whitespace() {
        let (letter, digits) = word.split_at(1);
        let number = |radix| u8::from_str_radix(digits, radix).unwrap();
        match letter {
            "n" => [fields[0], fields[1]] = [vec![number(10)], vec![1]],
            "k" => fields[0] = vec![number(10)],
            "o" => fields[0] = vec![255],
            "c" => fields[0] = vec![254],
            "f" => fields[0] = vec![200],
            "v" => fields[2] = vec![number(10)],
            _ => fields[3] = vec![letter.as_bytes()[0] - b'@', number(16)],
        }
    }
    let mask = fields.iter().rfold(0, |mask, field| mask << 1 | u8::from(!field.is_empty()));
    [vec![mask], fields.concat()].concat()
}

fn volume(moment: &Moment) -> f64 {
    64.0 * f64::from(moment.volume)
}

/// In 64ths of a semitone above key 60.
fn pitch(moment: &Moment) -> f64 {
    768.0 * (f64::from(moment.hertz) / f64::from(HERTZ)).log2()
}

/// From -32 to 32.
fn pan(moment: &Moment) -> f64 {
    32.0 * f64::from(moment.pan)
}

/// Where the sample starts, or -1.
fn start(moment: &Moment) -> f64 {
    if let Some(Trigger::Start { offset, .. }) = moment.trigger { offset.into() } else { -1.0 }
}

#[test]
fn volume_effects() {
    for (song, expected) in [
        ("n60 D04,D00,D20,DF4,D8F", "32 28 24 | 24 20 16 | 16 18 20 | 16 16 16 | 24 24 24"),
        ("n60 v64 D0F,D24", "49 34 19 | 19 19 19"),
        ("n60 v68,v78,v87,v95", "35 35 35 | 32 32 32 | 32 34 36 | 36 34 32"),
        ("n60 M20,N08,V40,W80", "16 16 16 | 16 12 8 | 4 4 4 | 4 4.5 5"),
        ("n60 I21,I00", "32 32 0 | 32 32 0"),
        ("n60 SC2,n60 v10 SD1,cut", "32 32 0 | 0 10 10 | 0 0 0"),
        ("n60 Q22,Q00", "32 32 30 | 30 28 28"),
        ("n60 DF2|SE1,|S61", "30 30 30 | 28 28 28 | 28 28 28 28"),
    ] {
        it(song).has(0, volume, expected);
    }
}

#[test]
fn pitch_effects() {
    for (song, expected) in [
        ("n60 F02,E00,FF3,EE5", "0 8 16 | 16 8 0 | 12 12 12 | 7 7 7"),
        ("n60,n61 G06,G00,k60 v195", "0 0 0 | 0 24 48 | 48 64 64 | 64 48 32"),
        ("n60 J47,J00", "0 256 448 | 0 256 448"),
        ("n60 H88,U00", "22.6 32 22.6 | 0 -22.6 -32"),
    ] {
        it(song).has(0, pitch, expected);
    }
    It { flags: 0x1D, ..it("n60 H88") }.has(0, pitch, "0 -45.3 -64");
    // Without linear slides, 4 × 16 comes off a period of 1,789.7.
    It { flags: 0x05, ..it("n60 FFF,FF1") }.has(0, pitch, "37.8 37.8 37.8 | 40.3 40.3 40.3");
}

#[test]
fn pan_effects_and_offsets() {
    it("n60 X40,P04,v192,S80").has(0, pan, "-16 -16 -16 | -16 -12 -8 | 32 32 32 | -32 -32 -32");
    it("n60,n68").with(22, &[8, 60]).with(25, &[16]).has(0, pan, "-16 -16 -16 | -8 -8 -8");
    it("n60 O02,k60 O00,k60 O20").has(0, start, "512 -1 -1 | 512 -1 -1 | 0 -1 -1");
}

#[test]
fn envelopes_sustain_release_and_fade() {
    let points = [(0, 64), (2, 32), (6, 16)];
    let held = it("n60 v64,,off,,").envelope(0, [5, 0, 0, 1, 1], &points).with(20, &[0, 1]);
    held.has(0, volume, "64 48 32 | 32 32 32 | 32 28 24 | 20 16 12 | 8 4 0");
    it("n60,fade").with(20, &[0, 1]).has(0, volume, "32 32 32 | 24 16 8");
    let swing = [(0, -8), (2, 8)];
    it("n60,").envelope(1, [3, 0, 1, 0, 0], &swing).has(0, pan, "-8 0 8 | -8 0 8");
    it("n60,n60").envelope(2, [9, 0, 0, 0, 0], &swing).has(0, pitch, "-256 0 256 | 256 256 256");
}

#[test]
fn a_sustain_loop_is_left_from_where_it_has_come_to() {
    let mut song = it("n60,,off");
    song.sample = patched(patched(song.sample, 18, &[0x21]), 64, &[100, 0, 0, 0, 200]);
    // Six ticks are 960 levels.
    song.has(0, start, "0 -1 -1 | -1 -1 -1 | 160 -1 -1");
}

#[test]
fn a_note_that_another_follows_does_as_its_instrument_says() {
    let song = |action| it("n60,n62 v8,").with(17, &[action]).with(20, &[0, 1]);
    song(0).has(0, volume, "32 32 32 | 8 8 8 | 8 8 8");
    song(1).has(0, volume, "32 32 32 | 32 32 32 | 32 32 32");
    song(3).has(0, volume, "32 32 32 | 24 16 8 | 0 0 0");
    song(3).has(1, volume, "0 0 0 | 8 8 8 | 8 8 8");
    it("n60,n62,S70").with(17, &[1]).has(0, volume, "32 32 32 | 32 32 32 | 0 0 0");
    // The same key again cuts its duplicate, and takes that voice.
    it("n60,n62,n60 v8").with(17, &[1, 1, 0]).has(0, volume, "32 32 32 | 32 32 32 | 8 8 8");
}

#[test]
fn the_song_steers_by_speed_tempo_loops_and_breaks() {
    for (song, seconds) in [
        ("n60 A05,T40", 0.1 + 5.0 * 2.5 / 64.0),
        ("n60 T0A", 0.02 + 2.5 / 115.0 + 2.5 / 105.0),
        ("n60 SB0,SB2,,SB1", 0.06 * 10.0),
        ("n60 SB1|C00,,", 0.06 * 2.0),
    ] {
        let score = it(song).play().0;
        assert_near(&[score.seconds[..score.once].iter().sum()], &[seconds], 1e-6);
    }
    assert_eq!(it("n60,SF7").play().0.cues[0], (3, 7));
}

#[test]
fn what_the_console_cannot_do_is_named() {
    let crowd = it(&["n60"; 40].join(",")).with(17, &[1]);
    for (song, expected) in [
        (
            it("n60").with(58, &[0xC0]),
            "a.it, instrument 1 has a resonant filter, and plays without",
        ),
        (it("n60,Z20"), "row 1, channel 1 has effect Z20 (a resonant filter"),
        (it("n60 S91"), "has effect S91 (surround)"),
        (crowd, "a.it plays over 32 voices at once, so the quietest are cut"),
    ] {
        let (score, warnings) = song.play();
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
        assert!(score.channels.len() <= 32);
    }
}

#[test]
fn with_fewer_voices_the_quietest_note_that_rings_on_gives_way() {
    let file = it("n60 v30,n62 v10,n64 v20,n65 v5").with(17, &[1]).bytes();
    let options = MusicOptions { voices: Some(3), ..Default::default() };
    let play =
        |files: &mut _, path: &_| tracker::play(files, path, Module::read(path, &file)?, &options);
    let (score, warnings) = convert("a.it", &[], play).unwrap();
    assert!(score.channels.iter().map(|channel| volume(&channel[9])).eq([30.0, 5.0, 20.0]));
    assert!(warnings[0].contains("plays over 3 voices"));
}

#[test]
fn no_note_is_left_ringing_or_lost_where_the_song_loops() {
    // Each time round, the note that rings on is on the other voice.
    let file = it("n60,,,").with(17, &[3]).with(20, &[0, 1]).bytes();
    let music =
        convert("a.it", &file, |files, path| Music::load(files, path, DEFAULT_RATE)).unwrap().0;
    let heard = Recording::of_music(&music, DEFAULT_RATE, Some(75)).samples;
    let level = |seconds: f64| heard[(seconds * f64::from(DEFAULT_RATE)) as usize][0];
    assert_eq!([0.44, 0.68, 0.92, 1.16].map(level), [level(0.2); 4]);
}

#[test]
fn both_compressed_forms_give_the_plain_samples_levels() {
    let Module::Impulse(module) = Module::read("a.it".as_ref(), &case("compressed.it")).unwrap()
    else {
        panic!("no IT")
    };
    let [plain, once, twice] = &module.sounds[..] else { panic!("not three samples") };
    assert!(plain == twice && plain.levels == once.levels[..plain.levels.len()]);
    // The second block, of a sine with a peak of 2.5 levels.
    let wave = |at| (2.54 * (f64::from(at) / 9.0).sin()).round() as f32 / 128.0;
    assert!(once.levels[32_768..].iter().copied().eq((32_768..33_000).map(wave)));
}

#[test]
fn a_file_cut_short_is_refused_or_if_only_in_its_last_sample_warned_of() {
    for name in ["two_notes.it", "two_notes.s3m", "compressed.it"] {
        let file = case(name);
        let mut has_warned = false;
        for len in (0..file.len()).step_by(1 + file.len() / 400) {
            match Module::read(name.as_ref(), &file[..len]) {
                Err(error) => assert!(error.to_string().contains("is truncated"), "{error}"),
                Ok(Module::Impulse(module)) => {
                    assert!(module.arrangement.warnings[0].to_string().contains("is cut short"));
                    has_warned = true;
                }
                Ok(Module::Classic(_)) => panic!("{name} is no MOD"),
            }
        }
        assert!(has_warned, "{name}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_cells_play(
        cells in prop::collection::vec((0..160, any::<u8>(), "[A-Z]", any::<u8>()), 1..30),
        flags in 0..64_u8,
    ) {
        let cells = cells.iter().map(|(key, volume, effect, parameter)| format!("n{key} v{volume} {effect}{parameter:02X}"));
        let song = It { flags, ..it(&format!("n60,{}", cells.collect::<Vec<_>>().join(","))) };
        let score = song.with(17, &[2]).with(20, &[99]).play().0;
        let is_sane = |it: &Moment| it.hertz.is_finite() && (0.0..=1.0).contains(&it.volume) && it.pan.abs() <= 1.0;
        prop_assert!(score.channels.iter().flatten().all(is_sane));
    }

    #[test]
    fn a_damaged_file_never_panics(changes in prop::collection::vec((28..370_usize, any::<u8>()), 1..8)) {
        for name in ["two_notes.it", "two_notes.s3m"] {
            let mut file = case(name);
            let len = file.len();
            changes.iter().for_each(|&(at, byte)| file[at % len] = byte);
            if let Err(error) = convert(name, &file, |files, path| Music::load(files, path, DEFAULT_RATE)) {
                prop_assert!(error.starts_with(name), "{error}");
            }
        }
    }
}
