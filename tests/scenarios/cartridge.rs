//! The clock and the motor.

use vblank::prelude::*;

/// Logs the clock in each frame in which B is pressed. A runs the motor, Select resets and Start
/// panics.
#[vblank::test]
fn clock_and_motor(mut gba: Gba) -> ! {
    info!("boot");
    loop {
        let keys = gba.keys.poll();
        if keys.pressed(Key::A) {
            gba.rumble.set(true);
        }
        if keys.pressed(Key::B) {
            match gba.clock.now() {
                Ok(now) => info!("clock {now}"),
                Err(error) => info!("clock {error:?}"),
            }
        }
        if keys.pressed(Key::SELECT) {
            vblank::hw::bios::soft_reset();
        }
        assert!(!keys.pressed(Key::START));
        gba.display.commit();
    }
}

#[vblank::test(clock = "2031-12-25 19:05:00")]
fn a_test_sets_the_clock(mut gba: Gba) -> Result<(), Error> {
    assert_eq!(
        Some(gba.clock.now()?),
        vblank::cartridge::DateTime::new([2031, 12, 25], [19, 5, 0])
    );
    Ok(())
}
