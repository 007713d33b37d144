//! Large values that live in EWRAM and never pass through the stack.
//!
//! Rust builds a value on the stack before moving it, even into a `Box`. So each use of
//! [`in_ewram!`](crate::in_ewram) declares two statics: the value as it starts, in ROM, and a place
//! for it in EWRAM. Making or resetting the value copies one over the other.

use core::cell::UnsafeCell;
use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use super::irq::Atomic;

/// Makes a value in EWRAM, the console's 256 KiB of slower RAM, and gives the [`InEwram`] that
/// owns it. It needs no heap, and no stack however large the value is.
///
/// The value is a constant expression. It can be of any type, so it can hold sprites, rooms and
/// other handles, in `Option`s or pools that start empty.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// struct Level {
///     room: Option<Room>,
///     explored: [[bool; 256]; 256],
/// }
///
/// impl Level {
///     const fn new() -> Self {
///         Self { room: None, explored: [[false; 256]; 256] }
///     }
/// }
///
/// fn play(display: &mut Display, map: &'static RoomData) -> Result<(), Error> {
///     let mut level = vblank::in_ewram!(Level = Level::new());
///     level.room = Some(Room::load(display, map)?);
///     level.explored[3][4] = true;
///     Ok(())
/// }
/// ```
///
/// Each use of the macro takes the value's size in EWRAM for the whole game, and as much in ROM.
///
/// # Panics
///
/// If the value that this same line made last time has not been dropped.
#[macro_export]
macro_rules! in_ewram {
    ($type:ty = $value:expr) => {{
        const __VBLANK_VALUE: $type = $value;
        // Left alone, a value that holds a `Cell` would be put in IWRAM.
        #[cfg_attr(target_os = "none", unsafe(link_section = concat!(".rodata.in_ewram.", line!())))]
        static __VBLANK_START: $crate::rt::in_ewram::Start<$type> =
            $crate::rt::in_ewram::Start::new(__VBLANK_VALUE);
        #[cfg_attr(target_os = "none", unsafe(link_section = concat!(".bss.ewram.in_ewram.", line!())))]
        static IN_EWRAM: $crate::rt::in_ewram::Place<$type> = $crate::rt::in_ewram::Place::new();
        // SAFETY: the start is a constant.
        unsafe { IN_EWRAM.take(&__VBLANK_START) }
    }};
}

/// Owns a value that [`in_ewram!`](crate::in_ewram) made, as a `Box` would. Dropping it drops the
/// value, so the handles in there free what they hold.
///
/// ```no_run
/// use vblank::rt::InEwram;
///
/// let mut visited = vblank::in_ewram!([bool; 20_000] = [false; 20_000]);
/// visited[7] = true;
/// InEwram::reset(&mut visited);
/// ```
pub struct InEwram<T: 'static> {
    place: &'static Place<T>,
    start: &'static Start<T>,
    /// Makes this `Send` or `Sync` only if the value is.
    owns: PhantomData<T>,
}

impl<T> InEwram<T> {
    /// Drops the value, and puts the one that it started as in its place. Assigning a new value
    /// would build that on the stack.
    ///
    /// It is called as `InEwram::reset(&mut level)`, so that it hides no method of the value.
    pub fn reset(this: &mut Self) {
        /// Refills the place even if a destructor unwinds, as one can in a test on the host.
        struct Refill<'a, T: 'static>(&'a mut InEwram<T>);

        impl<T> Drop for Refill<'_, T> {
            fn drop(&mut self) {
                self.0.fill();
            }
        }

        let refill = Refill(this);
        // SAFETY: the place holds a value, and holds another before anything can reach it again.
        unsafe { refill.0.place.as_ptr().drop_in_place() };
    }

    /// Copies the start over the place, dropping nothing.
    fn fill(&mut self) {
        // SAFETY: this owns the place. A copy of a constant's bytes is a new value, as each use of
        // the constant would be.
        unsafe { self.place.as_ptr().copy_from_nonoverlapping(&raw const self.start.0, 1) };
    }
}

impl<T> Deref for InEwram<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this owns the place, which holds a value.
        unsafe { &*self.place.as_ptr() }
    }
}

impl<T> DerefMut for InEwram<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: this owns the place, which holds a value.
        unsafe { &mut *self.place.as_ptr() }
    }
}

impl<T> Drop for InEwram<T> {
    fn drop(&mut self) {
        // SAFETY: the place holds a value, and its next owner fills it before using it.
        unsafe { self.place.as_ptr().drop_in_place() };
        crate::hw::barrier();
        self.place.is_taken.set(false);
    }
}

impl<T: fmt::Debug> fmt::Debug for InEwram<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// A value as it starts.
#[doc(hidden)]
pub struct Start<T>(T);

// SAFETY: the value is never used or changed, only copied as bytes.
unsafe impl<T> Sync for Start<T> {}

impl<T> Start<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }
}

/// Room for a value. It starts as zeros, which take no ROM.
#[doc(hidden)]
pub struct Place<T> {
    is_taken: Atomic<bool>,
    value: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: the place has one owner at a time, and no value passes from one owner to the next.
unsafe impl<T> Sync for Place<T> {}

impl<T> Place<T> {
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self { is_taken: Atomic::new(false), value: UnsafeCell::new(MaybeUninit::zeroed()) }
    }

    /// # Safety
    ///
    /// `start` holds the value of a constant.
    #[inline]
    #[track_caller]
    pub unsafe fn take(&'static self, start: &'static Start<T>) -> InEwram<T> {
        let was_taken = self.is_taken.update(|_| true);
        assert!(!was_taken, "the last value of this in_ewram! is still in use: drop it first");
        let mut owner = InEwram { place: self, start, owns: PhantomData };
        owner.fill();
        owner
    }

    #[inline(always)]
    fn as_ptr(&self) -> *mut T {
        self.value.get().cast()
    }
}
