//! One pass over the features that gives both Bᵀm and Bt, where t depends on Bᵀm.
//!
//! The pass is bound by memory, so each row is fetched once: it is multiplied with m on arrival,
//! and added to the sum from cache while the next rows arrive. Entries of either precision are
//! widened as they are loaded, and all arithmetic is in f64.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, f64x8};
use rayon::prelude::*;

use crate::kernel::simd::{SimdLevel, prefetch};
use crate::model::{Entries, Features, large_buffer, with_entries};

const LANES: usize = 8;
const CACHE_LINE: usize = 64;
/// Rows that share each load of m and of the sum.
const TILE: usize = 4;
/// A thread's piece has at least this many rows, to be worth a sum of its own...
const PIECE_ROWS: usize = 96;
/// ...and at least this many entries, to be worth a task.
const PIECE_ENTRIES: usize = 1 << 15;
/// The response to a row takes as long as this many of its entries.
const RESPONSE: usize = 100;
/// The bytes of the longest row that is fetched a whole tile early. A longer one would be evicted
/// unread, so it is fetched only `LEAD` bytes early.
const LONGEST_EARLY: usize = 1 << 18;
const LEAD: usize = 1 << 10;
const MOST_PIECES: usize = 32;
/// A smaller matrix stays in cache, and a copy of a larger one might not fit in memory.
const WORTH_A_COPY: std::ops::Range<usize> = 1 << 22..1 << 29;

/// About the bytes that passes over these features take: the sums, and any copy.
pub(super) fn workspace(features: &Features) -> usize {
    let sums = 4 + 2 * (features.nodes() / PIECE_ROWS).min(MOST_PIECES);
    8 * sums * features.dimension() + worth_a_copy(features).map_or(0, |entries| 4 * entries.len())
}

fn worth_a_copy<'a>(features: &'a Features) -> Option<&'a [f64]> {
    let Entries::F64(entries) = features.entries() else { return None };
    WORTH_A_COPY.contains(&entries.len()).then_some(entries)
}

/// A matrix, with the workspace of passes over its rows.
pub(crate) struct Rows<'a> {
    features: &'a Features<'a>,
    /// A copy in single precision, and whether passes read it for now.
    rough: Option<Features<'static>>,
    reads_rough: bool,
    pub simd: SimdLevel,
    /// The sums of all pieces but the first.
    partial: Vec<f64>,
}

impl<'a> Rows<'a> {
    pub fn new(features: &'a Features<'a>, simd: SimdLevel) -> Self {
        Self { features, rough: None, reads_rough: false, simd, partial: Vec::new() }
    }

    /// Makes passes read a copy in single precision, if that pays. The entries must fit its range.
    pub fn roughen(&mut self) {
        let (features, width) = (self.features, self.features.dimension());
        if let (None, Some(entries)) = (&self.rough, worth_a_copy(features)) {
            let mut copy: Vec<f32> = large_buffer(entries.len());
            let pieces = copy.par_chunks_mut(PIECE_ENTRIES).zip(entries.par_chunks(PIECE_ENTRIES));
            pieces.for_each(|(to, from)| to.iter_mut().zip(from).for_each(|(y, x)| *y = *x as f32));
            self.rough = Some(Features::from_finite(width, copy));
        }
        self.reads_rough = self.rough.is_some();
    }

    /// Makes passes read the matrix itself. Returns whether they did not.
    pub fn refine(&mut self) -> bool {
        std::mem::take(&mut self.reads_rough)
    }

    /// Sets `sum` to Σ wᵢ bᵢ over the rows bᵢ from `first` on, one for each of `states`.
    ///
    /// The weight wᵢ is `respond(stateᵢ, ⟨bᵢ, m⟩)`, or `respond(stateᵢ, |bᵢ|²)` without `m`.
    /// The shape alone decides the order of all additions.
    pub fn pass<N: Send>(
        &mut self,
        first: usize,
        states: &mut [N],
        m: Option<&[f64]>,
        sum: &mut [f64],
        respond: impl Fn(&mut N, f64) -> f64 + Sync,
    ) {
        crate::threads::checkpoint();
        let features = self.rough.as_ref().filter(|_| self.reads_rough).unwrap_or(self.features);
        let (level, width) = (self.simd.level(), sum.len());
        assert_eq!(width, features.dimension());
        let work = states.len() * (width + RESPONSE);
        let affordable = (states.len() / PIECE_ROWS).min(work / PIECE_ENTRIES);
        let height = states.len().div_ceil(1 << affordable.clamp(1, MOST_PIECES).ilog2());
        self.partial.resize((states.len().div_ceil(height) - 1) * width, 0.0);

        let sums = rayon::iter::once(&mut *sum).chain(self.partial.par_chunks_mut(width));
        states.par_chunks_mut(height).zip(sums).enumerate().for_each(|(piece, (states, sum))| {
            let start = (first + piece * height) * width;
            sum.fill(0.0);
            with_entries!(features, entries => {
                let rows = &entries[start..][..states.len() * width];
                dispatch!(level, simd => pipeline(simd, rows, states, m, sum, &respond))
            });
        });
        for partial in self.partial.chunks_exact(width) {
            sum.iter_mut().zip(partial).for_each(|(sum, x)| *sum += x);
        }
    }
}

