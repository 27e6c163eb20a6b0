//! Many calls of one function, whose inputs come in columns.

use super::input::Argument;
use super::{Arguments, Function, Input, Tensor};
use crate::Result;

/// The values of one input: one for each call, or one for all.
pub(crate) enum Column<'a> {
    Texts(Vec<Tensor<String>>),
    /// The shape of an array, whose first axis runs over the calls, and its entries in C order.
    Floats(&'a [usize], &'a [f64]),
}

impl Column<'_> {
    fn varies(&self) -> bool {
        match self {
            Self::Texts(values) => values.len() > 1,
            Self::Floats(shape, _) => shape[0] > 1,
        }
    }

    fn read(&self, input: &Input, call: usize) -> Result<Argument> {
        let at = if self.varies() { call } else { 0 };
        match self {
            Self::Texts(values) => input.read(&values[at]),
            Self::Floats(shape, entries) => input.read(&item(&shape[1..], entries, at)),
        }
    }
}

/// Item number `at` among the `entries`, where each item has this shape.
fn item(shape: &[usize], entries: &[f64], at: usize) -> Tensor<f64> {
    let Some((&length, inner)) = shape.split_first() else { return Tensor::Scalar(entries[at]) };
    Tensor::List((0..length).map(|i| item(inner, entries, at * length + i)).collect())
}

/// The arguments of one call after another. Inputs that do not vary are read once.
pub(crate) struct Cursor<'a> {
    function: &'a Function,
    columns: &'a [(&'a str, Column<'a>)],
    arguments: Option<Arguments>,
    /// The place among the function's inputs of each column that varies.
    varying: Vec<(usize, &'a Column<'a>)>,
}

impl<'a> Cursor<'a> {
    pub fn new(function: &'a Function, columns: &'a [(&'a str, Column<'a>)]) -> Self {
        let varying = columns.iter().filter(|(_, column)| column.varies());
        let varying = varying.filter_map(|(name, column)| Some((function.place(name)?, column)));
        Self { function, columns, arguments: None, varying: varying.collect() }
    }

    pub fn arguments(&mut self, call: usize) -> Result<&Arguments> {
        match &mut self.arguments {
            Some(arguments) => {
                for &(place, column) in &self.varying {
                    arguments.values[place].1 = column.read(&self.function.inputs[place], call)?;
                }
                Ok(arguments)
            }
            first => {
                let given = self.columns.iter().map(|(name, column)| (name, column));
                let read = |input: &Input, column: &Column| column.read(input, call);
                Ok(first.insert(self.function.assemble(given, read)?))
            }
        }
    }
}
