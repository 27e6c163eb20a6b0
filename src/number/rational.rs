//! Exact rational numbers, on an implementation that shares no code with GMP or MPFR.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{AddAssign, DivAssign, MulAssign, Neg, SubAssign};
use std::str::FromStr;

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use super::traits::derive_operators;
use super::{Field, shortest_decimal};
use crate::error::ensure;
use crate::{Error, Result};

/// An exact rational number.
///
/// It parses decimals and fractions without rounding. As with integers, dividing by zero panics,
/// and so does an operation with an infinite `f64` constant.
///
/// ```
/// use sbm_limits::number::Rational;
///
/// let tenth: Rational = "0.1".parse()?;
/// assert_eq!(tenth.clone() * 3.0, "3/10".parse()?);
/// assert_ne!(tenth, Rational::try_from(0.1)?);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rational(pub(super) BigRational);

impl Rational {
    /// The longest text that is parsed, and the largest size of a decimal exponent.
    pub const MAX_LENGTH: usize = 5000;

    /// Fractions of at most this many bits are combined without being reduced. A gcd costs as much
    /// as dozens of such steps.
    const SHORT_BITS: u64 = 2048;

    /// The fraction `numerator / denominator`. The denominator must not be zero.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self(BigRational::new(numerator.into(), denominator.into()))
    }

    /// A whole number too large for `From<i64>`.
    pub(crate) fn from_whole(whole: i128) -> Self {
        Self(BigInt::from(whole).into())
    }

    /// The number as a `u64`, if it is a whole number in that range.
    pub fn to_count(&self) -> Option<u64> {
        let (numerator, denominator) = (self.0.numer(), self.0.denom());
        (numerator % denominator == BigInt::ZERO).then(|| (numerator / denominator).to_u64())?
    }

    /// The numerator and the denominator. The number is then not valid until it is set again.
    fn take_parts(&mut self) -> (BigInt, BigInt) {
        std::mem::replace(&mut self.0, BigRational::new_raw(BigInt::ZERO, BigInt::ZERO)).into_raw()
    }

    fn is_short(&self) -> bool {
        self.0.numer().bits() + self.0.denom().bits() <= Self::SHORT_BITS
    }

    /// About how many bits it takes to tell this number from all simpler ones of its size.
    #[cfg(feature = "rigorous")]
    pub(crate) fn significant_bits(&self) -> u32 {
        let lowest = self.0.reduced();
        lowest.numer().bits().min(lowest.denom().bits()) as u32
    }

    /// Parses `[sign] digits [. digits] [e exponent]`.
    fn from_decimal(text: &str) -> Option<Result<Self>> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i64 = exponent.parse().ok()?;
        let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let limit = Self::MAX_LENGTH as i64;
        if !(-limit..=limit).contains(&exponent) {
            let range = format!("be from -{limit} to {limit}");
            return Some(Err(Error::out_of_range("a decimal exponent", range, exponent)));
        }
        let shift = exponent - fraction.len() as i64;
        let size = Self::from_short_decimal(digits(), shift).or_else(|| {
            let size: BigInt = [whole, fraction].concat().parse().ok()?;
            let scale = BigInt::from(10).pow(shift.unsigned_abs() as u32);
            Some(Self(if shift < 0 {
                BigRational::new(size, scale)
            } else {
                (size * scale).into()
            }))
        })?;
        Some(Ok(if mantissa.starts_with('-') { -size } else { size }))
    }

    /// The `digits` times 10^`shift`, if machine integers can reduce that fraction. They can for most
    /// printed floats, where a general gcd would cost more than the formula that they are read for.
    fn from_short_decimal(mut digits: impl Iterator<Item = u8>, shift: i64) -> Option<Self> {
        let append =
            |size: u64, digit: u8| size.checked_mul(10)?.checked_add((digit - b'0').into());
        let (mut size, mut fives) = (digits.try_fold(0, append)?, u32::try_from(-shift).ok()?);
        let twos = fives.saturating_sub(size.trailing_zeros());
        size = size.checked_shr(fives - twos)?;
        while fives > 0 && size % 5 == 0 {
            (size, fives) = (size / 5, fives - 1);
        }
        let scale = 5u128.checked_pow(fives)?.checked_mul(1u128.checked_shl(twos)?)?;
        Some(Self(BigRational::new_raw(size.into(), scale.into())))
    }
}

