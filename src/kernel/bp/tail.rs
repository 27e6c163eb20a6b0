//! Shortening the slow end of a run.
//!
//! Where couplings are nearly hard, as in cliques, messages can creep towards their fixed point for
//! hundreds of sweeps, in steps that shrink by a steady ratio. A leap adds up the steps still to come.
//! It changes no fixed point, and only a plain sweep can end the run.

use super::state::{Progress, State};
use crate::Result;
use crate::error::ensure_memory;

/// The sweeps before a run is watched, and those of each stride after that.
const PLAIN: usize = 64;
const STRIDE: usize = 12;
/// The residual below which a leap is considered, and the ratios of a stride that are worth one.
const CALM: f64 = 1e-3;
const SLOW: std::ops::Range<f64> = 0.5..1.0;
/// The most by which the ratios of two strides may differ, as a share of their distance from 1.
/// Otherwise quicker motions are still alive, and a leap would magnify them.
const STEADY: f64 = 0.15;
/// The longest leap, in strides, and the largest factor by which it may change a number.
const LONGEST: f64 = 100.0;
const LARGEST_FACTOR: f64 = 1e10;
/// A leap needs a copy of the state, which is not made of more numbers than this.
const MOST_NUMBERS: usize = 1 << 27;

impl State<'_> {
    /// [`State::converge`], with a leap whenever the run has become slow and steady.
    pub(crate) fn converge_in_leaps(&mut self, tolerance: f64, most: usize) -> Result<Progress> {
        let count = self.numbers().count();
        let first = if count > MOST_NUMBERS { most } else { PLAIN.min(most) };
        let mut progress = self.converge(tolerance, first)?;
        let (mut earlier, mut ratios) = (Vec::new(), [0.0; 2]);
        while !(progress.converged || progress.breaks_constraints || progress.sweeps == most) {
            let [before, ratio] = ratios;
            let slow = progress.residual < CALM && SLOW.contains(&ratio);
            if slow && (ratio - before).abs() < STEADY * (1.0 - ratio) && !earlier.is_empty() {
                self.leap(&earlier, (ratio / (1.0 - ratio)).min(LONGEST));
                // The residual of the next stride is the first that can be compared with later ones.
                (progress.residual, ratios) = (f64::INFINITY, [0.0; 2]);
            }
            earlier.clear();
            if progress.residual < CALM {
                ensure_memory(
                    "a copy of the messages",
                    8 * (count - earlier.capacity().min(count)),
                )?;
                earlier.extend(self.numbers().map(|x| *x));
            }
            let next = self.converge(tolerance, STRIDE.min(most - progress.sweeps))?;
            ratios = [ratios[1], next.residual / progress.residual];
            progress = Progress { sweeps: progress.sweeps + next.sweeps, ..next };
        }
        Ok(progress)
    }

    /// Goes on from the `earlier` state through this one, by `length` times their distance. In
    /// logarithms, so that a belief stays the product of its factors.
    fn leap(&mut self, earlier: &[f64], length: f64) {
        for (x, old) in self.numbers().zip(earlier).filter(|(_, old)| **old > 0.0) {
            *x *= (*x / old).powf(length).clamp(LARGEST_FACTOR.recip(), LARGEST_FACTOR);
        }
        self.normalise();
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        self.beliefs.iter_mut().chain(self.slots.as_flattened_mut())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Layout, Options};
    use super::*;
    use crate::model::{BlockModel, Graph, Posterior, Prior};
    use crate::number::Matrix;

    #[test]
    fn leaps_reach_the_fixed_point_of_a_tight_triangle_sooner() {
        let graph = Graph::new(3, vec![[0, 1], [0, 2], [1, 2]]).unwrap();
        let affinity = Matrix::from_rows([[1.0, 1e-3], [1e-3, 1.0]]).unwrap();
        let model = BlockModel::new(Prior::new(&[1.002, 1.0]).unwrap(), affinity).unwrap();
        let posterior = Posterior { non_edges: false, ..Posterior::new(&model) };
        let layout = Layout::new(&graph).unwrap();
        let [mut plain, mut quick] =
            [(); 2].map(|()| State::new(&layout, posterior, &Options::default()).unwrap());
        let slow = plain.converge(1e-10, 100_000).unwrap();
        let fast = quick.converge_in_leaps(1e-10, 100_000).unwrap();
        assert!(
            slow.converged && fast.converged && 4 * fast.sweeps < slow.sweeps,
            "{fast:?} {slow:?}"
        );
        assert!((plain.marginals()[(0, 0)] - quick.marginals()[(0, 0)]).abs() < 1e-7);
    }
}
