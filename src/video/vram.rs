//! Who owns which part of VRAM, in units of 32 bytes.
//!
//! What is dropped may still be on screen, so it is free only after the next commit. A new block is
//! therefore never visible, and can be filled at any time.

use core::cell::{RefCell, RefMut};
use core::ops::Range;

use super::allocator::{Allocator, Block, Refusal, Request};
use super::commit::{self, Stage};
use super::{Display, VideoError};
use crate::hw::block::fill_words;
use crate::rt::{Main, MainOnly};

pub(super) const UNIT: u32 = 32;
pub(super) const SPRITES_START: u32 = 2048;
pub(super) const END: u32 = 3072;

#[crate::ewram(zeroed)]
static BLOCKS: MainOnly<RefCell<Allocator<[Block; 160]>>> =
    MainOnly::new(RefCell::new(Allocator::new()));

fn blocks(main: Main) -> RefMut<'static, Allocator> {
    // The message of `borrow_mut` would link the code that pads text into every ROM.
    BLOCKS.get(main).try_borrow_mut().unwrap_or_else(|_| panic!("VRAM's list is in use"))
}

/// Whether there is a free stretch of `len` units anywhere below `high`.
pub(super) fn has_room(main: Main, len: u32, high: u32) -> bool {
    blocks(main).find(&Request { len, align: 1, low: 0, high, from_top: false }).is_ok()
}

/// How many of `len` units from `low` on are free.
pub(super) fn free_units(main: Main, low: u32, len: u32) -> u32 {
    len - blocks(main).used_between(low, low + len)
}

/// A share in a block of VRAM.
#[derive(Debug)]
pub(super) struct Vram {
    pub main: Main,
    start: u16,
    len: u16,
}

impl Vram {
    pub fn take(main: Main, request: &Request, no_room: VideoError) -> Result<Self, VideoError> {
        match blocks(main).take(request) {
            Ok(start) => Ok(Self { main, start: start as u16, len: request.len as u16 }),
            Err(Refusal::NoRoom) => Err(no_room),
            Err(Refusal::TooManyBlocks) => Err(VideoError::TooManyLoaded),
        }
    }

    #[inline(always)]
    pub fn start(&self) -> u32 {
        self.start.into()
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.len.into()
    }

    #[inline(always)]
    pub fn address(&self) -> usize {
        0x0600_0000 + (self.start() * UNIT) as usize
    }

    #[inline(always)]
    pub fn addresses(&self) -> Range<usize> {
        self.address()..self.address() + (self.len() * UNIT) as usize
    }

    pub fn fill(&self, word: u32) {
        // SAFETY: the block lies in VRAM.
        unsafe { fill_words(self.address() as _, word, (self.len() * UNIT / 4) as usize) };
    }
}

impl Clone for Vram {
    fn clone(&self) -> Self {
        blocks(self.main).add_owners(self.start(), 1);
        Self { ..*self }
    }
}

impl Drop for Vram {
    #[inline(never)]
    fn drop(&mut self) {
        if blocks(self.main).add_owners(self.start(), -1) != 0 {
            return;
        }
        commit::enable(Stage::ReclaimVram, reclaim);
        if commit::is_blank(self.main) {
            reclaim(self.main);
        }
    }
}

#[inline(never)]
fn reclaim(main: Main) {
    blocks(main).sweep();
    commit::disable(Stage::ReclaimVram);
}

/// A part of VRAM that the SDK leaves to the game, until this is dropped.
#[derive(Debug)]
#[must_use = "dropping it gives the VRAM back"]
pub struct Reserved(#[allow(dead_code)] Vram);

impl Display {
    /// Keeps the SDK out of these bytes of VRAM, widened to multiples of 32, for a game that fills
    /// them through [`mmio::VRAM`](crate::hw::mmio::VRAM).
    ///
    /// # Errors
    ///
    /// If the range is empty, ends past 96 KiB, or is partly in use.
    pub fn reserve_vram(&mut self, bytes: Range<u32>) -> Result<Reserved, VideoError> {
        if bytes.is_empty() || bytes.end > END * UNIT {
            return Err(VideoError::VramTaken);
        }
        let start = bytes.start / UNIT;
        let request = Request::exactly(start, bytes.end.div_ceil(UNIT) - start);
        Vram::take(self.main, &request, VideoError::VramTaken).map(Reserved)
    }
}
