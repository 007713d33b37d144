//! No handle is `Send` or `Sync`. That keeps handles out of statics, and so out of interrupt
//! handlers, which the SDK's unlocked state relies on. A failure here is a compile error.

use vblank::audio::psg::{Noise, Psg, Square, Wave};
use vblank::prelude::*;
use vblank::save::{Cartridge, Eeprom, Flash, Slots, Sram};
use vblank::video::bitmap::{Bitmap, Mode3, Mode4, Mode5};
use vblank::video::{AffineBackground, Reserved, Tiles};

/// A type that is `Send` or `Sync` has more than one of these, so that `_` is ambiguous.
trait Confined<Which> {
    const HOLDS: () = ();
}

impl<T> Confined<()> for T {}
impl<T: Send> Confined<u8> for T {}
impl<T: Sync> Confined<u16> for T {}

macro_rules! assert_confined {
    ($($handle:ty),* $(,)?) => {$(
        const _: () = <$handle as Confined<_>>::HOLDS;
    )*};
}

assert_confined!(Gba, Display, Keypad, Error, vblank::cartridge::Clock, vblank::cartridge::Rumble);
assert_confined!(Mixer, Psg, Square<1>, Square<2>, Wave, Noise);
assert_confined!(Cartridge, Sram, Flash<0x1_0000>, Eeprom<512>, Slots<Sram, 1>);
assert_confined!(Palette, Tiles, Reserved, Background, AffineBackground, Sprite, Text, Room);
assert_confined!(Bitmap<Mode3>, Bitmap<Mode4>, Bitmap<Mode5>, PerLine<Color>, Split);
assert_confined!(vblank::link::Link<u8>, vblank::link::Lockstep);
