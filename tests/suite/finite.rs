//! Finite-n quantities and the universality bound against values computed elsewhere, and their limits.

use approx::assert_abs_diff_eq;
use sbm_limits::Result;
use sbm_limits::model::{Prior, degree_and_signal, edge_probabilities, largest_valid_scale};
use sbm_limits::number::Matrix;
use sbm_limits::reference::finite::{Experiment, Signal};
use sbm_limits::theory::block::{SignalRange, UniversalityBound, universality_bound};

fn scalar(x: f64) -> Matrix<f64> {
    Matrix::scalar(1, &x)
}

fn two_groups(p: f64) -> Prior {
    Prior::new(&[p, 1.0 - p]).unwrap()
}

fn bound(n: f64, degree: f64, p: f64, r: f64) -> Result<UniversalityBound> {
    universality_bound(&n, &degree, &SignalRange::of_labels(&n, &two_groups(p), &scalar(r))?)
}

fn fault<T>(result: Result<T>) -> String {
    result.err().expect("the input is refused").to_string()
}

#[test]
fn informations_and_bounds_match_independent_values() -> Result<()> {
    for (n, [degree, p, r, graph, matrix, total, diagonal]) in [
        (3, [1.5, 0.5, 0.1, 0.005002762970, 0.004991666774, 0.00664434, 0.0]),
        (3, [1.0, 0.5, 0.3, 0.045331675326, 0.044325647468, 0.746428, 0.0]),
        (3, [1.0, 0.5, 0.8, 0.335734636408, 0.286916962707, 52.9636, 0.0]),
        (3, [1.0, 0.3, 0.1, 0.004960222158, 0.006895190347, 0.152240, 0.002266]),
        (4, [2.0, 0.5, 0.1, 0.007503096821, 0.007490609502, 0.00713342, 0.0]),
        (4, [1.0, 0.5, 0.3, 0.068083552808, 0.0667300561, 1.358474, 0.0]),
    ] {
        let signal = Signal::labels(&two_groups(p), n)?;
        let seen = Experiment::new(&signal);
        assert_abs_diff_eq!(
            seen.clone().graph(&degree, &scalar(r))?.information()?,
            graph,
            epsilon = 1e-12
        );
        assert_abs_diff_eq!(seen.matrix(&scalar(r), 1.0)?.information()?, matrix, epsilon = 1e-10);
        let bound = bound(n as f64, degree, p, r)?;
        assert_abs_diff_eq!(bound.total() / total, 1.0, epsilon = 4e-6);
        assert_abs_diff_eq!(bound.diagonal, diagonal, epsilon = 5e-7);
    }
    for (degree, per_node, rounding) in
        [(30.0, 4.96, 5e-3), (1e3, 0.418, 5e-4), (5e4, 0.0164, 5e-5)]
    {
        assert_abs_diff_eq!(
            bound(1e5, degree, 0.5, 1.5)?.total() / 1e5,
            per_node,
            epsilon = rounding
        );
    }
    Ok(())
}

#[test]
fn errors_of_estimation_match_independent_values() -> Result<()> {
    let signal = Signal::labels(&two_groups(0.3), 3)?;
    let seen =
        Experiment::new(&signal).graph(&1.0, &scalar(0.8))?.side_information(&scalar(0.2))?;
    assert_abs_diff_eq!(seen.replicas()?.mmse()[(0, 0)] * 1.5, 1.13663963, epsilon = 1e-8);

    let signal = Signal::labels(&Prior::uniform(3)?, 2)?;
    let r = Matrix::from_rows([[0.8, 0.2], [0.2, 0.5]])?;
    let replicas = Experiment::new(&signal).matrix(&r, 1.0)?.replicas()?;
    assert_abs_diff_eq!(replicas.pairwise_mmse(&r)? / 4.0, 0.094298382, epsilon = 1e-9);

    let r = Matrix::diagonal(&[1.0, -1.0]);
    let replicas =
        Experiment::new(&signal).side_information(&Matrix::diagonal(&[0.0, 1.0]))?.replicas()?;
    assert_abs_diff_eq!(replicas.pairwise_mmse(&r)? / 4.0, 0.440454, epsilon = 1e-6);
    assert_abs_diff_eq!(
        signal.interpolation(&r)?.g(&replicas.mmse())? / 4.0,
        0.429657,
        epsilon = 1e-6
    );
    Ok(())
}

