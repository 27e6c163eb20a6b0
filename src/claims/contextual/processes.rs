//! The three Gaussian processes at finite size, against their limits.

use std::f64::consts::PI;

use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};

use super::trend::{Trends, root_mean_square};
use crate::claims::statistics::{at_least, mean_and_error};
use crate::claims::{Claim, Evidence, Paper, Report, Verdict};
use crate::kernel::amp::Spectral;
use crate::model::{Contextual, GaussianModel, spin};
use crate::sample::{self, Stream};
use crate::theory::contextual::{Problem, g, g_slope};
use crate::{Error, Result};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "contextual.process.order",
        paper: Paper::Contextual,
        covers: &["Proposition 13", "(57)", "(65)"],
        statement: "At finite n, OPT lies between the mean maxima of the two comparison processes.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "All three are sampled at n = 8 with b = 3, ρ = 1/2 and τ = 2, and each gap must be \
                 significant. The lower process is taken at the eigenvectors of (77), not maximised.",
        items: items![kernel::amp::Spectral, sample::gaussian],
        check: Some(opt_lies_between),
    },
    Claim {
        id: "contextual.process.null",
        paper: Paper::Contextual,
        covers: &["Corollary 14", "(58)"],
        statement: "With no signal, OPT tends to √(4ρ + b²τ) + b√(τ/γ). At ρ = 0 and b = 1 this is \
                    the top singular value of Z divided by √γ.",
        verdict: Verdict::Misprint(
            "The remark after (58) offers √τ(1 + 1/√γ) for the top singular value of Z, which is √γ \
             times that.",
        ),
        evidence: Evidence::Statistical,
        method: "OPT is computed on sampled noise. Its distance from the limit must fall as a power of \
                 n. At the largest n the mean must meet it, allowing the relative bias n^(−2/3) of a \
                 spectral edge, with the smaller dimension for n.",
        items: items![theory::contextual::Problem, kernel::amp::Spectral],
        check: Some(the_null_value_is_the_limit),
    },
    Claim {
        id: "contextual.process.upper",
        paper: Paper::Contextual,
        covers: &["Lemma 16", "Lemma 17", "(64)", "(65)", "(66)", "(67)"],
        statement: "The maxima of F and F̃ differ by O(1/√n), and both tend to the minimum in (60) \
                    at that rate.",
        verdict: Verdict::Misprint("The proof of Lemma 16 drops b from the term b√μ x₁y₁ of F."),
        evidence: Evidence::Statistical,
        method: "Both maxima depend on g_x and g_y through four numbers, which are sampled for n up to \
                 a million. The bound in the proof of Lemma 16 must hold on every sample, the two \
                 distances must fall as 1/√n, and the mean for F̃ must meet the limit with a bias of 10/n.",
        items: items![theory::contextual::Problem],
        check: Some(the_upper_process_converges),
    },
    Claim {
        id: "contextual.process.spiked_wigner",
        paper: Paper::Contextual,
        covers: &["Theorem 18", "(71)", "(72)"],
        statement: "If W is symmetric with variances (1 + δᵢⱼ)σ²/n, the top eigenvalue of κvvᵀ + W \
                    tends to 2G(κ, σ²), and the squared overlap of its eigenvector to 2G′(κ, σ²).",
        verdict: Verdict::Misprint(
            "Theorem 18 gives the variance as 1 + δᵢⱼσ²/p, with which the top eigenvalue grows as 2√n.",
        ),
        evidence: Evidence::Statistical,
        method: "Matrices are sampled with κ above σ, below it, and below −σ. The distance from the \
                 limits must fall as a power of n. At the largest n the means must meet them, allowing \
                 a bias of 10/n for an outlier or an overlap, and 2σ n^(−2/3) at the edge.",
        items: items![theory::contextual::g, theory::contextual::g_slope],
        check: Some(the_top_eigenpair_converges),
    },
    Claim {
        id: "contextual.process.lower",
        paper: Paper::Contextual,
        covers: &["Theorem 15", "(69)", "(73)", "(74)", "(75)", "(76)", "(77)"],
        statement: "At the top eigenvectors of the two spiked matrices, H and the lower process tend \
                    to the minimum in (60), and the squared overlaps to 2G′. With no spikes the lower \
                    process tends to the null value.",
        verdict: Verdict::Misprint("The text before (69) has G′(b/t*, b²γτ) = b√(γτ), for G."),
        evidence: Evidence::Statistical,
        method: "The matrices of (73) are sampled with ρ = 1/2 and τ = 2. The distance from the limits \
                 must fall as a power of n. At the largest n the means must meet them, allowing a bias \
                 of 10/n, or the relative bias p^(−2/3) where there are no spikes.",
        items: items![theory::contextual::Problem, theory::contextual::Optimum],
        check: Some(the_lower_process_converges),
    },
];

