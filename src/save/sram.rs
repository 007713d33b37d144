//! SRAM and FRAM.

use super::{Memory, SaveError, bus, check_range, holds};
use crate::rt::Main;

/// 32 KiB of SRAM or FRAM, less the last byte, which serves to find out whether any is there.
#[derive(Debug)]
pub struct Sram {
    _main: Main,
}

impl Sram {
    pub(super) fn open(main: Main) -> Result<Self, SaveError> {
        let keeps = |byte| {
            bus::write(Self::SIZE, byte);
            holds(Self::SIZE, &[byte])
        };
        if keeps(0x00) && keeps(0xFF) { Ok(Self { _main: main }) } else { Err(SaveError::Missing) }
    }
}

impl Memory for Sram {
    const SIZE: usize = 0x7FFF;
    const SECTOR: usize = 1;
    const NEEDS_ERASE: bool = false;

    fn read(&mut self, offset: usize, to: &mut [u8]) -> Result<(), SaveError> {
        check_range::<Self>(offset, to.len())?;
        bus::read(offset, to);
        Ok(())
    }

    fn write(&mut self, offset: usize, from: &[u8]) -> Result<(), SaveError> {
        check_range::<Self>(offset, from.len())?;
        for (address, &byte) in (offset..).zip(from) {
            bus::write(address, byte);
        }
        if holds(offset, from) { Ok(()) } else { Err(SaveError::WriteFailed) }
    }
}
