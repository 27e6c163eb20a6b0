//! What a sweep computes, and its TOML form.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::grid::MAX_ROWS;
use crate::error::ensure;
use crate::io::io_error;
use crate::{Error, Result};

/// The version of the plan's keys, of the columns of `results.csv` and of the rule for seeds.
const FORMAT: i64 = 1;
/// Seeds and counts stay below this, so that a reader who takes them as doubles loses no digit.
pub(super) const EXACT_INTEGERS: u64 = 1 << 53;
const MAX_BYTES: u64 = 100_000_000;

const BUILT_IN: [(&str, &str); 4] = [
    ("figure-1a", include_str!("plans/figure-1a.toml")),
    ("figure-1b", include_str!("plans/figure-1b.toml")),
    ("contextual-phase", include_str!("plans/contextual-phase.toml")),
    ("gnn-benchmark", include_str!("plans/gnn-benchmark.toml")),
];

/// A model, its parameters and axes, and the methods to run at each cell.
///
/// It prints as TOML. Whether its parts fit together is checked when it is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    format: i64,
    /// The version of the program, in the copy that is kept beside the results.
    pub(super) version: Option<String>,
    #[serde(default)]
    pub(super) title: String,
    pub(super) model: Model,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) weights: Vec<f64>,
    pub(super) methods: Vec<Method>,
    #[serde(default)]
    pub(super) seed: u64,
    #[serde(default = "one")]
    pub(super) trials: usize,
    #[serde(default = "one")]
    pub(super) restarts: usize,
    #[serde(default = "default_tolerance")]
    pub(super) tolerance: f64,
    #[serde(default = "default_max_sweeps")]
    pub(super) max_sweeps: usize,
    #[serde(default)]
    pub(super) parameters: BTreeMap<String, f64>,
    pub(super) axes: Vec<Axis>,
}

fn one() -> usize {
    1
}

fn default_tolerance() -> f64 {
    1e-4
}

fn default_max_sweeps() -> usize {
    200
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Model {
    Block,
    Contextual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Method {
    Theory,
    Cavity,
    Bp,
    Amp,
    Linearised,
    Spectral,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Theory => "theory",
            Self::Cavity => "cavity",
            Self::Bp => "bp",
            Self::Amp => "amp",
            Self::Linearised => "linearised",
            Self::Spectral => "spectral",
        }
    }

    /// Whether it describes the limit of many nodes, and so needs no sample and only one trial.
    pub fn is_prediction(self) -> bool {
        matches!(self, Self::Theory | Self::Cavity)
    }
}

/// A parameter and the values that it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenAxis")]
pub(super) struct Axis {
    pub name: String,
    pub values: Vec<f64>,
    /// The number of parts into which each step is cut for the predictions.
    pub refine: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenAxis {
    name: String,
    values: Option<Vec<f64>>,
    from: Option<f64>,
    to: Option<f64>,
    count: Option<usize>,
    #[serde(default = "one")]
    refine: usize,
}

impl TryFrom<WrittenAxis> for Axis {
    type Error = Error;

    fn try_from(
        WrittenAxis { name, values, from, to, count, refine }: WrittenAxis,
    ) -> Result<Self> {
        let values = match (values, from, to, count) {
            (Some(values), None, None, None) => values,
            (None, Some(from), Some(to), Some(count)) => {
                let range = format_args!("be from 2 to {MAX_ROWS}");
                ensure((2..=MAX_ROWS).contains(&count), "count", range, count)?;
                steps(from, to, count - 1).chain([to]).collect()
            }
            _ => {
                let cause = "an axis needs either `values`, or `from`, `to` and `count`";
                return Err(Error::Invalid(cause.into()));
            }
        };
        Ok(Self { name, values, refine })
    }
}

/// The starts of `parts` equal steps from `from` to `to`.
///
/// They are rounded to 12 digits, so that three steps of 0.1 give the 0.3 that a user would type.
pub(super) fn steps(from: f64, to: f64, parts: usize) -> impl Iterator<Item = f64> {
    let decimals = (11.0 - from.abs().max(to.abs()).log10().floor()).clamp(0.0, 340.0) as usize;
    (0..parts).map(move |step| {
        let exact = from + (to - from) * step as f64 / parts as f64;
        if step == 0 { from } else { format!("{exact:.decimals$}").parse().unwrap_or(exact) + 0.0 }
    })
}

impl Plan {
    /// The names of the built-in plans.
    pub fn names() -> [&'static str; 4] {
        BUILT_IN.map(|(name, _)| name)
    }

