//! What the checks of the supplement share: symbols, and models from literals.

use std::fmt::Display;

use crate::Result;
use crate::claims::{Report, agree, exact, interval};
use crate::model::Contextual;
use crate::number::{Interval, Polynomial};
use crate::theory::contextual::Problem;

/// The digits to which enclosures must agree.
pub(super) const DIGITS: u32 = 30;

/// The enclosure of a literal, with digits to spare.
pub(super) fn real(literal: &str) -> Interval {
    interval(literal, DIGITS + 10)
}

/// The model with these λ, μ and γ.
pub(super) fn model(literals: [&str; 3]) -> Result<Contextual<Interval>> {
    let [lambda, mu, gamma] = literals.map(exact);
    Ok(Contextual::new(lambda, mu, gamma)?.rounded(&real("0")))
}

pub(super) fn symbols<const N: usize>(names: [&str; N]) -> [Polynomial; N] {
    names.map(Polynomial::symbol)
}

/// The model with the symbols λ, μ and √γ.
pub(super) fn symbolic_model() -> Result<Contextual<Polynomial>> {
    let [lambda, mu, root] = symbols(["λ", "μ", "√γ"]);
    Contextual::new(lambda, mu, &root * &root)
}

/// The problem of [`symbolic_model`], with this weight and these ρ and τ.
pub(super) fn symbolic_problem(
    b: Polynomial,
    [rho, tau]: [&Polynomial; 2],
) -> Result<Problem<Polynomial>> {
    Problem::new(symbolic_model()?, b, rho.clone(), tau.clone())
}

/// Whether two enclosures [`agree`] to [`DIGITS`] digits.
pub(super) fn same(left: &Interval, right: &Interval) -> bool {
    agree(left, right, DIGITS)
}

impl Report {
    /// Requires two expressions to be equal at all values of their symbols.
    pub(super) fn identity(&mut self, what: impl Display, left: &Polynomial, right: &Polynomial) {
        let difference = left - right;
        self.require(format_args!("{what}: the sides differ by {difference}"), left == right);
    }

    /// Requires the transcribed expression to differ from the true one.
    pub(super) fn refute_identity(
        &mut self,
        what: impl Display,
        transcribed: &Polynomial,
        truth: &Polynomial,
    ) {
        let text = format_args!("{what}: as transcribed it is off by {}", transcribed - truth);
        self.witness(text, transcribed != truth);
    }
}
