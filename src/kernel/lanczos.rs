//! Extreme eigenpairs of a symmetric operator, by the Lanczos method with thick restarts.

use nalgebra::DMatrix;
use rand::RngExt;
use rayon::prelude::*;

use crate::Result;
use crate::error::ensure;
use crate::sample::{Generator, Stream};

/// Coordinates that one thread handles at a time. Sums are added up in the order of these pieces.
const PIECE: usize = 4096;
/// Basis vectors beyond twice the wanted number.
const SPARE: usize = 14;

/// Which eigenvalues come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The largest. For the smallest, negate the operator.
    Largest,
    /// The largest in absolute value.
    Magnitude,
}

/// A request for the first few eigenpairs of a symmetric operator.
///
/// Like every method with a single starting vector, it may find an exactly repeated eigenvalue
/// fewer times than it occurs.
///
/// ```
/// use sbm_limits::kernel::lanczos::Lanczos;
///
/// // The diagonal matrix with entries 0, 1, ..., 99.
/// let pairs = Lanczos { count: 2, ..Lanczos::default() }.solve(100, |x, y| {
///     (0..100).for_each(|i| y[i] = i as f64 * x[i]);
/// })?;
/// assert!((pairs.values[0] - 99.0).abs() < 1e-9 && (pairs.values[1] - 98.0).abs() < 1e-9);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lanczos {
    /// How many pairs are wanted, at most.
    pub count: usize,
    /// Which come first.
    pub end: End,
    /// The list ends early, with the first value that (in the sense of `end`) is below this.
    pub floor: f64,
    /// The bound on each residual |Ax − θx|, relative to the largest |θ| seen.
    pub tolerance: f64,
    /// The search ends at the first restart after this many products.
    pub max_products: usize,
    /// The seed of the starting vector.
    pub seed: u64,
}

impl Default for Lanczos {
    fn default() -> Self {
        let (end, floor) = (End::Largest, f64::NEG_INFINITY);
        Self { count: 1, end, floor, tolerance: 1e-8, max_products: 2000, seed: 0 }
    }
}

/// Eigenvalues, most extreme first, with orthonormal eigenvectors.
#[derive(Clone, Debug)]
pub struct Eigenpairs {
    /// The eigenvalues.
    pub values: Vec<f64>,
    /// The eigenvector of each.
    pub vectors: Vec<Vec<f64>>,
    /// Whether every residual met the tolerance.
    pub converged: bool,
    /// How often the operator was applied.
    pub products: usize,
}

impl Lanczos {
    /// Finds the pairs of the operator A, where `apply(x, y)` sets `y`, zero on entry, to A`x`.
    pub fn solve(
        &self,
        dimension: usize,
        mut apply: impl FnMut(&[f64], &mut [f64]),
    ) -> Result<Eigenpairs> {
        let range = format_args!("be from 1 to the dimension {dimension}");
        ensure((1..=dimension).contains(&self.count), "the number of pairs", range, self.count)?;
        let mut space = Krylov::new(dimension, self.seed);
        let mut wanted = if self.floor.is_finite() { self.count.min(2) } else { self.count };
        loop {
            let size = (2 * wanted + SPARE).min(dimension);
            space.grow(size, &mut apply)?;
            let mut ritz = space.ritz_pairs();
            ritz.sort_by(|a, b| self.rank(b.value).total_cmp(&self.rank(a.value)));
            let above = ritz.iter().take_while(|pair| self.rank(pair.value) >= self.floor).count();
            wanted = self.count.min(above + 1);
            let bound = self.tolerance * ritz.iter().map(|p| p.value.abs()).fold(0.0, f64::max);
            let converged = size == dimension
                || (wanted < size && ritz[..wanted].iter().all(|pair| pair.residual <= bound));
            let finished = converged || space.products >= self.max_products;
            ritz.truncate(if finished { wanted } else { wanted + wanted / 4 + SPARE / 4 });
            space.restart(&ritz);
            if finished {
                let values = ritz.iter().map(|pair| pair.value).collect();
                let Krylov { basis: vectors, products, .. } = space;
                return Ok(Eigenpairs { values, vectors, converged, products });
            }
        }
    }

    fn rank(&self, value: f64) -> f64 {
        match self.end {
            End::Largest => value,
            End::Magnitude => value.abs(),
        }
    }
}

