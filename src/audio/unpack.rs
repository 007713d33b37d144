//! Unpacking recorded music in ARM code. It gives exactly what [`recorded::unpack`] gives.

use vblank_playback::recorded::{self, PACKET_BYTES, PACKET_LEVELS};

static PREDICTORS: [[u8; 2]; 8] = recorded::PREDICTORS;
static SCALES: [u16; 32] = recorded::SCALES;

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("unpack.s"), PACKET_LEVELS = const PACKET_LEVELS);

crate::hw::asm_routines! {
    fn unpack_packets(packets: *const u8, levels: *mut u8, count: usize, tables: *const Tables) = "__vblank_unpack_music";
}

/// The routine loads both at once.
#[repr(C)]
struct Tables(&'static [[u8; 2]; 8], &'static [u16; 32]);

/// Fills `levels`, which is whole packets' worth, at least one.
#[inline(always)]
pub(super) fn unpack(packets: &[u8], levels: &mut [u8]) {
    let count = levels.len() / PACKET_LEVELS;
    assert!(count > 0 && count * PACKET_BYTES <= packets.len());
    // SAFETY: both hold that many packets.
    unsafe {
        unpack_packets(packets.as_ptr(), levels.as_mut_ptr(), count, &Tables(&PREDICTORS, &SCALES))
    }
}
