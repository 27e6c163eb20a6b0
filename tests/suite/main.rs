//! The integration tests, in one binary so that they are linked once.

mod amp;
mod bp;
mod check_trace;
mod check_values;
mod cli;
mod contextual;
mod corners;
mod coverage;
mod estimators;
mod files;
mod finite;
mod independent_values;
mod layers;
mod learning;
mod ledger;
mod real_graphs;
mod reference;
mod reference_instances;
mod reference_values;
mod samplers;
