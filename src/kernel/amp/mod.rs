//! Tuned AMP-BP, linearised AMP and the spectral test for the contextual block model.
//!
//! The fixed points are those of (140) to (143) of the supplement, with m multiplied by τ and with
//! τ averaged over the features, which keeps it positive. As in (144), tanh ρₙ is λ√d/n. The nodes
//! are updated block after block, which needs far fewer passes over the features than the parallel
//! schedule and does not fall into its sign-flipping cycle. The result does not depend on the number
//! of threads.

mod arcs;
mod feature_side;
mod friction;
mod graph_side;
mod learn;
mod linear;
mod node;
mod rows;
mod run;
mod scaled;
mod solver;
mod spectral;

use rand::RngExt;

pub use linear::Linearised;
pub use spectral::{Maximum, Spectral};

use self::arcs::Arcs;
use self::scaled::Scaled;
use self::solver::Solver;
use super::lanczos::dot;
use super::simd::SimdLevel;
use crate::error::{ensure, ensure_memory};
use crate::model::{ContextualGraph, Features, Graph, spin};
use crate::sample::Stream;
use crate::{Error, Result};

/// The parameters that are known. The others are learned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Given {
    /// The average degree d.
    pub degree: Option<f64>,
    /// The strength λ of the graph.
    pub lambda: Option<f64>,
    /// The strength μ of the features.
    pub mu: Option<f64>,
}

impl From<ContextualGraph> for Given {
    fn from(model: ContextualGraph) -> Self {
        Self { degree: Some(model.degree()), lambda: Some(model.lambda()), mu: Some(model.mu()) }
    }
}

/// The settings of AMP-BP and of linearised AMP.
///
/// The features may have any scale, and a mean that the model cannot explain is removed.
///
/// ```
/// use sbm_limits::kernel::{Score, amp::Amp};
/// use sbm_limits::model::ContextualGraph;
///
/// let model = ContextualGraph::new(2000, 200, 5.0, -1.2, 5.0)?;
/// let sample = sbm_limits::sample::contextual(&model, 1)?;
/// let fit = Amp::default().infer(&sample.graph, &sample.features, &[])?;
/// assert!(fit.converged && (fit.model.lambda() + 1.2).abs() < 0.15);
/// assert!(Score::new(&sample.labels, &fit.labels())?.accuracy > 0.85);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Amp {
    /// The parameters that are known.
    pub given: Given,
    /// The bound on the largest change of a marginal probability in one undamped sweep.
    pub tolerance: f64,
    /// The most sweeps of one run.
    pub max_sweeps: usize,
    /// The number of random starts. The one that converges to the lowest free energy is kept.
    pub restarts: usize,
    /// The seed of the starts.
    pub seed: u64,
    /// The instruction set.
    pub simd: SimdLevel,
}

impl Default for Amp {
    fn default() -> Self {
        let (given, simd) = Default::default();
        Self { given, tolerance: 1e-6, max_sweeps: 1000, restarts: 1, seed: 0, simd }
    }
}

/// The result of AMP-BP.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inference {
    /// The probabilities of group 0 and of group 1, for one node after another.
    pub marginals: Vec<f64>,
    /// The posterior mean of u.
    pub direction: Vec<f64>,
    /// The parameters, given or learned. If no signal is found, a learned λ or μ is 0.
    pub model: ContextualGraph,
    /// The variance that the noise of the features was taken to have.
    pub noise_variance: f64,
    /// Whether the mean of each feature was removed.
    pub centred: bool,
    /// The Bethe free energy a node, −(1/n) ln of the likelihood ratio against λ = μ = 0.
    pub free_energy: f64,
    /// Whether the residual met the tolerance, at a point that the iteration is not leaving.
    pub converged: bool,
    /// The sweeps of all runs together. Each is one pass over the features.
    pub sweeps: usize,
    /// The largest change of a marginal probability in the last sweep.
    pub residual: f64,
}

impl Inference {
    /// Whether the model explains the data better than λ = μ = 0 does, by the Bayesian information
    /// criterion for two parameters.
    pub fn is_significant(&self) -> bool {
        let n = self.model.nodes() as f64;
        -self.free_energy * n > n.ln()
    }

    /// The likelier group of each node.
    pub fn labels(&self) -> Vec<u32> {
        self.marginals.chunks(2).map(|marginal| u32::from(marginal[1] > marginal[0])).collect()
    }
}

