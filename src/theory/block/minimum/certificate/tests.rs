use proptest::prelude::*;

use super::*;

proptest! {
    #[test]
    fn the_bound_on_a_cube_is_below_the_potential_in_it(
        weights in prop::array::uniform3(0.1..1.0),
        root in prop::array::uniform3(-1.0..1.0_f64),
        within in prop::array::uniform3(0.0..1.0),
        side in 0.01..1.0,
    ) {
        let (r, s) = (Matrix::diagonal(&[1.4, 0.9]), Matrix::scalar(2, &0.0));
        let landscape = Landscape::new(&Prior::new(&weights).unwrap(), &r, &s).unwrap();
        let effort = Effort { bits: 40, hessian: false };
        let value = |u: &[f64]| landscape.at(u, effort).unwrap().value;
        let rough = landscape.map(|&x| Bounds::from(x));
        let factor = Matrix::from_rows([[root[0], 0.0], [root[1], root[2].powi(3)]]).unwrap();
        let u = coordinates(&(&factor * &factor.transpose()));
        let corner = |n: usize| {
            let v = [0, 1, 2].map(|i| u[i] + side * ((n >> i & 1) as f64 - within[i]));
            extended(&rough, &v.map(Bounds::from), 40).unwrap().lo
        };
        prop_assert!(lower_bound(&(0..8).map(corner).collect::<Vec<_>>(), side) <= value(&u));
    }

    #[test]
    fn a_cube_is_empty_beside_a_fixed_point_and_not_around_it(
        weights in prop::array::uniform3(0.1..1.0),
        lambda in 1.1..1.5,
        within in prop::array::uniform3(prop_oneof![Just(0.001), Just(0.999), 0.001..0.999]),
        halvings in 8..20,
    ) {
        let (r, s) = (Matrix::diagonal(&[lambda, 0.5]), Matrix::scalar(2, &0.0));
        let floats = Landscape::new(&Prior::new(&weights).unwrap(), &r, &s).unwrap();
        let (rough, side) = (floats.map(|&x| Bounds::from(x)), 0.5_f64.powi(halvings));
        for point in Search::run(&floats).unwrap().points {
            let low = |shift: f64| [0, 1, 2].map(|i| (point.u[i] + side * (shift - within[i])).into());
            prop_assert!(!is_empty(&rough, &low(0.0), side, 40).unwrap());
            prop_assert!(halvings < 16 || is_empty(&rough, &low(5.0), side, 40).unwrap());
        }
    }
}

#[test]
fn a_false_candidate_is_not_certified() {
    let (r, s) = (Matrix::scalar(1, &0.95), Matrix::scalar(1, &0.0));
    let floats = Landscape::new(&Prior::new(&[1.0, 9.0]).unwrap(), &r, &s).unwrap();
    let (search, rough) = (Search::run(&floats).unwrap(), floats.map(|&x| Bounds::from(x)));
    let certified = |at: usize| {
        let (value, basin) = Basin::around(&rough, &search.points[at]).unwrap();
        surviving_basins(&rough, &[basin.unwrap()], value.hi).is_ok()
    };
    assert_eq!(search.points[0].u, [0.0]);
    assert!(!certified(0) && certified(1));
}

#[test]
fn the_bound_on_a_cube_is_exact_for_a_paraboloid() {
    let side = 0.5;
    for centre in [[0.1, 0.25, 0.4], [-0.3, 0.2, 0.9], [2.0, -1.0, 0.45]] {
        let value = |u: [f64; 3]| norm_sq(&difference(&u, &centre)) / 4.0 - 3.0;
        let corners = (0..8).map(|n| value([0, 1, 2].map(|i| side * f64::from(n >> i & 1))));
        let least = value(centre.map(|x: f64| x.clamp(0.0, side)));
        let bound = lower_bound(&corners.collect::<Vec<_>>(), side);
        assert!((0.0..1e-14).contains(&(least - bound)), "{bound}, not {least}");
    }
}

