//! What the kernel's marginals achieve on sampled graphs.

use super::{draw, measured_mmse, observe, reveal};
use crate::Result;
use crate::claims::Report;
use crate::claims::block::small::symmetrised;
use crate::claims::statistics::{mean_and_error, student_limit};
use crate::error::ensure;
use crate::kernel::bp::{Layout, Options, Solution, solve};
use crate::model::{BlockModel, Evidence, Graph, Posterior, Prior};
use crate::number::Matrix;
use crate::sample;
use crate::theory::block::channel;

/// A converged solution, to a tolerance far below the noise of a simulation.
pub(super) fn infer(graph: &Graph, model: &BlockModel, evidence: &Evidence) -> Result<Solution> {
    let posterior = Posterior { evidence: Some(evidence), ..Posterior::new(model) };
    let options = Options { tolerance: 1e-3, ..Options::default() };
    let solution = solve(&Layout::new(graph)?, posterior, &options)?;
    ensure(solution.converged, "the residual", "reach 1e-3", solution.residual)?;
    Ok(solution)
}

/// S + Δ, where Δ solves (12) and is reached by iteration from `start`.
pub(super) fn effective_signal(
    prior: &Prior,
    r: &Matrix<f64>,
    s: &Matrix<f64>,
    start: f64,
) -> Result<Matrix<f64>> {
    let identity = Matrix::scalar(r.rows(), &1.0);
    (0..60).try_fold(s + &identity.scaled(&start), |signal, _| {
        let delta = &(r * &(&identity - &channel(prior, &signal)?.mmse)) * r;
        Ok(s + &symmetrised(&delta))
    })
}

const RANGES: usize = 5;

/// The mean of 1{x_i = a} − ψ_a in each range of ψ, over the hidden nodes.
fn miscalibration(marginals: &Matrix<f64>, labels: &[u32], hidden: &[usize]) -> [f64; RANGES] {
    let mut sums = [(0.0, 0.0); RANGES];
    for &node in hidden {
        for (a, psi) in (0..).zip(marginals.row(node)) {
            let (gap, count) = &mut sums[((psi * RANGES as f64) as usize).min(RANGES - 1)];
            *gap += f64::from(labels[node] == a) - psi;
            *count += 1.0;
        }
    }
    sums.map(|(gap, count)| gap / count)
}

pub(super) fn calibration(report: &mut Report) -> Result<()> {
    let (n, prior) = (report.effort(10_000, 100_000), Prior::new(&[0.5, 0.3, 0.2])?);
    let r = Matrix::from_rows([[1.0, 0.1], [0.1, 0.8]])?;
    let model = |gain| BlockModel::degree_balanced(n, 6.0, prior.clone(), &r.scaled(&gain));
    let (truth, overstated) = (model(1.0)?, model(1.2)?);
    let (mut gaps, mut overconfidence) = (Vec::new(), Vec::new());
    for seed in 0..24 {
        let (labels, graph) = draw(&truth, n, seed)?;
        let mut evidence = Evidence::none(n, 3);
        let hidden = reveal(&mut evidence, &labels, 0.1, seed)?;
        let gap = |model| -> Result<_> {
            Ok(miscalibration(&infer(&graph, model, &evidence)?.marginals, &labels, &hidden))
        };
        gaps.push(gap(&truth)?);
        if seed < 12 {
            overconfidence.push(-gap(&overstated)?[RANGES - 1]);
        }
    }
    for range in 0..RANGES {
        let samples: Vec<f64> = gaps.iter().map(|gaps| gaps[range]).collect();
        report.mean(format_args!("ψ from {range}/5 to {}/5", range + 1), &samples, 0.0, 0.002);
    }
    let (excess, error) = mean_and_error(&overconfidence);
    let chance = student_limit(overconfidence.len()) * error + 0.002;
    report.below(
        "chance, and the overconfidence above 4/5 when R is 20% too large",
        &chance,
        &excess,
    );
    Ok(())
}

/// The share of labels that the Gaussian channel at `s` gets right, to about 0.001.
fn channel_accuracy(prior: &Prior, s: &Matrix<f64>) -> Result<f64> {
    let (p, draws) = (prior.probabilities(), 200_000);
    let labels = sample::labels(p, draws, 0)?;
    let evidence = observe(prior, s, &labels, 0)?;
    let right = |&(node, &label): &(usize, &u32)| {
        let score = |a: usize| p[a].ln() + evidence.log_likelihoods()[(node, a)];
        (0..p.len()).all(|a| score(a) <= score(label as usize))
    };
    Ok(labels.iter().enumerate().filter(right).count() as f64 / draws as f64)
}

pub(super) fn large_degree(report: &mut Report) -> Result<()> {
    let (n, degree) = report.effort((20_000, 64.0), (100_000, 144.0));
    let prior = Prior::new(&[0.4, 0.35, 0.25])?;
    let r = Matrix::from_rows([[1.3, 0.2], [0.2, 0.9]])?;
    let s = Matrix::from_rows([[0.1, 0.0], [0.0, 0.3]])?;
    let figures = |measured: &Matrix<f64>, predicted: &Matrix<f64>, accuracy: f64| {
        let upper = |m: &Matrix<f64>| [m[(0, 0)], m[(0, 1)], m[(1, 1)]];
        [&upper(measured)[..], &upper(predicted), &[accuracy]].concat()
    };
    let simulate = |degree, seed| -> Result<Vec<f64>> {
        let model = BlockModel::degree_balanced(n, degree, prior.clone(), &r)?;
        let (labels, graph) = draw(&model, n, seed)?;
        let solution = infer(&graph, &model, &observe(&prior, &s, &labels, seed)?)?;
        let right = solution.labels().iter().zip(&labels).filter(|(x, y)| x == y).count();
        let measured = measured_mmse(&solution.marginals, &labels, &prior);
        Ok(figures(&measured, &solution.mmse, right as f64 / n as f64))
    };
    let pair = |seed| Ok([simulate(degree / 4.0, seed)?, simulate(degree, seed)?]);
    let pairs = (0..16).map(pair).collect::<Result<Vec<_>>>()?;

    let signal = effective_signal(&prior, &r, &s, 0.0)?;
    let mmse = channel(&prior, &signal)?.mmse;
    let theory = figures(&mmse, &mmse, channel_accuracy(&prior, &signal)?);
    let entries = |kind| ["11", "12", "22"].map(|entry| format!("{kind} MMSE, entry {entry}"));
    let names = [&entries("measured")[..], &entries("predicted"), &["accuracy".into()]].concat();
    for (index, (name, expected)) in names.iter().zip(theory).enumerate() {
        let limit = |[sparse, dense]: &[Vec<f64>; 2]| 2.0 * dense[index] - sparse[index];
        report.mean(name, &pairs.iter().map(limit).collect::<Vec<_>>(), expected, 0.01);
    }
    Ok(())
}
