//! The thresholds of three or more equal groups, by branch and bound over s.
//!
//! Nothing is assumed about the shape of q. The search rests on one inequality. With C the posterior
//! covariance of the label's indicator vector, κ its third cumulant and t = k s,
//!
//! ```text
//! dq/dt ∝ E tr C²,        d²q/dt² ∝ E (|κ|² − 2 tr C³) ≥ −E tr C²
//! ```
//!
//! because C ⪯ I/2. So q is a convex function of 1 − e^(−t), and lies below its chords in that
//! variable. On a cell from a to a + h this gives, for 0 ≤ x ≤ 1 and with D = q(a + h) − q(a),
//!
//! ```text
//! q(a + x h) ≤ q(a) + D x + D (e^(k h/2) − 1) x (1 − x)
//! ```

use super::series::{ORDER, Series};
use super::{Point, Thresholds};
use crate::model::Prior;
use crate::number::Real;
use crate::{Error, Result};

/// The most values of s that one search may evaluate. It needs about three for each bit of the answer.
const MAX_POINTS: usize = 20_000;

/// The two ratios whose suprema over s are 1/λ² at the thresholds. Both tend to 1 at s = 0.
#[derive(Clone, Copy)]
enum Ratio {
    /// q/s.
    Spinodal,
    /// 2 ∫q / s².
    Information,
}

/// A value of s, with upper bounds on q and ∫q there.
#[derive(Clone)]
struct Node<T> {
    s: T,
    overlap: T,
    integral: T,
}

pub(super) fn thresholds<T: Real>(prior: &Prior<T>) -> Result<Thresholds<T>> {
    let start = end_of_decline(prior);
    let spinodal = supremum(prior, Ratio::Spinodal, &start)?;
    // The second ratio is an average of the first, so it cannot exceed 1 unless the first does.
    if (spinodal.clone() - 1.0).is_zero() {
        return Ok(Thresholds::continuous(spinodal));
    }
    let information = supremum(prior, Ratio::Information, &start)?.sqrt().recip();
    Ok(Thresholds { stability: start.lift(1.0), spinodal: spinodal.sqrt().recip(), information })
}

/// An s up to which the series proves q(s) ≤ s, or zero if q starts convex.
///
/// For equal groups c₁ = 1 and c₂ = (k − 4)/2, so the first term that can be negative is the second,
/// or for four groups the third. It decides the sign while it outweighs all later ones.
fn end_of_decline<T: Real>(prior: &Prior<T>) -> T {
    let mut s = prior.probabilities()[0].lift(0.0);
    if prior.groups() <= 4 {
        let Series { coefficients, remainder } = Series::new(prior);
        let terms: Vec<T> = coefficients.into_iter().chain([remainder]).collect();
        let leading = prior.groups() - 2;
        let later = |s: &T| {
            (leading + 1..ORDER).map(|n| terms[n].abs() * s.powu((n - leading) as u32)).sum::<T>()
        };
        let mut candidates = (1..40).map(|halvings| s.lift(1.0).times_power_of_two(-halvings));
        s = candidates.find(|s| (later(s) + &terms[leading]).is_negative()).unwrap_or(s);
    }
    s
}

/// Encloses the supremum of the ratio, given that it is at most 1 up to `start`.
fn supremum<T: Real>(prior: &Prior<T>, ratio: Ratio, start: &T) -> Result<T> {
    let one = start.lift(1.0);
    let slack = one.times_power_of_two(4 - one.accuracy_bits() as i32) + 1.0;
    let mut search = Search { prior, ratio, slack, attained: one.clone(), ceiling: one.clone() };

    // Since q ≤ 1, neither ratio exceeds 2/s.
    let mut cells = Vec::new();
    let mut left = search.visit(start.clone())?;
    while !one.lift(2.0).is_below(&(left.s.clone() * &search.ceiling)) {
        let right = search.visit((left.s.clone() * 2.0 + &prior.probabilities()[0]).midpoint())?;
        cells.push([std::mem::replace(&mut left, right.clone()), right]);
    }
    // Breadth first, so that the ceiling has risen before any cell is cut very fine.
    let mut cells = std::collections::VecDeque::from(cells);
    for _ in 0..MAX_POINTS {
        let open = std::iter::from_fn(|| cells.pop_front()).find(|cell| !search.stays_below(cell));
        let Some([left, right]) = open else { return Ok(search.attained.hull(&search.ceiling)) };
        let middle = search.visit(left.s.hull(&right.s).midpoint())?;
        cells.extend([[left, middle.clone()], [middle, right]]);
    }
    Err(Error::NotEnclosed(format!("the threshold was not isolated by {MAX_POINTS} values of s")))
}

