//! AMP and its linearisation, (140) to (147).

use super::{draw, started};
use crate::Result;
use crate::claims::contextual::trend::{Trends, root_mean_square};
use crate::claims::{Claim, Evidence, Paper, Report, Verdict};
use crate::model::ContextualGraph;
use crate::reference::contextual::{
    Amp, AmpState, BpState, FeatureMessages, Instance, Schedule, Variance, sum,
};

pub(in crate::claims::contextual) const CLAIMS: &[Claim] = &[
    Claim {
        id: "contextual.amp.tracks_bp",
        paper: Paper::Contextual,
        covers: &["(140)", "(141)", "(142)", "(143)"],
        statement: "AMP, with τ as a factor in (140) to (142), follows full belief propagation more \
                    and more closely as n grows, in the parallel and in the sequential schedule. So \
                    does the form with τ averaged over the features.",
        verdict: Verdict::Corrected(
            "As transcribed, (140) to (142) divide by τ. Since τ is near 1 at η = 0, that algorithm \
             has the same threshold, but it does not approach belief propagation.",
        ),
        evidence: Evidence::Statistical,
        method: "Both run from the same start on the same instances. The root mean square difference \
                 of ηᵢ, η_{i→j}, m and τ after four steps is fitted to a power of n.",
        items: items![reference::contextual::Amp, reference::contextual::BpState],
        check: Some(amp_tracks_bp),
    },
    Claim {
        id: "contextual.amp.positive_variance",
        paper: Paper::Contextual,
        covers: &["(143)", "(147)"],
        statement: "τ_q is a variance as long as (μ/γ) Σ_j B_qj² sech² η_j < 1 + μ. With the sum \
                    averaged over the features, τ = 1/(1 + μq) is positive for every μ.",
        verdict: Verdict::Conditional(
            "Near η = 0 the bracket of (143) and (147) is 1 plus noise of size μ √(2/n), so it is \
             positive only if μ is small beside √n.",
        ),
        evidence: Evidence::Property,
        method: "τ is computed at η = 0 on instances with n = 400 and p = 500, for μ = 1 and μ = 8.",
        items: items![reference::contextual::Variance],
        check: Some(tau_can_be_negative),
    },
    Claim {
        id: "contextual.amp.linearised",
        paper: Paper::Contextual,
        covers: &["(144)", "(145)", "(146)", "(147)"],
        statement: "(144) to (147), with τ as a factor, are the derivative of AMP at η = m = 0, \
                    except that λ√d/n stands for tanh ρₙ = λ√d/(n − d).",
        verdict: Verdict::Corrected("As transcribed, (144) to (146) divide by τ."),
        evidence: Evidence::Property,
        method: "A step of AMP from a state scaled by 1e-10 is scaled back, and compared with a \
                 linearised step, in both schedules.",
        items: items![reference::contextual::Amp],
        check: Some(linearised_is_the_derivative),
    },
    Claim {
        id: "contextual.amp.row_sums",
        paper: Paper::Contextual,
        covers: &[],
        statement: "Σ_j B_qj² has mean γ + μ/p and Σ_q B_qj² has mean 1 + μ/n, so τ is near 1 at η = 0.",
        verdict: Verdict::Misprint("As transcribed after (147), the first sum is near 1/γ."),
        evidence: Evidence::Statistical,
        method: "Both sums are averaged over sampled instances with γ = 4.",
        items: items![sample::contextual],
        check: Some(rows_have_length_gamma),
    },
];

/// A parallel step with every factor τ turned into a divisor.
fn transcribed_step(amp: Amp, instance: &Instance, state: &AmpState) -> AmpState {
    let tau = state.features.tau.iter().map(|tau| tau.recip()).collect();
    let features = FeatureMessages { tau, m: state.features.m.clone() };
    let mut next = amp.step(instance, &AmpState { features, ..state.clone() });
    next.features.m.iter_mut().zip(&next.features.tau).for_each(|(m, tau)| *m /= tau * tau);
    next
}

/// ηᵢ, η_{i→j} and m, one after another.
fn means(state: &AmpState) -> impl Iterator<Item = f64> {
    let edges = state.labels.to_neighbours.iter().flatten();
    state.labels.eta.iter().chain(edges).chain(&state.features.m).copied()
}

