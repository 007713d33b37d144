//! A short string with no heap.

use core::fmt;
use core::mem::MaybeUninit;

/// Its bytes start on a word, so that two can be compared a word at a time.
#[derive(Clone, Copy)]
#[repr(C)]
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

    /// How many bytes it starts with that `other` starts with too.
    #[inline(always)]
    pub fn shared_start<const M: usize>(&self, other: &Buffer<M>) -> usize {
        let (ours, theirs) = (self.as_str().as_bytes(), other.as_str().as_bytes());
        let len = ours.len().min(theirs.len());
        // SAFETY: each use below reads a word that starts and ends within `len`.
        let word = |bytes: &[u8], at| unsafe { bytes.as_ptr().add(at).cast::<u32>().read() };
        let mut same = 0;
        while same + 4 <= len && word(ours, same) == word(theirs, same) {
            same += 4;
        }
        while same < len && ours[same] == theirs[same] {
            same += 1;
        }
        same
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

    /// Padding comes a character at a time.
    fn write_char(&mut self, char: char) -> fmt::Result {
        match self.bytes.get_mut(self.len) {
            Some(byte) if char.is_ascii() => {
                byte.write(char as u8);
                self.len += 1;
                Ok(())
            }
            _ => self.write_str(char.encode_utf8(&mut [0; 4])),
        }
    }
}

impl<const N: usize> fmt::Debug for Buffer<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