#[test]
fn the_quadrature_meets_its_tolerance_at_weak_and_strong_signal() -> Result<()> {
    for weights in [&[1.0, 1.0][..], &[1.0, 99.0], &[6.0, 3.0, 1.0]] {
        let signal = Signal::labels(&Prior::new(weights)?, 1)?;
        for strength in [1e-12, 1e-3, 0.1, 0.5, 2.0, 6.0, 20.0, 60.0] {
            let seen = Experiment::new(&signal)
                .side_information(&Matrix::scalar(weights.len() - 1, &strength))?;
            let results = |tolerance| -> Result<_> {
                let seen = seen.clone().tolerance(tolerance)?;
                Ok([seen.information()?, seen.replicas()?.mmse().trace()])
            };
            let fine = results(1e-13)?;
            for tolerance in [1e-4, 1e-7, 1e-10] {
                assert_abs_diff_eq!(results(tolerance)?[..], fine[..], epsilon = tolerance);
            }
        }
    }
    Ok(())
}

#[test]
fn forbidden_and_certain_edges_reveal_the_partition() -> Result<()> {
    let signal = Signal::labels(&two_groups(0.5), 4)?;
    let seen = Experiment::new(&signal).graph(&2.0, &scalar(2.0))?;
    assert_abs_diff_eq!(seen.information()?, 8f64.ln(), epsilon = 1e-14);
    assert_eq!(seen.replicas()?.pairwise_mmse(&scalar(2.0))?, 0.0);
    for sample in seen.information_samples(1).take(5) {
        assert_abs_diff_eq!(sample, 8f64.ln(), epsilon = 1e-14);
    }
    assert_eq!(
        fault(bound(4.0, 2.0, 0.5, 2.0)),
        "each edge probability must lie strictly between 0 and 1, got 0"
    );
    Ok(())
}

#[test]
fn sizes_and_values_out_of_range_are_refused() -> Result<()> {
    let prior = two_groups(0.5);
    assert_eq!(
        fault(Signal::labels(&prior, 13)),
        "the number of labellings must be at most 4096, got 2^13"
    );
    assert_eq!(fault(Signal::labels(&prior, 0)), "n must be from 1 to 32, got 0");
    assert!(
        fault(Signal::new(vec![scalar(1.0), Matrix::scalar(2, &1.0)], &[1.0, 1.0]))
            .contains("1 by 1")
    );
    let signal = Signal::labels(&prior, 8)?;
    let seen = || Experiment::new(&signal);
    assert!(fault(seen().graph(&4.0, &scalar(1.0))?.information()).contains("at most 1e10"));
    assert!(fault(seen().matrix(&scalar(1.0), 1.0)?.information()).contains("at most 1e10"));
    assert!(
        fault(seen().side_information(&scalar(1e9))?.information()).contains("nodes on an axis")
    );
    assert!(fault(seen().graph(&4.0, &scalar(3.0))).contains("must lie in [0, 1]"));
    assert_eq!(
        fault(seen().side_information(&scalar(-1.0))),
        "s must be positive semidefinite, got -1"
    );
    assert_eq!(fault(seen().matrix(&scalar(1.0), f64::NAN)), "t must be finite, got NaN");
    let unbalanced = Matrix::from_rows([[0.5, 0.25], [0.25, 0.25]])?;
    assert_eq!(
        fault(degree_and_signal(&16.0, &prior, &unbalanced)),
        "q must be degree-balanced, got degree 6 in group 0 but 5 overall"
    );
    Ok(())
}

