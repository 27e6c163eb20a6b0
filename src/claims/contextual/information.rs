//! Mutual information and the MMSE: Appendix C.

use nalgebra::DMatrix;

use super::contiguity::log_moment;
use super::enumeration::{GAMMA, Pairs};
use super::trend::Trends;
use crate::Result;
use crate::claims::statistics::at_most;
use crate::claims::{Claim, Evidence, Paper, Report, Verdict};
use crate::model::{Contextual, ContextualGraph};
use crate::reference::contextual::{ExactPosterior, Instance};
use crate::sample;
use crate::theory::contextual::{FeaturePrior, information_slope, state_evolution};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "contextual.information.i_mmse",
        paper: Paper::Contextual,
        covers: &["(84)", "(87)"],
        statement: "In the Gaussian model, at every n, the slope of I(v; A(θ), B)/n in θ² is \
                    (n − 1) MMSE/(4n). The MMSE is 1 when there is no signal.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "On each draw the posterior is enumerated. Its entropy is differenced in θ² with the \
                 noise held fixed, and its error against the true labels is measured.",
        items: items![theory::contextual::information_slope, theory::contextual::matrix_mmse],
        check: Some(the_slope_is_the_mmse),
    },
    Claim {
        id: "contextual.information.overlap",
        paper: Paper::Contextual,
        covers: &["Lemma 19", "(82)", "(83)", "(90)"],
        statement: "Let Q = 1 − (1 − 1/n) MMSE. Among estimators of length √n, the best mean of \
                    ⟨v̂, v⟩²/n² lies between Q and √Q. So an absolute overlap can be had exactly when \
                    the MMSE stays below 1.",
        verdict: Verdict::Misprint(
            "(82), (83) and (90) need the absolute overlap. As v and −v give the same data, the signed \
             one is positive with probability at most 1/2.",
        ),
        evidence: Evidence::Property,
        method: "On small graphs with features, the best estimator is the top eigenvector of \
                 E(vvᵀ | data). Its overlap is averaged over the reference code's exact posterior.",
        items: items![theory::contextual::matrix_mmse, reference::contextual::ExactPosterior],
        check: Some(overlap_and_mmse_bound_each_other),
    },
    Claim {
        id: "contextual.information.below",
        paper: Paper::Contextual,
        covers: &["Theorem 4", "(84)"],
        statement: "In the Gaussian model, I(v; A(θ), B) − I(v; A(0), B) falls short of nθ²/4 by a \
                    difference of relative entropies, which lies between 0 and ln E₀L². Where that is \
                    bounded, (84) follows and the MMSE tends to 1.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "The information is enumerated at n = 4, 8 and 16 and must lie in that range, and \
                 1 − MMSE must fall as a power of n. The range is then evaluated at n = 10⁷. The \
                 supplement cites Theorem 6 for this step, but proves only contiguity there.",
        items: items![theory::contextual::log_second_moment],
        check: Some(|report| below_the_threshold(report, Pairs::Gaussian)),
    },
    Claim {
        id: "contextual.information.below_on_graph",
        paper: Paper::Contextual,
        covers: &["Theorem 4", "(85)", "(86)"],
        statement: "On a graph below the threshold, the MMSE tends to 1, and the gain in information \
                    is that of the separate pairs, less at most ln E₀L². Over n, it tends to θ²/4 as \
                    n and then d grow.",
        verdict: Verdict::Conditional(
            "(86) is a limit in n alone, but its argument needs d to grow too. At a fixed degree the \
             limit in (85) is not θ²/4.",
        ),
        evidence: Evidence::Statistical,
        method: "As in the Gaussian model, whose second moment at θ²/(1 − d/n) bounds the graph's. The \
                 range is evaluated at n = 10⁷ for d = 1, 10 and 100.",
        items: items![theory::contextual::log_second_moment],
        check: Some(below_the_threshold_on_a_graph),
    },
    Claim {
        id: "contextual.information.above",
        paper: Paper::Contextual,
        covers: &["Theorem 4", "(87)", "(88)", "(89)", "(90)"],
        statement: "For θ₁ > θ₂ above the threshold, the information per node grows by less than \
                    (θ₁² − θ₂²)/4, and the MMSE stays below 1, in the Gaussian model and on graphs of \
                    growing degree.",
        verdict: Verdict::Conditional(
            "(87) and (88) need θ₁ > θ₂: if the two are equal they read 0 < 0. (89) needs θ > λ₀, and \
             its argument needs d to grow. The case μ² = γ needs this argument too, with λ₀ = 0.",
        ),
        evidence: Evidence::Statistical,
        method: "Both are enumerated at n = 8, 12 and 16, on graphs with d = n/2. They must meet the \
                 limits that state evolution predicts, allowing a bias of 1/n, and lie significantly \
                 below their bounds.",
        items: items![theory::contextual::matrix_mmse, theory::contextual::state_evolution],
        check: Some(above_the_threshold),
    },
];

