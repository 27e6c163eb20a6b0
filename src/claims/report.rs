//! The comparisons that a check can make, and the record of their numbers.

use std::fmt::Display;

use crate::number::{Field, Interval, Rational, Real};

/// One recorded comparison or remark.
#[derive(Clone, Debug)]
pub struct Line {
    /// How it came out.
    pub status: Status,
    /// What was compared, and the numbers.
    pub text: String,
}

/// How one comparison came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It confirms the correct statement.
    Passed,
    /// It refutes the transcribed statement, as it was meant to.
    Witness,
    /// It did not come out as the claim says.
    Failed,
    /// It is a figure for the reader, and tests nothing.
    Note,
}

/// The exact value of a literal in a check.
pub(super) fn exact(literal: &str) -> Rational {
    literal.parse().expect("the literals of a check are decimals or fractions")
}

/// The enclosure of a literal in a check, at a precision that yields `digits` digits.
pub(super) fn interval(literal: &str, digits: u32) -> Interval {
    Interval::from_rational(&exact(literal), Interval::bits_for(digits))
}

/// Whether two enclosures overlap, and have `digits` digits even when taken together.
pub(super) fn agree(left: &Interval, right: &Interval, digits: u32) -> bool {
    left.intersection(right).is_some() && left.hull(right).has_digits(digits)
}

/// The record of one run of a check. Every comparison fails on NaN, and on an empty set of cases.
#[derive(Debug)]
pub(super) struct Report {
    thorough: bool,
    lines: Vec<Line>,
}

impl Report {
    pub(super) fn new(thorough: bool) -> Self {
        Self { thorough, lines: Vec::new() }
    }

    pub(super) fn has(&self, status: Status) -> bool {
        self.lines.iter().any(|line| line.status == status)
    }

    pub(super) fn into_lines(self) -> Vec<Line> {
        self.lines
    }

    /// Picks the size of a run.
    pub(super) fn effort<T>(&self, quick: T, thorough: T) -> T {
        if self.thorough { thorough } else { quick }
    }

    fn record(&mut self, success: Status, succeeded: bool, text: impl Display) {
        crate::threads::checkpoint();
        let status = if succeeded { success } else { Status::Failed };
        self.lines.push(Line { status, text: text.to_string() });
    }

    /// Records a figure that tests nothing.
    pub(super) fn note(&mut self, text: impl Display) {
        self.record(Status::Note, true, text);
    }

    /// Requires a fact, whose numbers the caller puts in the text.
    pub(super) fn require(&mut self, text: impl Display, holds: bool) {
        self.record(Status::Passed, holds, text);
    }

    /// Requires a fact in each of some cases.
    pub(super) fn all(&mut self, what: impl Display, cases: impl IntoIterator<Item = bool>) {
        let (held, total) = cases
            .into_iter()
            .fold((0, 0), |(held, total), holds| (held + u64::from(holds), total + 1));
        self.require(format_args!("{what}: {held} of {total} cases"), total > 0 && held == total);
    }

    /// Requires two rationals to be equal.
    pub(super) fn equal(&mut self, what: impl Display, left: &Rational, right: &Rational) {
        self.require(format_args!("{what}: {left} = {right}"), left == right);
    }

    /// Requires two enclosures to [`agree`].
    pub(super) fn agree(
        &mut self,
        what: impl Display,
        left: &Interval,
        right: &Interval,
        digits: u32,
    ) {
        let agree = agree(left, right, digits);
        self.require(format_args!("{what}: {left} and {right} agree to {digits} digits"), agree);
    }

    /// Requires one number to be certainly below another.
    pub(super) fn below<T: Field>(&mut self, what: impl Display, left: &T, right: &T) {
        self.require(format_args!("{what}: {left} < {right}"), left.is_below(right));
    }

    /// Requires two floats to differ by at most `tolerance` times the larger of 1 and `expected`'s size.
    pub(super) fn close(&mut self, what: impl Display, actual: f64, expected: f64, tolerance: f64) {
        let close = expected.is_finite()
            && (actual - expected).abs() <= tolerance * expected.abs().max(1.0);
        self.require(format_args!("{what}: {actual} and {expected} agree to {tolerance:e}"), close);
    }

    /// Requires each of some errors to be at most `tolerance` in size, and records the worst.
    pub(super) fn worst(
        &mut self,
        what: impl Display,
        errors: impl IntoIterator<Item = f64>,
        tolerance: f64,
    ) {
        let (worst, total) = errors
            .into_iter()
            .fold((0.0, 0), |(worst, total), error| (Real::max(&worst, &error.abs()), total + 1));
        let text =
            format_args!("{what}: worst of {total} errors is {worst:.1e}, within {tolerance:e}");
        self.require(text, total > 0 && worst <= tolerance);
    }

    /// Requires a fact that refutes the transcribed statement. The caller puts the numbers in the text.
    pub(super) fn witness(&mut self, text: impl Display, refutes: bool) {
        self.record(Status::Witness, refutes, text);
    }

    /// Requires the transcribed value to differ from the true one, certainly and by more than one
    /// part in a million, so that rounding cannot explain it in floats either.
    pub(super) fn refute<T: Field>(&mut self, what: impl Display, transcribed: &T, truth: &T) {
        let margin = (transcribed.abs() + truth.abs()) / 1e6;
        let differ = margin.is_below(&(transcribed.clone() - truth).abs());
        self.witness(
            format_args!("{what}: {transcribed} as transcribed, but truly {truth}"),
            differ,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_comparison_can_fail() {
        let third = interval("1/3", 30);
        let mut report = Report::new(false);
        report.all("no cases", []);
        report.all("one bad case", [true, false]);
        report.equal("unequal", &exact("0.1"), &exact("0.2"));
        report.agree("disjoint", &third, &(third.clone() + 1e-25), 20);
        report.agree("too wide", &third, &third.widen(&interval("1e-19", 30)), 20);
        report.below("undecided", &third, &third);
        report.close("far", 1.0, 1.1, 0.01);
        report.close("NaN", f64::NAN, 1.0, 0.01);
        report.close("infinite", 1.0, f64::INFINITY, 0.01);
        report.worst("no errors", [], 1.0);
        report.worst("NaN first", [f64::NAN, 0.0], 1.0);
        report.worst("negative", [-2.0, 0.0], 1.0);
        report.refute("the same", &third, &third);
        report.refute("rounding", &(0.1 + 0.2), &0.3);
        for line in report.into_lines() {
            assert_eq!(line.status, Status::Failed, "{}", line.text);
        }
    }
}
