//! Theorems 1 to 5. They are limits, so the evidence is simulation at finite size.

use super::bp::{measured_mmse, observe};
use crate::Result;
use crate::claims::statistics::at_most;
use crate::claims::{Claim, Evidence, Paper, Report, Verdict, exact, interval};
use crate::kernel::bp::{Layout, Options, State, solve};
use crate::model::{BlockModel, Posterior, Prior};
use crate::number::{Field, Matrix, Rational};
use crate::reference::finite::{Experiment, Signal};
use crate::theory::block::{Phase, Stationary, channel, minimise, pairwise_bound, phase};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "block.information_limit",
        paper: Paper::Block,
        covers: &["Theorem 1"],
        statement: "For definite R, as n and d grow, I(X;G)/n tends to the minimum of F.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "For n up to 12 and d = n/2, the posterior of each sampled graph is enumerated, and \
                 1/n is allowed. For n = 10⁴, the Bethe free energy stands for the log-likelihood, \
                 which is itself a conjecture; it is extrapolated in 1/√d, and 1/48 is allowed. \
                 Neither allowance is a proved bound.",
        items: items![theory::block::minimise],
        check: Some(information_limit),
    },
    Claim {
        id: "block.information_bound",
        paper: Paper::Block,
        covers: &["Theorem 2", "(33)"],
        statement: "For definite R, limsup I(X;G,Y)/n ≤ f(S) = min F(Δ, S). So the side information \
                    adds at most f(S) − f(0).",
        verdict: Verdict::Conditional(
            "As transcribed, Theorem 2 asks only that R be invertible. If its eigenvalues have both \
             signs, F is unbounded below. The first display of its proof also lacks the factor 1/4.",
        ),
        evidence: Evidence::Statistical,
        method: "The Bethe estimate of the information, on the same graphs with and without side \
                 information, meets the bound, with 1/d allowed. The witness is an enclosed negative \
                 value of F for a valid model.",
        items: items![theory::block::minimise],
        check: Some(information_bound),
    },
    Claim {
        id: "block.mmse_bound",
        paper: Paper::Block,
        covers: &["Theorem 3", "(36)"],
        statement: "For definite R and fixed S ≻ 0, the MMSE matrix is at most M_X(Δ*) in the limit, \
                    where Δ* minimises F without side information. That M_X(S + Δ*(S)) is its limit \
                    is a conjecture.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "Any estimator's error bounds the MMSE matrix. The top eigenvalue of BP's measured error \
                 less M_X(Δ*) must be significantly negative. Its trace is also compared with the \
                 conjecture, after extrapolation in 1/√d and with 1/64 allowed.",
        items: items![theory::block::minimise, theory::block::separation, theory::block::classes],
        check: Some(mmse_bound),
    },
    Claim {
        id: "block.pairwise_bound",
        paper: Paper::Block,
        covers: &["Theorem 4"],
        statement: "For definite R, the error in estimating X R Xᵀ from G is, per pair and in the limit, \
                    at least the least of tr R² − tr((R⁻¹Δ)²) over the minimisers Δ. So \
                    limsup tr((R (I − MMSE))²) is at most the largest tr((R (I − M_X(Δ)))²).",
        verdict: Verdict::Corrected(
            "As transcribed, the second part of Theorem 4 has the inequality reversed, and fails for two \
             equal groups. It also has the least for the largest, and tr(R² (I − M)²) for \
             tr((R (I − M))²). The first part has tr(R⁻²Δ²), which is true but not sharp.",
        ),
        evidence: Evidence::Statistical,
        method: "BP's measured pairwise error meets the bound as d grows, with 2/d allowed. The witness \
                 is the MMSE of a symmetric model, summed over all graphs in rationals.",
        items: items![theory::block::pairwise_bound],
        check: Some(pairwise),
    },
    Claim {
        id: "block.weak_recovery",
        paper: Paper::Block,
        covers: &["Theorem 5", "(15)"],
        statement: "For definite R, if F has a minimiser besides zero then vanishing side information \
                    brings the trace of the MMSE matrix below its prior value. If zero is the only \
                    minimiser, the pairwise interactions cannot be estimated.",
        verdict: Verdict::Corrected(
            "As transcribed, (15) takes the infimum over S ≻ 0, which strong side information meets in \
             every model. It must be the supremum, that is the limit S → 0.",
        ),
        evidence: Evidence::Statistical,
        method: "One model of each phase, with BP started from the truth and from noise, at d = 30 or 100, \
                 without side information. Below the spinodal both forget the labels; well inside \
                 the hard phase only the first keeps them; where recovery is easy both find them. \
                 This does not tell the information threshold from the spinodal, and the pairwise \
                 error is not measured.",
        items: items![theory::block::phase],
        check: Some(weak_recovery),
    },
];

