//! The row for population dynamics in the block model.

use super::{Call, Function, Input, Kind, Outputs};
use crate::Result;
use crate::kernel::cavity::block::{Options, Start, predict, sparse_model};

pub(super) const FUNCTIONS: &[Function] = &[Function {
    name: "block.cavity",
    summary: "The overlap on hidden nodes at finite degree, by population dynamics: the cavity \
              prediction, not a theorem.",
    source: "the cavity method, for the model (6) as n grows",
    inputs: &[
        Input::DEGREE,
        Input::WEIGHTS,
        Input::R,
        Input::required(
            "start",
            Kind::Choice(&["informed", "uninformed"]),
            "what is known at first",
        ),
        Input::REVEALED,
        Input::SEED,
    ],
    outputs: &["overlap", "standard_error"],
    evaluator: evaluator!(cavity, None),
}];

fn cavity(call: &Call<f64>) -> Result<Outputs<f64>> {
    let prior = call.prior()?;
    let r = call.matrix("r", prior.groups() - 1)?;
    let start = if call.word("start") == "informed" { Start::Informed } else { Start::Uninformed };
    let (revealed, seed) = (call.real("revealed"), call.count("seed"));
    let model = sparse_model(call.real("degree"), prior, &r)?;
    let found = predict(&model, &Options { start, revealed, seed, ..Options::default() })?;
    Ok(vec![("overlap", found.overlap.into()), ("standard_error", found.standard_error.into())])
}
