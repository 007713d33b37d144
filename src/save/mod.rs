//! Saved games: typed slots that survive a power cut, over SRAM, flash or EEPROM.
//!
//! ```no_run
//! use vblank::prelude::*;
//! use vblank::save::SaveError;
//!
//! #[derive(Default, Save)]
//! struct Progress {
//!     level: u8,
//!     coins: u32,
//! }
//!
//! # fn play(mut gba: Gba) -> Result<(), Error> {
//! let mut slots = gba.save.sram()?.into_slots::<3>();
//! let mut progress = match slots.load(0) {
//!     // After any other error there is a save, which a store would replace.
//!     Err(SaveError::Blank | SaveError::Corrupt) => Progress::default(),
//!     other => other?,
//! };
//! progress.coins += 1;
//! slots.store(0, &progress)?;
//! # Ok(())
//! # }
//! ```

#[cfg_attr(test, path = "tests/bus.rs")]
mod bus;
mod data;
mod eeprom;
mod error;
mod flash;
mod slots;
mod sram;
mod stream;
#[cfg(test)]
mod tests;

use core::borrow::BorrowMut;
use core::ops::Range;

pub use data::Save;
pub use eeprom::Eeprom;
pub use error::SaveError;
pub use flash::Flash;
pub use slots::Slots;
pub use sram::Sram;
pub use stream::{Reader, Writer};
pub(crate) use stream::{decode, encode};
/// A type for a save slot.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// #[derive(Save)]
/// struct Progress {
///     level: u8,
///     doors_open: [bool; 16],
/// }
/// ```
///
pub use vblank_macros::Save;

use crate::hw::dma::Dma;
use crate::rt::Main;

/// The way to the cartridge's save memory.
///
/// A game uses one of these methods, as often as it likes. That puts the type's ID string in the
/// ROM, for flash carts and emulators to find; a game that uses two does not link.
#[derive(Debug)]
pub struct Cartridge {
    pub(crate) main: Main,
}

/// Keeps an ID string in the ROM for as long as the code around this is. `linker.ld` counts them.
macro_rules! mark_rom {
    ($section:literal, $id:literal) => {{
        #[cfg_attr(target_os = "none", unsafe(link_section = concat!(".vblank.save_id.", $section)))]
        static ID: [u8; 16] = *$id;
        // SAFETY: a static is readable. No optimiser may drop a volatile read, or its target.
        unsafe { ID.as_ptr().read_volatile() };
    }};
}

impl Cartridge {
    /// 32 KiB of SRAM or FRAM: the fastest, and what every flash cart has.
    ///
    /// # Errors
    ///
    /// [`SaveError::Missing`] if nothing keeps what is written.
    #[inline]
    pub fn sram(&mut self) -> Result<Sram, SaveError> {
        mark_rom!("sram", b"SRAM_V113\0\0\0\0\0\0\0");
        Sram::open(self.main)
    }

    /// 64 KiB of flash. Recognising the chip takes 40 ms.
    ///
    /// # Errors
    ///
    /// [`SaveError::Missing`] or [`SaveError::WrongChip`].
    #[inline]
    pub fn flash_64k(&mut self) -> Result<Flash<0x1_0000>, SaveError> {
        mark_rom!("flash_64k", b"FLASH512_V131\0\0\0");
        Flash::open(self.main)
    }

    /// 128 KiB of flash. Recognising the chip takes 40 ms.
    ///
    /// # Errors
    ///
    /// [`SaveError::Missing`] or [`SaveError::WrongChip`].
    #[inline]
    pub fn flash_128k(&mut self) -> Result<Flash<0x2_0000>, SaveError> {
        mark_rom!("flash_128k", b"FLASH1M_V103\0\0\0\0");
        Flash::open(self.main)
    }

    /// 512 bytes of EEPROM. Pass `gba.dma3`, or lend `&mut gba.dma3`.
    ///
    /// # Errors
    ///
    /// [`SaveError::Missing`] if no chip answers.
    #[inline]
    pub fn eeprom_512<D: BorrowMut<Dma<3>>>(
        &mut self,
        dma: D,
    ) -> Result<Eeprom<512, D>, SaveError> {
        mark_rom!("eeprom_512", b"EEPROM_V122\0\0\0\0\0");
        Eeprom::open(self.main, dma)
    }

