//! The table of public functions, by which a formula is evaluated from its name and typed inputs.
//!
//! ```
//! use sbm_limits::catalog::{Tensor, find};
//!
//! let g = find("contextual.g")?;
//! let arguments = g.parse([("kappa", Tensor::from("4")), ("sigma_sq", Tensor::from("4"))])?;
//! assert_eq!(g.evaluate(&arguments, None)?.outputs[0], ("value", Tensor::from("2.5")));
//! # Ok::<(), sbm_limits::Error>(())
//! ```

/// The [`Evaluator`] of a row, from one function that is generic over `Real`, or from one for
/// `f64` and an optional one for intervals.
macro_rules! evaluator {
    ($generic:ident) => {
        evaluator!($generic, Some($generic))
    };
    ($float:expr, $enclosed:expr) => {
        $crate::catalog::Evaluator {
            float: $float,
            #[cfg(feature = "rigorous")]
            enclosed: $enclosed,
        }
    };
}

mod answer;
#[cfg(feature = "python")]
pub(crate) mod batch;
mod call;
mod given;
mod input;
#[cfg(feature = "rigorous")]
mod precision;
pub mod protocol;
mod tensor;

mod block_cavity;
mod block_model;
mod channel;
mod contextual;
mod contextual_cavity;
mod conventions;
mod messages;
mod recovery;
mod spike;

#[cfg(feature = "python")]
pub(crate) use answer::check_digits;
pub use answer::{Answer, MAX_DIGITS};
use call::Call;
pub use input::{Arguments, Input, Kind};
pub use tensor::Tensor;

use crate::{Error, Result};

/// The rows of each topic.
#[rustfmt::skip]
const TOPICS: &[&[Function]] = &[
    block_cavity::FUNCTIONS,
    channel::FUNCTIONS,
    recovery::FUNCTIONS,
    spike::FUNCTIONS,
    messages::FUNCTIONS,
    contextual::FUNCTIONS,
    contextual_cavity::FUNCTIONS,
    conventions::FUNCTIONS,
    block_model::FUNCTIONS,
];

/// One public function: a row of the catalogue.
#[derive(Debug)]
pub struct Function {
    /// The stable name, such as `contextual.g`.
    pub name: &'static str,
    /// What it computes, in one sentence.
    pub summary: &'static str,
    /// Where it comes from, in the paper's own numbering.
    pub source: &'static str,
    /// What it takes.
    pub inputs: &'static [Input],
    /// The names of what it returns. A method may omit one that does not apply to it.
    pub outputs: &'static [&'static str],
    evaluator: Evaluator,
}

/// Named results, in the order of [`Function::outputs`].
pub type Outputs<T> = Vec<(&'static str, Tensor<T>)>;

/// Computes a row's outputs in one kind of arithmetic.
type Routine<T> = fn(&Call<T>) -> Result<Outputs<T>>;

/// The code behind a row.
#[derive(Debug)]
struct Evaluator {
    float: Routine<f64>,
    /// `None` for a simulation, which has no enclosure.
    #[cfg(feature = "rigorous")]
    enclosed: Option<Routine<crate::number::Interval>>,
}

/// Every function of the catalogue, sorted by name.
pub fn functions() -> Vec<&'static Function> {
    let mut all: Vec<_> = TOPICS.iter().copied().flatten().collect();
    all.sort_by_key(|function| function.name);
    all
}

/// The function with this name.
pub fn find(name: &str) -> Result<&'static Function> {
    TOPICS.iter().copied().flatten().find(|function| function.name == name).ok_or_else(|| {
        let names: Vec<_> = functions().iter().map(|function| function.name).collect();
        Error::Invalid(format!(
            "there is no function {name:?}; the functions are {}",
            names.join(", ")
        ))
    })
}
