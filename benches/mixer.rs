//! Mixes eight looping channels at 18,157 Hz, at speeds from 0.63 to 1.61, each panned.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;

/// A saw whose teeth shrink, so that no stretch of it is like another.
static SAW: [u8; 4000] = {
    let (mut levels, mut at) = ([0; _], 0);
    while at < levels.len() {
        levels[at] = (at * 3 + at * at / 2000) as u8;
        at += 1;
    }
    levels
};

#[vblank::entry]
fn main(mut gba: Gba) -> ! {
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let sound = Sound::mono(&SAW, 18_157).looping(true).volume(fixed!(0.25));
    for channel in 0..8 {
        let speed = fixed!(0.63) + fixed!(0.14) * channel;
        mixer.play(sound.speed(speed).pan(fixed!(0.25) * channel - fixed!(0.875)));
    }
    loop {
        gba.display.commit();
    }
}