    /// 8 KiB of EEPROM. Pass `gba.dma3`, or lend `&mut gba.dma3`.
    ///
    /// # Errors
    ///
    /// [`SaveError::Missing`] if no chip answers.
    #[inline]
    pub fn eeprom_8k<D: BorrowMut<Dma<3>>>(
        &mut self,
        dma: D,
    ) -> Result<Eeprom<8192, D>, SaveError> {
        mark_rom!("eeprom_8k", b"EEPROM_V124\0\0\0\0\0");
        Eeprom::open(self.main, dma)
    }
}

/// Save memory as plain bytes. Every call returns when the chip has finished.
pub trait Memory {
    /// How many bytes it holds.
    const SIZE: usize;
    /// The bytes that are erased together, and that a power cut during a write can spoil together.
    const SECTOR: usize;
    /// Whether a byte must be erased before it is written.
    const NEEDS_ERASE: bool;

    /// Fills `to` with the bytes from `offset` on.
    ///
    /// # Errors
    ///
    /// [`SaveError::OutOfRange`].
    fn read(&mut self, offset: usize, to: &mut [u8]) -> Result<(), SaveError>;

    /// Writes `from` at `offset`, and reads it back.
    ///
    /// # Errors
    ///
    /// [`SaveError::OutOfRange`] or [`SaveError::NotErased`], with nothing written, or
    /// [`SaveError::WriteFailed`].
    fn write(&mut self, offset: usize, from: &[u8]) -> Result<(), SaveError>;

    /// Sets whole sectors to 0xFF.
    ///
    /// # Errors
    ///
    /// [`SaveError::OutOfRange`] or [`SaveError::PartOfSector`], with nothing erased, or
    /// [`SaveError::WriteFailed`].
    fn erase(&mut self, bytes: Range<usize>) -> Result<(), SaveError> {
        check_sectors::<Self>(&bytes)?;
        pieces(bytes.start, bytes.len(), PAGE)
            .try_for_each(|(offset, part)| self.write(offset, &[BLANK; PAGE][..part.len()]))
    }

    /// Divides all of it into `N` slots.
    fn into_slots<const N: usize>(self) -> Slots<Self, N>
    where
        Self: Sized,
    {
        Slots::new(self)
    }
}

/// What erased memory reads as.
const BLANK: u8 = 0xFF;
/// The size of the buffers on the stack: a page of Atmel's flash, so that each is written once.
const PAGE: usize = 128;

fn check_range<M: Memory + ?Sized>(offset: usize, len: usize) -> Result<(), SaveError> {
    let fits = offset <= M::SIZE && len <= M::SIZE - offset;
    if fits { Ok(()) } else { Err(SaveError::OutOfRange) }
}

fn check_sectors<M: Memory + ?Sized>(bytes: &Range<usize>) -> Result<(), SaveError> {
    check_range::<M>(bytes.start, bytes.end.wrapping_sub(bytes.start))?;
    let whole = bytes.start.is_multiple_of(M::SECTOR) && bytes.end.is_multiple_of(M::SECTOR);
    if whole { Ok(()) } else { Err(SaveError::PartOfSector) }
}

/// Cuts the `len` bytes at `offset` at each multiple of `unit`, a power of two. Gives each piece's
/// offset, and its place within the `len` bytes.
fn pieces(offset: usize, len: usize, unit: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut done = 0;
    core::iter::from_fn(move || {
        let (start, at) = (done, offset + done);
        done = len.min(done + unit - (at & (unit - 1)));
        (start < done).then_some((at, start..done))
    })
}

/// Whether the bytes at `address` of SRAM, or of the current bank of flash, are `expected`.
fn holds(address: usize, expected: &[u8]) -> bool {
    let mut buffer = [0; PAGE];
    pieces(address, expected.len(), PAGE).all(|(at, part)| {
        let found = &mut buffer[..part.len()];
        bus::read(at, found);
        *found == expected[part]
    })
}

/// Asks `done` until it agrees, for at least `milliseconds`. The clock is the display's line
/// counter, so no timer is needed, and a long interrupt only makes the wait more patient.
fn wait_until(milliseconds: u16, mut done: impl FnMut() -> bool) -> bool {
    // A millisecond is 13.6 lines, and the first line may be nearly over.
    let mut lines = u32::from(milliseconds) * 14 + 1;
    let mut line = bus::line();
    while !done() {
        if lines == 0 {
            return false;
        }
        let now = bus::line();
        lines -= u32::from(now != line);
        line = now;
    }
    true
}