/// ρ and τ.
const NOISE: (f64, f64) = (0.5, 2.0);

/// A problem above its threshold, with γ = 2.
fn problem() -> Result<Problem> {
    Problem::new(Contextual::new(1.2, 6.0, 2.0)?, 0.7, NOISE.0, NOISE.1)
}

/// The maximum of ⟨x, Ax⟩ + weight ⟨y, Bx⟩ on one draw, and the squared overlap of x.
fn maximum(model: &GaussianModel, weight: f64, seed: u64) -> Result<[f64; 2]> {
    let draw = sample::gaussian(model, seed)?;
    let spectral = Spectral { tolerance: 1e-3, ..Spectral::default() };
    let found = spectral.maximise(&draw.pairs, &draw.features, weight)?;
    let overlap: f64 = found.x.iter().zip(&draw.labels).map(|(x, &group)| x * spin(group)).sum();
    Ok([found.value, overlap * overlap / found.x.len() as f64])
}

/// The top eigenvalue of a spiked Wigner matrix, and the squared overlap of its eigenvector.
fn eigenpair(n: usize, kappa: f64, sigma_sq: f64, seed: u64) -> Result<[f64; 2]> {
    maximum(&GaussianModel::new(n, 1, kappa, 0.0)?.with_noise(sigma_sq, 1.0)?, 0.0, seed)
}

/// The lower process at the eigenvectors of (73), then H and the two squared overlaps.
fn lower(problem: &Problem, spikes: (f64, f64), n: usize, seed: u64) -> Result<[f64; 4]> {
    let (model, variances) = (problem.model(), problem.variances());
    let [top_x, x] = eigenpair(n, spikes.0, variances.0, 2 * seed)?;
    let [top_y, y] = eigenpair(n / 2, spikes.1, variances.1, 2 * seed + 1)?;
    let noise = (top_x - spikes.0 * x + (top_y - spikes.1 * y) / model.gamma()) / 2.0;
    let signal = model.lambda() * x + problem.b() * (model.mu() * x * y / model.gamma()).sqrt();
    Ok([signal + noise, (top_x + top_y / model.gamma()) / 2.0, x, y])
}

fn best_spikes(problem: &Problem) -> Result<(f64, f64)> {
    Ok(problem.spikes(&problem.optimum()?.t.unwrap_or(f64::NAN)))
}

/// The maxima of F and of F̃ on one draw, and the bound on their difference.
fn upper(problem: &Problem, n: usize, seed: u64) -> Result<[f64; 3]> {
    let (model, variances) = (problem.model(), problem.variances());
    let mut random = Stream::Simulation.generator(seed, 16);
    // The first coordinate of g and the length of the rest, times the sphere's radius over n.
    let mut parts = |size: usize, variance: f64| -> Result<[f64; 2]> {
        let rest =
            ChiSquared::new((size - 1) as f64).map_err(|why| Error::Invalid(why.to_string()))?;
        let scale = (variance * size as f64).sqrt() / n as f64;
        Ok([random.sample(StandardNormal), random.sample(rest).sqrt()].map(|z: f64| z * scale))
    };
    let ([x_first, x_rest], [y_first, y_rest]) =
        (parts(n, variances.0)?, parts(n / 2, variances.1)?);
    let coupling = problem.b() * (model.mu() / model.gamma()).sqrt();
    // For each angle between x and the first axis, the best y is known.
    let best = |x_first: f64, y_first: f64| {
        let at = |step: u32| {
            let (sine, cosine) = (PI * f64::from(step) / 2000.0).sin_cos();
            let features = (coupling * cosine + y_first).hypot(y_rest);
            (model.lambda() * cosine + x_first) * cosine + x_rest * sine + features
        };
        (0..=2000).map(at).fold(f64::MIN, f64::max)
    };
    Ok([best(x_first, y_first), best(0.0, 0.0), x_first.abs() + y_first.abs()])
}

