//! Sets of the 32 banks of 16 colours, as the bits of a word, and sets of single entries.

use core::cell::Cell;
use core::ops::Range;

pub(super) const ALL_BANKS: u32 = u32::MAX;

/// The banks that hold any of `entries`.
pub(super) fn banks(entries: Range<usize>) -> u32 {
    match entries.is_empty() {
        true => 0,
        false => ALL_BANKS << (entries.start / 16) & ALL_BANKS >> (31 - (entries.end - 1) / 16),
    }
}

/// The entries of a set of banks, as one range for each run of neighbours.
pub(super) struct Runs(pub u32);

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        if self.0 == 0 {
            return None;
        }
        let first = self.0.trailing_zeros() as usize;
        // Adding the lowest bit carries through its run, and sets the bit after it.
        let carried = self.0.wrapping_add(1 << first);
        self.0 &= carried;
        Some(16 * first..16 * carried.trailing_zeros() as usize)
    }
}

/// Some of the 512 entries.
pub(super) struct EntrySet {
    /// The banks that have any.
    banks: Cell<u32>,
    /// A bit for each entry of each bank.
    entries: [Cell<u16>; 32],
}

impl EntrySet {
    pub const WHOLE_BANK: u16 = u16::MAX;

    pub const fn new() -> Self {
        Self { banks: Cell::new(0), entries: [const { Cell::new(0) }; _] }
    }

    pub fn banks(&self) -> u32 {
        self.banks.get()
    }

    pub fn in_bank(&self, bank: usize) -> u16 {
        self.entries[bank % 32].get()
    }

    pub fn contains(&self, entry: usize) -> bool {
        self.in_bank(entry / 16) >> (entry % 16) & 1 != 0
    }

    /// Puts `entries` in, or takes them out.
    pub fn set(&self, entries: Range<usize>, member: bool) {
        for bank in entries.start / 16..entries.end.div_ceil(16) {
            let before = entries.start.saturating_sub(16 * bank);
            let after = (16 * bank + 16).saturating_sub(entries.end);
            let mask = Self::WHOLE_BANK << before & Self::WHOLE_BANK >> after;
            let others = self.in_bank(bank) & !mask;
            self.set_bank(bank, if member { others | mask } else { others });
        }
    }

    pub fn set_bank(&self, bank: usize, entries: u16) {
        self.entries[bank % 32].set(entries);
        self.banks.update(|banks| banks & !(1 << bank) | u32::from(entries != 0) << bank);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn runs_cover_their_banks_and_do_not_touch(set in prop_oneof![any::<u32>(), Just(ALL_BANKS)]) {
            let runs: Vec<_> = Runs(set).collect();
            prop_assert!(runs.windows(2).all(|pair| pair[0].end < pair[1].start));
            prop_assert_eq!(runs.into_iter().map(banks).sum::<u32>(), set);
        }

        #[test]
        fn an_entry_set_holds_what_was_put_in(
            changes in proptest::collection::vec((0..512usize, 0..70usize, any::<bool>()), 20),
        ) {
            let set = EntrySet::new();
            let mut model = [false; 512];
            for (start, len, member) in changes {
                let entries = start..512.min(start + len);
                set.set(entries.clone(), member);
                model[entries].fill(member);
            }
            for (entry, &member) in model.iter().enumerate() {
                prop_assert_eq!(set.contains(entry), member);
                let any_in_bank = model[entry & !15..][..16].contains(&true);
                prop_assert_eq!(set.banks() >> (entry / 16) & 1 != 0, any_in_bank);
            }
        }
    }
}
