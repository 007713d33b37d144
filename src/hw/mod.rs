//! The hardware itself: the register map, video memory, DMA, timers and BIOS calls.
//!
//! A game can do everything here by hand, but the registers that [`crate::video`] manages are
//! rewritten by every commit.

pub mod bios;
pub(crate) mod block;
pub mod dma;
pub(crate) mod loan;
pub(crate) mod mask;
pub mod mmio;
pub(crate) mod port;
pub mod timer;
pub mod types;

pub use block::{Destination, copy, fill};
pub(crate) use mask::masked;

/// Stops the compiler moving memory accesses across this point.
///
/// DMA and interrupt handlers touch memory behind its back, and the target has no atomics.
#[inline(always)]
pub(crate) fn barrier() {
    // SAFETY: an empty block does nothing. Without `nomem` it counts as touching all memory.
    unsafe { core::arch::asm!("", options(nostack, preserves_flags)) }
}

/// Declares routines written in assembly. On the host, where they do not exist, a call panics.
macro_rules! asm_routines {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $ty:ty),*) $(-> $ret:ty)? = $symbol:literal;)*) => {$(
        #[cfg(target_os = "none")]
        unsafe extern "C" {
            $(#[$doc])*
            #[link_name = $symbol]
            $vis fn $name($($arg: $ty),*) $(-> $ret)?;
        }

        #[cfg(not(target_os = "none"))]
        $(#[$doc])*
        $vis unsafe extern "C" fn $name($(_: $ty),*) $(-> $ret)? {
            unreachable!(concat!($symbol, " exists only on the GBA"))
        }
    )*};
}
pub(crate) use asm_routines;
