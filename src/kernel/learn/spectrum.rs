//! The Bethe Hessian of Saade, Krzakala and Zdeborová (2014), which counts and outlines groups.

use rayon::prelude::*;

use crate::Result;
use crate::error::{ensure, ensure_memory};
use crate::kernel::lanczos::{End, Lanczos};
use crate::model::Graph;

/// The most groups that [`Spectrum::new`] finds without being told their number.
pub const MAX_ESTIMATED_GROUPS: usize = 64;
/// The most entries of the eigenvectors. The search holds about twice as many: 64 GB of them.
const MAX_ENTRIES: u64 = 4_000_000_000;
/// Rows of a product that one thread handles at a time.
const PIECE: usize = 2048;

/// The directions in which the Bethe Hessian is most negative.
///
/// ```text
/// H(r) = (r² − 1) I − r A + D,      r² = Σ d_i² / Σ d_i − 1
/// ```
///
/// H(r) has a negative eigenvalue for the degrees and one for each detectable assortative contrast
/// between groups, and H(−r) has one for each disassortative contrast. With E = (r² − 1) I + D, by
/// Sylvester's law of inertia they are as many as the eigenvalues of r E^(−1/2) A E^(−1/2) above 1
/// and below −1. So one search finds both kinds, and hubs do not slow it down.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// The eigenvectors, the most extreme first.
    pub(super) vectors: Vec<Vec<f64>>,
    /// How many eigenvalues lie clearly outside the noise, and how many outside it at all.
    counts: [usize; 2],
}

impl Spectrum {
    /// Finds as many directions as there are `groups`, or else all the significant ones.
    pub fn new(graph: &Graph, groups: Option<usize>, seed: u64) -> Result<Self> {
        let nodes = graph.nodes();
        let most = (MAX_ENTRIES / nodes as u64).min(nodes as u64) as usize;
        let (range, given) =
            (format_args!("be at most {most} on {nodes} nodes"), groups.unwrap_or(1));
        ensure(given <= most, "the number of groups to learn", range, given)?;
        ensure_memory("the spectral start", 8 * (nodes * (2 * given + 20) + graph.edges().len()))?;
        let degrees = graph.degrees();
        let squares: f64 = degrees.iter().map(|&degree| f64::from(degree).powi(2)).sum();
        let r = (squares / (2 * graph.edges().len()).max(1) as f64 - 1.0).max(1.0).sqrt();
        let scale = |&degree: &u32| (r / (r * r - 1.0 + f64::from(degree.max(1)))).sqrt();
        let scales: Vec<f64> = degrees.iter().map(scale).collect();
        let search = Lanczos {
            count: groups.unwrap_or(MAX_ESTIMATED_GROUPS).min(most),
            end: End::Magnitude,
            floor: if groups.is_some() { f64::NEG_INFINITY } else { 1.0 },
            // The largest eigenvalue is about r/2, and the residuals matter on the scale of 1.
            tolerance: (0.02 / (r + 1.0)).min(1e-7 * graph.edges().len().max(1000) as f64),
            max_products: 600,
            seed,
        };
        let (adjacency, mut scaled) = (Adjacency::new(graph, &degrees), vec![0.0; nodes]);
        let pairs = search.solve(nodes, |x, y| {
            scaled.iter_mut().zip(x).zip(&scales).for_each(|((z, x), scale)| *z = x * scale);
            y.par_chunks_mut(PIECE).enumerate().for_each(|(piece, y)| {
                for (node, y) in (piece * PIECE..).zip(y) {
                    *y = scales[node] * adjacency.sum(node, &scaled);
                }
            });
        })?;
        // Noise alone reaches 1, with fluctuations of the order n^(−2/3).
        let margins = [2.0 * (nodes as f64).powf(-2.0 / 3.0), 1e-9];
        let count = |margin| pairs.values.iter().filter(|x| x.abs() > 1.0 + margin).count().max(1);
        Ok(Self { counts: margins.map(count), vectors: pairs.vectors })
    }

    /// The number of groups that stand out clearly from noise: 1 if none do.
    pub fn groups(&self) -> usize {
        self.counts[0]
    }

    /// The number of groups if eigenvalues just past the edge of the noise count too.
    pub fn possible_groups(&self) -> usize {
        self.counts[1]
    }
}

/// The neighbours of one node after another.
struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Adjacency {
    fn new(graph: &Graph, degrees: &[u32]) -> Self {
        // Each entry begins as the end of its node's list, and moves down as the list is filled.
        let ends = degrees.iter().chain(&[0]).scan(0, |end, degree| {
            *end += degree;
            Some(*end)
        });
        let mut starts: Vec<u32> = ends.collect();
        let mut neighbours = vec![0; 2 * graph.edges().len()];
        for [from, to] in graph.edges().iter().flat_map(|&[i, j]| [[i, j], [j, i]]) {
            starts[from as usize] -= 1;
            neighbours[starts[from as usize] as usize] = to;
        }
        Self { starts, neighbours }
    }

    fn sum(&self, node: usize, x: &[f64]) -> f64 {
        let list = &self.neighbours[self.starts[node] as usize..self.starts[node + 1] as usize];
        list.iter().map(|&other| x[other as usize]).sum()
    }
}
