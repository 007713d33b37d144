//! The cells that a game has changed, of every loaded room, in one hash table.
//!
//! Each cell of each room has a number of its own. The number picks a bucket, which chains the
//! changes to that cell's layers and to the few other cells that share it. There are twice as many
//! buckets as changes, so a look-up costs the same however many cells have changed.

use core::cell::Cell;
use core::ops::Range;

use super::Metatile;
use super::data::MAX_LAYERS;
use super::ground::Code;
use crate::rt::{Main, MainOnly};

pub(super) const CAPACITY: usize = 1024;
const BUCKETS: usize = 2 * CAPACITY;
/// 2^32 over the golden ratio, which spreads rows, columns and blocks of cells evenly.
pub(super) const SPREAD: u32 = 0x9E37_79B9;
pub(super) const BUCKET_SHIFT: u32 = 32 - BUCKETS.ilog2();
/// A key is a cell's number above this many bits of its layer.
pub(super) const LAYER_BITS: u32 = MAX_LAYERS.ilog2();

/// One more than the index of a change, or 0 at the end of a chain.
type Link = Cell<u16>;

/// What the game has put in one cell of one layer.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Change {
    pub key: Cell<u32>,
    pub next: Link,
    pub metatile: Cell<Metatile>,
    /// The first tile of the metatile, for a layer that is painted from ready-made entries.
    pub entry: Cell<u16>,
    /// That of all the cell's layers together, so it is the same in each change to the cell.
    pub code: Cell<Code>,
}

const _: () = assert!(size_of::<Change>() == 12, "the assembly multiplies a link by this");

impl Change {
    #[inline(always)]
    pub fn number(&self) -> u32 {
        self.key.get() >> LAYER_BITS
    }

    pub fn layer(&self) -> usize {
        self.key.get() as usize % MAX_LAYERS
    }

    fn copy_from(&self, other: &Self) {
        self.key.set(other.key.get());
        self.metatile.set(other.metatile.get());
        self.entry.set(other.entry.get());
        self.code.set(other.code.get());
    }
}

#[derive(Debug)]
#[repr(C)]
pub(super) struct Changes {
    pub buckets: [Link; BUCKETS],
    pub list: [Change; CAPACITY],
    len: Cell<usize>,
}

#[crate::ewram(zeroed)]
static CHANGES: MainOnly<Changes> = MainOnly::new(Changes::new());

/// Only a game that changes a cell calls this, so only it pays for the table.
pub(super) fn shared(main: Main) -> &'static Changes {
    CHANGES.get(main)
}

#[inline(always)]
pub(super) fn key(number: u32, layer: usize) -> u32 {
    number << LAYER_BITS | layer as u32
}

impl Changes {
    pub const fn new() -> Self {
        // SAFETY: zeros are an empty table.
        unsafe { core::mem::zeroed() }
    }

    #[inline(always)]
    fn bucket(&self, number: u32) -> &Link {
        &self.buckets[(number.wrapping_mul(SPREAD) >> BUCKET_SHIFT) as usize]
    }

    #[inline(always)]
    fn follow(&self, link: &Link) -> Option<&Change> {
        let index = (link.get() as usize).wrapping_sub(1);
        if index < CAPACITY { Some(&self.list[index]) } else { None }
    }

    /// The link that leads to the change with `key`, or else the end of its chain.
    #[inline(always)]
    fn link_to(&self, key: u32) -> &Link {
        let mut link = self.bucket(key >> LAYER_BITS);
        while let Some(other) = self.follow(link).filter(|change| change.key.get() != key) {
            link = &other.next;
        }
        link
    }

    /// Every change, in no order.
    pub fn all(&self) -> &[Change] {
        &self.list[..self.len.get()]
    }

    #[inline(never)]
    pub fn get(&self, key: u32) -> Option<&Change> {
        self.follow(self.link_to(key))
    }

    /// A change to any layer of one cell.
    #[inline(always)]
    pub fn any_of_cell(&self, number: u32) -> Option<&Change> {
        let mut link = self.bucket(number);
        while let Some(change) = self.follow(link) {
            if change.number() == number {
                return Some(change);
            }
            link = &change.next;
        }
        None
    }

