//! The update of a node whose own share of the field is large.
//!
//! Under degree correction a hub feels its own marginal through the field, with a gain of θ²c/n. If
//! that exceeds 1, plain updates flip the hub back and forth for ever. So the hub moves to the belief
//! that is consistent with the field it causes. The fixed points are the same.

use super::node::LEAST_LOG_BELIEF;
use crate::number::Matrix;

/// The gain above which a node is treated as a hub.
pub(super) const HUB_GAIN: f64 = 0.5;
/// A node of modest degree has such a gain too, if it is torn between small, dense groups. Every
/// node is examined for that once a run has taken this many sweeps.
pub(super) const WARY_AGE: usize = 100;
/// The most rounds over the groups. The next sweep takes up what they leave.
const ROUNDS: usize = 10;

/// The ψ with ψ_a ∝ plain_a exp(−scale Σ_b c_ab (ψ_b − old_b)).
///
/// It trades probability between the likeliest group and each other in turn, solving for their odds.
pub(super) fn consistent_belief(
    plain: &[f64],
    old: &[f64],
    c: &Matrix<f64>,
    scale: f64,
) -> Vec<f64> {
    let (k, mut psi) = (old.len(), old.to_vec());
    for _ in 0..ROUNDS {
        let top = (0..k).fold(0, |top, a| if psi[a] > psi[top] { a } else { top });
        let mut moved: f64 = 0.0;
        for a in (0..k).filter(|&a| a != top) {
            let reaction: f64 = (0..k).map(|b| (c[(a, b)] - c[(top, b)]) * (psi[b] - old[b])).sum();
            let wanted = (plain[a] / plain[top]).ln() - scale * reaction;
            let slope = scale * (c[(a, a)] + c[(top, top)] - 2.0 * c[(a, top)]).max(0.0);
            let (before, both) = (psi[a], psi[a] + psi[top]);
            let share = |log_odds: f64| both / (1.0 + (-log_odds).exp());
            let log_odds = bisect(|x| x - wanted + slope * (share(x) - before));
            (psi[a], psi[top]) = (share(log_odds), share(-log_odds));
            moved = moved.max((psi[a] - before).abs());
        }
        if moved < 1e-14 {
            break;
        }
    }
    psi.into_iter().map(|psi| psi.max(LEAST_LOG_BELIEF.exp())).collect()
}

/// The zero of an increasing function, within the range of log-odds that beliefs can have.
fn bisect(function: impl Fn(f64) -> f64) -> f64 {
    let (mut point, mut step) = (0.0, -LEAST_LOG_BELIEF);
    while step > f64::EPSILON {
        step /= 2.0;
        point -= step.copysign(function(point));
    }
    point
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_belief_agrees_with_the_field_it_causes() {
        let c = Matrix::from_fn(3, 3, |a, b| if a == b { 9.0 } else { 1.0 });
        let (plain, old) = ([1e-9, 1.0, 1e-80], [0.7, 0.1, 0.2]);
        let psi = consistent_belief(&plain, &old, &c, 20.0);
        let gap = |a: usize| (psi[a] / plain[a]).ln() + 160.0 * (psi[a] - old[a]);
        assert!((gap(0) - gap(1)).abs() < 1e-9 && (gap(0) - gap(2)).abs() < 1e-9, "{psi:?}");
        assert!((psi.iter().sum::<f64>() - 1.0).abs() < 1e-14);
    }
}
