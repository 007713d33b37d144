//! Puts entries in order of priority, then depth, then drawing.
//!
//! It is a radix sort: a counting pass for each of the depth's two bytes and one for the priority.
//! A pass that would change nothing is left out, and depths within some 250 of each other need only
//! one, so the cost does not depend on the order in which a game draws. A few entries are sorted by
//! insertion, which needs no table.
//!
//! Priority counts too because the hardware draws garbage where it disagrees with OAM's order.

use core::cell::Cell;
use core::mem::MaybeUninit;

use super::entry::Entry;
use super::list::{LONGEST, SPRITES, Uses};

/// Up to here, insertion at its worst takes about as long as two passes.
const FEW: usize = 24;

#[cfg(target_os = "none")]
mod assembly {
    use super::super::entry::{DEPTH_SHIFT, PRIORITY, PRIORITY_SHIFT};
    use super::Uses;

    core::arch::global_asm!(
        include_str!("insertion.s"),
        priority = const PRIORITY,
        depth_shift = const DEPTH_SHIFT,
    );

    macro_rules! radix_sort {
        ($counter:ty) => {
            core::arch::global_asm!(
                include_str!("radix.s"),
                size = const size_of::<$counter>(),
                depth_shift = const DEPTH_SHIFT,
                priority_shift = const PRIORITY_SHIFT,
                uses_depth = const Uses::DEPTH.bits(),
                uses_priority = const Uses::PRIORITY.bits(),
                needs_high_byte = const Uses::BITS + 1,
            );
        };
    }
    radix_sort!(u8);
    radix_sort!(u16);
}

crate::hw::asm_routines! {
    fn insertion_sort(entries: *mut Entry, len: usize) = "__vblank_insertion_sort";
    /// `len` must be from 1 to 255.
    fn radix_sort(entries: *mut Entry, scratch: *mut Entry, len: usize, uses: Uses) = "__vblank_radix_sort_1";
    /// `len` must be from 1 to 65,535.
    fn long_radix_sort(entries: *mut Entry, scratch: *mut Entry, len: usize, uses: Uses) = "__vblank_radix_sort_2";
}

/// Sorts no more entries than OAM holds, by what they use.
#[inline(always)]
pub(super) fn sort(entries: &[Cell<Entry>], uses: Uses) {
    if entries.len() > FEW {
        sort_many(entries, uses);
    } else if entries.len() > 1 {
        // SAFETY: they are cells, which nothing else uses meanwhile.
        unsafe { insertion_sort(entries.as_ptr().cast_mut().cast(), entries.len()) };
    }
}

// Not inlined, so that only frames of many sprites take its stack.
#[inline(never)]
fn sort_many(entries: &[Cell<Entry>], uses: Uses) {
    let mut scratch = MaybeUninit::<[Entry; SPRITES]>::uninit();
    let len = entries.len().min(SPRITES);
    // SAFETY: as above, and the scratch has room for that many.
    unsafe {
        radix_sort(entries.as_ptr().cast_mut().cast(), scratch.as_mut_ptr().cast(), len, uses)
    };
}

/// Sorts as many entries as `scratch` has room for, up to the longest list.
pub(super) fn sort_long(entries: &[Cell<Entry>], scratch: &mut [Entry], uses: Uses) {
    let len = entries.len().min(scratch.len()).min(LONGEST);
    let entries = entries.as_ptr().cast_mut().cast();
    // SAFETY: they are cells, which nothing else uses meanwhile, and both have room for `len`.
    unsafe {
        match len {
            ..2 => {}
            2..=FEW => insertion_sort(entries, len),
            _ => long_radix_sort(entries, scratch.as_mut_ptr(), len, uses),
        }
    }
}
