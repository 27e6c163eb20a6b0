//! The affinity, in the form that the sweeps multiply by.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lanes::LANES;
use crate::number::Matrix;

/// The least entry of a [`Coupling`]. A factor that is never zero can be divided out of a belief.
const FLOOR: f64 = 1e-50;

/// The affinity over its largest entry, raised to [`FLOOR`] where it is smaller.
#[derive(Debug)]
pub(super) struct Coupling {
    pub entries: Matrix<f64>,
    /// The largest affinity.
    pub scale: f64,
    /// The number of ratios of factors that can be multiplied without overflow.
    pub safe_run: u32,
    /// The entry between different groups, if it is the same for all: a product then costs O(k).
    between: Option<f64>,
    /// c_aa − `between` for each group, if subtracting that loses at most two digits.
    excess: Option<Vec<f64>>,
}

impl Coupling {
    pub fn new(affinity: &Matrix<f64>) -> Self {
        let scale = affinity.entries().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let entries = affinity.map(|c| (c / scale).max(FLOOR));
        let least = entries.entries().iter().copied().fold(0.5, f64::min);
        let between = entries[(0, 1)];
        let agrees = |entry: &f64| (entry - between).abs() <= 1e-13 * between;
        let uniform = (0..entries.rows()).all(|a| entries.row(a)[..a].iter().all(agrees));
        let safe_run = (-1000.0 / least.log2()) as u32;
        let diagonal = || (0..entries.rows()).map(|a| entries[(a, a)]);
        let mild = diagonal().all(|inside| 100.0 * inside >= between);
        let excess = mild.then(|| diagonal().map(|inside| inside - between).collect());
        Self { entries, scale, safe_run, between: uniform.then_some(between), excess }
    }

    /// The numbers in factor_a = between Σ_b message_b + excess_a message_a, if it has that form and
    /// k is large enough to gain from it. Factors can then be used as they are found, and not stored.
    #[inline(always)]
    pub fn shortcut(&self, k: usize) -> Option<(f64, &[f64])> {
        self.between.zip(self.excess.as_deref()).filter(|_| k > BLOCK + 1)
    }

    /// factor_a = Σ_b c_ab message_b. No term is subtracted, so tiny entries keep their precision.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, message: &[f64x8<S>], factor: &mut [f64x8<S>]) {
        let k = message.len();
        let (c, factor) = (&self.entries.entries()[..k * k], &mut factor[..k]);
        match self.between {
            Some(between) if k > BLOCK => apply_uniform(c, between, message, factor),
            _ => {
                // Only the widest vectors leave registers for two blocks, which keep both units busy.
                let doubles = if S::f64s::LEN == LANES { k / (2 * BLOCK) } else { 0 };
                for double in 0..doubles {
                    apply_rows::<S, { 2 * BLOCK }>(c, double * 2 * BLOCK, message, factor);
                }
                for block in 2 * doubles..k / BLOCK {
                    apply_rows::<S, BLOCK>(c, block * BLOCK, message, factor);
                }
                for a in k - k % BLOCK..k {
                    apply_rows::<S, 1>(c, a, message, factor);
                }
            }
        }
    }
}

/// The number of entries of a product that are summed side by side.
const BLOCK: usize = 4;

#[inline(always)]
fn apply_rows<S: Simd, const ROWS: usize>(
    c: &[f64],
    first: usize,
    message: &[f64x8<S>],
    factor: &mut [f64x8<S>],
) {
    let k = message.len();
    let mut sums = [message[0]; ROWS];
    for row in 0..ROWS {
        sums[row] *= c[first + row];
    }
    for b in 1..k {
        // The matrix is symmetric, so part of a column is read as part of a row.
        let column = &c[b * k + first..][..ROWS];
        for row in 0..ROWS {
            sums[row] = message[b].mul_add(column[row], sums[row]);
        }
    }
    factor[first..first + ROWS].copy_from_slice(&sums);
}

#[inline(always)]
fn apply_uniform<S: Simd>(c: &[f64], between: f64, message: &[f64x8<S>], factor: &mut [f64x8<S>]) {
    let k = message.len();
    let zero = f64x8::splat(message[0].simd, 0.0);
    let (mut before, mut after) = (zero, zero);
    for a in 0..k {
        factor[a] = before;
        before += message[a];
    }
    for a in (0..k).rev() {
        factor[a] = message[a].mul_add(c[a * k + a], (factor[a] + after) * between);
        after += message[a];
    }
}
