//! Closed intervals with MPFR ends, rounded outwards.
//!
//! MPFR rounds every operation correctly in the direction asked for, and that is all that the
//! containment of the true value rests on.

mod arithmetic;
mod functions;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;

use rug::float::{Round, Special};
use rug::integer::Order;
use rug::{Float, Integer};

use super::{Field, Rational};

/// A closed interval that holds a real number.
///
/// An operation's result holds every value that the operation takes on its operands, and has the
/// higher of their precisions. Where nothing is known, as after a division by an interval around
/// zero, the result is the whole line. An end is never NaN.
///
/// ```
/// use sbm_limits::number::{Interval, Real};
///
/// let two = Interval::from_rational(&"2".parse()?, 200);
/// let root = two.sqrt();
/// assert!(root.has_digits(55));
/// assert_eq!(root.to_decimal(20).value, "1.4142135623730950488");
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub(super) lo: Float,
    pub(super) hi: Float,
}

impl Interval {
    /// The lowest precision, at which every `f64` is exact. Lower requests are raised to it.
    pub const MIN_BITS: u32 = 53;

    /// The bits of precision kept in reserve for rounding errors, beyond what approximations aim at.
    const GUARD_BITS: u32 = 24;

    /// The precision at which a well-conditioned formula yields `digits` decimal digits.
    pub fn bits_for(digits: u32) -> u32 {
        (f64::from(digits) * std::f64::consts::LOG2_10).ceil() as u32 + Self::GUARD_BITS + 8
    }

    /// The narrowest interval around `exact` whose ends have `bits` bits.
    pub fn from_rational(exact: &Rational, bits: u32) -> Self {
        let integer = |n: &num_bigint::BigInt| {
            let (sign, limbs) = n.to_u64_digits();
            let size = Integer::from_digits(&limbs, Order::Lsf);
            if sign == num_bigint::Sign::Minus { -size } else { size }
        };
        let exact = rug::Rational::from((integer(exact.0.numer()), integer(exact.0.denom())));
        Self::around(Float::with_val_round(bits.max(Self::MIN_BITS), &exact, Round::Down))
    }

    /// The interval that holds exactly `value`, for work at `bits` bits. NaN gives the whole line.
    pub fn from_f64(value: f64, bits: u32) -> Self {
        let end = Float::with_val(bits.max(Self::MIN_BITS), value);
        Self::new(end.clone(), end)
    }

    /// The precision of the ends.
    pub fn bits(&self) -> u32 {
        self.lo.prec()
    }

    /// The same interval for work at another precision, rounded outwards.
    pub fn with_bits(mut self, bits: u32) -> Self {
        self.lo.set_prec_round(bits.max(Self::MIN_BITS), Round::Down);
        self.hi.set_prec_round(bits.max(Self::MIN_BITS), Round::Up);
        self
    }

    /// The ends, rounded outwards to `f64`.
    pub fn bounds(&self) -> (f64, f64) {
        (self.lo.to_f64_round(Round::Down), self.hi.to_f64_round(Round::Up))
    }

    /// Whether every point of `other` lies in this interval.
    pub fn contains(&self, other: &Self) -> bool {
        self.lo <= other.lo && other.hi <= self.hi
    }

    /// The points that lie in both intervals, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (lo, hi) = (larger(&self.lo, &other.lo), smaller(&self.hi, &other.hi));
        (lo <= hi).then_some(Self { lo, hi })
    }

    /// Whether the width is at most 10<sup>−digits</sup> times the larger of 1 and the value's size.
    pub fn has_digits(&self, digits: u32) -> bool {
        self.missing_bits(digits, false) <= 0.0
    }

    /// How many bits too wide the interval is for `digits` digits, which are significant digits if
    /// `significant` and the interval excludes zero, and as in [`Self::has_digits`] otherwise.
    pub(crate) fn missing_bits(&self, digits: u32, significant: bool) -> f64 {
        if self.lo == self.hi {
            return f64::NEG_INFINITY;
        }
        let log2 = |x: &Float| Float::with_val(Self::MIN_BITS, x.log2_ref()).to_f64();
        let size = log2(&self.abs().lo);
        let scale = if significant && size.is_finite() { size } else { size.max(0.0) };
        log2(&self.width()) - scale + f64::from(digits) * std::f64::consts::LOG2_10
    }

    /// An upper bound on the width.
    pub(crate) fn width(&self) -> Float {
        Float::with_val_round(Self::MIN_BITS, &self.hi - &self.lo, Round::Up).0
    }

    /// The interval with these ends, an undefined end being replaced by an infinite one.
    fn new(lo: Float, hi: Float) -> Self {
        let mut interval = Self { lo, hi };
        interval.replace_nan();
        interval
    }

    fn replace_nan(&mut self) {
        if self.lo.is_nan() {
            self.lo = Float::with_val(self.lo.prec(), Special::NegInfinity);
        }
        if self.hi.is_nan() {
            self.hi = Float::with_val(self.hi.prec(), Special::Infinity);
        }
    }

    /// The interval around a number of which `lo` is the rounding downwards.
    fn around((lo, rounding): (Float, Ordering)) -> Self {
        let mut hi = lo.clone();
        if rounding != Ordering::Equal {
            hi.next_up();
        }
        Self::new(lo, hi)
    }
}

/// The larger of two ends, at the higher of their precisions.
fn larger(a: &Float, b: &Float) -> Float {
    Float::with_val(a.prec().max(b.prec()), if a >= b { a } else { b })
}

/// The smaller of two ends, at the higher of their precisions.
fn smaller(a: &Float, b: &Float) -> Float {
    Float::with_val(a.prec().max(b.prec()), if a <= b { a } else { b })
}

impl fmt::Display for Interval {
    /// Writes `value ± radius`, with 20 significant digits unless the format gives a precision.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_decimal(formatter.precision().map_or(20, |digits| digits as u32)).fmt(formatter)
    }
}

impl Field for Interval {
    fn lift(&self, constant: f64) -> Self {
        Self::from_f64(constant, self.bits())
    }

    fn lift_exact(&self, exact: &Rational) -> Self {
        Self::from_rational(exact, self.bits())
    }

    fn sign(&self) -> Option<Ordering> {
        self.lo.cmp0().filter(|&sign| self.hi.cmp0() == Some(sign))
    }

    fn is_finite(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    fn to_f64(&self) -> f64 {
        super::Real::midpoint(self).lo.to_f64()
    }

    fn abs(&self) -> Self {
        if self.lo >= 0 {
            self.clone()
        } else if self.hi <= 0 {
            -self.clone()
        } else {
            Self { lo: Float::new(self.bits()), hi: larger(&self.lo.as_neg(), &self.hi) }
        }
    }

    fn square(&self) -> Self {
        let mut size = self.abs();
        size.lo.square_round(Round::Down);
        size.hi.square_round(Round::Up);
        size
    }
}
