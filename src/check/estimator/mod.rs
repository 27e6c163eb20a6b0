//! Scores an estimator beside belief propagation and the optimum, and tests it for a leak of labels.
//!
//! The estimator gets whole instances, hidden labels included, so that a pipeline can be tested with
//! its own loading and masking. `docs/checking-samplers.md` describes the test.

mod leak;
mod replicas;
mod report;

pub use report::{Accuracy, Report};

use self::leak::{Comparison, MIN_INSTANCES};
use super::sampler::Stated;
use super::{Family, Fault};
use crate::error::ensure;
use crate::kernel::{Score, cavity};
use crate::model::{
    BlockModel, Contextual, ContextualGraph, Description, Labels, Observations, Parameters, Prior,
};
use crate::sample::Draw;
use crate::{Error, Result, inference};

/// The most instances that may be asked for.
const MAX_INSTANCES: usize = 10_000;
/// The size of the populations behind the optimum, which gives it a standard error below that of the instances.
const POPULATION: usize = 4096;

/// The settings of [`check`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args), group(skip))]
pub struct Options {
    /// The model that the instances are drawn from
    pub family: Family,
    /// The chance that a node's label is revealed
    #[cfg_attr(feature = "cli", arg(long, value_name = "FRACTION", default_value_t = Self::default().revealed, allow_hyphen_values = true))]
    pub revealed: f64,
    /// The number of instances
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::default().instances))]
    pub instances: usize,
    /// The seed of the first instance; each later one adds 1
    #[cfg_attr(feature = "cli", arg(long, value_name = "S", default_value_t = Self::default().seed))]
    pub seed: u64,
    /// Leave out the cavity prediction, which is slow for many groups or a large degree
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_cavity: bool,
    /// The whole model, with its number of nodes.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub parameters: Parameters,
}

impl Default for Options {
    fn default() -> Self {
        let (family, parameters) = Default::default();
        Self { family, revealed: 0.0, instances: 10, seed: 0, no_cavity: false, parameters }
    }
}

/// Puts instances to an `estimator`, which returns a group from 0 for each node, until its first
/// [`Fault`]. An honest one fails with probability at most [`super::FALSE_ALARM`], at every size.
///
/// An instance always has `revealed`. An honest estimator does not depend on its other `labels`.
///
/// ```
/// use sbm_limits::check::estimator::{Options, check};
/// use sbm_limits::model::Parameters;
///
/// let (nodes, groups, degree, lambda) = (Some(300), Some(2), Some(3.0), Some(1.5));
/// let parameters = Parameters { nodes, groups, degree, lambda, ..Parameters::default() };
/// let options = Options { parameters, instances: 4, ..Options::default() };
/// assert!(check(&options, |instance| Ok(instance.labels.clone()))?.leak);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn check(
    options: &Options,
    mut estimator: impl FnMut(&Draw) -> Result<Vec<u32>, Fault>,
) -> Result<Report> {
    let Options { revealed, instances, seed, .. } = *options;
    let range = MIN_INSTANCES..=MAX_INSTANCES;
    let allowed = format_args!("be from {MIN_INSTANCES} to {MAX_INSTANCES}");
    ensure(range.contains(&instances), "instances", allowed, instances)?;
    ensure((0.0..1.0).contains(&revealed), "revealed", "be at least 0 and below 1", revealed)?;
    let model = Model::new(options)?;
    let mut report = Report::new(model.describe(), options);
    report.notes.extend(options.parameters.overruled_degree(&model.block));
    let (mut comparisons, mut ours, mut unsettled) = (Vec::new(), Vec::new(), 0);
    for seed in (0..instances as u64).map(|index| seed.wrapping_add(index)) {
        let instance = draw(options, seed)?;
        let guesses = match estimator(&instance).and_then(|guesses| admit(&instance, guesses)) {
            Ok(guesses) => guesses,
            Err(fault) => {
                report.fault = Some(Fault(format!("on the instance of seed {seed}, {fault}")));
                return Ok(report);
            }
        };
        let accuracy = |labels: &Vec<u32>| accuracy(&instance, labels, &guesses);
        let replicas = replicas::draw(&model, &instance);
        let on_replicas = replicas.iter().map(accuracy).collect::<Result<_>>()?;
        comparisons.push(Comparison { on_truth: accuracy(&instance.labels)?, on_replicas });
        let (accuracy, converged) = solve(instance)?;
        ours.push(accuracy);
        unsettled += usize::from(!converged);
    }
    if unsettled > 0 {
        report.notes.push(format!("{} did not converge on {unsettled} instances", report.method));
    }
    match (!options.no_cavity).then(|| model.optimum(revealed, seed)).transpose() {
        Ok(optimum) => report.optimum = optimum,
        Err(reason) => report.notes.push(format!("there is no cavity prediction: {reason}")),
    }
    report.conclude(&comparisons, &ours);
    Ok(report)
}

