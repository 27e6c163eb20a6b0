//! A model as a user states it: in part, and in any of several ways.

use super::{BlockModel, ContextualGraph, Conventions, Prior};
use crate::error::ensure;
use crate::number::{Field, Matrix, Rational};
use crate::{Error, Result};

/// The model flags that all commands share. Any of them may be missing.
///
/// ```
/// use sbm_limits::model::Parameters;
///
/// let (degree, groups, lambda) = (Some(5.0), Some(2), Some(0.0));
/// let model = Parameters { degree, groups, lambda, ..Parameters::default() }.block(1024)?;
/// assert_eq!(model.affinity().entries(), [5.0; 4]);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Model"))]
pub struct Parameters {
    /// The number of nodes n
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = count, allow_hyphen_values = true))]
    pub nodes: Option<usize>,
    /// The average degree d
    #[cfg_attr(feature = "cli", arg(long, value_name = "D", value_parser = number, allow_hyphen_values = true))]
    pub degree: Option<f64>,
    /// The number of groups k
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", value_parser = count, allow_hyphen_values = true))]
    pub groups: Option<usize>,
    /// The relative sizes of the groups, like 0.6,0.3,0.1
    #[cfg_attr(feature = "cli", arg(long, value_name = "W", value_parser = number, value_delimiter = ',', allow_hyphen_values = true))]
    pub weights: Option<Vec<f64>>,
    /// The strength of the graph's signal: R = lambda I
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", value_parser = number, allow_hyphen_values = true))]
    pub lambda: Option<f64>,
    /// The signal matrix R of size k - 1, like 1.5,0;0,1.1, or a number (times I)
    #[cfg_attr(feature = "cli", arg(long, value_parser = Parameters::parse_matrix, allow_hyphen_values = true))]
    pub r: Option<Matrix<f64>>,
    /// n times the edge probabilities, like 9,1;1,9
    #[cfg_attr(feature = "cli", arg(long, value_name = "C", value_parser = Parameters::parse_matrix, allow_hyphen_values = true))]
    pub affinity: Option<Matrix<f64>>,
    /// The matrix S of Gaussian side information, of size k - 1, or a number (times I)
    #[cfg_attr(feature = "cli", arg(long, value_parser = Parameters::parse_matrix, allow_hyphen_values = true))]
    pub s: Option<Matrix<f64>>,
    /// The number of features p of the contextual model
    #[cfg_attr(feature = "cli", arg(long, value_name = "P", value_parser = count, allow_hyphen_values = true))]
    pub dimension: Option<usize>,
    /// The strength of the features' signal in the contextual model
    #[cfg_attr(feature = "cli", arg(long, value_name = "M", value_parser = number, allow_hyphen_values = true))]
    pub mu: Option<f64>,
    /// The same, as other papers and generators state them.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub conventions: Conventions,
}

impl Parameters {
    /// Reads a matrix as it is typed, with commas within rows and semicolons between them.
    pub fn parse_matrix(text: &str) -> Result<Matrix<f64>> {
        let rows = text.split(';').map(|row| row.split(',').map(number).collect());
        Matrix::from_rows(rows.collect::<Result<Vec<Vec<f64>>>>()?)
    }

    /// The number of nodes, for a use that cannot do without it.
    pub(crate) fn required_nodes(&self) -> Result<usize> {
        required(self.nodes, "--nodes")
    }

    /// The number of groups, if any parameter fixes it.
    pub(crate) fn group_count(&self) -> Option<usize> {
        let whitened = [&self.r, &self.s].into_iter().flatten().find(|matrix| matrix.rows() > 1);
        (self.groups.or(self.weights.as_ref().map(Vec::len)))
            .or(self.affinity.as_ref().map(Matrix::rows))
            .or(whitened.map(|matrix| matrix.rows() + 1))
    }

    /// Whether λ, R or the affinity is given.
    pub(crate) fn has_signal(&self) -> bool {
        self.lambda.is_some() || self.r.is_some() || self.affinity.is_some()
    }

    /// The distribution of the labels: the weights, or else equal groups.
    pub fn prior(&self) -> Result<Prior> {
        let groups = required(self.group_count(), "--groups or --weights")?;
        let Some(weights) = &self.weights else { return Prior::uniform(groups) };
        let count = weights.len();
        ensure(count == groups, "groups", format_args!("match the {count} weights"), groups)?;
        Prior::new(weights)
    }

