//! The tuned AMP kernel, held to the reference and to theory.

use super::draw;
use crate::claims::contextual::trend::root_mean_square;
use crate::claims::{Claim, Evidence, Paper, Report, Verdict, on_threads};
use crate::kernel::amp::{Amp, Spectral};
use crate::kernel::lanczos::dot;
use crate::kernel::simd::SimdLevel;
use crate::model::{Contextual, ContextualGraph, spin};
use crate::reference::contextual::{self as reference, AmpState, Schedule, Variance};
use crate::theory::contextual::state_evolution;
use crate::{Result, sample};

pub(in crate::claims::contextual) const CLAIMS: &[Claim] = &[
    Claim {
        id: "contextual.kernel.fixed_point",
        paper: Paper::Contextual,
        covers: &[],
        statement: "At every SIMD level, the tuned AMP-BP reaches the fixed point of the reference AMP \
                    with τ averaged and tanh ρₙ = λ√d/n, and the tuned linearised AMP reaches its \
                    dominant direction.",
        verdict: Verdict::Holds,
        evidence: Evidence::Property,
        method: "The kernel starts at random and the reference from the true labels. Marginals, the \
                 mean of u and scores are compared, up to a common sign if no label is revealed, \
                 for λ of both signs, λ = 0, μ = 0, and p below and above n. An instance is left out, and \
                 counted, if a reference has not settled after 150 steps.",
        items: items![kernel::amp::Amp, reference::contextual::Amp],
        check: Some(fixed_points_agree),
    },
    Claim {
        id: "contextual.kernel.threads",
        paper: Paper::Contextual,
        covers: &[],
        statement: "The contextual sampler, AMP-BP, linearised AMP and the spectral test give the same \
                    bits on any number of threads.",
        verdict: Verdict::Holds,
        evidence: Evidence::Property,
        method: "Runs on 1, 2 and 5 threads are compared, on one shape that splits the pass over the \
                 features and one that splits the sweep over the graph.",
        items: items![kernel::amp::Amp, kernel::amp::Spectral, sample::contextual],
        check: Some(threads_change_nothing),
    },
    Claim {
        id: "contextual.kernel.calibration",
        paper: Paper::Contextual,
        covers: &[],
        statement: "The marginals of AMP-BP are calibrated (the Nishimori identity): given its \
                    posterior mean t, a hidden label has mean t. The same holds for u.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "On independent instances with d = 5 and a tenth of the labels revealed, v − t must \
                 be uncorrelated with t and with its sign, and u − E u with E u. A bias of 5/n is \
                 allowed, since BP ignores cycles.",
        items: items![kernel::amp::Amp],
        check: Some(marginals_are_calibrated),
    },
    Claim {
        id: "contextual.kernel.state_evolution",
        paper: Paper::Contextual,
        covers: &[],
        statement: "At large degree, the overlaps of AMP-BP are those of state evolution.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "Means over independent instances are compared with state evolution, where λ² is \
                 divided by 1 − d/n for the variance of an edge. A bias of 1/(2d) is allowed.",
        items: items![kernel::amp::Amp, theory::contextual::state_evolution],
        check: Some(overlaps_meet_state_evolution),
    },
    Claim {
        id: "contextual.kernel.linearised",
        paper: Paper::Contextual,
        covers: &[],
        statement: "Above the threshold, a sequential step of linearised AMP lengthens η by \
                    snr = λ² + μ²/γ, and the squared correlation of η with the labels tends to \
                    (snr² − snr)/(snr² + μ³/γ).",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "Means over independent instances with d = 10 are compared with both formulas. A \
                 relative bias of 2d/n is allowed, for the variance of an edge and for cycles.",
        items: items![kernel::amp::Linearised],
        check: Some(linearised_meets_its_limits),
    },
];

/// The posterior mean of each label.
fn means(marginals: &[f64]) -> Vec<f64> {
    marginals.chunks(2).map(|marginal| marginal[0] - marginal[1]).collect()
}

