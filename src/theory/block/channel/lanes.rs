//! The sums over a grid in `f64` vectors, and a bound on their rounding errors.
//!
//! # Rounding
//!
//! Let u = 2⁻⁵³ and λ_a = −ln f_a, where f_a = p_a exp(−|y − c_a|² / 2) ≤ f ≤ 1. Nodes, centres and
//! weights are exact. The vector `exp` and `ln` have relative errors below 9u, so on three axes f_a is
//! computed within (3λ_a + 30)u of itself, and λ_a within 15u of itself.
//!
//! - The integrand of H has slope ln(f / f_a) ≤ λ_a in f_a, which accounts for λ_a (3λ_a + 30). It is
//!   evaluated as Σ f_a (λ_a + ln f), and |ln f| ≤ λ_a, which adds 32λ_a + 33. Together these are below
//!   128 exp(λ_a/4). By the bound for unimodal sums in [`super::grid`], the cells weigh the f_a^(3/4)
//!   to at most √2 Π (√(4/3) + h / √(2π)), as there are at most four labels.
//! - Let λ = −ln f. As Σ π_a λ_a ≤ λ + ln 4, f is computed within (3λ + 39)u of itself. An integrand
//!   g = exp(−γ) of K has λ ≤ γ, and the four λ_a in it add up to γ + 3λ. With 10 more roundings it is
//!   computed within (21γ + 250)u of itself, and that of G more closely. For any Γ, concavity gives
//!   gγ ≤ Γg + exp(−Γ − 1). So a sum over cells of total volume V is off by at most (21Γ + 250)u of
//!   itself, plus 8uV exp(−Γ). Small overlaps thus keep their significant digits.
//!
//! The constants have room for terms in u², and for underflow if Γ ≤ 600. Last, the sums are nested by
//! axis, so a term passes through at most n₀/2 + n₁ + n₂ + 16 additions.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::grid::{AXES, Grid};
use super::overlaps::{FLOAT_DEPTH, Overlaps, unknown_factor};
use crate::number::Real;
use crate::number::lanes::{exp, ln};

/// The lanes of the widest vector. On every processor, rows run on to a multiple of this many nodes.
const PADDING: usize = 8;

/// The most pairs in a cluster.
const PAIRS: usize = 6;

/// The vector `exp` is valid down to minus this.
const MAX_ENERGY: f64 = 708.0;

/// Added to f, so that its reciprocal and logarithm stay finite where every f_a underflows.
const FLOOR: f64 = 1e-305;

/// A factor of f_a at the nodes of one axis, and minus its logarithm.
struct Table {
    values: Vec<f64>,
    energies: Vec<f64>,
}

/// The tables of each label. The last axis carries the weight.
type Tables = Vec<[Table; AXES]>;

#[inline(always)]
fn gaussian<S: Simd>(simd: S, grid: &Grid, label: usize, i: usize) -> Table {
    let (axis, centre) = (&grid.axes[i], grid.centres[label][i]);
    let length = (axis.count + PADDING).next_multiple_of(PADDING);
    let mut energies: Vec<f64> =
        (0..length).map(|j| (axis.node(j) - centre).powi(2) / 2.0).collect();
    let mut values = energies.clone();
    for chunk in values.chunks_exact_mut(S::f64s::LEN) {
        exp(-S::f64s::from_slice(simd, chunk).min(MAX_ENERGY)).store_slice(chunk);
    }
    if i == AXES - 1 {
        let weight = grid.weights[label];
        let log_weight = libm::log(weight);
        values.iter_mut().for_each(|value| *value *= weight);
        energies.iter_mut().for_each(|energy| *energy -= log_weight);
    }
    Table { values, energies }
}

/// Running sums for H, G and the upper half of K.
#[derive(Clone, Copy)]
struct Sums<V> {
    equivocation: V,
    quadratic: [V; PAIRS],
    quartic: [[V; PAIRS]; PAIRS],
}

/// Adds the integrands at a vector of nodes, for `K` labels with these densities and energies.
#[inline(always)]
fn add_nodes<S: Simd, const K: usize, const HESSIAN: bool>(
    sums: &mut Sums<S::f64s>,
    densities: [S::f64s; K],
    energies: [S::f64s; K],
) {
    let mut total = densities[0] + FLOOR;
    for &density in &densities[1..] {
        total += density;
    }
    let (logarithm, reciprocal) = (ln(total), S::f64s::splat(total.token(), 1.0) / total);
    let mut entropy = densities[0] * (energies[0] + logarithm);
    for a in 1..K {
        entropy = densities[a].mul_add(energies[a] + logarithm, entropy);
    }
    sums.equivocation += entropy;

    let (mut products, mut count) = ([total; PAIRS], 0);
    for a in 0..K {
        for b in a + 1..K {
            products[count] = densities[a] * reciprocal * densities[b];
            sums.quadratic[count] += products[count];
            count += 1;
        }
    }
    for row in 0..if HESSIAN { count } else { 0 } {
        let share = products[row] * reciprocal;
        for (sum, &product) in sums.quartic[row][row..count].iter_mut().zip(&products[row..]) {
            *sum = share.mul_add(product, *sum);
        }
    }
}

