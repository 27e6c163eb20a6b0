//! Learning the block model's parameters, by expectation-maximisation from a spectral start.
//!
//! The E step is one sweep of belief propagation, as in Decelle, Krzakala, Moore and Zdeborová
//! (2011). The result is a local maximum of the Bethe approximation to the likelihood.

mod choice;
mod cluster;
mod spectrum;

pub(crate) use choice::Shape;
pub use spectrum::{MAX_ESTIMATED_GROUPS, Spectrum};

use super::Score;
use super::bp::{self, Layout, Options, Solution, State, Statistics};
use crate::Result;
use crate::error::ensure;
use crate::model::{BlockModel, Evidence, Graph, Posterior, Prior};
use crate::number::Matrix;
use crate::sample::Stream;

/// Added to every expected count, so that no group vanishes and no edge becomes impossible.
const PSEUDOCOUNT: f64 = 0.01;
/// Learning ends once a step moves no expected count by more than this share of its deviation.
const SETTLED: f64 = 0.01;
/// What each step adds to that share. A model that drifts for long is on a ridge of the likelihood,
/// where the data prefer no point to another.
const IMPATIENCE: f64 = 0.001;
/// The weight of each other group in a node's first marginal, in all, against 1 for its own.
const DOUBT: f64 = 0.25;
/// The steps in which a graph whose spectrum shows no groups has to show some after all.
const PROBATION: usize = 60;

/// What is known about a block model. The rest is learned.
///
/// ```
/// use sbm_limits::kernel::bp::{Layout, Options};
/// use sbm_limits::kernel::learn::{Learning, Spectrum};
///
/// let labels = sbm_limits::sample::labels(&[1.0; 3], 3000, 1)?;
/// let graph = sbm_limits::sample::graph(&labels, |a, b| if a == b { 0.0 } else { 0.006 }, 1)?;
/// let spectrum = Spectrum::new(&graph, None, 0)?;
/// assert_eq!(spectrum.groups(), 3);
/// let fit = Learning::new(3).fit(&Layout::new(&graph)?, &spectrum, &Options::default())?;
/// assert!(fit.solution.converged && (fit.model.affinity()[(0, 1)] - 18.0).abs() < 1.0);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Learning<'a> {
    /// The number of groups.
    pub groups: usize,
    /// The distribution of the labels.
    pub prior: Option<&'a Prior>,
    /// The average degree, to which a learned affinity is scaled.
    pub degree: Option<f64>,
    /// Revealed labels and side information.
    pub evidence: Option<&'a Evidence>,
    /// Whether the model is degree-corrected: see [`Posterior`].
    pub degree_corrected: bool,
}

/// A learned model, and the marginals under it.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The model.
    pub model: BlockModel,
    /// The marginals. They count as converged only if the model has settled too.
    pub solution: Solution,
    /// Whether any groups were found. If not, all entries of the affinity are equal.
    pub structured: bool,
}

