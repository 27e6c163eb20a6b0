//! The proof that a minimum is global, by branch and bound, and its enclosure.
//!
//! The notation is that of [`super::landscape`]. Every minimiser is a fixed point of T.
//!
//! # A lower bound on a cube
//!
//! Write F(u) = |u|²/4 − φ(u). On the cone φ is convex, since I_X is concave, and it increases in the
//! semidefinite order, since its gradient is T/2 ⪰ 0. Let v⁺ ⪰ v be the point of the cone nearest to v.
//! A point u of the cone that is an average of the corners v of a cube has φ(u) at most that average
//! of φ(v⁺), whether or not the corners are in the cone. With multilinear weights, in a cube of side w
//! and at relative position t,
//!
//! ```text
//! F(u) ≥ average of (F(v⁺) + |v − v⁺|²/4)  −  Σ_i t_i (1 − t_i) w²/4.
//! ```
//!
//! The average is at least any linear function that is below the corner values, and what is left
//! separates into parabolas. No derivative is needed, and coarse grids serve for large cubes.
//!
//! # A basin
//!
//! If the squared distances move by at most δ, each K_PQ grows by at most exp(12δ), and so does J in
//! the semidefinite order. That gives a ball about a candidate c in which J ⪯ κ I, with κ < 1. If
//! |T(c) − c| is at most 1 − κ times its radius, T contracts the ball's part of the cone into itself.
//! It then has one fixed point there, within |T(x) − x| / (1 − κ) of any x in that part.
//!
//! # A cube without a fixed point
//!
//! Near a threshold F is too flat for its values to decide, and the residual r(u) = T(u) − u does. Let
//! c be the point of the cone nearest to the middle of a cube, so that the cube's part of the cone is
//! within half a diagonal ρ of c. There J differs from J(c) by at most (exp(12δ) − 1) |J(c)|. So r has
//! no zero if, for some v,
//!
//! ```text
//! v · r(c) > ρ (|v − J(c) v| + (exp(12δ) − 1) |J(c)| |v|).
//! ```
//!
//! Cubes are halved until each is above a known value of F, inside a basin or without a fixed point.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::landscape::{Landscape, coordinates, difference, dot, norm_sq, symmetric};
use super::search::{Point, Search};
use super::{Stationary, assumes_isotropy};
use crate::model::Prior;
use crate::number::{Bounds, Field, Interval, Matrix, Real};
use crate::theory::block::channel::overlaps::{Effort, FLOAT_BITS, QUARTIC_RATE, largest};
use crate::{Error, Result};

/// The most corners at which the potential is evaluated. Away from a threshold 10,000 suffice.
const MAX_CORNERS: usize = 1_000_000;

/// The most halvings, so that every corner is an exact `f64`.
const MAX_LEVELS: usize = 50;

/// A corner, or the cube whose lowest corner it is, in multiples of the side.
type Corner = [i64; 3];

/// A ball in which T is a contraction with one fixed point.
struct Basin {
    centre: Vec<Bounds>,
    radius: Bounds,
    /// 1 − κ.
    slack: f64,
}

