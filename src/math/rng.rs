//! Random numbers.

use core::ops::Range;

/// A seeded random number generator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u32);

impl Rng {
    /// A generator whose numbers depend only on `seed`.
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// 32 random bits.
    pub const fn next_u32(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9);
        let x = (self.0 ^ self.0 >> 16).wrapping_mul(0x21F0_AAAD);
        let x = (x ^ x >> 15).wrapping_mul(0x735A_2D97);
        x ^ x >> 15
    }

    /// A number in `range`, which must not be empty.
    pub fn range(&mut self, range: Range<i32>) -> i32 {
        assert!(range.start < range.end, "the range is empty");
        let span = range.end.abs_diff(range.start) as u64;
        range.start.wrapping_add(((self.next_u32() as u64 * span) >> 32) as i32)
    }
}