/// A degree-balanced model at finite size, with Gaussian side information.
struct Setting {
    prior: Prior,
    r: Matrix<f64>,
    s: Matrix<f64>,
    degree: f64,
    informed: bool,
}

/// What BP achieves on one draw.
struct Trial {
    information: f64,
    mmse: Matrix<f64>,
    pairwise: f64,
}

impl Setting {
    fn new(weights: &[f64], eigenvalues: &[f64], degree: f64) -> Result<Self> {
        let (r, s) = (Matrix::diagonal(eigenvalues), Matrix::scalar(eigenvalues.len(), &0.0));
        Ok(Self { prior: Prior::new(weights)?, r, s, degree, informed: false })
    }

    fn theory(&self) -> Result<Stationary> {
        Ok(minimise(&self.prior, &self.r, &self.s)?.global().clone())
    }

    fn trials(&self, report: &Report) -> Result<Vec<Trial>> {
        let (nodes, count) = report.effort((10_000, 10), (50_000, 20));
        (0..count).map(|seed| self.trial(nodes, seed)).collect()
    }

    fn trial(&self, nodes: usize, seed: u64) -> Result<Trial> {
        let model = BlockModel::degree_balanced(nodes, self.degree, self.prior.clone(), &self.r)?;
        let (labels, graph) = crate::sample::block(&model, nodes, seed)?;
        let evidence = observe(&self.prior, &self.s, &labels, seed)?;
        let posterior = Posterior { evidence: Some(&evidence), ..Posterior::new(&model) };
        let truth =
            Matrix::from_fn(nodes, model.groups(), |i, a| f64::from(labels[i] as usize == a));
        let layout = Layout::new(&graph)?;
        let options = Options { tolerance: 1e-3, ..Options::default() };
        let solution = if self.informed {
            let mut state = State::new(&layout, posterior, &options)?;
            state.start_from(&truth)?;
            let progress = state.converge(options.tolerance, options.max_sweeps)?;
            state.solution(progress)
        } else {
            solve(&layout, posterior, &options)?
        };

        // The log-likelihood of the true labels, with the non-edges to first order as BP has them.
        let (n, c) = (nodes as f64, model.affinity());
        let label = |i: u32| labels[i as usize] as usize;
        let edges: f64 = graph.edges().iter().map(|&[i, j]| c[(label(i), label(j))].ln()).sum();
        let own: f64 = (0..nodes).map(|i| evidence.log_likelihoods()[(i, label(i as u32))]).sum();
        let sizes = &truth.transpose() * &truth;
        let expected: f64 = (&(&sizes * c) * &sizes).entries().iter().sum();
        let information = (edges + own - expected / (2.0 * n)) / n + solution.free_energy;

        let (x, guess) =
            (&truth * &self.prior.whitened(), &solution.marginals * &self.prior.whitened());
        let inner = |a: &Matrix<f64>, b: &Matrix<f64>| {
            let overlap = (&a.transpose() * b).scaled(&n.recip());
            (&self.r * &overlap).trace_of_product(&(&self.r * &overlap.transpose()))
        };
        let pairwise = inner(&x, &x) - 2.0 * inner(&x, &guess) + inner(&guess, &guess);
        Ok(Trial {
            information,
            mmse: measured_mmse(&solution.marginals, &labels, &self.prior),
            pairwise,
        })
    }
}