/// The global minimum of the [`potential`](crate::theory::block::potential()), with a proof.
///
/// ```text
/// F(Δ*, S) < F(Δ, S) for every other Δ ⪰ 0
/// ```
///
/// The result encloses the value, the unique minimiser and its MMSE matrix. It is an error if two
/// minimisers cannot be told apart at this precision, as at a first-order threshold, or if the minimum
/// is too flat to be isolated, as at and very near a continuous one.
///
/// Source: Reeves, Mayya and Volfovsky, (12) and Theorems 1 and 2. Domain: that of
/// [`minimise`](super::minimise) without four groups. With more, Δ is **assumed to be a multiple of I**.
///
/// ```
/// use sbm_limits::number::{Interval, Matrix};
/// use sbm_limits::{model::Prior, theory::block::certify_minimum};
///
/// let number = |x| Interval::from_f64(x, Interval::bits_for(25));
/// let (r, s) = (Matrix::scalar(1, &number(1.5)), Matrix::scalar(1, &number(0.0)));
/// let minimum = certify_minimum(&Prior::new(&[number(1.0), number(1.0)])?, &r, &s)?;
/// assert_eq!(minimum.value.to_decimal(20).value, "0.49421041999510996095");
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn certify_minimum(
    prior: &Prior<Interval>,
    r: &Matrix<Interval>,
    s: &Matrix<Interval>,
) -> Result<Stationary<Interval>> {
    let precise = Landscape::new(prior, r, s)?;
    if prior.groups() > 3 && !assumes_isotropy(prior) {
        return Err(Error::NotEnclosed("the minimum is not certified for four groups".into()));
    }
    let (rough, floats) = (precise.map(|x| Bounds::from(x)), precise.map(Interval::to_f64));
    let (mut basins, mut ceiling, mut flat) = (Vec::new(), f64::INFINITY, f64::INFINITY);
    for point in &Search::run(&floats)?.points {
        let (value, basin) = Basin::around(&rough, point)?;
        ceiling = ceiling.min(value.hi);
        flat = if basin.is_none() { flat.min(value.lo) } else { flat };
        basins.extend(basin);
    }
    if flat <= ceiling {
        return Err(not_isolated());
    }
    let enclose = |at: usize| basins[at].enclose(&precise, (prior, s));
    let mut minima: Vec<_> = surviving_basins(&rough, &basins, ceiling)?
        .into_iter()
        .map(enclose)
        .collect::<Result<_>>()?;
    minima.sort_by(|x, y| (x.value.clone() - &y.value).to_f64().total_cmp(&0.0));
    let lowest = minima.remove(0);
    match minima.iter().find(|other| !lowest.value.is_below(&other.value)) {
        None => Ok(lowest),
        Some(other) => Err(Error::NotEnclosed(format!(
            "two minimisers cannot be told apart: the potential is {} at Delta = {:.6} and {} at \
             Delta = {:.6}; more digits will part them unless they tie",
            lowest.value,
            lowest.delta.map(Interval::to_f64),
            other.value,
            other.delta.map(Interval::to_f64),
        ))),
    }
}

fn not_isolated() -> Error {
    Error::NotEnclosed(
        "the minimiser cannot be isolated: the model is too near a threshold, or too badly scaled"
            .into(),
    )
}

/// A bound on how fast the logarithm of J changes with u.
fn jacobian_rate(landscape: &Landscape<Bounds>) -> Bounds {
    let directions = &landscape.directions;
    let longest = largest((0..directions.rows()).map(|pair| norm_sq(directions.row(pair))));
    (longest + 1e-100).sqrt() * QUARTIC_RATE
}

/// Whether the cube with this lowest corner certainly holds no fixed point.
fn is_empty(landscape: &Landscape<Bounds>, low: &[Bounds], side: f64, bits: u32) -> Result<bool> {
    let reach = Bounds::from(low.len() as f64).sqrt() * (side / 2.0);
    let drift = (jacobian_rate(landscape) * &reach).exp() - 1.0;
    if drift.hi > 1.0 {
        return Ok(false);
    }
    let middle: Vec<Bounds> = low.iter().map(|x| x.clone() + side / 2.0).collect();
    let local = landscape.at(&nearest_in_cone(&middle), Effort { bits, hessian: true })?;
    let jacobian = local.jacobian.expect("it was asked for");
    let drift = drift * norm_sq(jacobian.entries()).sqrt();
    let slope = &Matrix::scalar(low.len(), &1.0.into()) - &jacobian;
    // The best v is near (A² + drift²)⁻¹ r, where A = I − J.
    let rough = slope.map(Bounds::to_f64);
    let damped = &(&rough * &rough) + &Matrix::scalar(low.len(), &drift.hi.powi(2));
    let Some(inverse) = damped.inverse() else { return Ok(false) };
    let residual: Vec<f64> = local.residual.iter().map(Bounds::to_f64).collect();
    let v: Vec<Bounds> = (0..low.len()).map(|i| dot(inverse.row(i), &residual).into()).collect();
    let image: Vec<Bounds> = (0..low.len()).map(|i| dot(slope.row(i), &v)).collect();
    let change = (norm_sq(&image).sqrt() + drift * norm_sq(&v).sqrt()) * reach;
    Ok(change.is_below(&dot(&v, &local.residual)))
}

impl Basin {
    /// The potential at a candidate, and its basin if there is one that can be proved.
    fn around(landscape: &Landscape<Bounds>, point: &Point) -> Result<(Bounds, Option<Self>)> {
        let centre = nearest_in_cone(&point.u.iter().map(|&x| x.into()).collect::<Vec<Bounds>>());
        let local = landscape.at(&centre, Effort { bits: FLOAT_BITS, hessian: true })?;
        let room = 1.0 - point.growth();
        let (here, slack) = (Bounds::from(1.0 - room * 15.0 / 16.0), room / 8.0);
        let jacobian = local.jacobian.expect("it was asked for");
        let bounded = (&Matrix::scalar(centre.len(), &here) - &jacobian).is_positive_definite();

        let growth = ((-Bounds::from(slack) + 1.0) / here).ln();
        let radius = (growth / jacobian_rate(landscape)).lower();
        let held = norm_sq(&local.residual).sqrt().is_below(&(radius.clone() * slack));
        Ok((local.value, (room > 0.0 && bounded && held).then_some(Self { centre, radius, slack })))
    }

