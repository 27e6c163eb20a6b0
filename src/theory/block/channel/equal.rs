//! Equal groups with S = sI, for any number of groups, as a double sum.
//!
//! Here every squared distance is 2b, with b = ks. Given that the first label was sent, π_a is
//! proportional to z_a = exp(x + √b N_a + b [a = 1]), for independent standard normals N_a and any x.
//! With Z = Σ z_a,
//!
//! ```text
//! ln(1 / π₁) = ∫ exp(−z₁) − exp(−Z) dx        π_a ⋯ π_c = ∫ z_a ⋯ z_c exp(−Z) dx / (n − 1)!
//! ```
//!
//! for a product of n factors. Both integrands factor over the labels, so their means need only
//! ψ_n(x) = E[zⁿ exp(−z)] for z = exp(x + √b N). Tilting N gives the first label's factor as
//! ψ_n(x + b) = ψ_(n+1)(x) exp(−x − b/2). And E[π₁ g] is 1/k times the mean of g given label 1.
//!
//! # The error
//!
//! The sum is a product trapezoid rule in (x, N₁, ..., N_k). Sum over x first. Shifting x by iη scales
//! Z by cos η in the exponent, which moving x by ln cos η undoes. So the lemma of [`super::grid`] holds
//! in x with A = 1 / cosⁿ η for n factors, and n is 3 for the Hessian and 1 otherwise: the logarithm's
//! integrand is ∫ exp(−t) dt from z₁ to Z, which counts as one factor. Shifting one N_a by iη
//! turns one z_a by η√b, so it holds in each N_a as for centres with range √b. Let m bound the total
//! weight of the k rules in N. The terms left out are positive, and of three kinds:
//!
//! - x < x₀, where each integrand is at most z₂ + ... + z_k: in all m k exp(x₀ + b/2);
//! - x > x₁ with |N₁| ≤ ρ, where each is at most exp(−z₁/2): in all m exp(−ζ/2), if
//!   ζ = exp(x₁ + b − ρ√b) ≥ 2;
//! - the largest |N_a| exceeds ρ, where the sum over x is at most 2 (ln k + 2√b) |N_a|: in all
//!   4 m k (ln k + 2√b) φ(ρ − h), if the step h in N is at most ρ − 1.

use std::f64::consts::LN_2;

use rayon::prelude::*;

use super::grid::{Strip, short};
use super::overlaps::{Effort, Overlaps};
use crate::number::Real;
use crate::{Error, Result};

/// The most terms in a double sum at 128 bits.
const MAX_TERMS: f64 = 3e8;

/// An entry of the table counts as this many terms, for its exponentials and its memory.
const TERMS_PER_ENTRY: f64 = 200.0;

/// The integrals when all `groups` weights lie in `weight` and all squared distances in `distance`.
///
/// There is one G, and there are three K: for pairs that share two labels, one label and none.
pub(in crate::theory::block) fn overlaps<T: Real>(
    groups: usize,
    weight: &T,
    distance: &T,
    effort: Effort,
) -> Result<Overlaps<T>> {
    let k = groups as f64;
    let constant = |equivocation: T, quadratic: T| Overlaps {
        equivocation,
        quartic: vec![quadratic.square(); if effort.hessian { 3 } else { 0 }],
        quadratic: vec![quadratic],
    };
    let zero = weight.lift(0.0);
    if distance.to_f64() / 8.0 > effort.depth() + 6.0 * k.ln() {
        let affinities = (distance.clone() / -8.0).exp() * k;
        return Ok(constant(zero.clone(), zero).with_absolute_error(&affinities));
    }
    let (b, sums) = if distance.to_f64() < (-effort.depth()).exp().max(1e-280) {
        (zero, constant(weight.lift(k).ln(), weight.lift(k * k).recip()))
    } else {
        let b = (distance.clone() / 2.0).midpoint();
        let sums = Rule::plan(groups, b.to_f64(), effort)?.integrate(&b);
        (b, sums)
    };
    Ok(sums.nearby(&(b * 2.0 - distance).abs(), &(weight.clone() * k).ln().abs()))
}

