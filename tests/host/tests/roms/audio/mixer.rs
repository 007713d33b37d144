//! Sounds.

#[path = "../../../../scenarios/audio/voices.rs"]
mod voices;

use object::{Object, ObjectSymbol};
use vblank_host_tests::{Key, example_elf, is_release, scenario};
use vblank_playback::{Sample, Voice, mix};
use voices::{HERTZ, LEVELS, VOICES};

use super::listen::Tap;

/// In 16.16, for a speed in 256ths.
fn step(speed: i32, rate: u32) -> u32 {
    HERTZ * ((1 << 24) / rate) / 256 * speed as u32 / 256
}

fn plain_mix(voices: &[(usize, usize, i32, i32, i32)], rate: u32, len: usize) -> Vec<[i8; 2]> {
    let voices = voices.iter().map(|&(len, loop_len, speed, volume, pan)| {
        let mut voice = Voice::IDLE;
        voice.start(Sample { data: &LEVELS[..len], loop_len: loop_len as u32 });
        voice.set_step(step(speed, rate));
        voice.set_volume(volume as u32, pan);
        voice
    });
    let (mut voices, mut output): (Vec<_>, _) = (voices.collect(), vec![[0; 2]; len]);
    for frame in output.chunks_mut(len / 60) {
        mix(&mut voices, frame);
    }
    output
}

#[test]
fn sixteen_channels_match_the_plain_mixer_at_each_rate() {
    for rate in [10_512, 18_157, 31_536] {
        let mut tap = Tap::new(scenario(&format!("audio::voices_{rate}")), rate);
        tap.run(59);
        let expected = plain_mix(&VOICES, rate, tap.mixed.len());
        assert!([i8::MIN, i8::MAX].iter().all(|limit| expected.as_flattened().contains(limit)));
        tap.assert_plays(&expected);
    }
}

/// The plain mixer rounds its gains as the console does, which this model knows nothing of.
#[test]
fn the_plain_mixer_is_close_to_exact_arithmetic() {
    let alone = VOICES.chunks(1).map(|voice| (voice, 1.0));
    for (voices, most) in alone.chain([(&VOICES[..], 8.0)]) {
        for (at, pair) in plain_mix(voices, 18_157, 6000).into_iter().enumerate() {
            for (side, level) in [-1, 1].into_iter().zip(pair) {
                let heard = voices.iter().filter_map(|&(len, loop_len, speed, volume, pan)| {
                    let index = match (at * step(speed, 18_157) as usize) >> 16 {
                        index if index < len => index,
                        index => len - loop_len + (index - len).checked_rem(loop_len)?,
                    };
                    let gain = f64::from(volume * (256 + side * pan).min(256)) / 65_536.0;
                    Some((f64::from(LEVELS[index]) - 128.0) * gain)
                });
                let exact = heard.sum::<f64>().clamp(-128.0, 127.0);
                assert!((exact - f64::from(level)).abs() <= most, "{level} for {exact} at {at}");
            }
        }
    }
}

#[test]
fn mixing_does_not_delay_raster_effects() {
    /// Sound DMA, and the longest instruction, are all that can come between.
    const ALLOWANCE: u32 = 28 + 12;
    let mut gba = scenario("audio::raster");
    gba.run(10);
    let (quiet, picture) = (gba.step(), gba.picture());
    assert_ne!(picture.line(0), picture.line(1));
    gba.hold(Key::A);
    gba.run(4);
    for _ in 0..60 {
        let frame = gba.step();
        assert!(frame.busy > quiet.busy + 83_776 + 30 * 1232, "the mix ends before the split");
        assert!(frame.latest_hblank_write <= quiet.latest_hblank_write + ALLOWANCE, "{frame:?}");
        gba.picture().assert_matches(&picture);
    }
}

#[test]
fn a_rom_holds_only_the_parts_that_it_uses() {
    const PARTS: [&str; 5] = ["__vblank_mix", "6vblank5audio", "playback6player", "3psg", "HZ_3"];
    let parts_in = |elf| {
        let file = std::fs::read(elf).unwrap();
        let file = object::File::parse(&*file).unwrap();
        // The compiler mangles names with each part's length before it.
        let names: Vec<_> = file.symbols().filter_map(|symbol| symbol.name().ok()).collect();
        PARTS.map(|part| names.iter().any(|name| name.contains(part)))
    };
    assert_eq!(parts_in(vblank_host_tests::test_elf("scenarios")), [true; 5]);
    assert_eq!(parts_in(example_elf("bench_mixer")), [true, true, false, false, false]);
    for silent in ["raster_bars", "hud_split"] {
        // Without LTO, three of the mixer's flags share a section with other small statics.
        let mut parts = parts_in(example_elf(silent));
        parts[1] &= is_release();
        assert_eq!(parts, [false; 5], "{silent}");
    }
}
