//! Sleep, in which the console keeps its memory and draws almost no power.

use crate::hw::mmio::{self, Safe, VolAddress};
use crate::hw::types::{DisplayControl, IrqBits};
use crate::hw::{bios, masked, port};
use crate::input::{Key, Keypad};
use crate::rt::irq::{self, Interrupt};
use crate::video::{Color, Display};

/// Turns the screen, the sound and the motor off, and stops the console until all of `wake` are
/// pressed together. If they are held already, they must be let go first.
///
/// Afterwards sampled sounds and music go on from where they were, and the next commit brings the
/// picture back, with its raster effects. Notes of the PSG end. The keys that woke the console
/// count as held, and not as pressed. Timers stand still, and the link cable gets no answer.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// # fn frame(gba: &mut Gba) {
/// let combination = Key::L | Key::R | Key::SELECT;
/// if gba.keys.poll().down().contains(combination) {
///     vblank::power::sleep(&mut gba.display, &mut gba.keys, combination);
/// }
/// # }
/// ```
///
/// # Panics
///
/// If `wake` is no keys, or as [`Display::commit`].
#[track_caller]
pub fn sleep(display: &mut Display, keypad: &mut Keypad, wake: Key) {
    assert!(wake != Key::NONE, "no keys could end the sleep");
    port::stop_motor(display.main);
    crate::audio::without_sound(display.main, || {
        display.blank(Color::BLACK);
        wait_for_release(wake);
        masked(|| stop_until(wake));
    });
    keypad.poll();
}

fn are_held(keys: Key) -> bool {
    Key::from_bits(!mmio::KEYINPUT.read().to_u16()).contains(keys)
}

/// A key bounces as it comes up, which would count as the next press.
fn wait_for_release(keys: Key) {
    const STEADY_FRAMES: u32 = 3;
    let mut frames_up = 0;
    while frames_up < STEADY_FRAMES {
        irq::wait(Interrupt::VBlank);
        frames_up = if are_held(keys) { 0 } else { frames_up + 1 };
    }
}

/// Interrupts must be masked. The keypad's request ends the BIOS's Stop all the same.
fn stop_until(wake: Key) {
    const REQUEST_ON_ALL_OF: u16 = 0b11 << 14;
    // SAFETY: KEYCNT is a halfword that takes any bits.
    let key_control = unsafe { VolAddress::<u16, Safe, Safe>::new(mmio::KEYCNT.as_usize()) };
    let games_key_control = key_control.read();
    let sources = mmio::IE.read();

    wait_for_start_of_vblank();
    let display_control = mmio::DISPCNT.read();
    mmio::DISPCNT.write(DisplayControl::new().with_forced_blank(true));
    key_control.write(REQUEST_ON_ALL_OF | wake.bits());
    let keypad = IrqBits::new().with_keypad(true);
    // SAFETY: no interrupt is taken before IE is put back, and Stop has no arguments.
    unsafe {
        mmio::IE.write(keypad);
        // mGBA returns from Stop at once, and a console after any brush of the keys.
        while !are_held(wake) {
            mmio::IF.write(keypad);
            bios::call::<0x03>(0, 0);
        }
        key_control.write(games_key_control);
        wait_for_start_of_vblank();
        mmio::DISPCNT.write(display_control);
        // These requests are stale, and their handlers count on coming on time.
        mmio::IF.write(keypad.with_vblank(true).with_hblank(true).with_vcounter(true));
        mmio::IE.write(sources);
    }
}

fn wait_for_start_of_vblank() {
    while u32::from(mmio::VCOUNT.read()) != irq::VBLANK_LINE {}
}
