//! A model in the form in which results and samples record it.

use serde::{Deserialize, Serialize};

use super::{BlockModel, ContextualGraph};
use crate::number::Matrix;

/// The parameters of a model, as plain numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Description {
    /// The block model.
    Block {
        /// n.
        nodes: usize,
        /// The average degree.
        degree: f64,
        /// The probability of each group.
        weights: Vec<f64>,
        /// n times the edge probabilities, by rows.
        affinity: Vec<Vec<f64>>,
        /// Whether those are multiplied by the degrees of both ends, each over the mean degree.
        degree_corrected: bool,
        /// The matrix S of the side information, if there is any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        s: Option<Vec<Vec<f64>>>,
    },
    /// The contextual model.
    Contextual {
        /// n.
        nodes: usize,
        /// p.
        dimension: usize,
        /// d.
        degree: f64,
        /// λ.
        lambda: f64,
        /// μ.
        mu: f64,
    },
}

impl Description {
    /// Describes a block model on this many `nodes`, without degree correction.
    pub fn block(model: &BlockModel, nodes: usize, s: Option<&Matrix<f64>>) -> Self {
        Self::Block {
            nodes,
            degree: model.degree(),
            weights: model.prior().probabilities().to_vec(),
            affinity: rows(model.affinity()),
            degree_corrected: false,
            s: s.map(rows),
        }
    }

    /// The number of groups.
    pub fn groups(&self) -> usize {
        match self {
            Self::Block { weights, .. } => weights.len(),
            Self::Contextual { .. } => 2,
        }
    }
}

impl From<ContextualGraph> for Description {
    fn from(model: ContextualGraph) -> Self {
        let (nodes, dimension, degree) = (model.nodes(), model.dimension(), model.degree());
        Self::Contextual { nodes, dimension, degree, lambda: model.lambda(), mu: model.mu() }
    }
}

/// A matrix as the list of its rows.
pub(crate) fn rows(matrix: &Matrix<f64>) -> Vec<Vec<f64>> {
    (0..matrix.rows()).map(|i| matrix.row(i).to_vec()).collect()
}
