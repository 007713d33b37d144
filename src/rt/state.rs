//! Statics that the SDK's handles share.

use core::cell::UnsafeCell;
use core::marker::PhantomData;

/// Proof that code is the main program, not an interrupt handler.
///
/// Every handle holds one. It is neither `Send` nor `Sync`, so no handle gets into a static, which
/// is the only way into a handler.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Main(PhantomData<*const ()>);

impl Main {
    /// # Safety
    ///
    /// The caller is the main program, or runs while that is parked in a commit.
    #[inline(always)]
    pub(crate) const unsafe fn assume() -> Self {
        Self(PhantomData)
    }
}

/// A static that only the main program can reach, so that it can hold `Cell`s.
#[repr(transparent)]
pub(crate) struct MainOnly<T>(T);

// SAFETY: the contents are out of reach without a `Main`.
unsafe impl<T> Sync for MainOnly<T> {}

impl<T> MainOnly<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(value)
    }

    #[inline(always)]
    pub(crate) fn get(&self, _: Main) -> &T {
        &self.0
    }
}

/// A mutable static whose users take turns.
#[repr(transparent)]
pub(crate) struct State<T>(UnsafeCell<T>);

// SAFETY: any access is `unsafe`, and its author rules out any other.
unsafe impl<T> Sync for State<T> {}

impl<T> State<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub(crate) const fn as_ptr(&self) -> *const T {
        self.0.get()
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
