//! The Gaussian channel Y = S^(1/2) X + N, whose input X is a whitened label.
//!
//! | Prior and S | Method | File |
//! |---|---|---|
//! | up to four groups | a trapezoid rule with a proved error | `overlaps`, `grid`, `sums`, `logarithm`, `lanes` |
//! | equal groups, S = sI | a double sum with a proved error | `equal` |
//! | anything else | randomised quasi-Monte Carlo | `sampled` |

pub(super) mod equal;
mod grid;
mod lanes;
mod logarithm;
pub(super) mod overlaps;
mod sampled;
mod sums;
#[cfg(test)]
mod tests;

pub use sampled::channel_monte_carlo;

use nalgebra::DMatrix;

use self::overlaps::{Effort, MAX_GRID_GROUPS, Overlaps, QUARTIC_RATE};
use self::overlaps::{largest, overlaps, pairs, unknown_factor};
use crate::error::ensure;
use crate::model::Prior;
use crate::number::{Domain, Matrix, Real};
use crate::{Error, Result};

/// The most groups for which the channel is estimated by sampling.
pub(crate) const MAX_SAMPLED_GROUPS: usize = 64;

/// The most groups for which the Hessian, which has (k − 1)⁴ entries, is formed.
const MAX_HESSIAN_GROUPS: usize = 16;

/// The largest entry of S, and the largest |μ_a|², so that no product overflows in `f64`.
const MAX_SIZE: f64 = 1e100;

/// Below this squared distance, I_X in `f64` is taken from its slopes to keep its relative accuracy.
const WEAK_SIGNAL: f64 = 1e-3;

/// What the Gaussian channel reveals about its input, at one S.
#[derive(Clone, Debug)]
pub struct Channel<T> {
    /// I_X(S), in nats.
    pub information: T,
    /// M_X(S), which is twice the gradient of I_X.
    pub mmse: Matrix<T>,
    /// The Hessian of I_X, from [`channel_with_hessian`] only.
    pub hessian: Option<Matrix<T>>,
    /// The standard error of each number above, if they were estimated by sampling.
    pub standard_error: Option<Box<Channel<T>>>,
}

/// The channel at S = sI, for a prior that makes M_X a multiple of I.
#[derive(Clone, Debug)]
pub struct ScalarChannel<T> {
    /// I_X(sI), in nats. Its derivative in s is (k − 1) m(s) / 2.
    pub information: T,
    /// The number m(s) with M_X(sI) = m(s) I.
    pub mmse: T,
    /// The derivative m′(s).
    pub slope: T,
}

/// The mutual information and the MMSE matrix of the Gaussian channel.
///
/// ```text
/// I_X(S) = I(X; Y)        M_X(S) = E Cov(X | Y)        Y = S^(1/2) X + N
/// ```
///
/// For up to four groups, and for equal groups with S = sI, `f64` is good to about 1e-13 and an
/// interval encloses the values for every semidefinite S within its argument. Otherwise `f64` gives
/// an estimate with its [`Channel::standard_error`], for up to 64 groups, and an interval is refused.
///
/// Source: Reeves, Mayya and Volfovsky, (7) and (8). Domain: S ⪰ 0, which may be singular.
///
/// ```
/// use sbm_limits::{model::Prior, number::Matrix, theory::block::channel};
///
/// let s = Matrix::from_rows([[0.8, 0.3], [0.3, 0.5]])?;
/// let result = channel(&Prior::new(&[6.0, 3.0, 1.0])?, &s)?;
/// assert!((result.information - 0.427037110166674_f64).abs() < 1e-13);
/// assert!((result.mmse[(0, 1)] + 0.148443736775212).abs() < 1e-13);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn channel<T: Real>(prior: &Prior<T>, s: &Matrix<T>) -> Result<Channel<T>> {
    evaluate(prior, s, false)
}

/// [`channel`], together with the Hessian of I_X.
///
/// ```text
/// ∇² I_X(S) = −½ E[C ⊗ C]        C = Cov(X | Y)
/// ```
///
/// With l = k − 1, the entry in row i l + i′ and column j l + j′ is −½ E[C_ij C_i′j′]. The second
/// derivative in symmetric directions A and B is vec(A)ᵀ ∇² I_X vec(B) = −½ E tr(C A C B).
///
/// Source: Reeves, Mayya and Volfovsky, (10). Domain: S ⪰ 0, and at most 16 groups.
///
/// ```
/// use sbm_limits::{model::Prior, number::Matrix, theory::block::channel_with_hessian};
///
/// let at_zero = channel_with_hessian(&Prior::new(&[1.0, 4.0])?, &Matrix::scalar(1, &0.0))?;
/// assert!((at_zero.hessian.unwrap()[(0, 0)] + 0.5_f64).abs() < 1e-15);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn channel_with_hessian<T: Real>(prior: &Prior<T>, s: &Matrix<T>) -> Result<Channel<T>> {
    let (groups, limit) = (prior.groups(), format_args!("be at most {MAX_HESSIAN_GROUPS}"));
    ensure(groups <= MAX_HESSIAN_GROUPS, "the number of groups for a Hessian", limit, groups)?;
    evaluate(prior, s, true)
}

