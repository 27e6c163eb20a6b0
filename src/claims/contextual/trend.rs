//! The power of n at which an error decays, fitted to simulations at several sizes.

use std::fmt;

use crate::Result;
use crate::claims::Report;
use crate::claims::statistics::student_limit;
use crate::kernel::lanczos::dot;

/// Several errors, measured on each of some independent instances of each size.
pub(super) struct Trends {
    sizes: [usize; 3],
    /// The size of each instance, and its errors.
    points: Vec<(usize, Vec<f64>)>,
}

/// The least-squares fit of ln error = constant − `exponent` ln n.
pub(super) struct Decay {
    pub exponent: f64,
    /// The half-width of the exponent's confidence interval, at the ledger's false-alarm rate.
    pub margin: f64,
    /// The geometric mean of the error at each size.
    pub typical: [(usize, f64); 3],
}

impl Trends {
    /// Calls `errors(n, seed)` with `count` seeds for each size.
    pub fn measure(
        sizes: [usize; 3],
        count: u64,
        mut errors: impl FnMut(usize, u64) -> Result<Vec<f64>>,
    ) -> Result<Self> {
        let cases = sizes.into_iter().flat_map(|n| (0..count).map(move |k| (n, k)));
        let points = cases.map(|(n, k)| Ok((n, errors(n, 1000 * n as u64 + k)?)));
        Ok(Self { sizes, points: points.collect::<Result<_>>()? })
    }

    /// The values in one place of the list, at one size.
    pub fn at(&self, size: usize, place: usize) -> Vec<f64> {
        self.points.iter().filter(|(n, _)| *n == size).map(|(_, errors)| errors[place]).collect()
    }

    pub fn decay(&self, place: usize) -> Decay {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let logs = |values: Vec<f64>| Vec::from_iter(values.iter().map(|x| x.abs().ln()));
        let centred = |logs: Vec<f64>| Vec::from_iter(logs.iter().map(|x| x - mean(&logs)));
        let x = centred(logs(self.points.iter().map(|&(n, _)| n as f64).collect()));
        let y = centred(logs(self.points.iter().map(|(_, errors)| errors[place]).collect()));
        let slope = dot(&x, &y) / dot(&x, &x);
        let variance = (dot(&y, &y) - slope * dot(&x, &y)) / (x.len() - 2) as f64;
        Decay {
            exponent: -slope,
            margin: student_limit(x.len() - 1) * (variance / dot(&x, &x)).sqrt(),
            typical: self.sizes.map(|n| (n, mean(&logs(self.at(n, place))).exp())),
        }
    }
}

impl Decay {
    /// Requires a decay that is consistent with n^(−order) or faster, and significantly faster than
    /// n^(1/2 − order), the size of the terms that the expansion keeps.
    pub fn require(&self, report: &mut Report, what: impl fmt::Display, order: f64) {
        let consistent = self.exponent + self.margin >= order;
        let significant = self.exponent - self.margin > order - 0.5;
        report.require(format_args!("{what} is O(n^−{order}): {self}"), consistent && significant);
    }
}

impl fmt::Display for Decay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (n, error) in self.typical {
            write!(formatter, "{error:.1e} at n = {n}, ")?;
        }
        write!(formatter, "exponent {:.2} ± {:.2}", self.exponent, self.margin)
    }
}

pub(super) fn root_mean_square(values: impl IntoIterator<Item = f64>) -> f64 {
    let (total, count) = values.into_iter().fold((0.0, 0.0), |(a, n), x| (a + x * x, n + 1.0));
    f64::sqrt(total / count)
}
