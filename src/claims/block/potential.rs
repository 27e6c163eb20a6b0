//! The potential (11) and (13), its fixed points (12), and the search for its minimum.

use rand::RngExt;

use super::channel::{enclosed_matrix, enclosed_prior, random_gram, random_weights};
use super::small::symmetrised;
use crate::Result;
use crate::claims::{Claim, Evidence, Paper, Report, Verdict, interval};
use crate::model::Prior;
use crate::number::{Field, Interval, Matrix, Real};
use crate::sample::{Generator, Stream};
use crate::theory::block::{certify_minimum, channel, minimise, potential};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "block.potential",
        paper: Paper::Block,
        covers: &["(11)", "(13)"],
        statement: "F(Δ, S) = I_X(S + Δ) + tr((R − R⁻¹Δ)²)/4 is the same for R and −R, and for a \
                    singular R it is the limit over definite ones.",
        verdict: Verdict::Holds,
        evidence: Evidence::Enclosed,
        method: "The library's form, which factors R and inverts nothing singular, is compared with \
                 the formula as written, for R and Δ that do not commute.",
        items: items![theory::block::potential],
        check: Some(the_potential_is_as_written),
    },
    Claim {
        id: "block.fixed_points",
        paper: Paper::Block,
        covers: &["(12)"],
        statement: "For definite R the gradient of F is (M_X(S + Δ) − I + R⁻¹ Δ R⁻¹)/2. It vanishes at \
                    each minimiser, singular ones too, and its zeros lie between 0 and R².",
        verdict: Verdict::Holds,
        evidence: Evidence::Property,
        method: "On seeded models the gradient is compared with central differences, and every point \
                 that the search returns is put into (12) as written.",
        items: items![theory::block::minimise, theory::block::potential],
        check: Some(stationary_points_are_fixed),
    },
    Claim {
        id: "block.hessian_at_zero",
        paper: Paper::Block,
        covers: &[],
        statement: "The Hessian of F at Δ = 0 is (R⁻¹ ⊗ R⁻¹ − I)/2. For definite R, zero is a local \
                    minimum if max λ² < 1, and is not if max λ² > 1.",
        verdict: Verdict::Holds,
        evidence: Evidence::Property,
        method: "One-sided second differences of enclosures of F, with step 1e-12, in directions of \
                 rank one and two.",
        items: items![theory::block::potential],
        check: Some(the_hessian_at_zero),
    },
    Claim {
        id: "block.concave_convex",
        paper: Paper::Block,
        covers: &[],
        statement: "With T = R (I − M_X(Δ)) R, the step from Δ to (1 − ε) T + ε Δ lowers F by at least \
                    (1 − ε²) tr((R⁻¹ (T − Δ))²)/4. From R² it leads to the greatest fixed point.",
        verdict: Verdict::Conditional(
            "R must be definite. Otherwise the quadratic term is not convex, and a step can raise F.",
        ),
        evidence: Evidence::Property,
        method: "The iteration is run as written on seeded models, and its end is compared with the \
                 points that the search returns.",
        items: items![theory::block::minimise, theory::block::potential],
        check: Some(the_iteration_descends),
    },
    Claim {
        id: "block.minimum",
        paper: Paper::Block,
        covers: &[],
        statement: "The search in floating point returns the global minimum of F, also near transitions.",
        verdict: Verdict::Holds,
        evidence: Evidence::Property,
        method: "On seeded models with three groups, branch and bound proves that no other Δ is as low. \
                 Two models in three are scaled to within 0.1% to 1% of where Δ* leaves zero.",
        items: items![theory::block::minimise, theory::block::certify_minimum],
        check: Some(the_search_finds_the_certified_minimum),
    },
];

fn inverse<T: Real>(r: &Matrix<T>) -> Matrix<T> {
    r.inverse().expect("the checks use invertible R")
}

/// (13) as written, for any invertible R.
fn as_written<T: Real>(prior: &Prior<T>, [r, delta, s]: [&Matrix<T>; 3]) -> Result<T> {
    let gap = r - &(&inverse(r) * delta);
    Ok(channel(prior, &(s + delta))?.information + gap.trace_of_product(&gap) / 4.0)
}

fn largest_entry(matrix: &Matrix<f64>) -> f64 {
    matrix.entries().iter().fold(0.0, |most, entry| Real::max(&most, &entry.abs()))
}

/// A prior, and a definite R with eigenvalues around 1.
fn random_model(random: &mut Generator, groups: usize) -> Result<(Prior, Matrix<f64>)> {
    let floor = Matrix::scalar(groups - 1, &random.random_range(0.4..1.0));
    let r = &random_gram(random, groups - 1, groups - 1).scaled(&0.4) + &floor;
    Ok((Prior::new(&random_weights(random, groups))?, r))
}

