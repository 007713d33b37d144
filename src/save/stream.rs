//! A value's bytes on their way to and from a slot, a page at a time, with their checksum.

use core::fmt;

use crc::{CRC_32_ISO_HDLC, Crc, Digest};

use super::{PAGE, Save, SaveError};

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

type Source<'a> = &'a mut dyn FnMut(usize, &mut [u8]) -> Result<(), SaveError>;
type Sink<'a> = &'a mut dyn FnMut(usize, &[u8]) -> Result<(), SaveError>;

/// What the two directions share. `page` mirrors the page of memory that `next` is in.
struct Cursor {
    page: [u8; PAGE],
    /// The offset in memory of the next byte, and of the first that is out of bounds.
    next: usize,
    end: usize,
    digest: Digest<'static, u32>,
    /// The first failure.
    status: Result<(), SaveError>,
}

impl Cursor {
    #[inline]
    fn new(start: usize, len: usize) -> Self {
        Self {
            page: [0; PAGE],
            next: start,
            end: start + len,
            digest: CRC.digest(),
            status: Ok(()),
        }
    }
}

/// Where [`Save::write`](super::Save::write) puts a value's bytes.
pub struct Writer<'a> {
    cursor: Cursor,
    /// The offset up to which memory has been written.
    flushed: usize,
    sink: Sink<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(sink: Sink<'a>, start: usize, limit: usize) -> Self {
        Self { cursor: Cursor::new(start, limit), flushed: start, sink }
    }

    /// Appends `bytes`. If that fails, [`Slots::store`](super::Slots::store) reports it.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        let cursor = &mut self.cursor;
        let start = cursor.next % PAGE;
        // Most values end within the page that they begin in.
        if bytes.len() < PAGE - start && bytes.len() <= cursor.end - cursor.next {
            cursor.page[start..][..bytes.len()].copy_from_slice(bytes);
            cursor.next += bytes.len();
        } else {
            self.append(bytes);
        }
    }

    #[inline(never)]
    fn append(&mut self, bytes: &[u8]) {
        if bytes.len() > self.cursor.end - self.cursor.next {
            self.cursor.status = self.cursor.status.and(Err(SaveError::TooLarge));
            return;
        }
        for &byte in bytes {
            self.cursor.page[self.cursor.next % PAGE] = byte;
            self.cursor.next += 1;
            if self.cursor.next.is_multiple_of(PAGE) {
                self.flush();
            }
        }
    }

    fn flush(&mut self) {
        let cursor = &mut self.cursor;
        let bytes = &cursor.page[self.flushed % PAGE..][..cursor.next - self.flushed];
        cursor.digest.update(bytes);
        cursor.status = cursor.status.and_then(|()| (self.sink)(self.flushed, bytes));
        self.flushed = cursor.next;
    }

    /// The offset after the last byte, and the checksum so far.
    pub(super) fn finish(&mut self) -> Result<(usize, Digest<'static, u32>), SaveError> {
        self.flush();
        self.cursor.status.map(|()| (self.cursor.next, self.cursor.digest.clone()))
    }
}

/// Where [`Save::read`](super::Save::read) takes a value's bytes from.
pub struct Reader<'a> {
    cursor: Cursor,
    /// The offset up to which memory has been read.
    fetched: usize,
    source: Source<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: Source<'a>, start: usize, len: usize) -> Self {
        Self { cursor: Cursor::new(start, len), fetched: start, source }
    }

    /// The next `N` bytes, if the save has that many.
    #[inline]
    pub fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        let cursor = &mut self.cursor;
        // Most values lie within what has been fetched.
        if N <= self.fetched - cursor.next && cursor.status.is_ok() {
            let bytes = cursor.page[cursor.next % PAGE..].first_chunk().copied();
            cursor.next += N;
            return bytes;
        }
        let mut bytes = [0; N];
        self.fill(&mut bytes).then_some(bytes)
    }

    #[inline(never)]
    fn fill(&mut self, bytes: &mut [u8]) -> bool {
        if bytes.len() > self.cursor.end - self.cursor.next {
            return false;
        }
        for byte in bytes {
            if self.cursor.next == self.fetched {
                self.fetch();
            }
            *byte = self.cursor.page[self.cursor.next % PAGE];
            self.cursor.next += 1;
        }
        self.cursor.status.is_ok()
    }

    fn fetch(&mut self) {
        let cursor = &mut self.cursor;
        let start = self.fetched % PAGE;
        let bytes = &mut cursor.page[start..PAGE.min(start + cursor.end - self.fetched)];
        cursor.status = cursor.status.and_then(|()| (self.source)(self.fetched, bytes));
        cursor.digest.update(bytes);
        self.fetched += bytes.len();
    }

    /// Whether every byte was taken, and the checksum of them all, taken or not.
    pub(super) fn finish(&mut self) -> Result<(bool, Digest<'static, u32>), SaveError> {
        while self.fetched < self.cursor.end {
            self.fetch();
        }
        let cursor = &self.cursor;
        cursor.status.map(|()| (cursor.next == cursor.end, cursor.digest.clone()))
    }
}

/// Gives `take` the bytes of `value`, of which there must be less than a page, unless it writes
/// more than it says.
#[inline]
pub(crate) fn encode<T: Save, R>(value: &T, take: impl FnOnce(&[u8]) -> R) -> Option<R> {
    let sink = &mut |_, _: &[u8]| Ok(());
    let mut writer = Writer::new(sink, 0, T::MAX_SIZE.min(PAGE - 1));
    value.write(&mut writer);
    let cursor = &writer.cursor;
    cursor.status.is_ok().then(|| take(&cursor.page[..cursor.next]))
}

/// Reads a value from the `len` bytes, at most a page, that `fill` gives. Also tells how many it took.
#[inline]
pub(crate) fn decode<T: Save>(len: usize, fill: impl FnOnce(&mut [u8])) -> Option<(T, usize)> {
    let source = &mut |_, _: &mut [u8]| Ok(());
    let mut reader = Reader { fetched: len, ..Reader::new(source, 0, len) };
    fill(&mut reader.cursor.page[..len]);
    Some((T::read(&mut reader)?, reader.cursor.next))
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