/// Either model. The graph of the contextual one is a block model too.
struct Model {
    nodes: usize,
    block: BlockModel,
    contextual: Option<ContextualGraph>,
}

impl Model {
    fn new(Options { family, parameters, .. }: &Options) -> Result<Self> {
        let nodes = parameters.required_nodes()?;
        if *family == Family::Contextual {
            let model = parameters.contextual(nodes)?;
            let block = BlockModel::new(Prior::uniform(2)?, model.affinity())?;
            return Ok(Self { nodes, block, contextual: Some(model) });
        }
        if parameters.s.is_some() {
            return Err(Error::Invalid("estimators are not checked with side information".into()));
        }
        Ok(Self { nodes, block: parameters.block(nodes)?, contextual: None })
    }

    fn describe(&self) -> Description {
        self.contextual
            .map_or_else(|| Description::block(&self.block, self.nodes, None), From::from)
    }

    /// The cavity prediction, from the informed start: where the starts differ, it is the higher.
    fn optimum(&self, revealed: f64, seed: u64) -> Result<Accuracy> {
        let population = Some(POPULATION);
        if let Some(model) = &self.contextual {
            let limit = Contextual::new(model.lambda(), model.mu(), model.gamma())?;
            let options = cavity::contextual::Options { revealed, population, seed };
            let found = cavity::contextual::predict(&limit, model.degree(), &options)?;
            return Ok(Accuracy { accuracy: found.accuracy, standard_error: found.standard_error });
        }
        let start = cavity::block::Start::Informed;
        let options = cavity::block::Options { start, revealed, population, seed };
        let found = cavity::block::predict(&self.block, &options)?;
        let rest = 1.0 - self.block.prior().probabilities().iter().copied().fold(0.0, f64::max);
        let standard_error = rest * found.standard_error;
        Ok(Accuracy { accuracy: 1.0 - rest * (1.0 - found.overlap), standard_error })
    }
}

fn draw(options: &Options, seed: u64) -> Result<Draw> {
    let sampler = if options.family == Family::Block { Draw::block } else { Draw::contextual };
    let instance = sampler(&options.parameters, seed)?.reveal(Some(options.revealed))?;
    if hidden(&instance).next().is_none() {
        return Err(Error::Invalid(format!("the instance of seed {seed} hides no label")));
    }
    Ok(instance)
}

/// The nodes whose labels are not revealed.
fn hidden(instance: &Draw) -> impl DoubleEndedIterator<Item = usize> + Clone {
    let known = instance.revealed.as_deref();
    (0..instance.labels.len()).filter(move |&node| known.is_none_or(|known| known[node].is_none()))
}

fn admit(instance: &Draw, guesses: Vec<u32>) -> Result<Vec<u32>, Fault> {
    let (count, nodes, groups) = (guesses.len(), instance.labels.len(), instance.model.groups());
    match guesses.iter().find(|&&group| group as usize >= groups) {
        _ if count != nodes => Err(Fault(format!("it gave {count} labels for {nodes} nodes"))),
        Some(group) => Err(Fault(format!("it gave the group {group}, not one below {groups}"))),
        None => Ok(guesses),
    }
}

/// The share of the hidden nodes on which two labellings agree, under the best relabelling.
fn accuracy(instance: &Draw, labels: &[u32], guesses: &[u32]) -> Result<f64> {
    let of_hidden = |all: &[u32]| Vec::from_iter(hidden(instance).map(|node| all[node]));
    Ok(Score::new(&of_hidden(labels), &of_hidden(guesses))?.accuracy)
}

/// The accuracy of `infer` with the true parameters, and whether it converged.
fn solve(Draw { model, seed, graph, labels, revealed, features, .. }: Draw) -> Result<(f64, bool)> {
    let names: Vec<String> = (0..model.groups()).map(|group| group.to_string()).collect();
    let name = |group: u32| names[group as usize].as_str();
    let revealed = revealed.map(|known| Labels::new(known.iter().map(|group| group.map(name))));
    let observations = Observations {
        features,
        revealed: revealed.filter(|revealed| !revealed.classes().is_empty()),
        truth: Some(Labels::new(labels.iter().map(|&group| Some(name(group))))),
        ..graph.into()
    };
    let parameters = Stated::from(model).parameters;
    let options = inference::Options { parameters, seed, ..Default::default() };
    let found = inference::infer(&observations, &options)?;
    Ok((found.agreement.expect("some label is hidden").accuracy, found.estimate.converged))
}
