use vblank::hw::{self, mmio::*};
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt, Shared};

fn write_only_registers() {
    BG0HOFS.read(); //~ no method named `read`
    BG2X.read(); //~ no method named `read`
    WIN0H.read(); //~ no method named `read`
    MOSAIC.read(); //~ no method named `read`
    BLDY.read(); //~ no method named `read`
    FIFO_A.read(); //~ no method named `read`
    DMA3SAD.read(); //~ no method named `read`
    TM0RELOAD.read(); //~ no method named `read`
}

fn read_only_registers() {
    VCOUNT.write(0); //~ no method named `write`
    TM0CNT_L.write(0); //~ no method named `write`
}

fn byte_stores() {
    VRAM.index(0).write(1_u8); //~ expected `u16`, found `u8`
    OBJ_VRAM.index(0).write(1_u8); //~ expected `u16`, found `u8`
    BG_PALETTE.index(0).write(1_u8); //~ expected `Color`, found `u8`
    OBJ_ATTR0.index(0).write(1_u8); //~ expected `ObjAttr0`, found `u8`
    hw::copy(VRAM, &[0_u8; 4]); //~ mismatched types
}

fn handlers_cannot_reach_the_main_programs_state(mut gba: Gba) {
    let mut count = 0;
    irq::attach(Interrupt::VBlank, || count += 1); //~ expected fn pointer, found closure
}

static DISPLAY: Shared<Option<Display>> = Shared::new(&[], None); //~ cannot be sent
