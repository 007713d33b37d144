//! The display registers as the next commit will set them.

use core::cell::Cell;

use crate::hw::mmio::{self, IO, VolAddress, offset};
use crate::hw::types::DisplayControl;
use crate::rt::{Main, MainOnly};

/// How many bytes the display registers span.
pub(super) const SIZE: usize = offset(mmio::BLDY) + 2;
/// Sprite tiles follow each other, always.
const ALWAYS_SET: u16 = bits(DisplayControl::new().with_obj_vram_1d(true));

#[repr(C, align(4))]
pub(super) struct Registers([Cell<u16>; SIZE / 2]);

static SHADOW: MainOnly<Registers> = MainOnly::new(Registers([const { Cell::new(0) }; _]));

#[inline(always)]
pub(super) fn registers(main: Main) -> &'static Registers {
    SHADOW.get(main)
}

/// The bits of a value of DISPCNT.
#[inline(always)]
pub(super) const fn bits(control: DisplayControl) -> u16 {
    // SAFETY: it is a transparent `u16`.
    unsafe { core::mem::transmute(control) }
}

impl Registers {
    /// Where the `T` that is `index` of them after `first` is kept.
    #[inline(always)]
    fn place<T, U, R, W>(&self, first: VolAddress<U, R, W>, index: usize) -> *mut T {
        let offset = offset(first) + index * size_of::<T>();
        assert!(offset.is_multiple_of(align_of::<T>()));
        self.0[offset / 2..][..size_of::<T>() / 2].as_ptr().cast::<T>().cast_mut()
    }

    #[inline(always)]
    pub fn set<T: Copy, R, W>(&self, register: VolAddress<T, R, W>, value: T) {
        self.set_nth(register, 0, value);
    }

    /// Sets one of a row of like registers, or of like groups of them, that starts at `first`.
    #[inline(always)]
    pub fn set_nth<T: Copy, U, R, W>(&self, first: VolAddress<U, R, W>, index: usize, value: T) {
        // SAFETY: the cells there are aligned for a `T`, and register values have no padding.
        unsafe { self.place::<T, U, R, W>(first, index).write(value) };
    }

    #[inline(always)]
    pub fn update<T: Copy, R, W>(&self, register: VolAddress<T, R, W>, f: impl FnOnce(T) -> T) {
        self.update_nth(register, 0, f);
    }

    /// Changes one of a row of like registers that starts at `first`.
    #[inline(always)]
    pub fn update_nth<T: Copy, R, W>(
        &self,
        first: VolAddress<T, R, W>,
        index: usize,
        f: impl FnOnce(T) -> T,
    ) {
        // SAFETY: as in `set_nth`; and the cells hold zeros or an earlier `T`, either of which is one.
        let old = unsafe { self.place::<T, T, R, W>(first, index).read() };
        self.set_nth(first, index, f(old));
    }

    /// The value that the commit gives the halfword at `address`.
    #[inline(always)]
    pub fn committed(&self, address: usize) -> u16 {
        let always_set = if address == mmio::DISPCNT.as_usize() { ALWAYS_SET } else { 0 };
        self.0[(address - IO) / 2].get() | always_set
    }

    /// Writes them all, skipping the gaps in the register map. Only for ARM code.
    #[inline(always)]
    pub fn apply(&self) {
        #[cfg(target_os = "none")]
        const BLOCK_START: usize = offset(mmio::BG0CNT);
        /// Nothing is missing from the start of the block to here.
        const BLOCK_END: usize = offset(mmio::WININ);
        let shadow = self.0.as_ptr().cast::<u16>();
        // SAFETY: each offset is a display register, in the hardware and in the shadow.
        unsafe {
            mmio::DISPCNT.as_mut_ptr().cast::<u16>().write_volatile(*shadow | ALWAYS_SET);
            #[cfg(target_os = "none")]
            core::arch::asm!(
                ".rept {bytes} / 16",
                "ldm r1!, {{r2, r3, r12, lr}}",
                "stm r0!, {{r2, r3, r12, lr}}",
                ".endr",
                bytes = const BLOCK_END - BLOCK_START,
                inout("r0") IO + BLOCK_START => _,
                inout("r1") shadow.byte_add(BLOCK_START) => _,
                out("r2") _, out("r3") _, out("r12") _, out("lr") _,
                options(nostack, preserves_flags),
            );
            copy::<u32, BLOCK_END>(shadow);
            copy::<u16, { offset(mmio::MOSAIC) }>(shadow);
            copy::<u32, { offset(mmio::BLDCNT) }>(shadow);
            copy::<u16, { offset(mmio::BLDY) }>(shadow);
        }
    }
}

/// # Safety
///
/// There must be display registers for a `T` at `OFFSET`, in the hardware and in `shadow`.
#[inline(always)]
unsafe fn copy<T: Copy, const OFFSET: usize>(shadow: *const u16) {
    // SAFETY: the caller vouches for both.
    unsafe { ((IO + OFFSET) as *mut T).write_volatile(*shadow.byte_add(OFFSET).cast()) }
}
