use vblank::save::{Eeprom, Flash, Memory, Slots};

pub fn sizes(slots: &mut Slots<Eeprom<512>, 4>, flash: Flash<0x1_0000>) {
    let _ = slots.store(0, &[0_u8; 48]);
    let _ = slots.store(0, &[0_u8; 49]); //~ too large for a slot
    flash.into_slots::<9>(); //~ too many slots for the memory
}

#[derive(vblank::save::Save)]
#[save(version = 2)]
pub struct Hero(u8);

#[derive(vblank::save::Save)]
pub struct Party {
    heroes: [Option<Hero>; 3], //~ give the holder a new version too
}

pub fn versions(slots: &mut Slots<Eeprom<512>, 4>) -> Option<Party> {
    slots.load(0).ok()
}