fn each(trials: &[Trial], measure: impl Fn(&Trial) -> f64) -> Vec<f64> {
    trials.iter().map(measure).collect()
}

/// Removes the error of order 1/√d, which three groups have, from trials at the degrees d and 4d.
fn extrapolated(low: &[Trial], high: &[Trial], measure: impl Fn(&Trial) -> f64) -> Vec<f64> {
    low.iter().zip(high).map(|(low, high)| 2.0 * measure(high) - measure(low)).collect()
}

fn information_limit(report: &mut Report) -> Result<()> {
    let dense = Setting::new(&[1.0, 1.0], &[2.0], 0.0)?;
    for n in [6, 9, 12] {
        let (signal, size) = (Signal::labels(&dense.prior, n)?, n as f64);
        let experiment = Experiment::new(&signal).graph(&(size / 2.0), &dense.r)?;
        let samples = experiment.information_samples(1).take(report.effort(400, 10_000));
        let samples: Vec<_> = samples.map(|information| information / size).collect();
        report.mean(
            format_args!("two equal groups, R = 2, n = {n}"),
            &samples,
            dense.theory()?.value,
            1.0 / size,
        );
    }
    let mut sparse = Setting::new(&[0.4, 0.35, 0.25], &[1.8, 1.4], 16.0)?;
    let low = sparse.trials(report)?;
    sparse.degree = 64.0;
    let samples = extrapolated(&low, &sparse.trials(report)?, |trial| trial.information);
    report.mean("three groups, from d = 16 and 64", &samples, sparse.theory()?.value, 1.0 / 48.0);
    Ok(())
}

fn information_bound(report: &mut Report) -> Result<()> {
    let bare = Setting::new(&[1.0; 3], &[1.5, 1.2], 32.0)?;
    let seen = Setting {
        s: Matrix::from_rows([[0.6, 0.2], [0.2, 0.3]])?,
        ..Setting::new(&[1.0; 3], &[1.5, 1.2], 32.0)?
    };
    let [without, with] = [bare.trials(report)?, seen.trials(report)?]
        .map(|trials| each(&trials, |trial| trial.information));
    let added: Vec<_> = with.iter().zip(&without).map(|(with, without)| with - without).collect();
    let (bound, allowance) = (seen.theory()?.value, 1.0 / seen.degree);
    report.mean("I(X;G,Y)/n and f(S)", &with, bound, allowance);
    report.mean("what Y adds, and f(S) − f(0)", &added, bound - bare.theory()?.value, allowance);
    let unscaled = bare.r.trace_of_product(&bare.r);
    let text = format_args!("without the 1/4, F(0) would be {unscaled}, far above I(X;G)/n");
    report.witness(text, at_most(&without) < unscaled / 2.0);

    // R = diag(1/2, −1/2), and Δ is all ones. R⁻¹Δ is nilpotent, so Δ costs nothing.
    let r = Matrix::diagonal(&[0.5, -0.5]);
    let valid = BlockModel::degree_balanced(1000, 30.0, bare.prior.clone(), &r).is_ok();
    let one = interval("1", 10);
    let (r, delta) = (r.map(|&entry| one.lift(entry)), Matrix::from_fn(2, 2, |_, _| one.clone()));
    let rest = &r - &(&r.scaled(&one.lift(4.0)) * &delta);
    let value = channel(&Prior::new(&vec![one; 3])?, &delta)?.information
        + rest.trace_of_product(&rest) / 4.0;
    report.witness(
        format_args!("R = diag(1/2, −1/2) is valid, yet F = {value} < 0"),
        valid && value.is_negative(),
    );
    Ok(())
}

