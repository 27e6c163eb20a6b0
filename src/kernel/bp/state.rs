//! A run of belief propagation: how it starts, and when it stops.

use rand::RngExt;

use super::Options;
use super::lanes::Lanes;
use super::layout::Layout;
use super::node::LEAST_LOG_BELIEF;
use super::pages::Pages;
use super::setting::Setting;
use crate::error::{ensure, ensure_memory};
use crate::model::{BlockModel, Posterior};
use crate::number::Matrix;
use crate::sample::{Generator, Stream};
use crate::{Error, Result};

/// The most numbers that the messages and marginals may take together: 64 GB of them.
const MAX_NUMBERS: u64 = 8_000_000_000;
/// The factor by which the initial noise must die down before two groups count as indistinguishable.
const DECAY: f64 = 1e-3;
/// Marginals below this are the trace of a label that was ruled out, and are reported as zero.
const NEGLIGIBLE: f64 = 1e-150;

/// How a call of [`State::converge`] ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The number of sweeps in this call.
    pub sweeps: usize,
    /// The largest change of a marginal probability in the last sweep.
    pub residual: f64,
    /// Whether the sweeps settled, within the tolerance, on a fixed point.
    pub converged: bool,
    /// Whether they settled instead on edges that the affinity forbids.
    pub breaks_constraints: bool,
}

/// The messages and marginals of one run, which can be continued under a changed model.
///
/// ```
/// use sbm_limits::kernel::bp::{Layout, Options, State};
/// use sbm_limits::model::{BlockModel, Graph, Posterior, Prior};
/// use sbm_limits::number::Matrix;
///
/// let graph = Graph::new(4, vec![[0, 1], [2, 3]])?;
/// let model = BlockModel::new(Prior::uniform(2)?, Matrix::from_rows([[1.5, 0.5], [0.5, 1.5]])?)?;
/// let (layout, options) = (Layout::new(&graph)?, Options::default());
/// let mut state = State::new(&layout, Posterior::new(&model), &options)?;
/// assert!(state.converge(options.tolerance, options.max_sweeps)?.converged);
/// assert!((state.statistics().edge_counts[(0, 0)] - 1.5).abs() < 1e-5);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Debug)]
pub struct State<'a> {
    pub(super) setting: Setting<'a>,
    /// k numbers for each position, then zeros for the position of empty lanes.
    pub(super) beliefs: Pages<f64>,
    /// k − 1 ratios for each row of the layout.
    pub(super) slots: Pages<Lanes>,
    pub(super) staged: Vec<f64>,
    /// Σ θ_i ψ^i.
    pub(super) mass: Vec<f64>,
    random: Generator,
    /// Whether noise was put into the beliefs under the present model.
    perturbed: bool,
    /// The sweeps since the messages were copies of the initial marginals.
    pub(super) age: usize,
}

impl<'a> State<'a> {
    /// A state at a random start. Of the `options`, it takes the seed and the SIMD level.
    ///
    /// Hard constraints that are seen to be contradictory are an error.
    pub fn new(layout: &'a Layout<'a>, posterior: Posterior, options: &Options) -> Result<Self> {
        let (n, k) = (layout.graph.nodes(), posterior.model.groups());
        let numbers = (n + 2 * layout.graph.edges().len()) as u64 * k as u64;
        let limit = format_args!("be at most {MAX_NUMBERS}");
        ensure(numbers <= MAX_NUMBERS, "groups x (nodes + 2 edges)", limit, numbers)?;
        // Besides the beliefs, a run holds up to three copies of the marginals.
        let slots = layout.rows.len() * (k - 1);
        ensure_memory("belief propagation", slots * size_of::<Lanes>() + 32 * n * k)?;
        let mut state = Self {
            setting: Setting::new(layout, posterior, options.simd)?,
            beliefs: Pages::zeroed((n + 1) * k + 1)?,
            slots: Pages::zeroed(slots)?,
            staged: Vec::new(),
            mass: Vec::new(),
            random: Stream::Start.generator(options.seed, 0),
            perturbed: false,
            age: 0,
        };
        state.restart();
        Ok(state)
    }

    /// Starts again, from the prior with new noise.
    pub fn restart(&mut self) {
        let prior = self.setting.model.prior().probabilities().to_vec();
        self.beliefs_mut().for_each(|belief| belief.copy_from_slice(&prior));
        self.perturb();
    }

    /// Starts again, from weights of the k labels for each node. Messages start as the marginals.
    pub fn start_from(&mut self, marginals: &Matrix<f64>) -> Result<()> {
        Posterior::new(&self.setting.model)
            .check_marginals(self.setting.layout.graph, marginals)?;
        self.set_beliefs(marginals);
        self.start_quietly();
        Ok(())
    }

    /// Replaces the model by one with as many groups, and keeps the messages.
    pub fn set_model(&mut self, model: &BlockModel) -> Result<()> {
        self.setting.set_model(model)?;
        self.perturbed = false;
        Ok(())
    }

