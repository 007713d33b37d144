//! Statics that the SDK's handles share.

use core::cell::UnsafeCell;
use core::marker::PhantomData;

/// Makes a handle neither `Send` nor `Sync`, which keeps it out of statics and so out of interrupt
/// handlers.
pub(crate) type MainThread = PhantomData<*const ()>;

/// A mutable static whose users take turns.
#[repr(transparent)]
pub(crate) struct State<T>(UnsafeCell<T>);

// SAFETY: the only access is `get`, whose callers rule out any other.
unsafe impl<T> Sync for State<T> {}

impl<T> State<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// # Safety
    ///
    /// While the result is in use, nothing else may use the state, an interrupt handler included.
    #[allow(clippy::mut_from_ref)]
    #[inline(always)]
    pub(crate) unsafe fn get(&self) -> &mut T {
        // SAFETY: the caller has it alone.
        unsafe { &mut *self.0.get() }
    }
}
