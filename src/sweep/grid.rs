//! A checked plan: its cells, the numbering of its rows, and their seeds.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use rand::Rng;

use super::plan::{Axis, EXACT_INTEGERS, Method, Model, Plan, steps, whole};
use super::table::{Metric, Outcome};
use super::{block, contextual, conventions};
use crate::error::ensure;
use crate::model::Conventions;
use crate::sample::Stream;
use crate::{Error, Result};

/// The most rows of one sweep. All of them are held in memory.
pub(super) const MAX_ROWS: usize = 5_000_000;

/// What a sweep needs to know of a model.
pub(super) trait Experiment: Sync {
    fn methods(&self) -> &'static [Method];
    /// The columns of `results.csv`.
    fn metrics(&self) -> &'static [Metric];
    /// The parameters that the plan must give, and those that it may.
    fn parameters(&self, plan: &Plan) -> Result<(Vec<String>, Vec<String>)>;
    /// Refuses a point at which there is no model to sample from.
    fn check(&self, plan: &Plan, point: &Point) -> Result<()>;
    /// About how much memory one row needs.
    fn bytes(&self, plan: &Plan, point: &Point, method: Method) -> f64;
    fn measure(&self, plan: &Plan, point: &Point, method: Method, seed: u64) -> Result<Outcome>;
}

/// The value of every parameter at one cell.
#[derive(Clone, Debug)]
pub(super) struct Point<'a> {
    given: BTreeMap<&'a str, f64>,
    /// What follows from any conventions among them, or why nothing does.
    implied: std::result::Result<BTreeMap<&'static str, f64>, String>,
}

impl Point<'_> {
    pub fn get(&self, name: &str) -> Option<f64> {
        self.given.get(name).or_else(|| self.implied.as_ref().ok()?.get(name)).copied()
    }

    /// A parameter that the plan must give. It is NaN if a convention that is out of range gives it.
    pub fn value(&self, name: &str) -> f64 {
        self.get(name).unwrap_or(f64::NAN)
    }

    /// Refuses a cell whose conventions describe no model.
    fn checked(self) -> Result<Self> {
        self.implied.clone().map_err(Error::Invalid).map(|_| self)
    }

    /// The seed of a trial. It depends on the parameters' values, and not on which of them are
    /// axes nor on what other cells and methods the plan has.
    pub fn seed(&self, plan: &Plan, trial: usize) -> u64 {
        // Adding zero turns −0 into 0.
        let words = self.given.values().map(|value| (value + 0.0).to_bits()).chain([trial as u64]);
        let mix = |seed, word| Stream::Simulation.generator(seed, word).next_u64();
        words.fold(plan.seed, mix) % EXACT_INTEGERS
    }
}

impl Display for Point<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> =
            self.given.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        out.write_str(&parts.join(", "))
    }
}

/// What one row is about.
#[derive(Debug, PartialEq)]
pub(super) struct Task {
    pub method: Method,
    /// A value for each axis.
    pub coordinates: Vec<f64>,
    pub trial: usize,
}

/// The rows of a plan, numbered by method, then by each axis in turn, then by trial.
pub(super) struct Grid<'a> {
    pub plan: &'a Plan,
    pub experiment: &'static dyn Experiment,
    /// The values of each axis for methods that run on samples, and for predictions.
    lattices: [Vec<Vec<f64>>; 2],
}

impl<'a> Grid<'a> {
    pub fn new(plan: &'a Plan) -> Result<Self> {
        let experiment: &dyn Experiment = match plan.model {
            Model::Block => &block::Block,
            Model::Contextual => &contextual::Contextual,
        };
        check_settings(plan, experiment.methods())?;
        check_parameters(plan, experiment)?;
        let refined = |axis: &Axis| {
            let inner =
                axis.values.windows(2).flat_map(|ends| steps(ends[0], ends[1], axis.refine));
            let mut values: Vec<f64> = inner.chain(axis.values.last().copied()).collect();
            values.dedup_by(|next, last| next <= last);
            values
        };
        let plain = plan.axes.iter().map(|axis| axis.values.clone()).collect();
        let lattices = [plain, plan.axes.iter().map(refined).collect()];
        let grid = Self { plan, experiment, lattices };
        let rows = grid.rows();
        ensure(
            rows <= MAX_ROWS,
            "the number of rows",
            format_args!("be at most {MAX_ROWS}"),
            rows,
        )?;
        grid.check_some_cell()?;
        Ok(grid)
    }

    /// The values of each axis at which `method` is run.
    pub fn lattice(&self, method: Method) -> &[Vec<f64>] {
        &self.lattices[usize::from(method.is_prediction())]
    }

    pub fn trials(&self, method: Method) -> usize {
        if method.is_prediction() { 1 } else { self.plan.trials }
    }

    fn rows_of(&self, method: Method) -> usize {
        self.lattice(method).iter().map(Vec::len).fold(self.trials(method), usize::saturating_mul)
    }

    pub fn rows(&self) -> usize {
        self.plan.methods.iter().map(|&method| self.rows_of(method)).fold(0, usize::saturating_add)
    }

    pub fn task(&self, mut row: usize) -> Task {
        for &method in &self.plan.methods {
            if let Some(later) = row.checked_sub(self.rows_of(method)) {
                row = later;
                continue;
            }
            let (mut cell, trial) = (row / self.trials(method), row % self.trials(method));
            let mut coordinates = Vec::new();
            for values in self.lattice(method).iter().rev() {
                coordinates.insert(0, values[cell % values.len()]);
                cell /= values.len();
            }
            return Task { method, coordinates, trial };
        }
        unreachable!("the row lies beyond the grid")
    }

