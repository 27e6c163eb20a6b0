//! Equal groups with one edge rate inside and one across, and the ways in which that is stated.

use super::check_degree;
use super::prior::check_groups;
use crate::Result;
use crate::error::ensure;
use crate::number::{Domain, Matrix, Real};

/// The planted partition: k equal groups, with edge probability c_in/n inside and c_out/n across.
///
/// ```text
/// d = (c_in + (k − 1) c_out)/k        L = (c_in − c_out)/(k d)
/// c_in = d (1 + (k − 1) L)            c_out = d (1 − L)
/// ```
///
/// Source: (91) of the contextual supplement, which has k = 2 and λ = L √d. Domain: rates that are
/// not negative, and not both zero.
///
/// ```
/// use sbm_limits::model::PlantedPartition;
///
/// let graph = PlantedPartition::new(2, 7.0, 1.0)?;
/// assert_eq!((graph.degree(), graph.lambda(), graph.homophily()), (4.0, 1.5, 0.875));
/// assert_eq!(PlantedPartition::from_eigenvalue(2, &4.0, &0.75)?, graph);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlantedPartition<T = f64> {
    groups: usize,
    c_in: T,
    c_out: T,
}

impl<T: Real> PlantedPartition<T> {
    /// The model with these rates.
    pub fn new(groups: usize, c_in: T, c_out: T) -> Result<Self> {
        check_groups(groups)?;
        Domain::NonNegative.check("c_in", &c_in)?;
        Domain::NonNegative.check("c_out", &c_out)?;
        let model = Self { groups, c_in, c_out };
        Domain::Positive.check("the average degree", &model.degree()).map(|()| model)
    }

    /// The model with average degree d and second eigenvalue L, from −1/(k − 1) to 1.
    pub fn from_eigenvalue(groups: usize, degree: &T, eigenvalue: &T) -> Result<Self> {
        Domain::Positive.check("degree", degree)?;
        let shares = [eigenvalue.clone() * (groups as f64 - 1.0) + 1.0, -eigenvalue.clone() + 1.0];
        // A model with forbidden edges may miss the end of the range by its rounding.
        let rounding = degree.lift(if T::RIGOROUS { 0.0 } else { -1e-14 });
        let valid = eigenvalue.is_finite() && !shares.iter().any(|share| share.is_below(&rounding));
        let range = format_args!("be from {} to 1", -1.0 / (groups as f64 - 1.0));
        ensure(
            valid,
            "the second eigenvalue (lambda over the root of the degree)",
            range,
            eigenvalue,
        )?;
        let [c_in, c_out] = shares.map(|share| share.max(&share.lift(0.0)) * degree);
        Self::new(groups, c_in, c_out)
    }

    /// Refuses rates that do not give probabilities on n nodes.
    pub fn check_size(&self, n: &T) -> Result<()> {
        let most = self.c_in.max(&self.c_out);
        let range = format_args!("be at most the {n} nodes, to give a probability");
        ensure(!n.is_below(&most), "each of c_in and c_out", range, most)
    }

    /// c_in and c_out.
    pub fn rates(&self) -> [&T; 2] {
        [&self.c_in, &self.c_out]
    }

    /// The k × k matrix of the rates.
    pub fn affinity(&self) -> Matrix<T> {
        Matrix::from_fn(self.groups, self.groups, |a, b| self.rates()[usize::from(a != b)].clone())
    }

    /// k d.
    fn total(&self) -> T {
        self.c_out.clone() * (self.groups - 1) as f64 + &self.c_in
    }

    /// The average degree, d.
    pub fn degree(&self) -> T {
        self.total() / self.groups as f64
    }

    /// L, the second eigenvalue of the chain that takes a node's group to a neighbour's.
    pub fn eigenvalue(&self) -> T {
        (self.c_in.clone() - &self.c_out) / self.total()
    }

    /// The expected share of the edges that lie inside a group.
    pub fn homophily(&self) -> T {
        self.c_in.clone() / self.total()
    }

    /// λ = L √d, as the contextual model has it.
    pub fn lambda(&self) -> T {
        self.eigenvalue() * self.degree().sqrt()
    }

    /// λ/√(1 − d/n), the λ for which the block model with R = λI is this one on n nodes.
    pub fn block_lambda(&self, n: &T) -> Result<T> {
        check_degree(n, &self.degree())?;
        Ok(self.lambda() / (-self.degree() / n + 1.0).sqrt())
    }
}
