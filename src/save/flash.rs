//! Flash of 64 and 128 KiB.

use core::ops::Range;

use super::{
    BLANK, Memory, PAGE, SaveError, bus, check_range, check_sectors, holds, pieces, wait_until,
};
use crate::rt::Main;

const BANK: usize = 0x1_0000;
const SECTOR: usize = 0x1000;
const COMMAND_ADDRESS: usize = 0x5555;
const SANYO: u16 = 0x1362;

#[derive(Clone, Copy)]
enum Command {
    EraseSector = 0x30,
    Erase = 0x80,
    Identify = 0x90,
    Program = 0xA0,
    SelectBank = 0xB0,
    Reset = 0xF0,
}

#[derive(Clone, Copy, Debug)]
struct Chip {
    id: u16,
    banks: u8,
    /// It replaces a page at a time, and has no command to erase a sector.
    paged: bool,
    /// Time limits, in milliseconds.
    program_time: u16,
    erase_time: u16,
    /// How often to try an erase that leaves bits behind.
    erase_attempts: u8,
}

const fn chip(id: u16, banks: u8, erase_time: u16) -> Chip {
    Chip { id, banks, paged: false, program_time: 10, erase_time, erase_attempts: 3 }
}

/// No limits are published for the 128 KiB chips, so they get the longest of the others.
const CHIPS: [Chip; 6] = [
    Chip { erase_attempts: 80, ..chip(0xD4BF, 1, 40) }, // SST
    chip(0x1CC2, 1, 2000),                              // Macronix
    chip(0x1B32, 1, 500),                               // Panasonic
    Chip { paged: true, program_time: 40, ..chip(0x3D1F, 1, 40) }, // Atmel
    chip(SANYO, 2, 2000),
    chip(0x09C2, 2, 2000), // Macronix
];

/// `SIZE` bytes of flash, in sectors of 4 KiB, from any of the makers that cartridges use.
#[derive(Debug)]
pub struct Flash<const SIZE: usize> {
    chip: Chip,
    _main: Main,
}

impl<const SIZE: usize> Flash<SIZE> {
    pub(super) fn open(main: Main) -> Result<Self, SaveError> {
        if SIZE > BANK {
            // mGBA has 64 KiB until the second bank is asked for.
            select_bank(1);
        }
        let first_bytes_after = |command| {
            send(command);
            // Atmel's chip takes this long to change mode.
            wait_until(20, || false);
            let mut bytes = [0; 2];
            bus::read(0, &mut bytes);
            u16::from_le_bytes(bytes)
        };
        let id = first_bytes_after(Command::Identify);
        let contents = first_bytes_after(Command::Reset);
        if (id, contents) == (SANYO, SANYO) {
            // This chip stays in ID mode until it is told again. Emulators complain if they are.
            bus::write(COMMAND_ADDRESS, Command::Reset as u8);
            wait_until(20, || false);
        }
        match CHIPS.iter().find(|chip| chip.id == id) {
            Some(&chip) if usize::from(chip.banks) * BANK >= SIZE => Ok(Self { chip, _main: main }),
            None if id == contents => Err(SaveError::Missing),
            _ => Err(SaveError::WrongChip { id }),
        }
    }
}

impl<const SIZE: usize> Memory for Flash<SIZE> {
    const SIZE: usize = SIZE;
    const SECTOR: usize = SECTOR;
    const NEEDS_ERASE: bool = true;

    fn read(&mut self, offset: usize, to: &mut [u8]) -> Result<(), SaveError> {
        check_range::<Self>(offset, to.len())?;
        for (at, part) in pieces(offset, to.len(), BANK) {
            bus::read(self.chip.reach(at), &mut to[part]);
        }
        Ok(())
    }

    fn write(&mut self, offset: usize, from: &[u8]) -> Result<(), SaveError> {
        check_range::<Self>(offset, from.len())?;
        if !self.chip.is_erased(offset, from.len()) {
            return Err(SaveError::NotErased);
        }
        let written = pieces(offset, from.len(), PAGE)
            .all(|(at, part)| self.chip.program(self.chip.reach(at), &from[part]));
        if written { Ok(()) } else { Err(SaveError::WriteFailed) }
    }

    fn erase(&mut self, bytes: Range<usize>) -> Result<(), SaveError> {
        check_sectors::<Self>(&bytes)?;
        let erased = bytes.step_by(SECTOR).all(|sector| self.chip.erase(sector));
        if erased { Ok(()) } else { Err(SaveError::WriteFailed) }
    }
}

impl Chip {
    /// Selects the bank of `offset`, and gives its address there.
    fn reach(&self, offset: usize) -> usize {
        if self.banks > 1 {
            select_bank((offset / BANK) as u8);
        }
        offset % BANK
    }

    fn is_erased(&self, offset: usize, len: usize) -> bool {
        pieces(offset, len, PAGE)
            .all(|(at, part)| holds(self.reach(at), &[BLANK; PAGE][..part.len()]))
    }

    /// Writes bytes that lie within one page.
    fn program(&self, address: usize, bytes: &[u8]) -> bool {
        let finished = if self.paged {
            let (start, mut page) = (address - address % PAGE, [0; PAGE]);
            bus::read(start, &mut page);
            page[address - start..][..bytes.len()].copy_from_slice(bytes);
            self.replace_page(start, &page)
        } else {
            (address..).zip(bytes).filter(|&(_, &byte)| byte != BLANK).all(|(at, &byte)| {
                send(Command::Program);
                bus::write(at, byte);
                finish(self.program_time, at, byte)
            })
        };
        // The last byte may have been one that the chip also shows while it is busy.
        finished && wait_until(1, || holds(address, bytes))
    }

    fn replace_page(&self, address: usize, page: &[u8; PAGE]) -> bool {
        // The chip starts writing at the first pause between two bytes.
        bus::undisturbed(|| {
            send(Command::Program);
            for (at, &byte) in (address..).zip(page) {
                bus::write(at, byte);
            }
        });
        finish(self.program_time, address + PAGE - 1, page[PAGE - 1])
    }

    fn erase(&self, sector: usize) -> bool {
        let address = self.reach(sector);
        (0..self.erase_attempts).any(|_| {
            let finished = if self.paged {
                (address..address + SECTOR).step_by(PAGE).all(|page| {
                    self.is_erased(page, PAGE) || self.replace_page(page, &[BLANK; PAGE])
                })
            } else {
                send(Command::Erase);
                unlock();
                bus::write(address, Command::EraseSector as u8);
                finish(self.erase_time, address, BLANK)
            };
            finished && self.is_erased(sector, SECTOR)
        })
    }
}

fn unlock() {
    bus::write(COMMAND_ADDRESS, 0xAA);
    bus::write(0x2AAA, 0x55);
}

fn send(command: Command) {
    unlock();
    bus::write(COMMAND_ADDRESS, command as u8);
}

fn select_bank(bank: u8) {
    send(Command::SelectBank);
    bus::write(0, bank);
}

/// Waits for `address` to read as `byte`, which is how a chip says that it has finished.
fn finish(milliseconds: u16, address: usize, byte: u8) -> bool {
    let finished = wait_until(milliseconds, || {
        let mut found = [0];
        bus::read(address, &mut found);
        found == [byte]
    });
    if !finished {
        // Macronix's chips stay busy until they are told to give up.
        bus::write(COMMAND_ADDRESS, Command::Reset as u8);
    }
    finished
}
