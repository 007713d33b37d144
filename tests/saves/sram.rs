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

#[vblank::test]
fn kept_cells_are_saved_and_fit_a_larger_list(mut gba: vblank::Gba) -> Result<(), vblank::Error> {
    use vblank::prelude::*;
    use vblank::room::{KeptCells, Metatile};

    static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
    const DOOR: Metatile = CELLAR.metatile("door").unwrap().flip_x(true);
    let mut slots = gba.save.sram()?.into_slots::<1>();
    let mut room = Room::load(&mut gba.display, &CELLAR)?;
    let mut kept = KeptCells::<2>::new();
    kept.set_cell(300, &mut room, 1, vec2(3, 8), DOOR)?;
    kept.set_cell(300, &mut room, 0, vec2(14, 2), DOOR)?;
    slots.store(0, &kept)?;
    drop(room);

    assert!(slots.load::<KeptCells<1>>(0).is_err());
    let mut room = Room::load(&mut gba.display, &CELLAR)?;
    slots.load::<KeptCells<5>>(0)?.restore(300, &mut room)?;
    assert_eq!([room.cell(1, vec2(3, 8)), room.cell(0, vec2(14, 2))], [Some(DOOR); 2]);
    Ok(())
}
