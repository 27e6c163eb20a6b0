//! The error bounds, at efforts so low that the errors are real and rounding hides nothing.
//!
//! A bound has slack, so an enclosure can hold the truth although a term of its proof was lost. The
//! snapshots notice that: change one only together with the proof.

use std::fmt::Write;

use super::super::grid::Grid;
use super::super::overlaps::{embed, squared_distance};
use super::*;
use crate::number::{Field, Interval};

/// Weights, and a point for each label. The last two cases have labels that are far from the rest.
const CASES: [(&[f64], &[[f64; 3]]); 6] = [
    (&[0.2, 0.8], &[[0.0; 3], [1.3, 0.0, 0.0]]),
    (&[0.01, 0.99], &[[0.0; 3], [7.0, 0.0, 0.0]]),
    (&[0.6, 0.3, 0.1], &[[0.0; 3], [2.0, 0.0, 0.0], [0.7, 1.1, 0.0]]),
    (&[0.4, 0.3, 0.2, 0.1], &[[0.0; 3], [1.5, 0.0, 0.0], [0.4, 1.0, 0.0], [0.9, -0.3, 0.8]]),
    (&[0.5, 0.3, 0.2], &[[0.0; 3], [9.9, 0.0, 0.0], [11.0, 0.0, 0.0]]),
    (&[0.1, 0.2, 0.3, 0.4], &[[12.5, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0], [0.5, 1.0, 0.0]]),
];

fn number(x: f64) -> Interval {
    Interval::from_f64(x, 128)
}

fn lifted(numbers: &[f64]) -> Vec<Interval> {
    numbers.iter().copied().map(number).collect()
}

fn distances(points: &[[f64; 3]]) -> Vec<f64> {
    let points = Matrix::from_rows(points.iter().copied()).unwrap();
    pairs(points.rows()).map(|(a, b)| squared_distance(&points, a, b)).collect()
}

fn integrals<T: Clone>(sums: &Overlaps<T>) -> Vec<T> {
    [std::slice::from_ref(&sums.equivocation), &sums.quadratic, &sums.quartic].concat()
}

/// A label, the bits aimed at, the enclosed integrals and accurate values of them.
type Trial = (String, u32, Vec<Interval>, Vec<f64>);

fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (bits, hessian) in [(3, false), (8, true), (20, false)] {
        let (coarse, fine) = (Effort { bits, hessian }, Effort { bits: 44, hessian });
        for (weights, points) in CASES {
            let truth = overlaps(weights, &distances(points), fine).unwrap();
            let found = overlaps(&lifted(weights), &lifted(&distances(points)), coarse).unwrap();
            trials.push((format!("{weights:?}"), bits, integrals(&found), integrals(&truth)));
        }
        for (groups, distance) in
            [(7, 1e-4), (4, 0.3), (5, 9.0), (40, 30.0), (4, 90.0), (4, 125.0), (4, 190.0)]
        {
            let weight = number(groups as f64).recip();
            let truth = equal::overlaps(groups, &weight.to_f64(), &distance, fine).unwrap();
            let found = equal::overlaps(groups, &weight, &number(distance), coarse).unwrap();
            let label = format!("{groups} equal at {distance}");
            trials.push((label, bits, integrals(&found), integrals(&truth)));
        }
    }
    trials
}

/// Inputs that are intervals, against the truth at their ends.
fn blurred_trials() -> Vec<Trial> {
    let effort = Effort { bits: 30, hessian: true };
    let blur = |x: &f64| number(*x).widen(&number(x * 1e-5));
    let (weights, points) = CASES[2];
    let found = |weights: &[Interval], distances: &[Interval]| overlaps(weights, distances, effort);
    let wide: [Vec<_>; 2] = [weights, &distances(points)].map(|x| x.iter().map(blur).collect());
    let moved = |x: &[f64]| x.iter().map(|x| x * (1.0 + 1e-5)).collect::<Vec<_>>();
    let mut pairs = vec![(
        found(&wide[0], &wide[1]),
        overlaps(&moved(weights), &moved(&distances(points)), effort),
    )];
    pairs.push((
        equal::overlaps(4, &blur(&0.25), &blur(&2.5), effort),
        equal::overlaps(4, &0.25, &2.500025, effort),
    ));
    let trial = |(found, truth): (Result<_>, Result<_>)| {
        ("blurred".to_owned(), 10, integrals(&found.unwrap()), integrals(&truth.unwrap()))
    };
    let mut trials: Vec<Trial> = pairs.into_iter().map(trial).collect();
    for weights in [&[1.0, 4.0][..], &[1.0; 5]] {
        let s = number(0.7).hull(&number(0.7 + 3e-6));
        let rough = |x: &f64| Interval::from_f64(*x, 64);
        let prior = Prior::new(&weights.iter().map(rough).collect::<Vec<_>>()).unwrap();
        let found = scalar_channel(&prior, &s.with_bits(64)).unwrap();
        let truth = scalar_channel(&Prior::new(weights).unwrap(), &(0.7 + 2.9e-6)).unwrap();
        let (found, truth) = (
            vec![found.information, found.mmse, found.slope],
            vec![truth.information, truth.mmse, truth.slope],
        );
        trials.push((format!("a range of s for {weights:?}"), 10, found, truth));
    }
    trials
}

