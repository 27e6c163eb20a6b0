//! Rows for the labels, the edge probabilities and channel universality.

use super::{Call, Function, Input, Outputs};
use crate::Result;
use crate::model::{self, Prior};
use crate::number::Real;
use crate::theory::block::{self, SignalRange};

const MODEL: &[Input] = &[Input::NODES, Input::DEGREE, Input::WEIGHTS, Input::R];

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "block.whiten",
        summary: "The whitened labels, one a row: they have mean zero and identity covariance.",
        source: "Remark 1, (4)",
        inputs: &[Input::WEIGHTS],
        outputs: &["value"],
        evaluator: evaluator!(whiten),
    },
    Function {
        name: "block.edge_probabilities",
        summary: "The matrix Q of edge probabilities of the degree-balanced model (n, d, p, R).",
        source: "(6)",
        inputs: MODEL,
        outputs: &["value"],
        evaluator: evaluator!(edge_probabilities),
    },
    Function {
        name: "block.universality_bound",
        summary: "Bounds I(W;G) - I(W;Z) between -(value + diagonal) and value; vacuous is 1 if \
                  value exceeds ceiling, an elementary bound on I(W;G).",
        source: "Theorem 6, Lemmas 13 to 15, (43)",
        inputs: MODEL,
        outputs: &[
            "value",
            "diagonal",
            "remainder",
            "curvature",
            "lindeberg",
            "fisher",
            "ceiling",
            "vacuous",
        ],
        evaluator: evaluator!(universality_bound),
    },
];

fn whiten<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    Ok(vec![("value", call.prior()?.whitened().into())])
}

fn edge_probabilities<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let prior = call.prior()?;
    let r = call.matrix("r", prior.groups() - 1)?;
    let q = model::edge_probabilities(&call.real("n"), &call.real("degree"), &prior, &r)?;
    Ok(vec![("value", q.into())])
}

fn universality_bound<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    // Two equal weights halve N, so they must be seen to be equal whatever their rounding.
    let prior = match call.given("weights") {
        [first, second] if first == second => {
            Prior::new(&[call.like.lift(1.0), call.like.lift(1.0)])?
        }
        _ => call.prior()?,
    };
    let (n, r) = (call.real("n"), call.matrix("r", prior.groups() - 1)?);
    let range = SignalRange::of_labels(&n, &prior, &r)?;
    let bound = block::universality_bound(&n, &call.real("degree"), &range)?;
    let ceiling = block::graph_information_ceiling(&n, &prior, &r)?;
    let vacuous = (bound.total() - &ceiling).if_positive(|| n.lift(1.0), || n.lift(0.0));
    Ok(vec![
        ("value", bound.total().into()),
        ("diagonal", bound.diagonal.into()),
        ("remainder", bound.remainder.into()),
        ("curvature", bound.curvature.into()),
        ("lindeberg", bound.lindeberg.into()),
        ("fisher", bound.fisher.into()),
        ("ceiling", ceiling.into()),
        ("vacuous", vacuous.into()),
    ])
}
