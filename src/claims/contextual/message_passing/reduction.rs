//! The expansions that lead from belief propagation to AMP: (110) to (114) and (121) to (139).
//!
//! Each is evaluated on the messages of full BP, and its error is fitted to a power of n.

use super::{Times, moments};
use crate::Result;
use crate::claims::contextual::trend::{Trends, root_mean_square};
use crate::claims::{Claim, Evidence, Paper, Report, Verdict};
use crate::reference::contextual::{BpState, f, sum};
use crate::theory::contextual::label_factor;

pub(in crate::claims::contextual) const CLAIMS: &[Claim] = &[
    Claim {
        id: "contextual.bp.features",
        paper: Paper::Contextual,
        covers: &["(97)", "(99)", "(110)", "(111)", "(112)", "(113)", "(114)"],
        statement: "As n grows, the message (97) of a feature becomes the normal law (99), with the \
                    variance (112) and the mean (113), or equally (114).",
        verdict: Verdict::Holds,
        evidence: Evidence::Statistical,
        method: "On messages of full BP, the logarithm of (97) is compared with its quadratic \
                 expansion, the unnumbered line after (110), and its mean and variance by \
                 quadrature with (112) to (114). Each error is fitted to a power of n.",
        items: items![reference::contextual::BpFeatures],
        check: Some(|report| expand(report, NORMAL).map(drop)),
    },
    Claim {
        id: "contextual.amp.variance",
        paper: Paper::Contextual,
        covers: &[
            "(121)", "(122)", "(123)", "(124)", "(125)", "(126)", "(127)", "(128)", "(129)",
            "(130)", "(131)", "(132)",
        ],
        statement: "Messages between labels and features differ from the marginals by O(1/√n). To \
                    that order δη_{i→q} = −√(μ/γ) B_qi m_q, δτ = 0, and τ is (131).",
        verdict: Verdict::Misprint(
            "As transcribed, the cubic term of (130) has a plus sign. It is dropped in (131).",
        ),
        evidence: Evidence::Statistical,
        method: "Both sides of each equation are evaluated on messages of full BP, and the error is \
                 fitted to a power of n. The sign in (130) is settled on a single term.",
        items: items![reference::contextual::BpState],
        check: Some(variances_lose_their_recipient),
    },
    Claim {
        id: "contextual.amp.onsager",
        paper: Paper::Contextual,
        covers: &["(133)", "(134)", "(135)", "(136)", "(137)", "(138)", "(139)"],
        statement: "To order 1/√n, δm_{q→i} = −τ_q √(μ/γ) B_qi tanh ηᵢ, which gives m and η their \
                    Onsager terms. τ multiplies throughout, as in (113).",
        verdict: Verdict::Corrected("As transcribed, (133) to (139) divide by τ."),
        evidence: Evidence::Statistical,
        method: "Both sides of each equation are evaluated on messages of full BP, and the error is \
                 fitted to a power of n. With τ as a divisor, it decays no faster than the terms kept.",
        items: items![reference::contextual::BpState],
        check: Some(means_gain_onsager_terms),
    },
];