#[test]
fn the_nearest_point_of_the_cone_drops_the_negative_eigenvalues() {
    for v in [[1.0, 2.0, 0.5], [-1.0, -0.7, 0.2], [1.0, -0.5, 2.0], [-1.0, 0.5, -2.0], [0.0; 3]] {
        let mut eigen =
            nalgebra::Matrix2::from_row_slice(symmetric(&v).entries()).symmetric_eigen();
        eigen.eigenvalues.apply(|value| *value = f64::max(*value, 0.0));
        let expected = coordinates(&Matrix::from_fn(2, 2, |i, j| eigen.recompose()[(i, j)]));
        assert!(norm_sq(&difference(&nearest_in_cone(&v), &expected)) < 1e-28, "{v:?}");
    }
}

/// The stationary points of a model without side information, and its landscape.
fn searched(weights: &[f64], r: &Matrix<f64>) -> (Vec<Point>, Landscape<Bounds>) {
    let s = Matrix::scalar(r.rows(), &0.0);
    let floats = Landscape::new(&Prior::new(weights).unwrap(), r, &s).unwrap();
    (Search::run(&floats).unwrap().points, floats.map(|&x| Bounds::from(x)))
}

#[test]
fn the_cubes_cover_the_minimiser_on_either_side_of_the_diagonal() {
    for mixing in [0.8, -0.8] {
        let r = Matrix::from_rows([[2.0, mixing], [mixing, 1.6]]).unwrap();
        let (points, rough) = searched(&[3.0, 2.0, 2.0], &r);
        let minimum = points.iter().find(|point| point.stable).unwrap();
        let (value, basin) = Basin::around(&rough, minimum).unwrap();
        assert!(minimum.u[1] * mixing > 0.1);
        assert_eq!(surviving_basins(&rough, &[basin.unwrap()], value.hi).unwrap(), [0].into());
    }
}

#[test]
fn only_a_point_beside_a_stable_fixed_point_has_a_basin() {
    let (points, rough) = searched(&[1.0, 9.0], &Matrix::scalar(1, &0.95));
    let [_, minimum, saddle] = &points[..] else { panic!("{points:?}") };
    let basin = |like: &Point, u: f64| {
        let mut point = like.clone();
        point.u = vec![u];
        Basin::around(&rough, &point).unwrap().1
    };
    // The residual is (1 − J) times the distance, and the slack is an eighth of 1 − J.
    let limit = basin(minimum, minimum.u[0]).unwrap().radius.lo / 8.0;
    assert!(basin(minimum, minimum.u[0] + 0.9 * limit).is_some());
    assert!(basin(minimum, minimum.u[0] + 1.1 * limit).is_none());
    assert!(basin(saddle, saddle.u[0]).is_none() && basin(minimum, saddle.u[0]).is_none());
}

#[test]
fn the_reach_of_basins_and_of_empty_cubes_is_pinned() {
    let (points, rough) = searched(&[3.0, 2.0, 2.0], &Matrix::diagonal(&[1.5, 1.2]));
    let minimum = points.iter().find(|point| point.stable).unwrap();
    let radius = Basin::around(&rough, minimum).unwrap().1.unwrap().radius.lo;
    // How many eighths of its side a cube must be moved off the fixed point to be proved empty.
    let clearance = |side: f64| {
        (0..200).find(|&eighths| {
            let low = minimum.u.iter().map(|u| (u + side * f64::from(eighths - 8) / 8.0).into());
            is_empty(&rough, &low.collect::<Vec<_>>(), side, 20).unwrap()
        })
    };
    insta::assert_snapshot!(format!("{radius:.4e} {:?}", [5e-3, 2e-3, 1e-5].map(clearance)));
}

#[test]
fn a_cube_has_its_eight_corners_and_is_in_a_basin_only_if_all_of_it_is() {
    let expected =
        (5..=6).flat_map(|z| (-1..=0).flat_map(move |y| (2..=3).map(move |x| [x, y, z])));
    assert!(corners_of([2, -1, 5], 3).eq(expected));
    let basin = Basin { centre: vec![1.0.into()], radius: 0.5.into(), slack: 0.1 };
    assert!(basin.holds(&[0.6.into()], 0.8) && !basin.holds(&[1.3.into()], 0.4));
}

#[test]
fn outside_the_cone_only_the_quadratic_part_of_the_potential_grows() {
    let (_, rough) = searched(&[1.0, 2.0], &Matrix::scalar(1, &1.5));
    let at = |v: f64| extended(&rough, &[v.into()], 40).unwrap().to_f64();
    assert!((at(-3.0) - at(0.0) - 9.0 / 4.0).abs() < 1e-12);
}
