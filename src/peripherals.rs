//! The console's hardware, as values that a game owns.

use crate::rt::Main;
use crate::video::Display;

/// The console. [`#[entry]`](macro@crate::entry) passes the only one to `main`.
///
/// Each field takes no memory, and can be moved out or lent on its own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gba {
    /// The screen, with DMA 0.
    pub display: Display,
}

impl Gba {
    /// For `#[entry]` and `#[test]`.
    ///
    /// # Safety
    ///
    /// Call it once, and not from an interrupt handler.
    #[doc(hidden)]
    #[inline(always)]
    #[must_use]
    pub const unsafe fn steal() -> Self {
        // SAFETY: the caller is the main program.
        let main = unsafe { Main::assume() };
        Self { display: Display { main } }
    }
}
