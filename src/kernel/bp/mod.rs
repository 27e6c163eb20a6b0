//! Tuned belief propagation for the block model with k groups.
//!
//! It solves the equations of [`crate::reference::bp`]. [`solve`] does a whole job. A [`State`] can
//! also be started from given marginals, and continued under a changed model.

mod constraints;
mod coupling;
mod exchange;
mod hub;
mod lanes;
mod layout;
mod measure;
mod node;
mod pages;
mod repair;
mod schedule;
mod setting;
mod solution;
mod state;
mod sweep;
mod tail;

pub use layout::Layout;
pub use measure::Statistics;
pub use solution::Solution;
pub use state::{Progress, State};

use self::repair::{RESTLESS, Repair};
use crate::error::ensure;
use crate::kernel::simd::SimdLevel;
use crate::model::Posterior;
use crate::{Error, Result};

/// What decides between runs that have all converged, or none of which has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// The lowest Bethe free energy.
    #[default]
    FreeEnergy,
    /// The lowest trace of the predicted MMSE matrix.
    PredictedError,
}

impl Selection {
    fn choose(self, first: Option<Solution>, second: Option<Solution>) -> Option<Solution> {
        let score = |solution: &Solution| match self {
            Self::FreeEnergy => solution.free_energy,
            Self::PredictedError => solution.mmse.trace(),
        };
        let both = first.into_iter().chain(second);
        both.min_by(|x, y| y.converged.cmp(&x.converged).then(score(x).total_cmp(&score(y))))
    }
}

/// The settings of [`solve`].
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The bound on the change of any marginal probability in the last sweep. Default 1e-6.
    pub tolerance: f64,
    /// The most sweeps in one run. Default 1000.
    pub max_sweeps: usize,
    /// The number of runs, each from its own random start. Default 1.
    pub restarts: usize,
    /// Which of the runs is returned.
    pub selection: Selection,
    /// The seed of the random starts. Default 0.
    pub seed: u64,
    /// The instruction set.
    pub simd: SimdLevel,
}

impl Default for Options {
    fn default() -> Self {
        let (selection, simd) = Default::default();
        Self { tolerance: 1e-6, max_sweeps: 1000, restarts: 1, selection, seed: 0, simd }
    }
}

/// Runs belief propagation from random starts, and returns the best run.
///
/// A run whose groups do not fit their labels, in size or in density, is repaired and continued. A
/// run that has not converged is returned only if none has, and is marked. Contradictory hard
/// constraints are an error.
///
/// ```
/// use sbm_limits::kernel::bp::{Layout, Options, solve};
/// use sbm_limits::model::{BlockModel, Evidence, Graph, Posterior, Prior};
/// use sbm_limits::number::Matrix;
///
/// let graph = Graph::new(6, vec![[0, 1], [0, 2], [1, 2], [2, 3], [3, 4], [3, 5], [4, 5]])?;
/// let model = BlockModel::new(Prior::uniform(2)?, Matrix::from_rows([[4.0, 0.5], [0.5, 4.0]])?)?;
/// let mut evidence = Evidence::none(6, 2);
/// evidence.reveal(0, 1)?;
/// evidence.reveal(5, 0)?;
/// let posterior = Posterior { evidence: Some(&evidence), ..Posterior::new(&model) };
/// let solution = solve(&Layout::new(&graph)?, posterior, &Options::default())?;
/// assert!(solution.converged);
/// assert_eq!(solution.labels(), [1, 1, 1, 0, 0, 0]);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn solve(layout: &Layout, posterior: Posterior, options: &Options) -> Result<Solution> {
    ensure(options.restarts > 0, "restarts", "be at least 1", options.restarts)?;
    let mut state = State::new(layout, posterior, options)?;
    let mut best = run(&mut state, options)?;
    for _ in 1..options.restarts {
        state.restart();
        best = options.selection.choose(best, run(&mut state, options)?);
    }
    let cause = "the hard constraints seem contradictory: every run ended with edges between groups \
                 whose affinity is zero";
    best.ok_or_else(|| Error::Invalid(cause.into()))
}

/// The sweeps after which a start is first examined for a [`Repair`]. The interval then doubles.
const FIRST_STAGE: usize = 4;
/// The longest interval. A run whose residual does not halve in it is stuck, and so is one
/// that is [`RESTLESS`] at both ends of an interval of 16 sweeps or more.
const LAST_STAGE: usize = 64;
/// Below this residual the groups have formed, and their statistics can be judged.
const FORMED: f64 = 1e-2;
/// The number of repairs in a row that may fail to lead to a better fixed point than one in hand.
const PATIENCE: usize = 4;

/// One run, with its repairs. It has no result if it settles only on forbidden edges.
fn run(state: &mut State, options: &Options) -> Result<Option<Solution>> {
    let Options { tolerance, max_sweeps, .. } = *options;
    let (mut best, mut sweeps, mut stage, mut previous) = (None, 0, FIRST_STAGE, 0.0);
    let (mut lowest, mut attempts, mut failures, mut started) = (f64::INFINITY, 0, 0, 0);
    loop {
        let progress = state.converge(tolerance, stage.min(max_sweeps - sweeps))?;
        sweeps += progress.sweeps;
        let settled = progress.converged || progress.breaks_constraints;
        let ended = settled || sweeps == max_sweeps;
        let before = std::mem::replace(&mut previous, progress.residual);
        let restless = stage > 2 * FIRST_STAGE && progress.residual.min(before) > RESTLESS;
        // The first wrong labellings need not be found to the full tolerance.
        let formed = progress.residual < FORMED && attempts < PATIENCE && lowest.is_infinite();
        let stuck = ended
            || restless
            || formed
            || (stage == LAST_STAGE && 2.0 * progress.residual > before);
        stage = LAST_STAGE.min(2 * stage);

        let solution = (ended && !progress.breaks_constraints).then(|| state.solution(progress));
        // Away from a fixed point the free energy means nothing.
        let energy = || solution.as_ref().map_or_else(|| state.free_energy(), |s| s.free_energy);
        match settled.then(energy).filter(|energy| *energy < lowest - tolerance) {
            Some(energy) => (lowest, failures) = (energy, 0),
            None => failures += usize::from((settled || restless) && lowest.is_finite()),
        }
        best = Selection::FreeEnergy.choose(best, solution);

        // The last start keeps half of the sweeps, in case it is only slow.
        let may_repair = failures < PATIENCE && 2 * sweeps < max_sweeps;
        let attempt = stuck.then_some(attempts);
        let progress = Progress { sweeps: sweeps - started, ..progress };
        match may_repair.then(|| Repair::diagnose(state, progress, attempt)).flatten() {
            Some(repair) => {
                repair.apply(state);
                state.perturb();
                if stuck {
                    (stage, attempts, started) = (FIRST_STAGE, attempts + 1, sweeps);
                }
            }
            None if ended || failures >= PATIENCE => {
                let best = best.map(|solution| Solution { sweeps, ..solution });
                return best.map(|best| exchange::improve(state, best, options)).transpose();
            }
            None => {}
        }
    }
}