/// An eigenpair of the operator's projection on the basis.
struct RitzPair {
    value: f64,
    coordinates: Vec<f64>,
    residual: f64,
}

/// An orthonormal basis V with AV = V T + (a multiple of `next` in each column).
struct Krylov {
    basis: Vec<Vec<f64>>,
    /// The lower triangle of T = V'AV, by rows.
    projection: Vec<Vec<f64>>,
    /// The part of the last product that is orthogonal to the basis, and its length.
    next: Vec<f64>,
    length: f64,
    /// Vectors that a restart set free.
    unused: Vec<Vec<f64>>,
    generator: Generator,
    products: usize,
}

impl Krylov {
    fn new(dimension: usize, seed: u64) -> Self {
        Self {
            basis: Vec::new(),
            projection: Vec::new(),
            next: vec![0.0; dimension],
            length: 0.0,
            unused: Vec::new(),
            generator: Stream::Start.generator(seed, 0),
            products: 0,
        }
    }

    /// Takes Lanczos steps until the basis has `size` vectors.
    fn grow(&mut self, size: usize, apply: &mut impl FnMut(&[f64], &mut [f64])) -> Result<()> {
        let kept = self.basis.len();
        for step in kept..size {
            crate::threads::checkpoint();
            if self.length == 0.0 {
                self.draw_direction();
            }
            let mut product = self.unused.pop().unwrap_or_else(|| vec![0.0; self.next.len()]);
            product.fill(0.0);
            let mut vector = std::mem::replace(&mut self.next, product);
            let scale = self.length.recip();
            vector.iter_mut().for_each(|x| *x *= scale);
            apply(&vector, &mut self.next);
            self.basis.push(vector);
            self.products += 1;

            // Exact arithmetic needs only the first pass. The second removes its rounding errors.
            let coupled = if step == kept { 0 } else { step - 1 };
            let (large, _) = project_out(&self.basis[coupled..], &mut self.next);
            let (mut row, length) = project_out(&self.basis, &mut self.next);
            ensure(length.is_finite(), "the operator's values", "be finite", length)?;
            row[coupled..].iter_mut().zip(large).for_each(|(entry, large)| *entry += large);
            let invariant = length <= 1e-12 * dot(&row, &row).sqrt();
            self.length = if invariant { 0.0 } else { length };
            self.projection.push(row);
        }
        Ok(())
    }

    /// Sets `next` to a random vector that is orthogonal to the basis.
    fn draw_direction(&mut self) {
        self.next.fill_with(|| self.generator.random::<f64>() - 0.5);
        project_out(&self.basis, &mut self.next);
        self.length = project_out(&self.basis, &mut self.next).1;
    }

    fn ritz_pairs(&self) -> Vec<RitzPair> {
        let size = self.basis.len();
        let eigen = DMatrix::from_fn(size, size, |i, j| self.projection[i.max(j)][i.min(j)])
            .symmetric_eigen();
        let pairs = eigen.eigenvalues.iter().zip(eigen.eigenvectors.column_iter());
        pairs
            .map(|(&value, column)| RitzPair {
                value,
                coordinates: column.iter().copied().collect(),
                residual: (self.length * column[size - 1]).abs(),
            })
            .collect()
    }

    /// Replaces the basis by the vectors of `kept`, in place.
    fn restart(&mut self, kept: &[RitzPair]) {
        let mut pieces: Vec<Vec<&mut [f64]>> = Vec::new();
        pieces.resize_with(self.next.len().div_ceil(PIECE), Vec::new);
        for vector in &mut self.basis {
            pieces.iter_mut().zip(vector.chunks_mut(PIECE)).for_each(|(all, one)| all.push(one));
        }
        pieces.into_par_iter().for_each(|mut vectors| {
            let combine = |pair: &RitzPair| {
                let mut sum = vec![0.0; vectors[0].len()];
                for (vector, &weight) in vectors.iter().zip(&pair.coordinates) {
                    add_multiple(&mut sum, weight, vector);
                }
                sum
            };
            let sums: Vec<_> = kept.iter().map(combine).collect();
            vectors.iter_mut().zip(sums).for_each(|(vector, sum)| vector.copy_from_slice(&sum));
        });
        self.unused.extend(self.basis.drain(kept.len()..));
        let diagonal_row =
            |(i, pair): (usize, &RitzPair)| [vec![0.0; i], vec![pair.value]].concat();
        self.projection = kept.iter().enumerate().map(diagonal_row).collect();
    }
}

