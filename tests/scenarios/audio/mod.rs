//! The mixer, music and the PSG.

mod voices;

use vblank::audio::Rate;
use vblank::audio::psg::{Duty, Envelope, Psg, Sweep, Texture, Tone, WaveVolume, Waveform};
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt};
use voices::{HERTZ, LEVELS, VOICES};

static SONG: Music = include_music!("examples/assets/water/still_water.xm");

/// Never halts or commits, and is mostly inside the mixer's lock when VBlank comes.
fn play_voices(mut gba: Gba, rate: Rate) {
    gba.display.commit();
    let mut mixer = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, rate, VOICES.len());
    let playing = VOICES.map(|(len, loop_len, speed, volume, pan)| {
        let sound = Sound::mono(&LEVELS[..len], HERTZ).speed(Fixed::from_bits(speed));
        let sound = sound.volume(Fixed::from_bits(volume)).pan(Fixed::from_bits(pan));
        mixer.play(if loop_len == 0 { sound } else { sound.loop_points(len - loop_len..len) })
    });
    loop {
        assert!(mixer.is_playing(playing[0].unwrap()));
    }
}

#[vblank::test]
fn voices_10512(gba: Gba) {
    play_voices(gba, Rate::HZ_10512);
}

#[vblank::test]
fn voices_18157(gba: Gba) {
    play_voices(gba, Rate::HZ_18157);
}

#[vblank::test]
fn voices_31536(gba: Gba) {
    play_voices(gba, Rate::HZ_31536);
}

/// A pauses the song and B resumes it, L fades it out over 20 frames, and Start begins it again.
#[vblank::test]
fn music(mut gba: Gba) {
    gba.display.commit();
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    mixer.play_music(SONG);
    loop {
        match gba.keys.poll() {
            keys if keys.pressed(Key::A) => mixer.pause_music(),
            keys if keys.pressed(Key::B) => mixer.resume_music(),
            keys if keys.pressed(Key::L) => mixer.fade_music(Fixed::ZERO, 20),
            keys if keys.pressed(Key::START) => mixer.play_music(SONG),
            _ => {}
        }
        gba.display.commit();
    }
}

/// Effects by DMA, by interrupt and by split. A starts a mix that lasts far into the picture.
#[vblank::test]
fn raster(mut gba: Gba) -> Result<(), Error> {
    static COLORS: Lines<Color> = Lines::new();
    static FADES: Lines<u16> = Lines::new();
    let display = &mut gba.display;
    let mut fades = PerLine::new(display, Target::BRIGHTNESS, &FADES)?;
    fades.redraw(|lines| *lines = core::array::from_fn(|line| line as u16 % 5));
    let mut colors = PerLine::new(display, Target::BACKDROP, &COLORS)?;
    colors.redraw(|lines| *lines = core::array::from_fn(|line| Color(199 * line as u16)));
    let mut split = Split::new(display, 20)?;
    split.set_visible(Layers::SPRITES, false)?;
    while !gba.keys.poll().held(Key::A) {
        display.commit();
    }
    let mut mixer = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_31536, 32);
    for _ in 0..32 {
        mixer.play(Sound::mono(&LEVELS, 40_000).looping(true));
    }
    loop {
        display.commit();
    }
}

/// 512 Hz on the left, 768 Hz on the right, and 1,280 Hz in both.
fn play_chord(psg: &mut Psg) {
    let (duty, envelope) = (Duty::Half, Envelope::steady(10));
    psg.square1.play(Tone::new(512).speakers(true, false), duty, envelope);
    psg.square2.play(Tone::new(768).speakers(false, true), duty, envelope);
    psg.wave.play(Tone::new(1280), &Waveform::TRIANGLE, WaveVolume::Full);
}

/// L starts the PSG. R starts the mixer on 320 Hz, and letting go releases it.
#[vblank::test]
fn psg_and_mixer(mut gba: Gba) {
    let (mut parts, mut mixer) = (Some((gba.dma1, gba.dma2, gba.timer0)), None);
    loop {
        irq::wait(Interrupt::VBlank);
        let keys = gba.keys.poll();
        if keys.pressed(Key::L) {
            play_chord(&mut gba.psg);
        }
        if let Some((dma1, dma2, timer0)) = parts.take_if(|_| keys.held(Key::R)) {
            let tone = Sound::mono(&[96, 160], 640).looping(true);
            mixer.insert(Mixer::start(dma1, dma2, timer0)).play(tone);
        }
        parts = parts.or(mixer.take_if(|_| !keys.held(Key::R)).map(Mixer::release));
    }
}

/// A sweeps up from 256 Hz, and B plays noise that falls silent in 15/64 of a second.
#[vblank::test]
fn psg_shapes(mut gba: Gba) {
    loop {
        irq::wait(Interrupt::VBlank);
        let (keys, psg) = (gba.keys.poll(), &mut gba.psg);
        if keys.pressed(Key::A) {
            let (tone, sweep) = (Tone::new(256).length(64), Sweep::up(2, 7));
            psg.square1.play_swept(tone, Duty::Half, Envelope::steady(15), sweep);
        }
        if keys.pressed(Key::B) {
            psg.noise.play(Tone::new(8192), Texture::Hiss, Envelope::fall(15, 1));
        }
    }
}
