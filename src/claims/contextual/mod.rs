//! The claims of the contextual supplement.

mod comparison;
mod contiguity;
mod density_evolution;
mod detection;
mod enumeration;
mod information;
mod likelihood;
mod message_passing;
mod optimum;
mod overlaps;
mod processes;
mod spike;
mod state_evolution;
mod tools;
mod trend;

use super::Claim;

/// The topics, in the order of the supplement.
#[rustfmt::skip]
pub(super) const TOPICS: &[&[Claim]] = &[
    likelihood::CLAIMS,
    overlaps::CLAIMS,
    contiguity::CLAIMS,
    comparison::CLAIMS,
    spike::CLAIMS,
    optimum::CLAIMS,
    processes::CLAIMS,
    detection::CLAIMS,
    density_evolution::CLAIMS,
    information::CLAIMS,
    state_evolution::CLAIMS,
    message_passing::posterior::CLAIMS,
    message_passing::factors::CLAIMS,
    message_passing::bp::CLAIMS,
    message_passing::reduction::CLAIMS,
    message_passing::amp::CLAIMS,
    message_passing::spectral::CLAIMS,
    message_passing::kernel::CLAIMS,
    message_passing::cavity::CLAIMS,
];
