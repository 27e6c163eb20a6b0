//! Rows for the Gaussian channel and the potential.

use super::{Call, Function, Input, Kind, Outputs, Tensor};
use crate::Result;
use crate::error::ensure;
use crate::model::Prior;
#[cfg(feature = "rigorous")]
use crate::number::Interval;
use crate::number::{Field, Matrix, Rational, Real};
use crate::theory::block;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "block.channel",
        summary: "The information I_X(S) and the MMSE matrix M_X(S) of the Gaussian channel.",
        source: "(7), (8), (9)",
        inputs: &[Input::WEIGHTS, Input::S],
        outputs: &["information", "mmse", "information_standard_error", "mmse_standard_error"],
        evaluator: evaluator!(channel),
    },
    Function {
        name: "block.channel_hessian",
        summary: "The Hessian of I_X, as the Kronecker product -E[C (x) C]/2 with C = Cov(X | Y).",
        source: "(10)",
        inputs: &[Input::WEIGHTS, Input::S],
        outputs: &["value", "standard_error"],
        evaluator: evaluator!(channel_hessian),
    },
    Function {
        name: "block.potential",
        summary: "The potential F(Delta, S) = I_X(S + Delta) + tr((R - R^-1 Delta)^2)/4.",
        source: "(11), (13)",
        inputs: &[
            Input::WEIGHTS,
            Input::R,
            Input::required("delta", Kind::Matrix, "the point Delta, positive semidefinite"),
            Input::S.or("0"),
        ],
        outputs: &["value", "standard_error"],
        evaluator: evaluator!(potential),
    },
    Function {
        name: "block.minimise",
        summary: "The global minimum of the potential, and in f64 its other stationary points. More \
                  than 4 groups must be equal, and Delta is then assumed to be a multiple of I.",
        source: "(12), Theorems 1 and 2",
        inputs: &[Input::WEIGHTS, Input::R, Input::S.or("0")],
        outputs: &[
            "value",
            "delta",
            "mmse",
            "uninformed_value",
            "uninformed_mmse",
            "stationary_values",
            "stationary_kinds",
            "stationary_deltas",
            "assumption",
        ],
        evaluator: evaluator!(minimise, Some(certified_minimum)),
    },
];

impl<T: Real> Call<'_, T> {
    /// A matrix that must be positive semidefinite. For an enclosure that is decided exactly. In
    /// `f64` the formulas allow for rounding, so that a printed singular matrix can be read back.
    pub(super) fn semidefinite(&self, name: &str, size: usize) -> Result<Matrix<T>> {
        let requirement = "be positive semidefinite";
        let matrix = self.tractable(name, size)?;
        if self.is_multiple_of_identity(name) {
            ensure(!matrix[(0, 0)].is_negative(), name, requirement, &self.given(name)[0])?;
        } else if T::RIGOROUS || (0..size).any(|i| matrix[(i, i)].is_negative()) {
            let exact = self.exact_matrix(name, size)?;
            let valid = (0..size).all(|i| !exact[(i, i)].is_negative())
                && (is_diagonal(&exact) || exact.ldl().is_some());
            ensure(valid, name, requirement, &exact)?;
        }
        Ok(matrix)
    }

    /// The matrix R of a potential. For an enclosure its signs are decided exactly.
    pub(super) fn one_signed(&self, size: usize) -> Result<Matrix<T>> {
        let matrix = self.tractable("r", size)?;
        if T::RIGOROUS && !self.is_multiple_of_identity("r") {
            let exact = self.exact_matrix("r", size)?;
            let negated = || exact.map(|entry| -entry.clone());
            let valid = exact.ldl().is_some() || negated().ldl().is_some();
            ensure(valid, "r", block::ONE_SIGN, &exact)?;
        }
        Ok(matrix)
    }

    /// A matrix, refused before any time goes into factoring it if no method could then use it.
    fn tractable(&self, name: &str, size: usize) -> Result<Matrix<T>> {
        let (most, purpose) = match T::RIGOROUS {
            true => (block::MAX_GRID_GROUPS, " to be enclosed"),
            false => (block::MAX_SAMPLED_GROUPS, ""),
        };
        if size >= most && !self.is_multiple_of_identity(name) {
            let exact = self.exact_matrix(name, size)?;
            let scalar = is_diagonal(&exact) && (1..size).all(|i| exact[(i, i)] == exact[(0, 0)]);
            let limit =
                format_args!("be at most {most}{purpose}, unless {name} is a multiple of I");
            ensure(scalar, "the number of groups", limit, size + 1)?;
        }
        self.matrix(name, size)
    }

    /// Whether the weights are all exactly equal.
    pub(super) fn has_equal_groups(&self) -> bool {
        self.given("weights").windows(2).all(|pair| pair[0] == pair[1])
    }
}

