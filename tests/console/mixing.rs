//! The mixer in ARM code against the plain one that defines it, on the same voices.

use vblank::audio::__playback::{BLOCK, MAX_STEP, Sample, UNITY, Voice, mix};
use vblank::math::Rng;

unsafe extern "C" {
    fn __vblank_mix(voices: *mut u8, count: usize, left: *mut u32, samples: usize, to_right: usize);
}

const MOST_SAMPLES: usize = 528;

/// Longer than the mixer's positions reach in one go. It starts with each extreme level.
static NOISE: [u8; 70_000] = {
    let (mut levels, mut rng, mut at) = ([0; _], Rng::new(7), 64);
    while at < levels.len() {
        levels[at] = if at < 128 { 255 } else { rng.next_u32() as u8 };
        at += 1;
    }
    levels
};

fn voice(data: &'static [u8], loop_len: u32, step: u32, volume: u32, pan: i32) -> Voice<'static> {
    let mut voice = Voice::IDLE;
    voice.start(Sample { data, loop_len });
    voice.set_step(step);
    voice.set_volume(volume, pan);
    voice
}

/// Mixes `len` samples both ways, checks that the samples and the voices agree, and gives the last.
#[track_caller]
fn assert_same<const N: usize>(voices: &mut [Voice<'static>; N], len: usize) -> [i8; 2] {
    const UNTOUCHED: u32 = 0x5A5A_5A5A;
    let (mut expected, mut plain) = ([[0; 2]; MOST_SAMPLES], *voices);
    mix(&mut plain, &mut expected[..len]);
    let mut sides = [[UNTOUCHED; MOST_SAMPLES / 4]; 2];
    let left = sides.as_mut_ptr().cast();
    // SAFETY: each side has room, and `len` is whole blocks.
    unsafe { __vblank_mix(voices.as_mut_ptr().cast(), N, left, len, MOST_SAMPLES) };
    for (at, expected) in expected[..len].iter().enumerate() {
        let actual = sides.each_ref().map(|side| side[at / 4].to_le_bytes()[at % 4] as i8);
        assert_eq!(actual, *expected, "sample {at}");
    }
    assert!(sides.iter().all(|side| side[len / 4..].iter().all(|&word| word == UNTOUCHED)));
    for (actual, plain) in voices.iter_mut().zip(&mut plain) {
        assert_eq!(actual.is_playing(), plain.is_playing());
        assert_eq!(actual.level(), plain.level());
        assert!(!actual.is_playing() || place(actual) == place(plain));
    }
    expected[len - 1]
}

/// The voice's fields, with its data's address standing for the data.
fn place(voice: &Voice<'_>) -> [u32; 7] {
    // SAFETY: a voice that is playing has no padding and nothing uninitialised.
    unsafe { core::mem::transmute_copy(voice) }
}

fn random_voice(rng: &mut Rng) -> Voice<'static> {
    let mut among = |choices: &[u32]| {
        let most = *rng.choose(choices).unwrap();
        if rng.range(0..4) == 0 { most } else { rng.range(0..=most as i32) as u32 }
    };
    let len = among(&[3, 40, 900, 69_000]);
    let data = &NOISE[among(&[999]) as usize..][..len as usize];
    let step = among(&[0xF000, 0x1_0000, 0x3_0000, MAX_STEP]);
    let (volume, pan) = (among(&[0, 40, UNITY, UNITY]), among(&[2 * UNITY]) as i32 - UNITY as i32);
    let mut voice = voice(data, among(&[0, 5, len, len]), step, volume, pan);
    voice.skip(len.saturating_sub(among(&[200, len])));
    voice
}

#[vblank::test(frames = 3000)]
fn random_voices_mix_as_the_plain_mixer_has_them() {
    let mut rng = Rng::new(1);
    for round in 0..120 {
        let count = [1, 2, 5, 16][round % 4];
        let mut voices = [Voice::IDLE; 16];
        voices[..count].fill_with(|| random_voice(&mut rng));
        rng.shuffle(&mut voices);
        for _ in 0..2 {
            assert_same(&mut voices, BLOCK * rng.range(1..=12) as usize);
        }
    }
}

#[vblank::test]
fn a_long_loop_is_followed_round_at_the_highest_speed() {
    for loop_len in [0x6FFF, 0x7000, 0x7001, 0x1_0001] {
        let mut voices = [voice(&NOISE, loop_len, MAX_STEP, UNITY, 0)];
        (0..10).for_each(|_| _ = assert_same(&mut voices, MOST_SAMPLES));
    }
}

#[vblank::test(frames = 600)]
fn a_step_of_one_is_the_same_from_each_byte_of_a_word() {
    for (start, loop_len) in (128..132).flat_map(|start| [(start, 0), (start, 101)]) {
        let plain = voice(&NOISE[start..][..300], loop_len, 0x1_0000, UNITY, 40);
        let mut voices = [plain, voice(&NOISE, 0, 0x1_2345, 99, -40), plain];
        voices[2].skip(4);
        (0..5).for_each(|_| _ = assert_same(&mut voices, 96));
    }
}

/// The mixer takes stack for each voice, which the count of frames cannot see.
#[vblank::test(stack = 32768)]
fn every_channel_at_full_scale_saturates_and_does_not_wrap() {
    let (low, high) = (&NOISE[..64], &NOISE[64..128]);
    let hard = UNITY as i32;
    for (data, limit) in [(low, i8::MIN), (high, i8::MAX)] {
        let loud = |pan| voice(data, 64, 0x1_0000, UNITY, pan);
        assert_eq!(assert_same(&mut [loud(0); 1], BLOCK), [limit; 2]);
        assert_eq!(assert_same(&mut [loud(0); 2], BLOCK), [limit; 2]);
        assert_eq!(assert_same(&mut [loud(0); 64], BLOCK), [limit; 2]);
        assert_eq!(assert_same(&mut [loud(-hard); 64], BLOCK), [limit, 0]);
        assert_eq!(assert_same(&mut [loud(hard); 64], BLOCK), [0, limit]);
    }
    let apart = [voice(low, 64, 0, UNITY, -hard), voice(high, 64, 0, UNITY, hard)];
    let mut both = [apart[0], apart[0], apart[1], apart[1]];
    assert_eq!(assert_same(&mut both, BLOCK), [i8::MIN, i8::MAX]);
}

#[vblank::test]
fn a_voice_at_volume_0_is_silent_and_moves_on() {
    let mut voices = [voice(&NOISE[128..228], 0, 0x1_0000, 0, 0)];
    assert_eq!(assert_same(&mut voices, 96), [0; 2]);
    assert!(voices[0].is_playing());
    assert_same(&mut voices, BLOCK);
    assert!(!voices[0].is_playing());
}