/// A limit, with the bias that is allowed at the largest size.
type Limit = (String, f64, f64);

/// The sizes of the dense simulations, and the number of draws of each.
fn effort(report: &Report) -> ([usize; 3], u64) {
    report.effort(([20, 80, 320], 32), ([80, 320, 1280], 40))
}

/// Requires the values that `run` measures to approach their limits, and returns them.
fn converge(
    report: &mut Report,
    limits: &[Limit],
    run: impl Fn(usize, u64) -> Result<Vec<f64>>,
) -> Result<Trends> {
    let (sizes, count) = effort(report);
    let trends = Trends::measure(sizes, count, |n, seed| {
        let mut values = run(n, seed)?;
        values.push(root_mean_square(values.iter().zip(limits).map(|(x, limit)| x - limit.1)));
        Ok(values)
    })?;
    trends.decay(limits.len()).require(report, "the distance from the limits", 0.5);
    for (place, (name, limit, bias)) in limits.iter().enumerate() {
        let what = format_args!("{name}, at n = {}", sizes[2]);
        report.mean(what, &trends.at(sizes[2], place), *limit, *bias);
    }
    Ok(trends)
}

fn opt_lies_between(report: &mut Report) -> Result<()> {
    // The lower bound's slack is proportional to b², so a large weight makes it visible.
    let (problem, n) = (Problem::new(*problem()?.model(), 3.0, NOISE.0, NOISE.1)?, 8);
    let (limit, spikes) = (problem.model(), best_spikes(&problem)?);
    let model =
        GaussianModel::new(n, n / 2, *limit.lambda(), *limit.mu())?.with_noise(NOISE.0, NOISE.1)?;
    let (mut above, mut below) = (Vec::new(), Vec::new());
    for seed in 0..report.effort(8000, 40_000) {
        let [opt, _] = maximum(&model, problem.b() / limit.gamma().sqrt(), seed)?;
        above.push(upper(&problem, n, seed)?[0] - opt);
        below.push(opt - lower(&problem, spikes, n, seed + 1_000_000)?[0]);
    }
    for (name, gaps) in
        [("the upper process less OPT", above), ("OPT less the lower process", below)]
    {
        let (mean, error) = mean_and_error(&gaps);
        report.require(format_args!("{name}: {mean:.4} ± {error:.4}"), at_least(&gaps) > 0.0);
    }
    Ok(())
}

fn the_null_value_is_the_limit(report: &mut Report) -> Result<()> {
    let (null, n) = (Contextual::new(0.0, 0.0, 4.0)?, effort(report).0[2]);
    let cases = [(1.5, NOISE), (1.0, (0.0, 1.0))];
    let limit = |(b, (rho, tau))| {
        let value = Problem::new(null, b, rho, tau)?.null_value();
        Ok((
            format!("b = {b}, ρ = {rho}, τ = {tau}"),
            value,
            value * (n as f64 / 4.0).powf(-2.0 / 3.0),
        ))
    };
    let limits = cases.into_iter().map(limit).collect::<Result<Vec<_>>>()?;
    let trends = converge(report, &limits, |n, seed| {
        let opt = |(b, (rho, tau)): (f64, _)| {
            let model = GaussianModel::new(n, n / 4, 0.0, 0.0)?.with_noise(rho, tau)?;
            Ok(maximum(&model, b / null.gamma().sqrt(), seed)?[0])
        };
        cases.into_iter().map(opt).collect()
    })?;
    let singular = mean_and_error(&trends.at(n, 1)).0 * null.gamma().sqrt();
    let text =
        format_args!("γ = 4, τ = 1: the top singular value is {singular:.3}, not {}", limits[1].1);
    report.witness(text, singular > 1.5 * limits[1].1);
    Ok(())
}