/// A name, the power of 1/n that bounds an error, and that error at one node and feature.
type Expansion = (&'static str, f64, fn(&Pair) -> f64);

const NORMAL: &[Expansion] = &[
    ("the remainder after (110)", 0.5, |x| {
        let linear = x.c * x.others(|j, b| b * x.sent(j).tanh());
        let quadratic = x.c * x.c * x.all(|j, b| b * b * sech_sq(x.sent(j))) - 1.0 - x.mu;
        x.density(1.0).ln() - linear - quadratic / 2.0
    }),
    ("the error of (112) and (113)", 0.5, |x| {
        let [_, m, tau] = moments(0.6, |u| x.density(u));
        (m - x.m_sent()).hypot(tau - x.tau_sent())
    }),
    ("the error of (114)", 1.0, |x| {
        x.m_sent() - x.tau(|j| sech_sq(x.sent(j))) * x.c * x.others(|j, b| b * x.sent(j).tanh())
    }),
];

const VARIANCE: &[Expansion] = &[
    ("δη of (121)", 0.5, |x| x.delta(x.i)),
    ("δm of (122)", 0.5, |x| x.m_sent() - x.next().features.m[x.q]),
    ("δτ of (123) and (132)", 1.0, |x| x.tau_sent() - x.next().features.tau[x.q]),
    ("the error of (124) and (125)", 1.0, |x| {
        let own = x.c * x.b[x.i] * x.times.earlier.features.m_to_nodes[x.q][x.i];
        x.sent(x.i) - (x.earlier_field() - own)
    }),
    ("the error of (126)", 1.0, |x| x.eta(x.i) - x.earlier_field()),
    ("the error of (127)", 1.0, |x| x.delta(x.i) + x.c * x.b[x.i] * x.earlier_m()),
    ("the error of (128)", 1.0, |x| x.tau_sent() - x.tau(|j| sech_sq(x.eta(j) + x.delta(j)))),
    ("the error of (129)", 1.0, |x| {
        x.tau_sent() - x.tau(|j| sech_sq(x.eta(j)) * (1.0 - 2.0 * x.eta(j).tanh() * x.delta(j)))
    }),
    ("the error of (130)", 1.0, |x| {
        let cubic = x.all(|j, b| cubic_term(x.c * b, x.eta(j), x.earlier_m()));
        x.tau_sent() - (x.tau(|j| sech_sq(x.eta(j))).recip() + cubic).recip()
    }),
    ("the error of (131)", 0.5, |x| x.next().features.tau[x.q] - x.tau(|j| sech_sq(x.eta(j)))),
];

const ONSAGER: &[Expansion] = &[
    ("the error of (133)", 1.0, |x| {
        x.m_sent() - x.gain() * x.others(|j, b| b * (x.eta(j) + x.delta(j)).tanh())
    }),
    ("the error of (134)", 1.0, |x| {
        let linear = |j| x.eta(j).tanh() + sech_sq(x.eta(j)) * x.delta(j);
        x.m_sent() - x.gain() * x.others(|j, b| b * linear(j))
    }),
    ("the error of (135)", 1.0, |x| x.m_sent() - x.gain() * x.others(|j, b| x.reacted(j, b))),
    ("the error of (136)", 1.0, |x| {
        x.m_sent() - x.gain() * (x.all(|j, b| x.reacted(j, b)) - x.reacted(x.i, x.b[x.i]))
    }),
    ("the error of (137)", 1.0, |x| {
        x.next().features.m[x.q] - x.gain() * x.all(|j, b| x.reacted(j, b))
    }),
    ("the error of (138)", 1.0, |x| {
        x.m_sent() - x.next().features.m[x.q] + x.gain() * x.b[x.i] * x.eta(x.i).tanh()
    }),
    ("the error of (139)", 1.0, |x| {
        let (now, before) = (&x.times.now, x.times.earlier.labels.eta[x.i].tanh());
        let m = |r: usize, b: f64| now.features.m[r] - x.c * now.features.tau[r] * b * before;
        let field = sum(now.features.m.len(), |r| x.entry(r) * m(r, x.entry(r)));
        x.next().labels.eta[x.i] - x.c * field - x.graph_field(now)
    }),
];

/// The error of (137) with τ as a divisor, which every fit measures after its own expansions.
fn transcribed(x: &Pair) -> f64 {
    x.next().features.m[x.q] - x.c * x.c / x.gain() * x.all(|j, b| x.reacted(j, b))
}

fn expand(report: &mut Report, expansions: &[Expansion]) -> Result<Trends> {
    const PAIRS: usize = 24;
    let (sizes, count) = report.effort(([32, 96, 288], 32), ([80, 240, 720], 48));
    let trends = Trends::measure(sizes, count, |n, seed| {
        let times = Times::new(n, seed)?;
        let pairs: Vec<Pair> = (0..PAIRS).map(|k| Pair::new(&times, k, k % (n / 2))).collect();
        let errors = expansions.iter().map(|row| row.2).chain([transcribed as fn(&Pair) -> f64]);
        Ok(errors.map(|error| root_mean_square(pairs.iter().map(error))).collect())
    })?;
    for (place, (name, order, _)) in expansions.iter().enumerate() {
        trends.decay(place).require(report, name, *order);
    }
    Ok(trends)
}

fn variances_lose_their_recipient(report: &mut Report) -> Result<()> {
    expand(report, VARIANCE)?;
    let (cb, eta, m) = (1e-3, 0.5, 1.0);
    let change = -cb * cb * (sech_sq(eta - cb * m) - sech_sq(eta));
    let term = cubic_term(cb, eta, m);
    report.close("one cubic term of (130), over the exact change", term / change, 1.0, 1e-3);
    report.refute("that term", &-term, &change);
    Ok(())
}

fn means_gain_onsager_terms(report: &mut Report) -> Result<()> {
    let decay = expand(report, ONSAGER)?.decay(ONSAGER.len());
    let stays = decay.exponent + decay.margin < 0.5;
    report.witness(format_args!("the error of (137) as transcribed: {decay}"), stays);
    Ok(())
}

fn sech_sq(eta: f64) -> f64 {
    1.0 - eta.tanh().powi(2)
}

/// One term of the last sum in (130), with its correct sign, where `cb` is √(μ/γ) B_qj.
fn cubic_term(cb: f64, eta: f64, m: f64) -> f64 {
    -2.0 * cb.powi(3) * sech_sq(eta) * eta.tanh() * m
}

/// A node i and a feature q. Unless a name says otherwise, η is at time t, and m and τ at t + 1.
struct Pair<'a> {
    times: &'a Times,
    i: usize,
    q: usize,
    /// Row q of B.
    b: &'a [f64],
    c: f64,
    mu: f64,
}

