use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::theory::block::{potential, thresholds};

fn blind(weights: &[f64], eigenvalues: &[f64]) -> Minimum {
    let s = Matrix::scalar(eigenvalues.len(), &0.0);
    minimise(&Prior::new(weights).unwrap(), &Matrix::diagonal(eigenvalues), &s).unwrap()
}

#[test]
fn the_phases_change_at_the_thresholds() {
    for weights in [vec![1.0, 9.0], vec![1.0, 999.0], vec![1.0; 5], vec![1.0; 100]] {
        let known = thresholds(&Prior::new(&weights).unwrap()).unwrap();
        // The number of points, whether the global minimum is informative, and whether it is reached.
        let phase = |lambda: f64| {
            let found = blind(&weights, &vec![lambda; weights.len() - 1]);
            (
                found.points().len(),
                found.global().delta.trace() > 0.0,
                found.is_reached_uninformed(),
            )
        };
        let phases = [(1, false, true), (3, false, true), (3, true, false), (2, true, true)];
        for (at, lambda) in [known.spinodal, known.information, 1.0].into_iter().enumerate() {
            let sides = [phase(lambda - 1e-6), phase(lambda + 1e-6)];
            assert_eq!(sides, phases[at..at + 2], "{} groups at {lambda}", weights.len());
        }
    }
}

#[test]
fn a_continuous_transition_is_resolved() {
    for excess in [1e-2, 1e-4, 1e-6] {
        let delta = blind(&[1.0, 1.0], &[1.0 + excess]).global().delta[(0, 0)];
        assert!((delta - 2.0 * excess).abs() < 5.0 * excess * excess + 4e-15 / excess, "{delta}");
    }
    for groups in 2..=4 {
        assert_eq!(blind(&vec![1.0; groups], &vec![1.0; groups - 1]).global().delta.trace(), 0.0);
    }
}

#[test]
fn minimisers_of_rank_one_solve_the_problem_of_two_groups() {
    let merged = |weights: &[f64], lambda| blind(weights, &[lambda]).global().delta.trace();
    let small = blind(&[6.0, 3.0, 1.0], &[0.95, 0.95]).global().delta.trace();
    assert!((small - merged(&[1.0, 9.0], 0.95)).abs() < 1e-12);
    for eigenvalues in [[1.5, 0.5], [-1.5, -0.5], [1.5, 0.0]] {
        let first = blind(&[1.0; 3], &eigenvalues).global().delta.trace();
        assert!((first - merged(&[1.0, 2.0], 1.5)).abs() < 1e-12);
    }
}

#[test]
fn no_point_is_below_the_minimum_on_models_of_every_scale() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for case in 0..400 {
        let size = if case % 40 == 0 { 3 } else { 1 + case % 2 };
        let weights: Vec<f64> =
            (0..=size).map(|_| random.random_range(-7.0..0.0_f64).exp()).collect();
        let mut gram = |rank| {
            let factor = Matrix::from_fn(size, rank, |_, _| random.random_range(-1.0..1.0));
            &factor * &factor.transpose()
        };
        let scale = [1.0, 0.5, 1e-9, 1.0, 4.0, 1e6, 1.0][case % 7];
        let r = (&gram(size) + &Matrix::scalar(size, &0.05)).scaled(&scale);
        let s = gram(1).scaled(&[0.0, 1e-8, 0.0, 0.1, 0.0][case % 5]);
        let prior = Prior::new(&weights).unwrap();
        let found = minimise(&prior, &r, &s).unwrap_or_else(|error| panic!("{case}: {error}"));
        let at = |delta: &Matrix<f64>| potential(&prior, &r, delta, &s).unwrap();
        let (lowest, slack) = (found.global().value, 1e-12 + 1e-26 * scale * scale);
        assert!((at(&found.global().delta) - lowest).abs() < slack, "{case}");
        assert!(found.points().iter().all(|point| point.value >= lowest - slack), "{case}");
        assert!((0..4).all(|n| at(&gram(1 + n % size).scaled(&scale)) >= lowest - slack), "{case}");
    }
}

#[test]
fn a_huge_signal_reveals_every_label() {
    for lambda in [1e3, 1e9, 1e20, 1e40] {
        let value = blind(&[4.0, 2.0, 1.0, 1.0], &[lambda; 3]).global().value;
        assert!((value - 1.75 * std::f64::consts::LN_2).abs() < 1e-15, "{lambda}: {value}");
    }
}

