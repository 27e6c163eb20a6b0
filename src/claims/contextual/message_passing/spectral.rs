//! The test of Lemma 12 as an algorithm.

use nalgebra::{DMatrix, DVector};

use crate::Result;
use crate::claims::contextual::trend::{Trends, root_mean_square};
use crate::claims::statistics::at_least;
use crate::claims::{Claim, Evidence, Paper, Report, Verdict};
use crate::kernel::amp::Spectral;
use crate::model::{Contextual, GaussianModel, spin};
use crate::sample;
use crate::theory::contextual::Problem;

pub(in crate::claims::contextual) const CLAIMS: &[Claim] = &[
    Claim {
        id: "contextual.spectral.duality",
        paper: Paper::Contextual,
        covers: &[],
        statement: "The maximum of ⟨x, Ax⟩ + w ⟨y, Bx⟩ over unit x and y is the minimum over s > 0 of \
                    λ_max(A + (ws/2) BᵀB) + w/(2s).",
        verdict: Verdict::Holds,
        evidence: Evidence::Property,
        method: "The objective is recomputed with dense matrices at the x and y that are returned, \
                 and the dual with a dense eigensolver at s = 1/|Bx|. The first cannot exceed T nor \
                 the second fall below it, so their agreement settles both.",
        items: items![kernel::amp::Spectral],
        check: Some(the_gap_closes),
    },
    Claim {
        id: "contextual.spectral.simulation",
        paper: Paper::Contextual,
        covers: &["Lemma 12", "Theorem 15", "Corollary 14"],
        statement: "In the Gaussian model, T and the squared overlaps of its maximiser tend to the \
                    values of Theorem 15, and with no signal T tends to the value of Corollary 14.",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "T is computed on sampled instances at λ = 1, μ = 2, γ = 2, and with no signal. The \
                 distance from the limits must fall as a power of n. At the largest n the means must \
                 meet them, allowing a bias of 10/n for an outlier and 3 n^(−2/3) at a spectral edge.",
        items: items![kernel::amp::Spectral, sample::gaussian, theory::contextual::Problem],
        check: Some(simulations_meet_the_limits),
    },
];

fn the_gap_closes(report: &mut Report) -> Result<()> {
    let (mut primal, mut dual, mut converged) = (Vec::new(), Vec::new(), Vec::new());
    let cases = [(1.0, 2.0, 2.0), (0.0, 0.0, 0.3), (-1.0, 9.0, 40.0), (2.0, 1.0, 1e-3)];
    for (seed, (n, p)) in (0..).zip([(2, 1), (3, 7), (5, 2), (60, 25), (40, 90)]) {
        for (lambda, mu, w) in cases {
            let sample = sample::gaussian(&GaussianModel::new(n, p, lambda, mu)?, seed)?;
            let spectral = Spectral { tolerance: 1e-11, ..Spectral::default() };
            let found = spectral.maximise(&sample.pairs, &sample.features, w)?;
            let a = DMatrix::from_fn(n, n, |i, j| sample.pairs.get(i, j));
            let b = DMatrix::from_fn(p, n, |q, i| sample.features.get(i, q));
            let [x, y] = [found.x, found.y].map(|z| DVector::from_vec(z).normalize());
            let s = (&b * &x).norm().recip();
            let top = (&a + b.transpose() * &b * (w * s / 2.0)).symmetric_eigenvalues().max();
            primal.push(x.dot(&(&a * &x)) + w * y.dot(&(&b * &x)) - found.value);
            dual.push(top + w / (2.0 * s) - found.value);
            converged.push(found.converged);
        }
    }
    report.all("the gap meets its tolerance", converged);
    report.worst("the objective", primal, 1e-11);
    report.worst("the dual", dual, 1e-7);
    Ok(())
}

fn simulations_meet_the_limits(report: &mut Report) -> Result<()> {
    let limit = Problem::of_test(Contextual::new(1.0, 2.0, 2.0)?)?.optimum()?;
    let limits = [limit.value, limit.overlap_x_sq, limit.overlap_y_sq, limit.null_value];
    let (sizes, count) = report.effort(([32, 128, 512], 32), ([100, 400, 1600], 48));
    let trends = Trends::measure(sizes, count, |n, seed| {
        let run = |lambda, mu| -> Result<[f64; 3]> {
            let sample = sample::gaussian(&GaussianModel::new(n, n / 2, lambda, mu)?, seed)?;
            let spectral = Spectral { tolerance: 1e-4, ..Spectral::default() };
            let found = spectral.maximise(&sample.pairs, &sample.features, 2.0)?;
            let xv: f64 = found.x.iter().zip(&sample.labels).map(|(x, &a)| x * spin(a)).sum();
            let yu: f64 = found.y.iter().zip(&sample.direction).map(|(y, u)| y * u).sum();
            Ok([if found.converged { found.value } else { f64::NAN }, xv * xv / n as f64, yu * yu])
        };
        let values = run(1.0, 2.0)?.into_iter().chain([run(0.0, 0.0)?[0]]);
        let mut row: Vec<f64> = values.collect();
        row.push(root_mean_square(row.iter().zip(limits).map(|(x, limit)| x - limit)));
        Ok(row)
    })?;
    trends.decay(limits.len()).require(report, "the distance from the four limits", 0.5);
    let n = sizes[2];
    let (outlier, edge) = (10.0 / n as f64, 3.0 * (n as f64).powf(-2.0 / 3.0));
    let rows = [("T", outlier), ("⟨x, v⟩²/n", outlier), ("⟨y, u⟩²", outlier), ("the null T", edge)];
    for (place, (name, bias)) in rows.into_iter().enumerate() {
        report.mean(format_args!("{name} at n = {n}"), &trends.at(n, place), limits[place], bias);
    }
    let least = at_least(&trends.at(n, 0));
    report.below("the null limit, and a lower bound on the mean of T", &limit.null_value, &least);
    Ok(())
}
