//! Mixes 8 looping channels at 18,157 Hz, each at its own speed and pan.

#![no_std]
#![no_main]

use agb::fixnum::Num;
use agb::sound::mixer::{Frequency, SoundChannel, SoundData};
use agb_workloads::PATTERN;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut mixer = gba.mixer.mixer(Frequency::Hz18157);
    for index in 0..8 {
        // SAFETY: the bytes are aligned.
        let mut channel = SoundChannel::new(unsafe { SoundData::new(&PATTERN.0) });
        channel.should_loop().playback(Num::from_raw(161 + 36 * index));
        channel.panning(Num::from_raw(64 * index as i16 - 224));
        channel.volume(Num::from_raw(64));
        mixer.play_sound(channel).expect("agb has 8 channels");
    }
    loop {
        mixer.frame();
        graphics.frame().commit();
    }
}
