//! Calls to the BIOS, with the arguments that would hang or overrun it ruled out.
//!
//! The arithmetic in [`crate::math`] is faster than the BIOS's; these give its exact results.

use core::fmt;

use super::mmio;

/// Runs BIOS function `NUMBER` on `r0` and `r1`, and returns those registers.
///
/// Never inlined, so that it stays Thumb code, whose encoding of the call this is.
///
/// # Safety
///
/// The arguments suit the function.
#[inline(never)]
pub(crate) unsafe fn call<const NUMBER: u8>(r0: usize, r1: usize) -> (usize, usize) {
    #[cfg(target_os = "none")]
    {
        let (mut r0, mut r1) = (r0, r1);
        // SAFETY: the caller vouches for the arguments.
        unsafe {
            core::arch::asm!("swi #{}", const NUMBER, inout("r0") r0, inout("r1") r1, clobber_abi("C"));
        }
        (r0, r1)
    }
    #[cfg(not(target_os = "none"))]
    unreachable!("BIOS call {NUMBER}({r0}, {r1}) exists only on the GBA")
}

/// Starts the game again, in VBlank, with every static as it was at boot. Keys that are still
/// held then do not count as pressed.
pub fn soft_reset() -> ! {
    // Start-up stops HBlank DMA and blanks the screen, neither of which is safe in mid-picture.
    while !matches!(mmio::VCOUNT.read(), 158..=220) {}
    // SAFETY: the program ends here. The BIOS clears the interrupt vector, so none may come.
    unsafe {
        mmio::IME.write(0);
        while mmio::VCOUNT.read() < 160 {}
        // The reset leaves this register alone, and start-up reads the held keys from it.
        let held = !mmio::KEYINPUT.read().to_u16() & 0x3FF;
        mmio::KEYCNT.as_mut_ptr().cast::<u16>().write_volatile(held);
        super::port::stop_motor(crate::rt::Main::assume());
        crate::rt::aim_soft_reset();
        call::<0x00>(0, 0);
        core::hint::unreachable_unchecked()
    }
}

/// Halts until any enabled interrupt is requested: for ever, if none is enabled.
#[inline]
pub fn halt() {
    // SAFETY: it takes no arguments.
    unsafe { call::<0x02>(0, 0) };
}

/// The quotient, rounded toward zero, and the remainder; `None` where `checked_div` gives that.
#[inline]
#[must_use]
pub fn div(numerator: i32, denominator: i32) -> Option<(i32, i32)> {
    if denominator == 0 || (numerator, denominator) == (i32::MIN, -1) {
        return None;
    }
    // SAFETY: the division has a result.
    let (quotient, remainder) = unsafe { call::<0x06>(numerator as usize, denominator as usize) };
    Some((quotient as i32, remainder as i32))
}

/// The square root, rounded down.
#[inline]
#[must_use]
pub fn sqrt(value: u32) -> u16 {
    // SAFETY: it takes any number.
    unsafe { call::<0x08>(value as usize, 0).0 as u16 }
}

/// The direction of (`x`, `y`), in 65,536ths of a turn.
#[inline]
#[must_use]
pub fn atan2(y: i16, x: i16) -> u16 {
    // SAFETY: it takes any two halfwords.
    unsafe { call::<0x0A>(x as usize, y as usize).0 as u16 }
}

/// The sum of the BIOS's words: 0xBAAE187F on a GBA, and 0xBAAE1880 on a DS.
#[inline]
#[must_use]
pub fn checksum() -> u32 {
    // SAFETY: it takes no arguments.
    unsafe { call::<0x0D>(0, 0).0 as u32 }
}

/// Why [`unpack_lz77`] wrote nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnpackError {
    /// The data is not in the BIOS's LZ77 format, or is cut short.
    Malformed,
    /// The buffer is too small.
    NoRoom {
        /// The bytes that the data unpacks to.
        needed: usize,
    },
}

impl fmt::Display for UnpackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("not whole LZ77 data of type 0x10: compress it again"),
            Self::NoRoom { needed } => write!(f, "unpacking needs a buffer of {needed} bytes"),
        }
    }
}

impl core::error::Error for UnpackError {}

/// Unpacks LZ77 data to the start of `to`, and returns that part.
///
/// # Errors
///
/// If the data is malformed or does not fit. The BIOS checks neither, so a first pass does.
pub fn unpack_lz77<'a>(to: &'a mut [u8], from: &[u32]) -> Result<&'a mut [u8], UnpackError> {
    let needed = lz77_length(bytemuck::cast_slice(from)).ok_or(UnpackError::Malformed)?;
    let to = to.get_mut(..needed).ok_or(UnpackError::NoRoom { needed })?;
    // SAFETY: the data is aligned, and was seen to stay within itself and within `to`.
    unsafe { call::<0x11>(from.as_ptr().expose_provenance(), to.as_mut_ptr().expose_provenance()) };
    Ok(to)
}

/// The length that `data` unpacks to, if every reference in it stays within that output.
fn lz77_length(data: &[u8]) -> Option<usize> {
    let (&[0x10, low, middle, high], body) = data.split_first_chunk()? else { return None };
    let length = u32::from_le_bytes([low, middle, high, 0]) as usize;
    let mut bytes = body.iter().map(|&byte| usize::from(byte));
    let (mut done, mut flags, mut bit) = (0, 0, 0);
    while done < length {
        if bit == 0 {
            (flags, bit) = (bytes.next()?, 0x80);
        }
        let first = bytes.next()?;
        if flags & bit == 0 {
            done += 1;
        } else {
            let distance = ((first & 15) << 8 | bytes.next()?) + 1;
            done.checked_sub(distance)?;
            done += (first >> 4) + 3;
        }
        bit >>= 1;
    }
    (done == length).then_some(length)
}

#[cfg(test)]
mod tests {
    use super::lz77_length;

    #[test]
    fn lz77_that_leaves_its_buffers_is_malformed() {
        // Two literals, then six bytes from two back.
        let good = [0x10, 8, 0, 0, 0b0010_0000, b'a', b'b', 0x30, 1];
        assert_eq!(lz77_length(&good), Some(8));
        for cut in 0..good.len() {
            assert_eq!(lz77_length(&good[..cut]), None, "cut to {cut}");
        }
        for (fault, at, byte) in [("type", 0, 0x11), ("overrun", 1, 7), ("underrun", 8, 2)] {
            let mut bad = good;
            bad[at] = byte;
            assert_eq!(lz77_length(&bad), None, "{fault}");
        }
    }
}