fn fixed_points_agree(report: &mut Report) -> Result<()> {
    let cases = [
        (450, 61, 5.0, 1.2, 4.0, 0.0),
        (610, 40, 4.0, -1.3, 4.0, 0.1),
        (130, 203, 6.0, 1.4, 1.5, 0.2),
        (420, 17, 3.0, 0.0, 12.0, 0.0),
        (500, 9, 8.0, 2.0, 0.0, 0.05),
    ];
    let (mut errors, mut linear_errors, mut converged) = (Vec::new(), Vec::new(), Vec::new());
    let mut settled = Vec::new();
    for (seed, (n, p, d, lambda, mu, share)) in (0..report.effort(5, 20)).zip(cases.iter().cycle())
    {
        let model = ContextualGraph::new(*n, *p, *d, *lambda, *mu)?;
        let (sample, mut instance) = draw(&model, seed)?;
        instance.rho_n = (lambda * d.sqrt() / *n as f64).atanh();
        let revealed = sample::reveal(&sample.labels, *share, seed)?;
        let truth: Vec<f64> = sample.labels.iter().map(|&group| spin(group)).collect();
        let run = |instance: &reference::Instance, linearised| {
            let (schedule, variance) = (Schedule::Sequential, Variance::Averaged);
            let amp = reference::Amp { schedule, variance, linearised };
            let step = |state: AmpState, _| amp.step(instance, &state);
            let state = (0..150).fold(AmpState::new(instance, &truth), step);
            let next = amp.step(instance, &state);
            let [x, y] = [&state, &next].map(|state| &state.labels.eta);
            let growth = if linearised { dot(x, y) / dot(x, x) } else { 1.0 };
            let size = if linearised { root_mean_square(y.clone()) } else { 1.0 };
            let still = |(x, y): (&f64, &f64)| x == y || (growth * x - y).abs() <= 1e-9 * size;
            (x.iter().zip(y).all(still), state)
        };
        let (linear_settles, linear_state) = run(&instance, true);
        let (settles, state) = run(&instance.with_revealed(&revealed)?, false);
        settled.push(settles && linear_settles);
        if !(settles && linear_settles) {
            continue;
        }
        let scores = linear_state.labels.eta;
        let labels: Vec<f64> = state.labels.eta.iter().map(|eta| eta.tanh()).collect();
        let direction = state.features.m.iter().map(|m| m / (*p as f64).sqrt());

        for simd in SimdLevel::available() {
            let amp = Amp { given: model.into(), tolerance: 1e-11, seed, simd, ..Amp::default() };
            let fit = amp.infer(&sample.graph, &sample.features, &revealed)?;
            let found = means(&fit.marginals);
            let sign = if *share > 0.0 { 1.0 } else { dot(&found, &labels).signum() };
            let expected = labels.iter().copied().chain(direction.clone());
            errors.extend(
                found.iter().chain(&fit.direction).zip(expected).map(|(x, y)| sign * x - y),
            );

            let linear = amp.linearised(&sample.graph, &sample.features, &[])?;
            let scale = dot(&linear.scores, &scores).signum() * root_mean_square(scores.clone());
            linear_errors.extend(linear.scores.iter().zip(&scores).map(|(x, y)| x - y / scale));
            converged.extend([fit.converged, linear.converged]);
        }
    }
    let (count, all) = (settled.iter().filter(|&&settles| settles).count(), settled.len());
    let text = format_args!("the references settle in {count} of {all} cases, at least half");
    report.require(text, 2 * count >= all);
    report.all("the kernels converge in those", converged);
    report.worst("AMP-BP", errors, 1e-8);
    report.worst("linearised AMP", linear_errors, 1e-8);
    Ok(())
}

fn threads_change_nothing(report: &mut Report) -> Result<()> {
    for (n, p) in [(3300, 330), (17_000, 6)] {
        let model = ContextualGraph::new(n, p, 4.0, 1.2, 3.0 * (n as f64 / p as f64).sqrt())?;
        let run = || -> Result<_> {
            let sample = sample::contextual(&model, 1)?;
            let (graph, features) = (&sample.graph, &sample.features);
            let amp = Amp { max_sweeps: 12, ..Amp::default() };
            let linear = Amp { given: model.into(), ..amp }.linearised(graph, features, &[])?;
            let spectral = Spectral { tolerance: 0.01, ..Spectral::default() };
            let fits =
                (amp.infer(graph, features, &[])?, spectral.on_graph(&model, graph, features)?);
            Ok((sample, linear, fits))
        };
        let on = |threads| on_threads(threads, run);
        let alone = on(1)?;
        report.all(format_args!("n = {n}, p = {p}"), [on(2)? == alone, on(5)? == alone]);
    }
    Ok(())
}

/// What AMP-BP makes of one instance, in the sign that agrees with the truth if none is revealed.
pub(super) struct Estimate {
    /// The label and its posterior mean, for each hidden node.
    hidden: Vec<(f64, f64)>,
    /// ⟨u, E u⟩ and |E u|².
    direction: (f64, f64),
}

