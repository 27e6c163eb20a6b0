//! One update of every node.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use rayon::prelude::*;

use super::hub::{HUB_GAIN, WARY_AGE, consistent_belief};
use super::lanes::{Lanes, PerGroup, for_groups, gather, once_per_node};
use super::layout::Chunk;
use super::node::{Context, Node};
use super::schedule::{parts, positions};
use super::state::State;

/// One thread's share of a batch.
struct Task<'a> {
    chunks: &'a [Chunk],
    slots: &'a mut [Lanes],
    /// The new beliefs, which are published when the batch is over.
    staged: &'a mut [f64],
    /// The change of Σ θ_i ψ^i.
    moved: Vec<f64>,
    residual: f64,
    /// Whether any node may be treated as a hub, and not only the largest.
    wary: bool,
}

impl State<'_> {
    /// Updates every node, and returns the largest change of a marginal in a plain update.
    pub(super) fn sweep(&mut self) -> f64 {
        crate::threads::checkpoint();
        let (k, simd) = (self.setting.groups(), self.setting.simd.level());
        let mut residual: f64 = 0.0;
        let has_hubs = self.setting.propensities.is_some() && self.setting.non_edges;
        let wary = has_hubs && self.age >= WARY_AGE;
        self.age += 1;
        let mut slots = &mut self.slots[..];
        for batch in &self.setting.batches {
            let mut staged = &mut self.staged[..];
            let task = |range: &std::ops::Range<usize>| {
                let chunks = &self.setting.layout.chunks[range.clone()];
                let slots = take(&mut slots, rows(chunks) * (k - 1));
                let staged = take(&mut staged, positions(chunks).len() * k);
                Task { chunks, slots, staged, moved: vec![0.0; k], residual: 0.0, wary }
            };
            let mut tasks: Vec<Task> = batch.tasks.iter().map(task).collect();

            let field = self.setting.field(&self.mass);
            let context = self.setting.context(&self.beliefs, &field);
            tasks.par_iter_mut().for_each(|task| {
                dispatch!(simd, simd => for_groups!(k, task.update(simd, context)));
            });

            for task in tasks {
                self.mass.iter_mut().zip(task.moved).for_each(|(mass, moved)| *mass += moved);
                residual = residual.max(task.residual);
            }
            let published = &mut self.beliefs[batch.positions.start * k..batch.positions.end * k];
            published.copy_from_slice(&self.staged[..published.len()]);
        }
        residual
    }

    /// Sets the slots so that each message of the next sweep is that of BP started from the beliefs.
    ///
    /// A neighbour that is updated earlier will take in the factor of this node's whole belief, so the
    /// slot must hold that factor, to divide it out again. Otherwise the node would hear its own echo,
    /// which a hard constraint never damps. A later neighbour's belief holds no factor yet.
    pub(super) fn start_slots(&mut self) {
        let (layout, k, simd) =
            (self.setting.layout, self.setting.groups(), self.setting.simd.level());
        let (mut slots, coupling, beliefs) =
            (&mut self.slots[..], &self.setting.coupling, &self.beliefs[..]);
        let part = |range: std::ops::Range<usize>| {
            let chunks = &layout.chunks[range];
            (chunks, take(&mut slots, rows(chunks) * (k - 1)))
        };
        let parts: Vec<_> = parts(layout).into_iter().map(part).collect();
        parts.into_par_iter().for_each(|(chunks, mut slots)| {
            dispatch!(simd, simd => {
                let [mut belief, mut factor] = [(); 2].map(|()| Vec::zeros(simd, k));
                for chunk in chunks {
                    gather(simd, beliefs, &chunk.members(), &mut belief);
                    coupling.apply(&belief, &mut factor);
                    for a in 1..k {
                        factor[a] = factor[0] / factor[a];
                    }
                    let first = f64::from(chunk.members()[0]);
                    for row in &layout.rows[chunk.rows()] {
                        let earlier = f64x8::load_array(simd, row.map(f64::from)).simd_lt(first);
                        for (slot, &ratio) in take(&mut slots, k - 1).iter_mut().zip(&factor[1..]) {
                            *slot = *earlier.select(ratio, f64x8::splat(simd, 1.0));
                        }
                    }
                }
            });
        });
    }
}

