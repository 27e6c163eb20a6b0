//! One run of AMP-BP from one start: its schedule, and when it counts as converged.

use std::f64::consts::LN_2;

use super::Inference;
use super::arcs::Arcs;
use super::feature_side::FeatureSide;
use super::friction::{Friction, Watch};
use super::graph_side::{GraphSide, Slopes};
use super::node::{self, Node};
use super::scaled::Scaled;
use crate::model::ContextualGraph;

/// In the time of a sweep over the graph, a pass reads about this many entries for each node and
/// each arc, several times over.
const ENTRIES_PER_ARC: usize = 200;
const MOST_GRAPH_SWEEPS: usize = 4;

/// The size of a random start. Noise grows from it to order one in the time that the signal needs
/// to outgrow the noise, so the nodes do not commit themselves early.
pub(super) fn start_size(nodes: usize) -> f64 {
    0.5 / (nodes as f64).sqrt()
}

/// The state of the iteration.
pub(super) struct Run<'a, 'b> {
    pub model: ContextualGraph,
    pub b: &'a mut Scaled<'b>,
    pub nodes: Vec<Node>,
    pub graph: GraphSide<'a>,
    pub features: FeatureSide,
    pub sweeps: usize,
    /// The largest change of a marginal probability in the last sweep.
    pub residual: f64,
    /// The root mean square of tanh η over the hidden nodes.
    polarisation: f64,
    graph_sweeps: usize,
    before: Vec<f64>,
    watch: Watch,
    /// Whether the last sweep was damped.
    pub damped: bool,
}

impl<'a, 'b> Run<'a, 'b> {
    /// Starts from the half log-odds `start`, with ±∞ in `priors` for the revealed labels.
    pub fn new(
        model: ContextualGraph,
        arcs: &'a Arcs,
        b: &'a mut Scaled<'b>,
        priors: &[f64],
        start: impl Iterator<Item = f64>,
    ) -> Self {
        let nodes: Vec<Node> = (priors.iter().zip(start))
            .map(|(&prior, graph)| Node {
                prior,
                graph,
                mean: node::mean(node::odds(prior + graph)),
                ..Node::default()
            })
            .collect();
        let features = FeatureSide::new(nodes.len(), b.dimension);
        let graph_cost = ENTRIES_PER_ARC * (nodes.len() + arcs.source.len());
        let graph_sweeps = (nodes.len() * b.dimension / graph_cost).clamp(1, MOST_GRAPH_SWEEPS);
        Self {
            graph: GraphSide::new(arcs, &nodes, b.simd()),
            before: nodes.iter().map(|node| node.mean).collect(),
            watch: Watch::new(nodes.len()),
            damped: false,
            sweeps: 0,
            residual: 1.0,
            polarisation: 1.0,
            model,
            b,
            nodes,
            features,
            graph_sweeps,
        }
    }

    /// One pass over the features. The graph is swept at its end, and also at even steps within
    /// it where that is cheap by comparison. A run that has circled is damped, unless `plain`.
    pub fn sweep(&mut self, plain: bool) {
        let friction = if plain { Friction::default() } else { self.watch.friction };
        self.damped = friction != Friction::default();
        let inertia = friction.inertia(self.model.lambda().powi(2).min(1.0));
        let (blocks, slopes) = (self.features.blocks(), Slopes::new(&self.model));
        for block in 0..blocks {
            self.features.update(block, self.b, &self.model, friction, &mut self.nodes);
            for _ in block * self.graph_sweeps / blocks..(block + 1) * self.graph_sweeps / blocks {
                self.graph.sweep(slopes, inertia, &mut self.nodes);
            }
        }
        self.sweeps += 1;
        self.measure();
    }

    fn measure(&mut self) {
        let (mut change, mut step, mut square, mut hidden) = (0.0_f64, 0.0, 0.0, 0.0_f64);
        for (node, before) in self.nodes.iter().zip(&mut self.before) {
            let own = node.mean - std::mem::replace(before, node.mean);
            (change, step) =
                (if own.abs() > change { own.abs() } else { change }, step + own * own);
            if node.is_hidden() {
                (square, hidden) = (square + node.mean * node.mean, hidden + 1.0);
            }
        }
        self.watch.record(f64::sqrt(step), &self.nodes);
        self.polarisation = (square / hidden.max(1.0)).sqrt();
        // The maximum passes over a NaN, but the sum does not.
        self.residual = if square.is_nan() { f64::NAN } else { change / 2.0 };
    }

    /// Whether the last sweep met `tolerance` for a good reason.
    ///
    /// Every step is small near the uninformative point, stable or not. So the step must also be
    /// small beside the distance from that point, unless the start has decayed a thousandfold.
    pub fn is_settled(&self, tolerance: f64) -> bool {
        let decayed = self.polarisation <= 1e-3 * start_size(self.nodes.len());
        let steady = self.residual <= 0.01 * self.polarisation;
        self.sweeps > 1 && self.residual <= tolerance && (steady || decayed)
    }

    /// Whether the data speak against most revealed labels, as at the mirror image of the answer.
    pub fn is_mirrored(&self) -> bool {
        let revealed = self.nodes.iter().filter(|node| !node.is_hidden());
        revealed.map(|node| node.mean * node.evidence()).sum::<f64>() < 0.0
    }

    /// The Bethe approximation of ln P(data | model) − ln P(data | λ = μ = 0), given the revealed
    /// labels.
    pub fn log_ratio(&self) -> f64 {
        let own = |node: &Node| {
            let eta = node.evidence();
            let ln_cosh = || eta.abs() + (-2.0 * eta.abs()).exp().ln_1p() - LN_2;
            (if node.is_hidden() { ln_cosh() } else { eta * node.mean }) - node.features * node.mean
        };
        self.nodes.iter().map(own).sum::<f64>()
            + self.graph.log_ratio(Slopes::new(&self.model), &self.nodes)
            + self.features.log_ratio(&self.model)
    }

    pub fn finish(&self, converged: bool) -> Inference {
        let probabilities = |node: &Node| {
            if node.is_hidden() {
                node::probabilities(node.odds())
            } else {
                [(1.0 + node.mean) / 2.0, (1.0 - node.mean) / 2.0]
            }
        };
        Inference {
            marginals: self.nodes.iter().flat_map(probabilities).collect(),
            direction: self.features.direction(&self.model),
            model: self.model,
            noise_variance: self.b.noise_variance(),
            centred: self.b.is_centred(),
            free_energy: -self.log_ratio() / self.nodes.len() as f64,
            converged,
            sweeps: self.sweeps,
            residual: self.residual,
        }
    }
}
