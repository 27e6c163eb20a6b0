//! The graph, rearranged so that eight nodes can be updated side by side.
//!
//! Nodes are coloured so that no two neighbours share a colour, and given *positions* in order of
//! colour, then of falling degree. A *chunk* is up to eight consecutive nodes of one colour. Each
//! has a lane, and each *row* of the chunk holds one neighbour in each lane. A chunk of a single
//! node spreads that node's neighbours over all the lanes, so a hub wastes none.

use std::ops::Range;

use super::lanes::LANES;
use super::pages::Pages;
use crate::Result;
use crate::error::{ensure, ensure_memory};
use crate::model::Graph;

/// Nodes that are updated by the same vector instructions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chunk {
    first: u32,
    nodes: u32,
    first_row: u32,
    rows: u32,
}

impl Chunk {
    #[inline(always)]
    pub fn positions(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.nodes as usize
    }

    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.first_row as usize..self.first_row as usize + self.rows as usize
    }

    /// Whether all the lanes belong to one node.
    #[inline(always)]
    pub fn is_spread(&self) -> bool {
        self.nodes == 1
    }

    /// The position of each lane's node. Spare lanes repeat the last.
    #[inline(always)]
    pub fn members(&self) -> [u32; LANES] {
        std::array::from_fn(|lane| self.first + (lane as u32).min(self.nodes - 1))
    }
}

/// A graph prepared for belief propagation. Build it once, and use it for any number of models.
#[derive(Debug)]
pub struct Layout<'a> {
    pub(super) graph: &'a Graph,
    /// The node at each position.
    pub(super) order: Vec<u32>,
    /// The degree at each position.
    pub(super) degrees: Vec<u32>,
    pub(super) chunks: Vec<Chunk>,
    /// The chunks of each colour.
    pub(super) colours: Vec<Range<usize>>,
    /// The neighbours' positions. An empty lane holds n, the position after the last.
    pub(super) rows: Pages<[u32; LANES]>,
}

impl<'a> Layout<'a> {
    /// The most edges that a graph may have.
    pub const MAX_EDGES: usize = 500_000_000;

    /// Prepares `graph`, in time and memory proportional to its nodes and edges.
    pub fn new(graph: &'a Graph) -> Result<Self> {
        let (edges, limit) = (graph.edges().len(), Self::MAX_EDGES);
        ensure(edges <= limit, "the number of edges", format_args!("be at most {limit}"), edges)?;
        ensure_memory("belief propagation", 32 * graph.nodes() + 8 * edges)?;
        let (degree_of, colour_of) = rayon::join(|| graph.degrees(), || colour(graph));
        let (order, degrees, sizes) = arrange(&degree_of, &colour_of);
        let (chunks, colours) = cut(&degrees, &sizes, edges);
        let rows = Pages::zeroed(chunks[chunks.len() - 1].rows().end)?;
        let mut layout = Self { graph, order, degrees, chunks, colours, rows };
        layout.fill_rows()?;
        Ok(layout)
    }

    /// The graph.
    pub fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// The positions of the neighbours of the node at `position`.
    pub(super) fn neighbours(&self, position: usize) -> impl Iterator<Item = usize> {
        let chunk = self.chunks[self.chunks.partition_point(|c| c.positions().end <= position)];
        let lanes = self.rows[chunk.rows()].as_flattened().iter();
        let own = lanes.skip(position - chunk.positions().start).step_by(stride(&chunk) as usize);
        own.take(self.degrees[position] as usize).map(|&neighbour| neighbour as usize)
    }

    fn fill_rows(&mut self) -> Result<()> {
        // For each node: its position, the next of its lanes to fill, and its stride.
        let mut cursors = Pages::<[u32; 3]>::zeroed(self.order.len())?;
        let cursors = &mut cursors[..];
        for chunk in &self.chunks {
            for (position, next) in chunk.positions().zip(chunk.first_row * LANES as u32..) {
                cursors[self.order[position] as usize] = [position as u32, next, stride(chunk)];
            }
        }
        let lanes = self.rows.as_flattened_mut();
        lanes.fill(self.order.len() as u32);
        // Reading a block's cursors before writing its lanes lets the cache misses of each overlap.
        let mut writes = [[[0; 2]; 2]; 256];
        for edges in self.graph.edges().chunks(writes.len()) {
            for (edge, write) in edges.iter().zip(&mut writes) {
                let [(i, lane_of_i), (j, lane_of_j)] = edge.map(|node| {
                    let [position, next, stride] = &mut cursors[node as usize];
                    (*position, std::mem::replace(next, *next + *stride))
                });
                *write = [[lane_of_i, j], [lane_of_j, i]];
            }
            for &[lane, position] in writes[..edges.len()].as_flattened() {
                lanes[lane as usize] = position;
            }
        }
        Ok(())
    }
}

