//! Enumeration, the reference and the kernel give the same numbers.

use rand::RngExt;

use super::{draw, observe, reveal};
use crate::Result;
use crate::claims::{Report, on_threads};
use crate::kernel::bp::{Layout, Options, Solution, solve};
use crate::kernel::simd::SimdLevel;
use crate::model::{BlockModel, Evidence, Graph, Posterior, Prior};
use crate::number::Matrix;
use crate::reference::bp::{BeliefPropagation, Schedule};
use crate::reference::enumeration::enumerate;
use crate::sample::{self, Stream};

/// Unequal groups, and an affinity with no pattern but a larger diagonal.
fn random_model(k: usize, seed: u64) -> Result<BlockModel> {
    let mut random = Stream::Simulation.generator(seed, 0);
    let weights: Vec<f64> = (0..k).map(|_| random.random_range(1.0..3.0)).collect();
    let c = Matrix::from_fn(k, k, |a, b| random.random_range(0.1..if a == b { 7.0 } else { 2.0 }));
    BlockModel::new(Prior::new(&weights)?, &c + &c.transpose())
}

/// The three lowest bits of `case` choose side information, revealed labels and degree correction.
fn evidence(model: &BlockModel, labels: &[u32], case: u64) -> Result<Evidence> {
    let s = Matrix::scalar(model.groups() - 1, &if case & 1 == 0 { 0.0 } else { 0.4 });
    let mut evidence = observe(model.prior(), &s, labels, case)?;
    reveal(&mut evidence, labels, if case & 2 == 0 { 0.0 } else { 0.2 }, case)?;
    Ok(evidence)
}

fn posterior<'a>(model: &'a BlockModel, evidence: &'a Evidence, case: u64) -> Posterior<'a> {
    Posterior { evidence: Some(evidence), degree_corrected: case & 4 != 0, ..Posterior::new(model) }
}

fn differences(x: &Matrix<f64>, y: &Matrix<f64>) -> Vec<f64> {
    (x - y).entries().to_vec()
}

fn solve_on(
    threads: usize,
    graph: &Graph,
    posterior: Posterior,
    options: &Options,
) -> Result<Solution> {
    on_threads(threads, || solve(&Layout::new(graph)?, posterior, options))
}

pub(super) fn trees(report: &mut Report) -> Result<()> {
    let (mut marginals, mut energies, mut counts) = (Vec::new(), Vec::new(), Vec::new());
    for case in 0..report.effort(48, 960) {
        let (n, k) = [(10, 2), (7, 3), (5, 5)][case as usize % 3];
        let model = random_model(k, case)?;
        let mut random = Stream::Edges.generator(case, 0);
        let tree = Graph::new(n, (1..n as u32).map(|i| [random.random_range(0..i), i]).collect())?;
        let labels = sample::labels(model.prior().probabilities(), n, case)?;
        let evidence = evidence(&model, &labels, case)?;
        let posterior = Posterior { non_edges: false, ..posterior(&model, &evidence, case) };

        let exact = enumerate(&tree, posterior)?;
        let start = Matrix::from_fn(n, k, |_, _| random.random_range(0.1..1.0));
        let mut bp = BeliefPropagation::new(&tree, posterior, &start)?;
        bp.converge(Schedule::Parallel, 0.0, n + 1)?;
        marginals.extend(differences(bp.marginals(), &exact.marginals));
        energies.push(bp.free_energy() - exact.free_energy);
        counts.extend(differences(&bp.edge_counts(), &exact.edge_counts));
    }
    report.worst("marginals", marginals, 1e-12);
    report.worst("free energies", energies, 1e-12);
    report.worst("edge counts", counts, 1e-12);
    Ok(())
}

pub(super) fn kernel(report: &mut Report) -> Result<()> {
    let (mut marginals, mut energies, mut still) = (Vec::new(), Vec::new(), Vec::new());
    let (cases, mut unsettled, mut only_reference) = (report.effort(24, 200), 0, 0);
    for case in 0..cases {
        let model = random_model([2, 3, 4, 5, 7][case as usize % 5], case)?;
        let (labels, graph) = draw(&model, 120, case)?;
        let evidence = evidence(&model, &labels, case)?;
        let posterior = posterior(&model, &evidence, case);
        let mut solutions = Vec::new();
        for (simd, threads) in SimdLevel::available().into_iter().flat_map(|s| [(s, 1), (s, 2)]) {
            let options =
                Options { tolerance: 1e-13, max_sweeps: 2000, simd, ..Options::default() };
            solutions.push(solve_on(threads, &graph, posterior, &options)?);
        }
        let mut bp = BeliefPropagation::new(&graph, posterior, &solutions[0].marginals)?;
        let settles = bp.converge(Schedule::Sequential, 1e-13, 2000)?;
        if !solutions.iter().any(|solution| solution.converged) {
            unsettled += 1;
            only_reference += usize::from(settles);
            continue;
        }
        for solution in solutions {
            still.push(solution.converged);
            marginals.extend(differences(bp.marginals(), &solution.marginals));
            energies.push(bp.free_energy() - solution.free_energy);
        }
    }
    let skipped = format_args!(
        "the kernel does not settle in {unsettled} of {cases} cases, at most an eighth; the \
         reference settles in {only_reference} of those"
    );
    report.require(skipped, 8 * unsettled <= cases);
    report.all("runs that converge in the others", still);
    report.worst("marginals", marginals, 1e-9);
    report.worst("free energies", energies, 1e-9);
    Ok(())
}

pub(super) fn threads(report: &mut Report) -> Result<()> {
    let mut same = Vec::new();
    for (k, case) in [(2, 0), (3, 7), (6, 2)] {
        let model = random_model(k, case)?;
        let (labels, graph) = draw(&model, report.effort(60_000, 600_000) / k, case)?;
        let evidence = evidence(&model, &labels, case)?;
        let options = Options { max_sweeps: 10, ..Options::default() };
        let on = |threads| solve_on(threads, &graph, posterior(&model, &evidence, case), &options);
        let alone = on(1)?;
        same.extend([on(2)? == alone, on(5)? == alone]);
    }
    report.all("solutions equal to that of one thread", same);
    Ok(())
}