/// The nodes x = (`first_x` + i) · `outer_step` and √b N = (`first_n` + j) · `inner_step`.
///
/// The outer step is a whole multiple of the inner one, so that one table of exp(−z) serves every x.
struct Rule {
    groups: usize,
    hessian: bool,
    outer: Strip,
    inner: Strip,
    outer_step: f64,
    inner_step: f64,
    first_x: f64,
    first_n: f64,
    count_x: usize,
    count_n: usize,
    /// ρ.
    reach: f64,
}

impl Rule {
    fn plan(groups: usize, b: f64, effort: Effort) -> Result<Self> {
        let (log_k, root) = ((groups as f64).ln(), b.sqrt());
        let outer = Strip::choose(2.0, effort.hessian, effort.depth());
        let inner = Strip::choose(root, effort.hessian, effort.depth() + log_k);
        let per_outer = (outer.step / (inner.step * root)).ceil();
        let inner_step = short(outer.step / per_outer);
        let outer_step = if per_outer < 1e9 { inner_step * per_outer } else { outer.step };

        // M_X is k times its sum, and the slope up to k³ times.
        let depth = effort.depth() + log_k * if effort.hessian { 3.0 } else { 1.0 } + LN_2;
        let tail_factor = log_k + (2.0 * (log_k + 2.0 * root)).ln();
        let reach = inner_step / root + (2.0 * (depth + tail_factor)).sqrt();
        let first_n = -(reach * root / inner_step).ceil() - 1.0;
        let last_n = ((reach + root) * root / inner_step).ceil() + 1.0;
        let first_x = (-(depth + log_k + b / 2.0) / outer_step).floor();
        let last_x = (((2.0 * depth).ln() - b + reach * root) / outer_step).ceil();
        let (count_x, count_n) = (last_x - first_x + 1.0, last_n - first_n + 1.0);

        let entries = count_x * per_outer.min(count_n) + count_n;
        let terms = count_x * count_n + TERMS_PER_ENTRY * entries;
        let (bits, limit) = (effort.bits, MAX_TERMS / effort.cost());
        if terms > limit {
            return Err(Error::NotEnclosed(format!(
                "at {bits} bits the channel needs {terms:.1e} terms, and the limit is {limit:.1e}"
            )));
        }
        Ok(Self {
            groups,
            hessian: effort.hessian,
            outer,
            inner,
            outer_step,
            inner_step,
            first_x,
            first_n,
            count_x: count_x as usize,
            count_n: count_n as usize,
            reach,
        })
    }

    fn x(&self, i: usize) -> f64 {
        (self.first_x + i as f64) * self.outer_step
    }

    /// 1 − exp(−z), z exp(−z) and z² exp(−z), with the node (i, j) at i · `stride` + j.
    fn table<T: Real>(&self, like: &T, stride: usize) -> Vec<[T; 3]> {
        let length = (self.count_x - 1) * stride + self.count_n;
        let entry = |at: usize| {
            let steps = self.first_n + (at % stride) as f64;
            let z = (like.lift(self.x(at / stride)) + steps * self.inner_step).exp();
            let decay = (-z.clone()).exp();
            // An interval has bits in reserve for the cancellation, and `f64` has not.
            let rest = if T::RIGOROUS { -decay.clone() + 1.0 } else { -(-z.clone()).exp_m1() };
            let first = decay * &z;
            [rest, first.clone(), first * z]
        };
        (0..length).into_par_iter().with_min_len(min_task::<T>()).map(entry).collect()
    }