fn the_upper_process_converges(report: &mut Report) -> Result<()> {
    let (problem, sizes) = (problem()?, [100, 10_000, 1_000_000]);
    let (limit, mut bounded) = (problem.optimum()?.value, Vec::new());
    let trends = Trends::measure(sizes, report.effort(100, 2000), |n, seed| {
        let [whole, projected, bound] = upper(&problem, n, seed)?;
        bounded.push((whole - projected).abs() <= bound);
        Ok(vec![whole - projected, projected - limit, projected])
    })?;
    report.all("|max F − max F̃| is within the bound in the proof", bounded);
    trends.decay(0).require(report, "max F − max F̃", 0.5);
    trends.decay(1).require(report, "max F̃ less the limit", 0.5);
    report.mean("max F̃ at n = 10⁶", &trends.at(sizes[2], 2), limit, 10.0 / sizes[2] as f64);
    // Dividing μ by b² drops b from the coupling, and from nothing else.
    let (model, b) = (problem.model(), *problem.b());
    let dropped = Contextual::new(*model.lambda(), model.mu() / (b * b), *model.gamma())?;
    let transcribed = upper(&Problem::new(dropped, b, NOISE.0, NOISE.1)?, sizes[2], 0)?[0];
    let text = format_args!("without b, max F at n = 10⁶ is {transcribed:.3}, not {limit:.3}");
    report.witness(text, transcribed > limit + 0.1);
    Ok(())
}

fn the_top_eigenpair_converges(report: &mut Report) -> Result<()> {
    let (n, sigma_sq, spikes) = (effort(report).0[2], 2.25_f64, [3.0, 0.5, -3.0]);
    let (outlier, edge) = (10.0 / n as f64, 2.0 * sigma_sq.sqrt() * (n as f64).powf(-2.0 / 3.0));
    let mut limits = Vec::new();
    for kappa in spikes {
        let (value, overlap) = (2.0 * g(&kappa, &sigma_sq)?, 2.0 * g_slope(&kappa, &sigma_sq)?);
        let bias = if overlap > 0.0 { outlier } else { edge };
        limits.push((format!("κ = {kappa}, σ = 1.5: the eigenvalue"), value, bias));
        limits.push((format!("κ = {kappa}, σ = 1.5: the overlap"), overlap, outlier));
    }
    converge(report, &limits, |n, seed| {
        let pairs = spikes.into_iter().map(|kappa| eigenpair(n, kappa, sigma_sq, seed));
        Ok(pairs.collect::<Result<Vec<_>>>()?.concat())
    })?;
    let [top, _] = eigenpair(n, spikes[0], n as f64, 0)?;
    let text = format_args!(
        "variance 1 off the diagonal, n = {n}: the eigenvalue is {top:.1}, not {}",
        limits[0].1
    );
    report.witness(text, top > 1.9 * (n as f64).sqrt());
    Ok(())
}

fn the_lower_process_converges(report: &mut Report) -> Result<()> {
    let (problem, n) = (problem()?, effort(report).0[2] as f64);
    let null = Problem::new(Contextual::new(0.0, 0.0, 2.0)?, *problem.b(), NOISE.0, NOISE.1)?;
    let (optimum, spikes) = (problem.optimum()?, best_spikes(&problem)?);
    let limits = [
        ("the lower process", optimum.value, 10.0 / n),
        ("H", optimum.value, 10.0 / n),
        ("the squared overlap of x̃", optimum.overlap_x_sq, 10.0 / n),
        ("the squared overlap of ỹ", optimum.overlap_y_sq, 10.0 / n),
        ("(69)", optimum.null_value, optimum.null_value * (n / 2.0).powf(-2.0 / 3.0)),
    ];
    converge(report, &limits.map(|(name, limit, bias)| (name.into(), limit, bias)), |n, seed| {
        let unspiked = lower(&null, (0.0, 0.0), n, seed)?[0];
        Ok(lower(&problem, spikes, n, seed)?.into_iter().chain([unspiked]).collect())
    })?;
    let (spike, variance) = (best_spikes(&null)?.1, null.variances().1);
    report.close("G(b/t*, b²γτ) with no signal", g(&spike, &variance)?, variance.sqrt(), 1e-14);
    report.refute("G′(b/t*, b²γτ) with no signal", &variance.sqrt(), &g_slope(&spike, &variance)?);
    Ok(())
}
