//! The thresholds of two groups, where the shape of q can be proved.
//!
//! **Claim.** If 6 p (1 − p) ≥ 1 then q is concave. Otherwise it is convex and then concave.
//!
//! *Proof.* Let π be the posterior of one label and w = π (1 − π). The generator of the posterior
//! (see `series`) makes q″ a positive multiple of E w² (1 − 6 w). Up to a positive factor that depends
//! on s alone, the log-odds x have density cosh(x/2) exp(−(x − x₀)² / 2bs), where x₀ is the prior's and
//! b = 1/(p (1 − p)). Folding it about x₀, q″ has the sign of
//!
//! ```text
//! ∫₀^∞ exp(−y² / 2bs) H(y) dy,    H(y) = h(x₀ + y) + h(x₀ − y),    h = sech³(x/2) − 1.5 sech⁵(x/2)
//! ```
//!
//! This is a Laplace transform in y², so by Descartes' rule for such transforms q″ has no more zeros in s
//! than H has changes of sign in y. With u = b/4 ≥ 1 and r = sinh²(y/2), H has the sign of the cubic
//!
//! ```text
//! u² (u − 1.5) + u (u − 1)(4u − 15) r + (25u − 16u² − 7.5) r² + (4u − 3) r³
//! ```
//!
//! Now q is increasing and bounded, so it cannot end convex. If u ≤ 1.5, the first two coefficients are
//! not positive and the last is, so H changes sign once, from negative to positive. Then q″ starts
//! negative and has at most one zero, so it stays negative. If u > 1.5, the cubic is positive at both
//! ends of r ≥ 0 and so changes sign at most twice. Then q″ starts positive and changes sign once. ∎
//!
//! So in the second case q − s q′, whose derivative is −s q″, is negative and then positive; and so is
//! 2 ∫q − s q, whose derivative is q − s q′. Their roots are the maximisers of q/s and of 2 ∫q / s².

use super::series::Series;
use super::{Point, Thresholds};
use crate::Result;
use crate::model::Prior;
use crate::number::{Real, enclose_root};

/// Below this s / (p (1 − p)), `f64` loses more to cancellation than the series does to its remainder.
const SERIES_REACH: f64 = 0.05;

/// Below this p (1 − p), I_X is so small that its absolute error in `f64` would spoil ∫q.
const RARE: f64 = 1e-3;

pub(super) fn thresholds<T: Real>(prior: &Prior<T>) -> Result<Thresholds<T>> {
    let variance = prior.probabilities()[0].clone() * &prior.probabilities()[1];
    let (zero, one) = (variance.lift(0.0), variance.lift(1.0));
    if (variance.clone() * 6.0 - 1.0).is_positive() {
        return Ok(Thresholds::continuous(one));
    }
    let at = |s: &T| {
        if T::RIGOROUS || s.to_f64() > SERIES_REACH * variance.to_f64() {
            let point = Point::new(prior, s)?;
            let rare = !T::RIGOROUS && variance.to_f64() < RARE;
            return Ok(if rare {
                Point { integral: integrate(prior, s)?, ..point }
            } else {
                point
            });
        }
        let series = Series::new(prior);
        let integral = series.sum(s, |n| 1.0 / (n + 1.0)) * s;
        Ok(Point { overlap: series.sum(s, |_| 1.0), slope: series.sum(s, |n| n) / s, integral })
    };
    // At either root λ² = s/q(s) ≤ 1, so s ≤ 1. Since q increases, the root's ends bound λ.
    let threshold = |condition: fn(Point<T>, &T) -> T| -> Result<T> {
        let root = enclose_root(|s| Ok(condition(at(s)?, s)), &zero, &one)?;
        let overlap = at(&root.lower())?.overlap.hull(&at(&root.upper())?.overlap);
        Ok((root / overlap).sqrt().min(&one))
    };
    Ok(Thresholds {
        spinodal: threshold(|point, s| point.overlap - point.slope * s)?,
        information: threshold(|point, s| point.integral * 2.0 - point.overlap * s)?,
        stability: one,
    })
}

/// ∫₀ˢ q by the tanh-sinh rule, with no bound on its error.
fn integrate<T: Real>(prior: &Prior<T>, s: &T) -> Result<T> {
    const STEP: f64 = 1.0 / 64.0;
    let term = |node: i32| {
        let (t, pi) = (s.lift(f64::from(node) * STEP), s.pi());
        let odds = (t.sinh() * &pi).exp();
        let x = odds.clone() / (odds.clone() + 1.0);
        let overlap = Point::new(prior, &(x.clone() * s))?.overlap;
        Ok(overlap * x / (odds + 1.0) * t.cosh() * pi * s * STEP)
    };
    (-208..=208).map(term).sum()
}

#[cfg(test)]
#[cfg(feature = "rigorous")]
mod tests {
    use super::*;
    use crate::number::{Field, Interval};

    #[test]
    fn floats_keep_their_digits_near_the_critical_weight_and_for_a_rare_group() {
        for p in [0.2105, 1e-9] {
            let float = thresholds(&Prior::new(&[p, 1.0 - p]).unwrap()).unwrap();
            let weights = [p, 1.0 - p].map(|x| Interval::from_f64(x, Interval::bits_for(30)));
            let proved = thresholds(&Prior::new(&weights).unwrap()).unwrap();
            for (x, y) in
                [(float.spinodal, proved.spinodal), (float.information, proved.information)]
            {
                assert!(y.has_digits(15) && (x / y.to_f64() - 1.0).abs() < 1e-11, "{x}, not {y}");
                assert!(x < 1.0 - 1e-6);
            }
        }
    }
}
