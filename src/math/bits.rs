//! Products, quotients and roots of numbers with 8 fraction bits, exact with no 64-bit arithmetic
//! on the usual path: Thumb code has none.

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("sqrt.s"), options(raw));

#[cfg(target_os = "none")]
unsafe extern "C" {
    #[link_name = "__vblank_sqrt"]
    safe fn word_sqrt(n: u32) -> u32;
}

#[cfg(not(target_os = "none"))]
fn word_sqrt(n: u32) -> u32 {
    n.isqrt()
}

/// The low 32 bits of `a * b >> 8`.
#[inline(always)]
pub const fn wrapping_mul(a: i32, b: i32) -> i32 {
    let (a_fraction, b_fraction) = (a & 0xFF, b & 0xFF);
    let by_fraction =
        (a_fraction.wrapping_mul(b_fraction) >> 8).wrapping_add((a >> 8).wrapping_mul(b_fraction));
    by_fraction.wrapping_add(a.wrapping_mul(b >> 8))
}

/// `a * b >> 8`, if that fits.
#[inline(always)]
pub const fn checked_mul(a: i32, b: i32) -> Option<i32> {
    const SMALL: i32 = 1 << 19;
    if (a.wrapping_add(SMALL) | b.wrapping_add(SMALL)) >> 20 == 0 {
        return Some(wrapping_mul(a, b));
    }
    let product = (a as i64).wrapping_mul(b as i64) >> 8;
    if product as i32 as i64 == product { Some(product as i32) } else { None }
}

/// `(a << 8) / b`, if `b` is not 0 and that fits.
#[inline(always)]
pub const fn checked_div(a: i32, b: i32) -> Option<i32> {
    if b == 0 {
        None
    } else if a << 9 >> 9 == a {
        Some((a << 8) / b)
    } else {
        long_div(a, b)
    }
}

/// Divides the words, then carries on for 8 bits.
#[cold]
const fn long_div(a: i32, b: i32) -> Option<i32> {
    let (dividend, divisor) = (a.unsigned_abs(), b.unsigned_abs());
    let Some(mut quotient) = dividend.checked_div(divisor) else { return None };
    if quotient > 1 << 23 {
        return None;
    }
    let mut rest = dividend - quotient * divisor;
    let mut step = 0;
    while step < 8 {
        (quotient, rest) = (quotient << 1, rest << 1);
        if rest >= divisor {
            (quotient, rest) = (quotient | 1, rest - divisor);
        }
        step += 1;
    }
    if a ^ b < 0 {
        0i32.checked_sub_unsigned(quotient)
    } else {
        0i32.checked_add_unsigned(quotient)
    }
}

/// The square root of `n`, rounded down.
#[inline(always)]
pub fn whole_sqrt(n: u32) -> u32 {
    word_sqrt(n)
}

/// The same for 64 bits.
#[inline(always)]
pub fn sqrt(n: u64) -> u32 {
    if n >> 32 == 0 { word_sqrt(n as u32) } else { long_sqrt(n) }
}

/// Takes the root of the top 32 bits, then carries on with the others, two at a time.
#[cold]
fn long_sqrt(n: u64) -> u32 {
    let (mut top, mut others, mut steps) = (n, 0u32, 0);
    while top >> 32 != 0 {
        (top, others, steps) = (top >> 2, (top as u32) << 30 | others >> 2, steps + 1);
    }
    let mut root = word_sqrt(top as u32);
    let mut rest = top - u64::from(root * root);
    for _ in 0..steps {
        let trial = u64::from(root) << 2 | 1;
        (root, rest, others) = (root << 1, rest << 2 | u64::from(others >> 30), others << 2);
        if rest >= trial {
            (root, rest) = (root | 1, rest - trial);
        }
    }
    root
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each power of two with its neighbours and their negatives, and random words of every length.
    fn words() -> Vec<i32> {
        let mut rng = crate::math::Rng::new(1);
        let near = |bit: u32| [-1, 0, 1].map(|step| (1i32 << bit).wrapping_add(step));
        let mut words: Vec<_> =
            (0..32).flat_map(near).flat_map(|n| [n, n.wrapping_neg()]).collect();
        words.extend((0..256).map(|i| rng.next_u32() as i32 >> (i % 32)));
        words
    }

    #[test]
    fn products_and_quotients_match_64_bit_arithmetic() {
        let words = words();
        for (a, b) in words.iter().flat_map(|&a| words.iter().map(move |&b| (a, b))) {
            let product = (i64::from(a) * i64::from(b)) >> 8;
            assert_eq!(wrapping_mul(a, b), product as i32, "{a} * {b}");
            assert_eq!(checked_mul(a, b), product.try_into().ok(), "{a} * {b}");
            let quotient = (i64::from(a) << 8).checked_div(b.into());
            assert_eq!(checked_div(a, b), quotient.and_then(|q| q.try_into().ok()), "{a} / {b}");
        }
    }

    #[test]
    fn roots_are_exact_on_both_sides_of_a_square() {
        for root in words().into_iter().map(|word| u64::from(word as u32)) {
            for n in [(root * root).saturating_sub(1), root * root, root * root + 2 * root] {
                assert_eq!(u64::from(sqrt(n)), n.isqrt(), "{n}");
            }
        }
    }
}
