//! The catalogue, evaluated on many inputs at once.

use std::ops::Range;

use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyList, PyTuple};
use rayon::prelude::*;
use serde_json::json;

use super::stack::Stack;
use super::workers;
use crate::catalog::batch::{Column, Cursor};
use crate::catalog::protocol::MAX_DEPTH;
use crate::catalog::{self, Arguments, Function, Kind, Outputs, Tensor, check_digits};
use crate::threads::checkpoint;
use crate::{Error, Result};

/// The pieces of a batch for each thread. Calls can differ widely in cost.
const PIECES: usize = 32;

/// Every function with its inputs and outputs, as JSON.
#[pyfunction]
pub fn catalogue() -> String {
    let input = |input: &catalog::Input| {
        let axes = match input.kind {
            Kind::List(_) => 1,
            Kind::Matrix => 2,
            _ => 0,
        };
        let catalog::Input { name, kind, meaning, default } = input;
        let whole = matches!(kind, Kind::Count(..));
        json!({"name": name, "axes": axes, "whole": whole, "kind": kind.to_string(), "meaning": meaning, "default": default})
    };
    let function = |f: &&catalog::Function| {
        let inputs: Vec<_> = f.inputs.iter().map(input).collect();
        json!({"name": f.name, "summary": f.summary, "source": f.source, "inputs": inputs, "outputs": f.outputs, "enclosed": f.has_enclosure()})
    };
    serde_json::Value::from_iter(catalog::functions().iter().map(function)).to_string()
}

/// A Python value as the text that a user would type: a float is its shortest decimal.
fn typed(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Tensor<String>> {
    if let Ok(float) = value.cast::<PyFloat>() {
        Ok(Tensor::Scalar(format!("{:?}", float.value())))
    } else if !(value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>()) {
        Ok(Tensor::from(&*value.str()?.to_cow()?))
    } else if depth < MAX_DEPTH {
        let items = value.try_iter()?.map(|item| typed(&item?, depth + 1));
        items.collect::<PyResult<_>>().map(Tensor::List)
    } else {
        Err(Error::Invalid(format!("lists may be nested at most {MAX_DEPTH} deep")).into())
    }
}

/// Makes a call for each element of an array of shape `batch`, and returns an array or a list for
/// each output. An input is a list or a C-ordered `float64` array, with a value for each call or one
/// for all. With `digits`, a number is returned as `enclosure(midpoint, radius)`.
#[pyfunction]
pub fn evaluate<'py>(
    name: &str,
    inputs: Vec<(String, Bound<'py, PyAny>)>,
    batch: Vec<usize>,
    digits: Option<i64>,
    enclosure: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, function, count) = (enclosure.py(), catalog::find(name)?, batch.iter().product());
    let array = |values: &Bound<'py, PyAny>| match values.is_instance_of::<PyList>() {
        true => Ok(None),
        false => Ok(Some(values.extract::<PyReadonlyArrayDyn<'py, f64>>()?)),
    };
    let arrays = inputs.iter().map(|(_, values)| array(values)).collect::<PyResult<Vec<_>>>()?;
    let mut columns = Vec::new();
    for ((name, values), array) in inputs.iter().zip(&arrays) {
        let texts = || values.try_iter()?.map(|x| typed(&x?, 0)).collect::<PyResult<_>>();
        let column = match array {
            Some(array) => Column::Floats(array.shape(), array.as_slice()?),
            None => Column::Texts(texts()?),
        };
        columns.push((name.as_str(), column));
    }

    let outputs = PyDict::new(py);
    if let Some(digits) = digits.map(check_digits).transpose()? {
        let job = || stacks(function, &columns, count, |given| function.decimals(given, digits));
        for (name, stack) in workers::run(py, None, job)? {
            outputs
                .set_item(name, stack.into_list(py, |x| enclosure.call1((x.value, x.radius)))?)?;
        }
    } else {
        let job = || stacks(function, &columns, count, |given| function.nearest(given));
        for (name, stack) in workers::run(py, None, job)? {
            outputs.set_item(name, stack.into_python(py, &batch)?)?;
        }
    }
    Ok(outputs)
}

/// The outputs of `count` calls, without those that no call has.
fn stacks<T: Clone + Send>(
    function: &Function,
    columns: &[(&str, Column)],
    count: usize,
    call: impl Fn(&Arguments) -> Result<Outputs<T>> + Sync,
) -> Result<Vec<(&'static str, Stack<T>)>> {
    let empty = || Vec::from_iter(function.outputs.iter().map(|&name| (name, Stack::new())));
    let piece = |calls: Range<usize>| {
        let (mut cursor, mut stacks) = (Cursor::new(function, columns), empty());
        for at in calls {
            checkpoint();
            let outputs = call(cursor.arguments(at)?)?;
            let mut outputs = outputs.iter().peekable();
            for (name, stack) in &mut stacks {
                stack.push(outputs.next_if(|(given, _)| given == name).map(|(_, value)| value));
            }
        }
        Ok(stacks)
    };
    let length = count.div_ceil(PIECES * rayon::current_num_threads()).max(1);
    let starts = (0..count).into_par_iter().step_by(length);
    let pieces = starts.map(|start| piece(start..count.min(start + length)));
    let mut all = empty();
    for piece in pieces.collect::<Result<Vec<_>>>()? {
        all.iter_mut().zip(piece).for_each(|((_, stack), (_, later))| stack.append(later));
    }
    all.retain(|(_, stack)| !stack.is_absent());
    Ok(all)
}