#[test]
fn validity_ends_at_the_largest_scale() -> Result<()> {
    let prior = Prior::new(&[6.0, 3.0, 1.0])?;
    for (degree, r) in [(30.0, [1.0, 2.0]), (30.0, [-1.0, 0.5]), (990.0, [1.0, 2.0])] {
        let r = Matrix::diagonal(&r);
        let scale = largest_valid_scale(&1000.0, &degree, &prior, &r)?;
        let valid = |factor: f64| {
            edge_probabilities(&1000.0, &degree, &prior, &r.scaled(&(scale * factor))).is_ok()
        };
        assert!(valid(1.0) && !valid(1.0 + 1e-9));
    }
    assert_eq!(largest_valid_scale(&4.0, &2.0, &prior, &Matrix::scalar(2, &0.0))?, f64::INFINITY);
    Ok(())
}

#[test]
fn simulation_has_the_exact_mean_when_the_values_are_not_alike() -> Result<()> {
    let signal = Signal::new([0.0, 1.0, 6.0].map(scalar).to_vec(), &[5.0, 3.0, 2.0])?;
    for strength in [0.1, 2.0, 1e3] {
        let seen = Experiment::new(&signal).side_information(&scalar(strength))?;
        let mean = seen.information_samples(1).take(40_000).sum::<f64>() / 4e4;
        // A sample lies in a range of ln 3, so this is at least five standard errors.
        assert_abs_diff_eq!(mean, seen.information()?, epsilon = 0.014);
    }
    Ok(())
}

#[test]
fn the_work_of_a_sum_is_estimated_from_its_nodes() -> Result<()> {
    let signal = Signal::labels(&two_groups(0.5), 3)?;
    let outcomes = |tolerance| -> Result<f64> {
        let seen = Experiment::new(&signal).side_information(&scalar(0.1))?.tolerance(tolerance)?;
        let mut count = 0.0;
        seen.for_each_outcome(|_| count += 1.0).map(|()| count)
    };
    assert!(outcomes(1e-3)? < 1500.0 && outcomes(1e-10)? > 5.0 * outcomes(1e-3)?);

    // 2^36 graphs, each with 2^9 values of X or about 2^17 pairs of them.
    let signal = Signal::labels(&two_groups(0.5), 9)?;
    let graph = Experiment::new(&signal).graph(&4.0, &scalar(1.0))?;
    assert!(fault(graph.information()).ends_with("about 4e13"));
    assert!(fault(graph.replicas()).ends_with("about 9e15"));
    // A ball in nine dimensions fills 0.64% of its cube, whose side is 25 nodes.
    let means = |x: &Matrix<f64>| (0..9).map(|i| x[(i, 0)] * (0.32 + i as f64 / 1e4)).collect();
    let side = Experiment::new(&signal).gaussian(means)?;
    assert!(fault(side.information()).ends_with("about 1e13"));
    assert!(fault(side.gaussian(|_| vec![0.0; 2040])).ends_with("got 2049"));
    assert!(fault(Signal::new(vec![scalar(1.0)], &[-1.0])).contains("be positive"));
    Ok(())
}

#[test]
fn a_weak_direction_of_side_information_counts_and_an_offset_does_not() -> Result<()> {
    let signal = Signal::labels(&Prior::uniform(3)?, 1)?;
    let s = Matrix::diagonal(&[1e-9, 1e-9]);
    let weak = Experiment::new(&signal).side_information(&s)?.tolerance(1e-13)?;
    assert_abs_diff_eq!(weak.information()?, 1e-9, epsilon = 1e-12);

    // The centres lie on a line, which needs one axis however far it is from the origin.
    let outcomes = |offset: f64| -> Result<u32> {
        let seen = Experiment::new(&signal).gaussian(|x| vec![x[(0, 0)] + offset, offset])?;
        let mut count = 0;
        seen.for_each_outcome(|_| count += 1).map(|()| count)
    };
    assert_eq!(outcomes(50.0)?, outcomes(0.0)?);
    Ok(())
}