fn the_potential_is_as_written(report: &mut Report) -> Result<()> {
    let (prior, matrix) =
        (enclosed_prior(&["6", "3", "1"], 12)?, |upper| enclosed_matrix(upper, 12));
    let (r, delta) = (matrix(["1", "0.3", "2"]), matrix(["1", "0.9", "1"]));
    for (label, s) in [("(11)", matrix(["0"; 3])), ("(13)", matrix(["0.2", "-0.1", "0.4"]))] {
        let written = as_written(&prior, [&r, &delta, &s])?;
        report.agree(label, &potential(&prior, &r, &delta, &s)?, &written, 11);
        let negated = potential(&prior, &r.map(|entry| -entry.clone()), &delta, &s)?;
        report.agree(format_args!("{label} for −R"), &negated, &written, 11);
    }
    let (delta, s) = (matrix(["0.7", "0", "0"]), matrix(["0.2", "-0.1", "0.4"]));
    let singular = potential(&prior, &matrix(["1.5", "0", "0"]), &delta, &s)?;
    let nearby = as_written(&prior, [&matrix(["1.5", "0", "1e-10"]), &delta, &s])?;
    report.agree("R = diag(1.5, 0) and diag(1.5, 1e-10)", &singular, &nearby, 11);
    Ok(())
}

fn stationary_points_are_fixed(report: &mut Report) -> Result<()> {
    let mut random = Stream::Simulation.generator(12, 0);
    let (mut slopes, mut residuals, mut bounded) = (Vec::new(), Vec::new(), Vec::new());
    for case in 0..report.effort(20, 400) {
        let (prior, r) = random_model(&mut random, if case % 20 == 0 { 4 } else { 2 + case % 2 })?;
        let (size, inverse) = (r.rows(), inverse(&r));
        let s = random_gram(&mut random, size, 1).scaled(&if case % 3 == 0 { 0.05 } else { 0.0 });
        let gradient = |delta: &Matrix<f64>| -> Result<_> {
            let overlap = &Matrix::scalar(size, &1.0) - &channel(&prior, &(&s + delta))?.mmse;
            Ok((&(&(&inverse * delta) * &inverse) - &overlap).scaled(&0.5))
        };
        let step = random_gram(&mut random, size, size).scaled(&1e-5);
        let rise =
            potential(&prior, &r, &(&r + &step), &s)? - potential(&prior, &r, &(&r - &step), &s)?;
        slopes.push((rise / 2.0 - gradient(&r)?.trace_of_product(&step)) / 1e-5);
        let margin = Matrix::scalar(size, &1e-12);
        for point in minimise(&prior, &r, &s)?.points() {
            residuals.push(largest_entry(&gradient(&point.delta)?));
            let ends = [point.delta.clone(), &symmetrised(&(&r * &r)) - &point.delta];
            bounded.push(ends.iter().all(|end| (end + &margin).is_positive_definite()));
        }
    }
    report.worst("the gradient against differences", slopes, 1e-8);
    report.worst("the gradient at the points found", residuals, 1e-12);
    report.all("0 ⪯ Δ ⪯ R²", bounded);
    Ok(())
}

fn the_hessian_at_zero(report: &mut Report) -> Result<()> {
    let (prior, step) = (enclosed_prior(&["6", "3", "1"], 36)?, interval("1e-12", 36));
    let (r, zero) = (enclosed_matrix(["0.5", "0.2", "1.5"], 36), enclosed_matrix(["0"; 3], 36));
    for upper in [["0.5", "0.5", "0.5"], ["0", "0", "1"], ["1", "-0.3", "0.4"]] {
        let direction = enclosed_matrix(upper, 36);
        let rise = potential(&prior, &r, &direction.scaled(&step), &zero)?
            - potential(&prior, &r, &zero, &zero)?;
        // A one-sided difference is off by about its step.
        let quotient = (rise * 2.0 / step.square()).widen(&(step.clone() * 10.0));
        let relative = &inverse(&r) * &direction;
        let form = relative.trace_of_product(&relative) - direction.trace_of_product(&direction);
        report.agree(format_args!("direction {}", upper.join(", ")), &(form / 2.0), &quotient, 10);
    }
    Ok(())
}

/// R (I − M_X(Δ)) R.
fn plain_step(prior: &Prior, r: &Matrix<f64>, delta: &Matrix<f64>) -> Result<Matrix<f64>> {
    let overlap = &Matrix::scalar(r.rows(), &1.0) - &channel(prior, delta)?.mmse;
    Ok(symmetrised(&(&(r * &overlap) * r)))
}

