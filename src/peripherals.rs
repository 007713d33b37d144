//! The console's hardware, as values that a game owns.

/// The console. [`#[entry]`](macro@crate::entry) passes the only one to `main`.
///
/// Each field takes no memory, and can be moved out or lent on its own.
#[non_exhaustive]
pub struct Gba {}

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
        Self {}
    }
}
