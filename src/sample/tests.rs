//! The laws of the samplers. Each statistic is held to 5.5 standard deviations, which a correct
//! sampler exceeds with probability about 4e-8; there are under 2000 of them, on fixed seeds.

use super::*;
use crate::model::{ContextualGraph, Features, GaussianModel, Graph, Prior, spin};
use crate::number::Matrix;

#[track_caller]
pub(super) fn assert_near(value: f64, mean: f64, variance: f64) {
    assert!((value - mean).abs() <= 5.5 * variance.sqrt(), "{value} against {mean} ± √{variance}");
}

#[track_caller]
pub(super) fn assert_binomial(count: usize, trials: usize, q: f64) {
    assert_near(count as f64, trials as f64 * q, trials as f64 * q * (1.0 - q));
}

/// The edges inside group 0, between the two groups, and inside group 1.
pub(super) fn block_counts(graph: &Graph, labels: &[u32]) -> [usize; 3] {
    let mut counts = [0; 3];
    for &[i, j] in graph.edges() {
        counts[(labels[i as usize] + labels[j as usize]) as usize] += 1;
    }
    counts
}

/// Holds `z` to the moments and the tail of standard normals, uncorrelated at each of the `lags`.
#[track_caller]
fn assert_white(z: &[f64], lags: &[usize]) {
    let count = z.len() as f64;
    for (power, mean, variance) in [(1, 0.0, 1.0), (2, 1.0, 2.0), (3, 0.0, 15.0), (4, 3.0, 96.0)] {
        assert_near(z.iter().map(|z| z.powi(power)).sum(), mean * count, variance * count);
    }
    let beyond = z.iter().filter(|z| z.abs() > 2.0).count();
    assert_binomial(beyond, z.len(), libm::erfc(2_f64.sqrt()));
    for &lag in lags {
        assert_near(z.iter().zip(&z[lag..]).map(|(x, y)| x * y).sum(), 0.0, count);
    }
}

/// Holds the rows of B to N(√(μ/n) v_i u, τ/p), entry by entry and along the signal.
#[track_caller]
fn assert_spiked(b: &Features, labels: &[u32], u: &[f64], mu: f64, tau: f64) {
    let (n, p) = (labels.len(), u.len());
    let signal = |at: usize| spin(labels[at / p]) * u[at % p];
    let noise = |at: usize| b.get(at / p, at % p) - (mu / n as f64).sqrt() * signal(at);
    let z: Vec<f64> = (0..n * p).map(|at| noise(at) * (p as f64 / tau).sqrt()).collect();
    // Every lag up to a few rows, and the distance from one generator's rows to the next one's.
    let lags: Vec<usize> = (1..4).chain((1..n / 2).map(|rows| rows * p)).collect();
    assert_white(&z, &lags);
    let energy = n as f64 * u.iter().map(|x| x * x).sum::<f64>();
    assert_near((0..n * p).map(|at| z[at] * signal(at)).sum(), 0.0, energy);
}

#[test]
fn contextual_samples_have_their_law() {
    let (n, p, degree, lambda, mu) = (400, 256, 36.0, -2.0, 400.0);
    let draw = contextual(&ContextualGraph::new(n, p, degree, lambda, mu).unwrap(), 4).unwrap();
    assert_spiked(&draw.features, &draw.labels, &draw.direction, mu, 1.0);
    let second = draw.labels.iter().sum::<u32>() as usize;
    let first = n - second;
    assert_binomial(second, n, 0.5);
    let pairs = [first * (first - 1) / 2, first * second, second * (second - 1) / 2];
    for (c, count) in block_counts(&draw.graph, &draw.labels).into_iter().enumerate() {
        assert_binomial(count, pairs[c], [24.0, 48.0, 24.0][c] / n as f64);
    }
}

