//! Block copies and fills by the CPU that never store a byte, so they suit video memory.
//!
//! Unlike DMA they need no channel and let interrupts in: while an HBlank or VCount interrupt is
//! on, the longest instruction moves four words.

use super::mmio::{Safe, VolBlock, VolRegion};

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("block.s"), options(raw));

super::asm_routines! {
    /// Copies `count` words. Both ranges must be valid, aligned and apart.
    pub(crate) fn copy_words(to: *mut u32, from: *const u32, count: usize) = "__vblank_copy_words";

    /// Stores `value` in `count` words, which must be valid and aligned.
    pub(crate) fn fill_words(to: *mut u32, value: u32, count: usize) = "__vblank_fill_words";

    /// Copies `count` halfwords, as words where the addresses allow. Both ranges must be valid,
    /// aligned and apart.
    pub(crate) fn copy_halfwords(to: *mut u16, from: *const u16, count: usize) = "__vblank_copy_halfwords";

    /// Stores `value` in `count` halfwords, which must be valid and aligned.
    pub(crate) fn fill_halfwords(to: *mut u16, value: u16, count: usize) = "__vblank_fill_halfwords";
}

/// Memory that a copy or fill can write: a slice, an array, or video memory.
pub trait Destination<T>: sealed::Sealed<T> {}

mod sealed {
    pub trait Sealed<T> {
        /// Elements that are aligned, and may be written for as long as `self` could be.
        fn into_raw(self) -> *mut [T];
    }
}

macro_rules! destinations {
    ($([$($generics:tt)*] $kind:ty, |$to:ident| $raw:expr;)*) => {$(
        impl<T, $($generics)*> Destination<T> for $kind {}

        impl<T, $($generics)*> sealed::Sealed<T> for $kind {
            #[inline(always)]
            fn into_raw(self) -> *mut [T] {
                let $to = self;
                $raw
            }
        }
    )*};
}

destinations! {
    [] &mut [T], |slice| slice;
    [const C: usize] &mut [T; C], |array| array;
    [R] VolRegion<T, R, Safe>, |region| region.as_slice_mut_ptr();
    [R, const C: usize] VolBlock<T, R, Safe, C>, |block| block.as_slice_mut_ptr();
}

/// Copies `from` to `to`, which may be video memory. Elements must be aligned to 2 or 4 bytes.
///
/// # Panics
///
/// If the lengths differ.
#[inline(always)]
#[track_caller]
pub fn copy<T: Copy>(to: impl Destination<T>, from: &[T]) {
    let to = same_length(to, from);
    // SAFETY: both are valid and aligned to `T`, and the borrows keep them apart.
    unsafe {
        match align_of::<T>() {
            2 => copy_halfwords(to.cast(), from.as_ptr().cast(), size_of_val(from) / 2),
            _ => copy_words(to.cast(), from.as_ptr().cast(), size_of_val(from) / 4),
        }
    }
}

/// Sets every element of `to`, each a halfword or a word, to `value`. It may be video memory.
///
/// ```no_run
/// use vblank::hw::{self, mmio::OBJ_VRAM};
///
/// hw::fill(OBJ_VRAM.as_region().sub_slice(..16), 0x1111);
/// ```
#[inline(always)]
pub fn fill<T: bytemuck::NoUninit>(to: impl Destination<T>, value: T) {
    let (to, word) = (to.into_raw(), repeated(value));
    // SAFETY: `to` is valid and aligned to `T`, and either unit of `word` repeats `value`.
    unsafe {
        match size_of::<T>() {
            2 => fill_halfwords(to.cast(), word as u16, to.len()),
            _ => fill_words(to.cast(), word, to.len()),
        }
    }
}

/// Where a copy of `from` goes.
#[inline(always)]
#[track_caller]
pub(super) fn same_length<T>(to: impl Destination<T>, from: &[T]) -> *mut [T] {
    const { assert!(align_of::<T>() >= 2, "a copy moves halfwords and words, not bytes") };
    let to = to.into_raw();
    assert!(to.len() == from.len(), "the source and destination differ in length");
    to
}

/// A word filled with `value`.
#[inline(always)]
pub(super) fn repeated<T: bytemuck::NoUninit>(value: T) -> u32 {
    const {
        let whole_unit = matches!((size_of::<T>(), align_of::<T>()), (2, 2) | (4, 4));
        assert!(whole_unit, "a fill repeats one aligned halfword or word");
    }
    match size_of::<T>() {
        2 => u32::from(bytemuck::cast::<T, u16>(value)) * 0x1_0001,
        _ => bytemuck::cast(value),
    }
}