    /// The built-in plan of this name, if there is one.
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        Some(Self::parse(text, Path::new(name)).expect("the built-in plans are well formed"))
    }

    /// The built-in plan of this name, or else the plan in this TOML file.
    pub fn load(source: &Path) -> Result<Self> {
        match source.to_str().and_then(Self::built_in) {
            Some(plan) => Ok(plan),
            None if source.exists() => Self::read(source),
            None => Err(Error::Invalid(format!(
                "{source:?} is neither a file nor a built-in plan ({})",
                Self::names().join(", ")
            ))),
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let mut text = String::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_string(&mut text))
            .map_err(io_error(path))?;
        let limit = format_args!("be below {MAX_BYTES} bytes");
        ensure((text.len() as u64) < MAX_BYTES, path.display(), limit, "more")?;
        Self::parse(&text, path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: i64,
        }
        let located = |error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            Error::Parse {
                path: path.to_owned(),
                line,
                message: error.message().replace('\n', " "),
            }
        };
        // The format comes first, since a later one may have keys that are unknown here.
        let Header { format } = toml::from_str(text).map_err(located)?;
        let name = format_args!("the format of {}", path.display());
        ensure(format == FORMAT, name, format_args!("be {FORMAT} for this version"), format)?;
        toml::from_str(text).map_err(located)
    }

    /// Gives `name` these values. One value fixes a parameter and several make it an axis.
    ///
    /// `seed`, `trials`, `restarts`, `tolerance`, `max_sweeps` and `weights` can be set too.
    pub fn set(&mut self, name: &str, values: &[f64]) -> Result<()> {
        let single = || {
            ensure(values.len() == 1, name, "be one number", format_args!("{values:?}"))?;
            Ok::<_, Error>(values[0])
        };
        match name {
            "seed" => self.seed = whole(name, single()?)?,
            "trials" => self.trials = whole(name, single()?)? as usize,
            "restarts" => self.restarts = whole(name, single()?)? as usize,
            "max_sweeps" => self.max_sweeps = whole(name, single()?)? as usize,
            "tolerance" => self.tolerance = single()?,
            "weights" => self.weights = values.to_vec(),
            _ if values.len() == 1 => {
                self.axes.retain(|axis| axis.name != name);
                self.parameters.insert(name.to_owned(), values[0]);
            }
            _ => {
                self.parameters.remove(name);
                let values = values.to_vec();
                match self.axes.iter_mut().find(|axis| axis.name == name) {
                    Some(axis) => axis.values = values,
                    None => self.axes.push(Axis { name: name.to_owned(), values, refine: 1 }),
                }
            }
        }
        Ok(())
    }

    /// Adopts the protocol of section 5 of Reeves, Mayya and Volfovsky: 10⁵ nodes, degree 30, and
    /// 8 trials of 15 starts each.
    pub fn use_full_protocol(&mut self) -> Result<()> {
        if self.model != Model::Block {
            return Err(Error::Invalid("only block-model plans have a full protocol".into()));
        }
        [("nodes", 1e5), ("degree", 30.0), ("trials", 8.0), ("restarts", 15.0)]
            .into_iter()
            .try_for_each(|(name, value)| self.set(name, &[value]))
    }

    /// Drops every method that runs on a sample.
    pub fn keep_theory_only(&mut self) {
        self.methods.retain(|method| method.is_prediction());
        if self.methods.is_empty() {
            self.methods.push(Method::Theory);
        }
    }

    /// The first key in which two plans differ, apart from the version.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let keys = |plan: &Self| {
            let mut keys = toml::Table::try_from(plan).expect("a plan is a table");
            keys.remove("version");
            keys
        };
        let (ours, theirs) = (keys(self), keys(other));
        ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key)).cloned()
    }
}

impl Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}

pub(super) fn whole(name: &str, value: f64) -> Result<u64> {
    let valid = value.fract() == 0.0 && (0.0..EXACT_INTEGERS as f64).contains(&value);
    ensure(valid, name, "be a whole number from 0 to 2^53 - 1", value)?;
    Ok(value as u64)
}