fn amp_tracks_bp(report: &mut Report) -> Result<()> {
    const STEPS: usize = 4;
    let (sizes, count) = report.effort(([32, 96, 288], 16), ([100, 300, 900], 24));
    let trends = Trends::measure(sizes, count, |n, seed| {
        let (instance, start) = &started(n, seed)?;
        let bp = |schedule| {
            (0..STEPS)
                .fold(BpState::new(instance, start), |state, _| state.step(instance, schedule))
        };
        let distance = |bp: &BpState, step: &dyn Fn(&AmpState) -> AmpState| {
            let amp = (0..STEPS).fold(AmpState::new(instance, start), |state, _| step(&state));
            let sent = instance.neighbours.iter().zip(&bp.labels.to_nodes);
            let edges = sent.flat_map(|(neighbours, sent)| neighbours.iter().map(|&j| &sent[j]));
            let full =
                bp.labels.eta.iter().chain(edges).chain(&bp.features.m).chain(&bp.features.tau);
            let reduced = means(&amp).chain(amp.features.tau.iter().copied());
            root_mean_square(full.zip(reduced).map(|(full, reduced)| full - reduced))
        };
        let (parallel, sequential) = (bp(Schedule::Parallel), bp(Schedule::Sequential));
        let amp = Amp::default();
        let ordered = Amp { schedule: Schedule::Sequential, ..amp };
        let averaged = Amp { variance: Variance::Averaged, ..ordered };
        Ok(vec![
            distance(&parallel, &|state| amp.step(instance, state)),
            distance(&sequential, &|state| ordered.step(instance, state)),
            distance(&sequential, &|state| averaged.step(instance, state)),
            distance(&parallel, &|state| transcribed_step(amp, instance, state)),
        ])
    })?;
    trends.decay(0).require(report, "the distance in the parallel schedule", 1.0);
    trends.decay(1).require(report, "the distance in the sequential schedule", 1.0);
    trends.decay(2).require(report, "the distance with τ averaged", 0.5);
    let (right, wrong) = (trends.decay(0), trends.decay(3));
    let stays =
        wrong.exponent + wrong.margin < 0.5 && wrong.typical[2].1 > 10.0 * right.typical[2].1;
    report.witness(format_args!("the distance as transcribed: {wrong}"), stays);
    Ok(())
}

fn tau_can_be_negative(report: &mut Report) -> Result<()> {
    let least = |mu: f64, seed: u64, amp: Amp| -> Result<f64> {
        let instance = draw(&ContextualGraph::new(400, 500, 5.0, 0.5, mu)?, seed)?.1;
        let tau = amp.features(&instance, &[0.0; 400], &[0.0; 500]).tau;
        Ok(tau.into_iter().fold(f64::INFINITY, f64::min))
    };
    for (seed, linearised) in [(1, false), (2, true)] {
        let amp = Amp { linearised, ..Amp::default() };
        let averaged = least(8.0, seed, Amp { variance: Variance::Averaged, ..amp })?;
        let (label, negative) =
            (if linearised { "(147)" } else { "(143)" }, least(8.0, seed, amp)?);
        report.below(format_args!("{label} at μ = 1: the least τ"), &0.0, &least(1.0, seed, amp)?);
        report.close("averaged, at μ = 8", averaged, 1.0, 1e-12);
        report.witness(format_args!("{label} at μ = 8: a τ is {negative:.3}"), negative < 0.0);
    }
    Ok(())
}

fn linearised_is_the_derivative(report: &mut Report) -> Result<()> {
    const SMALL: f64 = 1e-10;
    let (instance, start) = &started(60, 3)?;
    let (n, d, lambda) = (60.0, instance.model.degree(), instance.model.lambda());
    for schedule in [Schedule::Parallel, Schedule::Sequential] {
        let amp = Amp { schedule, ..Amp::default() };
        let linear = Amp { linearised: true, ..amp };
        let state = (0..2).fold(AmpState::new(instance, start), |x, _| linear.step(instance, &x));
        let mut small = state.clone();
        let AmpState { labels, features, earlier_eta, earlier_m } = &mut small;
        let lists = [&mut labels.eta, &mut features.m, earlier_eta, earlier_m];
        lists.into_iter().chain(&mut labels.to_neighbours).flatten().for_each(|x| *x *= SMALL);

        let mut derivative = amp.step(instance, &small);
        let slopes = lambda * d.sqrt() * (1.0 / (n - d) - 1.0 / n);
        let shift = slopes * small.labels.eta.iter().sum::<f64>();
        let labels = &mut derivative.labels;
        labels
            .to_neighbours
            .iter_mut()
            .chain([&mut labels.eta])
            .flatten()
            .for_each(|x| *x += shift);
        let errors = |other: &AmpState| -> Vec<f64> {
            means(&derivative).zip(means(other)).map(|(x, y)| x / SMALL - y).collect()
        };
        let next = linear.step(instance, &state);
        report.worst(format_args!("{schedule:?}: (144) to (146)"), errors(&next), 1e-9);
        let taus = derivative.features.tau.iter().zip(&next.features.tau).map(|(x, y)| x - y);
        report.worst(format_args!("{schedule:?}: (147)"), taus, 1e-9);
        if schedule == Schedule::Parallel {
            let error = root_mean_square(errors(&transcribed_step(linear, instance, &state)));
            report.witness(
                format_args!("as transcribed, the step is off by {error:.3}"),
                error > 1e-3,
            );
        }
    }
    Ok(())
}

fn rows_have_length_gamma(report: &mut Report) -> Result<()> {
    let model = ContextualGraph::new(40, 10, 5.0, 0.0, 4.0)?;
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    for seed in 0..report.effort(2000, 20_000) {
        let b = draw(&model, seed)?.1.b;
        rows.push(sum(40, |j| b[0][j].powi(2)));
        columns.push(sum(10, |q| b[q][0].powi(2)));
    }
    report.mean("Σ_j B_qj²", &rows, 4.4, 0.0);
    report.mean("Σ_q B_qj²", &columns, 1.1, 0.0);
    let least = rows.into_iter().fold(f64::INFINITY, f64::min);
    report.witness(format_args!("the least Σ_j B_qj² is {least:.2}, and 1/γ is 0.25"), least > 1.0);
    Ok(())
}
