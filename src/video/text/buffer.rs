//! A short string with no heap.

use core::fmt;
use core::mem::MaybeUninit;

#[derive(Clone, Copy)]
pub(super) struct Buffer<const N: usize> {
    len: usize,
    bytes: [MaybeUninit<u8>; N],
}

impl<const N: usize> Buffer<N> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { len: 0, bytes: [const { MaybeUninit::uninit() }; N] }
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        // SAFETY: `write_str` has filled the first `len` bytes with whole strings.
        unsafe { str::from_utf8_unchecked(self.bytes.get_unchecked(..self.len).assume_init_ref()) }
    }
}

impl<const N: usize> fmt::Write for Buffer<N> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.len() > N - self.len {
            return Err(fmt::Error);
        }
        let start = self.len;
        self.len += text.len();
        // SAFETY: there is room for it.
        unsafe { self.bytes.get_unchecked_mut(start..self.len) }
            .write_copy_of_slice(text.as_bytes());
        Ok(())
    }
}

impl<const N: usize> fmt::Debug for Buffer<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
