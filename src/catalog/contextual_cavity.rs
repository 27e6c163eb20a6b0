//! The row for population dynamics in the contextual model.

use super::{Call, Function, Input, Kind, Outputs};
use crate::Result;
use crate::kernel::cavity::contextual::{Options, predict};
use crate::number::Domain;

pub(super) const FUNCTIONS: &[Function] = &[Function {
    name: "contextual.cavity",
    summary: "The best accuracy on hidden nodes at finite degree, by population dynamics: the \
              cavity prediction, not a theorem.",
    source: "not in the supplement; the cavity method, for the model (91) and (92) as n grows",
    inputs: &[
        Input::required("degree", Kind::Number(Domain::NonNegative), "mean degree d"),
        Input::LAMBDA,
        Input::MU,
        Input::GAMMA,
        Input::REVEALED,
        Input::SEED,
    ],
    outputs: &["accuracy", "standard_error"],
    evaluator: evaluator!(cavity, None),
}];

fn cavity(call: &Call<f64>) -> Result<Outputs<f64>> {
    let (revealed, seed) = (call.real("revealed"), call.count("seed"));
    let options = Options { revealed, seed, population: None };
    let found = predict(&call.contextual_with_margin()?, call.real("degree"), &options)?;
    Ok(vec![("accuracy", found.accuracy.into()), ("standard_error", found.standard_error.into())])
}