/// The channel at S = sI, for two groups or for any number of equal groups.
///
/// ```text
/// M_X(sI) = m(s) I        m′(s) = −E tr(C²) / (k − 1)
/// ```
///
/// An interval s may be wide: I_X and m are monotone, and are then taken from its ends.
///
/// Source: Reeves, Mayya and Volfovsky, (7) to (10). Domain: s ≥ 0.
///
/// ```
/// use sbm_limits::{model::Prior, theory::block::scalar_channel};
///
/// assert!((scalar_channel(&Prior::uniform(2)?, &1.0)?.mmse - 0.449599509206673).abs() < 1e-14);
/// let many = scalar_channel(&Prior::uniform(100)?, &0.1)?;
/// assert!((many.information - 3.626509535892342).abs() < 1e-13);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn scalar_channel<T: Real>(prior: &Prior<T>, s: &T) -> Result<ScalarChannel<T>> {
    Domain::NonNegative.check("s", s)?;
    check_size("s", s)?;
    if prior.groups() > 2 && common_weight(prior).is_none() {
        return Err(Error::Invalid(
            "M_X is a multiple of I only for two or for equal groups".into(),
        ));
    }
    let s = s.max(&s.lift(0.0));
    let width = s.upper() - s.lower();
    if width.times_power_of_two(s.accuracy_bits() as i32 / 2).to_f64() <= 1.0 {
        return narrow_scalar_channel(prior, &s, true);
    }
    let low = narrow_scalar_channel(prior, &s.lower(), true)?;
    let high = narrow_scalar_channel(prior, &s.upper(), false)?;
    let p = prior.probabilities();
    let moved = (p[0].recip() + p[1].recip()) * width * QUARTIC_RATE;
    Ok(ScalarChannel {
        information: low.information.hull(&high.information),
        mmse: low.mmse.hull(&high.mmse),
        slope: low.slope * unknown_factor(&moved),
    })
}

/// [`scalar_channel`] from one evaluation. The slope is left at zero unless it is asked for.
fn narrow_scalar_channel<T: Real>(
    prior: &Prior<T>,
    s: &T,
    slope: bool,
) -> Result<ScalarChannel<T>> {
    let (p, k) = (prior.probabilities(), prior.groups() as f64);
    let (effort, zero) = (Effort::of(s, slope), s.lift(0.0));
    let (first, second) = match common_weight(prior) {
        Some(weight) => (weight.clone(), weight),
        None => (p[0].clone(), p[1].clone()),
    };
    let length_sq = first.recip() + second.recip();
    let distance = length_sq.clone() * s;
    let sums = match p.len() {
        2 => overlaps(p, std::slice::from_ref(&distance), effort)?,
        groups => equal::overlaps(groups, &first, &distance, effort)?,
    };
    // Σ_P p_a p_b d_P d_Pᵀ = I, and d_P · d_Q is ±1/p for pairs that share one label.
    let mmse = (sums.quadratic[0].clone() / &first / &second).min(&s.lift(1.0));
    let slope = match &sums.quartic[..] {
        [] => zero,
        [same] => -(length_sq.square() * same),
        [same, shared, ..] => {
            -(same.clone() * 2.0 + shared.clone() * (k - 2.0)) * k / first.square()
        }
    };
    let trace = s.clone() * (k - 1.0);
    let traces = [trace.clone(), trace.clone() * s, trace * &mmse];
    let information = information(entropy(p) - sums.equivocation, traces, &distance);
    Ok(ScalarChannel { information, mmse, slope })
}