impl Learning<'_> {
    /// Nothing is known but the number of groups, and degrees are corrected for.
    pub fn new(groups: usize) -> Self {
        Self { groups, prior: None, degree: None, evidence: None, degree_corrected: true }
    }

    /// Learns the affinity, and the prior unless it is known. Each restart clusters the `spectrum`
    /// anew, and the one that converges to the lowest free energy is kept.
    pub fn fit(&self, layout: &Layout, spectrum: &Spectrum, options: &Options) -> Result<Fit> {
        ensure(options.restarts > 0, "restarts", "be at least 1", options.restarts)?;
        let (graph, k) = (layout.graph(), self.groups);
        let uniform = Prior::uniform(k)?;
        let prior = self.prior.unwrap_or(&uniform);
        ensure(prior.groups() == k, "groups", "match the prior", k)?;
        let degree = self.degree.unwrap_or(graph.mean_degree());
        let flat = BlockModel::new(prior.clone(), Matrix::from_fn(k, k, |_, _| degree))?;
        let mut state = State::new(layout, self.posterior(&flat), options)?;
        // The spectrum is blind to groups that differ only in their degrees.
        let blank = spectrum.possible_groups() == 1;
        let by_degree = blank && !self.degree_corrected && choice::is_uneven(graph);
        let doubtful = blank && !by_degree && self.evidence.is_none();
        let steps = if doubtful { PROBATION.min(options.max_sweeps) } else { options.max_sweeps };

        let mut best: Option<Fit> = None;
        for run in 1..=options.restarts as u64 {
            let mut random = Stream::Start.generator(options.seed, run);
            let labels = self.aligned(if by_degree {
                cluster::by_degree(graph, k)
            } else {
                cluster::cluster(&spectrum.vectors[..k.min(spectrum.vectors.len())], k, &mut random)
            })?;
            let doubt = DOUBT / (k - 1) as f64;
            let weight = |node: usize, a| if labels[node] as usize == a { 1.0 } else { doubt };
            let first = self.maximise(graph, &self.count(graph, &labels))?;
            state.set_model(&first)?;
            state.start_from(&Matrix::from_fn(graph.nodes(), k, weight))?;
            let options = Options { max_sweeps: steps, ..*options };
            let fit = alternate(&mut state, first, &options, |sums| self.maximise(graph, sums))?;
            let rank = |fit: &Fit| (!fit.solution.converged, fit.solution.free_energy);
            best = best.filter(|best| rank(best) <= rank(&fit)).or(Some(fit));
        }
        // Each learned parameter gains about half a nat by chance alone.
        let chance = (k * (k + 1) / 2) as f64 / 2.0 / graph.nodes() as f64;
        let null = single_group_free_energy(graph, degree, self.degree_corrected);
        let clear = spectrum.groups() > 1 || self.evidence.is_some();
        let convincing = |fit: &Fit| match fit.solution.converged {
            true => clear || fit.solution.free_energy < null - chance,
            false => !doubtful,
        };
        if let Some(fit) = best.filter(convincing) {
            return Ok(fit);
        }
        let solution =
            bp::solve(layout, self.posterior(&flat), &Options { restarts: 1, ..*options })?;
        Ok(Fit { model: flat, solution, structured: false })
    }

    fn posterior<'a>(&'a self, model: &'a BlockModel) -> Posterior<'a> {
        let (evidence, degree_corrected) = (self.evidence, self.degree_corrected);
        Posterior { evidence, degree_corrected, ..Posterior::new(model) }
    }

    /// Renames the groups of `labels` to agree with the evidence, or else in order of size with the
    /// prior. With neither, the largest comes first.
    fn aligned(&self, labels: Vec<u32>) -> Result<Vec<u32>> {
        let k = self.groups;
        let descending = |values: &[f64]| {
            let mut order: Vec<u32> = (0..k as u32).collect();
            order.sort_by(|&a, &b| values[b as usize].total_cmp(&values[a as usize]));
            order
        };
        let mut sizes = vec![0.0; k];
        labels.iter().for_each(|&a| sizes[a as usize] += 1.0);
        let wanted = descending(self.prior.map_or(&vec![0.0; k], Prior::probabilities));
        // One vote for each pair of that order, and many for each node that has evidence.
        let (mut from, mut to) = (descending(&sizes), wanted);
        if let Some(table) = self.evidence.map(Evidence::log_likelihoods) {
            for (node, &label) in labels.iter().enumerate() {
                let row = table.row(node);
                if row.iter().any(|&entry| entry != row[0]) {
                    from.extend([label; 3]);
                    to.extend([descending(row)[0]; 3]);
                }
            }
        }
        let matching = Score::new(&to, &from)?.matching;
        Ok(labels.into_iter().map(|a| matching[a as usize].unwrap_or(a)).collect())
    }

    /// The statistics of labels that are taken to be certain.
    fn count(&self, graph: &Graph, labels: &[u32]) -> Statistics {
        let k = self.groups;
        let (mut sizes, mut edge_counts) = (vec![0.0; k], Matrix::from_fn(k, k, |_, _| 0.0));
        labels.iter().for_each(|&a| sizes[a as usize] += 1.0);
        for edge in graph.edges() {
            let [a, b] = edge.map(|node| labels[node as usize] as usize);
            edge_counts[(a, b)] += 1.0;
            edge_counts[(b, a)] += 1.0;
        }
        let volume = |a| edge_counts.row(a).iter().sum::<f64>() / graph.mean_degree();
        let corrected = self.degree_corrected && !graph.edges().is_empty();
        let weights = if corrected { (0..k).map(volume).collect() } else { sizes.clone() };
        Statistics { sizes, weights, edge_counts }
    }

    /// The M step.
    fn maximise(&self, graph: &Graph, sums: &Statistics) -> Result<BlockModel> {
        let prior = self.prior.map_or_else(|| learned_prior(sums), |prior| Ok(prior.clone()))?;
        let (n, degree) = (graph.nodes() as f64, graph.mean_degree());
        let affinity = Matrix::from_fn(self.groups, self.groups, |a, b| {
            let by_chance = sums.weights[a] * sums.weights[b] * degree / n;
            let ratio = (sums.edge_counts[(a, b)] + PSEUDOCOUNT) / (by_chance + PSEUDOCOUNT);
            self.degree.unwrap_or(degree) * ratio
        });
        BlockModel::new(prior, affinity)
    }
}

