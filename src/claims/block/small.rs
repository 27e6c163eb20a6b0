//! Small signals, and the plain numerical methods that serve the finite-size claims as second routes.

use std::f64::consts::TAU;

use rand::RngExt;

use crate::Result;
use crate::claims::{exact, interval};
use crate::model::Prior;
use crate::number::{Field, Interval, Matrix, Rational};
use crate::reference::finite::{Experiment, Signal};
use crate::sample::{Generator, Stream};

/// The matrix typed as `1,0;0,1`.
pub(super) fn rationals(text: &str) -> Matrix<Rational> {
    Matrix::from_rows(text.split(';').map(|row| row.split(',').map(exact)))
        .expect("the rows of a literal have one length")
}

/// The same in floats.
pub(super) fn floats(text: &str) -> Matrix<f64> {
    rationals(text).map(Field::to_f64)
}

/// A literal, enclosed to 50 digits.
pub(super) fn enclosed(literal: &str) -> Interval {
    interval(literal, 50)
}

/// The matrix typed as `1,0;0,1`, enclosed to 50 digits.
pub(super) fn intervals(text: &str) -> Matrix<Interval> {
    let like = enclosed("0");
    rationals(text).map(|entry| like.lift_exact(entry))
}

/// Whether two matrices of enclosures overlap entry by entry, and have 30 digits.
pub(super) fn overlap(left: &Matrix<Interval>, right: &Matrix<Interval>) -> bool {
    (left - right).entries().iter().all(|x| x.sign().is_none_or(|s| s.is_eq()) && x.has_digits(30))
}

/// sq(A) = tr(A A).
pub(super) fn sq<T: Field>(a: &Matrix<T>) -> T {
    a.trace_of_product(a)
}

/// The squared Frobenius norm, tr(A Aᵀ).
pub(super) fn norm_sq<T: Field>(a: &Matrix<T>) -> T {
    a.trace_of_product(&a.transpose())
}

/// Aᵀ B.
pub(super) fn cross<T: Field>(a: &Matrix<T>, b: &Matrix<T>) -> Matrix<T> {
    &a.transpose() * b
}

/// (A + Aᵀ)/2.
pub(super) fn symmetrised(a: &Matrix<f64>) -> Matrix<f64> {
    (a + &a.transpose()).scaled(&0.5)
}

/// E f(X), for a number f(X).
pub(super) fn expectation<T: Field>(signal: &Signal<T>, f: impl Fn(&Matrix<T>) -> T) -> T {
    signal.mean(|x| Matrix::scalar(1, &f(x))).trace()
}

/// Three values of a 2 × 2 matrix, with dependent rows and a mean that is not zero.
pub(super) fn dependent<T: Field>(read: fn(&str) -> Matrix<T>) -> Result<Signal<T>> {
    let values = ["1,0.5;-0.5,1", "-1,0.25;0.75,0.5", "0.25,-1;1,-0.75"].map(read);
    Signal::new(values.to_vec(), read("5,3,2").entries())
}

/// A seeded 2 × 2 signal with three values, a definite R of either sign, and S ⪰ 0.
pub(super) fn random_case(seed: u64) -> Result<(Signal, Matrix<f64>, Matrix<f64>)> {
    let random = &mut Stream::Simulation.generator(seed, 0);
    let square =
        |random: &mut Generator| Matrix::from_fn(2, 2, |_, _| random.random_range(-1.0..1.0));
    let weights = [(); 3].map(|()| random.random_range(0.1..1.0));
    let signal = Signal::new([(); 3].map(|()| square(random)).to_vec(), &weights)?;
    let (r, s) = (square(random), square(random));
    let r = &cross(&r, &r) + &Matrix::scalar(2, &0.2);
    Ok((signal, r.scaled(&if seed.is_multiple_of(2) { 1.0 } else { -1.0 }), cross(&s, &s)))
}

/// The observations Y and Z of (16) and (18).
pub(super) fn observe<'a>(
    signal: &'a Signal,
    r: &Matrix<f64>,
    s: &Matrix<f64>,
    t: f64,
) -> Result<Experiment<'a>> {
    Experiment::new(signal).side_information(s)?.matrix(r, t)
}

/// The function I(S, t) of (20).
pub(super) fn per_node(signal: &Signal, r: &Matrix<f64>, s: &Matrix<f64>, t: f64) -> Result<f64> {
    Ok(observe(signal, r, s, t)?.information()? / signal.nodes() as f64)
}

/// The labels of `n` nodes in groups of these relative sizes.
pub(super) fn labels(weights: &[f64], n: usize) -> Result<Signal> {
    Signal::labels(&Prior::new(weights)?, n)
}

/// The derivative at zero, by the central difference of fourth order.
pub(super) fn slope(f: impl Fn(f64) -> Result<f64>) -> Result<f64> {
    const STEP: f64 = 0.004;
    Ok((8.0 * (f(STEP)? - f(-STEP)?) - f(2.0 * STEP)? + f(-2.0 * STEP)?) / (12.0 * STEP))
}

/// Where a function with one valley is least on [0, `end`], and its value there, by golden sections.
pub(super) fn valley(f: impl Fn(f64) -> Result<f64>, end: f64) -> Result<(f64, f64)> {
    let ratio = (5f64.sqrt() - 1.0) / 2.0;
    // The bracket runs from `far` to `near`, in either direction, and `best` lies closer to `near`.
    let (mut far, mut near) = (0.0, end);
    let mut best = (ratio * end, f(ratio * end)?);
    while (near - far).abs() > 1e-6 {
        let x = near + ratio * (far - near);
        let value = f(x)?;
        if value < best.1 {
            near = best.0;
            best = (x, value);
        } else {
            (far, near) = (near, x);
        }
    }
    let at_zero = f(0.0)?;
    Ok(if at_zero <= best.1 { (0.0, at_zero) } else { best })
}

/// E f(N) for a standard normal vector, by the trapezoid rule of step 0.4 within a radius of 8.
pub(super) fn normal_mean(dimension: u32, mut f: impl FnMut(&[f64]) -> f64) -> f64 {
    const STEP: f64 = 0.4;
    const SIDE: u32 = 41;
    let (mut point, mut sum) = (vec![0.0; dimension as usize], 0.0);
    for mut index in 0..SIDE.pow(dimension) {
        for x in &mut point {
            *x = (f64::from(index % SIDE) - f64::from(SIDE / 2)) * STEP;
            index /= SIDE;
        }
        let radius_sq: f64 = point.iter().map(|x| x * x).sum();
        if radius_sq <= 64.0 {
            sum += (-radius_sq / 2.0).exp() * f(&point);
        }
    }
    sum * (STEP / TAU.sqrt()).powi(dimension as i32)
}
