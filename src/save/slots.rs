//! Slots: the stored layout, and the order of writes that makes a power cut harmless.
//!
//! A slot is two copies of one value. A load takes the first that is whole. A store rewrites the
//! copy that a load would not take, and only then the other, so one is whole at every moment.

use bytemuck::{Pod, Zeroable};
use crc::Digest;

use super::{BLANK, Memory, Reader, Save, SaveError, Writer};

const MAGIC: [u8; 6] = *b"vblank";
const LAYOUT: u16 = 1;
const HEADER: usize = size_of::<Header>();
/// Worn chips often take a write at the second try.
const ATTEMPTS: usize = 3;

/// The start of a copy. Every later layout keeps it, so that this one can tell it from damage.
#[derive(Clone, Copy)]
#[repr(C)]
struct Header {
    magic: [u8; 6],
    layout: u16,
    version: u16,
    length: u16,
    /// Of the value's bytes, followed by the fields above.
    checksum: u32,
}

// SAFETY: it is integers with no padding.
unsafe impl Zeroable for Header {}
// SAFETY: as above.
unsafe impl Pod for Header {}

impl Header {
    fn checksum_after(&self, mut value: Digest<'_, u32>) -> u32 {
        value.update(&bytemuck::bytes_of(self)[..HEADER - size_of::<u32>()]);
        value.finalize()
    }

    /// New memory is all ones, or on some flash carts all zeros.
    fn is_blank(&self) -> bool {
        [[BLANK; HEADER], [0; HEADER]].contains(bytemuck::cast_ref(self))
    }
}

/// `N` slots, each holding one value of any [`Save`] type.
///
/// A power cut at any moment leaves each slot with its old value or its new one. A later release
/// of a game may raise `N`: what is stored stays where it is.
///
/// Too many slots, or a type that could outgrow one, does not compile.
///
/// ```no_run
/// # use vblank::prelude::*;
/// fn keep_best(mut gba: Gba, score: u32) -> Result<(), Error> {
///     let mut slots = gba.save.sram()?.into_slots::<1>();
///     let best: u32 = slots.load(0).unwrap_or(0);
///     Ok(slots.store(0, &best.max(score))?)
/// }
/// ```
#[derive(Debug)]
pub struct Slots<M, const N: usize> {
    memory: M,
}

impl<M: Memory, const N: usize> Slots<M, N> {
    const SPAN: usize = M::SIZE.next_power_of_two();
    /// From one copy to the next.
    const STRIDE: usize = Self::SPAN / (2 * N).next_power_of_two();

    /// The most bytes that a value may have.
    pub const CAPACITY: usize = {
        let overhead = HEADER + (Self::SPAN - M::SIZE);
        assert!(N > 0, "there must be at least one slot");
        assert!(
            Self::STRIDE >= M::SECTOR && Self::STRIDE > overhead,
            "too many slots for the memory"
        );
        let room = Self::STRIDE - overhead;
        if room > u16::MAX as usize { u16::MAX as usize } else { room }
    };

    pub(super) fn new(memory: M) -> Self {
        let _ = const { Self::CAPACITY };
        Self { memory }
    }

    /// The value in `slot`, migrated if it is of an older version. Nothing is written.
    ///
    /// # Errors
    ///
    /// [`SaveError::Blank`] or [`SaveError::Corrupt`] if there is no save.
    /// [`SaveError::UnknownVersion`], [`SaveError::UnknownLayout`] or [`SaveError::WrongType`] if
    /// there is one that this game cannot use. [`SaveError::NoSuchSlot`].
    pub fn load<T: Save>(&mut self, slot: usize) -> Result<T, SaveError> {
        let mut value = None;
        self.load_with(slot, T::reads_version, &mut |version, from| {
            value = T::read_version(version, from);
        })?;
        value.ok_or(SaveError::WrongType)
    }

    /// Replaces what is in `slot`.
    ///
    /// # Errors
    ///
    /// [`SaveError::WriteFailed`], which leaves the old value or the new one.
    /// [`SaveError::NoSuchSlot`] or [`SaveError::Overlapped`], which change nothing.
    /// [`SaveError::TooLarge`], which leaves the old value.
    pub fn store<T: Save>(&mut self, slot: usize, value: &T) -> Result<(), SaveError> {
        const {
            assert!(
                T::MAX_SIZE <= Self::CAPACITY,
                "too large for a slot: use fewer, or more memory"
            );
        }
        for copy in self.spare_copy_first(slot)? {
            persist(|| self.write(copy, T::VERSION, T::MAX_SIZE, &|to| value.write(to)))?;
        }
        Ok(())
    }

    /// Makes `slot` blank.
    ///
    /// # Errors
    ///
    /// [`SaveError::WriteFailed`], [`SaveError::NoSuchSlot`] or [`SaveError::Overlapped`].
    pub fn erase(&mut self, slot: usize) -> Result<(), SaveError> {
        self.spare_copy_first(slot)?.into_iter().try_for_each(|copy| self.erase_header(copy))
    }

    /// Gives the memory back.
    pub fn release(self) -> M {
        self.memory
    }

    /// The offsets of a slot's copies. Each next copy halves the largest gap, so none depends on `N`.
    fn copies(slot: usize) -> Result<[usize; 2], SaveError> {
        if slot >= N {
            return Err(SaveError::NoSuchSlot(slot));
        }
        let first = (2 * slot).reverse_bits() >> (usize::BITS - Self::SPAN.ilog2());
        Ok([first, first + Self::SPAN / 2])
    }