    /// The number of a task's row, if the plan has that task.
    pub fn row(&self, Task { method, coordinates, trial }: &Task) -> Option<usize> {
        let earlier = &self.plan.methods[..self.plan.methods.iter().position(|m| m == method)?];
        let mut cell = 0;
        for (values, value) in self.lattice(*method).iter().zip(coordinates) {
            let place = values.partition_point(|other| other < value);
            cell = cell * values.len() + (values.get(place)? == value).then_some(place)?;
        }
        let first: usize = earlier.iter().map(|&method| self.rows_of(method)).sum();
        (*trial < self.trials(*method)).then(|| first + cell * self.trials(*method) + trial)
    }

    pub fn point(&self, coordinates: &[f64]) -> Point<'a> {
        let fixed = self.plan.parameters.iter().map(|(name, &value)| (name.as_str(), value));
        let names = self.plan.axes.iter().map(|axis| axis.name.as_str());
        let given = fixed.chain(names.zip(coordinates.iter().copied())).collect();
        let implied = conventions::implied(self.plan, &given).map_err(|error| error.to_string());
        Point { given, implied }
    }

    pub fn seed(&self, task: &Task) -> u64 {
        self.point(&task.coordinates).seed(self.plan, task.trial)
    }

    /// Computes a row. A cell outside the model's or the method's domain gives a row that says so.
    pub fn compute(&self, task: &Task) -> Result<Outcome> {
        let measure =
            |point| self.experiment.measure(self.plan, &point, task.method, self.seed(task));
        match self.point(&task.coordinates).checked().and_then(measure) {
            // That is no property of the row, which another machine can compute.
            Err(error @ Error::OutOfMemory { .. }) => Err(error),
            outcome => Ok(outcome.unwrap_or_else(|error| Outcome::invalid(&error))),
        }
    }

    /// Invalid cells are part of a phase diagram, but a plan with nothing else is a mistake.
    fn check_some_cell(&self) -> Result<()> {
        let point = |row| self.point(&self.task(row).coordinates);
        let check = |row| self.experiment.check(self.plan, &point(row).checked()?);
        let method = self.plan.methods[0];
        match check(0) {
            Err(cause) if (0..self.rows_of(method)).all(|row| check(row).is_err()) => {
                Err(Error::Invalid(format!("no cell has a valid model: at {}, {cause}", point(0))))
            }
            _ => Ok(()),
        }
    }
}

fn check_settings(plan: &Plan, known: &[Method]) -> Result<()> {
    ensure(!plan.methods.is_empty(), "methods", "name at least one method", "none")?;
    let names = known.iter().map(|method| method.name()).collect::<Vec<_>>().join(", ");
    for (place, method) in plan.methods.iter().enumerate() {
        let choice = format_args!("be among {names} for this model");
        ensure(known.contains(method), "methods", choice, method.name())?;
        let twice = format_args!("{} twice", method.name());
        ensure(!plan.methods[..place].contains(method), "methods", "all differ", twice)?;
    }
    let counts =
        [("trials", plan.trials), ("restarts", plan.restarts), ("max_sweeps", plan.max_sweeps)];
    for (name, count) in counts {
        ensure((1..=1_000_000).contains(&count), name, "be from 1 to 1000000", count)?;
    }
    ensure(plan.seed < EXACT_INTEGERS, "seed", "be below 2^53", plan.seed)?;
    let tolerance = plan.tolerance;
    ensure(tolerance > 0.0 && tolerance < 1.0, "tolerance", "lie between 0 and 1", tolerance)
}

fn check_parameters(plan: &Plan, experiment: &dyn Experiment) -> Result<()> {
    let (needed, optional) = experiment.parameters(plan)?;
    let known = [&needed[..], &optional].concat();
    let is_convention = |name| Conventions::TABLE.iter().any(|(own, _)| *own == name);
    let fixed = plan.parameters.iter().map(|(name, value)| (name, std::slice::from_ref(value), 1));
    let axes = plan.axes.iter().map(|axis| (&axis.name, &axis.values[..], axis.refine));
    let mut seen = Vec::new();
    for (name, values, refine) in fixed.chain(axes) {
        let choice = format_args!("be one of {} in this plan", known.join(", "));
        ensure(
            known.contains(name) || is_convention(name),
            "a parameter",
            choice,
            format_args!("{name:?}"),
        )?;
        ensure(!seen.contains(&name), name, "be given once", "it twice")?;
        seen.push(name);
        ensure(!values.is_empty(), name, "have a value", "none")?;
        let is_count = name == "nodes" || name == "dimension";
        for &value in values {
            ensure(
                value.abs() <= 1e30,
                name,
                "be at most 1e30 in size",
                format_args!("{value:e}"),
            )?;
            if is_count {
                whole(name, value)?;
            }
        }
        for ends in values.windows(2) {
            let pair = format_args!("{} before {}", ends[0], ends[1]);
            ensure(ends[0] < ends[1], format_args!("the values of {name}"), "increase", pair)?;
        }
        let most = if is_count { 1 } else { (MAX_ROWS / values.len()).max(1) };
        let range = format_args!("be from 1 to {most} for {name}");
        ensure((1..=most).contains(&refine), "refine", range, refine)?;
    }
    match needed.iter().find(|name| !seen.contains(name) && !plan.implies(name)) {
        Some(name) => Err(Error::Invalid(format!("the plan needs {name}, fixed or as an axis"))),
        None => Ok(()),
    }
}

impl Plan {
    /// Whether `name` is a fixed parameter or an axis.
    pub(super) fn has(&self, name: &str) -> bool {
        self.parameters.contains_key(name) || self.axes.iter().any(|axis| axis.name == name)
    }
}
