//! `check::estimator` on honest estimators, and on several ways of leaking labels.

use rand::RngExt;
use rayon::prelude::*;
use sbm_limits::check::estimator::{Options, Report, check};
use sbm_limits::check::{FALSE_ALARM, Family, Fault};
use sbm_limits::inference;
use sbm_limits::model::{Labels, Observations, Parameters, spin};
use sbm_limits::sample::{Draw, Stream};

fn block(nodes: usize) -> Options {
    let (nodes, groups, degree, lambda) = (Some(nodes), Some(2), Some(4.0), Some(1.2));
    let parameters = Parameters { nodes, groups, degree, lambda, ..Parameters::default() };
    Options { parameters, revealed: 0.1, no_cavity: true, ..Options::default() }
}

fn contextual(nodes: usize) -> Options {
    let (dimension, lambda, mu) = (Some(nodes / 5), Some(0.8), Some(2.5));
    let parameters = Parameters { dimension, lambda, mu, ..block(nodes).parameters };
    Options { family: Family::Contextual, parameters, ..block(nodes) }
}

fn report(options: &Options, estimator: impl Fn(&Draw) -> Vec<u32>) -> Report {
    check(options, |instance| Ok(estimator(instance))).unwrap()
}

fn revealed(instance: &Draw) -> &[Option<u32>] {
    instance.revealed.as_ref().unwrap()
}

/// BP or AMP-BP, told the `known` labels.
fn infer(options: &Options, instance: &Draw, known: &[Option<u32>]) -> Vec<u32> {
    let names = known.iter().map(|group| group.map(|group| ["0", "1"][group as usize]));
    let (features, revealed) = (instance.features.clone(), Some(Labels::new(names)));
    let data = Observations { features, revealed, ..instance.graph.clone().into() };
    let (parameters, seed) = (options.parameters.clone(), instance.seed);
    inference::infer(&data, &inference::Options { parameters, seed, ..Default::default() })
        .unwrap()
        .labels
}

/// The commonest of the `known` labels among each node's neighbours.
fn vote(instance: &Draw, known: impl Fn(usize) -> Option<u32>) -> Vec<u32> {
    let mut votes = vec![0.0; instance.labels.len()];
    for [i, j] in instance.graph.edges().iter().flat_map(|&[i, j]| [[i, j], [j, i]]) {
        votes[i as usize] += known(j as usize).map_or(0.0, spin);
    }
    votes.iter().map(|&vote| u32::from(vote < 0.0)).collect()
}

#[test]
fn the_best_honest_estimator_passes_and_meets_the_optimum() {
    for options in [block(3000), contextual(1000)] {
        let options = Options { no_cavity: false, ..options };
        let report = report(&options, |x| infer(&options, x, revealed(x)));
        let (found, optimum) = (report.estimator.unwrap(), report.optimum.unwrap());
        assert!(report.passed && report.notes.is_empty(), "{report}");
        assert!(report.difference.unwrap().accuracy.abs() < 1e-3, "{report}");
        let error = found.standard_error.hypot(optimum.standard_error);
        assert!(
            error < 0.015 && (found.accuracy - optimum.accuracy).abs() < 4.0 * error,
            "{report}"
        );
    }
}

#[test]
fn a_weak_estimator_passes_and_its_shortfall_is_shown() {
    let report = report(&block(1000), |x| vote(x, |node| revealed(x)[node]));
    assert!(report.passed && report.difference.unwrap().accuracy < -0.1, "{report}");
}

#[test]
fn an_estimator_that_beats_the_optimum_leaks() {
    for options in [block(1000), contextual(500)] {
        let options = Options { no_cavity: false, ..options };
        // A mask that lets through a fifth of the hidden labels.
        let report = report(&options, |x| {
            let known =
                |node: usize| revealed(x)[node].or(node.is_multiple_of(5).then(|| x.labels[node]));
            infer(&options, x, &(0..x.labels.len()).map(known).collect::<Vec<_>>())
        });
        assert!(report.estimator.unwrap().accuracy > report.optimum.unwrap().accuracy, "{report}");
        assert!(report.leak && !report.passed, "{report}");
    }
}

#[test]
fn the_hidden_labels_of_neighbours_leak_under_any_names() {
    let options = Options { revealed: 0.0, ..block(1000) };
    assert!(report(&options, |x| vote(x, |node| Some(1 - x.labels[node]))).leak);
}

#[test]
fn a_leak_shows_below_the_optimum_from_about_the_stated_size() {
    let copying = |share: f64| {
        report(&block(1000), |x| {
            let mut random = Stream::Start.generator(x.seed, 0);
            let pairs = vote(x, |node| revealed(x)[node]).into_iter().zip(x.labels.clone());
            pairs
                .map(|(guess, truth)| if random.random_bool(share) { truth } else { guess })
                .collect()
        })
    };
    // Copying a label gains the chance that a replica differs there, which is near 0.3.
    let share = copying(0.0).smallest_visible_excess.unwrap() / 0.3;
    let (small, large) = (copying(0.3 * share), copying(2.0 * share));
    assert!(!small.leak && large.leak, "{small}\n{large}");
    assert!(
        large.estimator.unwrap().accuracy < large.reference.unwrap().accuracy - 0.05,
        "{large}"
    );
}

#[test]
fn an_unusable_answer_fails_without_a_score() {
    for (answer, reason) in [
        (Ok(vec![0; 49]), "it gave 49 labels for 50 nodes"),
        (Ok(vec![2; 50]), "it gave the group 2, not one below 2"),
        (Err(Fault("it raised".into())), "it raised"),
    ] {
        let report = check(&block(50), |_| answer.clone()).unwrap();
        assert!(!report.passed && report.estimator.is_none());
        assert_eq!(report.to_string(), format!("FAILED: on the instance of seed 0, {reason}"));
    }
}

/// `SBM_LIMITS_RUNS` sets the checks of each model, and `--nocapture` shows the counts.
#[test]
fn false_alarms_are_rarer_than_stated() {
    let runs = std::env::var("SBM_LIMITS_RUNS").map_or(30, |runs| runs.parse().unwrap());
    for options in [block(60), contextual(60)] {
        let alarm = |&run: &u64| {
            let options = Options { seed: 5 * run, instances: 5, ..options.clone() };
            report(&options, |x| infer(&options, x, revealed(x))).leak
        };
        let alarms = (0..runs).into_par_iter().filter(alarm).count();
        println!("{:?}: {alarms} of {runs}", options.family);
        assert!(alarms as f64 <= (FALSE_ALARM * runs as f64).ceil(), "{alarms} of {runs}");
    }
}