fn the_slope_is_the_mmse(report: &mut Report) -> Result<()> {
    const STEP: f64 = 1e-4;
    for (n, square, mu) in [(2, 2.0, 3.0), (4, 0.5, 1.0), (8, 1.5, 2.0)] {
        let (mut slopes, mut errors) = (Vec::new(), Vec::new());
        for seed in 0..report.effort(2000, 50_000) {
            let at = |square: f64| Pairs::Gaussian.enumerate(n, square.sqrt(), mu, seed);
            let (here, beyond) = (at(square - STEP)?, at(square + STEP)?);
            let slope = (beyond.information - here.information) / (2.0 * STEP * n as f64);
            slopes.push(slope / information_slope(n as u64, &1.0) - here.mmse);
            let error = |(at, c): (usize, &f64)| (here.v[at / n] * here.v[at % n] - c).powi(2);
            let total: f64 = here.correlations.entries().iter().enumerate().map(error).sum();
            errors.push(total / (n * (n - 1)) as f64 - here.mmse);
        }
        let name = format!("n = {n}, θ² = {square}, μ = {mu}");
        report.mean(
            format_args!("{name}: the slope's MMSE less the posterior's"),
            &slopes,
            0.0,
            STEP,
        );
        report.mean(format_args!("{name}: the realised error less the MMSE"), &errors, 0.0, 0.0);
    }
    report.close(
        "the MMSE with no signal",
        Pairs::Gaussian.enumerate(6, 0.0, 0.0, 0)?.mmse,
        1.0,
        1e-15,
    );
    Ok(())
}

fn overlap_and_mmse_bound_each_other(report: &mut Report) -> Result<()> {
    let (n, degree) = (8, 4.0);
    let (mut errors, mut outside, mut positive) = (Vec::new(), Vec::new(), 0.0_f64);
    for (seed, (lambda, mu)) in
        (0..24).zip([(0.3, 0.2), (-1.0, 2.0), (1.9, 6.0)].into_iter().cycle())
    {
        let model = ContextualGraph::new(n, n / 2, degree, lambda, mu)?;
        let draw = sample::contextual(&model, seed)?;
        let posterior = ExactPosterior::new(&Instance::new(&model, &draw.graph, &draw.features)?)?;
        let found = Pairs::Graph(degree).enumerate(n, lambda, mu, seed)?;
        let eigen = DMatrix::from_row_slice(n, n, found.correlations.entries()).symmetric_eigen();
        let best = eigen.eigenvectors.column(eigen.eigenvalues.imax());
        let overlap =
            |v: &[f64]| best.iter().zip(v).map(|(x, v)| x * v).sum::<f64>() / (n as f64).sqrt();
        let (mean_square, q) =
            (posterior.mean(|v| overlap(v).powi(2)), 1.0 - (1.0 - 1.0 / n as f64) * found.mmse);
        errors.push(mean_square - eigen.eigenvalues.max() / n as f64);
        outside.push((q - mean_square).max(mean_square - q.sqrt()).max(0.0));
        if mean_square > 0.9 {
            positive = positive.max(posterior.mean(|v| f64::from(overlap(v) > 0.0)));
        }
    }
    report.worst("the mean squared overlap, against the top eigenvalue over n", errors, 1e-12);
    report.worst("its distance from the range Q to √Q", outside, 1e-12);
    let text = format_args!(
        "where it is above 0.9, the overlap is positive with chance {positive:.6} at most"
    );
    report.witness(text, (positive - 0.5).abs() < 1e-9);
    Ok(())
}

/// θ and μ, with snr = 0.485.
const WEAK: (f64, f64) = (0.6, 0.5);

/// The middle and the half-width of the range that holds I(θ) − I(0).
fn gain_range(pairs: Pairs, n: usize) -> Result<(f64, f64)> {
    let ((theta, mu), size) = (WEAK, n as f64);
    let (separate, strength) = match pairs {
        Pairs::Gaussian => (size * theta * theta / 4.0, theta),
        Pairs::Graph(d) => {
            let part = |rate: f64, shift: f64| (rate + shift) * (shift / rate).ln_1p();
            let divergence = |shift: f64| part(d, shift) + part(size - d, -shift);
            let both = divergence(theta * d.sqrt()) + divergence(-theta * d.sqrt());
            ((size - 1.0) * both / 4.0, theta / (1.0 - d / size).sqrt())
        }
    };
    let loss =
        log_moment(n as u64, &Contextual::new(strength, mu, GAMMA)?, FeaturePrior::Gaussian)?;
    Ok((separate - loss / 2.0, loss / 2.0))
}