#[test]
fn the_direction_is_gaussian_and_independent_of_the_noise() {
    let p = 40_000;
    let draw = contextual(&ContextualGraph::new(2, p, 0.0, 0.0, 0.0).unwrap(), 4).unwrap();
    let noise = (0..p).map(|q| draw.features.get(0, q));
    let both = draw.direction.iter().copied().chain(noise).map(|x| x * (p as f64).sqrt());
    assert_white(&both.collect::<Vec<_>>(), &[1, p]);
}

#[test]
fn gaussian_samples_have_their_law() {
    let (n, p, lambda, mu, rho, tau) = (600, 128, -30.0, 900.0, 0.5, 2.0);
    let model = GaussianModel::new(n, p, lambda, mu).unwrap().with_noise(rho, tau).unwrap();
    let GaussianSample { labels, direction, pairs, features } = gaussian(&model, 6).unwrap();
    assert!((direction.iter().map(|x| x * x).sum::<f64>() - 1.0).abs() < 1e-14);
    assert_spiked(&features, &labels, &direction, mu, tau);
    assert_eq!(pairs, pairs.transposed());
    let sign = |(i, j): (usize, usize)| spin(labels[i]) * spin(labels[j]);
    let noise = |(i, j): (usize, usize)| {
        let variance = if i == j { 2.0 * rho } else { rho } / n as f64;
        (pairs.get(i, j) - lambda / n as f64 * sign((i, j))) / variance.sqrt()
    };
    let above = || (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j)));
    assert_white(&above().map(noise).collect::<Vec<_>>(), &[1, n]);
    assert_white(&(0..n).map(|i| noise((i, i))).collect::<Vec<_>>(), &[1]);
    assert_near(above().map(|at| noise(at) * sign(at)).sum(), 0.0, (n * (n - 1) / 2) as f64);
}

#[test]
fn side_information_is_the_scaled_label_in_white_noise() {
    let prior = Prior::new(&[0.6, 0.3, 0.1]).unwrap();
    let labels = labels(prior.probabilities(), 20_000, 7).unwrap();
    let root = Matrix::from_rows([[2.0, 1.0], [1.0, 3.0]]).unwrap();
    let y = side_information(&labels, &prior, &(&root * &root), 7).unwrap();
    let means = &prior.whitened() * &root;
    let noise = |at: usize| y.get(at / 2, at % 2) - means[(labels[at / 2] as usize, at % 2)];
    assert_white(&(0..40_000).map(noise).collect::<Vec<_>>(), &[1, 2]);
}

#[test]
fn dense_samples_are_pinned() {
    let corners = |m: &Features| [m.get(0, 0), m.get(m.nodes() - 1, m.dimension() - 1)];
    let draw = contextual(&ContextualGraph::new(300, 200, 5.0, 1.0, 2.0).unwrap(), 1).unwrap();
    insta::assert_compact_debug_snapshot!((draw.graph.edges().len(), corners(&draw.features)), @"(764, [-0.05779723895714918, -0.03106985412251675])");
    let draw = gaussian(&GaussianModel::new(300, 200, 1.0, 2.0).unwrap(), 1).unwrap();
    insta::assert_compact_debug_snapshot!([&draw.pairs, &draw.features].map(corners), @"[[-0.05088971120992863, 0.045296428970907666], [-0.05735559580005683, -0.03100679611419799]]");
    let (prior, s) = (Prior::uniform(2).unwrap(), Matrix::scalar(1, &1.0));
    insta::assert_compact_debug_snapshot!(corners(&side_information(&[0, 1], &prior, &s, 1).unwrap()), @"[1.3607097391261815, -0.3461453645157484]");
}

#[test]
fn dense_samples_do_not_depend_on_the_threads() {
    let draw = |threads| {
        let sparse = ContextualGraph::new(500, 300, 5.0, 1.0, 2.0)?;
        let dense = GaussianModel::new(500, 300, 1.0, 2.0)?;
        let both = || Ok((contextual(&sparse, 3)?, gaussian(&dense, 3)?));
        crate::threads::with_threads(Some(threads), both)
    };
    assert!(draw(1).unwrap() == draw(3).unwrap());
}
