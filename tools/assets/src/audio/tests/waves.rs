//! WAV files of every kind.

use super::{assert_near, case, convert, sine};
use crate::audio::{DEFAULT_RATE, Recording, Sound, SoundOptions};

pub const INTEGER: u16 = 1;
const FLOAT: u16 = 3;

fn chunk(name: &str, data: &[u8]) -> Vec<u8> {
    let padding = &[0][..data.len() % 2];
    [name.as_bytes(), &(data.len() as u32).to_le_bytes(), data, padding].concat()
}

pub fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn format_fields(tag: u16, bits: u16, sides: u16, rate: u32) -> Vec<u8> {
    let frame = sides * bits / 8;
    let rates = [rate, rate * u32::from(frame)].map(u32::to_le_bytes).concat();
    let words = |words: [u16; 2]| words.map(u16::to_le_bytes).concat();
    [words([tag, sides]), rates, words([frame, bits])].concat()
}

pub fn format(tag: u16, bits: u16, sides: u16, rate: u32) -> Vec<u8> {
    chunk("fmt ", &format_fields(tag, bits, sides, rate))
}

fn extensible_format(tag: u16, bits: u16, sides: u16, rate: u32) -> Vec<u8> {
    let extension = [22, bits, 0, 0, tag, 0, 0, 0x10, 0x80, 0xAA00, 0x3800, 0x719B];
    let extension = extension.map(u16::to_le_bytes).concat();
    chunk("fmt ", &[format_fields(0xFFFE, bits, sides, rate), extension].concat())
}

pub fn data(tag: u16, bits: u16, levels: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let encode = |level: f64| match (tag, bits) {
        (FLOAT, 64) => level.to_le_bytes().to_vec(),
        (FLOAT, _) => (level as f32).to_le_bytes().to_vec(),
        (_, 8) => vec![(level * 128.0 + 128.5) as u8],
        _ => ((level * 2_f64.powi(31)) as i32).to_le_bytes()[4 - usize::from(bits / 8)..].to_vec(),
    };
    chunk("data", &levels.into_iter().flat_map(encode).collect::<Vec<_>>())
}