/// Runs through `rows` by tiles, adding each tile to `sum` while the next one is multiplied.
#[inline(always)]
fn pipeline<S: Simd, T: Entry, N>(
    simd: S,
    rows: &[T],
    states: &mut [N],
    m: Option<&[f64]>,
    sum: &mut [f64],
    respond: &impl Fn(&mut N, f64) -> f64,
) {
    let (width, last) = (sum.len(), states.len() - 1);
    // Past the end a tile repeats the last row, which then has the weight zero.
    let tile = |first: usize| from_fn(|r| &rows[(first + r).min(last) * width..][..width]);
    let (mut behind, mut weights) = (tile(0), [0.0; TILE]);
    for first in (0..=last + TILE).step_by(TILE) {
        let ahead = tile(first);
        let products = match m {
            Some(m) => step::<S, T, false>(simd, ahead, m, behind, weights, sum),
            None => step::<S, T, true>(simd, ahead, &[], behind, weights, sum),
        };
        for r in 0..TILE {
            weights[r] = states.get_mut(first + r).map_or(0.0, |state| respond(state, products[r]));
        }
        behind = ahead;
    }
}

/// Adds the rows `behind`, times `weights`, to `sum`. Returns the products of the rows `ahead`
/// with `m`, or with themselves if `SQUARE`.
#[inline(always)]
fn step<S: Simd, T: Entry, const SQUARE: bool>(
    simd: S,
    ahead: [&[T]; TILE],
    m: &[f64],
    behind: [&[T]; TILE],
    weights: [f64; TILE],
    sum: &mut [f64],
) -> [f64; TILE] {
    let (vectors, rest) = sum.as_chunks_mut::<LANES>();
    let count = vectors.len();
    let ahead_vectors: [_; TILE] = from_fn(|r| &ahead[r].as_chunks::<LANES>().0[..count]);
    let behind_vectors: [_; TILE] = from_fn(|r| &behind[r].as_chunks::<LANES>().0[..count]);
    let m_vectors = if SQUARE { &[] } else { &m.as_chunks::<LANES>().0[..count] };

    let mut lanes = [f64x8::splat(simd, 0.0); TILE];
    let next_tile = ahead[0].as_ptr().wrapping_add(TILE * ahead[0].len());
    let stays_in_cache = size_of_val(ahead[0]) <= LONGEST_EARLY;
    for at in 0..count {
        if stays_in_cache {
            // One run through the next tile streams faster than four through this one.
            for entry in (0..TILE * LANES).step_by(CACHE_LINE / size_of::<T>()) {
                prefetch(simd, next_tile.wrapping_add(at * TILE * LANES + entry).cast());
            }
        } else {
            for row in ahead {
                prefetch(
                    simd,
                    row.as_ptr().wrapping_add(at * LANES).wrapping_byte_add(LEAD).cast(),
                );
            }
        }
        let mut total = f64x8::load_array(simd, vectors[at]);
        // Unrolled by hand, so that `lanes` stays in registers at any level of optimisation.
        macro_rules! rows {
            ($($r:literal)*) => {$(
                let entries = T::load(simd, &ahead_vectors[$r][at]);
                let other = if SQUARE { entries } else { f64::load(simd, &m_vectors[at]) };
                lanes[$r] = entries.mul_add(other, lanes[$r]);
                total = T::load(simd, &behind_vectors[$r][at]).mul_add(weights[$r], total);
            )*};
        }
        rows!(0 1 2 3);
        total.store_array(&mut vectors[at]);
    }

    let mut products = [0.0; TILE];
    for r in 0..TILE {
        products[r] = lanes[r].reduce_sum();
        for (at, total) in (count * LANES..).zip(&mut *rest) {
            let entry: f64 = ahead[r][at].into();
            products[r] += entry * if SQUARE { entry } else { m[at] };
            *total += weights[r] * behind[r][at].into();
        }
    }
    products
}

/// A type in which features are stored.
trait Entry: Copy + Into<f64> {
    fn load<S: Simd>(simd: S, entries: &[Self; LANES]) -> f64x8<S>;
}

impl Entry for f64 {
    #[inline(always)]
    fn load<S: Simd>(simd: S, entries: &[f64; LANES]) -> f64x8<S> {
        f64x8::load_array_ref(simd, entries)
    }
}

impl Entry for f32 {
    #[inline(always)]
    fn load<S: Simd>(simd: S, entries: &[f32; LANES]) -> f64x8<S> {
        let (low, high) = f32x8::load_array_ref(simd, entries).widen();
        low.combine(high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small integers make every order of summation exact.
    #[test]
    fn a_pass_equals_the_two_plain_products_for_any_shape() {
        for (nodes, width) in [(2, 1), (4, 8), (5, 7), (6, 9), (10, 50), (403, 333)] {
            let entry = |i: usize, q: usize| ((i * 7 + q * q) % 11) as f64 - 5.0;
            let double: Vec<f64> =
                (0..nodes * width).map(|at| entry(at / width, at % width)).collect();
            let single: Vec<f32> = double.iter().map(|&x| x as f32).collect();
            let m: Vec<f64> = (0..width).map(|q| (q % 5) as f64 - 1.0).collect();
            let stored = [Features::new(nodes, width, double), Features::new(nodes, width, single)];
            for (features, m) in
                stored.iter().flatten().flat_map(|f| [(f, Some(&m[..])), (f, None)])
            {
                let product =
                    |i| (0..width).map(move |q| entry(i, q) * m.map_or(entry(i, q), |m| m[q]));
                let products: Vec<f64> = (1..nodes).map(|i| product(i).sum()).collect();
                let column = |q| (1..nodes).map(|i| entry(i, q) * (products[i - 1] + 1.0)).sum();
                let expected: Vec<f64> = (0..width).map(column).collect();
                for simd in SimdLevel::available() {
                    let (mut seen, mut sum) = (vec![0.0; nodes - 1], vec![f64::NAN; width]);
                    Rows::new(features, simd).pass(1, &mut seen, m, &mut sum, |seen, product| {
                        *seen = product;
                        product + 1.0
                    });
                    assert_eq!((&seen, &sum), (&products, &expected), "{simd}");
                }
            }
        }
    }
}
