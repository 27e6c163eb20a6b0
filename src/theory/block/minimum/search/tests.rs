use approx::assert_abs_diff_eq;

use super::*;

fn landscape(weights: &[f64], r: &[f64]) -> Landscape<f64> {
    let s = Matrix::scalar(r.len(), &0.0);
    Landscape::new(&Prior::new(weights).unwrap(), &Matrix::diagonal(r), &s).unwrap()
}

#[test]
fn the_overlap_of_a_partition_projects_on_its_blocks() {
    let starts = partial_overlaps(&landscape(&[4.0, 3.0, 2.0, 1.0], &[1.0; 3])).unwrap();
    let mut ranks = Vec::new();
    for overlap in starts.iter().map(|u| symmetric(u)) {
        assert_abs_diff_eq!((&overlap * &overlap).entries(), overlap.entries(), epsilon = 1e-14);
        ranks.push(overlap.trace().round() as usize);
    }
    ranks.sort_unstable();
    assert_eq!(ranks, [[1; 7].as_slice(), &[2; 6]].concat());
}

#[test]
fn lengths_and_nudges_are_in_units_of_the_overlap() {
    let landscape = landscape(&[3.0, 2.0, 1.0], &[9.0, 0.25]);
    let search = Search::run(&landscape).unwrap();
    assert_abs_diff_eq!(search.length(&landscape.top), 1.0, epsilon = 1e-15);
    let origin = search.visit(vec![0.0; 3], 1.0).unwrap();
    assert_abs_diff_eq!(search.length(&search.nudged(&origin)), NUDGE, epsilon = 1e-20);
    assert_eq!(between(&[1.0, 5.0], &[3.0, 1.0], 0.25), [1.5, 4.0]);
}

#[test]
fn a_minimum_attracts_its_own_surroundings_and_a_saddle_nothing() {
    let landscape = landscape(&[1.0, 9.0], &[0.95]);
    let search = Search::run(&landscape).unwrap();
    let [_, minimum, saddle] = &search.points[..] else { panic!("{:?}", search.points) };
    // The squared distance between the labels may move by an eighth of 1 − J.
    let reach = (1.0 - minimum.growth()) / 8.0 / landscape.directions[(0, 0)];
    let attracted = [0.9, 1.1].map(|x| search.attracts(minimum, &[minimum.u[0] - x * reach]));
    assert_eq!(attracted, [true, false]);
    assert!(!search.attracts(saddle, &saddle.u));
}

#[test]
fn a_saddle_is_found_however_near_it_lies_to_a_minimum() {
    let spinodal =
        crate::theory::block::thresholds(&Prior::new(&[1.0, 9.0]).unwrap()).unwrap().spinodal;
    for lambda in [spinodal + 1e-7, spinodal + 1e-3, 0.95, 0.999, 1.0 - 1e-6] {
        let landscape = landscape(&[1.0, 9.0], &[lambda]);
        let points = Search::run(&landscape).unwrap().points;
        assert_eq!(points.iter().map(|at| at.stable).collect::<Vec<_>>(), [true, true, false]);
        assert!(
            0.0 < points[2].u[0] && points[2].u[0] < points[1].u[0] && points[2].growth() > 1.0
        );
        assert!(points.iter().all(|at| at.local.residual[0].abs() < 1e-14), "{lambda}");
    }
}

#[test]
fn a_step_out_of_the_cone_comes_back_unless_it_has_overflowed() {
    assert_abs_diff_eq!(into_cone(vec![2.0, 0.0, -1.0])[..], [2.0, 0.0, 0.0][..], epsilon = 1e-15);
    assert_eq!(into_cone(vec![-1.0, 0.0, f64::INFINITY]), [-1.0, 0.0, f64::INFINITY]);
}
