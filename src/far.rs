//! Calls from ROM into IWRAM.

/// Hides which function a pointer leads to, so that the compiler calls through the pointer.
///
/// A call by name cannot reach from ROM to IWRAM, and the step that the linker puts between takes
/// some 20 cycles more.
macro_rules! far {
    ($function:expr, $kind:ty) => {{
        #[allow(unused_mut)]
        let mut function: $kind = $function;
        // SAFETY: an empty block leaves the register as it is.
        #[cfg(target_os = "none")]
        #[allow(clippy::pointers_in_nomem_asm_block)]
        unsafe {
            core::arch::asm!(
                "/* {} */",
                inout(reg) function,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        function
    }};
}
pub(crate) use far;
