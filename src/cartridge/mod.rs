//! What some cartridges have beside the ROM and the save memory: a clock and a rumble motor.
//!
//! Both are fields of [`Gba`](crate::Gba), and using one on a cartridge that lacks it does no harm.

mod clock;
mod date_time;

pub use clock::{Clock, ClockError};
pub use date_time::{DateTime, Weekday};

use crate::hw::port;
use crate::rt::Main;

/// The cartridge's rumble motor. Nothing tells whether there is one.
///
/// ```no_run
/// # fn shake(gba: &mut vblank::Gba) {
/// gba.rumble.set(true);
/// (0..10).for_each(|_| gba.display.commit());
/// gba.rumble.set(false);
/// # }
/// ```
#[derive(Debug)]
pub struct Rumble {
    pub(crate) main: Main,
}

impl Rumble {
    /// Starts or stops the motor. A panic, a soft reset and sleep stop it too.
    pub fn set(&mut self, on: bool) {
        if on == port::is_high(self.main, port::MOTOR) {
            return;
        }
        port::drive(self.main, port::MOTOR, port::MOTOR);
        port::set(self.main, port::MOTOR, if on { port::MOTOR } else { 0 });
    }
}
