//! Polynomials in named variables, so that a formula can be run on symbols.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::traits::derive_operators;
use super::{Field, Rational};

/// The exponent of each variable that occurs.
type Monomial = BTreeMap<String, i32>;

/// A polynomial with rational coefficients and whole exponents of either sign.
///
/// It is kept expanded, so two are equal exactly when they agree at all values of the variables.
/// Dividing by anything but a single term panics.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Polynomial(BTreeMap<Monomial, Rational>);

impl Polynomial {
    /// The variable with this name.
    pub(crate) fn symbol(name: impl fmt::Display) -> Self {
        Self([([(name.to_string(), 1)].into(), Rational::from(1))].into())
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: Rational) {
        let total = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        if !total.is_zero() {
            self.0.insert(monomial, total);
        }
    }

    /// The value, if no variable occurs.
    fn constant(&self) -> Option<Rational> {
        self.0.keys().all(Monomial::is_empty).then(|| self.0.values().cloned().sum())
    }
}

impl AddAssign<&Self> for Polynomial {
    fn add_assign(&mut self, other: &Self) {
        other.0.iter().for_each(|(monomial, c)| self.add_term(monomial.clone(), c.clone()));
    }
}

impl SubAssign<&Self> for Polynomial {
    fn sub_assign(&mut self, other: &Self) {
        other.0.iter().for_each(|(monomial, c)| self.add_term(monomial.clone(), -c.clone()));
    }
}

impl MulAssign<&Self> for Polynomial {
    fn mul_assign(&mut self, other: &Self) {
        for (left, a) in std::mem::take(&mut self.0) {
            for (right, b) in &other.0 {
                let mut product = left.clone();
                for (name, exponent) in right {
                    *product.entry(name.clone()).or_default() += exponent;
                }
                product.retain(|_, exponent| *exponent != 0);
                self.add_term(product, a.clone() * b);
            }
        }
    }
}

impl DivAssign<&Self> for Polynomial {
    fn div_assign(&mut self, other: &Self) {
        assert_eq!(other.0.len(), 1, "a divisor must be a single term, not {other}");
        let inverse = |monomial: &Monomial| monomial.iter().map(|(x, e)| (x.clone(), -e)).collect();
        self.mul_assign(Self(other.0.iter().map(|(m, c)| (inverse(m), c.recip())).collect()));
    }
}

derive_operators!(Polynomial);

/// A constant on the right, and a reference on the left, so that a symbol can be used many times.
macro_rules! convenient_operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident),*) => {$(
        impl $Assign<f64> for Polynomial {
            fn $assign(&mut self, constant: f64) {
                self.$assign(self.lift(constant));
            }
        }

        impl<Rhs> $Op<Rhs> for &Polynomial
        where
            Polynomial: $Assign<Rhs>,
        {
            type Output = Polynomial;

            fn $op(self, other: Rhs) -> Polynomial {
                self.clone().$op(other)
            }
        }
    )*};
}
convenient_operators!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign
);

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sum for Polynomial {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |(monomial, coefficient): (&Monomial, &Rational)| {
            let shown = monomial.is_empty() || *coefficient != Rational::from(1);
            let power = |(name, &exponent): (&String, &i32)| match exponent {
                1 => name.clone(),
                _ => format!("{name}^{exponent}"),
            };
            let factors = shown.then(|| coefficient.to_string()).into_iter();
            factors.chain(monomial.iter().map(power)).collect::<Vec<_>>().join(" ")
        };
        let text = self.0.iter().map(term).collect::<Vec<_>>().join(" + ").replace("+ -", "- ");
        formatter.pad(if text.is_empty() { "0" } else { &text })
    }
}

impl Field for Polynomial {
    fn lift(&self, constant: f64) -> Self {
        self.lift_exact(&Rational::default().lift(constant))
    }

    fn lift_exact(&self, exact: &Rational) -> Self {
        let mut constant = Self::default();
        constant.add_term(Monomial::new(), exact.clone());
        constant
    }

    fn sign(&self) -> Option<Ordering> {
        self.constant()?.sign()
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn to_f64(&self) -> f64 {
        self.constant().map_or(f64::NAN, |constant| constant.to_f64())
    }

    fn abs(&self) -> Self {
        self.lift_exact(&self.constant().expect("only a constant has an absolute value").abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_expressions_are_equal_and_others_are_not() {
        let [x, y] = &["x", "y"].map(Polynomial::symbol);
        assert_eq!((x + y) * (x - y) / (x * y * 2.0), (x / y - y / x) * 0.5);
        assert_ne!((x + y).square(), x * x + y * y);
        assert_eq!(((x - 1.0).square() / y).to_string(), "-2 x y^-1 + x^2 y^-1 + y^-1");
        assert!((x / x - 1.0).is_zero() && (x * 0.0 + 2.0).is_positive() && x.sign().is_none());
    }

    #[test]
    fn only_a_constant_has_a_value() {
        let x = Polynomial::symbol("x");
        assert!(x.lift(-2.5).abs().to_f64() == 2.5 && x.to_f64().is_nan());
    }
}
