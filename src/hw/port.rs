//! The cartridge port: four pins on some cartridges, which lead to a clock, a motor or a sensor.
//!
//! Its registers lie among the ROM's addresses, where a cartridge without it ignores writes and
//! gives zeros. The clock and the motor share the registers, and none can be read at all times, so
//! a copy of them is kept here.

use core::cell::Cell;

use super::mmio::{Safe, VolAddress};
use crate::rt::{Main, MainOnly};

// SAFETY: a halfword of the port, or else one of the zeros that start-up leaves in the ROM there.
const LEVELS: VolAddress<u16, Safe, Safe> = unsafe { VolAddress::new(0x0800_00C4) };
// SAFETY: as above.
const OUTPUTS: VolAddress<u16, (), Safe> = unsafe { VolAddress::new(0x0800_00C6) };
// SAFETY: as above.
const READABLE: VolAddress<u16, (), Safe> = unsafe { VolAddress::new(0x0800_00C8) };

/// The pin of the rumble motor.
pub(crate) const MOTOR: u16 = 1 << 3;

struct Pins {
    high: Cell<u16>,
    /// Only pins in use are driven: on other cartridges, a sensor drives the rest.
    driven: Cell<u16>,
}

#[crate::ewram(zeroed)]
static PINS: MainOnly<Pins> = MainOnly::new(Pins { high: Cell::new(0), driven: Cell::new(0) });

/// Of `pins`, makes `driven` outputs and the rest inputs.
pub(crate) fn drive(main: Main, pins: u16, driven: u16) {
    let all = &PINS.get(main).driven;
    all.set(all.get() & !pins | driven);
    OUTPUTS.write(all.get());
}

/// Of `pins`, makes `high` high and the rest low.
pub(crate) fn set(main: Main, pins: u16, high: u16) {
    let all = &PINS.get(main).high;
    all.set(all.get() & !pins | high);
    LEVELS.write(all.get());
}

/// Whether [`set`] has made `pin` high.
#[inline]
pub(crate) fn is_high(main: Main, pin: u16) -> bool {
    PINS.get(main).high.get() & pin != 0
}

/// Runs `f`, in which [`levels`] works.
pub(crate) fn while_readable<R>(f: impl FnOnce() -> R) -> R {
    READABLE.write(1);
    let result = f();
    READABLE.write(0);
    result
}

/// The pins that are high.
pub(crate) fn levels() -> u16 {
    LEVELS.read()
}

/// Stops the motor, if it runs. In a game that has none, the compiler leaves nothing of this.
#[inline]
pub(crate) fn stop_motor(main: Main) {
    if is_high(main, MOTOR) {
        set(main, MOTOR, 0);
    }
}