impl Amp {
    /// Runs AMP-BP. `revealed` is empty, or holds for each node its group if that is known.
    pub fn infer(
        &self,
        graph: &Graph,
        features: &Features,
        revealed: &[Option<u32>],
    ) -> Result<Inference> {
        let null = self.null_model(graph, features)?;
        let priors = priors(revealed, graph.nodes())?;
        // Inside the pool, the many short parallel steps need not wake it each time.
        rayon::scope(|_| {
            let (arcs, b) = rayon::join(|| Arcs::new(graph), || Scaled::new(features, self.simd));
            Solver { settings: self, arcs, b: b?, priors, sweeps: 0 }.solve(null)
        })
    }

    /// Runs linearised AMP, which needs λ and μ to be given. The revealed labels choose the sign
    /// of the scores, and have no other effect.
    ///
    /// ```
    /// use sbm_limits::kernel::{Score, amp::Amp};
    /// use sbm_limits::model::ContextualGraph;
    ///
    /// let model = ContextualGraph::new(2000, 200, 5.0, 1.2, 4.0)?;
    /// let sample = sbm_limits::sample::contextual(&model, 1)?;
    /// let amp = Amp { given: model.into(), ..Amp::default() };
    /// let fit = amp.linearised(&sample.graph, &sample.features, &[])?;
    /// assert!(fit.converged && Score::new(&sample.labels, &fit.labels())?.accuracy > 0.75);
    /// # Ok::<(), sbm_limits::Error>(())
    /// ```
    pub fn linearised(
        &self,
        graph: &Graph,
        features: &Features,
        revealed: &[Option<u32>],
    ) -> Result<Linearised> {
        if !self.given.is_complete() {
            return Err(Error::Invalid("linearised AMP needs lambda and mu to be given".into()));
        }
        let model = self.null_model(graph, features)?;
        let priors = priors(revealed, graph.nodes())?;
        let mut b = Scaled::new(features, self.simd)?;
        let mut fit = rayon::scope(|_| linear::iterate(self, &Arcs::new(graph), &mut b, &model));
        let votes = priors.iter().zip(&fit.scores).map(|(v, score)| v.clamp(-1.0, 1.0) * score);
        if votes.sum::<f64>() < 0.0 {
            fit.scores.iter_mut().for_each(|score| *score = -*score);
        }
        Ok(fit)
    }

    /// Checks the request. Returns the model with the graph's degree, λ = 0 and μ = 0 in the place
    /// of what is not given.
    fn null_model(&self, graph: &Graph, features: &Features) -> Result<ContextualGraph> {
        let nodes = graph.nodes();
        let same = format_args!("equal the {nodes} nodes of the graph");
        ensure(
            features.nodes() == nodes,
            "the number of rows of features",
            same,
            features.nodes(),
        )?;
        ensure(self.tolerance > 0.0, "tolerance", "be positive", self.tolerance)?;
        ensure(self.max_sweeps > 0, "the most sweeps", "be positive", self.max_sweeps)?;
        ensure(self.restarts > 0, "restarts", "be positive", self.restarts)?;
        let own = 128 * nodes + 32 * graph.edges().len();
        ensure_memory("AMP", own + rows::workspace(features))?;
        let Given { degree, lambda, mu } = self.given;
        let degree = degree.unwrap_or(2.0 * graph.edges().len() as f64 / (nodes - 1).max(1) as f64);
        let (lambda, mu) = (lambda.unwrap_or(0.0), mu.unwrap_or(0.0));
        ContextualGraph::new(nodes, features.dimension(), degree, lambda, mu)
    }
}

/// The half log-odds of each node before any data: ±∞ if it is revealed, and 0 if not.
fn priors(revealed: &[Option<u32>], nodes: usize) -> Result<Vec<f64>> {
    if revealed.is_empty() {
        return Ok(vec![0.0; nodes]);
    }
    let same = format_args!("equal the {nodes} nodes of the graph");
    ensure(
        revealed.len() == nodes,
        "the length of the list of revealed labels",
        same,
        revealed.len(),
    )?;
    let last = revealed.iter().flatten().fold(0, |last, &group| last.max(group));
    ensure(last < 2, "a revealed group", "be 0 or 1 in the contextual model", last)?;
    Ok(revealed.iter().map(|group| group.map_or(0.0, |a| spin(a) * f64::INFINITY)).collect())
}

/// Independent numbers, uniform from −1 to 1.
fn random_start(seed: u64, restart: u64) -> impl Iterator<Item = f64> {
    let mut generator = Stream::Start.generator(seed, restart);
    std::iter::repeat_with(move || generator.random_range(-1.0..1.0))
}

fn square(x: &[f64]) -> f64 {
    dot(x, x)
}
