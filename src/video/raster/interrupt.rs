//! The HBlank interrupt, for the per-line effects that get no DMA channel.
//!
//! The hardware raises it after VBlank's 68 lines too, where there is nothing to write. So it is
//! turned off as VBlank begins, and a line event turns it on again.

use crate::hw::mmio;
use crate::rt::irq::{
    Interrupt, LINES_PER_FRAME, LineEvent, NO_LINE, Turn, VBLANK_LINE, dispatcher,
};
use crate::video::commit::{self, Stage};

const HBLANK: u16 = Interrupt::HBlank.bit();
const LAST_LINE: u32 = LINES_PER_FRAME - 1;

static WAKE: LineEvent = LineEvent::new(Turn::LineStart, wake);

/// Turns it on or off. Only for VBlank.
#[inline]
pub(super) fn switch(on: bool) {
    if on == commit::is_enabled(Stage::RestHBlank) {
        return;
    }
    if on {
        commit::enable_rearm(Stage::RestHBlank, rest);
        dispatcher().want_for_sdk(0, HBLANK);
    } else {
        commit::disable(Stage::RestHBlank);
        WAKE.cancel();
        dispatcher().want_for_sdk(HBLANK, 0);
    }
}

extern "C" fn rest() {
    WAKE.schedule(LAST_LINE);
    dispatcher().want_for_sdk(HBLANK, 0);
    // If VBlank was held up, the event is a frame away.
    if !(VBLANK_LINE..LAST_LINE).contains(&u32::from(mmio::VCOUNT.read())) {
        dispatcher().want_for_sdk(0, HBLANK);
    }
}

extern "C" fn wake(_: u32) -> u32 {
    dispatcher().want_for_sdk(0, HBLANK);
    NO_LINE
}
