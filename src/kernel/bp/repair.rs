//! Ways out of the fixed points that find the communities but give them the wrong labels.
//!
//! From a random start, a label may settle on a community of another size or density than its own,
//! or on two communities while two other labels share one. Both show as statistics that a sample of
//! the model would not have, or as sweeps that never settle, and both are mended by a new start near
//! the old one.

use super::measure::Statistics;
use super::state::{Progress, State};
use crate::model::BlockModel;
use crate::number::Matrix;

/// The number of standard deviations by which a count of nodes or edges may differ from its expectation.
const MISFIT: f64 = 4.0;
/// A residual above this shows that labels are still changing wholesale.
pub(super) const RESTLESS: f64 = 0.3;
/// The number of sweeps after which a restless start is given up.
const LONG: usize = 60;
/// The gain in log-likelihood that is worth a change of labels.
const LEAST_GAIN: f64 = 8.0;

/// A change of the marginals.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Repair {
    /// Label a takes over the nodes of the label at index a.
    Relabel(Vec<usize>),
    /// The nodes of these labels are shared out among them afresh.
    Pool(Vec<usize>),
}

impl Repair {
    /// The repair that the state calls for, if any, given the `progress` since its last start.
    ///
    /// Only a run that is stuck loses what it has found. It gives the number of its `attempt`, so
    /// that a repair which has failed is followed by one of another kind.
    pub fn diagnose(state: &State, progress: Progress, attempt: Option<usize>) -> Option<Self> {
        let (model, k) = (&state.setting.model, state.setting.groups());
        let afresh = Self::Pool((0..k).collect());
        if progress.breaks_constraints {
            return Some(afresh);
        }
        // Only the non-edges tie the groups to the sizes and densities of the model.
        if !state.setting.non_edges {
            return None;
        }
        let lost = progress.residual > RESTLESS && progress.sweeps >= LONG;
        if is_exchangeable(model) {
            let pool = attempt.and_then(|_| wrong_sizes(model, &state.weighted_sum(None)));
            return pool.map(Self::Pool).or(attempt.filter(|_| lost).and(Some(afresh)));
        }
        let found = state.statistics();
        better_labels(model, &found).map(Self::Relabel).or_else(|| {
            let attempt = attempt?;
            let pool = wrong_sizes(model, &found.sizes).map(Self::Pool);
            let ([a, b], implausible) = worst_density(model, &found);
            let exchange = (implausible || lost).then(|| Self::exchange(k, a, b));
            match attempt % 3 {
                0 => exchange.or(pool),
                1 => pool.or(exchange),
                _ => pool.or(exchange).and(Some(afresh)),
            }
        })
    }

    /// The exchange of two among k labels.
    pub fn exchange(k: usize, a: usize, b: usize) -> Self {
        let mut sources: Vec<usize> = (0..k).collect();
        sources.swap(a, b);
        Self::Relabel(sources)
    }

    /// Changes the beliefs of the state. The messages are left to be started from them.
    pub fn apply(&self, state: &mut State) {
        let prior = state.setting.model.prior().probabilities().to_vec();
        let mut old = prior.clone();
        for belief in state.beliefs_mut() {
            old.copy_from_slice(belief);
            match self {
                Self::Relabel(sources) => {
                    belief.iter_mut().zip(sources).for_each(|(psi, &source)| *psi = old[source]);
                }
                Self::Pool(labels) => {
                    let total = |x: &[f64]| labels.iter().map(|&a| x[a]).sum::<f64>();
                    let scale = total(&old) / total(&prior);
                    labels.iter().for_each(|&a| belief[a] = scale * prior[a]);
                }
            }
        }
    }
}

/// Whether the model is the same under every change of labels.
pub(super) fn is_exchangeable(model: &BlockModel) -> bool {
    let (p, c) = (model.prior().probabilities(), model.affinity());
    let same = |x: f64, y: f64| (x - y).abs() <= 1e-9 * y;
    let usual = |a: usize, b: usize| same(c[(a, b)], c[(0, usize::from(a != b))]);
    (0..p.len()).all(|a| same(p[a], p[0]) && (0..=a).all(|b| usual(a, b)))
}

