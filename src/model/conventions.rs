//! Other people's ways of stating a model, and their translation.

#[cfg(feature = "cli")]
use super::parameters::number;
use super::parameters::required;
use super::{Contextual, ContextualGraph, Parameters, PlantedPartition, Prior};
use crate::error::ensure;
use crate::number::Domain;
use crate::{Error, Result};

/// Declares each convention once, as a field, a flag and a name.
macro_rules! conventions {
    ($(#[doc = $meaning:literal] $name:ident => $($replaced:ident)+,)*) => {
        /// The parameters of other papers and generators, which stand in for those of [`Parameters`].
        ///
        /// ```
        /// use sbm_limits::model::{Conventions, Parameters};
        ///
        /// let conventions = Conventions { c_in: Some(7.0), c_out: Some(1.0), ..Default::default() };
        /// let given = Parameters { dimension: Some(50), mu: Some(1.0), conventions, ..Default::default() };
        /// let model = given.contextual(100)?;
        /// assert_eq!((model.degree(), model.lambda()), (4.0, 1.5));
        /// # Ok::<(), sbm_limits::Error>(())
        /// ```
        #[derive(Clone, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Model, in other conventions"))]
        pub struct Conventions {
            $(
                #[doc = $meaning]
                #[cfg_attr(feature = "cli", arg(long, value_name = "X", value_parser = number, allow_hyphen_values = true))]
                pub $name: Option<f64>,
            )*
        }

        #[cfg(feature = "sweep")]
        impl Conventions {
            /// The name of each, and the parameters for which it stands in.
            pub(crate) const TABLE: &[(&str, &[&str])] = &[$((stringify!($name), &[$(stringify!($replaced)),+])),*];

            pub(crate) fn from_names(value: impl Fn(&str) -> Option<f64>) -> Self {
                Self { $($name: value(stringify!($name))),* }
            }
        }
    };
}

conventions! {
    /// n times the edge probability inside a group; Abbe's a
    c_in => degree lambda,
    /// n times the edge probability across groups; Abbe's b
    c_out => degree lambda,
    /// The edge probability inside a group
    p_in => degree lambda,
    /// The edge probability across groups
    p_out => degree lambda,
    /// Abbe's a for exact recovery: the probability inside a group is a ln(n)/n
    log_a => degree lambda,
    /// Abbe's b for exact recovery: the probability across groups is b ln(n)/n
    log_b => degree lambda,
    /// Decelle's epsilon, the ratio c_out/c_in; needs --degree
    decelle_epsilon => lambda,
    /// The share of the edges that lie inside a group; needs --degree
    homophily => lambda,
    /// The second eigenvalue, which Banks et al. call lambda; needs --degree
    eigenvalue => lambda,
    /// GPR-GNN's phi, from -1 to 1, which with --epsilon gives lambda and mu
    phi => lambda mu,
    /// GPR-GNN's epsilon, the margin above the threshold: lambda^2 + mu^2/gamma - 1
    epsilon => lambda mu,
    /// Duranthon and Zdeborova's alpha = n/p, which gives the dimension
    alpha => dimension,
}

/// The second eigenvalue L, from a convention's value and the number of groups.
type Eigenvalue = fn(f64, f64) -> f64;

impl Parameters {
    /// The same block model on this many `nodes`, with any convention replaced by the affinity.
    pub(crate) fn for_block(&self, nodes: usize) -> Result<Self> {
        self.check_block()?;
        let mut plain = self.without_conventions();
        if let Some(graph) = self.planted(nodes, self.group_count())? {
            plain.affinity = Some(graph.affinity());
        }
        Ok(plain)
    }

    /// The same contextual model on this many `nodes`, with any convention replaced by p, d, λ and
    /// μ. `features` is the dimension of the data, which serves if none is stated.
    pub(crate) fn for_contextual(&self, nodes: usize, features: Option<usize>) -> Result<Self> {
        self.check_contextual()?;
        let (mut plain, Conventions { phi, epsilon, alpha, .. }) =
            (self.without_conventions(), &self.conventions);
        if let Some(alpha) = alpha {
            exclusive(&[("--alpha", true), ("--dimension", self.dimension.is_some())])?;
            Domain::Positive.check("alpha", alpha)?;
            let dimension = (nodes as f64 / alpha).round();
            let range = format_args!("give from 1 to 2^32 features to the {nodes} nodes");
            ensure((1.0..=2f64.powi(32)).contains(&dimension), "alpha", range, alpha)?;
            plain.dimension = Some(dimension as usize);
        }
        if let Some(graph) = self.planted(nodes, Some(2))? {
            let degree = self.degree.unwrap_or(graph.degree());
            // The rates are valid, so only rounding can carry λ past its limit.
            let limit = ContextualGraph::largest_lambda(nodes, degree);
            (plain.degree, plain.lambda) =
                (Some(degree), Some(graph.lambda().min(limit).max(-limit)));
        }
        if let Some([phi, epsilon]) = pair([*phi, *epsilon], "--phi and --epsilon")? {
            exclusive(&[("--phi", true), ("--mu", self.mu.is_some())])?;
            let dimension = required(plain.dimension.or(features), "--dimension")?;
            ensure(dimension > 0, "dimension", "be at least 1", dimension)?;
            let model = Contextual::from_gpr_gnn(&phi, &epsilon, nodes as f64 / dimension as f64)?;
            (plain.lambda, plain.mu) = (Some(*model.lambda()), Some(*model.mu()));
        }
        Ok(plain)
    }

    /// The same degree-balanced model, with any convention replaced by d and the λ of R = λI.
    #[cfg(feature = "sweep")]
    pub(crate) fn for_balanced_block(&self, nodes: usize) -> Result<Self> {
        self.check_block()?;
        let mut plain = self.without_conventions();
        if let Some(graph) = self.planted(nodes, self.group_count())? {
            self.check_equal_groups("a convention")?;
            (plain.degree, plain.lambda) =
                (Some(graph.degree()), Some(graph.block_lambda(&(nodes as f64))?));
        }
        Ok(plain)
    }

    fn check_equal_groups(&self, beside: &str) -> Result<()> {
        let weights = self.weights.as_deref().unwrap_or_default();
        let equal = weights.iter().all(|&weight| weight == weights[0]);
        ensure(
            equal,
            "weights",
            format_args!("be equal beside {beside}"),
            format_args!("{weights:?}"),
        )
    }

    fn without_conventions(&self) -> Self {
        Self { conventions: Conventions::default(), ..self.clone() }
    }

    /// The graph's model, if a convention states it.
    fn planted(&self, nodes: usize, groups: Option<usize>) -> Result<Option<PlantedPartition>> {
        let (given, n) = (&self.conventions, nodes as f64);
        let pairs = [
            ("--c-in", pair([given.c_in, given.c_out], "--c-in and --c-out")?, 1.0),
            ("--p-in", pair([given.p_in, given.p_out], "--p-in and --p-out")?, n),
            ("--log-a", pair([given.log_a, given.log_b], "--log-a and --log-b")?, n.ln()),
        ];
        let singles: [(_, _, _, Eigenvalue); 3] = [
            ("--decelle-epsilon", given.decelle_epsilon, Domain::NonNegative, |x, k| {
                (1.0 - x) / (1.0 + (k - 1.0) * x)
            }),
            ("--homophily", given.homophily, Domain::Unit, |x, k| (k * x - 1.0) / (k - 1.0)),
            ("--eigenvalue", given.eigenvalue, Domain::Any, |x, _| x),
        ];
        let mut signals = vec![
            ("--lambda", self.lambda.is_some()),
            ("--r", self.r.is_some()),
            ("--affinity", self.affinity.is_some()),
            ("--phi", given.phi.is_some()),
        ];
        signals.extend(pairs.map(|(flag, values, _)| (flag, values.is_some())));
        signals.extend(singles.map(|(flag, value, ..)| (flag, value.is_some())));
        if *given != Conventions::default() {
            exclusive(&signals)?;
        }

        let groups = || {
            Prior::uniform(required(groups, "--groups or --weights")?).map(|prior| prior.groups())
        };
        let graph = if let Some(&(flag, Some(values), scale)) = pairs.iter().find(|x| x.1.is_some())
        {
            exclusive(&[(flag, true), ("--degree", self.degree.is_some())])?;
            PlantedPartition::new(groups()?, values[0] * scale, values[1] * scale)?
        } else if let Some(&(flag, Some(value), domain, eigenvalue)) =
            singles.iter().find(|x| x.1.is_some())
        {
            domain.check(flag, &value)?;
            self.check_equal_groups(flag)?;
            let (groups, degree) = (groups()?, required(self.degree, "--degree")?);
            PlantedPartition::from_eigenvalue(groups, &degree, &eigenvalue(value, groups as f64))?
        } else {
            return Ok(None);
        };
        graph.check_size(&n).map(|()| Some(graph))
    }
}

fn pair(values: [Option<f64>; 2], flags: &str) -> Result<Option<[f64; 2]>> {
    match values {
        [Some(first), Some(second)] => Ok(Some([first, second])),
        [None, None] => Ok(None),
        _ => Err(Error::Invalid(format!("{flags} must be given together"))),
    }
}

/// Refuses two flags that would both set one parameter.
fn exclusive(flags: &[(&str, bool)]) -> Result<()> {
    let mut given = flags.iter().filter(|(_, given)| *given).map(|(flag, _)| flag);
    let clash =
        |(a, b)| Error::Invalid(format!("{a} and {b} set the same parameter: give only one"));
    given.next().zip(given.next()).map(clash).map_or(Ok(()), Err)
}