fn is_diagonal(matrix: &Matrix<Rational>) -> bool {
    (0..matrix.rows()).all(|i| matrix.row(i)[..i].iter().all(Field::is_zero))
}

fn channel<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let prior = call.prior()?;
    let size = prior.groups() - 1;
    let mut result = block::channel(&prior, &call.semidefinite("s", size)?)?;
    // Symmetry then makes M_X a multiple of I, which rounded inputs could not show.
    if call.is_multiple_of_identity("s") && call.has_equal_groups() {
        result.mmse = Matrix::scalar(size, &result.mmse[(0, 0)]);
    }
    let mut outputs =
        vec![("information", result.information.into()), ("mmse", result.mmse.into())];
    if let Some(error) = result.standard_error {
        outputs.push(("information_standard_error", error.information.into()));
        outputs.push(("mmse_standard_error", error.mmse.into()));
    }
    Ok(outputs)
}

fn channel_hessian<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let prior = call.prior()?;
    let result = block::channel_with_hessian(&prior, &call.semidefinite("s", prior.groups() - 1)?)?;
    let error = result.standard_error.and_then(|error| error.hessian);
    let named = [("value", result.hessian), ("standard_error", error)];
    Ok(named.into_iter().filter_map(|(name, matrix)| Some((name, matrix?.into()))).collect())
}

fn potential<T: Real>(call: &Call<T>) -> Result<Outputs<T>> {
    let prior = call.prior()?;
    let size = prior.groups() - 1;
    let (delta, s) = (call.semidefinite("delta", size)?, call.semidefinite("s", size)?);
    let r = call.one_signed(size)?;
    if T::RIGOROUS && size < block::MAX_GRID_GROUPS {
        // Δ lies in the range of R exactly when adding R² to it raises no rank.
        let exact = call.exact_matrix("r", size)?;
        let (square, delta) = (&exact * &exact, call.exact_matrix("delta", size)?);
        let rank = |matrix: &Matrix<Rational>| matrix.ldl().map(|ldl| ldl.pivots.len());
        ensure(rank(&square) == rank(&(&square + &delta)), "delta", block::IN_RANGE, &delta)?;
    }
    let mut outputs = vec![("value", block::potential(&prior, &r, &delta, &s)?.into())];
    if !T::RIGOROUS && prior.groups() > block::MAX_GRID_GROUPS {
        let error = block::channel(&prior, &(&s + &delta))?.standard_error;
        outputs.extend(error.map(|error| ("standard_error", error.information.into())));
    }
    Ok(outputs)
}

fn minimise(call: &Call<f64>) -> Result<Outputs<f64>> {
    let prior = call.prior()?;
    let size = prior.groups() - 1;
    let found = block::minimise(&prior, &call.one_signed(size)?, &call.semidefinite("s", size)?)?;
    let each = |part: fn(&block::Stationary) -> Tensor<f64>| {
        Tensor::List(found.points().iter().map(part).collect())
    };
    let mut outputs = minimum_outputs(found.global().clone());
    outputs.extend([
        ("uninformed_value", found.uninformed().value.into()),
        ("uninformed_mmse", found.uninformed().mmse.clone().into()),
        ("stationary_values", each(|point| point.value.into())),
        (
            "stationary_kinds",
            each(|at| Tensor::Word(if at.stable { "stable" } else { "unstable" })),
        ),
        ("stationary_deltas", each(|point| point.delta.clone().into())),
    ]);
    outputs.extend(assumption(&prior));
    Ok(outputs)
}

