//! The graph's half of AMP-BP: the last two terms of (140) and (141).
//!
//! Messages are kept as odds, so that an arc costs two divisions and no logarithm. With
//! κ = exp(2ρ), a message of odds C multiplies the odds of its target by
//! exp 2f = (κC + 1)/(C + κ), in which nothing cancels.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use rayon::prelude::*;

use super::arcs::Arcs;
use super::friction::relax;
use super::node::{self, Node};
use crate::kernel::simd::{SimdLevel, ln};
use crate::model::{ContextualGraph, large_buffer};

/// A sweep updates this many blocks of nodes, one after another.
const BLOCKS: usize = 32;
/// The most nodes that a thread updates at a time.
const PIECE: usize = 512;
/// Arcs whose messages a thread fetches at a time.
const FETCH: usize = 4096;
/// The largest size of tanh ρ and tanh ρₙ, which keeps f finite at the ends of λ's range.
const HARDEST: f64 = 1.0 - 1e-12;

/// The slopes tanh ρ and tanh ρₙ of f at zero.
///
/// The second is λ√d/n, as in (144). The λ√d/(n − d) of (106), summed over all nodes, outweighs the
/// edges by λd^(3/2)/n, and so drives a dense graph with λ < 0 into a single group.
#[derive(Clone, Copy)]
pub(super) struct Slopes {
    pub edge: f64,
    pub non_edge: f64,
}

impl Slopes {
    pub fn new(model: &ContextualGraph) -> Self {
        let (lambda, d, n) = (model.lambda(), model.degree(), model.nodes() as f64);
        let slope = |x: f64| if lambda == 0.0 { 0.0 } else { x.clamp(-HARDEST, HARDEST) };
        Self { edge: slope(lambda / d.sqrt()), non_edge: slope(lambda * d.sqrt() / n) }
    }

    /// exp 2f(η; ρ), from the odds exp 2η.
    #[inline(always)]
    fn factor(self, odds: f64) -> f64 {
        let (more, less) = (1.0 + self.edge, 1.0 - self.edge);
        (more * odds + less) / (less * odds + more)
    }

    /// f(η; ρₙ), from tanh η.
    #[inline(always)]
    fn repulsion(self, mean: f64) -> f64 {
        let x = self.non_edge * mean;
        if x.abs() < 1e-3 { x * (1.0 + x * x * (1.0 / 3.0 + x * x * 0.2)) } else { x.atanh() }
    }
}

/// The messages η_{i→j} between neighbours.
pub(super) struct GraphSide<'a> {
    arcs: &'a Arcs,
    /// exp 2η_{i→j} for each arc.
    messages: Vec<f64>,
    /// The factor that comes back along each arc of the current block.
    factors: Vec<f64>,
    simd: SimdLevel,
}

impl<'a> GraphSide<'a> {
    /// Starts with η_{i→j} = ηᵢ.
    pub fn new(arcs: &'a Arcs, nodes: &[Node], simd: SimdLevel) -> Self {
        let odds: Vec<f64> = nodes.iter().map(Node::odds).collect();
        let mut messages = large_buffer(arcs.source.len());
        messages
            .iter_mut()
            .zip(&arcs.source)
            .for_each(|(message, &node)| *message = odds[node as usize]);
        Self { arcs, messages, factors: Vec::new(), simd }
    }

    /// Updates every node, block after block, with the term of the non-edges kept current.
    pub fn sweep(&mut self, slopes: Slopes, inertia: f64, nodes: &mut [Node]) {
        let mut repulsion = total_repulsion(slopes, nodes);
        let height = nodes.len().div_ceil(BLOCKS);
        for (first, block) in (0..).step_by(height).zip(nodes.chunks_mut(height)) {
            self.fetch(slopes, self.arcs.leaving(first, block.len()));
            repulsion += self.update(slopes, inertia, repulsion, first, block);
        }
    }

    /// Reads all that a block needs before any of it changes, whatever the number of threads.
    fn fetch(&mut self, slopes: Slopes, arcs: std::ops::Range<usize>) {
        self.factors.resize(arcs.len(), 0.0);
        let pieces =
            self.factors.par_chunks_mut(FETCH).zip(self.arcs.reverse[arcs].par_chunks(FETCH));
        pieces.for_each(|(factors, reverse)| {
            // A loop of loads alone keeps the most cache misses in flight.
            for (factor, &arc) in factors.iter_mut().zip(reverse) {
                *factor = self.messages[arc as usize];
            }
            dispatch!(self.simd.level(), _simd => for factor in factors {
                *factor = slopes.factor(*factor);
            });
        });
    }

