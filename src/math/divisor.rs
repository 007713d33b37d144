//! Division of several numbers by one, with a multiplication for each.

/// `u32::MAX / n`. Scales up to 2 lie within it, and so need no division at all.
static RECIPROCALS: [u32; 513] = {
    let mut table = [0; _];
    let mut n = 1;
    while n < table.len() {
        table[n] = u32::MAX / n as u32;
        n += 1;
    }
    table
};

/// A number other than 0, with its reciprocal.
#[derive(Clone, Copy)]
pub(crate) struct Divisor {
    value: i32,
    reciprocal: u32,
}

impl Divisor {
    #[inline(always)]
    pub const fn new(value: i32) -> Option<Self> {
        let size = value.unsigned_abs();
        let reciprocal = if size == 0 {
            return None;
        } else if (size as usize) < RECIPROCALS.len() {
            RECIPROCALS[size as usize]
        } else {
            core::hint::cold_path();
            u32::MAX / size
        };
        Some(Self { value, reciprocal })
    }

    /// Exactly `dividend.wrapping_div(value)`. Only ARM code has the long multiplication for it.
    #[inline(always)]
    pub const fn divide(self, dividend: i32) -> i32 {
        let size = dividend.unsigned_abs();
        let estimate = ((size as u64).wrapping_mul(self.reciprocal as u64) >> 32) as u32;
        self.signed(size, estimate, dividend)
    }

    /// Exactly `(1 << 24) / value`, which is quick in Thumb code too.
    #[inline(always)]
    pub const fn inverse_q24(self) -> i32 {
        self.signed(1 << 24, self.reciprocal >> 8, 1)
    }

    /// The quotient, from an estimate for the dividend's `size` that is right or one too low.
    #[inline(always)]
    const fn signed(self, size: u32, estimate: u32, dividend: i32) -> i32 {
        let divisor = self.value.unsigned_abs();
        let rest = size.wrapping_sub(estimate.wrapping_mul(divisor));
        let quotient = estimate.wrapping_add((rest >= divisor) as u32) as i32;
        if dividend ^ self.value < 0 { quotient.wrapping_neg() } else { quotient }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn check(value: i32, dividend: i32) {
        let divisor = Divisor::new(value).unwrap();
        assert_eq!(divisor.divide(dividend), dividend.wrapping_div(value), "{dividend} / {value}");
        assert_eq!(divisor.inverse_q24(), (1 << 24) / value, "{value}");
    }

    #[test]
    fn quotients_are_exact_beside_each_multiple() {
        assert!(Divisor::new(0).is_none());
        for value in (-600..600).chain([i32::MIN, i32::MAX]).filter(|&value| value != 0) {
            let largest = i32::MAX / value * value;
            for dividend in [0, value, largest, -largest, i32::MIN] {
                (-1..=1).for_each(|step| check(value, dividend.wrapping_add(step)));
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_quotient_is_exact(value: i32, shift in 0..31, dividend: i32) {
            check((value >> shift) | 1, dividend);
        }
    }
}
