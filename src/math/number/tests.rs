use std::panic::catch_unwind;

use proptest::prelude::*;

use super::*;
use crate::math::fixed;

fn real(number: impl Into<Fixed>) -> f64 {
    f64::from(number.into().to_bits()) / 256.0
}

/// Numbers of every magnitude.
fn any_fixed() -> impl Strategy<Value = Fixed> {
    (any::<i32>(), 0..32).prop_map(|(bits, shift)| Fixed::from_bits(bits >> shift))
}

#[test]
fn every_8_8_number_rounds_and_converts_as_f64_does() {
    for n in (i16::MIN..=i16::MAX).map(Fixed16::from_bits) {
        let x = real(n);
        let whole = [x.floor(), x.ceil(), (x + 0.5).floor()].map(|whole| whole as i32);
        assert_eq!([n.floor(), n.ceil(), n.round()], whole, "{x}");
        assert_eq!(real(n.fract()), x - x.floor());
        assert_eq!(n.signum(), x.total_cmp(&0.0) as i32);
        assert_eq!([-0.0019, 0.0019].map(|error| Fixed16::from_f64(x + error)), [n; 2]);
        assert_eq!(Fixed16::try_from(Fixed::from(n)), Ok(n));
        if x >= 0.0 {
            assert_eq!(real(n.sqrt()), (x.sqrt() * 256.0).floor() / 256.0);
        }
    }
}

#[test]
fn the_ends_of_the_range_round_and_convert() {
    assert_eq!(
        [Fixed::MAX.ceil(), Fixed::MAX.round(), Fixed::MIN.round()],
        [1 << 23, 1 << 23, -1 << 23]
    );
    assert_eq!(Fixed::MAX.wrapping_add(Fixed::from_bits(1)), fixed!(-8_388_608));
    for outside in [fixed!(128), fixed!(-128.004)] {
        assert_eq!(Fixed16::try_from(outside), Err(OutOfRange::Fixed16));
    }
}

#[test]
fn what_has_no_answer_panics() {
    let cases: [fn() -> Fixed; 12] = [
        || Fixed::ONE / Fixed::ZERO,
        || Fixed::ONE / 0,
        || Fixed::MAX / fixed!(0.5),
        || Fixed::MIN / -1,
        || Fixed::MAX + Fixed::ONE,
        || fixed!(4096) * fixed!(2048),
        || fixed!(-1).sqrt(),
        || Fixed::from_int(1 << 23),
        || Fixed::from_f64(f64::NAN),
        || Fixed16::from_f64(127.999).into(),
        || (Fixed16::ONE * 128).into(),
        || (Fixed16::MIN / -Fixed16::ONE).into(),
    ];
    for (index, case) in cases.into_iter().enumerate() {
        assert!(catch_unwind(case).is_err(), "case {index}");
    }
}

#[test]
fn formats_as_a_decimal() {
    let (a, b) = (fixed!(-0.5), fixed!(3.3));
    assert_eq!(format!("{a} {b:?} {b:.4} {b:>+6.1} {}", Fixed16::ONE), "-0.5 3.3 3.3008   +3.3 1");
}

#[test]
fn interpolates_and_sums() {
    let steps = [fixed!(0), fixed!(0.25), fixed!(1)].map(|t| fixed!(10).lerp(fixed!(-10), t));
    assert_eq!(steps, [fixed!(10), fixed!(5), fixed!(-10)]);
    assert_eq!(steps.into_iter().sum::<Fixed>(), fixed!(5));
    assert_eq!(Fixed16::MIN.lerp(Fixed16::MAX, Fixed::ONE), Fixed16::MAX);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn arithmetic_matches_the_fixed_crate(a in any_fixed(), b in any_fixed(), k in -300..300) {
        let (x, y) = (I24F8::from(a), I24F8::from(b));
        let check = |reference: Option<I24F8>, operator: &dyn Fn() -> Fixed| {
            reference.map(Fixed::from).inspect(|&expected| assert_eq!(operator(), expected))
        };
        prop_assert_eq!(a.checked_add(b), check(x.checked_add(y), &|| a + b));
        prop_assert_eq!(a.checked_sub(b), check(x.checked_sub(y), &|| a - b));
        prop_assert_eq!(a.checked_mul(b), check(x.checked_mul(y), &|| a * b));
        prop_assert_eq!(a.checked_div(b), check(x.checked_div(y), &|| a / b));
        check(x.checked_rem(y), &|| a % b);
        check(x.checked_mul_int(k), &|| k * a);
        check(x.checked_div_int(k), &|| a / k);
        check(x.checked_rem_int(k), &|| a % k);
        check(x.checked_abs(), &|| a.abs());
        check(x.checked_sqrt(), &|| a.sqrt());
    }

    #[test]
    fn so_does_8_8_arithmetic(a in any::<i16>(), b in -600..600i16) {
        let (x, y) = (I8F8::from_bits(a), I8F8::from_bits(b));
        let (a, b) = (Fixed16::from(x), Fixed16::from(y));
        let ours = [a.checked_add(b), a.checked_sub(b), a.checked_mul(b), a.checked_div(b)];
        let theirs = [x.checked_add(y), x.checked_sub(y), x.checked_mul(y), x.checked_div(y)];
        prop_assert_eq!(ours, theirs.map(|result| result.map(Fixed16::from)));
    }

    #[test]
    fn order_is_that_of_the_reals(a in any_fixed(), b in any_fixed()) {
        for (a, b) in [(a, b), (a, a)] {
            let (x, y) = (real(a), real(b));
            prop_assert_eq!([a < b, a <= b, a == b, a != b, a >= b, a > b], [x < y, x <= y, x == y, x != y, x >= y, x > y]);
            prop_assert_eq!(a.partial_cmp(&b), x.partial_cmp(&y));
            prop_assert_eq!([real(a.min(b)), real(a.max(b))], [x.min(y), x.max(y)]);
            prop_assert_eq!(real(a.clamp(fixed!(-9), fixed!(99))), x.clamp(-9.0, 99.0));
        }
    }
}

#[test]
fn moving_toward_a_target_stops_on_it() {
    let numbers = [i32::MIN, -300, -1, 0, 5, 256, i32::MAX];
    for (from, target) in numbers.into_iter().flat_map(|from| numbers.map(|target| (from, target)))
    {
        for step in numbers {
            let reach = i64::from(step).abs();
            let expected =
                i64::from(target).clamp(i64::from(from) - reach, i64::from(from) + reach);
            let [from, target, step] = [from, target, step].map(Fixed::from_bits);
            assert_eq!(i64::from(from.move_toward(target, step).to_bits()), expected);
        }
    }
}