#[test]
fn what_has_no_minimum_here_is_refused() {
    let (prior, zero) = (Prior::uniform(3).unwrap(), Matrix::scalar(2, &0.0));
    let error = minimise(&prior, &Matrix::diagonal(&[0.5, -0.5]), &zero).unwrap_err();
    assert!(error.to_string().starts_with("r must not have eigenvalues of both signs"));
    let error = potential(&prior, &Matrix::diagonal(&[1.0, 0.0]), &Matrix::scalar(2, &1.0), &zero);
    assert!(error.unwrap_err().to_string().starts_with("delta must lie in the range"));
    let (r, s) = (Matrix::diagonal(&[1.0, 1.0, 1.0, 2.0]), Matrix::scalar(4, &0.0));
    let error = minimise(&Prior::uniform(5).unwrap(), &r, &s).unwrap_err();
    assert!(error.to_string().contains("at most 4 groups"));
}

#[cfg(feature = "rigorous")]
#[test]
fn a_tie_and_a_flat_minimum_are_reported_and_more_digits_part_a_near_tie() {
    use crate::number::Interval;

    let certify = |weights: [f64; 2], lambda: f64, digits| {
        let number = |x| Interval::from_f64(x, Interval::bits_for(digits));
        let (r, s) = (Matrix::scalar(1, &number(lambda)), Matrix::scalar(1, &number(0.0)));
        certify_minimum(&Prior::new(&weights.map(number)).unwrap(), &r, &s)
    };
    let tie = thresholds(&Prior::new(&[1.0, 9.0]).unwrap()).unwrap().information;
    assert!(certify([1.0, 9.0], tie, 6).unwrap_err().to_string().contains("cannot be told apart"));
    assert!(certify([1.0, 9.0], tie - 1e-12, 30).unwrap().delta.trace().is_zero());
    let above = certify([1.0, 9.0], tie + 1e-12, 30).unwrap().delta.trace();
    assert!(above.is_positive() && above.has_digits(28));
    let flat = |digits| certify([1.0, 1.0], 1.0001, digits).unwrap().delta.trace();
    assert!(flat(10).is_positive() && flat(10).contains(&flat(40)) && flat(40).has_digits(40));
    assert!(certify([1.0, 1.0], 0.99999, 10).unwrap().delta.trace().is_zero());
    assert!(certify([1.0, 1.0], 1.0, 10).unwrap_err().to_string().contains("cannot be isolated"));
}

#[test]
fn the_landscape_is_the_potential_in_other_coordinates() {
    use crate::theory::block::channel::overlaps::Effort;
    let prior = Prior::new(&[6.0, 3.0, 1.0]).unwrap();
    let (r, s) = (Matrix::from_rows([[1.4, 0.3], [0.3, 0.9]]).unwrap(), Matrix::scalar(2, &0.1));
    let (landscape, u) = (Landscape::new(&prior, &r, &s).unwrap(), [0.5, -0.2, 0.3]);
    let local = landscape.at(&u, Effort::of(&0.0, false)).unwrap();
    let delta = landscape::symmetric(&u).congruent(&landscape.factor);
    assert!((local.value - potential(&prior, &r, &delta, &s).unwrap()).abs() < 1e-13);
    assert!(!landscape.is_blind());
}

#[cfg(feature = "rigorous")]
#[test]
fn an_enclosure_keeps_a_distance_that_f64_takes_for_rounding() {
    use crate::number::Interval;
    use crate::theory::block::channel::{differences, overlaps::Effort};
    let number = |x: &f64| Interval::from_f64(*x, Interval::bits_for(19));
    let prior = Prior::new(&[3.0, 2.0, 1.0].each_ref().map(number)).unwrap();
    let (r, s) = (Matrix::scalar(2, &number(&1.0)), Matrix::scalar(2, &number(&0.0)));
    // Δ all but confuses the first two labels.
    let apart = differences(&prior).unwrap();
    let across = [apart[(0, 1)].clone(), -apart[(0, 0)].clone()];
    let blur = Matrix::scalar(2, &number(&2e-15));
    let delta = &Matrix::from_fn(2, 2, |i, j| across[i].clone() * &across[j]) + &blur;
    let effort = Effort::of(&s[(0, 0)], false);
    let landscape = Landscape::new(&prior, &r, &s).unwrap();
    let found = landscape.at(&landscape::coordinates(&delta), effort).unwrap().value;
    let truth = potential(&prior, &r, &delta, &s).unwrap();
    assert!(found.has_digits(18) && truth.has_digits(18) && found.intersection(&truth).is_some());
}
