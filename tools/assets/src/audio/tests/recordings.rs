//! Recorded music, from its file to what the console plays.

use proptest::prelude::*;
use vblank_playback::recorded::{PACKET_LEVELS, Stream, unpack};
use vblank_playback::{Sample, UNITY, Voice, mix};

use super::waves::{INTEGER, data, format, riff, sampler, worst_kink};
use super::{assert_near, case, convert, sine};
use crate::audio::{DEFAULT_RATE, MusicOptions, Piece, Recorded, Recording, adpcm};

fn load(name: &str, file: &[u8], options: MusicOptions) -> Result<Recorded, String> {
    let (piece, warnings) = convert(name, file, |files, path| Piece::load(files, path, &options))?;
    assert_eq!(warnings, [""; 0]);
    let Piece::Recorded(recorded) = piece else { panic!("no recording") };
    Ok(recorded)
}

fn wave(rate: u32, levels: impl IntoIterator<Item = f64>, loops: &[[u32; 3]]) -> Vec<u8> {
    riff(&[format(INTEGER, 16, 1, rate), data(INTEGER, 16, levels), sampler(loops)])
}

fn side(recorded: &Recorded, side: usize, frames: Option<usize>) -> Vec<f64> {
    let heard = Recording::of_piece(&Piece::Recorded(recorded.clone()), DEFAULT_RATE, frames);
    heard.samples.iter().map(|pair| f64::from(pair[side])).collect()
}

fn unpacked(packets: &[u8]) -> Vec<u8> {
    let mut levels = vec![0; packets.len() / 35 * PACKET_LEVELS];
    unpack(packets, &mut levels);
    levels
}

#[test]
fn a_second_takes_under_ten_kilobytes_and_its_noise_is_as_stated() {
    let chord = |at: u32| {
        let time = f64::from(at) / f64::from(DEFAULT_RATE);
        [110.0, 330.0, 554.0, 1319.0, 3520.0].iter().map(|hertz| 0.15 * sine(hertz * time)).sum()
    };
    let file = wave(DEFAULT_RATE, (0..DEFAULT_RATE).map(chord), &[]);
    let recorded = load("a.wav", &file, MusicOptions::default()).unwrap();
    assert!(recorded.sides[0].len() <= 10_000);
    let pairs = (0..DEFAULT_RATE).map(|at| 128.0 * chord(at)).zip(side(&recorded, 0, None));
    let [signal, noise] = pairs.fold([0.0; 2], |[signal, noise]: [f64; 2], (wanted, heard)| {
        [signal + wanted.powi(2), noise + (wanted - heard).powi(2)]
    });
    let decibels = 10.0 * (signal / noise).log10();
    assert!(decibels > 24.0, "{decibels}");
    assert_near(&[f64::from(recorded.signal_to_noise) / 10.0], &[decibels], 0.2);
}

#[test]
fn an_intro_plays_once_and_the_loop_joins_with_no_click() {
    let tone = (0..3000).map(|at| 0.75 * sine(f64::from(at) / 100.0 + 0.25));
    let file = wave(44_100, [-0.5; 4410].into_iter().chain(tone), &[]);
    let options = MusicOptions { loop_start: Some(0.1), ..Default::default() };
    let by_option = load("a.wav", &file, options).unwrap();
    let marked = [&file[..file.len() - sampler(&[]).len()], &sampler(&[[0, 4410, 7409]])].concat();
    assert_eq!(load("a.wav", &marked, MusicOptions::default()).unwrap(), by_option);

    let heard = side(&by_option, 0, Some(40));
    assert!(heard[50..1750].iter().all(|level| (level + 64.0).abs() <= 1.0));
    let kink = worst_kink(heard[1900..].iter().copied(), 441.0 / f64::from(DEFAULT_RATE));
    assert!(kink <= 4.0, "{kink}");
    assert!(heard[11_000..].iter().any(|&level| level > 90.0));
}

