//! The supplement to Deshpande, Sen, Montanari and Mossel, *Contextual Stochastic Block Models*.
//!
//! Numbers in brackets are that supplement's. Information is in nats.

mod binomial_mean;
mod comparison;
mod density_evolution;
mod information;
mod likelihood;
mod messages;
mod optimum;
mod overlaps;
mod second_moment;
mod special;
mod spike;
mod state_evolution;
#[cfg(test)]
#[cfg(feature = "rigorous")]
mod tests;

pub use comparison::{Increments, Problem};
pub use density_evolution::{jacobian_eigenvalues, moment_map};
pub use information::{information_slope, matrix_mmse};
pub use likelihood::{feature_log_likelihood_ratio, graph_log_likelihood_ratio, log_pair_moment};
pub use messages::{couplings, edge_factor, edge_message, feature_factor, label_factor};
pub use optimum::Optimum;
pub use overlaps::{overlap_entropy, overlap_log_probability, sphere_overlap_density};
pub(crate) use second_moment::MAX_SIZE;
pub use second_moment::{
    FeaturePrior, gaussian_prior_rate, log_second_moment, second_moment, second_moment_limit,
};
pub use spike::{g, g_slope};
#[cfg(feature = "python")]
pub(crate) use spike::{unchecked_g, unchecked_g_slope};
pub use state_evolution::{StateEvolution, state_evolution};