/// Learns the prior alone, starting from that of `posterior`, whose affinity is kept.
pub fn fit_prior(layout: &Layout, posterior: Posterior, options: &Options) -> Result<Fit> {
    let mut state = State::new(layout, posterior, options)?;
    // The first marginals say nothing about the sizes until the groups have formed.
    state.start_from(&bp::solve(layout, posterior, options)?.marginals)?;
    let affinity = posterior.model.affinity();
    let maximise = |sums: &Statistics| BlockModel::new(learned_prior(sums)?, affinity.clone());
    alternate(&mut state, posterior.model.clone(), options, maximise)
}

/// The free energy of the model in which all nodes are alike, with this average `degree`.
pub fn single_group_free_energy(graph: &Graph, degree: f64, degree_corrected: bool) -> f64 {
    let x_ln_y = |x: f64, y: f64| if x > 0.0 { x * y.ln() } else { 0.0 };
    let mut log_z = x_ln_y(graph.edges().len() as f64, degree);
    if degree_corrected {
        let term = |d: u32| x_ln_y(d.into(), f64::from(d) / graph.mean_degree());
        log_z += graph.degrees().into_iter().map(term).sum::<f64>();
    }
    degree / 2.0 - log_z / graph.nodes() as f64
}

fn learned_prior(sums: &Statistics) -> Result<Prior> {
    Prior::new(&sums.sizes.iter().map(|size| size + PSEUDOCOUNT).collect::<Vec<_>>())
}

/// Alternates sweeps and M steps until the model settles, then converges under it.
fn alternate(
    state: &mut State,
    mut model: BlockModel,
    options: &Options,
    maximise: impl Fn(&Statistics) -> Result<BlockModel>,
) -> Result<Fit> {
    let (mut steps, mut still) = (0, 0);
    // A parameter that turns round is still for one step.
    while still < 2 && steps < options.max_sweeps {
        steps += state.converge(options.tolerance, 1)?.sweeps;
        let sums = state.statistics();
        let next = maximise(&sums)?;
        still = if movement(&model, &next, &sums) <= SETTLED + IMPATIENCE * steps as f64 {
            still + 1
        } else {
            0
        };
        model = next;
        state.set_model(&model)?;
    }
    let mut progress = state.converge_in_leaps(options.tolerance, options.max_sweeps)?;
    progress.sweeps += steps;
    progress.converged &= still == 2;
    Ok(Fit { model, solution: state.solution(progress), structured: true })
}

/// The largest change of an expected count between two models, over its Poisson deviation.
fn movement(old: &BlockModel, new: &BlockModel, sums: &Statistics) -> f64 {
    let (k, n) = (old.groups(), sums.sizes.iter().sum::<f64>());
    let change = |old: f64, new: f64| (new - old).abs() / (new + 1.0).sqrt();
    let [p, q] = [old, new].map(|model| model.prior().probabilities());
    let edges = (0..k).flat_map(|a| (0..=a).map(move |b| (a, b))).map(|(a, b)| {
        let pairs = sums.weights[a] * sums.weights[b] / n;
        change(pairs * old.affinity()[(a, b)], pairs * new.affinity()[(a, b)])
    });
    edges.chain((0..k).map(|a| change(n * p[a], n * q[a]))).fold(0.0, f64::max)
}
