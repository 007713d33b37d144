//! State that interrupt handlers and the main program both use.

use core::cell::UnsafeCell;
use core::fmt;
use core::mem::MaybeUninit;

use super::{Interrupt, dispatcher};
use crate::hw::{barrier, masked, mmio};

/// In a unit test, where threads take the place of interrupts.
const ON_HOST: bool = cfg!(not(target_os = "none"));

/// A value of 1, 2 or 4 bytes that any handler can read or write at any time, masking nothing.
///
/// An array of them is a table that an HBlank handler can read while the game rewrites it.
///
/// ```no_run
/// use vblank::rt::irq::{self, Atomic, Interrupt};
///
/// static FRAMES: Atomic<u32> = Atomic::new(0);
///
/// # fn count() -> Result<(), vblank::Error> {
/// irq::attach(Interrupt::VBlank, || FRAMES.set(FRAMES.get() + 1))?;
/// # Ok(())
/// # }
/// ```
#[repr(transparent)]
pub struct Atomic<T>(UnsafeCell<T>);

// SAFETY: every access is one instruction, and the console has one processor.
unsafe impl<T: Send> Sync for Atomic<T> {}

/// Unlike `transmute_copy`, this leaves no call to ROM in ARM code.
#[repr(C)]
union Bits<T: Copy> {
    value: T,
    halfword: MaybeUninit<u16>,
    word: MaybeUninit<u32>,
}

impl<T: Copy> Atomic<T> {
    const FITS: () = assert!(
        size_of::<T>() <= size_of::<usize>() && size_of::<T>() == align_of::<T>(),
        "Atomic holds one aligned value of 1, 2 or 4 bytes: use Shared"
    );

    /// Wraps `value`.
    pub const fn new(value: T) -> Self {
        let () = Self::FITS;
        Self(UnsafeCell::new(value))
    }

    /// The value.
    #[inline(always)]
    pub fn get(&self) -> T {
        let from = self.0.get();
        if ON_HOST {
            // SAFETY: every other thread waits its turn.
            return masked(|| unsafe { *from });
        }
        // SAFETY: the integer has the size and alignment of `T`, and the bytes are a `T`. Reading
        // as an integer makes it one access, whatever fields `T` has.
        unsafe {
            match size_of::<T>() {
                2 => Bits { halfword: from.cast::<MaybeUninit<u16>>().read_volatile() }.value,
                4 => Bits { word: from.cast::<MaybeUninit<u32>>().read_volatile() }.value,
                _ => from.read_volatile(),
            }
        }
    }

    /// Replaces the value.
    #[inline(always)]
    pub fn set(&self, value: T) {
        if ON_HOST {
            // SAFETY: every other thread waits its turn.
            return masked(|| unsafe { *self.0.get() = value });
        }
        if size_of::<T>() == 4 {
            // It may be a reference, whose target must be written before a handler can follow it.
            barrier();
        }
        let to = self.0.get();
        // SAFETY: as in `get`.
        unsafe {
            match size_of::<T>() {
                2 => to.cast::<MaybeUninit<u16>>().write_volatile(Bits { value }.halfword),
                4 => to.cast::<MaybeUninit<u32>>().write_volatile(Bits { value }.word),
                _ => to.write_volatile(value),
            }
        }
    }

