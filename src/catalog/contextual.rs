//! Rows for the limits of the contextual block model.

use super::{Call, Function, Input, Kind, Outputs, Tensor};
use crate::error::ensure;
use crate::number::{Domain, Field, Real};
use crate::theory::contextual::{self, FeaturePrior, Problem};
use crate::{Error, Result};

const MODEL: &[Input] = &[Input::LAMBDA, Input::MU, Input::GAMMA];

const FINITE_MODEL: &[Input] = &[
    Input::required("n", Kind::Count(1, contextual::MAX_SIZE), "number of nodes"),
    Input::required("p", Kind::Count(1, contextual::MAX_SIZE), "number of features"),
    Input::LAMBDA,
    Input::MU,
    Input::required("prior", Kind::Choice(&["sphere", "gaussian"]), "law of the hidden vector u"),
];

const NON_NEGATIVE: Kind = Kind::Number(Domain::NonNegative);

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "contextual.second_moment",
        summary: "The second moment of the likelihood ratio under the null, exact at finite n and p.",
        source: "(42) to (44)",
        inputs: FINITE_MODEL,
        outputs: &["value"],
        evaluator: evaluator!(second_moment),
    },
    Function {
        name: "contextual.log_second_moment",
        summary: "The logarithm of the second moment, for where that grows exponentially.",
        source: "(42) to (44)",
        inputs: FINITE_MODEL,
        outputs: &["value"],
        evaluator: evaluator!(log_second_moment),
    },
    Function {
        name: "contextual.second_moment_limit",
        summary: "The limit of the spherical prior's second moment, which bounds it at every size.",
        source: "(50)",
        inputs: MODEL,
        outputs: &["value"],
        evaluator: evaluator!(second_moment_limit),
    },
    Function {
        name: "contextual.gaussian_prior_rate",
        summary: "The exponential rate at which one overlap adds to the Gaussian prior's second moment.",
        source: "not in the supplement; compare (49)",
        inputs: &[
            Input::required(
                "s",
                Kind::Number(Domain::Any),
                "overlap of two labellings, in [-1, 1]",
            ),
            Input::LAMBDA,
            Input::MU,
            Input::GAMMA,
        ],
        outputs: &["value"],
        evaluator: evaluator!(gaussian_prior_rate),
    },
    Function {
        name: "contextual.optimum",
        summary: "The limit of OPT with and without signal, its minimiser t and its squared overlaps.",
        source: "Corollary 14, Theorem 15, (58), (60)",
        inputs: &[
            Input::LAMBDA,
            Input::MU,
            Input::GAMMA,
            Input::required(
                "b",
                NON_NEGATIVE,
                "weight of the features; b* sqrt(gamma) in Lemma 12",
            ),
            Input::required("rho", NON_NEGATIVE, "n times the noise variance of A").or("1"),
            Input::required("tau", NON_NEGATIVE, "p times the noise variance of B").or("1"),
        ],
        outputs: &["value", "null_value", "t", "overlap_x_sq", "overlap_y_sq"],
        evaluator: evaluator!(optimum),
    },
    Function {
        name: "contextual.moment_map",
        summary: "One step of density evolution on its four moments.",
        source: "Definition 1, proof of Lemma 8",
        inputs: &[
            Input::required("z", Kind::List(Domain::Any), "E[V eta], E[U m], E[eta^2], E[m^2]"),
            Input::LAMBDA,
            Input::MU,
            Input::GAMMA,
        ],
        outputs: &["value"],
        evaluator: evaluator!(moment_map),
    },
    Function {
        name: "contextual.jacobian_eigenvalues",
        summary: "The two double eigenvalues of the moment map's Jacobian at zero, the larger first.",
        source: "Lemma 8",
        inputs: MODEL,
        outputs: &["value"],
        evaluator: evaluator!(jacobian_eigenvalues),
    },
    Function {
        name: "contextual.state_evolution",
        summary: "The predicted best overlaps and mutual information, in the limit of large degree.",
        source: "not in the supplement; a cavity prediction",
        inputs: &[Input::LAMBDA, Input::MU, Input::GAMMA, Input::REVEALED],
        outputs: &["q_v", "q_u", "sign_overlap", "mutual_information"],
        evaluator: evaluator!(state_evolution),
    },
];

fn or_infinity<T: Real>(call: &Call<T>, value: Option<T>) -> Tensor<T> {
    value.unwrap_or_else(|| call.like.lift(f64::INFINITY)).into()
}

/// A moment of the likelihood ratio, as a function of n, p, λ, μ and the prior.
type Moment<T> = fn(u64, u64, &T, &T, FeaturePrior) -> Result<Option<T>>;

fn finite_moment<T: Real>(call: &Call<T>, moment: Moment<T>) -> Result<Outputs<T>> {
    let on_sphere = call.word("prior") == "sphere";
    let prior = if on_sphere { FeaturePrior::Sphere } else { FeaturePrior::Gaussian };
    let (lambda, mu) = (call.real("lambda"), call.real("mu"));
    let value = moment(call.count("n"), call.count("p"), &lambda, &mu, prior)?;
    Ok(vec![("value", or_infinity(call, value))])
}

fn second_moment<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    finite_moment(call, contextual::second_moment)
}

fn log_second_moment<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    finite_moment(call, contextual::log_second_moment)
}

fn second_moment_limit<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    Ok(vec![(
        "value",
        or_infinity(call, contextual::second_moment_limit(&call.contextual_with_margin()?)),
    )])
}

fn gaussian_prior_rate<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    // The range of s and the pole at μ|s| = 1 are decided exactly.
    let s = call.exact("s");
    ensure(!(s.abs() - 1.0).is_positive(), "s", "lie in [-1, 1]", s)?;
    let finite = (s.abs() * call.exact("mu") - 1.0).is_negative();
    let rate = contextual::gaussian_prior_rate(&call.contextual()?, &call.real("s"))?;
    Ok(vec![("value", or_infinity(call, rate.filter(|_| finite)))])
}

fn optimum<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let [b, rho, tau] = ["b", "rho", "tau"].map(|name| call.real(name));
    let optimum = Problem::new(call.contextual()?, b, rho, tau)?.optimum()?;
    Ok(vec![
        ("value", optimum.value.into()),
        ("null_value", optimum.null_value.into()),
        ("t", or_infinity(call, optimum.t)),
        ("overlap_x_sq", optimum.overlap_x_sq.into()),
        ("overlap_y_sq", optimum.overlap_y_sq.into()),
    ])
}

fn moment_map<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let z = call.given("z");
    let z: &[_; 4] =
        z.try_into().map_err(|_| Error::out_of_range("z", "have 4 entries", z.len()))?;
    let z = z.each_ref().map(|entry| entry.exact().clone());
    let image = contextual::moment_map(&call.exact_contextual()?, &z);
    Ok(vec![("value", Tensor::vector(image.iter().map(|exact| call.like.lift_exact(exact))))])
}

fn jacobian_eigenvalues<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    Ok(vec![("value", Tensor::vector(contextual::jacobian_eigenvalues(&call.contextual()?)))])
}

fn state_evolution<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let limit =
        contextual::state_evolution(&call.contextual_with_margin()?, &call.real("revealed"))?;
    Ok(vec![
        ("q_v", limit.q_v.into()),
        ("q_u", limit.q_u.into()),
        ("sign_overlap", limit.sign_overlap.into()),
        ("mutual_information", limit.mutual_information.into()),
    ])
}
