//! The shortened sums against their definitions, which are summed term by term at high precision.
//!
//! A bound has slack, so an enclosure can hold the truth although a term of its proof was lost. The
//! snapshot notices that: change it only together with the proof.

use std::cell::Cell;

use super::binomial_mean::log_binomial_mean;
use super::special::{ln_1p_deficit, ln_hypergeometric, mean_tanh_deficit, stirling_remainder};
use super::*;
use crate::model::{Contextual, Prior};
use crate::number::{Field, Interval, Real};
use crate::theory::block::scalar_channel;

fn rough(x: f64) -> Interval {
    Interval::from_f64(x, 64)
}

fn precise(x: f64) -> Interval {
    Interval::from_f64(x, 130)
}

/// E tanh(s + √s Z), by quadrature.
fn mean_tanh(s: &Interval) -> Interval {
    -scalar_channel(&Prior::new(&[s.lift(1.0), s.lift(1.0)]).unwrap(), s).unwrap().mmse + 1.0
}

/// A label, an enclosure, the truth, and the significant digits that the enclosure must have.
type Trial = (String, Interval, Interval, u32);

fn special_functions() -> Vec<Trial> {
    let mut trials = Vec::new();
    for x in [0.5, 6.0, 7.0, 20.0] {
        let y = precise(x);
        let truth = y.ln_gamma() - y.ln() * (x - 0.5) + x - (y.pi() * 2.0).ln() / 2.0;
        trials.push((format!("Stirling at {x}"), stirling_remainder(&rough(x)), truth, 9));
    }
    for x in [1e-10, 0.24, 0.26, 50.0] {
        let truth = -precise(x).ln_1p() + x;
        trials.push((format!("x - ln(1 + x) at {x}"), ln_1p_deficit(&rough(x)), truth, 11));
    }
    for s in [1e-6, 0.01, 0.027] {
        let (found, truth) = (mean_tanh_deficit(&rough(s)), -mean_tanh(&precise(s)) / s + 1.0);
        trials.push((format!("the mean of tanh at {s}"), found.unwrap(), truth, 11));
    }
    for (a, x) in [(0.5, 3.0), (2.5, 900.0), (7.0, 3000.0), (300.0, 20_000.0)] {
        let mut term = precise(1.0);
        let terms = (0..250).map(f64::from).map(|j| {
            let next = term.clone() * x / (j + 1.0) / (a + j);
            std::mem::replace(&mut term, next)
        });
        let truth = terms.sum::<Interval>().ln();
        for (bits, digits) in [(4, 2), (40, 11)] {
            let found = ln_hypergeometric(a, &rough(x), bits);
            trials.push((format!("0F1({a}; {x}) to {bits} bits"), found, truth.clone(), digits));
        }
    }
    trials
}

/// With θ = ±t the factor is cosh(tnX), and the mean is coshⁿ t.
fn binomial_means() -> Vec<Trial> {
    let trial = |(n, t): (u64, f64)| {
        let calls = Cell::new(0);
        let log_factor = |x: &Interval, _| {
            calls.set(calls.get() + 1);
            (x.clone() * t * n as f64).cosh().ln()
        };
        let found = log_binomial_mean(n, &rough(0.0), log_factor).unwrap();
        let label = format!("{n} signs at {t}, in {} terms", calls.get());
        (label, found, precise(t).cosh().ln() * n as f64, 10)
    };
    [(7, 0.3), (101, 2.0), (150, 0.1), (1000, 0.5), (1001, 3.0), (100_000, 0.01)]
        .map(trial)
        .to_vec()
}

#[test]
fn shortened_sums_hold_the_full_ones() {
    for (label, found, truth, digits) in special_functions().into_iter().chain(binomial_means()) {
        let narrow = found.missing_bits(digits, true) < 0.0;
        assert!(found.contains(&truth) && narrow, "{label}: {found}, not {truth}");
    }
    assert!(mean_tanh_deficit(&0.1).is_none());
}

#[test]
fn the_widths_of_shortened_sums_are_pinned() {
    let trials = special_functions().into_iter().chain(binomial_means());
    let rows = trials.map(|(label, found, ..)| format!("{label}: {:.4e}", found.width().to_f64()));
    insta::assert_snapshot!(rows.collect::<Vec<_>>().join("\n"));
}

#[test]
fn state_evolution_solves_its_equation_near_the_threshold() {
    for (lambda, mu, revealed) in [
        (0.6, 0.8008, 0.0),
        (0.6, 0.8, 1e-6),
        (0.6, 0.7, 1e-4),
        (1.001, 0.0, 1e-5),
        (0.1, 3.0, 0.3),
        (1.001, 0.0, 0.9),
    ] {
        let limit = state_evolution(&Contextual::new(lambda, mu, 1.0).unwrap(), &revealed).unwrap();
        let (q, signal) = (precise(limit.q_v), precise(limit.q_v) * mu);
        let s = precise(lambda).square() * &q + signal.clone() / (signal + 1.0) * mu;
        let image = mean_tanh(&s) * (-precise(revealed) + 1.0) + revealed;
        assert!(limit.q_v > 1e-4 && (image / q - 1.0).abs().to_f64() < 1e-15, "{lambda} {mu}");
    }
}