/// Each loop's kind, first sample and last sample.
pub fn sampler(loops: &[[u32; 3]]) -> Vec<u8> {
    let mut words = vec![0, 0, 0, 60, 0, 0, 0, loops.len() as u32, 0];
    words.extend(loops.iter().flat_map(|&[kind, first, last]| [0, kind, first, last, 0, 0]));
    chunk("smpl", &words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

/// A twentieth of a second, at three quarters of full scale.
fn tone(hertz: f64, rate: u32) -> impl Iterator<Item = f64> {
    (0..rate / 20).map(move |at| 0.75 * sine(hertz * f64::from(at) / f64::from(rate)))
}

fn load(file: &[u8]) -> Result<(Sound, Vec<String>), String> {
    convert("a.wav", file, |files, path| Sound::load(files, path, DEFAULT_RATE, false))
}

#[track_caller]
fn sound(chunks: &[Vec<u8>]) -> Sound {
    let (sound, warnings) = load(&riff(chunks)).unwrap();
    assert_eq!(warnings, [""; 0]);
    sound
}

/// Compares all but the ends, where the filter rings.
#[track_caller]
fn assert_tone(side: &[u8], hertz: f64) {
    assert!(side.len().abs_diff(908) <= 2, "{} samples", side.len());
    let levels: Vec<f64> = side.iter().map(|&level| f64::from(level) - 128.0).collect();
    let expected: Vec<f64> = tone(hertz, DEFAULT_RATE).map(|level| 128.0 * level).collect();
    assert_near(&levels[60..840], &expected[60..840], 3.0);
}

#[test]
fn every_depth_gives_the_same_tones_in_mono_and_stereo() {
    let integers = [8, 16, 24, 32].map(|bits| (INTEGER, bits));
    for (tag, bits) in integers.into_iter().chain([(FLOAT, 32), (FLOAT, 64)]) {
        for format in [format, extensible_format] {
            let mono = sound(&[format(tag, bits, 1, 22_050), data(tag, bits, tone(200.0, 22_050))]);
            assert_eq!((mono.sides.len(), mono.hertz, mono.loop_points), (1, DEFAULT_RATE, None));
            assert_tone(&mono.sides[0], 200.0);

            let pairs = tone(200.0, 22_050).zip(tone(120.0, 22_050)).flat_map(<[f64; 2]>::from);
            let stereo = sound(&[format(tag, bits, 2, 22_050), data(tag, bits, pairs)]);
            assert_tone(&stereo.sides[0], 200.0);
            assert_tone(&stereo.sides[1], 120.0);
        }
    }
}

#[test]
fn any_rate_keeps_its_pitch_and_loses_what_would_alias() {
    let at =
        |hertz, rate| sound(&[format(INTEGER, 16, 1, rate), data(INTEGER, 16, tone(hertz, rate))]);
    for rate in [8000, 11_025, 18_157, 18_158, 44_100, 48_000, 192_000] {
        assert_tone(&at(100.0, rate).sides[0], 100.0);
    }
    assert_tone(&at(12_000.0, 44_100).sides[0], 0.0);
    let high = at(5000.0, 44_100);
    assert!(matches!(high.sides[0][60..840].iter().max(), Some(220..=226)));
}

#[test]
fn stereo_becomes_mono_when_asked_or_when_the_sides_are_the_same() {
    let file = |right| riff(&[format(INTEGER, 8, 2, DEFAULT_RATE), chunk("data", &[200, right])]);
    let sides = |right, mono| {
        let load = |files: &mut _, path: &_| Sound::load(files, path, DEFAULT_RATE, mono);
        convert("a.wav", &file(right), load).unwrap().0.sides
    };
    assert_eq!(sides(100, false), [[200], [100]]);
    assert_eq!(sides(100, true), [[150]]);
    assert_eq!(sides(200, false), [[200]]);
}

#[test]
fn a_preview_is_the_sound_as_a_wav_file() {
    let sound =
        Sound { sides: vec![vec![200, 0], vec![9, 255]], hertz: DEFAULT_RATE, loop_points: None };
    assert_eq!(load(&Recording::of_sound(&sound, DEFAULT_RATE).to_wav()).unwrap().0, sound);
}

#[test]
fn what_editors_add_or_leave_out_changes_nothing() {
    let (format, data) = (format(INTEGER, 8, 1, 8000), data(INTEGER, 8, tone(100.0, 8020)));
    let (clean, note) = (sound(&[format.clone(), data.clone()]), chunk("LIST", b"INFOodd"));
    let unpadded = |chunk: &[u8]| chunk[..chunk.len() - 1].to_vec();
    let piped = [b"data\xFF\xFF\xFF\xFF", &unpadded(&data)[8..]].concat();
    let extended = chunk("fmt ", &[&format[8..], &[0, 0]].concat());
    for chunks in [
        vec![chunk("JUNK", &[0; 28]), format.clone(), note.clone(), data.clone(), note.clone()],
        vec![format.clone(), unpadded(&note), unpadded(&data), sampler(&[])],
        vec![extended, data],
    ] {
        assert_eq!(sound(&chunks), clean);
    }
    assert_eq!(load(&[riff(&[format]), piped].concat()).unwrap().0, clean);
}

#[test]
fn a_loop_stays_in_tune_and_has_no_seam() {
    // One cycle of 441 Hz, which is 41.17 samples at the new rate, after five more.
    let levels = data(INTEGER, 16, tone(441.0, 44_100));
    let sound = sound(&[format(INTEGER, 16, 1, 44_100), levels, sampler(&[[0, 500, 599]])]);
    let repeat = sound.loop_points.unwrap();
    let played = (0..repeat.end).chain(repeat.cycle()).take(6000);
    let played: Vec<f64> = played.map(|at| f64::from(sound.sides[0][at]) - 128.0).collect();
    let expected = (0..6000).map(|at| 96.0 * sine(441.0 * f64::from(at) / f64::from(sound.hertz)));
    assert_near(&played[60..], &expected.collect::<Vec<_>>()[60..], 4.0);
}

#[test]
fn loops_of_each_kind_and_their_warnings() {
    let levels: Vec<u8> = (0..1000).map(|at| (at / 4) as u8).collect();
    let with = |loops: &[[u32; 3]]| {
        let chunks = [format(INTEGER, 8, 1, DEFAULT_RATE), sampler(loops), chunk("data", &levels)];
        let (sound, warnings) = load(&riff(&chunks)).unwrap();
        (sound.loop_points, warnings.concat(), sound.sides.concat())
    };
    assert_eq!(with(&[[0, 100, 899]]), (Some(100..900), String::new(), levels.clone()));
    assert_eq!(with(&[[0, 0, 1000]]).0, Some(0..1000));
    let mirrored = levels.iter().chain(levels[400..].iter().rev()).copied().collect();
    assert_eq!(with(&[[1, 400, 999]]), (Some(400..1600), String::new(), mirrored));
    for (loops, repeat, warning) in [
        (
            &[[0, 0, 599], [0, 600, 999]][..],
            Some(0..600),
            "has 2 loops, and only the first is used",
        ),
        (&[[2, 0, 599]], Some(0..600), "has a backward loop, which plays forward"),
        (&[[0, 9, 5000]], None, "has 1000 samples, so its loop from 9 to 5000 is ignored"),
    ] {
        let (points, warnings, _) = with(loops);
        let warning = format!("a.wav {warning}: set one forward loop in its editor");
        assert_eq!((points, warnings), (repeat, warning));
    }
}

#[test]
fn wide_and_padded_formats_and_odd_loops_all_give_their_sine() {
    for name in ["24_in_32", "float64", "int32_fmt18", "loop_0_0", "loop_twice"] {
        let (sound, warnings) = load(&case(&format!("{name}.wav"))).unwrap();
        let levels: Vec<f64> =
            sound.sides[0].iter().map(|&level| f64::from(level) - 128.0).collect();
        let wave = |at| 64.0 * sine(441.0 * f64::from(at) / f64::from(sound.hertz));
        assert_near(&levels[60..3500], &(60..3500).map(wave).collect::<Vec<_>>(), 5.0);
        let loops = name == "loop_twice";
        assert_eq!(sound.loop_points.is_some(), loops, "{name}");
        assert_eq!(warnings.concat().contains("a count of 2"), loops, "{warnings:?}");
    }
}

#[test]
fn a_spare_byte_after_each_24_bits_is_passed_over() {
    let mut fields = format_fields(INTEGER, 32, 1, DEFAULT_RATE);
    fields[14] = 24;
    let sound = sound(&[chunk("fmt ", &fields), chunk("data", &[0, 0, 0x40, 0, 0, 0, 0xC0, 0])]);
    assert_eq!(sound.sides, [[192, 64]]);
}

#[test]
fn a_low_rate_can_be_kept_and_a_high_one_is_still_cut_down() {
    let options = SoundOptions { keep_rate: true, ..Default::default() };
    let keep =
        |file: &[u8]| convert("a.wav", file, |files, path| Sound::load_with(files, path, &options));
    let low = keep(&case("8000hz.wav")).unwrap().0;
    assert_eq!((low.hertz, low.sides[0].len()), (8000, 8000));
    assert_near(&[Recording::of_sound(&low, DEFAULT_RATE).seconds()], &[1.0], 0.001);
    assert_eq!(keep(&case("float64.wav")).unwrap().0.hertz, DEFAULT_RATE);
}

/// How far the worst level of a sine strays from the two before it, which foretell it exactly.
pub fn worst_kink(levels: impl Iterator<Item = f64>, cycles_per_level: f64) -> f64 {
    let twice_cosine = 2.0 * sine(cycles_per_level + 0.25);
    let levels: Vec<f64> = levels.collect();
    levels.windows(3).map(|w| (w[0] - twice_cosine * w[1] + w[2]).abs()).fold(0.0, f64::max)
}

#[test]
fn a_seamless_loop_has_no_click_whatever_lies_around_it() {
    for (rate, cycles) in [(44_100, 7), (44_100, 60), (48_000, 31), (11_025, 40)] {
        // It starts and ends on a crest, where silence beyond it would do the most harm.
        let wave = || (0..100 * cycles).map(|at| 0.75 * sine(f64::from(at) / 100.0 + 0.25));
        let gap = || [-0.75; 333].into_iter();
        let format = format(INTEGER, 16, 1, rate);
        let bare = sound(&[format.clone(), data(INTEGER, 16, wave())]);
        let levels = data(INTEGER, 16, gap().chain(wave()).chain(gap()));
        let inside = sound(&[format, levels, sampler(&[[0, 333, 332 + 100 * cycles]])]);
        assert_eq!(bare.loop_points, None);
        for sound in [bare, inside] {
            let repeat = sound.loop_points.unwrap_or(0..sound.sides[0].len());
            let twice =
                repeat.clone().chain(repeat).map(|at| f64::from(sound.sides[0][at]) - 128.0);
            let kink = worst_kink(twice, f64::from(rate) / 100.0 / f64::from(sound.hertz));
            assert!(kink <= 2.5, "{kink} for {cycles} cycles at {rate} Hz");
        }
    }
}

#[test]
fn levels_past_full_scale_are_clipped_with_a_warning() {
    let file = riff(&[format(FLOAT, 32, 1, DEFAULT_RATE), data(FLOAT, 32, [2.0, 1.0, -3.0])]);
    let (sound, warnings) = load(&file).unwrap();
    assert_eq!(sound.sides, [[255, 255, 0]]);
    assert_eq!(warnings, ["a.wav goes past full scale, and is clipped: turn it down"]);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let of = |format| riff(&[format, chunk("data", &[1; 24])]);
    let good = of(format(INTEGER, 16, 1, 8000));
    for (file, cause) in [
        (b"FORM and so on".to_vec(), "it has no RIFF WAVE header"),
        (riff(&[chunk("data", &[1])]), "it has no format chunk"),
        (riff(&[format(INTEGER, 8, 1, 8000)]), "it has no data chunk"),
        (riff(&[format(INTEGER, 8, 1, 8000), chunk("data", &[])]), "has no sound in it"),
        (good[..good.len() - 5].to_vec(), "is truncated: its sound lacks 5 bytes"),
        (of(format(0x11, 4, 1, 8000)), "is compressed with ADPCM: export it as 16-bit PCM"),
        (of(format(0x55, 8, 1, 8000)), "is compressed with codec 0x55"),
        (of(format(INTEGER, 16, 6, 8000)), "has 6 channels: export it as mono or stereo"),
        (of(format(INTEGER, 16, 0, 8000)), "is not a readable WAV file"),
        (of(format(INTEGER, 16, 1, 0)), "has a rate of 0 Hz"),
        (
            riff(&[format(FLOAT, 32, 1, 8000), data(FLOAT, 32, [0.0, f64::NAN])]),
            "sample 1 is not a number",
        ),
        (riff(&[format(INTEGER, 8, 1, 100), chunk("data", &[1; 100_000])]), "the limit is 16 MiB"),
    ] {
        let error = load(&file).unwrap_err();
        assert!(error.starts_with("a.wav") && error.contains(cause), "{error}");
    }
    assert!((0..good.len()).all(|len| load(&good[..len]).is_err()));
    let error = convert("a.wav", &good, |files, path| Sound::load(files, path, 10, false));
    assert_eq!(
        error.unwrap_err(),
        "a.wav cannot be converted to 10 Hz: use a rate from 1000 to 65536"
    );
}