impl<'a> Pair<'a> {
    fn new(times: &'a Times, i: usize, q: usize) -> Self {
        let instance = &times.instance;
        Self { times, i, q, b: &instance.b[q], c: instance.c, mu: instance.model.mu() }
    }

    fn next(&self) -> &BpState {
        &self.times.next
    }

    /// B_ri.
    fn entry(&self, r: usize) -> f64 {
        self.times.instance.b[r][self.i]
    }

    fn eta(&self, j: usize) -> f64 {
        self.times.now.labels.eta[j]
    }

    /// η_{j→q}.
    fn sent(&self, j: usize) -> f64 {
        self.times.now.labels.to_features[j][self.q]
    }

    /// δη_{j→q}.
    fn delta(&self, j: usize) -> f64 {
        self.sent(j) - self.eta(j)
    }

    /// m_{q→i}.
    fn m_sent(&self) -> f64 {
        self.next().features.m_to_nodes[self.q][self.i]
    }

    /// τ_{q→i}.
    fn tau_sent(&self) -> f64 {
        self.next().features.tau_to_nodes[self.q][self.i]
    }

    /// m_q at time t − 1.
    fn earlier_m(&self) -> f64 {
        self.times.earlier.features.m[self.q]
    }

    /// Σ_j `term(j, B_qj)`.
    fn all(&self, term: impl Fn(usize, f64) -> f64) -> f64 {
        sum(self.b.len(), |j| term(j, self.b[j]))
    }

    /// The same without j = i.
    fn others(&self, term: impl Fn(usize, f64) -> f64) -> f64 {
        self.all(|j, b| if j == self.i { 0.0 } else { term(j, b) })
    }

    /// 1/(1 + μ − c² Σ_j B_qj² `variance(j)`).
    fn tau(&self, variance: impl Fn(usize) -> f64) -> f64 {
        (1.0 + self.mu - self.c * self.c * self.all(|j, b| b * b * variance(j))).recip()
    }

    /// c τ_q, with τ from (131).
    fn gain(&self) -> f64 {
        self.c * self.tau(|j| sech_sq(self.eta(j)))
    }

    /// The term of node j in (135).
    fn reacted(&self, j: usize, b: f64) -> f64 {
        b * self.eta(j).tanh() - self.c * b * b * sech_sq(self.eta(j)) * self.earlier_m()
    }

    /// (97) as a function of √p u_q, scaled to 1 at 0.
    fn density(&self, u: f64) -> f64 {
        let others = (0..self.b.len()).filter(|&j| j != self.i);
        let factors = others.map(|j| label_factor(&self.sent(j), &(self.c * self.b[j] * u)));
        (-(1.0 + self.mu) * u * u / 2.0).exp() * factors.product::<f64>()
    }

    /// The last two sums of (126).
    fn graph_field(&self, state: &BpState) -> f64 {
        let (instance, labels) = (&self.times.instance, &state.labels);
        let edge = |&k: &usize| f(labels.to_nodes[k][self.i], instance.rho);
        instance.neighbours[self.i].iter().map(edge).sum::<f64>()
            - labels.eta.iter().map(|&eta| f(eta, instance.rho_n)).sum::<f64>()
    }

    /// The right side of (126).
    fn earlier_field(&self) -> f64 {
        let (earlier, p) = (&self.times.earlier, self.times.instance.dimension());
        let features = sum(p, |r| self.entry(r) * earlier.features.m_to_nodes[r][self.i]);
        self.c * features + self.graph_field(earlier)
    }
}
