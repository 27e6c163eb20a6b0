//! What a function takes, and the exact reading of what a user gives.

use std::fmt;

use super::given::{Given, Literal};
use super::{Function, Tensor};
use crate::number::{Domain, Matrix};
use crate::{Error, Result};

/// One input of a catalogue function.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// The stable name.
    pub name: &'static str,
    /// Its shape and range.
    pub kind: Kind,
    /// What it means.
    pub meaning: &'static str,
    /// The value taken when none is given, as it would be typed.
    pub default: Option<&'static str>,
}

/// The shape and range of an input.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// One number.
    Number(Domain),
    /// A whole number between two bounds, both included.
    Count(u64, u64),
    /// A list of numbers.
    List(Domain),
    /// A symmetric matrix, or one number that stands for that multiple of the identity.
    Matrix,
    /// One of some words.
    Choice(&'static [&'static str]),
}

/// The checked, exact inputs of one call, made by [`Function::parse`].
#[derive(Clone, Debug)]
pub struct Arguments {
    pub(super) function: &'static str,
    pub(super) values: Vec<(&'static str, Argument)>,
}

#[derive(Clone, Debug)]
pub(super) enum Argument {
    /// A number, a count or a multiple of the identity.
    Number(Given),
    List(Vec<Given>),
    Matrix(Matrix<Given>),
    Word(&'static str),
}

impl Input {
    pub(super) const fn required(name: &'static str, kind: Kind, meaning: &'static str) -> Self {
        Self { name, kind, meaning, default: None }
    }

    /// The same input, made optional.
    pub(super) const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(super) fn read<L: Literal>(&self, given: &Tensor<L>) -> Result<Argument> {
        let misfit =
            || Error::out_of_range(self.name, format_args!("be {}", self.kind), abridged(given));
        let named = |error| Error::Invalid(format!("{}: {error}", self.name));
        let number = |item: &Tensor<L>, domain: Domain| {
            let Tensor::Scalar(literal) = item else { return Err(misfit()) };
            let number = literal.read().map_err(named)?;
            number.check(self.name, domain).map(|()| number)
        };
        let list = |item: &Tensor<L>, domain| match item {
            Tensor::List(items) => {
                items.iter().map(|item| number(item, domain)).collect::<Result<Vec<_>>>()
            }
            single => Ok(vec![number(single, domain)?]),
        };
        Ok(match (self.kind, given) {
            (Kind::Number(domain), _) => Argument::Number(number(given, domain)?),
            (Kind::Count(least, most), _) => {
                let count = number(given, Domain::Any)?;
                let whole = count.exact().to_count();
                whole.filter(|whole| (least..=most).contains(whole)).ok_or_else(misfit)?;
                Argument::Number(count)
            }
            (Kind::List(domain), _) => Argument::List(list(given, domain)?),
            (Kind::Matrix, Tensor::List(rows)) => {
                if rows.len() > 1 && !rows.iter().all(|row| matches!(row, Tensor::List(_))) {
                    return Err(misfit());
                }
                let rows =
                    rows.iter().map(|row| list(row, Domain::Any)).collect::<Result<Vec<_>>>()?;
                Argument::Matrix(Matrix::from_rows(rows).map_err(named)?)
            }
            (Kind::Matrix, _) => Argument::Number(number(given, Domain::Any)?),
            (Kind::Choice(words), _) => {
                let text = given.to_string();
                Argument::Word(
                    words
                        .iter()
                        .find(|word| word.eq_ignore_ascii_case(&text))
                        .ok_or_else(misfit)?,
                )
            }
        })
    }
}

/// The start of what was given, on one line, for an error message.
fn abridged(given: &impl fmt::Display) -> String {
    const SHOWN: usize = 60;
    let text = given.to_string();
    let start: String = text.escape_debug().take(SHOWN).collect();
    if text.len() > SHOWN { start + "..." } else { start }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |domain: &Domain| match domain {
            Domain::Any => "",
            Domain::NonNegative => " >= 0",
            Domain::Positive => " > 0",
            Domain::Unit => " in [0, 1]",
        };
        match self {
            Self::Number(domain) => write!(formatter, "a number{}", range(domain)),
            Self::Count(least, most) => write!(formatter, "a whole number from {least} to {most}"),
            Self::List(domain) => write!(formatter, "a list of numbers{}", range(domain)),
            Self::Matrix => formatter.write_str("a matrix like 1.5,0;0,1.1 or a number (times I)"),
            Self::Choice(words) => formatter.write_str(&words.join(" or ")),
        }
    }
}

impl Function {
    /// Reads named inputs exactly and checks their shapes and ranges.
    pub fn parse<Name: AsRef<str>>(
        &self,
        given: impl IntoIterator<Item = (Name, Tensor<String>)>,
    ) -> Result<Arguments> {
        self.assemble(given, |input, value| input.read(&value))
    }

    /// The place of an input among those that the function takes.
    pub(super) fn place(&self, name: &str) -> Option<usize> {
        self.inputs.iter().position(|input| input.name == name)
    }

    /// Matches named values with the inputs, which `read` them or take their defaults.
    pub(super) fn assemble<Value>(
        &self,
        given: impl IntoIterator<Item = (impl AsRef<str>, Value)>,
        read: impl Fn(&Input, Value) -> Result<Argument>,
    ) -> Result<Arguments> {
        let mut slots: Vec<_> = self.inputs.iter().map(|_| None).collect();
        for (name, value) in given {
            let name = name.as_ref();
            let Some(at) = self.place(name) else {
                let names: Vec<_> = self.inputs.iter().map(|input| input.name).collect();
                let (function, names) = (self.name, names.join(", "));
                return Err(Error::Invalid(format!(
                    "{function} has no input {name:?}; it takes {names}"
                )));
            };
            if slots[at].replace(value).is_some() {
                return Err(Error::Invalid(format!("{name} is given twice")));
            }
        }
        let values = self.inputs.iter().zip(slots).map(|(input, slot)| {
            let missing =
                || Error::Invalid(format!("{} needs {}: {}", self.name, input.name, input.meaning));
            let argument = match slot {
                Some(value) => read(input, value),
                None => input.read(&Tensor::from(input.default.ok_or_else(missing)?)),
            };
            Ok((input.name, argument?))
        });
        Ok(Arguments { function: self.name, values: values.collect::<Result<_>>()? })
    }
}

impl Arguments {
    /// Every number that was given.
    pub(super) fn numbers(&self) -> impl Iterator<Item = &Given> {
        self.values.iter().flat_map(|(_, argument)| argument.numbers())
    }
}

impl Argument {
    pub(super) fn numbers(&self) -> &[Given] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::List(numbers) => numbers,
            Self::Matrix(matrix) => matrix.entries(),
            Self::Word(_) => &[],
        }
    }
}
