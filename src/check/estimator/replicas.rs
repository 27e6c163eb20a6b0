//! Labellings that the data cannot tell from the true one.
//!
//! The true labels are an exact draw from the posterior. Gibbs sweeps run backwards from them to a
//! hub, and forwards from the hub to each replica. Given the data and the hub, the truth and the
//! replicas are then independent and alike, however slowly the sweeps mix.

use rand::RngExt;
use rayon::prelude::*;

use super::{Model, hidden};
use crate::kernel::lanczos::dot;
use crate::model::{Entries, Features, spin};
use crate::number::Matrix;
use crate::sample::{Draw, Stream};

/// The replicas of one instance.
pub(super) const REPLICAS: usize = 15;
/// The sweeps between the hub and each labelling. More would show more leaks, and cost more time.
const SWEEPS: usize = 16;

/// The replicas of the labels of `instance`. They keep the revealed labels.
pub(super) fn draw(model: &Model, instance: &Draw) -> Vec<Vec<u32>> {
    let gibbs = Gibbs::new(model, instance);
    let hidden = Vec::from_iter(hidden(instance));
    let hub = gibbs.run(&instance.labels, hidden.iter().copied().rev(), 0);
    (1..=REPLICAS)
        .into_par_iter()
        .map(|chain| gibbs.run(&hub, hidden.iter().copied(), chain))
        .collect()
}

/// The posterior of one instance, as the law of each label given all others.
struct Gibbs<'a> {
    seed: u64,
    neighbours: Vec<Vec<u32>>,
    ln_prior: Vec<f64>,
    /// The logarithms of the chances of an edge, and of no edge, between two groups.
    ln_chances: [Matrix<f64>; 2],
    /// The rows of B, their length p, and J. With u integrated out, the features give the labels v
    /// the weight exp(J |Bv|²/2), where J = pμ/(n (1 + μ)).
    features: Option<(&'a [f64], usize, f64)>,
}

impl<'a> Gibbs<'a> {
    fn new(model: &Model, instance: &'a Draw) -> Self {
        let mut neighbours = vec![Vec::new(); model.nodes];
        for &[i, j] in instance.graph.edges() {
            neighbours[i as usize].push(j);
            neighbours[j as usize].push(i);
        }
        let chances = model.block.affinity().map(|rate| (rate / model.nodes as f64).min(1.0));
        let features = match (instance.features.as_ref().map(Features::entries), model.contextual) {
            (Some(Entries::F64(rows)), Some(model)) => Some((
                &rows[..],
                model.dimension(),
                model.mu() / (1.0 + model.mu()) / model.gamma(),
            )),
            (None, None) => None,
            _ => unreachable!("the contextual model is sampled in double precision"),
        };
        Self {
            seed: instance.seed,
            neighbours,
            ln_prior: model.block.prior().probabilities().iter().map(|p| p.ln()).collect(),
            ln_chances: [chances.map(|q| q.ln()), chances.map(|q| (-q).ln_1p())],
            features,
        }
    }

