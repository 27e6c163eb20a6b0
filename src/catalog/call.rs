//! What a row's code sees: its arguments, exactly or in the arithmetic of this evaluation.

use super::given::Given;
use super::input::Argument;
use super::{Arguments, Input, Kind};
use crate::Result;
use crate::model::{Contextual, Prior};
use crate::number::{Domain, Matrix, Rational, Real};

/// Inputs that many rows share.
impl Input {
    pub(super) const LAMBDA: Self =
        Self::required("lambda", Kind::Number(Domain::Any), "strength of the graph's signal");
    pub(super) const MU: Self =
        Self::required("mu", Kind::Number(Domain::NonNegative), "strength of the features' signal");
    pub(super) const GAMMA: Self =
        Self::required("gamma", Kind::Number(Domain::Positive), "nodes for each feature, n/p");
    pub(super) const NODES: Self = Self::required("n", Kind::Count(1, 1 << 53), "number of nodes");
    pub(super) const DEGREE: Self =
        Self::required("degree", Kind::Number(Domain::Positive), "mean degree d");
    pub(super) const REVEALED: Self =
        Self::required("revealed", Kind::Number(Domain::Unit), "fraction of labels given").or("0");
    pub(super) const SEED: Self =
        Self::required("seed", Kind::Count(0, 1 << 53), "seed of the simulation").or("0");
    pub(super) const WEIGHTS: Self =
        Self::required("weights", Kind::List(Domain::Positive), "relative sizes of the k groups");
    pub(super) const R: Self =
        Self::required("r", Kind::Matrix, "the graph's signal matrix R, of size k - 1");
    pub(super) const S: Self =
        Self::required("s", Kind::Matrix, "signal-to-noise matrix S of the Gaussian channel");
}

/// One evaluation of a row in the arithmetic `T`.
///
/// Asking for an input that the row does not declare, or as another kind, is a bug in the row.
pub(super) struct Call<'a, T> {
    pub(super) arguments: &'a Arguments,
    /// A number at the working precision.
    pub(super) like: T,
}

impl<T: Real> Call<'_, T> {
    fn argument(&self, name: &str) -> &Argument {
        let found = self.arguments.values.iter().find(|(declared, _)| *declared == name);
        &found.expect("a row reads only the inputs that it declares").1
    }

    /// A number as it was given, for decisions that rounding must not affect.
    pub(super) fn exact(&self, name: &str) -> &Rational {
        self.given(name)[0].exact()
    }

    pub(super) fn real(&self, name: &str) -> T {
        self.given(name)[0].lift(&self.like)
    }

    pub(super) fn count(&self, name: &str) -> u64 {
        self.exact(name).to_count().expect("the input is declared as a count")
    }

    pub(super) fn word(&self, name: &str) -> &'static str {
        match self.argument(name) {
            Argument::Word(word) => word,
            _ => unreachable!("the input is declared as a choice"),
        }
    }

    pub(super) fn given(&self, name: &str) -> &[Given] {
        self.argument(name).numbers()
    }

    /// Whether a matrix was given as a number, which stands for that multiple of the identity.
    pub(super) fn is_multiple_of_identity(&self, name: &str) -> bool {
        matches!(self.argument(name), Argument::Number(_))
    }

    /// A matrix, refused unless it is exactly symmetric and of this size.
    pub(super) fn exact_matrix(&self, name: &str, size: usize) -> Result<Matrix<Rational>> {
        let Argument::Matrix(matrix) = self.argument(name) else {
            return Ok(Matrix::scalar(size, self.exact(name)));
        };
        let exact = matrix.map(|entry| entry.exact().clone());
        exact.check_symmetric(name, size).map(|()| exact)
    }

    /// The same in the arithmetic of this evaluation.
    pub(super) fn matrix(&self, name: &str, size: usize) -> Result<Matrix<T>> {
        let Argument::Matrix(matrix) = self.argument(name) else {
            return Ok(Matrix::scalar(size, &self.real(name)));
        };
        let mirrored = |i| (0..i).all(|j| matrix[(i, j)] == matrix[(j, i)]);
        if [matrix.rows(), matrix.columns()] != [size; 2] || !(0..size).all(mirrored) {
            // This names the fault.
            self.exact_matrix(name, size)?;
        }
        Ok(matrix.map(|entry| entry.lift(&self.like)))
    }

    /// The prior given by [`Input::WEIGHTS`].
    pub(super) fn prior(&self) -> Result<Prior<T>> {
        Prior::new(&Vec::from_iter(self.given("weights").iter().map(|x| x.lift(&self.like))))
    }

    /// The model given by [`Input::LAMBDA`], [`Input::MU`] and [`Input::GAMMA`].
    pub(super) fn contextual(&self) -> Result<Contextual<T>> {
        let [lambda, mu, gamma] = ["lambda", "mu", "gamma"].map(|name| self.real(name));
        Contextual::new(lambda, mu, gamma)
    }

    /// The same for a formula that reads its distance from the threshold, which is found exactly.
    pub(super) fn contextual_with_margin(&self) -> Result<Contextual<T>> {
        Ok(self.exact_contextual()?.rounded(&self.like))
    }

    pub(super) fn exact_contextual(&self) -> Result<Contextual<Rational>> {
        let [lambda, mu, gamma] = ["lambda", "mu", "gamma"].map(|name| self.exact(name).clone());
        Contextual::new(lambda, mu, gamma)
    }
}