#[test]
fn a_loop_outside_the_recording_is_refused() {
    let file = wave(8000, [0.5; 8000], &[]);
    for (start, end) in [(1.0, 1.0), (0.5, 0.25), (0.0, 1.1), (-1.0, 1.0), (f64::NAN, 1.0)] {
        let options =
            MusicOptions { loop_start: Some(start), loop_end: Some(end), ..Default::default() };
        let error = load("a.wav", &file, options).unwrap_err();
        assert!(error.starts_with("a.wav lasts 1.000 s, so it cannot loop"), "{error}");
    }
}

#[cfg(feature = "ogg")]
#[test]
fn ogg_vorbis_gives_its_sides_length_and_tagged_loop_and_is_refused_if_cut_short() {
    let file = case("two_sines.ogg");
    let recorded = load("a.ogg", &file, MusicOptions::default()).unwrap();
    let seconds = |at| f64::from(at - recorded.whole.start) / f64::from(recorded.hertz);
    let times = [recorded.repeat.start, recorded.repeat.end, recorded.whole.end].map(seconds);
    assert_near(&times, &[2200.0, 7200.0, 11_025.0].map(|at| at / 22_050.0), 0.0001);
    for (index, hertz) in [441.0, 882.0].into_iter().enumerate() {
        let heard = &side(&recorded, index, None)[300..1700];
        let peak = heard.iter().copied().fold(0.0, f64::max);
        assert_near(&[peak], &[64.0], 8.0);
        assert!(worst_kink(heard.iter().copied(), hertz / f64::from(recorded.hertz)) <= 3.0);
    }
    for len in (4..file.len()).step_by(97) {
        let error = load("a.ogg", &file[..len], MusicOptions::default()).unwrap_err();
        assert!(error.contains("is truncated"), "{error}");
    }
}

#[cfg(not(feature = "ogg"))]
#[test]
fn ogg_vorbis_names_its_feature() {
    let error = load("a.ogg", &case("two_sines.ogg"), MusicOptions::default()).unwrap_err();
    assert!(error.contains("needs vblank's feature `ogg`"), "{error}");
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// A level that left the range would wrap to the other end of it.
    #[test]
    fn no_level_wraps_however_harsh_the_sound(
        runs in prop::collection::vec((-2.0_f32..2.0, 1..9_usize), 1..60),
    ) {
        let levels: Vec<f32> = runs.iter().flat_map(|&(level, len)| vec![level; len]).collect();
        let packed = adpcm::pack(&levels, 0..levels.len(), 1.0);
        for (wanted, level) in levels.iter().zip(unpacked(&packed.bytes)) {
            prop_assert!((128.0 * wanted.clamp(-1.0, 1.0) + 128.0 - f32::from(level)).abs() < 128.0);
        }
    }

    /// The model is one plain voice on the whole recording, unpacked beforehand.
    #[test]
    fn a_stream_plays_as_one_long_sample_would(
        first in 0..900_u32,
        loop_len in 512..1500_u32,
        speed in 16..=1024_u32,
        millis in 0..200_u32,
        looping: bool,
    ) {
        let chirp = (0..2500).map(|at| 0.7 * sine(f64::from(at * at) / 30_000.0));
        let file = wave(DEFAULT_RATE, chirp, &[[0, first, first + loop_len - 1]]);
        let recorded = load("a.wav", &file, MusicOptions::default()).unwrap();
        let levels = unpacked(&recorded.sides[0]);
        let (end, loop_len) = if looping { (recorded.repeat.end, loop_len) } else { (recorded.whole.end, 0) };
        let mut model = [Voice::IDLE];
        model[0].start(Sample { data: &levels[recorded.whole.start as usize..end as usize], loop_len });
        model[0].set_volume(UNITY, 0);
        model[0].set_step(speed << 8);
        model[0].skip((f64::from(millis) * 18.157).round() as u32);
        recorded.with_recorded(|recorded| {
            let mut stream = Stream::new(recorded, looping);
            stream.speed = speed;
            stream.seek(millis);
            for _ in 0..12 {
                let [mut expected, mut heard] = [[[9; 2]; 304]; 2];
                mix(&mut model, &mut expected);
                stream.frame((304, 924), UNITY, unpack, |voices, part| mix(voices, &mut heard[part]));
                assert_eq!((heard, stream.is_playing()), (expected, model[0].is_playing()));
            }
        });
    }
}
