//! Block copies and fills by the CPU that never store a byte, so they suit video memory.
//!
//! Unlike DMA they let interrupts in: the longest instruction moves four words.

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
