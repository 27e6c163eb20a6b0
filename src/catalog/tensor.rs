//! Numbers nested in lists: the shape of every input and output.

use std::fmt;

use serde::Serialize;

use crate::number::{Field, Matrix};

/// A number, a list of tensors, or a word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Tensor<T> {
    /// One number.
    Scalar(T),
    /// A vector, or a matrix as the list of its rows.
    List(Vec<Tensor<T>>),
    /// A result that is not a number, such as a verdict.
    Word(&'static str),
}

impl<T> Tensor<T> {
    /// The vector of these numbers.
    pub fn vector(entries: impl IntoIterator<Item = T>) -> Self {
        Self::List(entries.into_iter().map(Self::Scalar).collect())
    }

    /// The tensor of the same shape that holds the numbers' images.
    pub fn map<U>(&self, image: &impl Fn(&T) -> U) -> Tensor<U> {
        match self {
            Self::Scalar(number) => Tensor::Scalar(image(number)),
            Self::List(items) => Tensor::List(items.iter().map(|item| item.map(image)).collect()),
            Self::Word(word) => Tensor::Word(word),
        }
    }

    /// The numbers, in reading order.
    pub fn numbers(&self) -> Vec<&T> {
        let mut numbers = Vec::new();
        self.visit(&mut |number| numbers.push(number));
        numbers
    }

    /// Hands each number to `visitor`, in reading order.
    #[inline]
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a T)) {
        match self {
            Self::Scalar(number) => visitor(number),
            Self::List(items) => items.iter().for_each(|item| item.visit(visitor)),
            Self::Word(_) => {}
        }
    }
}

impl<T: Field> From<T> for Tensor<T> {
    fn from(number: T) -> Self {
        Self::Scalar(number)
    }
}

impl<T: Field> From<Matrix<T>> for Tensor<T> {
    fn from(matrix: Matrix<T>) -> Self {
        Self::List(
            (0..matrix.rows()).map(|i| Self::vector(matrix.row(i).iter().cloned())).collect(),
        )
    }
}

impl From<&str> for Tensor<String> {
    /// Splits text as it is typed: `2` is a number, `6,3,1` a list and `1.5,0;0,1.1` a matrix.
    fn from(text: &str) -> Self {
        let list = |text: &str| Self::vector(text.split(',').map(|entry| entry.trim().to_owned()));
        if text.contains(';') {
            Self::List(text.split(';').map(list).collect())
        } else if text.contains(',') {
            list(text)
        } else {
            Self::Scalar(text.trim().to_owned())
        }
    }
}

impl<T: fmt::Display> fmt::Display for Tensor<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(formatter, "[{}]", items.join(", "))
            }
        }
    }
}