impl FromStr for Rational {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let limit = Self::MAX_LENGTH;
        ensure(
            text.len() <= limit,
            "a number",
            format_args!("have at most {limit} characters"),
            text.len(),
        )?;
        let malformed =
            || Error::Invalid(format!("{text:?} is not a finite decimal number or fraction"));
        let decimal = |part: &str| Self::from_decimal(part.trim()).ok_or_else(malformed)?;
        let Some((numerator, denominator)) = text.split_once('/') else { return decimal(text) };
        let denominator = decimal(denominator)?;
        if denominator.is_zero() { Err(malformed()) } else { Ok(decimal(numerator)? / denominator) }
    }
}

impl From<i64> for Rational {
    fn from(whole: i64) -> Self {
        Self::from_whole(whole.into())
    }
}

impl TryFrom<f64> for Rational {
    type Error = Error;

    /// The exact binary value of a finite `f64`.
    fn try_from(value: f64) -> Result<Self> {
        let exact = BigRational::from_float(value);
        exact.map(Self).ok_or_else(|| Error::out_of_range("a number", "be finite", value))
    }
}

impl fmt::Display for Rational {
    /// Writes a short decimal if that is exact, and a fraction otherwise.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimal = shortest_decimal(self.to_f64());
        if decimal.parse::<Self>().is_ok_and(|read| read == *self) {
            formatter.pad(&decimal)
        } else {
            formatter.pad(&self.0.reduced().to_string())
        }
    }
}

/// Each operation, with the numerator and denominator that it gives for a/b and c/d.
macro_rules! exact_operator {
    ($($Assign:ident $assign:ident |$a:ident, $b:ident, $c:ident, $d:ident| $parts:expr;)*) => {$(
        impl $Assign<&Rational> for Rational {
            fn $assign(&mut self, other: &Rational) {
                if !(self.is_short() && other.is_short()) {
                    return self.0.$assign(&other.0);
                }
                let (($a, $b), $c, $d) = (self.take_parts(), other.0.numer(), other.0.denom());
                let (numerator, denominator): (BigInt, BigInt) = $parts;
                self.0 = match denominator.sign() {
                    Sign::Plus => BigRational::new_raw(numerator, denominator),
                    Sign::Minus => BigRational::new_raw(-numerator, -denominator),
                    Sign::NoSign => panic!("a rational number is divided by zero"),
                };
            }
        }

        impl $Assign<f64> for Rational {
            fn $assign(&mut self, constant: f64) {
                self.$assign(self.lift(constant));
            }
        }
    )*};
}
exact_operator! {
    AddAssign add_assign |a, b, c, d| if b == *d { (a + c, b) } else { (a * d + c * &b, b * d) };
    SubAssign sub_assign |a, b, c, d| if b == *d { (a - c, b) } else { (a * d - c * &b, b * d) };
    MulAssign mul_assign |a, b, c, d| (a * c, b * d);
    DivAssign div_assign |a, b, c, d| (a * d, b * c);
}
derive_operators!(Rational);

impl Neg for Rational {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Rational {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |sum, term| sum + term)
    }
}

impl Field for Rational {
    fn lift(&self, constant: f64) -> Self {
        Self::try_from(constant).expect("the constants of a rational formula are finite")
    }

    fn lift_exact(&self, exact: &Rational) -> Self {
        exact.clone()
    }

