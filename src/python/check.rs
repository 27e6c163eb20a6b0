//! The checks, on Python callables and arrays. Each returns its report as JSON and as text.

use std::ffi::OsString;
use std::fmt::Display;

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use serde::Serialize;

use super::data::{Borrowed, Classes, Rows, edge_list, labels, parts};
use super::{parse, workers};
use crate::Result;
use crate::check::values::{self, Reply};
use crate::check::{Fault, estimator, sampler, trace};
use crate::cli::output::json;

fn both_forms(report: impl Display + Serialize) -> (String, String) {
    (json(&report), report.to_string())
}

/// Runs a check that speaks the line protocol, where `reply` answers one line.
fn over_lines<R: Display + Serialize + Send>(
    reply: Bound<'_, PyAny>,
    check: impl FnOnce(&dyn Fn(String) -> Result<Reply, Fault>) -> Result<R> + Send,
) -> PyResult<(String, String)> {
    let (py, reply) = (reply.py(), reply.unbind());
    let answer = |py: Python<'_>, line| reply.call1(py, (line,))?.extract::<String>(py);
    workers::converse(py, None, answer, |ask| check(&|line| Reply::parse(&ask(line))))
        .map(both_forms)
}

#[pyfunction]
pub fn check_values(
    reply: Bound<'_, PyAny>,
    only: &str,
    tolerance: f64,
) -> PyResult<(String, String)> {
    over_lines(reply, |ask| values::check(only, tolerance, |case| ask(case.request())))
}

#[pyfunction]
pub fn check_trace(
    reply: Bound<'_, PyAny>,
    only: &str,
    tolerance: f64,
) -> PyResult<(String, String)> {
    over_lines(reply, |ask| trace::check(only, tolerance, |case| ask(case.request())))
}

type Arrays<'py> = (PyReadonlyArray2<'py, u32>, Classes<'py>, Option<Rows<'py>>);

/// `check sampler`, on the edges, labels and features of each draw.
#[pyfunction]
pub fn check_sampler(
    py: Python<'_>,
    flags: Vec<OsString>,
    draws: Vec<Arrays<'_>>,
) -> PyResult<(String, String)> {
    let stated: sampler::Stated = parse(flags)?;
    let mut parts = Vec::new();
    for (edges, classes, features) in &draws {
        let features = features.as_ref().map(Rows::borrowed).transpose()?;
        parts.push((labels(classes)?, edge_list(edges)?, features));
    }
    let draws = parts.into_iter().map(|(labels, edges, features)| {
        let labels = stated.groups_of(&labels, |node| node)?;
        sampler::Draw::new(labels, edges, features.map(Borrowed::features).transpose()?)
    });
    workers::run(py, None, || sampler::check(&stated, draws)).map(both_forms)
}

/// `check estimator`, where `estimate` takes the parts of a draw and returns its groups.
#[pyfunction]
pub fn check_estimator(
    py: Python<'_>,
    flags: Vec<OsString>,
    estimate: Py<PyAny>,
) -> PyResult<(String, String)> {
    let options: estimator::Options = parse(flags)?;
    let answer = |py: Python<'_>, draw| {
        let groups = estimate.call1(py, parts(py, draw)?)?.extract(py);
        Ok(groups.map_err(|_| Fault("its labels are not whole numbers from 0".into())))
    };
    workers::converse(py, None, answer, |ask| estimator::check(&options, |x| ask(x.clone())))
        .map(both_forms)
}
