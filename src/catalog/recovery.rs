//! Rows for what follows from the potential: thresholds and the limits of recovery.

use super::channel::assumption;
use super::{Call, Function, Input, Outputs, Tensor};
use crate::Result;
use crate::error::ensure;
use crate::model::Prior;
#[cfg(feature = "rigorous")]
use crate::number::Interval;
use crate::number::{Matrix, Real};
use crate::theory::block;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "block.recovery",
        summary: "What the graph reveals at large degree: the verdict on weak recovery, the information, \
                  the bounds on the MMSE, and which groups it tells apart.",
        source: "Theorems 1 and 3 to 5",
        inputs: &[Input::WEIGHTS, Input::R],
        outputs: &[
            "verdict",
            "information",
            "mmse_bound",
            "pairwise_bound",
            "separation",
            "classes",
            "assumption",
        ],
        evaluator: evaluator!(recovery, Some(certified_recovery)),
    },
    Function {
        name: "block.thresholds",
        summary: "The thresholds in lambda for R = lambda I, for two groups or for equal groups. \
                  With more than two it assumes that Delta is a multiple of I.",
        source: "(11), (12), Theorem 5",
        inputs: &[Input::WEIGHTS],
        outputs: &["spinodal", "information", "stability"],
        evaluator: evaluator!(thresholds),
    },
    Function {
        name: "block.critical_asymmetry",
        summary: "The weight of the smaller of two groups below which the transition is discontinuous.",
        source: "not in the paper; from (12)",
        inputs: &[],
        outputs: &["value"],
        evaluator: evaluator!(critical_asymmetry),
    },
];

fn recovery(call: &Call<f64>) -> Result<Outputs<f64>> {
    consequences(call, |prior, r, s| Ok(block::minimise(prior, r, s)?.global().clone()))
}

#[cfg(feature = "rigorous")]
fn certified_recovery(call: &Call<Interval>) -> Result<Outputs<Interval>> {
    consequences(call, block::certify_minimum)
}

/// A verdict or a list of classes that the enclosures do not decide is left out.
fn consequences<T: Real>(
    call: &Call<T>,
    minimiser: impl Fn(&Prior<T>, &Matrix<T>, &Matrix<T>) -> Result<block::Stationary<T>>,
) -> Result<Outputs<T>> {
    let prior = call.prior()?;
    let size = prior.groups() - 1;
    let r = call.one_signed(size)?;
    let least = minimiser(&prior, &r, &Matrix::scalar(size, &call.like.lift(0.0)))?;
    let verdict = block::phase(&call.exact_matrix("r", size)?, &least.delta)?;
    let (pairwise, separation) =
        (block::pairwise_bound(&r, &least)?, block::separation(&prior, &least.delta)?);
    let classes = block::classes(&separation)
        .map(|firsts| Tensor::vector(firsts.iter().map(|&first| call.like.lift(first as f64))));
    let mut outputs = Vec::from_iter(verdict.map(|phase| ("verdict", Tensor::Word(phase.name()))));
    outputs.extend([
        ("information", least.value.into()),
        ("mmse_bound", least.mmse.into()),
        ("pairwise_bound", pairwise.into()),
        ("separation", separation.into()),
    ]);
    outputs.extend(classes.map(|classes| ("classes", classes)));
    outputs.extend(assumption(&prior));
    Ok(outputs)
}

fn thresholds<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let (prior, weights) = (call.prior()?, Tensor::vector(call.given("weights")));
    let scalar = prior.groups() == 2 || call.has_equal_groups();
    ensure(scalar, "weights", "be two numbers, or all equal", weights)?;
    let found = block::thresholds(&prior)?;
    Ok(vec![
        ("spinodal", found.spinodal.into()),
        ("information", found.information.into()),
        ("stability", found.stability.into()),
    ])
}

fn critical_asymmetry<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    Ok(vec![("value", block::critical_asymmetry(&call.like).into())])
}