    /// The changes to the layers of one cell.
    #[inline(always)]
    pub fn of_cell(&self, number: u32) -> impl Iterator<Item = &Change> {
        let mut link = self.bucket(number);
        core::iter::from_fn(move || {
            loop {
                let change = self.follow(link)?;
                link = &change.next;
                if change.number() == number {
                    return Some(change);
                }
            }
        })
    }

    /// A change with `key`, which must be new, for the caller to fill in, unless the table is full.
    #[inline(always)]
    pub fn add(&self, key: u32) -> Option<&Change> {
        let change = self.list.get(self.len.get())?;
        self.len.set(self.len.get() + 1);
        change.key.set(key);
        change.next.set(self.bucket(key >> LAYER_BITS).replace(self.len.get() as u16));
        Some(change)
    }

    /// Forgets the change with `key`, if there is one. The last of the list takes its place.
    #[inline(never)]
    pub fn remove(&self, key: u32) {
        let link = self.link_to(key);
        let Some(hole) = self.follow(link) else { return };
        let place = link.replace(hole.next.get());
        let last = &self.list[self.len.get() - 1];
        self.len.set(self.len.get() - 1);
        if !core::ptr::eq(hole, last) {
            self.link_to(last.key.get()).set(place);
            hole.copy_from(last);
            hole.next.set(last.next.get());
        }
    }

    /// Forgets the changes to the cells with these numbers.
    #[inline(never)]
    pub fn clear(&self, numbers: Range<u32>) {
        let all = self.all();
        all.iter().for_each(|change| self.bucket(change.number()).set(0));
        let kept = all.iter().filter(|change| !numbers.contains(&change.number()));
        self.len.set(0);
        for (place, change) in all.iter().zip(kept) {
            place.copy_from(change);
            self.len.set(self.len.get() + 1);
            place.next.set(self.bucket(place.number()).replace(self.len.get() as u16));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::math::Rng;

    #[test]
    fn it_holds_what_a_map_would_up_to_its_capacity() {
        let (changes, mut model, mut rng) = (Changes::new(), BTreeMap::new(), Rng::new(1));
        let mut refused = 0;
        for step in 0..20_000_u16 {
            let key = key(rng.range(0..700) as u32 * 987, rng.range(0..3) as usize);
            if step % 5000 == 4999 {
                changes.clear(100_000..400_000);
                model.retain(|&key: &u32, _| !(100_000..400_000).contains(&(key >> LAYER_BITS)));
            } else if rng.range(0..3) == 0 {
                changes.remove(key);
                model.remove(&key);
            } else if let Some(change) = changes.get(key).or_else(|| changes.add(key)) {
                change.entry.set(step);
                model.insert(key, step);
            } else {
                assert!(model.len() == CAPACITY && !model.contains_key(&key));
                refused += 1;
            }
            assert_eq!(changes.all().len(), model.len());
            if step % 100 == 0 {
                let entry = |key| changes.get(key).map(|change| change.entry.get());
                assert!(model.iter().all(|(&key, &step)| entry(key) == Some(step)));
            }
        }
        assert!(refused > 0);
    }

    #[test]
    fn chains_stay_short_for_what_games_dig() {
        let (row, column) = (|n| (n, 0), |n| (0, n));
        let patterns: [fn(u32) -> (u32, u32); 4] = [row, column, |n| (n, n), |n| (n % 32, n / 32)];
        let mut total = 0.0;
        for (width, pattern) in (32..=512).flat_map(|w| patterns.map(|it| (w, it))) {
            let changes = Changes::new();
            // A shaft is as deep as a square room allows.
            let len = if pattern(999).1 == 999 { width } else { 1024 };
            let mut visits = 0;
            for (x, y) in (0..len).map(pattern) {
                let bucket = changes.bucket(y * width + x);
                bucket.set(bucket.get() + 1);
                visits += u32::from(bucket.get());
            }
            assert!(visits < 6 * len, "{visits} visits at a width of {width}");
            total += f64::from(visits) / f64::from(len);
        }
        assert!(total / (4.0 * 481.0) < 1.2, "a look-up visits about one change");
    }
}
