//! The search for stationary points in `f64`.
//!
//! A local minimum stands for a choice of which groups are told apart, so there is one start for each
//! partition of the labels: the overlap that an observer of the blocks alone would have. From each,
//! implicit steps follow the flow du/dt = T(u) − u. They are the paper's concave-convex steps when
//! short and Newton's when long, and their length is limited by how well J predicts the next residual.
//! An end that is not stable is nudged into the cone and followed further. Last, a saddle is sought
//! between each two minima.

use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};

use super::landscape::{Landscape, Local, coordinates, difference, dot, symmetric};
use crate::model::Prior;
use crate::number::Matrix;
use crate::theory::block::channel::overlaps::{Effort, FLOAT_BITS, pairs};
use crate::{Error, Result};

/// The bits of the coarsest grid. The grid is refined as the residual falls.
const COARSE_BITS: u32 = 14;

/// A residual below this is rounding error. Lengths are in units of the overlap I − M_X.
const NOISE: f64 = 2e-15;

/// A residual below this is accepted once a step fails to reduce it.
const STAGNANT: f64 = 1e-13;

/// How far an end is moved towards B to see whether the flow returns.
const NUDGE: f64 = 1e-6;

/// The share of a residual by which it may miss its prediction. Newton's step at a triple root
/// misses by 8/27.
const MISPREDICTION: f64 = 0.35;

/// The most steps from one start. At a threshold about 50 are needed.
const MAX_STEPS: usize = 2000;

/// The steps after which a flow that is still at an unstable point is nudged into the cone. It is
/// then creeping along a face, where the unstable direction allows no long step.
const PATIENCE: usize = 200;

/// A point with what is known there.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub u: Vec<f64>,
    pub local: Local<f64>,
    pub stable: bool,
    spectrum: SymmetricEigen<f64, Dyn>,
    /// The length of the residual.
    error: f64,
}

impl Point {
    /// The largest eigenvalue of J. Its eigenvector points into the cone.
    pub fn growth(&self) -> f64 {
        self.spectrum.eigenvalues.max()
    }

    /// The point u + (I − τJ)⁻¹ (T(u) − u), brought back to the cone.
    fn step(&self, tau: f64) -> Vec<f64> {
        let SymmetricEigen { eigenvectors, eigenvalues } = &self.spectrum;
        let along = eigenvectors.tr_mul(&DVector::from_column_slice(&self.local.residual));
        let step = eigenvectors * along.zip_map(eigenvalues, |x, growth| x / (1.0 - tau * growth));
        into_cone(self.u.iter().zip(&step).map(|(u, step)| u + step).collect())
    }
}

/// The stationary points found so far.
pub(super) struct Search<'a> {
    landscape: &'a Landscape<f64>,
    /// The unit of each coordinate, √(B_ii B_jj).
    units: Vec<f64>,
    pub points: Vec<Point>,
    /// Which of them the flow reaches from an uninformed start.
    pub uninformed: usize,
}

impl<'a> Search<'a> {
    pub fn run(landscape: &'a Landscape<f64>) -> Result<Self> {
        let (top, rank) = (symmetric(&landscape.top), landscape.rank());
        let unit = |i, j| (top[(i, i)].sqrt() * top[(j, j)].sqrt()).max(f64::MIN_POSITIVE);
        let units = coordinates(&Matrix::from_fn(rank, rank, unit));
        let mut search = Self { landscape, units, points: Vec::new(), uninformed: 0 };
        search.uninformed = search.settle(vec![0.0; landscape.top.len()])?;
        search.settle(landscape.top.clone())?;
        for start in partial_overlaps(landscape)? {
            search.settle(start)?;
        }
        let minima: Vec<Point> = search.points.iter().filter(|at| at.stable).cloned().collect();
        for (first, second) in pairs(minima.len()) {
            search.find_saddle(&minima[first].u, &minima[second].u)?;
        }
        Ok(search)
    }

    fn length(&self, x: &[f64]) -> f64 {
        x.iter().zip(&self.units).map(|(x, unit)| (x / unit).abs()).fold(0.0, f64::max)
    }

