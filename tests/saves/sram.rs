//! A game with SRAM.

#![no_std]
#![no_main]

mod common;

common::save_tests!(gba => gba.save.sram());

/// Restarts for ever, with a count in SRAM as the only thing that may survive.
#[vblank::test]
fn soft_reset(mut gba: vblank::Gba) -> Result<(), vblank::Error> {
    use vblank::rt::irq::Atomic;

    static DIRTY: Atomic<bool> = Atomic::new(false);
    assert!(!DIRTY.update(|_| true));
    gba.display.commit();
    common::count_boots(gba.save.sram()?)?;
    vblank::hw::bios::soft_reset()
}
