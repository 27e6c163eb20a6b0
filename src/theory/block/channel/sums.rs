//! The sums over a grid, at any precision.

use rayon::prelude::*;

use super::grid::{AXES, Axis, Grid};
use super::logarithm::Logarithm;
use super::overlaps::Overlaps;
use crate::number::{Matrix, Real};

/// The recurrence for a Gaussian starts afresh after this many nodes, before its width grows much.
const RUN: usize = 64;

/// A factor of f_a at one node, and minus its logarithm.
#[derive(Clone)]
struct Factor<T> {
    value: T,
    energy: T,
}

impl<T: Real> Factor<T> {
    fn times(&self, other: &Self) -> Self {
        Self {
            value: self.value.clone() * &other.value,
            energy: self.energy.clone() + &other.energy,
        }
    }
}

/// `weight` · exp(−(y − `centre`)² / 2) at the nodes y of an axis.
///
/// The energy is quadratic in the index, so it has constant second differences.
fn gaussian<T: Real>(axis: &Axis, centre: &T, weight: &T) -> Vec<Factor<T>> {
    let from_energy = |energy: T| Factor { value: (-energy.clone()).exp(), energy };
    let bend = from_energy(centre.lift(axis.step).square());
    let log_weight = weight.ln();
    let mut table = Vec::with_capacity(axis.count);
    for start in (0..axis.count).step_by(RUN) {
        let offset = -centre.clone() + axis.node(start);
        let mut factor = from_energy(offset.square() / 2.0 - &log_weight);
        let mut ratio = from_energy((offset + axis.step / 2.0) * axis.step);
        for _ in start..axis.count.min(start + RUN) {
            let next = factor.times(&ratio);
            table.push(std::mem::replace(&mut factor, next));
            ratio.value *= &bend.value;
            ratio.energy += &bend.energy;
        }
    }
    table
}

/// Adds the integrands at a node with these densities f_a, but for the energies in that of H. K gets
/// its upper half.
fn add_node<T: Real>(sums: &mut Overlaps<T>, densities: &[T], logarithm: &Logarithm<T>) {
    let total = densities[1..].iter().fold(densities[0].clone(), |sum, f| sum + f);
    let reciprocal = total.recip();
    sums.equivocation += logarithm.of(&total) * &total;
    let mut products = Vec::with_capacity(sums.quadratic.len());
    for a in 0..densities.len() - 1 {
        let share = densities[a].clone() * &reciprocal;
        products.extend(densities[a + 1..].iter().map(|other| share.clone() * other));
    }
    for (row, product) in products.iter().enumerate() {
        sums.quadratic[row] += product;
        if !sums.quartic.is_empty() {
            let share = product.clone() * &reciprocal;
            for (column, other) in products.iter().enumerate().skip(row) {
                sums.quartic[row * products.len() + column] += share.clone() * other;
            }
        }
    }
}

/// For each j, the sums of the values and of the values times the energies over the first j nodes.
fn running_sums<T: Real>(table: &[Factor<T>], zero: &T) -> Vec<[T; 2]> {
    let mut sums = vec![[zero.clone(), zero.clone()]];
    for (j, Factor { value, energy }) in table.iter().enumerate() {
        sums.push([value.clone() + &sums[j][0], value.clone() * energy + &sums[j][1]]);
    }
    sums
}

/// The trapezoid sums for H, G and K. The order of the additions does not depend on the threads.
pub(super) fn sum<T: Real>(grid: &Grid, weights: &[T], centres: &Matrix<T>) -> Overlaps<T> {
    let (like, groups) = (&weights[0], weights.len());
    let (zero, one) = (like.lift(0.0), like.lift(1.0));
    let table = |i: usize, a: usize| {
        let weight = if i == 0 { &weights[a] } else { &one };
        match centres.row(a).get(i) {
            None if i > 0 => vec![Factor { value: one.clone(), energy: zero.clone() }],
            centre => gaussian(&grid.axes[i], centre.unwrap_or(&zero), weight),
        }
    };
    let tables: [Vec<Vec<Factor<T>>>; AXES] =
        std::array::from_fn(|i| (0..groups).map(|a| table(i, a)).collect());
    let running: Vec<_> = tables[0].iter().map(|table| running_sums(table, &zero)).collect();
    let logarithm = Logarithm::new(like, grid.axes[0].count * grid.axes[1].count);
    let empty = Overlaps::zero(like, groups, grid.hessian);

    let row_sum = |j: usize, plane: usize| {
        let (mut sums, nodes) = (empty.clone(), grid.row(j, plane));
        if nodes.is_empty() {
            return sums;
        }
        let across: Vec<_> =
            (0..groups).map(|a| tables[1][a][j].times(&tables[2][a][plane])).collect();
        for i in nodes.clone() {
            let density = |a: usize| tables[0][a][i].value.clone() * &across[a].value;
            add_node(&mut sums, &Vec::from_iter((0..groups).map(density)), &logarithm);
        }
        // Σ f_a λ_a, where λ_a = −ln f_a is the energy along the row plus that across it.
        for (running, Factor { value, energy }) in running.iter().zip(across) {
            let [values, weighted] =
                [0, 1].map(|part| running[nodes.end][part].clone() - &running[nodes.start][part]);
            sums.equivocation += (values * energy + weighted) * value;
        }
        sums
    };
    let mut total = empty.clone();
    for plane in 0..grid.axes[2].count {
        let rows: Vec<_> = match grid.axes[1].count {
            1 => vec![row_sum(0, plane)],
            count => (0..count).into_par_iter().map(|j| row_sum(j, plane)).collect(),
        };
        total = rows.iter().fold(total, Overlaps::plus);
    }
    let cell = grid.cell(like);
    total.mirrored().map(|sum| sum.clone() * &cell)
}