    /// The point, on a grid that is fine enough for its residual, which is `expected` to be so long.
    fn visit(&self, u: Vec<f64>, mut expected: f64) -> Result<Point> {
        let needed = |error: f64| ((8.0 - error.log2()) as u32).clamp(COARSE_BITS, FLOAT_BITS);
        loop {
            let bits = needed(expected / 16.0);
            let local = self.landscape.at(&u, Effort { bits, hessian: true })?;
            let exact = self.landscape.is_blind() && u.iter().all(|&x| x == 0.0);
            let error = if exact { 0.0 } else { self.length(&local.residual) };
            if needed(error) <= bits {
                let jacobian = local.jacobian.as_ref().expect("it was asked for").entries();
                let spectrum =
                    DMatrix::from_row_slice(u.len(), u.len(), jacobian).symmetric_eigen();
                return Ok(Point { u, local, stable: false, spectrum, error });
            }
            expected = error;
        }
    }

    /// Follows the flow to a stable point, and returns its index.
    fn settle(&mut self, start: Vec<f64>) -> Result<usize> {
        let (mut at, mut left) = (self.descend(start)?, Vec::new());
        while !self.points[at].stable {
            let point = &self.points[at];
            let next = if point.growth() < 1.0 - STAGNANT {
                at
            } else {
                self.descend(self.nudged(point))?
            };
            // Only rounding can lead the flow back to an end that it has left.
            left.push(at);
            self.points[next].stable |= left.contains(&next);
            at = next;
        }
        Ok(at)
    }

    fn nudged(&self, point: &Point) -> Vec<f64> {
        point.u.iter().zip(&self.landscape.top).map(|(u, b)| u + NUDGE * b).collect()
    }

    /// Follows the flow to a stationary point, and returns its index.
    fn descend(&mut self, start: Vec<f64>) -> Result<usize> {
        let (mut point, mut reach) = (self.visit(start, 1.0)?, 4.0_f64);
        for step in 1..=MAX_STEPS {
            crate::threads::checkpoint();
            if step % PATIENCE == 0 && point.growth() > 1.0 {
                point = self.visit(self.nudged(&point), NUDGE)?;
            }
            if point.error <= f64::EPSILON {
                return self.record(point);
            }
            // The step is `gain` times the residual along the leading eigenvector of J.
            let growth = point.growth();
            let newton = if growth < 1.0 { 1.0 / (1.0 - growth) } else { 3.0 / (growth - 1.0) };
            let gain = newton.min(reach).max(1.0);
            let u = point.step(if gain > 1.0 { (1.0 - 1.0 / gain) / growth } else { 0.0 });
            let moved = difference(&u, &point.u);
            if let Some(known) = self.points.iter().position(|at| self.attracts(at, &point.u)) {
                return Ok(known);
            }
            let jacobian = point.local.jacobian.as_ref().expect("it was asked for");
            let predict =
                |i: usize| point.local.residual[i] + dot(jacobian.row(i), &moved) - moved[i];
            let predicted: Vec<f64> = (0..u.len()).map(predict).collect();
            let expected = self.length(&predicted);
            let next = self.visit(u, expected.max(self.length(&moved).powi(2)).min(point.error))?;
            let missed = self.length(&difference(&next.local.residual, &predicted));
            let trusted = missed <= MISPREDICTION * point.error.max(expected);
            if point.error <= STAGNANT && (!trusted || next.error >= point.error) {
                return self.record(if next.error < point.error { next } else { point });
            }
            // A plain step always lowers F. A longer one must also keep most of its length in the cone.
            let blocked = self.length(&moved) < point.error / 4.0;
            if gain == 1.0 || (trusted && !blocked) {
                (point, reach) = (next, gain * 4.0);
            } else {
                reach = gain / 4.0;
            }
        }
        Err(Error::Invalid(format!("the search for the minimum took over {MAX_STEPS} steps")))
    }

    /// Whether `u` is so near a known minimum that the flow must end there.
    fn attracts(&self, known: &Point, u: &[f64]) -> bool {
        let offset = difference(u, &known.u);
        let directions = &self.landscape.directions;
        let near = |pair| dot(directions.row(pair), &offset).abs() < (1.0 - known.growth()) / 8.0;
        known.stable && (0..directions.rows()).all(near)
    }