fn mmse_bound(report: &mut Report) -> Result<()> {
    let bare = Setting::new(&[1.0; 3], &[1.5, 1.2], 64.0)?;
    let bound = bare.theory()?.mmse;
    let seen = Setting { s: Matrix::scalar(2, &0.15), ..bare };
    let trials = seen.trials(report)?;
    let top = each(&trials, |trial| {
        let excess = &trial.mmse - &bound;
        excess.trace() / 2.0 + f64::hypot((excess[(0, 0)] - excess[(1, 1)]) / 2.0, excess[(0, 1)])
    });
    report.below("the top eigenvalue of the excess error, at most", &at_most(&top), &0.0);
    let expected = seen.theory()?.mmse.trace();
    let low = Setting { degree: seen.degree / 4.0, ..seen }.trials(report)?;
    let traces = extrapolated(&low, &trials, |trial| trial.mmse.trace());
    report.mean(
        "the trace from d = 16 and 64, and the conjecture's",
        &traces,
        expected,
        1.0 / 64.0,
    );
    Ok(())
}

fn pairwise(report: &mut Report) -> Result<()> {
    let setting = |degree| Setting::new(&[1.0, 1.0], &[1.5], degree);
    let (r, minimiser) = (setting(0.0)?.r, setting(0.0)?.theory()?);
    let bound = pairwise_bound(&r, &minimiser)?;
    for degree in [16.0, 64.0] {
        let samples = each(&setting(degree)?.trials(report)?, |trial| trial.pairwise);
        report.mean(
            format_args!("two equal groups, R = 1.5, d = {degree}"),
            &samples,
            bound,
            2.0 / degree,
        );
    }
    // With n = 4 and d = 2, R = 1.5 makes the edge probabilities 7/8 and 1/8.
    let signal =
        Signal::independent_rows(&Matrix::scalar(2, &exact("1")), &[exact("1"), exact("1")], 4)?;
    let q = Matrix::from_fn(2, 2, |a, b| Rational::new(if a == b { 7 } else { 1 }, 8));
    let explained =
        -Experiment::new(&signal).block_graph(&q)?.replicas()?.mmse().trace() * 2.0 + 1.0;
    let text = format_args!(
        "the swap of labels keeps I − MMSE at {explained} for every n, but the transcribed lower bound is {}",
        2.25 - bound
    );
    report.witness(text, explained.is_zero() && 2.25 - bound > 1.0);
    Ok(())
}

fn weak_recovery(report: &mut Report) -> Result<()> {
    // The hard phase is narrower at finite degree: `block.cavity` has it start near 0.83 at d = 100.
    let models =
        [(0.55, 30.0, Phase::Impossible), (0.92, 100.0, Phase::Hard), (1.3, 30.0, Phase::Easy)];
    for (lambda, degree, expected) in models {
        let mut setting = Setting::new(&[0.05, 0.95], &[lambda], degree)?;
        let verdict = phase(&setting.r, &setting.theory()?.delta)?;
        report.require(
            format_args!("p = 0.05, R = {lambda} is {}", expected.name()),
            verdict == Some(expected),
        );
        for (informed, start) in [(true, "the truth"), (false, "noise")] {
            setting.informed = informed;
            let errors = each(&setting.trials(report)?, |trial| trial.mmse.trace());
            let what = format_args!("BP's error from {start}");
            if expected == Phase::Easy || (expected == Phase::Hard && informed) {
                report.below(format_args!("{what}, at most"), &at_most(&errors), &0.9);
            } else {
                report.mean(what, &errors, 1.0, 0.0);
            }
        }
    }
    let (prior, s) =
        (Prior::new(&vec![interval("1", 10); 2])?, Matrix::scalar(1, &interval("10", 10)));
    let error = channel(&prior, &s)?.mmse.trace();
    let text = format_args!("with no graph at all, S = 10 gives an MMSE of {error} < 1");
    report.witness(text, (error.clone() - 1.0).is_negative());
    Ok(())
}
