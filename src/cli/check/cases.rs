//! `check values` and `check trace`, which put the reference cases to a program.

use clap::Args;

use super::{Subject, conclude};
use crate::Result;
use crate::check::values::Reply;
use crate::check::{Fault, trace, values};
use crate::cli::output::Exit;

#[derive(Args)]
pub struct Cases {
    /// Send only the cases of this function, or those whose id contains this text
    #[arg(long, value_name = "PATTERN", default_value = "", hide_default_value = true)]
    only: String,
    /// Accept errors up to this size, as single precision needs; for traces at most 0.001
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
    tolerance: f64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

impl Cases {
    pub fn values(self) -> Result<Exit> {
        let mut ask = self.start()?;
        let report = values::check(&self.only, self.tolerance, |case| ask(case.request()))?;
        conclude(&report, report.passed, self.json)
    }

    pub fn trace(self) -> Result<Exit> {
        let mut ask = self.start()?;
        let report = trace::check(&self.only, self.tolerance, |case| ask(case.request()))?;
        conclude(&report, report.passed, self.json)
    }

    fn start(&self) -> Result<impl FnMut(String) -> Result<Reply, Fault>> {
        let mut program = self.subject.start()?;
        Ok(move |request: String| Reply::parse(&program.ask(&request)?))
    }
}