    /// Updates the nodes of a block and their messages. Returns the change of the repulsion.
    fn update(
        &mut self,
        slopes: Slopes,
        inertia: f64,
        repulsion: f64,
        first: usize,
        block: &mut [Node],
    ) -> f64 {
        let mut messages = &mut self.messages[self.arcs.leaving(first, block.len())];
        let mut factors = &self.factors[..];
        let height = block.len().div_ceil(block.len().div_ceil(PIECE));
        let pieces: Vec<Piece> = ((first..).step_by(height).zip(block.chunks_mut(height)))
            .map(|(first, nodes)| {
                let source = &self.arcs.source[self.arcs.leaving(first, nodes.len())];
                let factors = factors.split_off(..source.len()).expect("the block has these arcs");
                let messages = messages.split_off_mut(..source.len()).expect("likewise");
                Piece { first, nodes, source, factors, messages }
            })
            .collect();
        let level = self.simd.level();
        let changes: Vec<f64> = pieces
            .into_par_iter()
            .map(|piece| dispatch!(level, simd => piece.update(simd, slopes, inertia, repulsion)))
            .collect();
        changes.iter().sum()
    }

    /// The sums of `terms(tanh η_{i→j}, tanh η_{j→i})` over the arcs.
    fn sum_over_arcs(&self, terms: impl Fn(f64, f64) -> [f64; 2] + Sync) -> [f64; 2] {
        let add = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
        let pieces = self.messages.par_chunks(FETCH).zip(self.arcs.reverse.par_chunks(FETCH));
        let sums: Vec<[f64; 2]> = (pieces.map(|(messages, reverse)| {
            let pairs = messages.iter().zip(reverse);
            pairs
                .map(|(&there, &back)| {
                    terms(node::mean(there), node::mean(self.messages[back as usize]))
                })
                .fold([0.0; 2], add)
        }))
        .collect();
        sums.into_iter().fold([0.0; 2], add)
    }

    /// The first derivative, and minus the second, of Σ ln(1 + θ tanh η_{i→j} tanh η_{j→i}) over
    /// the edges, at θ = tanh ρ.
    pub fn score(&self, slopes: Slopes) -> [f64; 2] {
        self.sum_over_arcs(|there, back| {
            let score = there * back / (1.0 + slopes.edge * there * back);
            [score / 2.0, score * score / 2.0]
        })
    }

    /// The terms of the edges and non-edges in the Bethe log-likelihood ratio.
    pub fn log_ratio(&self, slopes: Slopes, nodes: &[Node]) -> f64 {
        let [normalisers, edges] = self.sum_over_arcs(|there, back| {
            [(-(slopes.edge * there).powi(2)).ln_1p(), (slopes.edge * there * back).ln_1p()]
        });
        let total: f64 = nodes.iter().map(|node| node.mean).sum();
        (normalisers - edges + total_repulsion(slopes, nodes) * total) / 2.0
    }
}

/// Σ f(η_k; ρₙ) over all nodes.
fn total_repulsion(slopes: Slopes, nodes: &[Node]) -> f64 {
    nodes.iter().map(|node| slopes.repulsion(node.mean)).sum()
}

/// Consecutive nodes with their arcs.
struct Piece<'a> {
    first: usize,
    nodes: &'a mut [Node],
    source: &'a [u32],
    factors: &'a [f64],
    messages: &'a mut [f64],
}

impl Piece<'_> {
    /// Each loop runs over all arcs or all nodes, since one over the arcs of a node would end in
    /// a mispredicted branch.
    #[inline(always)]
    fn update<S: Simd>(self, simd: S, slopes: Slopes, inertia: f64, repulsion: f64) -> f64 {
        let Self { first, nodes, source, factors, messages } = self;
        let mut odds = [1.0; PIECE];
        let weight = (1.0 - inertia) / 2.0;
        nodes.iter_mut().for_each(|node| relax(&mut node.graph, -repulsion, inertia));
        for (&node, factor) in source.iter().zip(factors) {
            let product = &mut odds[node as usize - first];
            *product *= factor;
            if !(1e-200..1e200).contains(product) {
                nodes[node as usize - first].graph += weight * std::mem::replace(product, 1.0).ln();
            }
        }
        let vectors = nodes.len().div_ceil(8);
        for lanes in &mut odds.as_chunks_mut().0[..vectors] {
            *lanes = *ln(f64x8::load_array_ref(simd, lanes));
        }
        for (node, slot) in nodes.iter_mut().zip(&mut odds) {
            node.graph += weight * *slot;
            *slot = node.field();
        }
        for lanes in &mut odds.as_chunks_mut().0[..vectors] {
            *lanes = *node::odds_of_lanes(f64x8::load_array_ref(simd, lanes));
        }
        for (message, &node) in messages.iter_mut().zip(source) {
            *message = odds[node as usize - first];
        }
        // Apart from the look-ups, the divisions run in vectors.
        for (message, factor) in messages.iter_mut().zip(factors) {
            *message /= factor;
        }
        let before = total_repulsion(slopes, nodes);
        nodes.iter_mut().zip(odds).for_each(|(node, odds)| node.mean = node::mean(odds));
        total_repulsion(slopes, nodes) - before
    }
}
