//! Plays sound in many ways, each for 20 frames after it logs its name, and then times some seeks.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::fmt::Arguments;

use vblank::audio::Rate;
use vblank::hw::timer::Stopwatch;
use vblank::prelude::*;

/// `bench_mixer`'s.
static SAW: [u8; 4000] = {
    let (mut levels, mut at) = ([0; _], 0);
    while at < levels.len() {
        levels[at] = (at * 3 + at * at / 2000) as u8;
        at += 1;
    }
    levels
};
const USUAL: Sound = Sound::mono(&SAW, 18_157).looping(true).volume(fixed!(0.25));

static ZAP: Sound = include_sound!("benches/games/art/zap.wav");
static RECORDING: Music = include_music!("benches/games/art/zap.wav");
static SONG: Music = include_music!("benches/games/art/song.xm");
static SEEKABLE: Music = include_music!("benches/games/art/song.xm", seekable);

fn show(gba: &mut Gba, name: Arguments<'_>) {
    gba.display.commit();
    info!("{name}");
    (0..20).for_each(|_| gba.display.commit());
}

/// As `bench_mixer` does, with each speed multiplied by `speed`.
fn play(mixer: &mut Mixer, sound: Sound, count: i32, speed: Fixed) {
    mixer.stop_sounds();
    for channel in (0..count).map(|channel| channel % 8) {
        let speed = speed * (fixed!(0.63) + fixed!(0.14) * channel);
        mixer.play(sound.speed(speed).pan(fixed!(0.25) * channel - fixed!(0.875)));
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> ! {
    show(&mut gba, format_args!("idle"));
    for rate in [Rate::HZ_10512, Rate::HZ_18157, Rate::HZ_31536] {
        for count in [0, 1, 8, 16, 32] {
            let mut mixer = gba.start_mixer_with(rate, count.max(8) as usize);
            let sound =
                Sound::mono(&SAW, rate.hertz()).looping(true).volume(fixed!(2) / count.max(8));
            play(&mut mixer, sound, count, Fixed::ONE);
            show(&mut gba, format_args!("{count} channels at {rate:?}"));
        }
    }

    let mut mixer = gba.start_mixer();
    for (name, sound, speed) in [
        ("full volume", USUAL.volume(fixed!(1)), fixed!(1)),
        ("quiet", USUAL.volume(fixed!(0.1)), fixed!(1)),
        ("two octaves down", USUAL, fixed!(0.25)),
        ("an octave up", USUAL, fixed!(2)),
        ("three octaves up", USUAL, fixed!(8)),
        ("loops of 512", USUAL.loop_points(0..512), fixed!(1)),
        ("loops of 128", USUAL.loop_points(0..128), fixed!(1)),
        ("loops of 32", USUAL.loop_points(0..32), fixed!(1)),
    ] {
        play(&mut mixer, sound, 8, speed);
        show(&mut gba, format_args!("{name}"));
    }
    mixer.stop_sounds();
    (0..8).for_each(|_| _ = mixer.play(ZAP.volume(fixed!(0.12))));
    show(&mut gba, format_args!("at the mixer's rate"));

    mixer.stop_sounds();
    for speed in [1, 2] {
        mixer.play_music(RECORDING);
        mixer.set_music_speed(Fixed::from_int(speed));
        mixer.seek_music(333);
        show(&mut gba, format_args!("a recording at speed {speed}"));
    }

    // The last is as far past a bookmark as can be.
    for (name, music, millis) in
        [("recording", RECORDING, 400), ("song", SONG, 15_000), ("seekable", SEEKABLE, 15_000)]
    {
        mixer.play_music(music);
        gba.display.commit();
        let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
        mixer.seek_music(millis);
        let cycles = watch.cycles();
        info!("seek in {name}: {cycles}");
    }
    loop {
        gba.display.commit();
    }
}