    /// The copies in the order in which it is safe to change them.
    fn spare_copy_first(&mut self, slot: usize) -> Result<[usize; 2], SaveError> {
        let [first, second] = Self::copies(slot)?;
        self.check_not_overlapped(slot, first)?;
        for copy in [first, second] {
            match self.check(copy) {
                Ok(_) if copy == first => return Ok([second, first]),
                Ok(_) | Err(SaveError::Blank) => {}
                // Half rewritten, its bytes could come to match the header of a save from long ago.
                Err(SaveError::Corrupt) => self.erase_header(copy)?,
                Err(error) => return Err(error),
            }
        }
        Ok([first, second])
    }

    /// Looks at the slots that held the offset `start` of `slot` when there were fewer.
    fn check_not_overlapped(&mut self, slot: usize, start: usize) -> Result<(), SaveError> {
        let mut by = slot;
        while by > 0 {
            by -= 1 << by.ilog2();
            let copies = Self::copies(by)?;
            for copy in copies {
                let reach = HEADER + usize::from(self.header(copy)?.length);
                if reach > start - copies[0] && self.check(copy).is_ok() {
                    return Err(SaveError::Overlapped { by });
                }
            }
        }
        Ok(())
    }

    fn load_with(
        &mut self,
        slot: usize,
        reads_version: fn(u16) -> bool,
        decode: &mut dyn FnMut(u16, &mut Reader<'_>),
    ) -> Result<(), SaveError> {
        // A finished store leaves neither copy blank, so one blank copy means that none finished.
        let mut absence = SaveError::Corrupt;
        for copy in Self::copies(slot)? {
            // The game's own code sees no byte until all have been checked.
            let outcome = self.check(copy).and_then(|header| match header {
                Header { layout: LAYOUT, version, .. } if reads_version(version) => {
                    let used_up = self.read(copy, &header, &mut |from| decode(version, from))?;
                    if used_up { Ok(()) } else { Err(SaveError::WrongType) }
                }
                Header { layout: LAYOUT, version: found, .. } => {
                    Err(SaveError::UnknownVersion { found })
                }
                _ => Err(SaveError::UnknownLayout),
            });
            match outcome {
                Err(SaveError::Blank) => absence = SaveError::Blank,
                Err(SaveError::Corrupt) => {}
                _ => return outcome,
            }
        }
        Err(absence)
    }

    fn header(&mut self, copy: usize) -> Result<Header, SaveError> {
        let mut header = Header::zeroed();
        self.memory.read(copy, bytemuck::bytes_of_mut(&mut header))?;
        Ok(header)
    }

    /// The header of the copy, if it is whole.
    fn check(&mut self, copy: usize) -> Result<Header, SaveError> {
        let header = self.header(copy)?;
        if header.is_blank() {
            return Err(SaveError::Blank);
        }
        if header.magic != MAGIC || copy + HEADER + usize::from(header.length) > M::SIZE {
            return Err(SaveError::Corrupt);
        }
        self.read(copy, &header, &mut |_| ())?;
        Ok(header)
    }

    /// Hands the copy's value to `decode`, and tells whether that took all of it.
    fn read(
        &mut self,
        copy: usize,
        header: &Header,
        decode: &mut dyn FnMut(&mut Reader<'_>),
    ) -> Result<bool, SaveError> {
        let mut source = |offset, to: &mut [u8]| self.memory.read(offset, to);
        let mut reader = Reader::new(&mut source, copy + HEADER, header.length.into());
        decode(&mut reader);
        let (used_up, digest) = reader.finish()?;
        if header.checksum_after(digest) == header.checksum {
            Ok(used_up)
        } else {
            Err(SaveError::Corrupt)
        }
    }

    fn write(
        &mut self,
        copy: usize,
        version: u16,
        limit: usize,
        encode: &dyn Fn(&mut Writer<'_>),
    ) -> Result<(), SaveError> {
        if M::NEEDS_ERASE {
            self.erase_start(copy, HEADER + limit)?;
        }
        let mut sink = |offset, from: &[u8]| self.memory.write(offset, from);
        let mut writer = Writer::new(&mut sink, copy + HEADER, limit);
        encode(&mut writer);
        let (end, digest) = writer.finish()?;
        let length = (end - copy - HEADER) as u16;
        let mut header = Header { magic: MAGIC, layout: LAYOUT, version, length, checksum: 0 };
        header.checksum = header.checksum_after(digest);
        self.memory.write(copy, bytemuck::bytes_of(&header))
    }

    fn erase_header(&mut self, copy: usize) -> Result<(), SaveError> {
        persist(|| self.erase_start(copy, HEADER))
    }

    fn erase_start(&mut self, copy: usize, bytes: usize) -> Result<(), SaveError> {
        self.memory.erase(copy..copy + bytes.next_multiple_of(M::SECTOR))
    }
}

/// Makes a change, again if the chip fails to.
fn persist(mut change: impl FnMut() -> Result<(), SaveError>) -> Result<(), SaveError> {
    let mut attempts = 1..ATTEMPTS;
    loop {
        match change() {
            Err(SaveError::WriteFailed) if attempts.next().is_some() => {}
            outcome => return outcome,
        }
    }
}
