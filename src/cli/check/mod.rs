//! `check`: testing other implementations.

mod cases;
mod estimator;
mod sampler;

use std::ffi::OsString;
use std::fmt::Display;

use clap::{Args, Subcommand};
use serde::Serialize;

use crate::Result;
use crate::check::Program;
use crate::cli::output::{Exit, print, print_json};

#[derive(Subcommand)]
pub enum Check {
    /// Compare a program's values of the formulas with the reference data
    Values(cases::Cases),
    /// Find the first step at which a program's BP or AMP leaves the reference
    Trace(cases::Cases),
    /// Test whether the draws of a sampler follow the model, and name what does not
    Sampler(Box<sampler::Sampler>),
    /// Score a program's guesses beside BP and the optimum, and test them for a leak of labels
    Estimator(Box<estimator::Estimator>),
}

impl Check {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Values(command) => command.values(),
            Self::Trace(command) => command.trace(),
            Self::Sampler(command) => command.run(),
            Self::Estimator(command) => command.run(),
        }
    }
}

/// The program under test.
#[derive(Args)]
struct Subject {
    /// Seconds that the program may take for each reply
    #[arg(long, value_name = "SECONDS", default_value_t = 30.0, allow_negative_numbers = true)]
    timeout: f64,
    /// The program and its arguments. It answers each line of its input with one line
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Subject {
    fn start(&self) -> Result<Program> {
        Program::start(&self.command, self.timeout)
    }
}

/// Prints a report, and turns its verdict into the exit status.
fn conclude(report: &(impl Display + Serialize), passed: bool, json: bool) -> Result<Exit> {
    if json { print_json(report) } else { print(report) }?;
    Ok(if passed { Exit::Success } else { Exit::CheckFailed })
}
