//! Many logarithms at one precision, from a table and a short series.
//!
//! Write x = 2ᵉ m, let r be a point of the table near m, and t = (m − r) / (m + r). Then
//!
//! ```text
//! ln x = e ln 2 + ln r + 2 (t + t³/3 + t⁵/5 + ...)
//! ```
//!
//! If |t| < τ ≤ 1/2, the terms after the first n ≥ 1 add at most 2τ^(2n+1) / ((2n + 1)(1 − τ²)), which is
//! below τ^(2n+1).

use crate::number::Real;

/// τ is 2 to the minus this. The table cuts [1/2, 1) into cells of width τ.
const BITS: u32 = 10;
const CELLS: usize = 1 << (BITS - 1);
/// With more terms than this, the series is no quicker than a plain logarithm.
const MOST_TERMS: u32 = 12;

pub(super) struct Logarithm<T> {
    /// The middle r of each cell, and ln r widened by the rest of the series. Empty if it would not pay.
    table: Vec<[T; 2]>,
    /// 2/(2j + 1), from the last term to the first.
    coefficients: Vec<T>,
    ln_2: T,
    tau_sq: T,
}

impl<T: Real> Logarithm<T> {
    /// Prepares for about `count` logarithms at the precision of `like`.
    pub fn new(like: &T, count: usize) -> Self {
        let power = |exponent: u32| like.lift(1.0).times_power_of_two(-((BITS * exponent) as i32));
        let terms = like.accuracy_bits() / (2 * BITS) + 1;
        let entry = |cell: usize| {
            let middle = like.lift(((CELLS + cell) as f64 + 0.5) / (2 * CELLS) as f64);
            let logarithm = middle.ln().widen(&power(2 * terms + 1));
            [middle, logarithm]
        };
        let cells = if terms <= MOST_TERMS && count > 4 * CELLS { CELLS } else { 0 };
        Self {
            table: (0..cells).map(entry).collect(),
            coefficients: (0..terms).rev().map(|j| like.lift(2.0) / f64::from(2 * j + 1)).collect(),
            ln_2: like.lift(2.0).ln(),
            tau_sq: power(2),
        }
    }

    /// ln x.
    pub fn of(&self, x: &T) -> T {
        self.by_series(x).unwrap_or_else(|| x.ln())
    }

    fn by_series(&self, x: &T) -> Option<T> {
        let (rough, exponent) = libm::frexp(x.to_f64());
        let cell = ((rough * (2 * CELLS) as f64) as usize).checked_sub(CELLS)?;
        let [middle, logarithm] = self.table.get(cell)?;
        let mantissa = x.times_power_of_two(-exponent);
        let t = (mantissa.clone() - middle) / (mantissa + middle);
        let square = t.clone() * &t;
        let (last, others) = self.coefficients.split_first()?;
        let series = others.iter().fold(last.clone(), |sum, next| sum * &square + next);
        let whole = self.ln_2.clone() * f64::from(exponent);
        square.is_below(&self.tau_sq).then(|| series * t + logarithm + whole)
    }
}

#[cfg(test)]
#[cfg(feature = "rigorous")]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::number::{Field, Interval};

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]
        #[test]
        fn the_series_holds_the_logarithm_tightly(bits in 60..260u32, logs in prop::array::uniform32(-700.0..5.0)) {
            let logarithm = Logarithm::new(&Interval::from_f64(0.0, bits), usize::MAX);
            for log in logs.map(|log| Interval::from_f64(log, bits)) {
                let found = logarithm.by_series(&log.exp()).unwrap();
                let width = (found.upper() - found.lower()).to_f64();
                prop_assert!(found.contains(&log) && width < 0.5f64.powi(log.accuracy_bits() as i32 + 8));
            }
        }
    }

    #[test]
    fn wide_and_extreme_numbers_take_the_plain_logarithm() {
        let at = |x: f64| Interval::from_f64(x, 100);
        let logarithm = Logarithm::new(&at(0.0), usize::MAX);
        for x in [at(0.7).hull(&at(0.71)), at(-2000.0).exp(), at(2000.0).exp()] {
            assert_eq!(logarithm.of(&x), x.ln());
        }
    }

    #[test]
    fn the_table_and_the_width_that_the_series_adds_are_pinned() {
        let row = |(bits, count)| {
            let logarithm = Logarithm::new(&Interval::from_f64(0.0, bits), count);
            let width = logarithm.of(&Interval::from_f64(0.7, bits)).width().to_f64();
            format!("{bits} bits, {count} times: {} cells, {width:.3e}", logarithm.table.len())
        };
        let cases = [(83, 2048), (83, 2049), (263, 9999), (264, 9999)];
        insta::assert_snapshot!(cases.map(row).join("\n"));
    }
}