fn the_iteration_descends(report: &mut Report) -> Result<()> {
    let (mut random, zero) = (Stream::Simulation.generator(13, 0), Matrix::scalar(2, &0.0));
    let (mut descents, mut ends) = (Vec::new(), Vec::new());
    for _ in 0..report.effort(40, 1000) {
        let (prior, r) = random_model(&mut random, 3)?;
        let (delta, damping) = (random_gram(&mut random, 2, 2), random.random_range(0.0..1.0));
        let change = &plain_step(&prior, &r, &delta)? - &delta;
        let (next, relative) = (&delta + &change.scaled(&(1.0 - damping)), &inverse(&r) * &change);
        let drop = potential(&prior, &r, &delta, &zero)? - potential(&prior, &r, &next, &zero)?;
        descents
            .push(drop >= (1.0 - damping * damping) * relative.trace_of_product(&relative) / 4.0);
    }
    report.all("F drops by the stated amount", descents);
    for _ in 0..report.effort(3, 30) {
        let (prior, r) = random_model(&mut random, 3)?;
        let r = &r + &Matrix::scalar(2, &0.8);
        let end =
            (0..200).try_fold(symmetrised(&(&r * &r)), |at, _| plain_step(&prior, &r, &at))?;
        let found = minimise(&prior, &r, &zero)?;
        let deltas = found.points().iter().map(|point| &point.delta);
        let greatest = deltas.max_by(|x, y| x.trace().total_cmp(&y.trace()));
        ends.extend(greatest.map(|delta| largest_entry(&(delta - &end))));
    }
    report.worst("200 steps from R² against the greatest point found", ends, 1e-11);

    let (prior, r) = (Prior::uniform(3)?, Matrix::diagonal(&[1.5, -1.5]));
    let delta = Matrix::from_fn(2, 2, |_, _| 1.0);
    let before = as_written(&prior, [&r, &delta, &zero])?;
    let after = as_written(&prior, [&r, &plain_step(&prior, &r, &delta)?, &zero])?;
    let text =
        format_args!("for R = diag(1.5, −1.5) a step takes F from {before:.6} to {after:.6}");
    report.witness(text, after > before + 0.1);
    Ok(())
}

/// The multiple of R at which the global minimiser leaves zero.
fn transition(prior: &Prior, r: &Matrix<f64>) -> Result<f64> {
    let (mut low, mut high) = (0.2, 2.6);
    while high - low > 1e-5 {
        let middle = f64::midpoint(low, high);
        let found = minimise(prior, &r.scaled(&middle), &Matrix::scalar(2, &0.0))?;
        *(if found.global().delta.trace() > 0.0 { &mut high } else { &mut low }) = middle;
    }
    Ok(low)
}

fn the_search_finds_the_certified_minimum(report: &mut Report) -> Result<()> {
    let mut random = Stream::Simulation.generator(14, 0);
    let (mut errors, mut widths, mut contested) = (Vec::new(), Vec::new(), 0);
    let enclosed = |&x: &f64| Interval::from_f64(x, Interval::bits_for(8));
    let cases = report.effort(18, 300);
    for case in 0..cases {
        let (prior, mut r) = random_model(&mut random, 3)?;
        let s = random_gram(&mut random, 2, 2).scaled(&if case % 6 == 0 { 0.01 } else { 0.0 });
        if case % 3 != 0 {
            let offset = 10f64.powf(random.random_range(-3.0..-2.0));
            r = r.scaled(
                &(transition(&prior, &r)? * (1.0 + if case % 3 == 1 { offset } else { -offset })),
            );
        }
        let found = minimise(&prior, &r, &s)?;
        contested += usize::from(found.points().iter().filter(|point| point.stable).count() > 1);
        let prior = Prior::new(&prior.probabilities().iter().map(enclosed).collect::<Vec<_>>())?;
        let proved = certify_minimum(&prior, &r.map(enclosed), &s.map(enclosed))?;
        let ours = [&found.global().value].into_iter().chain(found.global().delta.entries());
        for (ours, proved) in ours.zip([&proved.value].into_iter().chain(proved.delta.entries())) {
            errors.push(
                Real::max(&(proved.lower() - *ours), &(-proved.upper() + *ours)).to_f64().max(0.0),
            );
            widths.push((proved.upper() - proved.lower()).to_f64());
        }
    }
    report.worst("how far the value and Δ* lie outside their enclosures", errors, 1e-13);
    report.worst("the widths of the enclosures", widths, 1e-7);
    report.require(
        format_args!("{contested} of {cases} models have several local minima"),
        contested > 0,
    );
    Ok(())
}
