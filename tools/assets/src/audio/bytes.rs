//! Reading a binary file from front to back.

use std::fmt::Display;
use std::path::Path;

use crate::{Error, Result};

/// The rest of a file.
pub struct Bytes<'a> {
    pub path: &'a Path,
    pub rest: &'a [u8],
}

impl<'a> Bytes<'a> {
    /// The next `len` bytes, which hold `what`.
    pub fn take(&mut self, len: usize, what: impl Display) -> Result<&'a [u8]> {
        self.rest.split_off(..len).ok_or_else(|| {
            let missing = len - self.rest.len();
            Error::new(self.path, format!("is truncated: {what} lacks {missing} bytes"))
                .advice("copy it again, or save it again from its editor")
        })
    }

    /// As [`take`](Self::take), but a sample that the end of the file cuts short is only a warning.
    pub fn take_sample(
        &mut self,
        len: usize,
        what: impl Display,
        warnings: &mut Vec<Error>,
    ) -> Result<&'a [u8]> {
        if self.rest.is_empty() || self.rest.len() >= len {
            return self.take(len, what);
        }
        warnings.push(self.cut_short(what));
        Ok(std::mem::take(&mut self.rest))
    }

    /// The warning for a last sample that is not all there.
    pub fn cut_short(&self, what: impl Display) -> Error {
        Error::new(self.path, format!("ends within the sound of {what}, which is cut short"))
            .advice("save it again from its editor")
    }

    /// What follows the first `offset` bytes.
    pub fn skipping(&self, offset: usize) -> Self {
        Self { path: self.path, rest: self.rest.get(offset..).unwrap_or_default() }
    }

    /// A record that begins with its own size in four bytes.
    pub fn sized(&mut self, what: impl Display) -> Result<Record<'a>> {
        self.take(Record(self.rest).u32(0).max(4), what).map(Record)
    }
}

/// Little-endian fields. Writers leave out trailing ones, so those read as 0.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u8]);

impl Record<'_> {
    pub fn u8(self, at: usize) -> u8 {
        self.0.get(at).copied().unwrap_or(0)
    }

    pub fn u16(self, at: usize) -> usize {
        usize::from(self.u8(at)) | usize::from(self.u8(at + 1)) << 8
    }

    pub fn u32(self, at: usize) -> usize {
        self.u16(at) | self.u16(at + 2) << 16
    }
}