    /// Whether the cube with this lowest corner is inside. A point is a cube of side 0.
    fn holds(&self, low: &[Bounds], side: f64) -> bool {
        let cube: Vec<_> = low.iter().map(|low| low.hull(&(low.clone() + side))).collect();
        norm_sq(&difference(&cube, &self.centre)).sqrt().is_below(&self.radius)
    }

    /// The fixed point, by Newton's method at doubling precision.
    fn enclose(
        &self,
        landscape: &Landscape<Interval>,
        (prior, s): (&Prior<Interval>, &Matrix<Interval>),
    ) -> Result<Stationary<Interval>> {
        let (like, size) = (&landscape.top[0], self.centre.len());
        let describe = |u: &[Interval]| {
            landscape.describe((prior, s), u, &difference(&landscape.top, u), true)
        };
        if landscape.is_blind() && self.holds(&vec![0.0.into(); size], 0.0) {
            return describe(&vec![like.lift(0.0); size]);
        }
        let lost = (-self.slack.log2()) as u32;
        let accuracy = like.accuracy_bits();
        let target = if accuracy + lost <= FLOAT_BITS { FLOAT_BITS } else { accuracy + lost };
        let halved = |&bits: &u32| Some(bits / 2 + lost.min(bits / 4));
        let mut stages: Vec<u32> =
            std::iter::successors(Some(target), halved).take_while(|&b| b > FLOAT_BITS).collect();
        let mut u: Vec<Interval> = self.centre.iter().map(|x| like.lift(x.to_f64())).collect();
        while let Some(bits) = stages.pop() {
            crate::threads::checkpoint();
            let local = landscape.at(&nearest_in_cone(&u), Effort { bits, hessian: true })?;
            let jacobian = local.jacobian.expect("it was asked for");
            let inverse = (&Matrix::scalar(size, &like.lift(1.0)) - &jacobian).inverse();
            let inverse = inverse.ok_or_else(not_isolated)?;
            let moved =
                |(i, x): (usize, Interval)| (x + dot(inverse.row(i), &local.residual)).midpoint();
            u = nearest_in_cone(&u).into_iter().enumerate().map(moved).collect();
        }
        let u = nearest_in_cone(&u);
        if !self.holds(&u.iter().map(Bounds::from).collect::<Vec<_>>(), 0.0) {
            return Err(not_isolated());
        }
        let residual = landscape.at(&u, Effort { bits: target, hessian: false })?.residual;
        let error = norm_sq(&residual).sqrt() / self.slack;
        describe(&u.iter().map(|x| x.widen(&error)).collect::<Vec<_>>())
    }
}

/// The basins that may hold a point at which the potential is at most `ceiling`. No other point of
/// the cone below B does.
fn surviving_basins(
    landscape: &Landscape<Bounds>,
    basins: &[Basin],
    ceiling: f64,
) -> Result<BTreeSet<usize>> {
    let (size, top) = (landscape.top.len(), &landscape.top);
    let around = |at: Corner| corners_of(at, size);
    let diagonal = [0, size - 1];
    let highest = top[0].hi.max(top[size - 1].hi).max(1e-100);
    let mut side = 1.0.times_power_of_two(libm::frexp(highest).1);
    // The coordinate off the diagonal is at most √2 times the side.
    let mut cubes: Vec<Corner> = if size == 1 { 0..1 } else { -2..2 }.map(|j| [0, j, 0]).collect();
    let (mut survivors, mut evaluated) = (BTreeSet::new(), 0);
    for _ in 0..MAX_LEVELS {
        let point = |at: &Corner| -> Vec<Bounds> {
            at[..size].iter().map(|&i| (i as f64 * side).into()).collect()
        };
        cubes.retain(|at| diagonal.iter().all(|&i| at[i] as f64 * side <= top[i].hi));
        let mut corners: Vec<Corner> = cubes.iter().copied().flat_map(around).collect();
        corners.sort_unstable();
        corners.dedup();
        evaluated += corners.len();
        if evaluated > MAX_CORNERS {
            break;
        }
        let bits = ((11.0 - 2.0 * side.log2()) as u32).clamp(12, FLOAT_BITS);
        let floor = |at: &Corner| Ok(extended(landscape, &point(at), bits)?.lo);
        let floors: Vec<f64> = corners.par_iter().map(floor).collect::<Result<_>>()?;
        // A corner far below the ceiling shows that the candidates are not the lowest.
        if floors.iter().any(|&floor| floor < ceiling - 2f64.powi(10 - bits as i32) - 1e-9) {
            break;
        }
        let mut open = Vec::new();
        for cube in cubes {
            let known = |at| floors[corners.binary_search(&at).expect("each corner is listed")];
            if ceiling < lower_bound(&around(cube).map(known).collect::<Vec<_>>(), side) {
                continue;
            }
            let low = point(&cube);
            match basins.iter().position(|basin| basin.holds(&low, side)) {
                Some(at) => _ = survivors.insert(at),
                None => open.push(cube),
            }
        }
        let empty = open.par_iter().map(|cube| is_empty(landscape, &point(cube), side, bits));
        let halves: Vec<Corner> = (empty.collect::<Result<Vec<_>>>()?.into_iter().zip(open))
            .filter(|(empty, _)| !empty)
            .flat_map(|(_, cube)| around(cube.map(|i| 2 * i)))
            .collect();
        if halves.is_empty() {
            return Ok(survivors);
        }
        (cubes, side) = (halves, side / 2.0);
    }
    Err(not_isolated())
}

