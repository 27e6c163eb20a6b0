//! Raising the working precision until every enclosure is as narrow as was asked.

use super::answer::map_outputs;
use super::{Answer, Arguments, Function, Outputs, Routine};
use crate::number::{Decimal, Field, Interval};
use crate::{Error, Result};

/// Cancellation may cost this many bits, beyond four times those asked for, before we give up.
const MAX_LOST_BITS: u32 = 8192;

/// We also give up after this many rises in precision that did not narrow the enclosure.
const MAX_STALLS: u32 = 2;

/// An input with more significant bits than this is no mere printed `f64`: its last digits are meant.
const LONG_INPUT_BITS: u32 = 64;

/// Digits printed beyond those asked for, so that rounding the decimal adds little to the radius.
const EXTRA_DIGITS: u32 = 2;

/// Every number of the outputs.
fn numbers<T>(outputs: &Outputs<T>) -> impl Iterator<Item = &T> {
    outputs.iter().flat_map(|(_, value)| value.numbers())
}

impl Function {
    /// Whether the function can be evaluated to a given number of digits. A simulation cannot.
    pub fn has_enclosure(&self) -> bool {
        self.evaluator.enclosed.is_some()
    }

    /// Enclosures of the outputs, each with `digits` digits as [`Function::evaluate`] counts them.
    pub fn enclosures(&self, arguments: &Arguments, digits: u32) -> Result<Outputs<Interval>> {
        let Some(routine) = self.evaluator.enclosed else {
            return Err(Error::NotEnclosed(format!(
                "{} is a simulation, with no proved error",
                self.name
            )));
        };
        let first = self.narrow(routine, arguments, digits, Interval::bits_for(digits))?;
        // An input such as 2.000000000000000000001 may be what parts an output from zero, so an output
        // whose sign is open gets a second look, at a precision that holds all of the input's digits.
        let input_bits =
            arguments.numbers().map(|input| input.exact().significant_bits()).max().unwrap_or(0);
        if input_bits > LONG_INPUT_BITS && numbers(&first).any(|x| x.sign().is_none()) {
            let bits = Interval::bits_for(digits) + input_bits;
            return Ok(self.narrow(routine, arguments, digits, bits).unwrap_or(first));
        }
        Ok(first)
    }

    /// Raises the precision from `bits` until the outputs have `digits` digits.
    fn narrow(
        &self,
        routine: Routine<Interval>,
        arguments: &Arguments,
        digits: u32,
        mut bits: u32,
    ) -> Result<Outputs<Interval>> {
        let most_bits = 4 * bits + MAX_LOST_BITS;
        let (mut least_missing, mut stalls) = (f64::INFINITY, 0);
        // Outputs with enough digits after the point, in case significant ones are out of reach.
        let mut fallback = None;
        loop {
            let outputs = match self.run(routine, arguments, Interval::from_f64(0.0, bits)) {
                Err(error @ Error::NotEnclosed(_)) => return fallback.ok_or(error),
                outputs => outputs?,
            };
            // These bound the width, which is twice the radius: that leaves room for printing.
            let missing =
                numbers(&outputs).map(|x| x.missing_bits(digits, true)).fold(f64::MIN, f64::max);
            if missing <= 0.0 {
                return Ok(outputs);
            }
            stalls += u32::from(missing.is_finite() && missing > least_missing - 1.0);
            if numbers(&outputs).all(|x| x.has_digits(digits)) {
                fallback = Some(outputs);
            }
            if bits >= most_bits || stalls == MAX_STALLS {
                let why = format!(
                    "with {bits} bits of precision, the enclosure is still too wide for {digits} digits"
                );
                return fallback.ok_or(Error::NotEnclosed(why));
            }
            least_missing = least_missing.min(missing);
            bits += (1.5 * missing + 16.0).min(f64::from(bits)) as u32;
        }
    }

    /// The enclosures as they are printed.
    pub(crate) fn decimals(&self, arguments: &Arguments, digits: u32) -> Result<Outputs<Decimal>> {
        let enclosures = self.enclosures(arguments, digits)?;
        Ok(map_outputs(&enclosures, |x| x.to_decimal(digits + EXTRA_DIGITS)))
    }

    pub(super) fn enclose(&self, arguments: &Arguments, digits: u32) -> Result<Answer> {
        let decimals = self.decimals(arguments, digits)?;
        Ok(Answer {
            outputs: map_outputs(&decimals, |decimal| decimal.value.clone()),
            radius: map_outputs(&decimals, |decimal| decimal.radius.clone()),
        })
    }
}
