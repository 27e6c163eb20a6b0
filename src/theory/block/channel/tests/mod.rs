#[cfg(feature = "rigorous")]
mod bounds;
#[cfg(feature = "rigorous")]
mod enclosed;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

/// Weights with ratios up to exp(`rarity`), and S of this rank with entries of about this size.
fn random_case(
    seed: u64,
    groups: usize,
    rank: usize,
    size: f64,
    rarity: f64,
) -> (Vec<f64>, Matrix<f64>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let weights = (0..groups).map(|_| (-rarity * random.random::<f64>()).exp()).collect();
    let entry = |_, _| f64::from(random.random_range(-32..32) * 2 + 1) / 64.0;
    let factor = Matrix::from_fn(groups - 1, rank, entry);
    let scale = 1.0.times_power_of_two(size.log2() as i32);
    (weights, (&factor * &factor.transpose()).scaled(&scale))
}

fn numbers<T: Clone>(channel: &Channel<T>) -> Vec<T> {
    let hessian = channel.hessian.iter().flat_map(Matrix::entries);
    [&channel.information]
        .into_iter()
        .chain(channel.mmse.entries())
        .chain(hessian)
        .cloned()
        .collect()
}

#[track_caller]
fn assert_close(ours: &[f64], theirs: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), theirs.len());
    for (at, (x, y)) in ours.iter().zip(theirs).enumerate() {
        assert!((x - y).abs() <= tolerance * y.abs().max(1.0), "number {at}: {x} and {y}");
    }
}

#[test]
fn merging_labels_that_the_channel_confuses_changes_nothing() {
    // S along μ₁ separates the first label from the rest, and those not from each other.
    for s in [1e-9, 0.3, 5.0, 200.0] {
        let four =
            channel(&Prior::new(&[1.0, 2.0, 3.0, 4.0]).unwrap(), &Matrix::diagonal(&[s, 0.0, 0.0]));
        let two = scalar_channel(&Prior::new(&[1.0, 9.0]).unwrap(), &s).unwrap();
        let mmse = Matrix::diagonal(&[two.mmse, 1.0, 1.0]);
        let expected =
            Channel { information: two.information, mmse, hessian: None, standard_error: None };
        assert_close(&numbers(&four.unwrap()), &numbers(&expected), 1e-13);
    }
}

#[test]
fn the_double_sum_matches_the_grid_with_its_hessian() {
    let prior = Prior::uniform(4).unwrap();
    for s in [1e-7, 0.05, 1.0, 12.0] {
        let nudged = Matrix::from_fn(3, 3, |i, j| if i == j { s } else { 1e-30 });
        let grid = channel_with_hessian(&prior, &nudged).unwrap();
        let double = channel_with_hessian(&prior, &Matrix::scalar(3, &s)).unwrap();
        assert_close(&numbers(&double), &numbers(&grid), 1e-13);
        let hessian = grid.hessian.unwrap();
        let along_identity: f64 = (0..9).map(|at| hessian[(at / 3 * 4, at % 3 * 4)]).sum();
        assert_close(
            &[scalar_channel(&prior, &s).unwrap().slope],
            &[along_identity * 2.0 / 3.0],
            1e-13,
        );
    }
}

#[test]
fn tiny_signals_keep_their_relative_accuracy_and_huge_ones_reveal_the_label() {
    for groups in 2..=4 {
        let (weights, s) = random_case(1, groups, groups - 1, 1.0, 2.0);
        let prior = Prior::new(&weights).unwrap();
        for scale in [1e-300, 1e-40, 1e-15] {
            let tiny = channel(&prior, &s.scaled(&scale)).unwrap();
            assert_close(&[tiny.information / scale], &[s.trace() / 2.0], 1e-13);
            assert_close(tiny.mmse.entries(), Matrix::scalar(groups - 1, &1.0).entries(), 1e-13);
        }
        for scale in [1e7, 1e90] {
            let huge = numbers(&channel(&prior, &s.scaled(&scale)).unwrap());
            assert_close(&huge[..1], &[entropy(prior.probabilities())], 1e-15);
            assert!(huge[1..].iter().all(|entry| entry.abs() < 1e-15));
        }
    }
}

