//! Public graphs, which are not shipped. `SBM_LIMITS_GRAPHS` names the folder that holds them.

use std::path::PathBuf;

use sbm_limits::inference::{Inference, Options, infer};
use sbm_limits::io::Files;

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SBM_LIMITS_GRAPHS").expect("SBM_LIMITS_GRAPHS is set"))
        .join(name)
}

/// A graph with its truth, which is an attribute or else a file.
fn files(graph: &str, truth: Option<&str>) -> Files {
    let (attribute, file) = (truth.filter(|&t| t == "value"), truth.filter(|&t| t != "value"));
    let (truth_attribute, truth) = (attribute.map(String::from), file.map(path));
    Files { graph: path(graph), truth, truth_attribute, ..Files::default() }
}

/// Inference on the largest component.
fn solve(graph: &str, truth: &str, groups: Option<usize>) -> Inference {
    let mut options = Options { largest_component: true, ..Options::default() };
    options.parameters.groups = groups;
    infer(&files(graph, Some(truth)).load().unwrap().observations, &options).unwrap()
}

#[test]
#[ignore = "needs the public graphs"]
fn the_counts_are_the_published_ones() {
    // Nodes, records, loops, edges, and nodes of the largest component.
    for (name, expected) in [
        ("karate.gml", [34, 78, 0, 78, 34]),
        ("karate.mtx", [34, 78, 0, 78, 34]),
        ("polbooks.gml", [105, 441, 0, 441, 105]),
        ("polblogs.gml", [1490, 19090, 3, 16715, 1222]),
        ("email-Eu-core.txt", [1005, 25571, 642, 16064, 986]),
        ("CA-GrQc.txt", [5242, 28980, 12, 14484, 4158]),
    ] {
        let data = files(name, None).load().unwrap();
        let (graph, report) = (data.observations.graph, data.report);
        let (edges, component) = (graph.edges().len(), graph.largest_component().len());
        assert_eq!(
            [graph.nodes(), report.records, report.loops, edges, component],
            expected,
            "{name}"
        );
        if name == "polblogs.gml" {
            assert_eq!(
                [report.repeats, report.mutual_pairs, report.isolated_nodes],
                [65, 2307, 266]
            );
        }
    }
}

#[test]
#[ignore = "needs the public graphs"]
fn the_political_blogs_split_by_party() {
    let result = solve("polblogs.gml", "value", Some(2));
    assert_eq!((result.nodes, result.edges, result.estimate.converged), (1222, 16714, true));
    assert!(result.agreement.unwrap().accuracy >= 0.94);
}

/// With ten groups these messages creep, and with twenty one node flips in its own field.
#[test]
#[ignore = "needs the public graphs"]
fn learning_converges_among_the_cliques_of_coauthors() {
    let data = files("CA-GrQc.txt", None).load().unwrap().observations;
    for (groups, seed) in [(10, 7), (20, 0)] {
        let mut options = Options { seed, ..Options::default() };
        options.parameters.groups = Some(groups);
        let estimate = infer(&data, &options).unwrap().estimate;
        assert!(estimate.converged && estimate.sweeps < 700, "{groups}: {}", estimate.sweeps);
    }
}

#[test]
#[ignore = "needs the public graphs"]
fn known_classes_are_found_in_the_other_graphs() {
    for (graph, truth, groups, least) in [
        ("karate.gml", "karate-club-labels.tsv", None, 0.94),
        ("karate.mtx", "karate-club-labels.tsv", Some(2), 0.94),
        ("polbooks.gml", "value", None, 0.8),
        ("email-Eu-core.txt", "email-Eu-core-department-labels.txt", None, 0.5),
    ] {
        let result = solve(graph, truth, groups);
        let accuracy = result.agreement.unwrap().accuracy;
        assert!(result.estimate.converged && accuracy >= least, "{graph}: {accuracy}");
    }
}
