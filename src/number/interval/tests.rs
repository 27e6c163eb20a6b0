//! Containment and width of every interval operation: the arithmetic against exact rationals, and
//! the elementary functions against MPFR at far higher precision and against `f64`.

use proptest::prelude::*;

use super::*;
use crate::number::Real;

fn exact(end: &Float) -> Rational {
    end.to_rational().unwrap().to_string().parse().unwrap()
}

fn ends(interval: &Interval) -> [Rational; 2] {
    [exact(&interval.lo), exact(&interval.hi)]
}

/// Intervals of either sign or both, from points to wide ones, of size 2^exponent at most.
fn intervals(exponents: std::ops::Range<i32>) -> impl Strategy<Value = Interval> {
    let centres = prop_oneof![9 => -999..1000i64, 1 => Just(0)];
    let blurs = prop_oneof![Just(None), (-3..4).prop_map(Some), (-150..0).prop_map(Some)];
    (centres, exponents, blurs, 53..300u32).prop_map(|(centre, exponent, blur, bits)| {
        let centre = Interval::from_rational(&Rational::new(centre, 999), bits);
        let reach = blur.map_or(centre.lift(0.0), |blur| centre.lift(0.3).times_power_of_two(blur));
        centre.hull(&(centre.clone() + reach)).times_power_of_two(exponent)
    })
}

/// Asserts that `result` is the hull of `values`, rounded outwards by at most `roundings` places.
#[track_caller]
fn assert_tight(result: &Interval, values: &[Rational], bits: u32, roundings: f64) {
    let [lo, hi] = ends(result);
    let (least, most) = (values.iter().min().unwrap(), values.iter().max().unwrap());
    assert!(lo <= *least && *most <= hi, "{result:?} misses part of [{least}, {most}]");
    let place = Rational::new(1, 2).powu(bits - 1) * roundings;
    assert!(least.clone() - lo <= least.abs() * &place, "the lower end of {result:?} is loose");
    assert!(hi - most <= most.abs() * place, "the upper end of {result:?} is loose");
    assert_eq!((result.lo.prec(), result.hi.prec()), (bits, bits));
}

fn corners(
    x: &Interval,
    y: &Interval,
    operation: fn(Rational, &Rational) -> Rational,
) -> Vec<Rational> {
    ends(x).iter().flat_map(|a| ends(y).map(|b| operation(a.clone(), &b))).collect()
}

/// An elementary function: on intervals, in `f64`, in MPFR, and the domain on which it is tested.
type Elementary = (fn(&Interval) -> Interval, fn(&f64) -> f64, fn(Float) -> Float, f64, f64);

const MONOTONE: [Elementary; 14] = [
    (Real::sqrt, Real::sqrt, Float::sqrt, 0.0, 1e3),
    (Real::exp, Real::exp, Float::exp, -700.0, 700.0),
    (Real::exp_m1, Real::exp_m1, Float::exp_m1, -700.0, 700.0),
    (Real::ln, Real::ln, Float::ln, 1e-30, 1e3),
    (Real::ln_1p, Real::ln_1p, Float::ln_1p, -0.999, 1e3),
    (Real::sinh, Real::sinh, Float::sinh, -700.0, 700.0),
    (Real::cosh, Real::cosh, Float::cosh, 0.0, 700.0),
    (Real::cosh, Real::cosh, Float::cosh, -700.0, 0.0),
    (Real::tanh, Real::tanh, Float::tanh, -1e3, 1e3),
    (Real::atanh, Real::atanh, Float::atanh, -0.999, 0.999),
    (Real::erf, Real::erf, Float::erf, -1e3, 1e3),
    (Real::erfc, Real::erfc, Float::erfc, -25.0, 25.0),
    (Real::ln_gamma, Real::ln_gamma, Float::ln_gamma, 2.5, 1e3),
    (Field::square, Field::square, Float::square, 0.0, 1e3),
];

/// The function's values at both ends and in the middle, with 1000 bits.
fn sampled(x: &Interval, function: fn(Float) -> Float) -> [Float; 3] {
    [&x.lo, &x.midpoint().lo, &x.hi].map(|point| function(Float::with_val(1000, point)))
}

fn holds(interval: &Interval, values: &[Float]) -> bool {
    values.iter().all(|value| interval.lo <= *value && *value <= interval.hi)
}

