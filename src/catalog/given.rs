//! A number as a user gave it.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use crate::Result;
use crate::number::{Domain, Field, Rational, Real};

/// Text of at most this length that reads as a normal `f64` is within the limits of [`Rational`].
const SHORT: usize = 100;

/// A number with its nearest `f64`. Its exact value is worked out only if a row asks for it.
#[derive(Clone, Debug)]
pub(super) struct Given {
    nearest: f64,
    /// `None` for a float, which stands for its shortest decimal.
    text: Option<String>,
    exact: OnceLock<Rational>,
}

/// A form in which a number can be given.
pub(super) trait Literal: Display {
    fn read(&self) -> Result<Given>;
}

impl Literal for String {
    fn read(&self) -> Result<Given> {
        let (nearest, exact) = match self.parse::<f64>() {
            Ok(nearest) if nearest.is_normal() && self.len() <= SHORT => (nearest, OnceLock::new()),
            _ => self.parse().map(|exact: Rational| (exact.to_f64(), exact.into()))?,
        };
        Ok(Given { nearest, text: Some(self.clone()), exact })
    }
}

impl Literal for f64 {
    fn read(&self) -> Result<Given> {
        match self.is_finite() {
            // The sum turns −0 into 0.
            true => Ok(Given { nearest: self + 0.0, text: None, exact: OnceLock::new() }),
            false => self.to_string().read(),
        }
    }
}

impl Given {
    pub fn exact(&self) -> &Rational {
        self.exact.get_or_init(|| {
            let text = self.text.clone().unwrap_or_else(|| format!("{:e}", self.nearest));
            text.parse().expect("a decimal in the range of f64 is a rational number")
        })
    }

    /// The number in the arithmetic of `like`.
    pub fn lift<T: Real>(&self, like: &T) -> T {
        if T::RIGOROUS { like.lift_exact(self.exact()) } else { like.lift(self.nearest) }
    }

    /// Whether `f64` holds the number with its full precision.
    pub fn is_ordinary(&self) -> bool {
        self.nearest.is_normal() || self.exact().is_zero()
    }

    /// Refuses a number outside the domain. Rounding can carry it onto 0 or 1, but not past them.
    pub fn check(&self, name: &str, domain: Domain) -> Result<()> {
        let on_edge = self.nearest == 0.0 || (self.nearest == 1.0 && domain == Domain::Unit);
        if !on_edge && domain.check(name, &self.nearest).is_ok() {
            return Ok(());
        }
        domain.check(name, self.exact())
    }
}

impl Display for Given {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.exact().fmt(formatter)
    }
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        self.nearest == other.nearest && (self.text == other.text || self.exact() == other.exact())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn given(text: &str) -> Given {
        text.to_owned().read().unwrap()
    }

    #[test]
    fn what_rounding_hides_is_decided_exactly() {
        let above_one = given("1.00000000000000000001");
        assert!(above_one.check("x", Domain::Unit).is_err() && above_one != given("1"));
        assert!(given("-1e-400").check("x", Domain::NonNegative).is_err());
        assert!(given("1e-400").check("x", Domain::Positive).is_ok());
        assert!(given("1e400").check("x", Domain::Any).is_ok());
        assert!(!given("1e-400").is_ordinary() && given("-0.0").is_ordinary());
        assert!(given("0.1") == given("1/10") && given("1/10") == 0.1.read().unwrap());
        assert!(f64::NAN.read().is_err() && f64::INFINITY.read().is_err());
    }

    proptest! {
        #[test]
        fn text_is_read_as_a_rational_number_is(text in "[+-]?[0-9]{0,22}[.]?[0-9]{0,22}([eE][+-]?[0-9]{0,4})?|inf|nan") {
            let ours = text.read().ok().map(|given| (given.nearest, given.exact().clone()));
            prop_assert_eq!(ours, text.parse().ok().map(|exact: Rational| (exact.to_f64(), exact)));
        }
    }
}