    /// Replaces the value by `f` of it with every interrupt masked, and returns the old one. Only
    /// a value with two writers needs this; keep `f` to a few instructions.
    #[inline]
    pub fn update(&self, f: impl FnOnce(T) -> T) -> T {
        masked(|| {
            let old = self.get();
            self.set(f(old));
            old
        })
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for Atomic<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A value of any size that the main program shares with the handlers of some sources.
///
/// A lock keeps only the game's handlers for those sources waiting. Sound and raster effects go on.
///
/// ```no_run
/// use vblank::rt::irq::{self, Interrupt, Shared};
///
/// static TICKS: Shared<u64> = Shared::new(&[Interrupt::Timer2], 0);
///
/// irq::attach(Interrupt::Timer2, || TICKS.lock(|ticks| *ticks += 1))?;
/// let now = TICKS.lock(|ticks| *ticks);
/// # Ok::<(), vblank::Error>(())
/// ```
pub struct Shared<T> {
    sources: u16,
    locked: Atomic<bool>,
    value: UnsafeCell<T>,
}

// SAFETY: `lock` hands out one reference at a time.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T> Shared<T> {
    /// Wraps `value`. `sources` names every interrupt whose handler locks it.
    pub const fn new(sources: &[Interrupt], value: T) -> Self {
        let (mut bits, mut rest) = (0, sources);
        while let [source, others @ ..] = rest {
            bits |= source.bit();
            rest = others;
        }
        Self { sources: bits, locked: Atomic::new(false), value: UnsafeCell::new(value) }
    }

    /// Runs `f` on the value.
    ///
    /// # Panics
    ///
    /// If it is locked already: by the caller, or by code that an unlisted source interrupted.
    #[inline]
    #[track_caller]
    pub fn lock<R>(&self, f: impl FnOnce(&mut T) -> R) -> R {
        self.try_lock(f)
            .expect("Shared is locked already: list this handler's source in Shared::new")
    }

    #[inline]
    pub(crate) fn try_lock<R>(&self, f: impl FnOnce(&mut T) -> R) -> Option<R> {
        if ON_HOST {
            return masked(|| self.try_lock_with_unwinding(f));
        }
        dispatcher().hold(self.sources, || {
            // A handler that comes between these two lines has unlocked again by the second.
            if self.locked.get() {
                return None;
            }
            self.locked.set(true);
            barrier();
            // SAFETY: `locked` turns every other caller away.
            let result = f(unsafe { &mut *self.value.get() });
            barrier();
            self.locked.set(false);
            Some(result)
        })
    }

    /// A test that fails must not leave the value locked for the next.
    fn try_lock_with_unwinding<R>(&self, f: impl FnOnce(&mut T) -> R) -> Option<R> {
        struct Unlock<'a>(&'a Atomic<bool>);
        impl Drop for Unlock<'_> {
            fn drop(&mut self) {
                self.0.set(false);
            }
        }
        if self.locked.update(|_| true) {
            return None;
        }
        let _unlock = Unlock(&self.locked);
        // SAFETY: `locked` turns every other caller away.
        Some(f(unsafe { &mut *self.value.get() }))
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shared").finish_non_exhaustive()
    }
}

/// False in a critical section and in the HBlank handler.
pub(super) fn interrupts_are_let_in() -> bool {
    mmio::IME.read() & 1 != 0 && processor_status() & super::dispatch::mode::MASKED == 0
}

#[cfg(target_os = "none")]
#[instruction_set(arm::a32)]
#[inline(never)]
fn processor_status() -> u32 {
    let status;
    // SAFETY: it only reads a register.
    unsafe { core::arch::asm!("mrs {}, cpsr", out(reg) status, options(nomem, nostack)) };
    status
}

#[cfg(not(target_os = "none"))]
fn processor_status() -> u32 {
    0
}

#[cfg(target_os = "none")]
mod critical {
    struct Masked;
    critical_section::set_impl!(Masked);

    // SAFETY: there is one processor, and with IME clear nothing interrupts it.
    unsafe impl critical_section::Impl for Masked {
        unsafe fn acquire() -> bool {
            crate::hw::mask::mask()
        }

        unsafe fn release(were_let_in: bool) {
            // SAFETY: the crate pairs the calls.
            unsafe { crate::hw::mask::unmask(were_let_in) }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{panic, thread};

    use super::*;

    #[test]
    fn tests_on_several_threads_can_share_and_log() {
        static COUNT: Atomic<u32> = Atomic::new(0);
        static TOTAL: Shared<u64> = Shared::new(&[Interrupt::VBlank], 0);
        let add = || TOTAL.lock(|total| *total += u64::from(COUNT.update(|count| count + 1)));
        thread::scope(|scope| {
            (0..4).for_each(|_| _ = scope.spawn(|| (0..500).for_each(|_| add())))
        });
        assert!(panic::catch_unwind(|| TOTAL.lock(|_| TOTAL.lock(|_| ()))).is_err());
        crate::info!("{COUNT:?} additions");
        assert_eq!(TOTAL.lock(|total| *total), 1999 * 2000 / 2);
    }
}
