//! The thresholds of R = λI, and the order of the transition.

use super::channel::enclosed_prior;
use crate::Result;
use crate::claims::{Claim, Evidence, Paper, Report, Verdict, exact, interval};
use crate::model::Prior;
use crate::number::{Field, Interval, Rational, Real, enclose_root};
use crate::theory::block::{Series, critical_asymmetry, scalar_channel, thresholds};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "block.thresholds",
        paper: Paper::Block,
        covers: &[],
        statement: "For R = λI and Δ = sI, a fixed point besides zero appears at the spinodal and \
                    becomes the global minimum at the information threshold. Both are below 1 for two \
                    groups with p = 0.1 and for five equal groups, and equal 1 for three and four.",
        verdict: Verdict::Holds,
        evidence: Evidence::Enclosed,
        method: "The library takes suprema of ratios. Here λ is moved a little to each side of each \
                 threshold, and the fixed-point equation and the potential are evaluated directly: at \
                 the tangent point above the threshold, and there and on a grid below it.",
        items: items![theory::block::thresholds],
        check: Some(thresholds_part_the_phases),
    },
    Claim {
        id: "block.critical_asymmetry",
        paper: Paper::Block,
        covers: &[],
        statement: "1 − m(s) = s + c s² + O(s³), with c = 1/(2p(1 − p)) − 3 for two groups and \
                    c = (k − 4)/2 for equal groups. For two groups the transition is discontinuous \
                    exactly when p < 1/2 − 1/√12.",
        verdict: Verdict::Holds,
        evidence: Evidence::Enclosed,
        method: "The series comes from the generator of the posterior, in rationals, and is compared \
                 with the closed forms of c and with quadrature. The root of c is enclosed, and the \
                 thresholds are enclosed on each side of it. That the sign of c decides the order is \
                 proved beside the code.",
        items: items![theory::block::critical_asymmetry],
        check: Some(the_second_coefficient_decides),
    },
];

fn thresholds_part_the_phases(report: &mut Report) -> Result<()> {
    for weights in [&["1", "9"][..], &["1"; 5]] {
        let prior = enclosed_prior(weights, 10)?;
        let (found, l) = (thresholds(&prior)?, (weights.len() - 1) as f64);
        let at = |s: &Interval| scalar_channel(&prior, s);
        // Each is negative exactly where its phase shows: s below λ² q(s), and F(sI) below F(0).
        let drift = |s: &Interval, lambda: &Interval| -> Result<_> {
            Ok((at(s)?.mmse - 1.0) * lambda.square() + s)
        };
        let excess = |s: &Interval, lambda: &Interval| -> Result<_> {
            Ok(at(s)?.information + ((s.clone() / lambda).square() - s.clone() * 2.0) * l / 4.0)
        };
        let tangent = |s: &Interval| at(s).map(|c| c.slope * s - c.mmse + 1.0);
        let tie = |s: &Interval| at(s).map(|c| (c.mmse + 1.0) * s - c.information * 4.0 / l);
        let (low, high) = (interval("0.01", 6), interval("1", 6));
        type Condition<'a> = &'a dyn Fn(&Interval, &Interval) -> Result<Interval>;
        let phases: [(_, _, Condition, _); 2] = [
            ("spinodal", &found.spinodal, &drift, enclose_root(tangent, &low, &high)?),
            ("information", &found.information, &excess, enclose_root(tie, &low, &high)?),
        ];
        for (name, lambda, sign, s) in phases {
            let (name, s) =
                (format!("weights {}, {name} threshold", weights.join(",")), s.midpoint());
            report.require(format_args!("{name}: {lambda} has 8 digits"), lambda.has_digits(8));
            let shown = sign(&s, &(lambda.clone() + 1e-7))?.is_negative();
            report
                .require(format_args!("{name}: 1e-7 above it, the phase shows at s = {s}"), shown);
            let grid = (1..=8)
                .map(|step| sign(&(s.clone() * f64::from(step) / 4.0), &(lambda.clone() - 1e-7)));
            let values = grid.collect::<Result<Vec<_>>>()?;
            report.all(
                format_args!("{name}: 1e-7 below it, it does not"),
                values.iter().map(Field::is_positive),
            );
        }
        report.below("spinodal and information threshold", &found.spinodal, &found.information);
        report.below("information and stability threshold", &found.information, &found.stability);
    }
    for groups in [3, 4] {
        let spinodal = thresholds(&enclosed_prior(&vec!["1"; groups], 6)?)?.spinodal;
        let text = format_args!("{groups} equal groups: the spinodal {spinodal} is exactly 1");
        report.require(text, (spinodal.clone() - 1.0).is_zero());
    }
    Ok(())
}

fn the_second_coefficient_decides(report: &mut Report) -> Result<()> {
    let starts = |weights: &[Rational], second: Rational| {
        let series = Prior::new(weights).map(|prior| Series::new(&prior));
        series.is_ok_and(|series| series.coefficients[..2] == [exact("1"), second])
    };
    // Times (p (1 − p))³, each side is a polynomial of degree at most 6.
    let two = (1..=7).map(|tenths| Rational::new(tenths, 10)).map(|p| {
        let q = -p.clone() + 1.0;
        starts(&[p.clone(), q.clone()], (p * q * 2.0).recip() - 3.0)
    });
    report.all("the coefficient for two groups", two);
    let equal = (2..=12).map(|k| starts(&vec![exact("1"); k], Rational::new(k as i64 - 4, 2)));
    report.all("the coefficient for 2 to 12 equal groups", equal);

    for weights in [&["1", "4"][..], &["1"; 4]] {
        let (prior, s) = (enclosed_prior(weights, 20)?, interval("1e-4", 20));
        let series = Series::new(&prior);
        let sum = series.sum(&s, |_| 1.0).widen(&(s.powu(10) * &series.remainder));
        let integral = -scalar_channel(&prior, &s)?.mmse + 1.0;
        report.agree(
            format_args!("weights {}: 1 − m(1e-4)", weights.join(",")),
            &sum,
            &integral,
            20,
        );
    }

    let falling = |p: &Interval| {
        Ok(-Series::new(&Prior::new(&[p.clone(), -p.clone() + 1.0])?).coefficients[1].clone())
    };
    let root = enclose_root(falling, &interval("0.1", 40), &interval("0.4", 40))?;
    report.agree("the root of c", &root, &critical_asymmetry(&root), 30);
    let below = thresholds(&enclosed_prior(&["0.2113", "0.7887"], 30)?)?;
    report.below(
        "p = 0.2113: information and stability threshold",
        &below.information,
        &below.stability,
    );
    let above = thresholds(&enclosed_prior(&["0.2114", "0.7886"], 25)?)?.spinodal;
    report.require(
        format_args!("p = 0.2114: the spinodal {above} is exactly 1"),
        (above.clone() - 1.0).is_zero(),
    );
    Ok(())
}
