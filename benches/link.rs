//! Sends 16 bytes in every frame to the other consoles on a cable, and checks theirs.
//!
//! Holding A from boot adds a mixer, raster effects with a split, and a draw queue that is full.
//! Holding Select from boot adds a write to EEPROM in every frame.
//! While B is held, each frame takes forty.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::hw::mmio::KEYINPUT;
use vblank::link::{Event, Link, LinkError, MAX_PLAYERS};
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt};
use vblank::video::{Depth, Tiles};

/// How many messages have come from each player.
#[used]
static RECEIVED: [Atomic<u32>; MAX_PLAYERS] = [const { Atomic::new(0) }; _];
/// How many messages have been sent, and how many found the queue full.
#[used]
static SENT: Atomic<u32> = Atomic::new(0);
#[used]
static REFUSED: Atomic<u32> = Atomic::new(0);

static NOISE: [u8; 1000] = [90; _];
static WORDS: [u32; 128] = [7; _];
static SKY: Lines<Color> = Lines::new();
static LIGHT: Lines<u16> = Lines::new();

/// It has the two values that the hardware gives a meaning of its own.
fn message(number: u32) -> [u32; 4] {
    [number, 0, u32::MAX, !number]
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut link = Link::<[u32; 4]>::start(&mut gba.timer1, "bench")?;
    let mut load = None;
    if gba.keys.poll().held(Key::A) {
        let mut mixer = gba.start_mixer();
        (0..8).for_each(|_| _ = mixer.play(Sound::mono(&NOISE, 9000).looping(true)));
        let display = &mut gba.display;
        let sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
        let light = PerLine::new(display, Target::BRIGHTNESS, &LIGHT)?;
        let mut split = Split::new(display, 80)?;
        split.set(Target::MOSAIC, Default::default())?;
        load = Some((Tiles::new(display, Depth::Colors16, 16)?, mixer, sky, light, split));
        display.commit();
    }

    let saves = gba.keys.poll().held(Key::SELECT);
    let mut eeprom = saves.then(|| gba.save.eeprom_8k(gba.dma3)).transpose()?;

    let mut expected = [None; MAX_PLAYERS];
    loop {
        while let Some(event) = link.poll() {
            match event {
                Event::Message(player, words) => {
                    let number = expected[player].unwrap_or(words[0]);
                    let [first, zeros, ones, last] = words;
                    assert!(first == number && zeros == 0 && ones == u32::MAX && last == !number);
                    expected[player] = Some(number + 1);
                    RECEIVED[player].set(RECEIVED[player].get() + 1);
                }
                Event::Joined(player) => {
                    expected[player] = None;
                    info!("joined {player}");
                }
                Event::Left(player) => info!("left {player}"),
                _ => panic!("a message was garbled"),
            }
        }
        match link.send(&message(SENT.get())) {
            Ok(()) => SENT.set(SENT.get() + 1),
            Err(LinkError::QueueFull) => REFUSED.set(REFUSED.get() + 1),
            Err(_) => {}
        }
        if let Some((tiles, ..)) = &load {
            while tiles.write_static(0, &WORDS).is_ok() {}
        }
        if let Some(eeprom) = &mut eeprom {
            eeprom.write(0, &gba.display.frame().to_le_bytes())?;
        }
        if KEYINPUT.read().b() {
            (1..40).for_each(|_| irq::wait(Interrupt::VBlank));
        }
        gba.display.commit();
    }
}
