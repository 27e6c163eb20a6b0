//! The claims of the MMSE-matrix paper.

mod approximations;
mod bp;
mod channel;
mod envelope;
mod expansion;
mod gradients;
mod interpolation;
mod labels;
mod limits;
mod overlap;
mod potential;
mod small;
mod thresholds;
mod universality;

use super::Claim;

/// The topics, in the order of the paper.
#[rustfmt::skip]
pub(super) const TOPICS: &[&[Claim]] = &[
    labels::CLAIMS,
    channel::CLAIMS,
    potential::CLAIMS,
    limits::CLAIMS,
    thresholds::CLAIMS,
    envelope::CLAIMS,
    bp::CLAIMS,
    overlap::CLAIMS,
    interpolation::CLAIMS,
    universality::CLAIMS,
    approximations::CLAIMS,
    gradients::CLAIMS,
];
