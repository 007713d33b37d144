//! The display registers as the next commit will set them.

use core::cell::Cell;

use crate::hw::mmio::VolAddress;
use crate::rt::{Main, MainOnly};

pub(super) const IO: usize = 0x0400_0000;
/// The first byte past the display registers.
pub(super) const END: usize = 0x56;
/// Sprite tiles follow each other, always.
const ONE_DIMENSIONAL: u16 = 1 << 6;

#[repr(C, align(4))]
pub(super) struct Registers([Cell<u16>; 44]);

static SHADOW: MainOnly<Registers> = MainOnly::new(Registers([const { Cell::new(0) }; 44]));

#[inline(always)]
pub(super) fn registers(main: Main) -> &'static Registers {
    SHADOW.get(main)
}

impl Registers {
    /// The bits of the register `index` halfwords after `first`.
    #[inline(always)]
    pub fn bits<T, R, W>(&self, first: VolAddress<T, R, W>, index: usize) -> &Cell<u16> {
        &self.0[(first.as_usize() - IO) / 2 + index]
    }

    /// Replaces the bits under `mask`.
    #[inline(always)]
    pub fn change<T, R, W>(&self, first: VolAddress<T, R, W>, index: usize, mask: u16, to: u16) {
        let bits = self.bits(first, index);
        bits.set(bits.get() & !mask | to & mask);
    }

    /// Sets the registers that start at `address`.
    #[inline(always)]
    pub fn set<T: Copy>(&self, address: usize, value: T) {
        let halfwords = &self.0[(address - IO) / 2..][..size_of::<T>().div_ceil(2)];
        assert!(address.is_multiple_of(align_of::<T>()));
        // SAFETY: the cells hold a `T` and are aligned for one; register types have no padding.
        unsafe { halfwords.as_ptr().cast::<T>().cast_mut().write(value) };
    }

    /// The value that the commit gives the halfword at `address`.
    #[inline(always)]
    pub fn committed(&self, address: usize) -> u16 {
        self.0[(address - IO) / 2].get() | if address == IO { ONE_DIMENSIONAL } else { 0 }
    }

    /// Writes them all, skipping the gaps in the register map. Only for ARM code.
    #[inline(always)]
    pub fn apply(&self) {
        let shadow = self.0.as_ptr().cast::<u16>();
        // SAFETY: each offset is a display register, in the hardware and in the shadow.
        unsafe {
            (IO as *mut u16).write_volatile(*shadow | ONE_DIMENSIONAL);
            #[cfg(target_os = "none")]
            core::arch::asm!(
                ".rept 4",
                "ldm r1!, {{r2, r3, r12, lr}}",
                "stm r0!, {{r2, r3, r12, lr}}",
                ".endr",
                inout("r0") IO + 8 => _,
                inout("r1") shadow.byte_add(8) => _,
                out("r2") _, out("r3") _, out("r12") _, out("lr") _,
                options(nostack, preserves_flags),
            );
            ((IO + 0x48) as *mut u32).write_volatile(*shadow.byte_add(0x48).cast());
            ((IO + 0x4C) as *mut u16).write_volatile(*shadow.byte_add(0x4C));
            ((IO + 0x50) as *mut u32).write_volatile(*shadow.byte_add(0x50).cast());
            ((IO + 0x54) as *mut u16).write_volatile(*shadow.byte_add(0x54));
        }
    }
}