    /// Adds a stationary point, unless rounding cannot tell it from a known one.
    fn record(&mut self, point: Point) -> Result<usize> {
        for (at, known) in self.points.iter().enumerate() {
            let distance = self.length(&difference(&known.u, &point.u));
            let floor = NOISE + known.error + point.error;
            let halfway = || self.visit(between(&known.u, &point.u, 0.5), 0.0);
            if distance < 1e-10 || (distance < 1e-3 && halfway()?.error <= floor) {
                return Ok(at);
            }
        }
        self.points.push(point);
        Ok(self.points.len() - 1)
    }

    /// Runs Newton's method from the highest point between two minima, and keeps what it finds.
    fn find_saddle(&mut self, from: &[f64], to: &[f64]) -> Result<()> {
        let (direction, mut low, mut high) = (difference(to, from), 0.0, 1.0);
        let mut point = self.visit(between(from, to, 0.5), 1e-2)?;
        // Near a threshold the saddle lies close to one end, and more halvings are needed.
        while high - low > f64::min(high, 1.0 - low) / 8.0 && high - low > NUDGE {
            let rising = dot(&point.local.residual, &direction) < 0.0;
            *(if rising { &mut low } else { &mut high }) = f64::midpoint(low, high);
            point = self.visit(between(from, to, f64::midpoint(low, high)), point.error)?;
        }
        for _ in 0..20 {
            let u = point.step(1.0);
            if self.length(&u) > 2.0 || !u.iter().all(|x| x.is_finite()) {
                break;
            }
            let next = self.visit(u, point.error.powi(2))?;
            if point.error <= STAGNANT && next.error >= point.error / 2.0 {
                let at = self.record(point)?;
                self.points[at].stable |= self.points[at].growth() < 1.0 - STAGNANT;
                break;
            }
            point = next;
        }
        Ok(())
    }
}

fn between(from: &[f64], to: &[f64], share: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + share * (to - from)).collect()
}

/// The nearest semidefinite matrix.
fn into_cone(u: Vec<f64>) -> Vec<f64> {
    let matrix = symmetric(&u);
    if !u.iter().all(|x| x.is_finite()) || matrix.ldl().is_some() {
        return u;
    }
    let size = matrix.rows();
    let mut spectrum = DMatrix::from_row_slice(size, size, matrix.entries()).symmetric_eigen();
    spectrum.eigenvalues.apply(|value| *value = f64::max(*value, 0.0));
    let nearest = spectrum.recompose();
    coordinates(&Matrix::from_fn(size, size, |i, j| nearest[(i, j)]))
}

/// Lᵀ Cov(E[X | block]) L for each partition of the labels but the finest and the coarsest.
fn partial_overlaps(landscape: &Landscape<f64>) -> Result<Vec<Vec<f64>>> {
    let (p, rank) = (&landscape.weights, landscape.rank());
    if landscape.isotropic {
        return Ok(Vec::new());
    }
    let labels = &Prior::new(p)?.whitened() * &landscape.factor;
    let mut partitions: Vec<Vec<Vec<usize>>> = vec![Vec::new()];
    for label in 0..p.len() {
        let extend = |blocks: &Vec<Vec<usize>>, at: usize| {
            let mut blocks = blocks.clone();
            blocks.resize(blocks.len().max(at + 1), Vec::new());
            blocks[at].push(label);
            blocks
        };
        let choices = partitions.iter().flat_map(|old| (0..=old.len()).map(move |at| (old, at)));
        partitions = choices.map(|(old, at)| extend(old, at)).collect();
    }
    let overlap = |blocks: &Vec<Vec<usize>>| {
        let sum = |block: &[usize], i| block.iter().map(|&a| p[a] * labels[(a, i)]).sum::<f64>();
        let weight = |block: &[usize]| block.iter().map(|&a| p[a]).sum::<f64>();
        coordinates(&Matrix::from_fn(rank, rank, |i, j| {
            blocks.iter().map(|block| sum(block, i) * sum(block, j) / weight(block)).sum::<f64>()
        }))
    };
    Ok(partitions
        .iter()
        .filter(|blocks| (2..p.len()).contains(&blocks.len()))
        .map(overlap)
        .collect())
}

#[cfg(test)]
mod tests;
