//! `sbm_limits._native`, the Rust half of the Python package. It has no mathematics of its own.
//!
//! Options arrive as flags, so that they have the names, defaults and messages of the command.
//! Summaries go back as the command's JSON, and anything with an entry for each node as an array.

mod catalog;
mod check;
mod closed_form;
mod data;
mod stack;
mod workers;

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cli::output::{json, misuse};
use crate::cli::verify::Ledger;
use crate::{Error, Result, claims};

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        PyValueError::new_err(error.to_string())
    }
}

/// Reads flags as the command does.
fn parse<T: clap::Args>(flags: Vec<OsString>) -> Result<T> {
    let command = clap::Command::new("").no_binary_name(true).disable_help_flag(true);
    let matches = T::augment_args(command).try_get_matches_from(flags);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| misuse(&error))
}

/// Runs the command, and returns its exit status.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run(arguments))
}

/// Runs the claims that match `pattern`.
#[pyfunction]
fn verify(py: Python<'_>, pattern: &str, thorough: bool) -> PyResult<String> {
    let selected = claims::select(pattern)?;
    let outcomes = workers::run(py, None, || Ok(claims::verify(&selected, thorough, |_| ())))?;
    Ok(json(Ledger::new(&outcomes, thorough)))
}

/// Computes the rows of a plan that `folder` lacks.
#[pyfunction]
fn sweep(py: Python<'_>, flags: Vec<OsString>, folder: PathBuf) -> PyResult<String> {
    let request: crate::cli::sweep::Request = parse(flags)?;
    let (plan, go_on) = (request.plan()?, |_| ControlFlow::Continue(()));
    workers::run(py, request.threads, || crate::sweep::run(&plan, &folder, request.shard, go_on))
        .map(json)
}

/// Draws the sweep in `folder`, and returns the number of rows that are missing.
#[pyfunction]
fn plot(py: Python<'_>, folder: PathBuf, picture: PathBuf) -> PyResult<usize> {
    workers::run(py, None, || crate::sweep::plot(&folder, &picture))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::catalog::{catalogue, evaluate};
    #[pymodule_export]
    use super::check::{check_estimator, check_sampler, check_trace, check_values};
    #[pymodule_export]
    use super::closed_form::closed_form;
    #[pymodule_export]
    use super::data::{Data, node_axis, sample};
    #[pymodule_export]
    use super::{command, plot, sweep, verify};

    #[pymodule_export]
    const VERSION: &str = crate::VERSION;
}