fn evaluate<T: Real>(prior: &Prior<T>, s: &Matrix<T>, hessian: bool) -> Result<Channel<T>> {
    let (p, groups) = (prior.probabilities(), prior.groups());
    s.check_symmetric("s", groups - 1)?;
    let effort = Effort::of(&s[(0, 0)], hessian);
    let isotropic = common_weight(prior).zip(common_diagonal(s)).filter(|_| groups > 3);
    if let Some((_, s)) = isotropic.as_ref().filter(|_| !hessian) {
        Domain::NonNegative.check("s", s)?;
        check_size("s", s)?;
        return Ok(narrow_scalar_channel(prior, s, false)?.expanded(groups - 1));
    }
    if isotropic.is_none() && groups > MAX_GRID_GROUPS {
        check_sampling::<T>(groups)?;
    }
    check_semidefinite("s", s, groups - 1)?;
    let differences = differences(prior)?;
    let distances = squared_lengths(&differences, s);
    let assemble = |sums: &Overlaps<T>| assemble(p, s, &differences, &distances, sums);
    if let Some((weight, s)) = isotropic {
        let sums = equal::overlaps(groups, &weight, &(s * 2.0 / &weight), effort)?;
        Ok(assemble(&for_every_pair(groups, sums)))
    } else if groups <= MAX_GRID_GROUPS {
        Ok(assemble(&overlaps(p, &distances, effort)?))
    } else {
        let floats = |numbers: &[T]| numbers.iter().map(T::to_f64).collect::<Vec<f64>>();
        let replicates = sampled::replicates(&floats(p), &floats(&distances), hessian);
        let lifted = replicates.iter().map(|sums| assemble(&sums.map(|&sum| p[0].lift(sum))));
        Ok(sampled::pool(&lifted.collect::<Vec<_>>()))
    }
}

impl<T: Real> ScalarChannel<T> {
    /// The channel with M_X between the ends of m, times I, in the semidefinite order.
    fn expanded(self, size: usize) -> Channel<T> {
        let off_diagonal = self.mmse.lift(0.0).widen(&(self.mmse.upper() - self.mmse.lower()));
        let entry = |i, j| if i == j { self.mmse.clone() } else { off_diagonal.clone() };
        let mmse = Matrix::from_fn(size, size, entry);
        Channel { information: self.information, mmse, hessian: None, standard_error: None }
    }
}

/// I_X, M_X and the Hessian from the integrals H, G and K.
fn assemble<T: Real>(
    weights: &[T],
    s: &Matrix<T>,
    differences: &Matrix<T>,
    distances: &[T],
    sums: &Overlaps<T>,
) -> Channel<T> {
    let (count, size) = (differences.rows(), differences.columns());
    let outer = |pair, i, j| differences[(pair, i)].clone() * &differences[(pair, j)];
    let mmse = Matrix::from_fn(size, size, |i, j| {
        sums.quadratic.iter().enumerate().map(|(pair, overlap)| outer(pair, i, j) * overlap).sum()
    });
    let hessian = (!sums.quartic.is_empty()).then(|| {
        let outers =
            Matrix::from_fn(count, size * size, |pair, at| outer(pair, at / size, at % size));
        let quartic = Matrix::from_fn(count, count, |p, q| sums.quartic[p * count + q].clone());
        let moments = &outers.transpose() * &(&quartic * &outers);
        Matrix::from_fn(size * size, size * size, |row, column| {
            let (first, second) =
                (row / size * size + column / size, row % size * size + column % size);
            moments[(first.min(second), first.max(second))].clone() / -2.0
        })
    });
    let missed =
        distances.iter().zip(&sums.quadratic).map(|(d, overlap)| d.clone() * overlap).sum();
    let traces = [s.trace(), s.trace_of_product(s), missed];
    let longest = largest(distances.iter().cloned());
    let information = information(entropy(weights) - &sums.equivocation, traces, &longest);
    Channel { information, mmse, hessian, standard_error: None }
}

/// I_X from H(p) − H, which cancels for tiny S, and from tr S, tr S² and tr(S M_X).
///
/// I_X is the integral of the decreasing function tr(S M_X(tS)) / 2 over 0 ≤ t ≤ 1, so it lies between
/// the values at the ends. For a weak signal that function is nearly a parabola.
fn information<T: Real>(direct: T, [trace, trace_sq, missed]: [T; 3], longest: &T) -> T {
    if T::RIGOROUS {
        direct.max(&(missed / 2.0)).min(&(trace / 2.0))
    } else if longest.to_f64() < WEAK_SIGNAL {
        (trace * 4.0 + missed * 2.0 - trace_sq) / 12.0
    } else {
        direct.max(&direct.lift(0.0))
    }
}

/// The entropy H(p). For many equal groups the plain sum would lose three digits.
pub(super) fn entropy<T: Real>(weights: &[T]) -> T {
    -common(weights.iter()).map_or_else(|| weights.iter().map(|p| p.ln() * p).sum(), |p| p.ln())
}