#[test]
fn coarse_enclosures_hold_the_truth_and_are_as_narrow_as_was_asked() {
    for (label, bits, found, truth) in trials().into_iter().chain(blurred_trials()) {
        assert_eq!(found.len(), truth.len());
        for (found, truth) in found.iter().zip(truth) {
            let meets = found.intersection(&number(truth).widen(&number(1e-13))).is_some();
            let narrow = found.width() < 0.5_f64.powi(bits as i32 - 4);
            assert!(meets && narrow, "{label} at {bits} bits: {found}, not {truth}");
        }
    }
}

#[test]
fn the_widths_of_coarse_enclosures_are_pinned() {
    let mut table = String::new();
    for (label, bits, found, _) in trials().into_iter().chain(blurred_trials()) {
        let widths =
            [0, 1, found.len() - 1].map(|at| format!("{:.4e}", found[at].width().to_f64()));
        writeln!(table, "{bits} bits, {label}: {}", widths.join(" ")).unwrap();
    }
    insta::assert_snapshot!(table);
}

/// The grid of a case, with exact weights and centres.
fn plan(case: usize, effort: Effort, depth: f64) -> (Grid, Vec<Interval>, Matrix<Interval>) {
    let (weights, points) = CASES[case];
    let centres = embed(weights.len(), &distances(points), &1e-9).map(|&x| number(x));
    (Grid::plan(&lifted(weights), &centres, effort, depth).unwrap(), lifted(weights), centres)
}

#[test]
fn sums_in_f64_hold_the_same_sums_in_mpfr() {
    for case in 0..3 {
        // The vectors keep a few more nodes, which at this depth weigh nothing.
        let (grid, weights, centres) = plan(case, Effort { bits: 6, hessian: true }, 55.0);
        let rough = integrals(&lanes::sum(&grid, &weights[0]));
        for (rough, precise) in rough.iter().zip(integrals(&sums::sum(&grid, &weights, &centres))) {
            assert!(rough.contains(&precise) && rough.has_digits(12), "{rough}, not {precise}");
        }
    }
}

#[test]
fn the_grids_and_their_errors_are_pinned() {
    let mut table = String::new();
    for (case, (bits, depth)) in (0..4).flat_map(|case| [(case, (4, 2.0)), (case, (30, 21.0))]) {
        let (grid, weights, centres) = plan(case, Effort { bits, hessian: true }, depth);
        let [_, second, third] = grid.axes.map(|axis| axis.count);
        let kept: usize =
            (0..second * third).map(|at| grid.row(at % second, at / second).len()).sum();
        let axes: Vec<_> = grid.true_axes().iter().map(|x| (x.step, x.first, x.count)).collect();
        let rounding = integrals(&lanes::sum(&grid, &weights[0]));
        let errors = [
            grid.truncation_error(&weights, &centres).to_f64(),
            grid.step_error(&centres, &weights[0]).to_f64(),
            rounding[0].width().to_f64(),
            rounding[1].width().to_f64(),
        ];
        let errors: Vec<_> = errors.iter().map(|error| format!("{error:.4e}")).collect();
        writeln!(table, "{axes:?}, {kept} nodes: {}", errors.join(" ")).unwrap();
    }
    insta::assert_snapshot!(table);
}

#[test]
fn work_past_the_limits_is_refused_before_it_starts() {
    let plan = |size: f64, rank: usize, bits: u32| {
        let centres = Matrix::from_fn(4, rank, |a, i| if a == i + 1 { size } else { 0.0 });
        let effort = Effort { bits, hessian: false };
        Grid::plan(&[0.25; 4], &centres, effort, effort.depth())
            .map(|_| ())
            .map_err(|e| e.to_string())
    };
    assert!(plan(20.0, 3, 48).is_ok() && plan(1.0, 3, 100).is_ok() && plan(1.0, 2, 500).is_ok());
    assert!(plan(30.0, 3, 400).unwrap_err().contains("over 3.0e10 nodes"));
    assert!(plan(4.0, 3, 128).unwrap_err().contains("over 1.0e7 nodes"));
    assert!(plan(4.0, 2, 512).unwrap_err().contains("over 1.2e6 nodes"));
}

#[test]
fn the_work_of_a_double_sum_is_pinned() {
    let work = |distance: f64| {
        let effort = Effort { bits: 3000, hessian: false };
        equal::overlaps(5, &0.2, &distance, effort).unwrap_err().to_string()
    };
    insta::assert_snapshot!([1e-6, 0.01, 3.0, 3000.0].map(work).join("\n"));
}