/// Removes from `x` its components along `basis`. Returns them, and the length of what is left.
fn project_out(basis: &[Vec<f64>], x: &mut [f64]) -> (Vec<f64>, f64) {
    let partial: Vec<Vec<f64>> = (x.par_chunks(PIECE).enumerate())
        .map(|(piece, x)| basis.iter().map(|v| dot(x, &v[piece * PIECE..][..x.len()])).collect())
        .collect();
    let components: Vec<f64> =
        (0..basis.len()).map(|i| partial.iter().map(|sums| sums[i]).sum()).collect();
    let squares: Vec<f64> = (x.par_chunks_mut(PIECE).enumerate())
        .map(|(piece, x)| {
            for (vector, component) in basis.iter().zip(&components) {
                add_multiple(x, -component, &vector[piece * PIECE..]);
            }
            dot(x, x)
        })
        .collect();
    (components, squares.iter().sum::<f64>().sqrt())
}

fn add_multiple(sum: &mut [f64], weight: f64, x: &[f64]) {
    sum.iter_mut().zip(x).for_each(|(sum, x)| *sum += weight * x);
}

/// The inner product, with independent partial sums so that it vectorises.
#[inline]
pub(crate) fn dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (x, y) in x.iter().zip(y) {
        sums = std::array::from_fn(|lane| sums[lane] + x[lane] * y[lane]);
    }
    x_rest.iter().zip(y_rest).fold(sums.iter().sum(), |sum, (x, y)| sum + x * y)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    /// The adjacency matrix of a path, whose eigenvalues are 2 cos(πj / (n + 1)).
    fn path(x: &[f64], y: &mut [f64]) {
        for i in 1..x.len() {
            y[i] += x[i - 1];
            y[i - 1] += x[i];
        }
    }

    #[test]
    fn finds_the_pairs_of_a_path_of_any_length() {
        for nodes in [1, 2, 3, 17, 21, 64, 200] {
            let count = nodes.min(3);
            let pairs = Lanczos { count, ..Lanczos::default() }.solve(nodes, path).unwrap();
            assert!(pairs.converged && pairs.values.len() == count);
            for (j, (value, vector)) in (1..).zip(pairs.values.iter().zip(&pairs.vectors)) {
                let angle = PI * f64::from(j) / (nodes + 1) as f64;
                let exact: Vec<f64> = (1..=nodes).map(|i| (angle * i as f64).sin()).collect();
                let cosine = dot(&exact, vector) / dot(&exact, &exact).sqrt();
                assert!((value - 2.0 * angle.cos()).abs() < 1e-11, "{nodes} nodes: {value}");
                assert!((cosine.abs() - 1.0).abs() < 1e-9, "{nodes} nodes: {cosine}");
            }
        }
    }

    #[test]
    fn lists_both_ends_down_to_the_floor() {
        let entry = |i: usize| match i {
            0..30 => (-1.05_f64).powi(i as i32 + 1),
            30 => 0.9,
            _ => 0.5 * (i as f64).sin(),
        };
        let request = Lanczos { count: 64, end: End::Magnitude, floor: 1.0, ..Lanczos::default() };
        let diagonal = |x: &[f64], y: &mut [f64]| (0..9000).for_each(|i| y[i] = entry(i) * x[i]);
        let values = request.solve(9000, diagonal).unwrap().values;
        assert_eq!(values.len(), 31);
        for (value, i) in values.iter().zip((0..30).rev().chain([30])) {
            assert!((value - entry(i)).abs() < 1e-10, "{value} against {}", entry(i));
        }
    }

    #[test]
    fn survives_degenerate_operators() {
        let request = Lanczos { count: 2, ..Lanczos::default() };
        assert_eq!(request.solve(50, |_, _| ()).unwrap().values, [0.0, 0.0]);
        let identity = request.solve(50, |x, y| y.copy_from_slice(x)).unwrap();
        assert!(dot(&identity.vectors[0], &identity.vectors[1]).abs() < 1e-14);
        assert!(request.solve(50, |_, y| y.fill(f64::NAN)).is_err());
        assert!(!Lanczos { max_products: 1, ..request }.solve(500, path).unwrap().converged);
    }
}
