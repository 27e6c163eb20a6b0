//! `f64` as a [`Real`].

use std::cmp::Ordering;

use super::{Field, Rational, Real};

/// The mean of independent samples and its standard error.
pub(crate) fn mean_and_error(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, (variance / count).sqrt())
}

/// Implements methods of one argument by the functions that already compute them.
macro_rules! forward {
    ($($method:ident = $function:path),* $(,)?) => {$(
        #[inline]
        fn $method(&self) -> f64 {
            $function(*self)
        }
    )*};
}

impl Field for f64 {
    forward!(abs = f64::abs, to_f64 = f64::from);

    #[inline]
    fn lift(&self, constant: f64) -> f64 {
        constant
    }

    fn lift_exact(&self, exact: &Rational) -> f64 {
        exact.to_f64()
    }

    #[inline]
    fn sign(&self) -> Option<Ordering> {
        self.partial_cmp(&0.0)
    }

    #[inline]
    fn is_finite(&self) -> bool {
        f64::is_finite(*self)
    }
}

impl Real for f64 {
    const RIGOROUS: bool = false;

    forward!(
        sqrt = f64::sqrt,
        exp = f64::exp,
        exp_m1 = f64::exp_m1,
        ln = f64::ln,
        ln_1p = f64::ln_1p,
        cos = f64::cos,
        sinh = f64::sinh,
        cosh = f64::cosh,
        tanh = f64::tanh,
        atanh = libm::atanh,
        erf = libm::erf,
        erfc = libm::erfc,
        ln_gamma = libm::lgamma,
        lower = f64::from,
        upper = f64::from,
        midpoint = f64::from,
    );

    fn accuracy_bits(&self) -> u32 {
        f64::MANTISSA_DIGITS - 1
    }

    fn pi(&self) -> f64 {
        std::f64::consts::PI
    }

    fn times_power_of_two(&self, exponent: i32) -> f64 {
        libm::scalbn(*self, exponent)
    }

    // Unlike `f64::max` and `f64::min`, these two pass a NaN on instead of hiding it.
    #[inline]
    fn max(&self, other: &f64) -> f64 {
        if self.is_nan() || self > other { *self } else { *other }
    }

    #[inline]
    fn min(&self, other: &f64) -> f64 {
        if self.is_nan() || self < other { *self } else { *other }
    }

    #[inline]
    fn hull(&self, other: &f64) -> f64 {
        f64::midpoint(*self, *other)
    }

    #[inline(always)]
    fn if_positive(&self, positive: impl FnOnce() -> f64, otherwise: impl FnOnce() -> f64) -> f64 {
        if *self > 0.0 { positive() } else { otherwise() }
    }

    #[inline]
    fn widen(&self, _bound: &f64) -> f64 {
        *self
    }
}

/// The shortest decimal that reads back as `value`, with an exponent only if it is tiny or huge.
pub(crate) fn shortest_decimal(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-5..1e16).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_error_is_that_of_the_unbiased_variance() {
        assert_eq!(mean_and_error(&[1.0, 2.0, 6.0]), (3.0, (7.0_f64 / 3.0).sqrt()));
    }

    #[test]
    fn zero_is_not_positive_and_the_accuracy_is_one_place() {
        assert_eq!(0.0.if_positive(|| 1.0, || 2.0), 2.0);
        assert_eq!(1.0.times_power_of_two(-(1.0.accuracy_bits() as i32)), f64::EPSILON);
    }
}