#[test]
fn the_standard_error_of_quasi_monte_carlo_is_honest() {
    // The last two labels are confused, so five groups have the exact answer of four.
    let mut scores = Vec::new();
    for seed in 0..12 {
        let (mut weights, s) = random_case(seed, 4, 3, 1.0, 2.0);
        let exact = channel(&Prior::new(&weights).unwrap(), &s).unwrap();
        weights[3] /= 2.0;
        weights.push(weights[3]);
        let padded = Matrix::from_fn(4, 4, |i, j| if i.max(j) < 3 { s[(i, j)] } else { 0.0 });
        let estimate = channel(&Prior::new(&weights).unwrap(), &padded).unwrap();
        let error = estimate.standard_error.unwrap();
        assert!(error.information < 1e-3);
        scores.push((estimate.information - exact.information) / error.information);
        scores.extend(
            (0..3).map(|i| (estimate.mmse[(i, i)] - exact.mmse[(i, i)]) / error.mmse[(i, i)]),
        );
    }
    let spread = (scores.iter().map(|z| z * z).sum::<f64>() / scores.len() as f64).sqrt();
    assert!((0.5..1.8).contains(&spread) && scores.iter().all(|z| z.abs() < 5.0), "{scores:?}");
}

#[test]
fn bad_input_is_refused_by_name() {
    let refusal = |groups, s: Matrix<f64>| {
        channel(&Prior::uniform(groups).unwrap(), &s).unwrap_err().to_string()
    };
    let indefinite = Matrix::from_rows([[1.0, 2.0], [2.0, 1.0]]).unwrap();
    assert_eq!(refusal(3, indefinite), "s must be positive semidefinite, got 1,2;2,1");
    assert_eq!(refusal(2, Matrix::scalar(1, &f64::NAN)), "s must be finite, got NaN");
    assert_eq!(refusal(2, Matrix::scalar(1, &1e101)), "s must be at most 1e100 in size, got 1e101");
    let rare = channel(&Prior::new(&[1.0, 1e-101]).unwrap(), &Matrix::scalar(1, &1.0));
    assert!(rare.unwrap_err().to_string().contains("at least 1e-100"));
    let unequal: Vec<f64> = (0..64).map(f64::from).collect();
    assert!(refusal(65, Matrix::diagonal(&unequal)).contains("at most 64"));
}

#[test]
fn derivatives_match_differences() {
    let (weights, s) = random_case(2, 3, 2, 1.0, 2.0);
    let (prior, step) = (Prior::new(&weights).unwrap(), 1e-5);
    let hessian = channel_with_hessian(&prior, &s).unwrap().hessian.unwrap();
    let direction = Matrix::from_rows([[0.7, -0.2], [-0.2, 0.3]]).unwrap();
    let mmse = |t: f64| channel(&prior, &(&s + &direction.scaled(&t))).unwrap().mmse;
    let difference = (&mmse(step) - &mmse(-step)).scaled(&(0.25 / step));
    let derivative = &hessian * &Matrix::from_fn(4, 1, |at, _| direction.entries()[at]);
    assert_close(derivative.entries(), difference.entries(), 1e-8);

    for weights in [&[1.0, 4.0][..], &[1.0; 6]] {
        let at = |s: f64| scalar_channel(&Prior::new(weights).unwrap(), &s).unwrap();
        let difference = (at(0.4 + step).mmse - at(0.4 - step).mmse) / (2.0 * step);
        assert_close(&[at(0.4).slope], &[difference], 1e-8);
    }
}

#[test]
fn the_sampled_hessian_matches_the_double_sum() {
    let prior = Prior::uniform(5).unwrap();
    let exact = channel_with_hessian(&prior, &Matrix::scalar(4, &0.6)).unwrap();
    let nudged = Matrix::from_fn(4, 4, |i, j| if i == j { 0.6 } else { 1e-30 });
    let estimate = channel_with_hessian(&prior, &nudged).unwrap();
    let errors = numbers(estimate.standard_error.as_ref().unwrap());
    for ((found, exact), error) in numbers(&estimate).into_iter().zip(numbers(&exact)).zip(errors) {
        assert!(
            (found - exact).abs() < 6.0 * error && error < 2e-4,
            "{found} ± {error}, not {exact}"
        );
    }
}

#[test]
fn pooling_gives_the_mean_and_its_standard_error() {
    let one = |x: f64| Channel {
        information: x,
        mmse: Matrix::scalar(1, &-x),
        hessian: None,
        standard_error: None,
    };
    let pooled = sampled::pool(&[1.0, 2.0, 6.0].map(one));
    assert_eq!(numbers(&pooled), [3.0, -3.0]);
    assert_close(&numbers(&pooled.standard_error.unwrap()), &[(7.0_f64 / 3.0).sqrt(); 2], 1e-15);
}