    fn sign(&self) -> Option<Ordering> {
        Some(self.0.numer().cmp(&BigInt::ZERO))
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn to_f64(&self) -> f64 {
        let (numerator, denominator) = (self.0.numer(), self.0.denom());
        let (Some(size @ 1..), Some(divisor)) =
            (numerator.magnitude().to_u64(), denominator.to_u64())
        else {
            return self.0.to_f64().unwrap_or(f64::NAN);
        };
        // The quotient has at least 64 bits, and its last marks a remainder, so one rounding is right.
        let shift = u128::from(size).leading_zeros();
        let (dividend, divisor) = (u128::from(size) << shift, u128::from(divisor));
        let quotient = (dividend / divisor) | u128::from(dividend % divisor != 0);
        let size = libm::scalbn(quotient as f64, -(shift as i32));
        if numerator.is_negative() { -size } else { size }
    }

    fn is_below(&self, other: &Self) -> bool {
        self < other
    }

    fn abs(&self) -> Self {
        Self(self.0.abs())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_spelling_is_read_exactly() {
        for text in
            ["-0.125", "-.125", "-125e-3", "-1.25E-1", "-1/8", "1/-8", " -0.5 / 4 ", "-0.00125e+2"]
        {
            assert_eq!(text.parse::<Rational>().unwrap(), Rational::new(-1, 8), "{text}");
        }
        assert_eq!("+12.e2".parse::<Rational>().unwrap().to_count(), Some(1200));
        assert_eq!("1.5".parse::<Rational>().unwrap().to_count(), None);
        assert_eq!("12/4".parse::<Rational>().unwrap().to_count(), Some(3));
    }

    #[test]
    fn anything_else_is_refused() {
        let long = "1".repeat(Rational::MAX_LENGTH + 1);
        let texts = [
            "", ".", "-", "nan", "inf", "1/0", "1/2/3", "1_0", "--1", "1.-2", "1e", "e1", "1,5",
            "1e5001",
        ];
        for text in texts.into_iter().chain([long.as_str(), "1e-9223372036854775808"]) {
            assert!(text.parse::<Rational>().is_err(), "{text}");
        }
    }

    proptest! {
        #[test]
        fn parsing_agrees_with_the_standard_library(value in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
            prop_assert_eq!(format!("{value:e}").parse::<Rational>().unwrap().to_f64(), value);
        }

        #[test]
        fn short_decimals_are_reduced_and_rounded_like_long_ones(
            bits in any::<i64>(), cut in 0..64u32, twos in 0..20u32, fives in 0..9u32, places in 0..70u32,
        ) {
            let size = (bits >> cut).wrapping_mul(2i64.pow(twos) * 5i64.pow(fives));
            let text = format!("{size}e-{places}");
            let short: Rational = text.parse().unwrap();
            let long = BigRational::new(size.into(), BigInt::from(10).pow(places));
            prop_assert_eq!(short.to_f64(), text.parse::<f64>().unwrap());
            prop_assert_eq!(short.0.into_raw(), long.into_raw());
        }

        #[test]
        fn unreduced_arithmetic_equals_that_of_the_library(
            steps in prop::collection::vec((0..4, any::<i64>(), 0..64u32, -40..40i64), 0..150),
        ) {
            let (mut ours, mut theirs) = (Rational::from(1), BigRational::from(BigInt::from(1)));
            for (operation, bits, cut, denominator) in steps {
                let other = Rational::new(bits >> cut, if denominator == 0 { 1 } else { denominator });
                match operation {
                    0 => (ours, theirs) = (ours + &other, theirs + &other.0),
                    1 => (ours, theirs) = (ours - &other, theirs - &other.0),
                    2 if !other.is_zero() => (ours, theirs) = (ours / &other, theirs / &other.0),
                    _ => (ours, theirs) = (ours * &other, theirs * &other.0),
                }
                let reduced = Rational(theirs.clone());
                prop_assert_eq!(&ours, &reduced);
                prop_assert_eq!(ours.to_string(), reduced.to_string());
                prop_assert_eq!((ours.to_f64(), ours.sign()), (reduced.to_f64(), reduced.sign()));
                let whole = theirs.is_integer().then(|| theirs.to_u64()).flatten();
                prop_assert_eq!(ours.to_count(), whole);
            }
        }

        #[test]
        fn printing_loses_nothing(numerator: i64, denominator in 1..2000i64) {
            let number = Rational::new(numerator % 5000, denominator);
            prop_assert_eq!(number.to_string().parse::<Rational>().unwrap(), number);
        }
    }
}