    /// The block model on this many `nodes`.
    pub fn block(&self, nodes: usize) -> Result<BlockModel> {
        let Self { lambda, r, affinity, .. } = self.for_block(nodes)?;
        let prior = self.prior()?;
        let size = prior.groups() - 1;
        let r = match (lambda, &r, &affinity) {
            (Some(lambda), None, None) => Matrix::scalar(size, &lambda),
            (None, Some(r), None) => widened(r, size),
            (None, None, Some(affinity)) => {
                let model = BlockModel::new(prior, affinity.clone())?;
                let most = affinity.entries().iter().copied().fold(0.0, f64::max);
                let range = format_args!("be at most the {nodes} nodes, to give a probability");
                return ensure(most <= nodes as f64, "affinity", range, most).map(|()| model);
            }
            _ => return Err(Error::Invalid("give one of --lambda, --r and --affinity".into())),
        };
        BlockModel::degree_balanced(nodes, required(self.degree, "--degree")?, prior, &r)
    }

    /// The matrix S for this many `groups`, if there is side information.
    pub(crate) fn side_matrix(&self, groups: usize) -> Option<Matrix<f64>> {
        self.s.as_ref().map(|s| widened(s, groups - 1))
    }

    /// The contextual model on this many `nodes`.
    pub fn contextual(&self, nodes: usize) -> Result<ContextualGraph> {
        let Self { dimension, degree, lambda, mu, .. } = self.for_contextual(nodes, None)?;
        let dimension = required(dimension, "--dimension")?;
        let (degree, mu) = (required(degree, "--degree")?, required(mu, "--mu")?);
        ContextualGraph::new(nodes, dimension, degree, required(lambda, "--lambda")?, mu)
    }

    /// A warning if `degree` is given beside an affinity that has another average degree.
    pub(crate) fn overruled_degree(&self, model: &BlockModel) -> Option<String> {
        let (given, actual) = (self.degree.filter(|_| self.affinity.is_some())?, model.degree());
        let warning = || format!("--degree {given} is ignored: the affinity gives {actual:.6}");
        ((given - actual).abs() > 1e-3 * actual).then(warning)
    }

    /// Refuses parameters that the block model does not have.
    pub(super) fn check_block(&self) -> Result<()> {
        let Conventions { phi, epsilon, alpha, .. } = self.conventions;
        let foreign = [
            ("--mu", self.mu.is_some()),
            ("--dimension", self.dimension.is_some()),
            ("--phi", phi.is_some()),
            ("--epsilon", epsilon.is_some()),
            ("--alpha", alpha.is_some()),
        ];
        refuse_any(&foreign, "needs the contextual model, which has features")
    }

    /// Refuses parameters that the contextual model does not have.
    pub(super) fn check_contextual(&self) -> Result<()> {
        let unequal = |weights: &Vec<f64>| weights.len() != 2 || weights[0] != weights[1];
        let foreign = [
            ("--groups", self.groups.is_some_and(|groups| groups != 2)),
            ("--weights", self.weights.as_ref().is_some_and(unequal)),
            ("--r", self.r.is_some()),
            ("--affinity", self.affinity.is_some()),
            ("--s", self.s.is_some()),
        ];
        refuse_any(&foreign, "does not fit the contextual model: two equal groups, lambda and mu")
    }
}

pub(super) fn required<T>(value: Option<T>, flags: &str) -> Result<T> {
    value.ok_or_else(|| Error::Invalid(format!("the model needs {flags}")))
}

fn refuse_any(flags: &[(&str, bool)], why: &str) -> Result<()> {
    let given = flags.iter().find(|(_, given)| *given);
    given.map_or(Ok(()), |(flag, _)| Err(Error::Invalid(format!("{flag} {why}"))))
}

/// One number stands for that multiple of the identity.
fn widened(matrix: &Matrix<f64>, size: usize) -> Matrix<f64> {
    match matrix.entries() {
        [number] => Matrix::scalar(size, number),
        _ => matrix.clone(),
    }
}

pub(super) fn number(text: &str) -> Result<f64> {
    let value = text.trim().parse::<Rational>()?.to_f64();
    ensure(value.is_finite(), "a parameter", "be finite in double precision", text).map(|()| value)
}

#[cfg(feature = "cli")]
fn count(text: &str) -> Result<usize> {
    let count = text.parse::<Rational>()?.to_count().and_then(|count| count.try_into().ok());
    count.ok_or_else(|| Error::out_of_range("a count", "be a whole number below 2^64", text))
}
