//! Formulas where a parameter vanishes, a matrix is singular or a limit is reached.

use approx::assert_abs_diff_eq;
use sbm_limits::Result;
use sbm_limits::model::{Contextual, Prior};
use sbm_limits::number::{Interval, Matrix};
use sbm_limits::theory::block::{self, Phase, SignalRange};
use sbm_limits::theory::contextual::{self, FeaturePrior, Problem};

#[test]
fn the_optimum_without_feature_noise() -> Result<()> {
    let optimum =
        |lambda, mu, b| Problem::new(Contextual::new(lambda, mu, 1.0)?, b, 1.0, 0.0)?.optimum();
    // With μ = 0 or b = 0 only the Wigner matrix is left, whose top eigenvalue is λ + 1/λ or 2.
    for (mu, b) in [(0.0, 1.0), (1.0, 0.0)] {
        for (lambda, value, overlap) in [(2.0, 2.5, 0.75), (0.5, 2.0, 0.0)] {
            let found = optimum(lambda, mu, b)?;
            assert_abs_diff_eq!(
                [found.value, found.overlap_x_sq][..],
                [value, overlap][..],
                epsilon = 1e-15
            );
            assert_eq!((found.t, found.overlap_y_sq), (None, 0.0));
            assert_eq!(found.overlap_x_sq == 0.0, lambda < 1.0);
        }
    }
    // Otherwise it is the maximum of 2 √(1 − m) + √m.
    let found = optimum(0.0, 1.0, 1.0)?;
    assert_abs_diff_eq!(
        [found.value, found.overlap_x_sq][..],
        [5f64.sqrt(), 0.2][..],
        epsilon = 1e-15
    );
    Ok(())
}

#[test]
fn contextual_limits_are_where_they_are_stated() {
    assert!(contextual::g(&1.0, &-1e-9).is_err() && contextual::g_slope(&f64::NAN, &1.0).is_err());
    assert!(contextual::couplings(&6.0, &4.0, &0.99).is_ok());
    assert!(contextual::couplings(&6.0, &4.0, &1.01).is_err());
    let moment = |mu| contextual::log_second_moment(2, 1000, &0.0, &mu, FeaturePrior::Sphere);
    assert!(moment(1.01e6).unwrap_err().to_string().starts_with("mu must be at most 1e9 / p"));
}

#[test]
fn a_singular_r_whose_rank_rounding_hides() -> Result<()> {
    let (zero, column) = (Matrix::scalar(2, &0.0), [0.7, 0.3]);
    let r =
        Matrix::from_fn(2, 2, |i, j| column[i] * column[j] - if i + j == 2 { 1e-16 } else { 0.0 });
    let (prior, delta) = (Prior::uniform(3)?, r.scaled(&0.2));
    let penalty =
        block::potential(&prior, &r, &delta, &zero)? - block::channel(&prior, &delta)?.information;
    assert_abs_diff_eq!(penalty, (0.58_f64 - 0.2).powi(2) / 4.0, epsilon = 1e-14);

    let lift = |x: &f64| Interval::from_f64(*x, 80);
    let prior = Prior::new(&[1.0; 3].each_ref().map(lift))?;
    let refusal = block::potential(&prior, &r.map(lift), &delta.map(lift), &zero.map(lift));
    assert!(refusal.unwrap_err().to_string().contains("rounding hides the rank"));
    Ok(())
}

#[test]
fn a_negative_eigenvalue_past_one_is_easy_and_classes_do_not_depend_on_scale() -> Result<()> {
    let phase = |lambda: f64| block::phase(&Matrix::scalar(1, &lambda), &Matrix::scalar(1, &0.0));
    assert_eq!([phase(-1.1)?, phase(-0.9)?], [Some(Phase::Easy), Some(Phase::Impossible)]);
    let apart = Matrix::from_rows([[0.0, 1.0, 1.0], [1.0, 0.0, 1e-14], [1.0, 1e-14, 0.0]])?;
    for scale in [1e-9, 1.0, 1e9] {
        assert_eq!(block::classes(&apart.scaled(&scale)), Some(vec![0, 1, 1]));
    }
    Ok(())
}

#[test]
fn universality_refuses_what_it_cannot_bound() -> Result<()> {
    let refusal = |least: f64, diagonal_length| {
        let range = SignalRange { least, greatest: 0.01, diagonal_length, log_values: 1.0 };
        block::universality_bound(&100.0, &30.0, &range).unwrap_err().to_string()
    };
    assert!(refusal(0.02, 0.0).starts_with("the range of W must not be negative"));
    assert!(refusal(0.0, 1e200).starts_with("the bound in floating point must be finite"));
    let (prior, r) = (Prior::uniform(2)?, Matrix::scalar(1, &1.0));
    assert!(block::graph_information_ceiling(&0.5, &prior, &r).is_err());
    Ok(())
}