/// The number of rows of consecutive chunks.
fn rows(chunks: &[Chunk]) -> usize {
    chunks[chunks.len() - 1].rows().end - chunks[0].rows().start
}

impl Task<'_> {
    #[inline(always)]
    fn update<S: Simd, G: PerGroup<S>>(&mut self, simd: S, context: Context) {
        let context = &context;
        let mut node = Node::<S, G>::new(simd, self.moved.len());
        let k = node.groups();
        let (mut old, mut moved) = (G::zeros(simd, k), G::zeros(simd, k));
        let mut residual = f64x8::splat(simd, 0.0);
        let (mut all_slots, mut staged) = (&mut *self.slots, &mut *self.staged);
        for chunk in self.chunks {
            let rows = &context.rows[chunk.rows()];
            let slots = take(&mut all_slots, rows.len() * (k - 1));
            node.begin(context);
            for (index, row) in rows.iter().enumerate() {
                let slot = &mut slots[index * (k - 1)..][..k - 1];
                node.look_ahead(context, chunk.rows().start + index, slot);
                node.take_in(context, row, slot);
            }
            node.conclude(context, chunk);

            gather(simd, context.beliefs, &chunk.members(), old.as_mut());
            for a in 0..k {
                let change = node.belief.as_ref()[a] - old.as_ref()[a];
                residual = residual.max(once_per_node(change.abs(), chunk));
            }
            let theta = context.propensity(simd, chunk);
            if chunk.is_spread() && theta[0] > context.hub_propensity {
                steady_hub(context, chunk, 0, theta[0], node.belief.as_mut());
            } else if self.wary {
                let gains = own_gain(context, theta, old.as_ref(), node.belief.as_ref());
                for lane in 0..chunk.positions().len() {
                    if gains[lane] > HUB_GAIN {
                        steady_hub(context, chunk, lane, theta[lane], node.belief.as_mut());
                    }
                }
            }
            let nodes = chunk.positions().len();
            let staged = take(&mut staged, nodes * k);
            for a in 0..k {
                let new = node.belief.as_ref()[a];
                moved.as_mut()[a] += once_per_node(theta * (new - old.as_ref()[a]), chunk);
                for (lane, belief) in new.to_array().into_iter().enumerate().take(nodes) {
                    staged[lane * k + a] = belief;
                }
            }

            for index in 0..rows.len() {
                node.reply(context, &mut slots[index * (k - 1)..][..k - 1]);
            }
        }
        for a in 0..k {
            self.moved[a] = moved.as_ref()[a].reduce_sum();
        }
        self.residual = residual.reduce_max();
    }
}

/// About the gain of the loop from each node through the field and back, between two of its beliefs.
#[inline(always)]
fn own_gain<S: Simd>(
    context: &Context,
    theta: f64x8<S>,
    old: &[f64x8<S>],
    new: &[f64x8<S>],
) -> f64x8<S> {
    let mut sum = f64x8::splat(theta.simd, 0.0);
    for a in 0..old.len() {
        let middle = (old[a] + new[a]) * 0.5;
        sum += (middle - middle * middle) * context.coupling.entries[(a, a)];
    }
    sum * theta * theta * context.field_scale
}

/// Replaces the plain update of the belief in a `lane` by the one that allows for its effect on the field.
#[inline(always)]
fn steady_hub<S: Simd>(
    context: &Context,
    chunk: &Chunk,
    lane: usize,
    theta: f64,
    belief: &mut [f64x8<S>],
) {
    let k = belief.len();
    let mut plain = vec![0.0; k];
    for a in 0..k {
        plain[a] = belief[a][lane];
    }
    let old = &context.beliefs[(chunk.positions().start + lane) * k..][..k];
    let scale = theta * theta * context.field_scale;
    let steady = consistent_belief(&plain, old, &context.coupling.entries, scale);
    for a in 0..k {
        if chunk.is_spread() {
            belief[a] = f64x8::splat(belief[a].simd, steady[a]);
        } else {
            belief[a][lane] = steady[a];
        }
    }
}

/// Cuts the first `count` entries off `slice`.
#[inline(always)]
fn take<'a, T>(slice: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let (head, tail) = std::mem::take(slice).split_at_mut(count);
    *slice = tail;
    head
}
