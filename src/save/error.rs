//! What can go wrong with saves.

use core::fmt;

/// Why save memory could not be opened, read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// The cartridge has no save memory of this type.
    Missing,
    /// The flash chip is unknown, or too small.
    WrongChip {
        /// Its device code in the high byte, and its maker's in the low.
        id: u16,
    },
    /// The slot has never been stored, or has been erased.
    Blank,
    /// Both copies of the slot are damaged, or the memory holds something else.
    Corrupt,
    /// The save is whole, but the type that it was loaded as has no way from its version.
    UnknownVersion {
        /// The [version](super::Save::VERSION) of the type that was stored.
        found: u16,
    },
    /// The save is whole, but a later release of the SDK stored it in a layout of its own.
    UnknownLayout,
    /// The save is whole and its version is known, but its bytes are not of that type.
    WrongType,
    /// The slot's number is not below the count of slots.
    NoSuchSlot(usize),
    /// A long save, from a release with fewer slots, reaches into this one.
    Overlapped {
        /// The slot of that save. Storing or erasing it makes room.
        by: usize,
    },
    /// A value wrote more than its [`MAX_SIZE`](super::Save::MAX_SIZE).
    TooLarge,
    /// The bytes are not all within the memory.
    OutOfRange,
    /// The bytes to erase do not begin and end with a sector.
    PartOfSector,
    /// Flash was to be written where it has not been erased.
    NotErased,
    /// The chip took too long, or did not keep what it was given.
    WriteFailed,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "no save memory: set the save type of the flash cart or emulator",
            Self::WrongChip { id } => {
                return write!(
                    f,
                    "flash chip {id:04X} is unknown or too small: check the save type"
                );
            }
            Self::Blank => "nothing is saved in the slot: start a new game",
            Self::Corrupt => "the save is damaged: start a new game",
            Self::UnknownVersion { found } => {
                return write!(f, "cannot load a save of version {found}: add #[save(from = ..)]");
            }
            Self::UnknownLayout => "the save is in a later layout: update the game",
            Self::WrongType => "the save is of another type: give a changed type a new version",
            Self::NoSuchSlot(slot) => return write!(f, "there is no slot {slot}: ask for more"),
            Self::Overlapped { by } => {
                return write!(f, "the old save in slot {by} reaches this slot: store that first");
            }
            Self::TooLarge => "a value wrote more than its Save::MAX_SIZE: raise that",
            Self::OutOfRange => "past the end of save memory: stay below Memory::SIZE",
            Self::PartOfSector => "cannot erase part of a sector: use multiples of Memory::SECTOR",
            Self::NotErased => "flash takes one write after each erase: erase the sector first",
            Self::WriteFailed => "save memory did not keep the data: check the cartridge",
        })
    }
}

impl core::error::Error for SaveError {}