/// The sums over one plane of the grid.
#[inline(always)]
fn plane_sum<S: Simd, const K: usize, const HESSIAN: bool>(
    simd: S,
    grid: &Grid,
    tables: &Tables,
    plane: usize,
) -> Overlaps<f64> {
    let (count, lanes) = (K * (K - 1) / 2, S::f64s::LEN);
    let zero = S::f64s::splat(simd, 0.0);
    let empty =
        Sums { equivocation: zero, quadratic: [zero; PAIRS], quartic: [[zero; PAIRS]; PAIRS] };
    let mut total = empty;
    for j in 0..grid.axes[1].count {
        let nodes = grid.row(j, plane);
        let (mut scales, mut offsets) = ([zero; K], [zero; K]);
        let (mut values, mut energies) = ([&[][..]; K], [&[][..]; K]);
        let length = nodes.len().next_multiple_of(PADDING);
        for (a, [along, second, third]) in tables[..K].iter().enumerate() {
            scales[a] = S::f64s::splat(simd, second.values[j] * third.values[plane]);
            offsets[a] = S::f64s::splat(simd, second.energies[j] + third.energies[plane]);
            values[a] = &along.values[nodes.start..][..length];
            energies[a] = &along.energies[nodes.start..][..length];
        }
        let mut row = empty;
        for at in (0..length).step_by(lanes) {
            let (mut density, mut energy) = (scales, offsets);
            for a in 0..K {
                density[a] *= S::f64s::from_slice(simd, &values[a][at..at + lanes]);
                energy[a] += S::f64s::from_slice(simd, &energies[a][at..at + lanes]);
            }
            add_nodes::<S, K, HESSIAN>(&mut row, density, energy);
        }
        total.equivocation += row.equivocation;
        for p in 0..count {
            total.quadratic[p] += row.quadratic[p];
            for q in p..if HESSIAN { count } else { 0 } {
                total.quartic[p][q] += row.quartic[p][q];
            }
        }
    }
    let mut sums = Overlaps::zero(&0.0, K, HESSIAN);
    sums.equivocation = total.equivocation.reduce_sum();
    for p in 0..count {
        sums.quadratic[p] = total.quadratic[p].reduce_sum();
        for q in p..if HESSIAN { count } else { 0 } {
            sums.quartic[p * count + q] = total.quartic[p][q].reduce_sum();
        }
    }
    sums
}

#[inline(always)]
fn tables<S: Simd>(simd: S, grid: &Grid) -> Tables {
    let mut tables = Vec::with_capacity(grid.weights.len());
    for a in 0..grid.weights.len() {
        let first = gaussian(simd, grid, a, 0);
        tables.push([first, gaussian(simd, grid, a, 1), gaussian(simd, grid, a, 2)]);
    }
    tables
}

/// The unscaled sums. The order of the additions does not depend on the threads.
fn float_sum(grid: &Grid, level: Level) -> Overlaps<f64> {
    let tables = dispatch!(level, simd => tables(simd, grid));
    let one_plane = |plane| match (grid.weights.len(), grid.hessian) {
        (2, false) => {
            dispatch!(level, simd => plane_sum::<_, 2, false>(simd, grid, &tables, plane))
        }
        (2, true) => dispatch!(level, simd => plane_sum::<_, 2, true>(simd, grid, &tables, plane)),
        (3, false) => {
            dispatch!(level, simd => plane_sum::<_, 3, false>(simd, grid, &tables, plane))
        }
        (3, true) => dispatch!(level, simd => plane_sum::<_, 3, true>(simd, grid, &tables, plane)),
        (_, false) => {
            dispatch!(level, simd => plane_sum::<_, 4, false>(simd, grid, &tables, plane))
        }
        (_, true) => dispatch!(level, simd => plane_sum::<_, 4, true>(simd, grid, &tables, plane)),
    };
    if grid.axes[2].count == 1 {
        return one_plane(0);
    }
    let planes: Vec<_> = (0..grid.axes[2].count).into_par_iter().map(one_plane).collect();
    planes[1..].iter().fold(planes[0].clone(), Overlaps::plus)
}

/// The trapezoid sums for H, G and K on a grid of rank at least one, with their rounding errors.
pub(super) fn sum<T: Real>(grid: &Grid, like: &T) -> Overlaps<T> {
    let cell = grid.cell(like);
    let mut sums = float_sum(grid, Level::new()).mirrored().map(|&sum| cell.clone() * sum);
    if !T::RIGOROUS {
        return sums;
    }
    let unit = like.lift(f64::EPSILON / 2.0);
    let weight = grid.over_axes(&(like.lift(4.0) / 3.0).sqrt()) * like.lift(2.0).sqrt();
    sums.equivocation = sums.equivocation.widen(&(weight * &unit * 128.0));
    let [along, second, third] = grid.axes.map(|axis| axis.count);
    let volume = cell * ((along + PADDING) * second * third) as f64;
    for sum in sums.quadratic.iter_mut().chain(&mut sums.quartic) {
        let level = like.lift((volume.to_f64() / sum.to_f64()).ln().clamp(0.0, FLOAT_DEPTH));
        let floor = (-level.clone()).exp() * &volume * &unit * 8.0;
        *sum = sum.widen(&floor) * unknown_factor(&((level * 21.0 + 250.0) * &unit));
    }
    sums.with_relative_error(&(unit * (along / 2 + second + third + 16) as f64))
}
