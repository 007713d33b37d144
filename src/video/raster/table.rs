//! The tables of the per-line effects that the next commit will show, as a list.

use core::cell::Cell;
use core::ops::Range;

use crate::hw::mmio;
use crate::rt::{Main, MainOnly};
use crate::video::Layers;

/// The part of [`Lines`](super::Lines) that is the same for every type of value. Zeros are a table
/// that has never been used.
pub(super) struct Table {
    next: Link,
    /// The address written, or [`UNUSED`].
    pub target: Cell<usize>,
    /// The address of the page on screen.
    pub front: Cell<usize>,
    /// The address of the other page.
    pub back: Cell<usize>,
    /// The game's own values, while [`colors`](super::colors) has changed those in the pages.
    pub original: Cell<Option<core::ptr::NonNull<u32>>>,
    /// Writes one value by the processor.
    pub routine: Cell<Option<unsafe extern "C" fn()>>,
    /// A DMA channel's count and control for writing one value after each line.
    pub dma_control: Cell<usize>,
    /// The background with which the effect ends, if any.
    pub layer: Cell<Layers>,
    pub bytes: Cell<u8>,
    /// Whether the back page is the newer one.
    pub edited: Cell<bool>,
    /// Whether the game is drawing on the back page of a table of halfwords.
    pub is_lent: Cell<bool>,
}

/// The target of a table that no effect has.
pub(super) const UNUSED: usize = 0;

type Link = Cell<Option<&'static Table>>;

static FIRST: MainOnly<Link> = MainOnly::new(Cell::new(None));

impl Table {
    /// The size of a value.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes.get().into()
    }

    #[inline(always)]
    pub fn addresses(&self) -> Range<usize> {
        self.target.get()..self.target.get() + self.bytes()
    }

    /// DMA runs on past the table if a critical section holds up VBlank. Other targets then show
    /// junk for a while, but junk in DISPCNT can be a video mode that its type does not have.
    #[inline(always)]
    pub fn may_go_by_dma(&self) -> bool {
        self.target.get() != mmio::DISPCNT.as_usize()
    }

    #[inline(always)]
    pub fn is_in_ewram(&self) -> bool {
        const IWRAM: usize = 0x0300_0000;
        self.front.get() < IWRAM
    }

    /// The address of the page that the next commit will show.
    #[inline(always)]
    pub fn newest(&self) -> usize {
        if self.edited.get() { self.back.get() } else { self.front.get() }
    }

    /// Brings the newer page to the front, and returns its address.
    #[inline(always)]
    pub fn flip(&self) -> usize {
        if self.edited.replace(false) {
            self.back.set(self.front.replace(self.back.get()));
        }
        self.front.get()
    }

    /// Joins the list, which has those first on which DMA saves the most: the largest values.
    #[inline]
    pub fn link(&'static self, main: Main) {
        let goes_before = |other: &&Table| {
            !self.may_go_by_dma() || other.may_go_by_dma() && other.bytes() >= self.bytes()
        };
        let mut link = FIRST.get(main);
        while let Some(other) = link.get().filter(goes_before) {
            link = &other.next;
        }
        self.next.set(link.replace(Some(self)));
    }
}

/// Goes through the list.
pub(super) struct Tables(Option<&'static Table>);

#[inline(always)]
pub(super) fn tables(main: Main) -> Tables {
    Tables(FIRST.get(main).get())
}

impl Iterator for Tables {
    type Item = &'static Table;

    #[inline(always)]
    fn next(&mut self) -> Option<&'static Table> {
        let table = self.0?;
        self.0 = table.next.get();
        Some(table)
    }
}

/// Takes tables out of the list.
#[inline]
pub(super) fn unlink(main: Main, unwanted: impl Fn(&Table) -> bool) {
    let mut link = FIRST.get(main);
    while let Some(table) = link.get() {
        if unwanted(table) {
            link.set(table.next.get());
        } else {
            link = &table.next;
        }
    }
}
