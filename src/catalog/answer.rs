//! Evaluating a row, and the printed answer.

use serde::{Serialize, Serializer};

use super::given::Given;
use super::{Arguments, Call, Function, Outputs, Routine};
use crate::error::ensure;
use crate::number::{Real, shortest_decimal};
use crate::{Error, Result};

/// The most digits that may be asked for.
pub const MAX_DIGITS: u32 = 1000;

/// Enough significant digits to tell any two `f64` apart.
const F64_DIGITS: u32 = 17;

/// The outputs of a function as decimals. It serialises as a reply of the [line protocol](super::protocol).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// The values.
    #[serde(serialize_with = "as_map")]
    pub outputs: Outputs<String>,
    /// For each value, a distance within which the true value provably lies. Empty without `digits`.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub radius: Outputs<String>,
}

fn as_map<S: Serializer>(outputs: &Outputs<String>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(outputs.iter().map(|(name, value)| (name, value)))
}

/// The outputs with each number replaced by its image.
pub(super) fn map_outputs<T, U>(outputs: &Outputs<T>, image: impl Fn(&T) -> U) -> Outputs<U> {
    outputs.iter().map(|(name, value)| (*name, value.map(&image))).collect()
}

/// Refuses a number of digits that may not be asked for.
pub(crate) fn check_digits(digits: i64) -> Result<u32> {
    let range = format_args!("be from 1 to {MAX_DIGITS}");
    ensure((1..=MAX_DIGITS.into()).contains(&digits), "digits", range, digits)?;
    Ok(digits as u32)
}

impl Function {
    /// Evaluates the function in `f64`, or to `digits` digits with a proved radius.
    ///
    /// With `digits`, each radius is at most 10<sup>−digits</sup> times the larger of 1 and the value's
    /// size, and the digits are significant ones wherever the enclosure excludes zero, unless
    /// that would pass the limit on the work. The radius then shows it.
    ///
    /// Without, an input or a result beyond the range of `f64` is handed to intervals, so that `inf`
    /// is printed only where it is the answer and NaN never.
    pub fn evaluate(&self, arguments: &Arguments, digits: Option<u32>) -> Result<Answer> {
        if let Some(digits) = digits {
            return self.enclose(arguments, check_digits(digits.into())?);
        }
        let Some(outputs) = self.within_f64(arguments)? else { return self.beyond_f64(arguments) };
        let outputs = map_outputs(&outputs, |&value| shortest_decimal(value));
        Ok(Answer { outputs, radius: Vec::new() })
    }

    /// The floats nearest to what [`Function::evaluate`] prints without `digits`, but for the sign of 0.
    #[cfg(feature = "python")]
    pub(crate) fn nearest(&self, arguments: &Arguments) -> Result<Outputs<f64>> {
        if let Some(outputs) = self.within_f64(arguments)? {
            return Ok(outputs);
        }
        let read = |text: &String| text.parse().expect("an answer is made of decimals");
        Ok(map_outputs(&self.beyond_f64(arguments)?.outputs, read))
    }

    /// The outputs of the `f64` path, unless they or the inputs leave its range.
    fn within_f64(&self, arguments: &Arguments) -> Result<Option<Outputs<f64>>> {
        if !arguments.numbers().all(Given::is_ordinary) {
            return Ok(None);
        }
        let (outputs, mut finite) = (self.floats(arguments)?, true);
        outputs.iter().for_each(|(_, value)| value.visit(&mut |x| finite &= x.is_finite()));
        Ok(finite.then_some(outputs))
    }

    fn beyond_f64(&self, arguments: &Arguments) -> Result<Answer> {
        match self.enclose(arguments, F64_DIGITS) {
            Ok(answer) => Ok(Answer { radius: Vec::new(), ..answer }),
            Err(Error::NotEnclosed(why)) => Err(Error::Invalid(format!(
                "{} leaves the range of f64 here, and {why}",
                self.name
            ))),
            Err(error) => Err(error),
        }
    }

    /// The outputs of the plain `f64` path, which may overflow.
    pub fn floats(&self, arguments: &Arguments) -> Result<Outputs<f64>> {
        self.run(self.evaluator.float, arguments, 0.0)
    }

    pub(super) fn run<T: Real>(
        &self,
        routine: Routine<T>,
        arguments: &Arguments,
        like: T,
    ) -> Result<Outputs<T>> {
        let requirement = format_args!("come from {}", self.name);
        ensure(arguments.function == self.name, "the arguments", requirement, arguments.function)?;
        let outputs = routine(&Call { arguments, like })?;
        let mut declared = self.outputs.iter();
        let in_order = outputs.iter().all(|(name, _)| declared.any(|next| next == name));
        assert!(in_order, "a row returns outputs that it declares, in their order");
        Ok(outputs)
    }

    #[cfg(not(feature = "rigorous"))]
    fn enclose(&self, _: &Arguments, _: u32) -> Result<Answer> {
        Err(Error::NotEnclosed("this build lacks the feature `rigorous`".to_owned()))
    }
}