proptest! {
    #[test]
    fn a_rational_is_enclosed_within_one_place(numerator: i64, denominator in 1..i64::MAX, bits in 53..300u32) {
        let number = Rational::new(numerator, denominator);
        let interval = Interval::from_rational(&number, bits);
        assert_tight(&interval, std::slice::from_ref(&number), bits, 1.0);
        assert_tight(&interval.clone().with_bits(53), &ends(&interval), 53, 1.0);
        let (lo, hi) = interval.bounds();
        prop_assert!(Rational::try_from(lo).unwrap() <= number && number <= Rational::try_from(hi).unwrap());
        prop_assert!((lo..=hi).contains(&interval.to_f64()) && hi - lo <= hi.abs() * 5e-16);
    }

    #[test]
    fn the_four_operations_round_the_exact_range_outwards(x in intervals(-40..40), y in intervals(-40..40)) {
        let bits = x.bits().max(y.bits());
        assert_tight(&(x.clone() + &y), &corners(&x, &y, |a, b| a + b), bits, 1.0);
        assert_tight(&(x.clone() - &y), &corners(&x, &y, |a, b| a - b), bits, 1.0);
        assert_tight(&(x.clone() * &y), &corners(&x, &y, |a, b| a * b), bits, 1.0);
        assert_tight(&[x.clone(), y.clone()].into_iter().sum(), &corners(&x, &y, |a, b| a + b), bits, 1.0);
        if y.abs().is_positive() {
            assert_tight(&(x.clone() / &y), &corners(&x, &y, |a, b| a / b), bits, 1.0);
            assert_tight(&y.recip(), &ends(&y).map(|end| end.recip()), y.bits(), 1.0);
        } else {
            prop_assert_eq!((x / y).bounds(), (f64::NEG_INFINITY, f64::INFINITY));
        }
    }

    #[test]
    fn constants_are_taken_at_their_exact_value(x in intervals(-40..40), c in prop_oneof![-9.0..-0.1, 0.1..9.0]) {
        assert_tight(&(x.clone() + c), &ends(&x).map(|end| end + c), x.bits(), 1.0);
        assert_tight(&(x.clone() - c), &ends(&x).map(|end| end - c), x.bits(), 1.0);
        assert_tight(&(x.clone() * c), &ends(&x).map(|end| end * c), x.bits(), 1.0);
        assert_tight(&(x.clone() / c), &ends(&x).map(|end| end / c), x.bits(), 1.0);
    }

    #[test]
    fn sizes_and_powers_reach_zero_but_not_below(x in intervals(-40..40), exponent in 1..4u32) {
        let mut points = ends(&x).to_vec();
        points.extend(x.sign().is_none().then(Rational::default));
        let image = |function: &dyn Fn(&Rational) -> Rational| points.iter().map(function).collect::<Vec<_>>();
        assert_tight(&-x.clone(), &image(&|point| -point.clone()), x.bits(), 0.0);
        assert_tight(&x.abs(), &image(&Field::abs), x.bits(), 0.0);
        assert_tight(&x.times_power_of_two(-3), &image(&|point| point.clone() / 8.0), x.bits(), 0.0);
        assert_tight(&x.powu(2 * exponent), &image(&|point| point.powu(2 * exponent)), x.bits(), 8.0);
        prop_assert_eq!(x.sign(), Some(points[0].sign()).filter(|sign| *sign == points[1].sign()).flatten());
    }

    #[test]
    fn order_operations_are_exact(x in intervals(-2..2), y in intervals(-2..2)) {
        let bits = x.bits().max(y.bits());
        let ([a, b], [c, d]) = (ends(&x), ends(&y));
        assert_tight(&x.max(&y), &corners(&x, &y, |a, b| a.max(b.clone())), bits, 0.0);
        assert_tight(&x.min(&y), &corners(&x, &y, |a, b| a.min(b.clone())), bits, 0.0);
        assert_tight(&x.hull(&y), &[ends(&x), ends(&y)].concat(), bits, 0.0);
        let reach = Ord::max(c.abs(), d.abs());
        assert_tight(&x.widen(&y), &[a.clone() - &reach, b.clone() + reach], bits, 1.0);
        prop_assert_eq!(x.is_below(&y), b < c);
        prop_assert_eq!(x.contains(&y), a <= c && d <= b);
        let (lo, hi) = (a.max(c), b.min(d));
        prop_assert_eq!(x.intersection(&y).map(|common| ends(&common)), (lo <= hi).then_some([lo, hi]));
        prop_assert!(x.contains(&x.midpoint()) && x.lower().hull(&x.upper()) == x);
    }

    #[test]
    fn monotone_functions_round_their_range_outwards(x in prop_oneof![intervals(-3..10), intervals(-90..0)]) {
        for (function, float, precise, least, most) in MONOTONE {
            let Some(x) = x.intersection(&x.lift(least).hull(&x.lift(most))) else { continue };
            let (image, values) = (function(&x), sampled(&x, precise));
            prop_assert!(holds(&image, &values), "{image:?} for {x:?}");
            let range = Float::with_val(1000, &values[2] - &values[0]).abs();
            let places = image.abs().hi >> (x.bits() - 3);
            prop_assert!(image.width() <= (range + places) * (1.0 + 1e-9), "{image:?} for {x:?}");
            let point = x.to_f64();
            let truth = precise(Float::with_val(200, point)).to_f64();
            prop_assert!((float(&point) - truth).abs() <= 1e-14 * truth.abs());
        }
    }

    #[test]
    fn functions_that_turn_are_enclosed_to_first_order(x in intervals(-3..3)) {
        let rounding = Float::with_val(53, 64) >> x.bits();
        prop_assert!(holds(&x.cos(), &sampled(&x, Float::cos)));
        prop_assert!(x.cos().width() <= x.width() * 2.001 + &rounding);
        prop_assert!(holds(&x.cosh(), &sampled(&x, Float::cosh)) && x.cosh().lo >= 1);
        let positive = x.abs().min(&x.lift(3.0)) + 0.25;
        prop_assert!(holds(&positive.ln_gamma(), &sampled(&positive, Float::ln_gamma)));
        prop_assert!(positive.ln_gamma().width() <= positive.width() * 7 + rounding);
    }
}