/// The least and the greatest distance of (I(θ) − I(0))/n from θ²/4, at n = 10⁷.
fn distance_at_large_size(pairs: Pairs) -> Result<(f64, f64)> {
    let (middle, radius) = gain_range(pairs, 10_000_000)?;
    let distance = (middle / 1e7 - WEAK.0 * WEAK.0 / 4.0).abs();
    Ok((distance - radius / 1e7, distance + radius / 1e7))
}

fn below_the_threshold(report: &mut Report, pairs: Pairs) -> Result<()> {
    let ((theta, mu), sizes) = (WEAK, [4, 8, 16]);
    let trends = Trends::measure(sizes, report.effort(150, 2000), |n, seed| {
        let (with, without) =
            (pairs.enumerate(n, theta, mu, seed)?, pairs.enumerate(n, 0.0, mu, seed)?);
        Ok(vec![with.information - without.information, 1.0 - with.mmse])
    })?;
    for n in sizes {
        let (middle, radius) = gain_range(pairs, n)?;
        report.mean(format_args!("I(θ) − I(0) at n = {n}"), &trends.at(n, 0), middle, radius);
    }
    trends.decay(1).require(report, "1 − MMSE", 0.5);
    if let Pairs::Gaussian = pairs {
        report.below("n = 10⁷: the distance from θ²/4", &distance_at_large_size(pairs)?.1, &1e-7);
    }
    Ok(())
}

fn below_the_threshold_on_a_graph(report: &mut Report) -> Result<()> {
    below_the_threshold(report, Pairs::Graph(2.0))?;
    for d in [1.0, 10.0, 100.0] {
        let (least, most) = distance_at_large_size(Pairs::Graph(d))?;
        let term = WEAK.0.powi(4) / (24.0 * d);
        report.below(
            format_args!("n = 10⁷, d = {d}: the distance from θ²/4, and θ⁴/(12d)"),
            &most,
            &(2.0 * term),
        );
        report.witness(format_args!("n = 10⁷, d = {d}: it is at least {least:.2e}"), least > term);
    }
    Ok(())
}

fn above_the_threshold(report: &mut Report) -> Result<()> {
    let (thetas, mu, sizes) = ([2.0, 1.5], 1.0, [8, 12, 16]);
    let limit = |theta| state_evolution(&Contextual::new(theta, mu, GAMMA)?, &0.0);
    let (high, low) = (limit(thetas[0])?, limit(thetas[1])?);
    let bound = |[first, second]: [f64; 2]| (first * first - second * second) / 4.0;
    let rows = [
        ("the gain per node", high.mutual_information - low.mutual_information, bound(thetas)),
        ("the MMSE", 1.0 - low.q_v * low.q_v, 1.0),
    ];
    let measure = |on_graph: bool, thetas: [f64; 2], n: usize, seed| {
        // An edge has the variance (d/n)(1 − d/n), so θ is scaled by √(1 − d/n).
        let graph = (Pairs::Graph(n as f64 / 2.0), 0.5_f64.sqrt());
        let (pairs, scale) = if on_graph { graph } else { (Pairs::Gaussian, 1.0) };
        let at = |theta: f64| pairs.enumerate(n, theta * scale, mu, seed);
        let (high, low) = (at(thetas[0])?, at(thetas[1])?);
        Ok(vec![(high.information - low.information) / n as f64, low.mmse])
    };
    for (model, on_graph) in [("Gaussian", false), ("graph", true)] {
        let count = report.effort(80, 2000);
        let trends = Trends::measure(sizes, count, |n, seed| measure(on_graph, thetas, n, seed))?;
        for (n, (place, (name, limit, bound))) in
            sizes.into_iter().flat_map(|n| rows.iter().enumerate().map(move |row| (n, row)))
        {
            let (samples, name) = (trends.at(n, place), format!("{model}, n = {n}: {name}"));
            report.mean(&name, &samples, *limit, 1.0 / n as f64);
            let most = at_most(&samples);
            report
                .require(format_args!("{name} is at most {most:.3}, below {bound}"), most < *bound);
        }
    }
    let (gain, most) = (measure(false, [1.5; 2], 8, 0)?[0], bound([1.5; 2]));
    report.witness(format_args!("θ₁ = θ₂: the gain {gain} is not below {most}"), gain >= most);
    let critical = state_evolution(&Contextual::new(0.5, 1.5, 3.0)?, &0.0)?.q_v;
    report.note(format_args!(
        "at θ = λ₀, state evolution predicts the MMSE {}",
        1.0 - critical * critical
    ));
    Ok(())
}