struct Search<'a, T> {
    prior: &'a Prior<T>,
    ratio: Ratio,
    /// The factor by which the ceiling is kept above every value seen.
    slack: T,
    /// A value that the ratio is known to reach.
    attained: T,
    /// The bound that is being proved. It only rises, so a cell that is below it stays so.
    ceiling: T,
}

impl<T: Real> Search<'_, T> {
    fn visit(&mut self, s: T) -> Result<Node<T>> {
        if s.is_zero() {
            return Ok(Node { overlap: s.clone(), integral: s.clone(), s });
        }
        let Point { overlap, integral, .. } = Point::new(self.prior, &s)?;
        let value = match self.ratio {
            Ratio::Spinodal => overlap.clone() / &s,
            Ratio::Information => integral.clone() * 2.0 / s.square(),
        };
        self.attained = self.attained.max(&value.lower());
        self.ceiling = self.ceiling.max(&(value * &self.slack).upper());
        Ok(Node { s, overlap: overlap.upper(), integral: integral.upper() })
    }

    /// Whether the ratio is proved to stay below the ceiling on the cell.
    ///
    /// Its numerator less the ceiling times its denominator is below a quadratic in x, and a quadratic
    /// is nowhere positive on [0, 1] if its three Bernstein coefficients are not.
    fn stays_below(&self, [left, right]: &[Node<T>; 2]) -> bool {
        let (a, h, c) = (&left.s, right.s.clone() - &left.s, &self.ceiling);
        let rise = (right.overlap.clone() - &left.overlap).max(&h.lift(0.0));
        let first_slope = rise.clone() * (h.clone() * self.prior.groups() as f64 / 2.0).exp();
        let excess = left.overlap.clone() - c.clone() * a;
        let [constant, linear, quadratic] = match self.ratio {
            Ratio::Spinodal => [excess, first_slope.clone() - h.clone() * c, rise - first_slope],
            Ratio::Information => [
                left.integral.clone() - a.square() * c / 2.0,
                excess * &h,
                (first_slope - h.clone() * c) * &h / 2.0,
            ],
        };
        let middle = linear.clone() / 2.0 + &constant;
        let end = linear + quadratic + &constant;
        [constant, middle, end]
            .iter()
            .all(|bernstein| bernstein.is_finite() && !bernstein.upper().is_positive())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least ceiling that is proved for the cell from 0.3 to 0.5, and the ratio's greatest value.
    fn ceiling_and_peak(groups: usize, ratio: Ratio) -> (f64, f64) {
        let prior = Prior::uniform(groups).unwrap();
        let mut search = Search { prior: &prior, ratio, slack: 1.0, attained: 0.0, ceiling: 0.0 };
        let nodes: Vec<_> = (6..=10).map(|n| search.visit(f64::from(n) / 20.0).unwrap()).collect();
        let cell = [nodes[0].clone(), nodes[4].clone()];
        let excess = |&ceiling: &f64| {
            search.ceiling = ceiling;
            Ok(if search.stays_below(&cell) { 1.0 } else { -1.0 })
        };
        (crate::number::enclose_root(excess, &0.0, &4.0).unwrap(), search.attained)
    }

    fn cells() -> Vec<(f64, f64)> {
        let cases = [(6, Ratio::Spinodal), (12, Ratio::Spinodal), (10, Ratio::Information)];
        cases.map(|(groups, ratio)| ceiling_and_peak(groups, ratio)).to_vec()
    }

    #[test]
    fn no_cell_is_proved_to_stay_below_a_value_that_it_reaches() {
        assert!(cells().iter().all(|(ceiling, peak)| ceiling >= peak), "{:?}", cells());
    }

    #[test]
    fn the_ceilings_of_cells_and_the_ends_of_decline_are_pinned() {
        let ends = [3, 4, 5].map(|groups| end_of_decline(&Prior::uniform(groups).unwrap()));
        insta::assert_snapshot!(format!("{:.5?} {ends:?}", cells()));
    }
}