fn between(lo: f64, hi: f64) -> Interval {
    Interval::from_f64(lo, 64).hull(&Interval::from_f64(hi, 64))
}

#[test]
fn unbounded_and_undefined_cases_stay_enclosures() {
    const INF: f64 = f64::INFINITY;
    let line = between(-INF, INF);
    assert_eq!(Interval::from_f64(f64::NAN, 64), line);
    assert_eq!((line.clone() * 0.0).bounds(), (0.0, 0.0));
    assert_eq!((between(0.0, 1.0) * between(1.0, INF)).bounds(), (0.0, INF));
    assert_eq!((between(-1.0, 2.0) * between(-INF, 1.0)), line);
    assert_eq!((between(1.0, INF) / between(1.0, INF)).bounds(), (0.0, INF));
    assert_eq!(between(INF, INF) - between(INF, INF), line);
    assert_eq!(between(-1.0, 4.0).sqrt().bounds(), (0.0, 2.0));
    assert_eq!(between(-1.0, 1.0).ln().bounds(), (-INF, 0.0));
    assert_eq!(between(-2.0, 2.0).atanh(), line);
    assert_eq!(between(-1.0, 1.0).ln_gamma(), line);
    assert!(!between(0.0, INF).is_finite() && !between(-INF, 0.0).is_finite());
    assert_eq!(line.exp().bounds(), (0.0, INF));
    assert_eq!(line.cos().bounds(), (-1.0, 1.0));
    // Overflow and underflow of MPFR's own exponent.
    assert_eq!(between(1e18, 1e18).exp().bounds(), (f64::MAX, INF));
    assert_eq!(between(-1e18, -1e18).exp().sign(), None);
}

#[test]
fn pi_is_the_first_zero_of_the_cosine_doubled() {
    let pi = Interval::from_f64(0.0, 400).pi();
    assert!(pi.has_digits(118));
    assert!((pi.lower() / 2.0).cos().is_positive() && (pi.upper() / 2.0).cos().is_negative());
}

#[test]
fn an_undecided_branch_takes_both_sides() {
    let branch =
        |lo, hi| between(lo, hi).if_positive(|| between(5.0, 5.0), || between(3.0, 3.0)).bounds();
    assert_eq!(
        [branch(1.0, 2.0), branch(0.0, 2.0), branch(-1.0, 0.0)],
        [(5.0, 5.0), (3.0, 5.0), (3.0, 3.0)]
    );
}

#[test]
fn digits_are_absolute_below_one_and_relative_above() {
    assert!(between(1e-9, 9e-7).has_digits(6) && !between(1e-9, 2e-6).has_digits(6));
    assert!(between(1e9, 1e9 + 900.0).has_digits(6) && !between(1e9, 1e9 + 1100.0).has_digits(6));
    assert!(between(1e-9, 2e-9).missing_bits(6, true) > 19.0);
    assert!(!between(1.0, f64::INFINITY).has_digits(1));
}

#[test]
fn the_shortcut_for_a_narrow_exponential_holds_its_second_order() {
    let x = Interval::from_f64(0.0, 200).hull(&between(1e-13, 1e-13));
    assert!(holds(&x.exp(), &sampled(&x, Float::exp)));
}

#[test]
fn a_fraction_is_rounded_once_to_the_nearest_float() {
    // One quotient in 2000 is so near a tie that the remainder decides.
    let mut state = 1_i64;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state & i64::MAX
    };
    let ties = [1, 3].map(|odd| Rational::new((1 << 53) + odd, 2));
    for fraction in (0..20_000).map(|_| Rational::new(next(), next())).chain(ties) {
        assert_eq!(fraction.to_f64(), Interval::from_rational(&fraction, 200).to_f64());
    }
}
