//! The Game Boy's channels, alone and with the mixer.

use vblank_host_tests::{Console, Key, scenario};

use super::listen::{loudness, record, strength};

/// Each square wave, the wave channel and the mixer, on the left and on the right.
fn heard(gba: &mut Console) -> [[f64; 2]; 4] {
    gba.run(6);
    let sound = record(gba, 10);
    [512.0, 768.0, 1285.0, 320.0].map(|hertz| strength(&sound, hertz))
}

#[test]
fn it_plays_with_the_mixer_whichever_starts_first() {
    let [psg_first, mixer_first] = [Key::L, Key::R].map(|first| {
        let mut gba = scenario("audio::psg_and_mixer");
        gba.run(5);
        [first, Key::L | Key::R, Key::NONE, Key::R].map(|keys| {
            gba.hold(keys);
            heard(&mut gba)
        })
    });
    let ([psg, ..], [mixer, ..]) = (psg_first, mixer_first);
    let audible = |levels: [[f64; 2]; 4]| levels.map(|sides| sides.map(|level| level > 500.0));
    assert_eq!(audible(psg), [[true, false], [false, true], [true; 2], [false; 2]]);
    assert_eq!(audible(mixer), [[false; 2], [false; 2], [false; 2], [true; 2]]);

    // Both, then the mixer released, then started again.
    let both = [psg[0], psg[1], psg[2], mixer[3]];
    for [_, stages @ ..] in [psg_first, mixer_first] {
        for (levels, expected) in stages.iter().zip([both, psg, both]) {
            let mut pairs = levels.as_flattened().iter().zip(expected.as_flattened());
            assert!(pairs.all(|(a, b)| (a - b).abs() < 100.0), "{levels:?} for {expected:?}");
        }
    }
}

#[test]
fn a_sweep_rises_and_an_envelope_falls() {
    let mut gba = scenario("audio::psg_shapes");
    gba.run(5);
    gba.press(Key::A);
    for frame in [3.0, 7.0, 11.0] {
        let sound = record(&mut gba, 2);
        let pitch = (200..900).step_by(4).max_by_key(|&hz| strength(&sound, hz.into())[0] as u32);
        // 64 times a second, the register grows by a 128th.
        let register = 1536.0 * (1.0 + 1.0 / 128.0_f64).powf(frame * 64.0 / 59.73 - 0.5);
        let ratio = f64::from(pitch.unwrap()) * (2048.0 - register) / 131_072.0;
        assert!((ratio - 1.0).abs() < 0.04, "{pitch:?} Hz in frame {frame}");
        gba.run(2);
    }

    gba.run(20);
    gba.press(Key::B);
    let levels = [(); 6].map(|()| loudness(&record(&mut gba, 3)));
    assert!(levels.is_sorted_by(|a, b| a > b) && levels[0] > 1000.0, "{levels:?}");
    assert!(levels[5] < levels[0] / 10.0, "{levels:?}");
}
