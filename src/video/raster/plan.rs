//! The writes of the splits that the next commit will show.

use core::cell::{Cell, RefCell};
use core::ops::Range;

use super::RasterError;
use crate::hw::mmio;
use crate::rt::{Main, MainOnly};
use crate::video::{HEIGHT, Layers};

pub(super) const MAX_SPLITS: usize = 4;
pub(super) const MAX_WRITES: usize = 32;

/// A halfword or a word that a split writes.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub address: usize,
    pub value: u32,
    /// As the game gave it, so that splits above the screen stay in order.
    pub line: i32,
    /// For DISPCNT, the bits that it changes.
    pub mask: u16,
    /// The background with which it ends, if any.
    pub layer: Layers,
    pub bytes: u8,
    pub split: u8,
}

impl Write {
    /// The mask of one that gives all of DISPCNT, and not only which layers show.
    pub const WHOLE: u16 = 0xFFFF;

    const NONE: Self =
        Self { address: 0, value: 0, line: 0, mask: 0, layer: Layers::NONE, bytes: 0, split: 0 };

    pub fn addresses(&self) -> Range<usize> {
        self.address..self.address + usize::from(self.bytes)
    }

    pub fn is_display_control(&self) -> bool {
        self.address == mmio::DISPCNT.as_usize()
    }

    fn covers(&self, other: &Self) -> bool {
        self.split == other.split
            && self.address <= other.address
            && other.addresses().end <= self.addresses().end
    }

    /// Takes the value of a later write that it covers.
    fn absorb(&mut self, later: &Self) {
        let (mask, shift) = if self.is_display_control() {
            (later.mask.into(), 0)
        } else {
            (u32::MAX >> (32 - 8 * later.bytes), 8 * (later.address - self.address))
        };
        self.value = self.value & !(mask << shift) | later.value << shift;
        self.mask |= later.mask;
        self.layer = self.layer | later.layer;
    }

    fn order(&self) -> (i32, u8) {
        (self.line, self.split)
    }
}

#[derive(Clone)]
pub(super) struct Plan {
    /// By line, and then by split.
    writes: [Write; MAX_WRITES],
    count: usize,
    /// A bit for each split that exists.
    splits: u8,
}

#[crate::ewram(zeroed)]
static PLAN: MainOnly<RefCell<Plan>> =
    MainOnly::new(RefCell::new(Plan { writes: [Write::NONE; _], count: 0, splits: 0 }));

#[inline(always)]
pub(super) fn plan(main: Main) -> &'static RefCell<Plan> {
    PLAN.get(main)
}

impl Plan {
    pub fn writes(&self) -> &[Write] {
        &self.writes[..self.count]
    }

    pub fn is_empty(&self) -> bool {
        self.splits == 0
    }

    /// Returns the new split's number.
    pub fn add_split(&mut self) -> Result<u8, RasterError> {
        let free = (0..MAX_SPLITS as u8).find(|number| self.splits & 1 << number == 0);
        let number = free.ok_or(RasterError::TooManySplits)?;
        self.splits |= 1 << number;
        Ok(number)
    }

    pub fn remove_split(&mut self, number: u8) {
        self.remove(&|write| write.split == number);
        self.splits &= !(1 << number);
    }

    pub fn move_split(&mut self, number: u8, line: i32) {
        let writes = self.writes[..self.count].iter_mut();
        writes.filter(|write| write.split == number).for_each(|write| write.line = line);
        self.sort();
    }

    /// Puts `writes` in, if each lies within one that its split has, and tells whether it did.
    #[inline]
    pub fn revise<I: Iterator<Item = Write>>(&mut self, writes: impl Fn() -> I) -> bool {
        let mut places = [0; MAX_WRITES];
        let mut place = 0;
        for (index, write) in writes().enumerate() {
            // Colours that were given together follow each other, so look on from the last.
            let mut candidates = (place..self.count).chain(0..place);
            let found = candidates.find(|&place| self.writes[place].covers(&write));
            let (Some(found), Some(slot)) = (found, places.get_mut(index)) else { return false };
            *slot = found as u8;
            place = found + 1;
        }
        for (write, place) in writes().zip(places) {
            self.writes[usize::from(place)].absorb(&write);
        }
        true
    }

    /// Adds `write`, in place of what its split wrote there before: a split's writes never overlap.
    /// The plan needs sorting afterwards.
    pub fn put(&mut self, write: Write) -> Result<(), RasterError> {
        if let Some(old) = self.writes[..self.count].iter_mut().find(|old| old.covers(&write)) {
            old.absorb(&write);
            return Ok(());
        }
        self.remove(&|old| write.covers(old));
        *self.writes.get_mut(self.count).ok_or(RasterError::TooManyWrites)? = write;
        self.count += 1;
        Ok(())
    }

    pub fn remove(&mut self, unwanted: &dyn Fn(&Write) -> bool) {
        let writes = Cell::from_mut(&mut self.writes[..self.count]).as_slice_of_cells();
        let kept = writes.iter().map(Cell::get).filter(|write| !unwanted(write));
        self.count = kept.zip(writes).map(|(write, place)| place.set(write)).count();
    }

    /// Forgets what splits do to a background. One that hides or shows all backgrounds, or gives
    /// the whole of DISPCNT, goes on doing so.
    pub fn forget_background(&mut self, layer: Layers) {
        let all = Layers::BACKGROUNDS.switches();
        for write in &mut self.writes[..self.count] {
            if write.mask & all != all {
                write.mask &= !layer.switches();
            }
        }
        self.remove(&|write| write.layer.overlaps(layer));
    }

    pub fn sort(&mut self) {
        let writes = &mut self.writes[..self.count];
        for next in 1..writes.len() {
            let mut place = next;
            while place > 0 && writes[place - 1].order() > writes[place].order() {
                writes.swap(place - 1, place);
                place -= 1;
            }
        }
    }

    /// The most writes that share a line, or that one split could bring on screen.
    pub fn most_together(&self) -> u32 {
        let together = |a: &Write, b: &Write| {
            a.split == b.split || a.line == b.line && (1..HEIGHT).contains(&a.line)
        };
        self.writes().chunk_by(together).map(<[_]>::len).max().unwrap_or(0) as u32
    }
}