    /// Sweeps until no marginal probability changes by more than `tolerance`, or `max_sweeps` times.
    ///
    /// A state in which two groups cannot be told apart, such as the uninformative fixed point, may
    /// be still only because nothing has disturbed it. It is accepted only once it has drawn a noisy
    /// start back to itself.
    pub fn converge(&mut self, tolerance: f64, max_sweeps: usize) -> Result<Progress> {
        ensure(tolerance > 0.0 && tolerance < 1.0, "tolerance", "lie between 0 and 1", tolerance)?;
        ensure(max_sweeps > 0, "the number of sweeps", "be at least 1", max_sweeps)?;
        let largest = self.setting.batches.iter().map(|batch| batch.positions.len()).max();
        self.staged.resize(largest.unwrap_or(0) * self.setting.groups(), 0.0);
        // Inside the pool, sharing out a batch does not have to wake a thread and wait for it.
        rayon::scope(|_| self.iterate(tolerance, max_sweeps))
    }

    /// The probability of each label, a row for each node.
    pub fn marginals(&self) -> Matrix<f64> {
        let order = &self.setting.layout.order;
        let mut marginals = Matrix::from_fn(order.len(), self.setting.groups(), |_, _| 0.0);
        for (belief, &node) in self.beliefs().zip(order) {
            for (a, &psi) in belief.iter().enumerate() {
                marginals[(node as usize, a)] = if psi < NEGLIGIBLE { 0.0 } else { psi.min(1.0) };
            }
        }
        marginals
    }

    fn iterate(&mut self, tolerance: f64, max_sweeps: usize) -> Result<Progress> {
        let (mut sweeps, mut residual, mut settled) = (0, 1.0, false);
        let rarest = self.setting.model.prior().probabilities().iter().copied().fold(1.0, f64::min);
        let quiet = (DECAY * self.noise() * rarest).max(1e-13);
        while sweeps < max_sweeps && !settled {
            residual = self.sweep();
            sweeps += 1;
            if !self.mass.iter().all(|mass| mass.is_finite()) {
                return Err(Error::Invalid("belief propagation overflowed on this model".into()));
            }
            settled = self.age > 1 && residual <= tolerance;
            if settled && self.is_symmetric(tolerance) {
                settled = self.perturbed && residual <= quiet;
                if !self.perturbed && sweeps < max_sweeps {
                    self.perturb();
                }
            }
        }
        let breaks_constraints = settled && self.breaks_constraints();
        let converged = settled && !breaks_constraints;
        Ok(Progress { sweeps, residual, converged, breaks_constraints })
    }

    /// Whether the marginals of some two groups are nearly in the same ratio at every node.
    fn is_symmetric(&self, tolerance: f64) -> bool {
        let (sizes, k) = (self.weighted_sum(None), self.setting.groups());
        let slack = (k as f64 * tolerance.sqrt()).min(1.0) / self.setting.layout.order.len() as f64;
        let alike = |a: usize, b: usize| {
            self.beliefs().all(|psi| (psi[a] / sizes[a] - psi[b] / sizes[b]).abs() <= slack)
        };
        (0..k).any(|a| (0..a).any(|b| alike(a, b)))
    }

    /// The relative size of the noise in a start.
    ///
    /// Only about 1/√n of it lies along the communities. Starting that small lets them outgrow the
    /// rest before it is large enough to freeze into a glassy state.
    fn noise(&self) -> f64 {
        (self.setting.layout.order.len() as f64).sqrt().recip().clamp(1e-3, 0.1)
    }

    /// Copies a row of `marginals` into each node's belief.
    pub(super) fn set_beliefs(&mut self, marginals: &Matrix<f64>) {
        let layout = self.setting.layout;
        for (belief, &node) in self.beliefs_mut().zip(&layout.order) {
            belief.copy_from_slice(marginals.row(node as usize));
        }
    }

    /// Starts again from the beliefs as they are.
    pub(super) fn start_quietly(&mut self) {
        self.perturbed = false;
        self.reset_messages();
    }

    /// Multiplies every belief by noise, and starts again from there.
    pub(super) fn perturb(&mut self) {
        let amplitude = self.noise();
        let count = self.setting.layout.order.len() * self.setting.groups();
        for psi in &mut self.beliefs[..count] {
            *psi *= 1.0 + amplitude * (2.0 * self.random.random::<f64>() - 1.0);
        }
        self.perturbed = true;
        self.reset_messages();
    }

    /// Normalises the beliefs, and makes each message a copy of its sender's belief.
    fn reset_messages(&mut self) {
        self.normalise();
        self.start_slots();
        self.age = 0;
    }

    /// Makes each belief sum to one, and brings their mass up to date.
    pub(super) fn normalise(&mut self) {
        let least = LEAST_LOG_BELIEF.exp();
        for belief in self.beliefs_mut() {
            let scale = belief.iter().sum::<f64>().recip();
            belief.iter_mut().for_each(|psi| *psi = (*psi * scale).max(least));
        }
        self.mass = self.weighted_sum(self.setting.propensities.as_deref());
    }

    /// The sum of the beliefs, with these weights by position or with equal ones.
    pub(super) fn weighted_sum(&self, weights: Option<&[f64]>) -> Vec<f64> {
        let mut sums = vec![0.0; self.setting.groups()];
        for (position, belief) in self.beliefs().enumerate() {
            let weight = weights.map_or(1.0, |weights| weights[position]);
            sums.iter_mut().zip(belief).for_each(|(sum, psi)| *sum += weight * psi);
        }
        sums
    }

    fn beliefs(&self) -> impl Iterator<Item = &[f64]> {
        self.beliefs.chunks_exact(self.setting.groups()).take(self.setting.layout.order.len())
    }

    pub(super) fn beliefs_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.beliefs.chunks_exact_mut(self.setting.groups()).take(self.setting.layout.order.len())
    }
}
