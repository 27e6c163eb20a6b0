//! One output of many calls, kept flat until it is handed to Python.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::catalog::Tensor;

/// A value with its numbers left out, or `None` where a call does not have the output.
type Form = Option<Tensor<()>>;

pub struct Stack<T> {
    numbers: Vec<T>,
    /// Each form, with the number of calls in a row that have it.
    runs: Vec<(Form, usize)>,
}

impl<T: Clone> Stack<T> {
    pub fn new() -> Self {
        Self { numbers: Vec::new(), runs: Vec::new() }
    }

    pub fn push(&mut self, value: Option<&Tensor<T>>) {
        match (self.runs.last_mut(), value) {
            (Some((None, calls)), None) => *calls += 1,
            (Some((Some(form), calls)), Some(value)) if fits(value, form) => *calls += 1,
            _ => self.runs.push((value.map(|value| value.map(&|_| ())), 1)),
        }
        if let Some(value) = value {
            value.visit(&mut |number| self.numbers.push(number.clone()));
        }
    }

    pub fn append(&mut self, mut later: Self) {
        self.numbers.append(&mut later.numbers);
        self.runs.append(&mut later.runs);
    }

    /// Whether calls were made, and none had the output.
    pub fn is_absent(&self) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|(form, _)| form.is_none())
    }

    /// A list with each call's value, in which `convert` has made the numbers.
    pub fn into_list<'py>(
        self,
        py: Python<'py>,
        convert: impl Fn(T) -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut numbers = self.numbers.into_iter().map(convert);
        let forms = self.runs.iter().flat_map(|(form, calls)| std::iter::repeat_n(form, *calls));
        let values = forms.map(|form| form.as_ref().map(|x| fill(py, x, &mut numbers)).transpose());
        Ok(PyList::new(py, values.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }
}

impl Stack<f64> {
    /// An array whose leading axes are `batch`, if it has any and all the values are arrays of one
    /// shape. Otherwise a list.
    pub fn into_python<'py>(
        mut self,
        py: Python<'py>,
        batch: &[usize],
    ) -> PyResult<Bound<'py, PyAny>> {
        // The command prints −0 as 0.
        self.numbers.iter_mut().for_each(|number| *number += 0.0);
        let first = self.runs.first().map(|(form, _)| form);
        let common = first.filter(|&x| !batch.is_empty() && self.runs.iter().all(|y| y.0 == *x));
        match common.and_then(|form| shape(form.as_ref()?)) {
            Some(own) => {
                Ok(PyArray1::from_vec(py, self.numbers).reshape([batch, &own].concat())?.into_any())
            }
            None => self.into_list(py, |number| Ok(number.into_pyobject(py)?.into_any())),
        }
    }
}

fn fits<T>(value: &Tensor<T>, form: &Tensor<()>) -> bool {
    match (value, form) {
        (Tensor::Scalar(_), Tensor::Scalar(())) => true,
        (Tensor::Word(word), Tensor::Word(other)) => word == other,
        (Tensor::List(items), Tensor::List(forms)) => {
            items.len() == forms.len() && items.iter().zip(forms).all(|(x, form)| fits(x, form))
        }
        _ => false,
    }
}

/// The shape of a form that is an array of numbers.
fn shape(form: &Tensor<()>) -> Option<Vec<usize>> {
    match form {
        Tensor::Scalar(()) => Some(Vec::new()),
        Tensor::List(items) if items.iter().all(|item| *item == items[0]) => {
            Some([vec![items.len()], shape(items.first()?)?].concat())
        }
        _ => None,
    }
}

/// The form with the next `numbers` in it.
fn fill<'py>(
    py: Python<'py>,
    form: &Tensor<()>,
    numbers: &mut impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Bound<'py, PyAny>> {
    match form {
        Tensor::Scalar(()) => numbers.next().expect("each number of a form was kept"),
        Tensor::Word(word) => Ok(word.into_pyobject(py)?.into_any()),
        Tensor::List(items) => {
            let items = items.iter().map(|item| fill(py, item, numbers));
            Ok(PyList::new(py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
        }
    }
}
