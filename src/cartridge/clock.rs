//! The real-time clock, a Seiko S-3511 on three pins of the cartridge port.
//!
//! The console raises SELECT and sends a command byte, high bit first. The command's data follows
//! in either direction, low bit first, one bit for each rise of TICK.

use core::fmt;

use super::DateTime;
use crate::hw::port;
use crate::rt::Main;

const TICK: u16 = 1 << 0;
const DATA: u16 = 1 << 1;
const SELECT: u16 = 1 << 2;
const PINS: u16 = TICK | DATA | SELECT;

#[derive(Clone, Copy)]
enum Command {
    Reset = 0x60,
    WriteStatus = 0x62,
    ReadStatus = 0x63,
    ReadDateTime = 0x65,
}

/// Bits of the status.
const COUNTS_24_HOURS: u8 = 1 << 6;
const LOST_POWER: u8 = 1 << 7;
/// In the hour's byte.
const AFTERNOON: u8 = 1 << 7;

/// The cartridge's clock, which a battery keeps going while the console is off.
///
/// ```no_run
/// # fn greet(gba: &mut vblank::Gba) {
/// let is_night = gba.clock.now().is_ok_and(|now| !(6..21).contains(&now.hour()));
/// # }
/// ```
#[derive(Debug)]
pub struct Clock {
    pub(crate) main: Main,
}

/// Why the clock gave no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClockError {
    /// The cartridge has no clock.
    Missing,
    /// The clock has been without power, so its time was lost. It has started again from the
    /// beginning of 2000, and the next call gives that. If this comes at every boot, the battery
    /// needs replacing.
    FlatBattery,
    /// The clock gave a date or a time that does not exist.
    Invalid,
}

impl fmt::Display for ClockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "no clock: turn it on in the flash cart or emulator",
            Self::FlatBattery => "the clock lost its time: check the cartridge's battery",
            Self::Invalid => "the clock's date does not exist: set it in the flash cart's menu",
        })
    }
}

impl core::error::Error for ClockError {}

impl Clock {
    /// The date and time. Reading them takes a twentieth of a frame, and holds up no interrupt.
    ///
    /// # Errors
    ///
    /// If there is no clock, or it has no valid time.
    pub fn now(&mut self) -> Result<DateTime, ClockError> {
        /// Some flash carts and emulators give a clock to a ROM that holds this.
        #[repr(align(4))]
        struct Marker([u8; 12]);
        static MARKER: Marker = Marker(*b"SIIRTC_V001\0");
        // SAFETY: a static is readable. No optimiser may drop a volatile read, or its target.
        unsafe { MARKER.0.as_ptr().read_volatile() };

        let [status] = self.read(Command::ReadStatus);
        // With no cartridge at all, the pin reads as high.
        if status == 0xFF {
            return Err(ClockError::Missing);
        }
        if status & LOST_POWER != 0 {
            self.write(Command::Reset, &[]);
            self.write(Command::WriteStatus, &[COUNTS_24_HOURS]);
            return Err(ClockError::FlatBattery);
        }
        decode(status, self.read(Command::ReadDateTime))
    }

    fn read<const N: usize>(&mut self, command: Command) -> [u8; N] {
        self.transfer(command, |clock| {
            port::drive(clock.main, PINS, TICK | SELECT);
            core::array::from_fn(|_| clock.exchange(0))
        })
    }

    fn write(&mut self, command: Command, bytes: &[u8]) {
        self.transfer(command, |clock| bytes.iter().for_each(|&byte| _ = clock.exchange(byte)));
    }

    fn transfer<R>(&mut self, command: Command, move_data: impl FnOnce(&mut Self) -> R) -> R {
        port::while_readable(|| {
            port::drive(self.main, PINS, PINS);
            self.hold(TICK);
            self.hold(TICK | SELECT);
            self.exchange((command as u8).reverse_bits());
            let result = move_data(self);
            self.hold(TICK);
            result
        })
    }

    /// Sends a byte or receives one, by the direction of DATA, low bit first.
    #[inline(never)]
    fn exchange(&mut self, sent: u8) -> u8 {
        (0..8).fold(0, |received, bit| {
            let data = if sent >> bit & 1 != 0 { DATA } else { 0 };
            self.hold(SELECT | data);
            self.hold(SELECT | data | TICK);
            received | u8::from(port::levels() & DATA != 0) << bit
        })
    }

    /// Sets the pins, for the 2.5 µs that the chip needs. Each read takes 4 cycles at least,
    /// wherever this code runs from.
    fn hold(&mut self, high: u16) {
        port::set(self.main, PINS, high);
        (0..8).for_each(|_| _ = port::levels());
    }
}

/// Each byte holds two decimal digits.
fn decode(status: u8, bytes: [u8; 7]) -> Result<DateTime, ClockError> {
    if bytes == [0; 7] {
        return Err(ClockError::Missing);
    }
    let [year, month, day, _weekday, hour, minute, second] = bytes;
    let number = |byte: u8| match (byte >> 4, byte & 15) {
        (tens @ ..10, ones @ ..10) => Ok(10 * tens + ones),
        _ => Err(ClockError::Invalid),
    };
    let half_day = if status & COUNTS_24_HOURS == 0 && hour & AFTERNOON != 0 { 12 } else { 0 };
    let date = [2000 + u16::from(number(year)?), number(month)?.into(), number(day)?.into()];
    let time = [number(hour & !AFTERNOON)? + half_day, number(minute)?, number(second)?];
    DateTime::new(date, time).ok_or(ClockError::Invalid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_counting_hours_are_read_and_nonsense_is_not() {
        let evening = DateTime::new([2031, 12, 25], [19, 5, 59]).ok_or(ClockError::Invalid);
        for (status, hour) in [(COUNTS_24_HOURS, 0x19), (COUNTS_24_HOURS, 0x99), (0, 0x87)] {
            assert_eq!(decode(status, [0x31, 0x12, 0x25, 4, hour, 0x05, 0x59]), evening);
        }
        // A digit over 9, 30 February, and the chip's test mode.
        for bytes in [[0x0A, 1, 1, 0, 0, 0, 0], [4, 2, 0x30, 0, 0, 0, 0], [1, 1, 1, 0, 0, 0, 0x80]]
        {
            assert_eq!(decode(COUNTS_24_HOURS, bytes), Err(ClockError::Invalid));
        }
    }
}
