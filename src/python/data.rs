//! Graphs and features between numpy and Rust: sampling and inference.

use std::ffi::OsString;
use std::time::Instant;

use clap::Args;
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use numpy::{PyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{parse, workers};
use crate::cli::output::json;
use crate::cli::{infer::Document, sample::Request};
use crate::inference::{Options, infer};
use crate::io::{Files, GraphReport, Name, Orientation};
use crate::model::{Entries, Features, Labels, Observations};
use crate::sample::Draw;
use crate::{Error, Result};

/// A C-ordered matrix with one row a node, in either precision.
#[derive(FromPyObject)]
pub enum Rows<'py> {
    F64(PyReadonlyArray2<'py, f64>),
    F32(PyReadonlyArray2<'py, f32>),
}

/// A matrix that numpy still owns. Its entries are checked later, with the GIL released.
pub struct Borrowed<'a>(&'a [usize], Entries<'a>);

impl Rows<'_> {
    pub fn borrowed(&self) -> PyResult<Borrowed<'_>> {
        Ok(match self {
            Self::F64(array) => Borrowed(array.shape(), array.as_slice()?.into()),
            Self::F32(array) => Borrowed(array.shape(), array.as_slice()?.into()),
        })
    }
}

impl<'a> Borrowed<'a> {
    pub fn features(self) -> Result<Features<'a>> {
        Features::new(self.0[0], self.0[1], self.1)
    }
}

/// The axis of a matrix that runs over the nodes, unless both fit equally well. There are this many
/// `nodes`, or perhaps `more`.
#[pyfunction]
pub fn node_axis(shape: [usize; 2], nodes: usize, more: bool) -> Option<usize> {
    let rows = Orientation::fitting(shape, nodes, nodes, |count| more && count >= nodes)?;
    Some(usize::from(rows == Orientation::Features))
}

/// The names of the classes, and each node's place among them, which is negative if unknown.
pub type Classes<'py> = (Vec<String>, PyReadonlyArray1<'py, i64>);

pub fn labels((names, places): &Classes<'_>) -> PyResult<Labels> {
    let name = |&place: &i64| Some(names.get(usize::try_from(place).ok()?)?.as_str());
    Ok(Labels::new(places.as_slice()?.iter().map(name)))
}

pub fn edge_list(edges: &PyReadonlyArray2<'_, u32>) -> PyResult<Vec<[u32; 2]>> {
    Ok(edges.as_slice()?.as_chunks().0.to_vec())
}

/// A graph, with whatever files came with it, that is ready for one inference.
#[pyclass]
pub struct Data {
    observations: Option<Observations<'static>>,
    report: GraphReport,
    notes: Vec<String>,
    start: Instant,
}

#[derive(Args)]
struct Inferring {
    #[arg(long)]
    threads: Option<usize>,
    #[command(flatten)]
    options: Options,
}

#[pymethods]
impl Data {
    /// The simple graph of these directed edges, of which `weighted` had weights.
    #[new]
    fn new(nodes: usize, edges: PyReadonlyArray2<'_, u32>, weighted: usize) -> PyResult<Self> {
        let (py, start, edges) = (edges.py(), Instant::now(), edge_list(&edges)?);
        let (graph, report) =
            workers::run(py, None, || GraphReport::simplify(nodes, edges, weighted))?;
        Ok(Self { observations: Some(graph.into()), report, notes: Vec::new(), start })
    }