/// The distance, in lanes, from one neighbour of a node of `chunk` to its next.
fn stride(chunk: &Chunk) -> u32 {
    if chunk.is_spread() { 1 } else { LANES as u32 }
}

/// Gives each node, from the last to the first, the least colour that no later neighbour has.
fn colour(graph: &Graph) -> Vec<u32> {
    let mut colours = vec![0; graph.nodes()];
    // The node that last saw each colour on a neighbour. The last entry is a colour not yet used.
    let mut seen_by = vec![u32::MAX; 2];
    for edges in graph.edges().chunk_by(|x, y| x[0] == y[0]).rev() {
        let node = edges[0][0];
        for &[_, later] in edges {
            seen_by[colours[later as usize] as usize] = node;
        }
        let free = seen_by.iter().take_while(|&&seer| seer == node).count();
        colours[node as usize] = free as u32;
        if free + 1 == seen_by.len() {
            seen_by.push(u32::MAX);
        }
    }
    colours
}

/// Sorts the nodes by colour, then by falling degree, by counting.
///
/// Returns the nodes and their degrees in that order, and the number of nodes of each colour.
fn arrange(degree_of: &[u32], colour_of: &[u32]) -> (Vec<u32>, Vec<u32>, Vec<usize>) {
    let colours = colour_of.iter().fold(0, |most, &colour| colour.max(most)) as usize + 1;
    let (mut sizes, mut largest) = (vec![0; colours], vec![0; colours]);
    for (&colour, &degree) in colour_of.iter().zip(degree_of) {
        sizes[colour as usize] += 1;
        largest[colour as usize] = largest[colour as usize].max(degree as usize);
    }
    // A colour has a bucket for each degree from its largest down to zero.
    let mut buckets = 0;
    let mut allot = |largest: &usize| {
        buckets += largest + 1;
        buckets - 1
    };
    let last_bucket: Vec<usize> = largest.iter().map(&mut allot).collect();
    let bucket = |node: usize| last_bucket[colour_of[node] as usize] - degree_of[node] as usize;

    let nodes = degree_of.len();
    let mut next = vec![0u32; buckets + 1];
    (0..nodes).for_each(|node| next[bucket(node) + 1] += 1);
    (0..buckets).for_each(|bucket| next[bucket + 1] += next[bucket]);
    let (mut order, mut degrees) = (vec![0; nodes], vec![0; nodes]);
    for (node, &degree) in degree_of.iter().enumerate() {
        let position = &mut next[bucket(node)];
        (order[*position as usize], degrees[*position as usize]) = (node as u32, degree);
        *position += 1;
    }
    (order, degrees, sizes)
}

/// Cuts each colour into chunks, and says which chunks each colour has.
fn cut(degrees: &[u32], sizes: &[usize], edges: usize) -> (Vec<Chunk>, Vec<Range<usize>>) {
    let mean_degree = 2 * edges / degrees.len();
    let (mut chunks, mut colours) = (Vec::new(), Vec::new());
    let (mut first, mut first_row) = (0, 0);
    for size in sizes {
        let (start, end) = (chunks.len(), first + size);
        while first < end {
            let next = &degrees[first..end.min(first + LANES)];
            let (largest, total) = (next[0] as usize, next.iter().sum::<u32>() as usize);
            let mostly_empty = largest > LANES && LANES * largest > 2 * total;
            // Nodes that move the field this much must see each other's effect on it.
            let stiff = LANES * largest.max(mean_degree).pow(2) > 4 * edges;
            let nodes = if mostly_empty || stiff { 1 } else { next.len() };
            let rows = if nodes == 1 { largest.div_ceil(LANES) } else { largest } as u32;
            chunks.push(Chunk { first: first as u32, nodes: nodes as u32, first_row, rows });
            first += nodes;
            first_row += rows;
        }
        colours.push(start..chunks.len());
    }
    (chunks, colours)
}

#[cfg(test)]
mod tests {
    use quickcheck::quickcheck;

    use super::*;

    quickcheck! {
        fn rows_hold_the_graph_and_no_edge_lies_within_a_colour(pairs: Vec<(u8, u8)>, hub: u8) -> bool {
            let spokes = (0..hub).map(|leaf| (7, leaf));
            let edges = pairs.into_iter().chain(spokes).map(|(i, j)| [i.into(), j.into()]);
            let graph = Graph::new(256, edges.collect()).unwrap();
            let layout = Layout::new(&graph).unwrap();
            let mut ends = Vec::new();
            for colour in &layout.colours {
                let chunks = &layout.chunks[colour.clone()];
                let own = chunks[0].positions().start..chunks[chunks.len() - 1].positions().end;
                for position in own.clone() {
                    for other in layout.neighbours(position) {
                        assert!(!own.contains(&other));
                        ends.push([layout.order[position], layout.order[other]]);
                    }
                }
            }
            ends.len() == 2 * graph.edges().len() && Graph::new(256, ends).unwrap() == graph
        }
    }
}
