//! A local search over the labellings of the groups that a run has found.
//!
//! A fixed point with two labels exchanged can have plausible counts of nodes and edges. Then only the
//! lower free energy of the right one shows it up.

use super::repair::{Repair, is_exchangeable};
use super::{Options, Solution, State};
use crate::Result;

/// A run that ends in fewer sweeps is trusted: a model settles slowly on labels that fit it badly.
const QUICK: usize = 40;
/// The most pairs of labels that are tried from one fixed point. It is all of them for three groups.
const PAIRS: usize = 3;
/// The tolerance of a trial, and its most sweeps.
const TRIAL: (f64, usize) = (1e-3, 64);

/// Exchanges pairs of labels, those of the most similar weights first, while the free energy falls.
pub(super) fn improve(
    state: &mut State,
    mut best: Solution,
    options: &Options,
) -> Result<Solution> {
    let model = &state.setting.model;
    if best.sweeps < QUICK || !state.setting.non_edges || is_exchangeable(model) {
        return Ok(best);
    }
    let (p, k) = (model.prior().probabilities(), model.groups());
    let mut pairs: Vec<_> = (0..k).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    let unlikeness = |&[a, b]: &[usize; 2]| (p[a] / p[b]).ln().abs();
    pairs.sort_by(|x, y| unlikeness(x).total_cmp(&unlikeness(y)));
    pairs.truncate(PAIRS);

    let (mut sweeps, mut untried) = (best.sweeps, pairs.len());
    for &[a, b] in pairs.iter().cycle() {
        if untried == 0 || sweeps + TRIAL.1 >= options.max_sweeps {
            break;
        }
        untried -= 1;
        state.set_beliefs(&best.marginals);
        Repair::exchange(k, a, b).apply(state);
        state.start_quietly();
        let trial = state.converge(TRIAL.0, TRIAL.1)?;
        sweeps += trial.sweeps;
        let lower = |energy: f64| !best.converged || energy < best.free_energy - options.tolerance;
        if trial.converged && lower(state.free_energy()) {
            let progress = state.converge(options.tolerance, options.max_sweeps - sweeps)?;
            sweeps += progress.sweeps;
            if progress.converged && lower(state.free_energy()) {
                (best, untried) = (state.solution(progress), pairs.len() - 1);
            }
        }
    }
    Ok(Solution { sweeps, ..best })
}
