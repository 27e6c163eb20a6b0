//! Enclosures against `f64` and against each other.

use super::*;
use crate::number::{Field, Interval};

fn enclose(weights: &[f64], s: &Matrix<f64>, digits: u32, hessian: bool) -> Vec<Interval> {
    let number = |&x: &f64| Interval::from_f64(x, Interval::bits_for(digits));
    let prior = Prior::new(&weights.iter().map(number).collect::<Vec<_>>()).unwrap();
    numbers(&evaluate(&prior, &s.map(number), hessian).unwrap())
}

fn middles(enclosures: &[Interval], digits: u32) -> Vec<f64> {
    assert!(enclosures.iter().all(|x| x.has_digits(digits)), "{enclosures:?}");
    enclosures.iter().map(Interval::to_f64).collect()
}

#[test]
fn floats_have_thirteen_digits() {
    for (groups, rank) in [(2, 1), (3, 1), (3, 2), (4, 1), (4, 2)] {
        for (seed, size) in (0..).zip([1e-8, 2e-4, 1e-2, 1.0, 30.0, 1e3]) {
            let (weights, s) = random_case(seed, groups, rank, size, [1.0, 7.0][seed as usize % 2]);
            let float = channel(&Prior::new(&weights).unwrap(), &s).unwrap();
            assert_close(&numbers(&float), &middles(&enclose(&weights, &s, 15, false), 14), 1e-13);
        }
    }
    let (weights, s) = random_case(9, 4, 3, 0.1, 1.0);
    let float = channel(&Prior::new(&weights).unwrap(), &s).unwrap();
    assert_close(&numbers(&float), &middles(&enclose(&weights, &s, 15, false), 13), 1e-13);
}

#[test]
fn equal_groups_have_thirteen_digits_up_to_a_thousand() {
    let number = |x: f64| Interval::from_f64(x, Interval::bits_for(17));
    for groups in [3, 7, 100, 1000] {
        let prior = Prior::new(&vec![number(1.0); groups]).unwrap();
        let rounded = Prior::new(&vec![0.1; groups]).unwrap();
        for b in [1e-9, 4e-4, 0.02, 2.0, 14.0, 90.0, 1e4] {
            let s = b / groups as f64;
            let float = scalar_channel(&rounded, &s).unwrap();
            let proved = scalar_channel(&prior, &number(s)).unwrap();
            let proved = middles(&[proved.information, proved.mmse, proved.slope], 14);
            assert_close(&[float.information, float.mmse], &proved[..2], 1e-13);
            assert_close(&[float.slope], &proved[2..], 1e-12);
        }
    }
}

#[test]
fn enclosures_at_two_precisions_meet_and_are_narrow() {
    for (groups, rank, digits) in [(2, 1, 100), (3, 1, 30), (3, 2, 30), (4, 2, 10), (4, 3, 10)] {
        let (weights, s) = random_case(5, groups, rank, 0.5, 2.0);
        let fine = enclose(&weights, &s, digits + 1, true);
        for (fine, coarse) in fine.iter().zip(enclose(&weights, &s, digits / 2, true)) {
            assert!(fine.has_digits(digits) && fine.intersection(&coarse).is_some(), "{fine}");
        }
    }
}

#[test]
fn sums_in_f64_keep_the_significant_digits_of_a_tiny_mmse() {
    let cases: [(&[f64], &[f64]); 4] = [
        (&[1.0, 9.0], &[300.0]),
        (&[1.0, 1.0], &[60.0]),
        (&[6.0, 3.0, 1.0], &[40.0, 0.0]),
        (&[4.0, 3.0, 2.0, 1.0], &[50.0, 0.0, 0.0]),
    ];
    for (weights, diagonal) in cases {
        let first = |digits| enclose(weights, &Matrix::diagonal(diagonal), digits, true).remove(1);
        let (coarse, fine) = (first(10), first(30));
        assert!(fine.to_f64() < 1e-9 && coarse.contains(&fine), "{coarse} and {fine}");
        assert!(coarse.is_positive() && coarse.missing_bits(10, true) <= 0.0, "{coarse}");
    }
}

#[test]
fn overlaps_of_rare_labels_stay_within_the_bound_for_nearby_channels() {
    // Here ln G moves about three halves as fast as the squared distances.
    let (weights, shift) = ([0.01, 0.01, 0.98], 1e-3);
    let effort = Effort { bits: 40, hessian: true };
    let moved = overlaps(&weights, &[0.1 - shift, 0.1 + shift, 0.1 + shift], effort).unwrap();
    let number = |x: f64| Interval::from_f64(x, 80);
    let range = vec![number(0.1).widen(&number(shift)); 3];
    let enclosed = overlaps(&weights.map(number), &range, effort).unwrap();
    let all = enclosed.quadratic.iter().chain(&enclosed.quartic);
    for (enclosure, &value) in all.zip(moved.quadratic.iter().chain(&moved.quartic)) {
        assert!(enclosure.contains(&number(value)) && enclosure.has_digits(3), "{enclosure}");
    }
}

#[test]
fn a_weak_signal_keeps_its_significant_digits() {
    for weights in [&[1.0, 4.0][..], &[1.0; 3], &[3.0, 2.0, 1.0]] {
        let (prior, s) = (Prior::new(weights).unwrap(), Matrix::scalar(weights.len() - 1, &5e-5));
        let truth = middles(&enclose(weights, &s, 18, false), 17)[0];
        let scalar = scalar_channel(&prior, &5e-5).map(|found| found.information);
        assert_eq!(scalar.is_ok(), weights != [3.0, 2.0, 1.0]);
        for found in scalar.into_iter().chain([channel(&prior, &s).unwrap().information]) {
            assert_close(&[found / truth], &[1.0], 1e-11);
        }
        // Here H(p) − H is lost in its own error, and the slopes enclose I_X.
        assert!(enclose(weights, &s.scaled(&1e-20), 8, false)[0].missing_bits(8, true) < 0.0);
    }
}

#[test]
fn equal_groups_have_a_multiple_of_the_identity() {
    let (prior, s) = (Prior::uniform(5).unwrap(), Matrix::scalar(4, &0.7));
    let enclosed = middles(&enclose(&[1.0; 5], &s, 15, false), 14);
    assert_close(&numbers(&channel_with_hessian(&prior, &s).unwrap())[..17], &enclosed, 1e-13);
}
