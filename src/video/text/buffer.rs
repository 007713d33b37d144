//! A short string with no heap.

use core::fmt;
use core::mem::MaybeUninit;

pub(super) struct Buffer<const N: usize> {
    len: usize,
    bytes: [MaybeUninit<u8>; N],
}

impl<const N: usize> Buffer<N> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { len: 0, bytes: [const { MaybeUninit::uninit() }; N] }
    }

    pub fn as_str(&self) -> &str {
        // SAFETY: `write_str` has filled the first `len` bytes with whole strings.
        unsafe { str::from_utf8_unchecked(self.bytes[..self.len].assume_init_ref()) }
    }
}

impl<const N: usize> fmt::Write for Buffer<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes[self.len..].get_mut(..text.len()).ok_or(fmt::Error)?;
        room.write_copy_of_slice(text.as_bytes());
        self.len += text.len();
        Ok(())
    }
}

impl<const N: usize> fmt::Debug for Buffer<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