    /// The integrals, with the error of the rule.
    fn integrate<T: Real>(&self, b: &T) -> Overlaps<T> {
        let k = self.groups as f64;
        let density = |j: usize| {
            let node = b.lift((self.first_n + j as f64) * self.inner_step);
            (node.square() / b / -2.0).exp()
        };
        let mut weights: Vec<T> = (0..self.count_n).map(density).collect();
        let total: T = weights.iter().cloned().sum();
        weights.iter_mut().for_each(|weight| *weight /= &total);

        let stride = ((self.outer_step / self.inner_step) as usize).min(self.count_n);
        let table = self.table(b, stride);
        let at_node = |i: usize| {
            let entries = table[i * stride..].iter().zip(&weights);
            let mean = |n: usize| entries.clone().map(|(entry, w)| entry[n].clone() * w).sum::<T>();
            let tilt = (b.clone() / -2.0 - self.x(i)).exp();
            self.integrands(&tilt, &mean(0), &mean(1), self.hessian.then(|| mean(2)))
        };
        let nodes = (0..self.count_x).into_par_iter().with_min_len(min_task::<T>());
        let terms: Vec<Overlaps<T>> = nodes.map(at_node).collect();
        let mut sums = (terms[1..].iter().fold(terms[0].clone(), Overlaps::plus))
            .map(|sum| sum.clone() * self.outer_step);
        if T::RIGOROUS {
            sums = self.with_errors(&sums, b, total);
        }
        sums.quadratic[0] /= k;
        sums.quartic.iter_mut().for_each(|sum| *sum /= 2.0 * k);
        sums
    }

    /// The means at one x, from exp(−x − b/2), 1 − ψ₀, ψ₁ and ψ₂.
    fn integrands<T: Real>(&self, tilt: &T, rest: &T, psi1: &T, psi2: Option<T>) -> Overlaps<T> {
        let others = |absent: usize| power(rest, self.groups.saturating_sub(absent));
        let sent = psi1.clone() * tilt;
        let quadratic = sent.clone() * psi1 * others(2).0;
        let quartic = psi2.map_or_else(Vec::new, |psi2| {
            let raised = psi2.clone() * tilt;
            vec![
                raised.clone() * psi2 * others(2).0,
                raised * psi1.square() * others(3).0,
                sent.clone() * psi1.powu(3) * others(4).0,
            ]
        });
        Overlaps { equivocation: sent * others(1).1, quadratic: vec![quadratic], quartic }
    }

    /// Adds the errors of this module's introduction, and that of dividing the weights by `total`.
    fn with_errors<T: Real>(&self, sums: &Overlaps<T>, b: &T, total: T) -> Overlaps<T> {
        let (k, root) = (b.lift(self.groups as f64), b.sqrt());
        let step = b.lift(self.inner_step) / &root;
        let peak = (b.pi() * 2.0).sqrt().recip();
        let inner = self.inner.error(&root, &step) * &k;
        let outer = self.outer.error(&b.lift(2.0), &b.lift(self.outer_step));

        let left = (b.clone() / 2.0 + self.x(0)).exp() * &k;
        let zeta = (b.clone() + self.x(self.count_x - 1) - root.clone() * self.reach).exp();
        let right = (zeta / -2.0).exp();
        let density = ((step.clone() - self.reach).square() / -2.0).exp() * &peak;
        let far = (k.ln() + root * 2.0) * &k * 4.0 * density;
        sums.with_relative_error(&((total * step * peak).ln().abs() * &k))
            .with_absolute_error(&((left + right + far) * inner.exp()))
            .with_relative_error(&(inner + outer))
    }
}

/// The fewest nodes worth a task of their own. In `f64` the whole sum is too short to share.
fn min_task<T: Real>() -> usize {
    if T::RIGOROUS { 16 } else { usize::MAX }
}

/// ψⁿ and 1 − ψⁿ from `rest` = 1 − ψ, without the factor n that rounding ψ would cost.
fn power<T: Real>(rest: &T, exponent: usize) -> (T, T) {
    if exponent == 0 {
        return (rest.lift(1.0), rest.lift(0.0));
    }
    let (half, half_rest) = power(rest, exponent / 2);
    let (mut value, mut value_rest) = (half.square(), half_rest * (half + 1.0));
    if exponent % 2 == 1 {
        value_rest += value.clone() * rest;
        value *= -rest.clone() + 1.0;
    }
    if value_rest.to_f64() < 0.5 {
        (-value_rest.clone() + 1.0, value_rest)
    } else {
        (value, value_rest)
    }
}