/// The labels whose groups have implausible sizes, with the fullest and the emptiest among them.
fn wrong_sizes(model: &BlockModel, sizes: &[f64]) -> Option<Vec<usize>> {
    let n: f64 = sizes.iter().sum();
    let score = |(size, p): (&f64, &f64)| (size - n * p) / (n * p * (1.0 - p) + 1.0).sqrt();
    let scores: Vec<f64> = sizes.iter().zip(model.prior().probabilities()).map(score).collect();
    let high = scores.iter().copied().fold(f64::MIN, f64::max);
    let low = scores.iter().copied().fold(f64::MAX, f64::min);
    let misfit = |&a: &usize| scores[a] >= high.min(MISFIT) || scores[a] <= low.max(-MISFIT);
    (high.max(-low) > MISFIT).then(|| (0..sizes.len()).filter(misfit).collect())
}

/// The two labels with the least plausible number of edges between them, and whether any number of
/// edges, within a group or between two, is implausible.
fn worst_density(model: &BlockModel, found: &Statistics) -> ([usize; 2], bool) {
    let (k, weights) = (model.groups(), &found.weights);
    let rates = Matrix::from_fn(k, k, |a, b| weights[a] * weights[b] * model.affinity()[(a, b)]);
    let total = |counts: &Matrix<f64>| counts.entries().iter().sum::<f64>();
    // No change of labels would mend a wrong number of edges in all.
    let scale = total(&found.edge_counts) / total(&rates);
    // The square root of a Poisson count has a deviation of about one half.
    let score = |&[a, b]: &[usize; 2]| {
        let root = |ends: f64| (if a == b { ends / 2.0 } else { ends } + 0.375).sqrt();
        2.0 * (root(found.edge_counts[(a, b)]) - root(scale * rates[(a, b)])).abs()
    };
    let pairs = || (0..k).flat_map(|a| (0..=a).map(move |b| [a, b]));
    let limit = (MISFIT * MISFIT + 2.0 * (k as f64).ln()).sqrt();
    let worst = pairs().filter(|[a, b]| a != b).max_by(|x, y| score(x).total_cmp(&score(y)));
    (worst.unwrap_or_default(), pairs().any(|pair| score(&pair) > limit))
}

/// A matching of labels to the groups found that makes their statistics likelier, by exchanges.
fn better_labels(model: &BlockModel, found: &Statistics) -> Option<Vec<usize>> {
    let (p, c, k) = (model.prior().probabilities(), model.affinity(), model.groups());
    let n: f64 = found.sizes.iter().sum();
    let log_c = c.map(|c| c.max(f64::MIN_POSITIVE).ln());
    // The terms of the expected log-likelihood that involve the label a or the label b.
    let terms = |group: &[usize], a: usize, b: usize| {
        let pair = |x: usize, y: usize| {
            let pairs = found.weights[group[x]] * found.weights[group[y]];
            let term =
                found.edge_counts[(group[x], group[y])] * log_c[(x, y)] - pairs * c[(x, y)] / n;
            if y == a || y == b { term / 2.0 } else { term }
        };
        let label =
            |x| found.sizes[group[x]] * f64::ln(p[x]) + (0..k).map(|y| pair(x, y)).sum::<f64>();
        label(a) + label(b)
    };
    let mut group: Vec<usize> = (0..k).collect();
    for _ in 0..k {
        let before = group.clone();
        for (a, b) in (0..k).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let kept = terms(&group, a, b);
            group.swap(a, b);
            if terms(&group, a, b) < kept + LEAST_GAIN {
                group.swap(a, b);
            }
        }
        if group == before {
            break;
        }
    }
    (!group.is_sorted()).then_some(group)
}