impl Estimate {
    pub fn new(model: &ContextualGraph, share: f64, seed: u64) -> Result<Self> {
        let sample = sample::contextual(model, seed)?;
        let revealed = sample::reveal(&sample.labels, share, seed)?;
        let amp = Amp { given: (*model).into(), tolerance: 1e-3, ..Amp::default() };
        let fit = amp.infer(&sample.graph, &sample.features, &revealed)?;
        let along = dot(&sample.direction, &fit.direction);
        let sign = if share > 0.0 { 1.0 } else { along.signum() };
        let nodes = sample.labels.iter().zip(means(&fit.marginals)).zip(&revealed);
        let hidden = nodes.filter(|(_, given)| given.is_none());
        Ok(Self {
            hidden: hidden.map(|((&group, t), _)| (spin(group), sign * t)).collect(),
            direction: (sign * along, dot(&fit.direction, &fit.direction)),
        })
    }

    pub fn mean(&self, function: impl Fn(f64, f64) -> f64) -> f64 {
        self.hidden.iter().map(|&(v, t)| function(v, t)).sum::<f64>() / self.hidden.len() as f64
    }
}

fn marginals_are_calibrated(report: &mut Report) -> Result<()> {
    let (n, count) = report.effort((1500, 40), (8000, 100));
    let model = ContextualGraph::new(n, n / 8, 5.0, -0.9, 2.5)?;
    let all =
        (0..count).map(|seed| Estimate::new(&model, 0.1, seed)).collect::<Result<Vec<_>>>()?;
    let mut check = |what: &str, statistic: fn(&Estimate) -> f64| {
        report.mean(what, &Vec::from_iter(all.iter().map(statistic)), 0.0, 5.0 / n as f64);
    };
    check("(v − t) t", |x| x.mean(|v, t| (v - t) * t));
    check("(v − t) sign t", |x| x.mean(|v, t| (v - t) * t.signum()));
    check("⟨u − E u, E u⟩", |x| x.direction.0 - x.direction.1);
    Ok(())
}

fn overlaps_meet_state_evolution(report: &mut Report) -> Result<()> {
    let (n, d, count) = report.effort((1600, 50.0, 32), (8000, 200.0, 40));
    for (lambda, mu, share) in [(1.1, 3.0, 0.0), (-0.7, 1.5, 0.15)] {
        let model = ContextualGraph::new(n, n / 4, d, lambda, mu)?;
        let dense = Contextual::new(lambda / (1.0 - d / n as f64).sqrt(), mu, model.gamma())?;
        let limit = state_evolution(&dense, &share)?;
        let all =
            (0..count).map(|k| Estimate::new(&model, share, k)).collect::<Result<Vec<_>>>()?;
        let mut check = |what: &str, expected: f64, statistic: fn(&Estimate) -> f64| {
            let samples: Vec<f64> = all.iter().map(statistic).collect();
            report.mean(
                format_args!("λ = {lambda}, μ = {mu}: {what}"),
                &samples,
                expected,
                0.5 / d,
            );
        };
        let hidden = (limit.q_v - share) / (1.0 - share);
        check("v t on hidden nodes", hidden, |x| x.mean(|v, t| v * t));
        check("v sign t", limit.sign_overlap, |x| x.mean(|v, t| v * t.signum()));
        check("⟨u, E u⟩", limit.q_u, |x| x.direction.0);
    }
    Ok(())
}

fn linearised_meets_its_limits(report: &mut Report) -> Result<()> {
    let (n, count) = report.effort((1600, 32), (8000, 60));
    let model = ContextualGraph::new(n, n / 4, 10.0, -1.2, 3.0)?;
    let (mut growths, mut ratios) = (Vec::new(), Vec::new());
    for seed in 0..count {
        let sample = sample::contextual(&model, seed)?;
        let amp = Amp { given: model.into(), tolerance: 1e-3, ..Amp::default() };
        let fit = amp.linearised(&sample.graph, &sample.features, &[])?;
        let labels: Vec<f64> = sample.labels.iter().map(|&group| spin(group)).collect();
        growths.push(fit.growth / Contextual::new(-1.2, 3.0, 4.0)?.snr());
        ratios.push(dot(&fit.scores, &labels).abs() / n as f64 / fit.correlation);
    }
    let bias = 2.0 * model.degree() / n as f64;
    report.mean("the growth, over snr", &growths, 1.0, bias);
    report.mean("the correlation, over its limit", &ratios, 1.0, bias);
    Ok(())
}
