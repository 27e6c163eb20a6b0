//! The degree-balanced block model with a diagonal R, as in figure 1 of Reeves, Mayya and Volfovsky.

use super::grid::{Experiment, Point};
use super::plan::{Method, Plan};
use super::table::{Metric, Outcome};
use crate::kernel::{Score, bp};
use crate::model::{BlockModel, Graph, Posterior, Prior};
use crate::number::Matrix;
use crate::theory::block::{Minimum, minimise};
use crate::{Error, Result, sample};

pub(super) struct Block;

impl Experiment for Block {
    fn methods(&self) -> &'static [Method] {
        &[Method::Theory, Method::Bp]
    }

    fn metrics(&self) -> &'static [Metric] {
        &[Metric::Mse, Metric::PredictedMse, Metric::Overlap, Metric::Sweeps]
    }

    fn parameters(&self, plan: &Plan) -> Result<(Vec<String>, Vec<String>)> {
        if plan.weights.is_empty() {
            return Err(Error::Invalid("the plan needs weights, one for each group".into()));
        }
        let mut needed = vec!["nodes".to_owned(), "degree".to_owned()];
        let groups = Prior::new(&plan.weights)?.groups();
        match plan.has("lambda") || plan.implies("lambda") {
            true => needed.push("lambda".into()),
            false => needed.extend((1..groups).map(|place| format!("lambda{place}"))),
        }
        Ok((needed, Vec::new()))
    }

    fn check(&self, plan: &Plan, point: &Point) -> Result<()> {
        if plan.methods.contains(&Method::Bp) {
            Graph::check_nodes(point.value("nodes") as usize)?;
        }
        model(plan, point).map(drop)
    }

    fn bytes(&self, plan: &Plan, point: &Point, method: Method) -> f64 {
        let messages = point.value("nodes") * (point.value("degree") + 4.0);
        if method.is_prediction() { 0.0 } else { messages * (24 + 8 * plan.weights.len()) as f64 }
    }

    fn measure(&self, plan: &Plan, point: &Point, method: Method, seed: u64) -> Result<Outcome> {
        if method == Method::Bp {
            return propagate(plan, point, seed);
        }
        Ok(Outcome::new(true, [(Metric::Mse, minimum(plan, point)?.global().mmse.trace())]))
    }
}

/// The matrix R.
pub(super) fn signal(plan: &Plan, point: &Point) -> Matrix<f64> {
    let at = |place| point.get("lambda").unwrap_or_else(|| point.value(&format!("lambda{place}")));
    Matrix::diagonal(&(1..plan.weights.len()).map(at).collect::<Vec<_>>())
}

/// The minimum of the potential, with no side information.
pub(super) fn minimum(plan: &Plan, point: &Point) -> Result<Minimum> {
    let r = signal(plan, point);
    minimise(&Prior::new(&plan.weights)?, &r, &Matrix::scalar(r.rows(), &0.0))
}

fn model(plan: &Plan, point: &Point) -> Result<BlockModel> {
    let (prior, r) = (Prior::new(&plan.weights)?, signal(plan, point));
    BlockModel::degree_balanced(point.value("nodes") as usize, point.value("degree"), prior, &r)
}

fn propagate(plan: &Plan, point: &Point, seed: u64) -> Result<Outcome> {
    let model = model(plan, point)?;
    let (labels, graph) = sample::block(&model, point.value("nodes") as usize, seed)?;
    let options = bp::Options {
        tolerance: plan.tolerance,
        max_sweeps: plan.max_sweeps,
        restarts: plan.restarts,
        selection: bp::Selection::PredictedError,
        seed,
        ..bp::Options::default()
    };
    let solution = bp::solve(&bp::Layout::new(&graph)?, Posterior::new(&model), &options)?;
    let values = [
        (Metric::Mse, squared_error(model.prior(), &labels, &solution.marginals)?),
        (Metric::PredictedMse, solution.mmse.trace()),
        (Metric::Overlap, Score::new(&labels, &solution.labels())?.overlap),
        (Metric::Sweeps, solution.sweeps as f64),
    ];
    Ok(Outcome::new(solution.converged, values))
}

/// The mean of |X − E X|² over the nodes, for whitened labels X, under the best relabelling.
///
/// Since μ_a · μ_b = [a = b]/p_a − 1, a node of label x adds Σ_b ([x = b] − ψ_b)²/p_b. That is a sum
/// over the matched pairs of groups, so the best relabelling solves an assignment problem.
fn squared_error(prior: &Prior, labels: &[u32], marginals: &Matrix<f64>) -> Result<f64> {
    let (k, p) = (prior.groups(), prior.probabilities());
    // Σ ([x = b] − ψ_a)² = size_b − 2 hits_ab + squares_a
    let (mut sizes, mut squares, mut hits) = (vec![0.0; k], vec![0.0; k], vec![0.0; k * k]);
    for (node, b) in labels.iter().map(|&label| label as usize).enumerate() {
        sizes[b] += 1.0;
        for (a, psi) in marginals.row(node).iter().enumerate() {
            squares[a] += psi * psi;
            hits[a * k + b] += psi;
        }
    }
    let costs =
        Matrix::from_fn(k, k, |a, b| (sizes[b] - 2.0 * hits[a * k + b] + squares[a]) / p[b]);
    let (from, to) = lsap::solve(k, k, &costs.entries().to_vec(), false)
        .map_err(|reason| Error::Invalid(format!("the groups cannot be matched: {reason}")))?;
    let total: f64 = from.into_iter().zip(to).map(|pair| costs[pair]).sum();
    Ok(total.max(0.0) / labels.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_the_least_distance_between_whitened_labels() {
        let prior = Prior::new(&[0.6, 0.3, 0.1]).unwrap();
        let rows = [[0.1, 0.7, 0.2], [0.3, 0.6, 0.1], [0.1, 0.1, 0.8], [0.5, 0.2, 0.3]];
        let (labels, mu) = ([0, 0, 1, 2], prior.whitened());
        let distance = |order: [usize; 3]| {
            let gap = |node: usize, axis: usize| {
                let mean: f64 = (0..3).map(|a| rows[node][a] * mu[(order[a], axis)]).sum();
                mu[(labels[node] as usize, axis)] - mean
            };
            (0..4).map(|node| gap(node, 0).powi(2) + gap(node, 1).powi(2)).sum::<f64>() / 4.0
        };
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let least = orders.map(distance).into_iter().fold(f64::INFINITY, f64::min);
        let error = squared_error(&prior, &labels, &Matrix::from_rows(rows).unwrap()).unwrap();
        assert!((error - least).abs() < 1e-14 && least < distance(orders[0]) - 1.0);
    }
}
