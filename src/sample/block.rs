//! The stochastic block model, drawn exactly in time proportional to nodes plus edges.

use std::ops::Range;

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::distr::{Bernoulli, Distribution};
use rand_distr::{Exp1, StandardNormal};
use rayon::prelude::*;

use super::{Generator, Stream};
use crate::error::ensure;
use crate::model::{BlockModel, Evidence, Features, Graph, Prior};
use crate::number::Matrix;
use crate::{Error, Result};

/// Nodes that share a generator when labels are drawn.
const LABELS_PER_PIECE: usize = 1 << 16;
/// The adjacency matrix is cut into at most this many bands of rows, with a generator each.
const BANDS: usize = 256;
/// A band of a small graph has this many rows, to be worth seeding a generator.
const FEWEST_ROWS: usize = 64;

/// The labels and the graph of one draw of `model`.
pub fn block(model: &BlockModel, nodes: usize, seed: u64) -> Result<(Vec<u32>, Graph)> {
    Graph::check_size(nodes, (model.degree() * nodes as f64 / 2.0) as usize)?;
    let labels = labels(model.prior().probabilities(), nodes, seed)?;
    let graph = graph(&labels, |a, b| model.affinity()[(a, b)] / nodes as f64, seed)?;
    Ok((labels, graph))
}

/// The Gaussian side information of [`Evidence::gaussian`], with a row for each of the `labels`.
pub fn side_information(
    labels: &[u32],
    prior: &Prior,
    s: &Matrix<f64>,
    seed: u64,
) -> Result<Features<'static>> {
    let means = Evidence::gaussian_means(prior, s)?;
    Features::check_shape(labels.len(), means.columns())?;
    let last = labels.iter().fold(0, |last, &label| last.max(label as usize));
    ensure(last < prior.groups(), "a label", "be a group of the prior", last)?;
    let noise = Stream::Features.generator(seed, 0).sample_iter(StandardNormal);
    let signal = labels.iter().flat_map(|&label| means.row(label as usize));
    let entries = signal.zip(noise).map(|(mean, z): (_, f64)| mean + z).collect();
    Ok(Features::from_finite(means.columns(), entries))
}

/// Independent labels, equal to `a` with probability proportional to `weights[a]`.
pub fn labels(weights: &[f64], nodes: usize, seed: u64) -> Result<Vec<u32>> {
    Graph::check_nodes(nodes)?;
    let law = WeightedIndex::new(weights)
        .map_err(|_| Error::out_of_range("weights", "be positive", format_args!("{weights:?}")))?;
    let mut labels = vec![0; nodes];
    labels.par_chunks_mut(LABELS_PER_PIECE).enumerate().for_each(|(piece, labels)| {
        let mut generator = Stream::Labels.generator(seed, piece as u64);
        labels.fill_with(|| law.sample(&mut generator) as u32);
    });
    Ok(labels)
}

/// Reveals each label independently with probability `fraction`.
pub fn reveal(labels: &[u32], fraction: f64, seed: u64) -> Result<Vec<Option<u32>>> {
    let coin = Bernoulli::new(fraction)
        .map_err(|_| Error::out_of_range("revealed", "be from 0 to 1", fraction))?;
    let mut generator = Stream::Mask.generator(seed, 0);
    Ok(labels.iter().map(|&label| coin.sample(&mut generator).then_some(label)).collect())
}

/// A graph that joins each pair of nodes independently, with probability `probability(a, b)` when
/// their labels are `a` and `b`. That function must be symmetric.
///
/// ```
/// let inside_only = |a: usize, b: usize| if a == b { 1.0 } else { 0.0 };
/// let graph = sbm_limits::sample::graph(&[0, 1, 0, 1], inside_only, 1)?;
/// assert_eq!(graph.edges(), [[0, 2], [1, 3]]);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn graph(
    labels: &[u32],
    probability: impl Fn(usize, usize) -> f64 + Sync,
    seed: u64,
) -> Result<Graph> {
    let nodes = labels.len();
    Graph::check_nodes(nodes)?;
    let members = members(labels);
    check_probabilities(&members, &probability)?;
    let height = nodes.div_ceil(BANDS).max(FEWEST_ROWS);
    let bands: Vec<_> = (0..nodes.div_ceil(height))
        .into_par_iter()
        .map(|band| {
            let rows = (band * height) as u32..((band + 1) * height) as u32;
            band_edges(rows, &members, &probability, Stream::Edges.generator(seed, band as u64))
        })
        .collect();
    Graph::new(nodes, bands.concat())
}

/// The nodes of each group, in increasing order.
fn members(labels: &[u32]) -> Vec<Vec<u32>> {
    let groups = labels.iter().max().map_or(0, |&last| last as usize + 1);
    let mut members = vec![Vec::new(); groups];
    for (node, &label) in (0..).zip(labels) {
        members[label as usize].push(node);
    }
    members
}

/// Refuses values that are not probabilities, and graphs that would be too large.
fn check_probabilities(
    members: &[Vec<u32>],
    probability: impl Fn(usize, usize) -> f64,
) -> Result<()> {
    let mut expected = 0.0;
    for (a, rows) in members.iter().enumerate() {
        for (b, columns) in members.iter().enumerate() {
            let q = probability(a, b);
            let name = format_args!("the edge probability of groups {a} and {b}");
            ensure((0.0..=1.0).contains(&q), name, "be from 0 to 1", q)?;
            expected += q * rows.len() as f64 * columns.len() as f64 / 2.0;
        }
    }
    Graph::check_edges(expected as usize)
}

/// The edges `[i, j]` with `i` in `rows` and `i < j`, in increasing order.
fn band_edges(
    rows: Range<u32>,
    members: &[Vec<u32>],
    probability: impl Fn(usize, usize) -> f64,
    mut generator: Generator,
) -> Vec<[u32; 2]> {
    let onwards: Vec<&[u32]> =
        members.iter().map(|nodes| &nodes[nodes.partition_point(|&i| i < rows.start)..]).collect();
    let mut edges = Vec::new();
    for (a, nodes) in onwards.iter().enumerate() {
        let inside = &nodes[..nodes.partition_point(|&i| i < rows.end)];
        if inside.is_empty() {
            continue;
        }
        for (b, columns) in onwards.iter().enumerate() {
            let width = columns.len() as u64;
            let pairs = successes(inside.len() as u64 * width, probability(a, b), &mut generator);
            edges.extend(
                pairs.map(|at| [inside[(at / width) as usize], columns[(at % width) as usize]]),
            );
        }
    }
    // A pair inside the band had a trial in each order, of which one counts.
    edges.retain(|[i, j]| i < j);
    edges.sort_unstable_by_key(Graph::edge_order);
    edges
}

/// The successes among `trials` independent trials of probability `q`, at a cost of one draw each.
///
/// For a standard exponential E, the number of failures `⌊E / −ln(1 − q)⌋` is at least s with
/// probability (1 − q)^s, which is the geometric law exactly, for small and large q alike.
fn successes(trials: u64, q: f64, generator: &mut Generator) -> impl Iterator<Item = u64> {
    let scale = -1.0 / libm::log1p(-q);
    let mut next = if q > 0.0 { 0 } else { trials };
    std::iter::from_fn(move || {
        if next >= trials {
            return None;
        }
        let at = next.saturating_add((generator.sample::<f64, _>(Exp1) * scale) as u64);
        next = at.saturating_add(1);
        (at < trials).then_some(at)
    })
}

#[cfg(test)]
mod tests;
