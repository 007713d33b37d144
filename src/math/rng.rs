//! Random numbers.

use core::ops::{Bound, RangeBounds};

use super::{Angle, Fixed};

/// A seeded random number generator, for games and not for secrets.
///
/// A seed gives the same numbers on the console, on the host and in every version, so replays and
/// generated levels last. They repeat after 2³² draws. The console has no clock: for a new game each
/// time, seed with the frame on which the player pressed Start.
///
/// ```
/// let mut rng = vblank::math::Rng::new(7);
/// assert!((1..=6).contains(&rng.range(1..=6)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u32);

impl Rng {
    /// A generator. Any seed is good, 0 too, and close seeds give unrelated numbers.
    #[inline(always)]
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The seed that carries on from here, for a saved game.
    #[inline(always)]
    pub const fn seed(&self) -> u32 {
        self.0
    }

    /// 32 random bits.
    #[inline(always)]
    pub const fn next_u32(&mut self) -> u32 {
        // SplitMix: a counter that steps by the golden ratio, through an integer hash.
        self.0 = self.0.wrapping_add(0x9E37_79B9);
        let x = (self.0 ^ self.0 >> 16).wrapping_mul(0x21F0_AAAD);
        let x = (x ^ x >> 15).wrapping_mul(0x735A_2D97);
        x ^ x >> 15
    }

    /// A number in `range`, each as likely as any other.
    ///
    /// # Panics
    ///
    /// If the range is empty.
    #[inline]
    #[track_caller]
    pub fn range(&mut self, range: impl RangeBounds<i32>) -> i32 {
        let first = match range.start_bound() {
            Bound::Included(&first) => Some(first),
            Bound::Excluded(before) => before.checked_add(1),
            Bound::Unbounded => Some(i32::MIN),
        };
        let last = match range.end_bound() {
            Bound::Included(&last) => Some(last),
            Bound::Excluded(after) => after.checked_sub(1),
            Bound::Unbounded => Some(i32::MAX),
        };
        match (first, last) {
            (Some(first), Some(last)) if first <= last => {
                first.wrapping_add_unsigned(self.up_to(last.abs_diff(first)))
            }
            _ => panic!("the range of a random number is empty"),
        }
    }

    /// A number from 0 to just under 1.
    #[inline(always)]
    pub const fn fraction(&mut self) -> Fixed {
        Fixed::from_bits((self.next_u32() >> 24) as i32)
    }

    /// Any angle.
    #[inline(always)]
    pub const fn angle(&mut self) -> Angle {
        Angle::from_bits((self.next_u32() >> 16) as u16)
    }

    /// True with this probability: never at 0, always at 1.
    #[inline(always)]
    pub fn chance(&mut self, probability: Fixed) -> bool {
        self.fraction() < probability
    }

    /// One of `items`, or `None` if there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.up_to(items.len().checked_sub(1)? as u32) as usize)
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u32) as usize);
        }
    }

    /// Draws just enough bits until they are at most `last`: unbiased, with no division.
    #[inline]
    fn up_to(&mut self, last: u32) -> u32 {
        let mask = [1, 2, 4, 8, 16].into_iter().fold(last, |mask, shift| mask | mask >> shift);
        loop {
            let drawn = self.next_u32() & mask;
            if drawn <= last {
                return drawn;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::hash::Hash;

    use super::*;
    use crate::math::fixed;

    /// Asserts that `draw` gives `outcomes` results, and passes a chi-squared test at four sigma.
    #[track_caller]
    fn assert_uniform<T: Hash + Eq>(outcomes: usize, mut draw: impl FnMut(&mut Rng) -> T) {
        const EACH: usize = 100;
        let (mut rng, mut counts) = (Rng::new(0), HashMap::new());
        for _ in 0..outcomes * EACH {
            *counts.entry(draw(&mut rng)).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.len(), outcomes);
        let (each, freedom) = (EACH as f64, (outcomes - 1) as f64);
        let chi: f64 = counts.values().map(|count| (count - each) * (count - each) / each).sum();
        assert!((chi - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{chi}");
    }

    #[test]
    fn every_kind_of_draw_is_uniform() {
        assert_uniform(36, |rng| (rng.range(1..=6), rng.range(-3..3)));
        assert_uniform(3, |rng| rng.range(i32::MIN..1 << 30) >> 30);
        assert_uniform(16, |rng| rng.range(..) >> 28);
        assert_uniform(256, Rng::fraction);
        assert_uniform(64, |rng| rng.angle().to_bits() >> 10);
        assert_uniform(2, |rng| rng.chance(fixed!(0.5)));
        assert_uniform(5, |rng| rng.choose(b"vwxyz"));
        assert_uniform(24, |rng| {
            let mut cards = [1, 2, 3, 4];
            rng.shuffle(&mut cards);
            cards
        });
    }

    #[test]
    fn close_seeds_give_unrelated_numbers() {
        let mut seed = 0;
        assert_uniform(64, |_| {
            seed += 2;
            [seed, seed + 1].map(|seed| Rng::new(seed).range(0..8))
        });
    }

    /// Saved games and replays count on these, which were worked out apart from this code.
    #[test]
    fn a_seed_gives_the_same_numbers_in_every_version() {
        let mut rng = Rng::new(7);
        assert_eq!([(); 3].map(|()| rng.next_u32()), [0xE4C9_3D09, 0xFAFA_DE65, 0x2FC5_62EA]);
        let mut rng = Rng::new(7);
        assert_eq!([(); 3].map(|()| rng.range(1..=6)), [2, 6, 3]);
    }

    #[test]
    fn carries_on_from_its_seed() {
        let mut rng = Rng::new(5);
        rng.next_u32();
        assert_eq!(Rng::new(rng.seed()).next_u32(), rng.next_u32());
    }

    #[test]
    fn a_choice_of_one_or_none_is_certain() {
        let mut rng = Rng::new(1);
        assert_eq!([rng.range(i32::MAX..), rng.range(-1..0)], [i32::MAX, -1]);
        assert_eq!(rng.choose::<u8>(&[]), None);
        assert!((0..2000).all(|_| rng.chance(Fixed::ONE) && !rng.chance(Fixed::ZERO)));
        for end in [3, i32::MIN] {
            assert!(std::panic::catch_unwind(|| Rng::new(1).range(3..end)).is_err());
        }
    }
}