#[cfg(feature = "rigorous")]
fn certified_minimum(call: &Call<Interval>) -> Result<Outputs<Interval>> {
    let prior = call.prior()?;
    let size = prior.groups() - 1;
    let (r, s) = (call.one_signed(size)?, call.semidefinite("s", size)?);
    let mut outputs = minimum_outputs(block::certify_minimum(&prior, &r, &s)?);
    outputs.extend(assumption(&prior));
    Ok(outputs)
}

fn minimum_outputs<T: Real>(point: block::Stationary<T>) -> Outputs<T> {
    vec![("value", point.value.into()), ("delta", point.delta.into()), ("mmse", point.mmse.into())]
}

pub(super) fn assumption<T: Real>(prior: &Prior<T>) -> Option<(&'static str, Tensor<T>)> {
    let words = Tensor::Word("Delta is a multiple of I");
    block::assumes_isotropy(prior).then_some(("assumption", words))
}

#[cfg(all(test, feature = "rigorous"))]
mod tests {
    use super::super::{Answer, find};
    use super::*;

    fn ask(function: &str, inputs: &[(&str, &str)], digits: u32) -> Result<Answer> {
        let function = find(function)?;
        let inputs = inputs.iter().map(|&(name, text)| (name, Tensor::from(text)));
        function.evaluate(&function.parse(inputs)?, Some(digits))
    }

    #[test]
    fn digits_that_cannot_be_proved_are_refused_with_the_reason() {
        let diagonal = "1,0,0,0;0,1,0,0;0,0,1,0;0,0,0,2";
        let cases = [
            ("block.channel", "4,3,2,1", ("s", "1"), 30, "needs a grid of over"),
            ("block.channel", "1,1,1,1,1", ("s", "1e-20"), 300, "terms, and the limit is"),
            ("block.channel", "1,1,1,1,1", ("s", diagonal), 5, "unless s is a multiple of I"),
            ("block.channel", "1,1,1,1,2", ("s", "1"), 5, "enclosed only for at most 4"),
            ("block.channel", "1,1,1", ("s", "1,1;1,0.99999999999999999999"), 5, "semidefinite"),
            ("block.minimise", "1,1,1", ("r", "1,0;0,-1e-30"), 5, "eigenvalues of both signs"),
            ("block.minimise", "1,9", ("r", "0.9205951671"), 8, "cannot be told apart"),
            ("block.minimise", "1,1,1,1", ("r", "2"), 5, "not certified for four groups"),
        ];
        for (function, weights, matrix, digits, reason) in cases {
            let error = ask(function, &[("weights", weights), matrix], digits).unwrap_err();
            assert!(error.to_string().contains(reason), "{error}");
        }
    }

    #[test]
    fn significant_digits_out_of_reach_leave_those_after_the_point() {
        // The entry of M_X off the diagonal is a tiny difference of large overlaps.
        let inputs = [("weights", "1,1,1,1"), ("s", "8,1e-6,0;1e-6,8,0;0,0,8")];
        let answer = ask("block.channel", &inputs, 10).unwrap();
        let mmse = |outputs: &Outputs<String>| -> Vec<f64> {
            outputs[1].1.numbers().iter().map(|text| text.parse().unwrap()).collect()
        };
        let (entry, radii) = (mmse(&answer.outputs)[1].abs(), mmse(&answer.radius));
        assert!(radii.iter().all(|&radius| radius <= 1e-10));
        assert!(entry * 1e-10 < radii[1] && radii[1] < entry, "{entry} and {radii:?}");
    }
}