    /// The labels after [`SWEEPS`] passes over the nodes in this `order`.
    fn run(
        &self,
        from: &[u32],
        order: impl Iterator<Item = usize> + Clone,
        chain: usize,
    ) -> Vec<u32> {
        let mut generator = Stream::Simulation.generator(self.seed, chain as u64);
        let (mut labels, groups) = (from.to_vec(), self.ln_prior.len());
        let (rows, p, coupling) = self.features.unwrap_or_default();
        let row = |node: usize| &rows[node * p..][..p];
        let add = |sum: &mut [f64], factor: f64, node: usize| {
            sum.iter_mut().zip(row(node)).for_each(|(sum, x)| *sum += factor * x);
        };
        let squares: Vec<f64> = (0..labels.len()).map(|node| dot(row(node), row(node))).collect();
        let (mut sizes, mut signal) = (vec![0.0; groups], vec![0.0; p]);
        for (node, &group) in labels.iter().enumerate() {
            sizes[group as usize] += 1.0;
            add(&mut signal, spin(group), node);
        }

        let (mut edges, mut weights) = (vec![0.0; groups], vec![0.0; groups]);
        // A pair that cannot occur, and does not, has the weight 1.
        let power = |count: f64, ln: f64| if count > 0.0 { count * ln } else { 0.0 };
        for node in (0..SWEEPS).flat_map(|_| order.clone()) {
            let old = labels[node];
            sizes[old as usize] -= 1.0;
            edges.fill(0.0);
            self.neighbours[node].iter().for_each(|&j| edges[labels[j as usize] as usize] += 1.0);
            let field = coupling * (dot(row(node), &signal) - spin(old) * squares[node]);
            for (a, weight) in weights.iter_mut().enumerate() {
                let [edge, gap] = self.ln_chances.each_ref().map(|chances| chances.row(a));
                let with = |b: usize| power(edges[b], edge[b]) + power(sizes[b] - edges[b], gap[b]);
                *weight =
                    self.ln_prior[a] + field * spin(a as u32) + (0..groups).map(with).sum::<f64>();
            }
            let top = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let mut total = 0.0;
            for weight in &mut weights {
                total += (*weight - top).exp();
                *weight = total;
            }
            let chosen = generator.random::<f64>() * total;
            let new = weights[..groups - 1].partition_point(|&below| below <= chosen) as u32;
            labels[node] = new;
            sizes[new as usize] += 1.0;
            if new != old {
                add(&mut signal, spin(new) - spin(old), node);
            }
        }
        labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Family;
    use crate::check::estimator::{self, Options};
    use crate::model::Parameters;

    /// Whether some statistics have the same mean on the truth as on a replica, if the instances come
    /// from one model and the sweeps assume another.
    fn alike(family: Family, actual: &Parameters, assumed: &Parameters) -> bool {
        let [actual, assumed] = [actual.clone(), assumed.clone()].map(|parameters| Options {
            family,
            parameters,
            revealed: 0.1,
            ..Options::default()
        });
        let assumed = Model::new(&assumed).unwrap();
        let (mut changes, mut moved) = ([const { Vec::new() }; 4], 0);
        for seed in 0..1500 {
            let instance = estimator::draw(&actual, seed).unwrap();
            let statistics = |labels: &[u32]| {
                let edges = instance.graph.edges().iter();
                let inside = edges.filter(|&&[i, j]| labels[i as usize] == labels[j as usize]);
                let first = labels.iter().filter(|&&group| group == 0).count() as f64;
                let signal = instance.features.as_ref().map_or(0.0, |b| {
                    let entry = |q| (0..b.nodes()).map(move |i| b.get(i, q) * spin(labels[i]));
                    (0..b.dimension()).map(|q| entry(q).sum::<f64>().powi(2)).sum()
                });
                [inside.count() as f64, first, (first - 5.0).powi(2), signal]
            };
            let replica = &draw(&assumed, &instance)[0];
            moved += usize::from(*replica != instance.labels);
            let pairs = statistics(replica).into_iter().zip(statistics(&instance.labels));
            changes.iter_mut().zip(pairs).for_each(|(list, (x, y))| list.push(x - y));
        }
        assert!(moved > 750, "{moved}");
        let mut means = changes.iter().map(|list| crate::number::mean_and_error(list));
        means.all(|(mean, error)| mean.abs() <= 4.0 * error)
    }

    #[test]
    fn replicas_of_the_block_model_are_like_the_truth_with_certain_and_forbidden_edges() {
        let affinity = Parameters::parse_matrix("5,2,0;2,4,3;0,3,10").ok();
        let (nodes, weights) = (Some(10), Some(vec![5.0, 3.0, 2.0]));
        let model = Parameters { nodes, weights, affinity, ..Default::default() };
        assert!(alike(Family::Block, &model, &model));
        let wrong = Parameters { weights: Some(vec![4.0, 4.0, 2.0]), ..model.clone() };
        assert!(!alike(Family::Block, &model, &wrong));
    }

    #[test]
    fn replicas_of_the_contextual_model_are_like_the_truth() {
        let [degree, lambda, mu] = [4.0, -0.6, 2.0].map(Some);
        let (nodes, dimension) = (Some(10), Some(6));
        let model = Parameters { nodes, dimension, degree, lambda, mu, ..Default::default() };
        assert!(alike(Family::Contextual, &model, &model));
        assert!(!alike(Family::Contextual, &model, &Parameters { mu: Some(1.2), ..model.clone() }));
    }
}
