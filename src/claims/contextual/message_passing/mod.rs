//! Appendix D, the test of Lemma 12 as an algorithm, and the tuned kernel.

pub(super) mod amp;
pub(super) mod bp;
pub(super) mod cavity;
pub(super) mod factors;
pub(super) mod kernel;
pub(super) mod posterior;
pub(super) mod reduction;
pub(super) mod spectral;

use crate::Result;
use crate::model::{ContextualGraph, spin};
use crate::reference::contextual::{BpState, Instance, Schedule};
use crate::sample::{self, ContextualSample};

/// One draw of a model, and the same in the supplement's notation.
fn draw(model: &ContextualGraph, seed: u64) -> Result<(ContextualSample, Instance)> {
    let sample = sample::contextual(model, seed)?;
    let instance = Instance::new(model, &sample.graph, &sample.features)?;
    Ok((sample, instance))
}

/// A draw with γ = 2, d = 5, λ = 1.1 and μ = 1.2, and half log-odds of order one to start from,
/// which know something of the labels and nothing of the noise.
fn started(nodes: usize, seed: u64) -> Result<(Instance, Vec<f64>)> {
    let (sample, instance) = draw(&ContextualGraph::new(nodes, nodes / 2, 5.0, 1.1, 1.2)?, seed)?;
    let field = |(i, &group): (usize, &u32)| 0.5 * spin(group) + (i as f64).sin();
    Ok((instance, sample.labels.iter().enumerate().map(field).collect()))
}

/// Three successive states of belief propagation in the supplement's schedule.
struct Times {
    instance: Instance,
    earlier: BpState,
    now: BpState,
    next: BpState,
}

impl Times {
    fn new(nodes: usize, seed: u64) -> Result<Self> {
        let (instance, start) = started(nodes, seed)?;
        let earlier = BpState::new(&instance, &start).step(&instance, Schedule::Parallel);
        let now = earlier.step(&instance, Schedule::Parallel);
        let next = now.step(&instance, Schedule::Parallel);
        Ok(Self { instance, earlier, now, next })
    }
}

/// The mass, mean and variance of a smooth density that is negligible outside [−12, 12], by the
/// trapezoidal rule. For a normal law of variance τ its error is near exp(−2π²τ/step²).
fn moments(step: f64, density: impl Fn(f64) -> f64) -> [f64; 3] {
    let points = (0..=(24.0 / step) as u32).map(|k| f64::from(k) * step - 12.0);
    let [mass, first, second] = points.fold([0.0; 3], |[a, b, c], x| {
        let weight = step * density(x);
        [a + weight, b + weight * x, c + weight * x * x]
    });
    [mass, first / mass, second / mass - (first / mass).powi(2)]
}

/// The density of N(mean, variance).
fn normal(x: f64, mean: f64, variance: f64) -> f64 {
    (-(x - mean).powi(2) / (2.0 * variance)).exp() / (std::f64::consts::TAU * variance).sqrt()
}

/// The mean of a function of a label whose half log-odds (98) is η.
fn label_mean(eta: f64, function: impl Fn(f64) -> f64) -> f64 {
    (eta.exp() * function(1.0) + (-eta).exp() * function(-1.0)) / (eta.exp() + (-eta).exp())
}