    /// Reads the files that the flags name. Also returns the ids of the nodes.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        flags: Vec<OsString>,
        nodes: Option<usize>,
    ) -> PyResult<(Self, Vec<Bound<'_, PyAny>>)> {
        let (start, files) = (Instant::now(), Files { nodes, ..parse(flags)? });
        let data = workers::run(py, None, || files.load())?;
        let name = |node| match data.names.get(node) {
            Name::Number(number) => Ok(number.into_pyobject(py)?.into_any()),
            Name::Text(text) => Ok(text.into_pyobject(py)?.into_any()),
        };
        let names = (0..data.observations.graph.nodes()).map(name).collect::<PyResult<_>>()?;
        let observations = Some(data.observations);
        Ok((Self { observations, report: data.report, notes: data.notes, start }, names))
    }

    /// Runs the inference, with any parts that came as arrays.
    fn infer<'py>(
        &mut self,
        py: Python<'py>,
        flags: Vec<OsString>,
        matrices: [Option<Rows<'py>>; 2],
        classes: [Option<Classes<'py>>; 2],
    ) -> PyResult<(String, Bound<'py, PyDict>)> {
        let Inferring { threads, options } = parse(flags)?;
        let spent = || Error::Invalid("these data have been used".into());
        let read = self.observations.take().ok_or_else(spent)?;
        let [features, side] = matrices.each_ref().map(|x| x.as_ref().map(Rows::borrowed));
        let [revealed, truth] = classes.map(|classes| classes.as_ref().map(labels).transpose());
        let (features, side) = (features.transpose()?, side.transpose()?);
        let (revealed, truth) = (revealed?.or(read.revealed), truth?.or(read.truth));
        revealed.iter().try_for_each(|labels| labels.check_unknown_marker("None"))?;
        let mut result = workers::run(py, threads, || {
            let features = features.map(Borrowed::features).transpose()?.or(read.features);
            let side = side.map(Borrowed::features).transpose()?.or(read.side);
            let load = self.start.elapsed().as_secs_f64();
            let observations = Observations { graph: read.graph, features, side, revealed, truth };
            Ok(infer(&observations, &options)?.after_loading(load, std::mem::take(&mut self.notes)))
        })?;
        let arrays = PyDict::new(py);
        let marginals = std::mem::take(&mut result.estimate.marginals);
        arrays.set_item("marginals", matrix(py, marginals, result.estimate.groups)?)?;
        arrays.set_item("labels", signed(py, &result.labels))?;
        arrays.set_item("kept", result.kept.as_ref().map(|kept| signed(py, kept)))?;
        Ok((json(Document { result: &result, input: &self.report }), arrays))
    }
}

fn matrix<T: Element>(
    py: Python<'_>,
    entries: Vec<T>,
    columns: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let rows = entries.len() / columns;
    PyArray1::from_vec(py, entries).reshape([rows, columns])
}

/// Unsigned arrays wrap round in `2 * labels - 1`, so Python gets signed ones.
fn signed<'py>(py: Python<'py>, numbers: &[u32]) -> Bound<'py, PyArray1<i64>> {
    PyArray1::from_iter(py, numbers.iter().map(|&number| number.into()))
}

fn rows<'py>(py: Python<'py>, features: Features<'static>) -> PyResult<Bound<'py, PyAny>> {
    let dimension = features.dimension();
    Ok(match features.into_entries() {
        Entries::F32(entries) => matrix(py, entries.into_owned(), dimension)?.into_any(),
        Entries::F64(entries) => matrix(py, entries.into_owned(), dimension)?.into_any(),
    })
}

/// One draw: its model and seed as JSON, and its arrays.
#[pyfunction]
pub fn sample(
    py: Python<'_>,
    contextual: bool,
    flags: Vec<OsString>,
) -> PyResult<(String, Bound<'_, PyDict>)> {
    let Request { seed, revealed, threads, parameters } = parse(flags)?;
    let sampler = if contextual { Draw::contextual } else { Draw::block };
    let draw = workers::run(py, threads, || sampler(&parameters, seed)?.reveal(revealed))?;
    parts(py, draw)
}

pub fn parts(py: Python<'_>, draw: Draw) -> PyResult<(String, Bound<'_, PyDict>)> {
    let (arrays, edges) = (PyDict::new(py), draw.graph.edges());
    arrays.set_item("edges", signed(py, edges.as_flattened()).reshape([edges.len(), 2])?)?;
    arrays.set_item("labels", signed(py, &draw.labels))?;
    arrays.set_item(
        "revealed",
        draw.revealed.map(|known| PyArray1::from_iter(py, known.iter().map(Option::is_some))),
    )?;
    for (name, features) in [("features", draw.features), ("side", draw.side)] {
        arrays.set_item(name, features.map(|features| rows(py, features)).transpose()?)?;
    }
    Ok((
        json(serde_json::json!({"model": draw.model, "seed": draw.seed, "note": draw.note})),
        arrays,
    ))
}
