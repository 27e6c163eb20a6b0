//! Comparisons of simulations with theory, whose tolerances follow from one false-alarm rate.

use std::fmt::Display;

use super::Report;
pub(super) use crate::number::mean_and_error;

/// The chance, over the choice of seed, that one statistical comparison fails although the claim is
/// true, taking each estimate to be normally distributed. The seeds are fixed, so runs repeat.
pub const FALSE_ALARM: f64 = 1e-4;

/// The number of standard errors that a normal estimate exceeds with chance at most [`FALSE_ALARM`],
/// from P(|Z| > z) ≤ exp(−z²/2).
pub(super) fn normal_limit() -> f64 {
    (-2.0 * FALSE_ALARM.ln()).sqrt()
}

/// The same when the standard error is itself estimated from `count` samples.
///
/// Student's t with ν = count − 1 exceeds t in size when a uniform direction in ℝ^count falls in one
/// of two caps, whose share of the sphere is at most (1 + t²/ν)^(−ν/2).
pub(super) fn student_limit(count: usize) -> f64 {
    let freedom = count as f64 - 1.0;
    (freedom * (FALSE_ALARM.powf(-2.0 / freedom) - 1.0)).sqrt()
}

/// A number that the expectation of the samples exceeds only at the false-alarm rate.
pub(super) fn at_most(samples: &[f64]) -> f64 {
    let (mean, error) = mean_and_error(samples);
    mean + student_limit(samples.len()) * error
}

/// The same from below.
pub(super) fn at_least(samples: &[f64]) -> f64 {
    let (mean, error) = mean_and_error(samples);
    mean - student_limit(samples.len()) * error
}

impl Report {
    /// Requires an estimate with a well-known standard error to be consistent with `expected`.
    /// `bias` is how far finite size may move it, for a reason that the claim's method states.
    pub(super) fn estimate(
        &mut self,
        what: impl Display,
        (value, error): (f64, f64),
        expected: f64,
        bias: f64,
    ) {
        self.within(what, (value, error), expected, normal_limit() * error + bias);
    }

    /// Requires the mean of independent samples to be consistent with `expected`, up to `bias`.
    pub(super) fn mean(&mut self, what: impl Display, samples: &[f64], expected: f64, bias: f64) {
        let (mean, error) = mean_and_error(samples);
        self.within(what, (mean, error), expected, student_limit(samples.len()) * error + bias);
    }

    pub(super) fn within(
        &mut self,
        what: impl Display,
        (value, error): (f64, f64),
        expected: f64,
        tolerance: f64,
    ) {
        let text = format_args!(
            "{what}: {value:.5} ± {error:.1e} against {expected:.5}, within {tolerance:.1e}"
        );
        self.require(text, tolerance.is_finite() && (value - expected).abs() <= tolerance);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Status;

    #[test]
    fn the_limits_keep_the_false_alarm_rate_and_waste_little() {
        // Closed forms of the two-sided tail: the normal law, and Student's with 1 and 2 degrees.
        let cauchy = (1.0 / student_limit(2)).atan() * 2.0 / std::f64::consts::PI;
        let two = 1.0 - student_limit(3) / (2.0 + student_limit(3).powi(2)).sqrt();
        for tail in [libm::erfc(normal_limit() / 2f64.sqrt()), cauchy, two] {
            assert!((FALSE_ALARM / 10.0..=FALSE_ALARM).contains(&tail), "{tail}");
        }
    }

    #[test]
    fn a_shifted_mean_and_a_single_sample_fail() {
        let samples: Vec<f64> = (0..100).map(|i| f64::from(i % 2)).collect();
        let mut report = Report::new(false);
        report.mean("right", &samples, 0.6, 0.0);
        report.mean("shifted", &samples, 0.8, 0.0);
        report.mean("one sample", &[0.5], 0.5, 0.0);
        let statuses: Vec<_> = report.into_lines().iter().map(|line| line.status).collect();
        assert_eq!(statuses, [Status::Passed, Status::Failed, Status::Failed]);
    }
}
