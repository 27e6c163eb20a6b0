//! Intervals with `f64` ends, for proofs that need many rough evaluations.
//!
//! The four operations and the square root are correctly rounded, so one step outwards encloses
//! them. `libm`'s `exp`, `log` and `cos` are within one unit in the last place, and get three steps.
//! Every other function goes through [`Interval`].

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};

use super::traits::derive_operators;
use super::{Field, Interval, Rational, Real};

/// A closed interval that holds a real number. An end is never NaN.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub lo: f64,
    pub hi: f64,
}

impl Bounds {
    const WHOLE_LINE: Self = Self { lo: f64::NEG_INFINITY, hi: f64::INFINITY };

    fn new(lo: f64, hi: f64) -> Self {
        if lo <= hi { Self { lo, hi } } else { Self::WHOLE_LINE }
    }

    /// The interval between two correctly rounded ends.
    fn outwards(lo: f64, hi: f64) -> Self {
        Self::new(lo.next_down(), hi.next_up())
    }

    /// The interval between two results of `libm`.
    fn around_libm(lo: f64, hi: f64) -> Self {
        Self::outwards(lo.next_down().next_down(), hi.next_up().next_up())
    }

    /// The hull of an operation's rounded results at the four corners.
    fn corners(&self, other: &Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        let pairs = [(self.lo, other.lo), (self.lo, other.hi), (self.hi, other.lo)];
        let last = operation(self.hi, other.hi);
        let (lo, hi) = (pairs.iter().map(|&(x, y)| operation(x, y)))
            .fold((last, last), |(lo, hi), x| (Real::min(&lo, &x), Real::max(&hi, &x)));
        Self::outwards(lo, hi)
    }

    fn to_interval(&self) -> Interval {
        let end = |x| Interval::from_f64(x, Interval::MIN_BITS);
        end(self.lo).hull(&end(self.hi))
    }
}

impl From<f64> for Bounds {
    fn from(point: f64) -> Self {
        Self::new(point, point)
    }
}

impl From<&Interval> for Bounds {
    fn from(interval: &Interval) -> Self {
        let (lo, hi) = interval.bounds();
        Self::new(lo, hi)
    }
}

impl AddAssign<&Self> for Bounds {
    fn add_assign(&mut self, other: &Self) {
        if self.is_zero() {
            self.clone_from(other);
        } else if !other.is_zero() {
            *self = Self::outwards(self.lo + other.lo, self.hi + other.hi);
        }
    }
}

impl SubAssign<&Self> for Bounds {
    fn sub_assign(&mut self, other: &Self) {
        *self += &-other.clone();
    }
}

impl MulAssign<&Self> for Bounds {
    fn mul_assign(&mut self, other: &Self) {
        let zero = self.is_zero() || other.is_zero();
        *self = if zero { 0.0.into() } else { self.corners(other, |x, y| x * y) };
    }
}

impl DivAssign<&Self> for Bounds {
    fn div_assign(&mut self, other: &Self) {
        if other.lo <= 0.0 && 0.0 <= other.hi {
            *self = Self::WHOLE_LINE;
        } else if !self.is_zero() {
            *self = self.corners(other, |x, y| x / y);
        }
    }
}

/// Implements operations with a constant by those with an interval.
macro_rules! with_constants {
    ($($Assign:ident $assign:ident),*) => {$(
        impl $Assign<f64> for Bounds {
            fn $assign(&mut self, constant: f64) {
                self.$assign(&Self::from(constant));
            }
        }
    )*};
}

with_constants!(AddAssign add_assign, SubAssign sub_assign, MulAssign mul_assign, DivAssign div_assign);
derive_operators!(Bounds);

impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { lo: -self.hi, hi: -self.lo }
    }
}

impl Sum for Bounds {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(0.0.into(), |sum, term| sum + term)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_interval().fmt(formatter)
    }
}

impl Field for Bounds {
    fn lift(&self, constant: f64) -> Self {
        constant.into()
    }

    fn lift_exact(&self, exact: &Rational) -> Self {
        Self::from(&Interval::from_rational(exact, Interval::MIN_BITS))
    }

    fn sign(&self) -> Option<Ordering> {
        self.lo.sign().filter(|&sign| self.hi.sign() == Some(sign))
    }

    fn is_zero(&self) -> bool {
        self.lo == 0.0 && self.hi == 0.0
    }

