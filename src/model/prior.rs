//! The distribution of a node's label, and the whitened embedding of the labels.

use crate::Result;
use crate::error::ensure;
use crate::number::{Domain, Field, Matrix, Real};

/// The most groups that a model may have.
pub const MAX_GROUPS: usize = 1000;

/// The probabilities p₁, ..., p_k of the k labels. All are positive and they sum to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Prior<T = f64> {
    probabilities: Vec<T>,
}

impl<T: Field> Prior<T> {
    /// The prior proportional to `weights`: from 2 to [`MAX_GROUPS`] positive numbers.
    ///
    /// ```
    /// use sbm_limits::model::Prior;
    ///
    /// assert_eq!(Prior::new(&[3.0, 1.0])?.probabilities(), [0.75, 0.25]);
    /// # Ok::<(), sbm_limits::Error>(())
    /// ```
    pub fn new(weights: &[T]) -> Result<Self> {
        check_groups(weights.len())?;
        weights.iter().try_for_each(|weight| Domain::Positive.check("weights", weight))?;
        let total: T = weights.iter().cloned().sum();
        let probabilities: Vec<T> = weights.iter().map(|weight| weight.clone() / &total).collect();
        probabilities
            .iter()
            .try_for_each(|p| Domain::Positive.check("each normalised weight", p))?;
        Ok(Self { probabilities })
    }

    /// The number of groups, k.
    pub fn groups(&self) -> usize {
        self.probabilities.len()
    }

    /// The probability of each label.
    pub fn probabilities(&self) -> &[T] {
        &self.probabilities
    }
}

impl Prior {
    /// The prior with `groups` equally likely labels.
    pub fn uniform(groups: usize) -> Result<Self> {
        check_groups(groups)?;
        Self::new(&vec![1.0; groups])
    }
}

impl<T: Real> Prior<T> {
    /// The whitened labels μ₁, ..., μ_k, as the rows of a k × (k − 1) matrix.
    ///
    /// They have mean zero and identity covariance under the prior. With t_j = p_j + ... + p_k, the
    /// Gram-Schmidt process that fixes them gives
    ///
    /// ```text
    /// μ_a[j] = 0                          for a < j
    ///        = √(t_{j+1} / (p_j t_j))     for a = j
    ///        = −√(p_j / (t_j t_{j+1}))    for a > j
    /// ```
    ///
    /// Source: Reeves, Mayya and Volfovsky, Remark 1 and (4). Domain: any prior.
    ///
    /// ```
    /// use sbm_limits::model::Prior;
    ///
    /// assert_eq!(Prior::new(&[1.0, 1.0])?.whitened().entries(), [1.0, -1.0]);
    /// # Ok::<(), sbm_limits::Error>(())
    /// ```
    pub fn whitened(&self) -> Matrix<T> {
        let p = &self.probabilities;
        let mut tails = p.clone();
        for j in (1..p.len()).rev() {
            tails[j - 1] = tails[j].clone() + &p[j - 1];
        }
        let own = |j: usize| (tails[j + 1].clone() / &tails[j] / &p[j]).sqrt();
        let later: Vec<T> =
            (0..p.len() - 1).map(|j| -(p[j].clone() / &tails[j] / &tails[j + 1]).sqrt()).collect();
        Matrix::from_fn(p.len(), p.len() - 1, |a, j| match a.cmp(&j) {
            std::cmp::Ordering::Less => p[a].lift(0.0),
            std::cmp::Ordering::Equal => own(j),
            std::cmp::Ordering::Greater => later[j].clone(),
        })
    }

    /// The k × k matrix of the products μ_aᵀ R μ_b, for a symmetric R of size k − 1.
    ///
    /// ```
    /// use sbm_limits::{model::Prior, number::Matrix};
    ///
    /// let products = Prior::uniform(2)?.interactions(&Matrix::scalar(1, &3.0))?;
    /// assert_eq!(products.entries(), [3.0, -3.0, -3.0, 3.0]);
    /// # Ok::<(), sbm_limits::Error>(())
    /// ```
    pub fn interactions(&self, r: &Matrix<T>) -> Result<Matrix<T>> {
        r.check_symmetric("r", self.groups() - 1)?;
        let labels = self.whitened();
        Ok(staircase_product(&labels, &staircase_product(&labels, r).transpose()).mirrored())
    }

    /// The matrix with rows p_a μ_a. Its transpose is a left inverse of the whitened labels.
    pub(crate) fn weighted_labels(&self) -> Matrix<T> {
        let (p, labels) = (&self.probabilities, self.whitened());
        Matrix::from_fn(p.len(), p.len() - 1, |a, j| labels[(a, j)].clone() * &p[a])
    }
}

/// The product of the whitened labels with a matrix, in quadratic time: each column of the labels
/// is zero above the diagonal and constant below it, so a running sum serves every row.
fn staircase_product<T: Field>(labels: &Matrix<T>, right: &Matrix<T>) -> Matrix<T> {
    let mut earlier = vec![labels[(0, 0)].lift(0.0); right.columns()];
    Matrix::from_fn(labels.rows(), right.columns(), |a, j| {
        let mut entry = earlier[j].clone();
        if a < labels.columns() {
            entry += labels[(a, a)].clone() * &right[(a, j)];
            earlier[j] += labels[(a + 1, a)].clone() * &right[(a, j)];
        }
        entry
    })
}

pub(super) fn check_groups(groups: usize) -> Result<()> {
    let range = format_args!("be from 2 to {MAX_GROUPS}");
    ensure((2..=MAX_GROUPS).contains(&groups), "the number of groups", range, groups)
}
