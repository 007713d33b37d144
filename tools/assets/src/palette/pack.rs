//! Packing sets of colours into few banks of 15.
//!
//! The best packing is NP-hard to find. This one grows a bank at a time, then keeps tearing down a
//! few banks and growing them again, for a fixed amount of work and from a fixed seed.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::image::Pixel;

const BANK: u32 = 15;
/// How many sets the search may look at, and the same while the banks are still too many.
const WORK: (usize, usize) = (300_000, 5_000_000);
const MAX_ROUNDS: usize = 3000;

/// A bit for each colour.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Set(u128, u128);

impl Set {
    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.0.count_ones() + self.1.count_ones()
    }

    fn of(number: usize) -> Self {
        if number < 128 { Self(1 << number, 0) } else { Self(0, 1 << (number - 128)) }
    }
}

#[derive(Clone, Default)]
struct Bank {
    colors: Set,
    members: Vec<Set>,
}

struct Search {
    random: u32,
    work: usize,
}

/// At most 16 banks that each group lies in one of. `all` is the groups' colours, in order.
pub fn pack(groups: &[Vec<Pixel>], all: &[Pixel]) -> Option<Vec<Vec<Pixel>>> {
    let bit = |color: &Pixel| Set::of(all.partition_point(|other| other < color));
    let set = |group: &Vec<Pixel>| group.iter().map(bit).fold(Set::default(), Set::with);
    let sets: BTreeSet<_> = groups.iter().map(set).map(|set| (Reverse(set.len()), set)).collect();
    let sets = sets.into_iter().map(|(_, set)| set).collect();

    let mut search = Search { random: 0x6BA, work: 0 };
    let mut banks = search.grow(sets, false, 32)?;
    let fewest = all.len().div_ceil(BANK as usize).max(1);
    for _ in 0..MAX_ROUNDS {
        let allowed = if banks.len() > 16 { WORK.1 } else { WORK.0 };
        if banks.len() <= fewest || search.work > allowed {
            break;
        }
        search.regrow(&mut banks);
    }
    let colors = |bank: &Bank| {
        all.iter().copied().filter(|color| bank.colors.with(bit(color)) == bank.colors).collect()
    };
    (banks.len() <= 16).then(|| banks.iter().map(colors).collect())
}

impl Search {
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.random >> 8) as usize % limit
    }

    /// Fills one bank after another, each time adding the set that overlaps the bank the most.
    fn grow(&mut self, mut sets: Vec<Set>, vary: bool, most: usize) -> Option<Vec<Bank>> {
        let mut banks = Vec::new();
        while !sets.is_empty() {
            if banks.len() == most {
                return None;
            }
            let mut bank = Bank::default();
            let mut next = Some(sets[if vary { self.below(sets.len()) } else { 0 }]);
            while let Some(added) = next.take() {
                bank.colors = bank.colors.with(added);
                let (size, mut best) = (bank.colors.len(), i32::MIN);
                self.work += sets.len();
                sets.retain(|&set| {
                    let joined = bank.colors.with(set).len();
                    if joined == size {
                        bank.members.push(set);
                    } else if joined <= BANK {
                        let noise = if vary { self.below(8) as i32 } else { 0 };
                        let score = 2 * set.len() as i32 - 5 * (joined - size) as i32 + noise;
                        if score > best {
                            (best, next) = (score, Some(set));
                        }
                    }
                    joined != size
                });
            }
            banks.push(bank);
        }
        Some(banks)
    }

    /// Tears down a few banks, and keeps what grows in their place unless it is worse.
    fn regrow(&mut self, banks: &mut Vec<Bank>) {
        let mut kept = banks.clone();
        let mut loose = Vec::new();
        let count = (2 + self.below(3)).min(banks.len());
        for _ in 0..count {
            loose.extend(kept.swap_remove(self.below(kept.len())).members);
        }
        // Sets move to other banks that have their colours, and now and then to ones with room.
        let slack = self.below(3) as u32;
        self.work += loose.len() * kept.len();
        loose.retain(|&set| {
            let fits = |bank: &&mut Bank| {
                bank.colors.with(set).len() <= BANK.min(bank.colors.len() + slack)
            };
            let Some(bank) = kept.iter_mut().find(fits) else { return true };
            bank.colors = bank.colors.with(set);
            bank.members.push(set);
            false
        });
        let Some(grown) = self.grow(loose, true, count) else { return };
        kept.extend(grown);
        let cost =
            |banks: &[Bank]| (banks.len(), banks.iter().map(|b| b.colors.len()).sum::<u32>());
        if cost(&kept) <= cost(banks) {
            *banks = kept;
        }
    }
}