    fn is_finite(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    fn to_f64(&self) -> f64 {
        f64::midpoint(self.lo, self.hi)
    }

    fn abs(&self) -> Self {
        Self::new(self.lo.max(-self.hi).max(0.0), self.hi.max(-self.lo))
    }

    fn square(&self) -> Self {
        Real::max(&(self.abs() * self.abs()), &0.0.into())
    }
}

/// Implements functions that no hot loop needs by those of [`Interval`].
macro_rules! through_interval {
    ($($function:ident),*) => {$(
        fn $function(&self) -> Self {
            Self::from(&self.to_interval().$function())
        }
    )*};
}

impl Real for Bounds {
    const RIGOROUS: bool = true;

    through_interval!(exp_m1, ln_1p, sinh, cosh, tanh, atanh, erf, erfc, ln_gamma);

    fn accuracy_bits(&self) -> u32 {
        f64::MANTISSA_DIGITS - 1
    }

    fn pi(&self) -> Self {
        Self::outwards(std::f64::consts::PI, std::f64::consts::PI)
    }

    fn times_power_of_two(&self, exponent: i32) -> Self {
        Self::outwards(libm::scalbn(self.lo, exponent), libm::scalbn(self.hi, exponent))
    }

    fn sqrt(&self) -> Self {
        Self::outwards(self.lo.max(0.0).sqrt(), self.hi.sqrt()).max(&0.0.into())
    }

    fn exp(&self) -> Self {
        Self::around_libm(libm::exp(self.lo), libm::exp(self.hi)).max(&0.0.into())
    }

    fn ln(&self) -> Self {
        Self::around_libm(libm::log(self.lo.max(0.0)), libm::log(self.hi))
    }

    fn cos(&self) -> Self {
        let at_end = libm::cos(self.lo);
        Self::around_libm(at_end, at_end).widen(&(self.upper() - self.lo))
    }

    fn max(&self, other: &Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.max(other.hi) }
    }

    fn min(&self, other: &Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.min(other.hi) }
    }

    fn lower(&self) -> Self {
        self.lo.into()
    }

    fn upper(&self) -> Self {
        self.hi.into()
    }

    fn midpoint(&self) -> Self {
        self.to_f64().into()
    }

    fn hull(&self, other: &Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    fn widen(&self, bound: &Self) -> Self {
        let size = bound.abs().hi;
        self.clone() + Self::new(-size, size)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn results<T: Real>(x: &T, y: &T) -> Vec<T> {
        let (sum, product) = (x.clone() + y, x.clone() * y);
        let size = x.abs() + 1e-300;
        let functions = [x.square(), size.sqrt(), size.ln(), x.exp(), x.cos(), x.tanh(), x.pi()];
        [sum, product, x.clone() - y, x.clone() / y, x.max(y)]
            .into_iter()
            .chain(functions)
            .collect()
    }

    proptest! {
        #[test]
        fn results_hold_the_true_values_and_are_narrow(
            x in -30.0..30.0_f64, y in -30.0..30.0_f64, width in 0.0..3.0_f64, share in 0.0..1.0_f64,
        ) {
            let precise = |x| Interval::from_f64(x, 300);
            let truths = results(&precise(x), &precise(y));
            let around = |x: f64| Bounds::new(x - width * share, x + width * (1.0 - share));
            let (narrow, wide) = (results::<Bounds>(&x.into(), &y.into()), results(&around(x), &around(y)));
            for ((truth, narrow), wide) in truths.iter().zip(narrow).zip(wide) {
                let (lo, hi) = truth.bounds();
                prop_assert!(narrow.lo <= lo && hi <= narrow.hi && wide.lo <= lo && hi <= wide.hi);
                prop_assert!(narrow.hi - narrow.lo <= 4e-15 * hi.abs().max(1.0));
            }
        }
    }

    #[test]
    fn zero_stays_exact_and_an_infinite_end_is_seen() {
        let (zero, x, ray) =
            (Bounds::from(0.0), Bounds::new(0.5, 1.0), Bounds::new(0.0, f64::INFINITY));
        let products = [zero.clone() * &ray, ray.clone() * &zero, zero.clone() / &x];
        assert!(products.iter().all(|product| *product == zero && product.is_zero()));
        assert!(zero.clone() + &x == x && x.clone() + zero == x && x.is_finite());
        assert!([-ray.clone(), ray].iter().all(|ray| !ray.is_zero() && !ray.is_finite()));
        assert_eq!((x.to_string(), x.accuracy_bits()), ("0.75 ± 0.25".into(), 0.0.accuracy_bits()));
    }
}
