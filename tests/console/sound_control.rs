//! Pausing sounds, their common volume, and a mixer that leaves the `Gba` whole.

use vblank::hw::timer::Period;
use vblank::prelude::*;

use crate::audio::{BEEP, frames_while, wait};

#[vblank::test]
fn a_paused_sound_keeps_its_position_while_a_later_one_plays(mut gba: Gba) {
    wait(1);
    let mut mixer = gba.start_mixer();
    let beep = mixer.play(BEEP).unwrap();
    wait(3);
    mixer.pause_sounds();
    let menu = mixer.play(BEEP).unwrap();
    assert_eq!(frames_while(|| mixer.is_playing(menu)), 10);
    assert_eq!([beep, menu].map(|sound| mixer.sample_position(sound)), [Some(3 * 304), None]);
    assert_eq!(mixer.level(beep), Fixed::ZERO);
    mixer.resume_sounds();
    wait(2);
    mixer.pause(beep);
    wait(2);
    mixer.resume(beep);
    assert_eq!(frames_while(|| mixer.is_playing(beep)), 5);
}

#[vblank::test]
fn one_volume_scales_the_sounds_that_play_and_those_to_come(mut gba: Gba) {
    let mut mixer = gba.start_mixer();
    let before = mixer.play(BEEP).unwrap();
    mixer.set_sounds_volume(fixed!(0.5));
    let after = mixer.play(BEEP.volume(fixed!(0.5))).unwrap();
    assert_eq!([before, after].map(|sound| mixer.level(sound)), [fixed!(0.25), fixed!(0.125)]);
    drop(mixer);
    let mut mixer = gba.start_mixer();
    let fresh = mixer.play(BEEP).unwrap();
    assert_eq!(mixer.level(fresh), fixed!(0.5));
}

#[vblank::test]
fn the_rest_of_the_gba_serves_meanwhile_and_all_of_it_afterwards(mut gba: Gba) {
    let mut words = [0_u32; 2];
    let mixer = gba.start_mixer();
    gba.dma3.fill(&mut words[..1], 3);
    gba.timer1.start(Period::from_hertz(10));
    drop(mixer);
    gba.dma1.fill(&mut words[1..], 1);
    gba.timer0.stop();
    assert_eq!(words, [3, 1]);
    let _ = Mixer::start(gba.dma1, gba.dma2, gba.timer0).release();
}

#[vblank::test]
#[should_panic(expected = "the mixer is using DMA 1 and 2")]
fn a_forgotten_mixer_keeps_its_dma(mut gba: Gba) {
    core::mem::forget(gba.start_mixer());
    gba.dma2.copy(&mut [0_u32; 4][..], &[1; 4]);
}

#[vblank::test]
#[should_panic(expected = "the mixer is using timer 0")]
fn the_mixers_timer_cannot_be_stopped(mut gba: Gba) {
    let _mixer = gba.start_mixer();
    gba.timer0.stop();
}

#[vblank::test]
#[should_panic(expected = "a mixer is running already")]
fn there_is_only_one_mixer(mut gba: Gba) {
    let _mixer = gba.start_mixer();
    let _ = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
}

#[vblank::test]
#[should_panic(expected = "drop the mixer")]
fn a_mixer_gives_back_no_token_that_it_did_not_take(mut gba: Gba) {
    let _ = gba.start_mixer().release();
}