/// The corners of a cube in `size` dimensions, in the order of [`lower_bound`].
fn corners_of(cube: Corner, size: usize) -> impl Iterator<Item = Corner> {
    (0..1 << size).map(move |n: i64| [0, 1, 2].map(|i| cube[i] + (n >> i & 1)))
}

/// F(v⁺) + |v − v⁺|²/4, the value that stands for F at a corner which may lie outside the cone.
fn extended(landscape: &Landscape<Bounds>, v: &[Bounds], bits: u32) -> Result<Bounds> {
    let inside = nearest_in_cone(v);
    let value = landscape.at(&inside, Effort { bits, hessian: false })?.value;
    Ok(value + norm_sq(&difference(v, &inside)) / 4.0)
}

/// A lower bound on a cube. Bit i of the index of a corner's value is its position on axis i.
fn lower_bound(values: &[f64], side: f64) -> f64 {
    let half = (values.len() / 2) as f64;
    let slope = |axis: u32| {
        let signed = |(at, value): (usize, &f64)| if at >> axis & 1 == 1 { *value } else { -value };
        values.iter().enumerate().map(signed).sum::<f64>() / half
    };
    let slopes: Vec<Bounds> = (0..values.len().ilog2()).map(|axis| slope(axis).into()).collect();
    let intercept = |(at, &value): (usize, &f64)| {
        let rises = slopes.iter().enumerate().filter(|(axis, _)| at >> axis & 1 == 1);
        (Bounds::from(value) - rises.map(|(_, slope)| slope.clone()).sum::<Bounds>()).lo
    };
    let lowest = values.iter().enumerate().map(intercept).fold(f64::INFINITY, f64::min);
    let bend = Bounds::from(side).square() / 4.0;
    // The least of g t − bend t (1 − t) on [0, 1].
    let dip = |g: &Bounds| {
        let shortfall = (bend.clone() - g.abs()).max(&0.0.into());
        g.min(&0.0.into()) - shortfall.square() / &bend / 4.0
    };
    (slopes.iter().map(dip).sum::<Bounds>() + lowest).lo
}

/// An enclosure of v⁺ = (V + |V|) / 2, for V of size 1 or 2.
fn nearest_in_cone<T: Real>(v: &[T]) -> Vec<T> {
    let zero = v[0].lift(0.0);
    let [first, off, second] = v else { return vec![v[0].max(&zero)] };
    let determinant = first.clone() * second - off.square() / 2.0;
    if determinant.is_positive() {
        return if first.is_positive() { v.to_vec() } else { vec![zero; 3] };
    }
    // |V| = (V² + |det V| I) / tr |V|, by the theorem of Cayley and Hamilton.
    let (matrix, determinant) = (symmetric(v), determinant.abs());
    let trace = (norm_sq(v) + determinant.clone() * 2.0).sqrt();
    if !trace.is_positive() {
        return vec![zero.widen(&trace); 3];
    }
    let size = coordinates(&(&(&matrix * &matrix) + &Matrix::scalar(2, &determinant)));
    size.into_iter().zip(v).map(|(size, v)| (size / &trace + v) / 2.0).collect()
}

#[cfg(test)]
mod tests;
