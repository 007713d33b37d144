//! EEPROM of 512 bytes and 8 KiB.

use core::borrow::BorrowMut;

use super::{Memory, SaveError, bus, check_range, pieces, wait_until};
use crate::hw::dma::Dma;
use crate::rt::Main;

const BLOCK: usize = 8;
const READ: u32 = 0b11;
const WRITE: u32 = 0b10;
/// In milliseconds. A write takes about 6.5.
const TIME_LIMIT: u16 = 20;

/// `SIZE` bytes of EEPROM, reached through the DMA channel `D`.
///
/// A block of 8 bytes takes 6.5 ms to write, and is left alone if it would not change. Sound and
/// HBlank DMA go on meanwhile. While the HBlank or VCount interrupt is on, transfers wait for VBlank.
#[derive(Debug)]
pub struct Eeprom<const SIZE: usize, D = Dma<3>> {
    dma: D,
    _main: Main,
}

impl<const SIZE: usize, D: BorrowMut<Dma<3>>> Eeprom<SIZE, D> {
    const ADDRESS_BITS: usize = if SIZE == 512 { 6 } else { 14 };
    /// A command, then an address.
    const REQUEST_BITS: usize = 2 + Self::ADDRESS_BITS;

    pub(super) fn open(main: Main, dma: D) -> Result<Self, SaveError> {
        let mut eeprom = Self { dma, _main: main };
        // Emulators learn the type from the first request, and the size from how far it reaches.
        eeprom.read_block(SIZE / BLOCK - 1);
        if wait_until(TIME_LIMIT, bus::is_ready) { Ok(eeprom) } else { Err(SaveError::Missing) }
    }

    /// Gives the DMA channel back.
    pub fn release(self) -> D {
        self.dma
    }

    /// Sends a command, an address, `data` and a closing 0.
    fn request(&mut self, command: u32, block: usize, data: &[u8]) {
        let mut bits = [0; 2 + 14 + 8 * BLOCK + 1];
        let (request, rest) = bits.split_at_mut(Self::REQUEST_BITS);
        spread(command << Self::ADDRESS_BITS | block as u32, request);
        for (bits, &byte) in rest.chunks_exact_mut(8).zip(data) {
            spread(byte.into(), bits);
        }
        bus::send(self.dma.borrow_mut(), &bits[..=Self::REQUEST_BITS + 8 * data.len()]);
    }

    fn read_block(&mut self, block: usize) -> [u8; BLOCK] {
        const LEAD_IN: usize = 4;
        self.request(READ, block, &[]);
        let mut bits = [0; LEAD_IN + 8 * BLOCK];
        bus::receive(self.dma.borrow_mut(), &mut bits);
        core::array::from_fn(|index| {
            bits[LEAD_IN + 8 * index..][..8].iter().fold(0, |byte, &bit| byte << 1 | bit as u8 & 1)
        })
    }
}

/// Puts a bit of `value` in each halfword, the highest first.
fn spread(mut value: u32, bits: &mut [u16]) {
    for bit in bits.iter_mut().rev() {
        *bit = value as u16 & 1;
        value >>= 1;
    }
}

impl<const SIZE: usize, D: BorrowMut<Dma<3>>> Memory for Eeprom<SIZE, D> {
    const SIZE: usize = SIZE;
    const SECTOR: usize = BLOCK;
    const NEEDS_ERASE: bool = false;

    fn read(&mut self, offset: usize, to: &mut [u8]) -> Result<(), SaveError> {
        check_range::<Self>(offset, to.len())?;
        for (at, part) in pieces(offset, to.len(), BLOCK) {
            let block = self.read_block(at / BLOCK);
            to[part.clone()].copy_from_slice(&block[at % BLOCK..][..part.len()]);
        }
        Ok(())
    }

    fn write(&mut self, offset: usize, from: &[u8]) -> Result<(), SaveError> {
        check_range::<Self>(offset, from.len())?;
        for (at, part) in pieces(offset, from.len(), BLOCK) {
            let old = self.read_block(at / BLOCK);
            let mut new = old;
            new[at % BLOCK..][..part.len()].copy_from_slice(&from[part]);
            if new != old {
                self.request(WRITE, at / BLOCK, &new);
                if !wait_until(TIME_LIMIT, bus::is_ready) || self.read_block(at / BLOCK) != new {
                    return Err(SaveError::WriteFailed);
                }
            }
        }
        Ok(())
    }
}