/// The differences d_P = μ_a − μ_b, one in each row.
pub(super) fn differences<T: Real>(prior: &Prior<T>) -> Result<Matrix<T>> {
    let requirement = format_args!("be at least {:e}", MAX_SIZE.recip());
    for p in prior.probabilities() {
        ensure(p.to_f64() * MAX_SIZE >= 1.0, "each normalised weight", requirement, p)?;
    }
    let labels = prior.whitened();
    let difference = |(a, b): (usize, usize)| {
        labels.row(a).iter().zip(labels.row(b)).map(|(x, y)| x.clone() - y)
    };
    Matrix::from_rows(pairs(prior.groups()).map(difference))
}

/// dᵀ S d for each row d, which rounding is not allowed to make negative.
pub(super) fn squared_lengths<T: Real>(rows: &Matrix<T>, s: &Matrix<T>) -> Vec<T> {
    let images = rows * s;
    let length = |at| images.row(at).iter().zip(rows.row(at)).map(|(x, y)| x.clone() * y).sum();
    (0..rows.rows()).map(length).map(|length: T| length.max(&length.lift(0.0))).collect()
}

/// Spreads the one G and the three K of equal groups over all pairs.
fn for_every_pair<T: Real>(groups: usize, sums: Overlaps<T>) -> Overlaps<T> {
    let row = |(a, b)| {
        let distinct = move |(c, d)| [c, d].into_iter().filter(|&e| e != a && e != b).count();
        pairs(groups).map(distinct).map(|kind| sums.quartic[kind].clone())
    };
    Overlaps {
        quadratic: pairs(groups).map(|_| sums.quadratic[0].clone()).collect(),
        quartic: pairs(groups).flat_map(row).collect(),
        equivocation: sums.equivocation.clone(),
    }
}

/// One number that stands for all of `numbers`, if no two are certainly different.
fn common<'a, T: Real>(mut numbers: impl Iterator<Item = &'a T>) -> Option<T> {
    let first = numbers.next()?;
    numbers.try_fold(first.clone(), |all, next| {
        (!first.is_below(next) && !next.is_below(first)).then(|| all.hull(next))
    })
}

/// The probability of every label, if the groups are equal.
pub(super) fn common_weight<T: Real>(prior: &Prior<T>) -> Option<T> {
    let exact = |p: T| if T::RIGOROUS { p } else { p.lift(prior.groups() as f64).recip() };
    common(prior.probabilities().iter()).map(exact)
}

/// The number s, if the square matrix is sI.
pub(super) fn common_diagonal<T: Real>(matrix: &Matrix<T>) -> Option<T> {
    let diagonal = pairs(matrix.rows()).all(|(i, j)| matrix[(i, j)].is_zero());
    common((0..matrix.rows()).map(|i| &matrix[(i, i)])).filter(|_| diagonal)
}

fn check_sampling<T: Real>(groups: usize) -> Result<()> {
    if T::RIGOROUS {
        let cases = "at most 4 groups, or for equal groups with S = sI";
        return Err(Error::NotEnclosed(format!("the channel is enclosed only for {cases}")));
    }
    let limit = format_args!("be at most {MAX_SAMPLED_GROUPS} unless they are equal and S = sI");
    ensure(groups <= MAX_SAMPLED_GROUPS, "the number of groups", limit, groups)
}

pub(super) fn check_size<T: Real>(name: &str, entry: &T) -> Result<()> {
    let requirement = format_args!("be at most {MAX_SIZE:e} in size");
    ensure(
        entry.to_f64().abs() <= MAX_SIZE,
        name,
        requirement,
        format_args!("{:e}", entry.to_f64()),
    )
}

/// Refuses a matrix that is not symmetric, or that has an eigenvalue too negative to come from
/// rounding or from the width of its entries.
pub(super) fn check_semidefinite<T: Real>(
    name: &str,
    matrix: &Matrix<T>,
    size: usize,
) -> Result<()> {
    matrix.check_symmetric(name, size)?;
    matrix.entries().iter().try_for_each(|entry| check_size(name, entry))?;
    let doubt = |entry: &T| (entry.upper() - entry.lower()).to_f64() + entry.to_f64().abs() * 1e-13;
    let shift = matrix.entries().iter().map(doubt).sum::<f64>() + f64::MIN_POSITIVE;
    let shifted = |i, j| matrix[(i, j)].to_f64() + if i == j { shift } else { 0.0 };
    if DMatrix::from_fn(size, size, shifted).cholesky().is_some() {
        return Ok(());
    }
    Err(Error::out_of_range(name, "be positive semidefinite", matrix.map(T::to_f64)))
}
