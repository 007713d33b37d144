use vblank::save::{Eeprom, Flash, Memory, Slots};

pub fn sizes(slots: &mut Slots<Eeprom<512>, 4>, flash: Flash<0x1_0000>) {
    let _ = slots.store(0, &[0_u8; 48]);
    let _ = slots.store(0, &[0_u8; 49]); //~ too large for a slot
    flash.into_slots::<9>(); //~ too many slots for the memory
}
