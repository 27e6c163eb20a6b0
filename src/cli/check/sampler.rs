//! `check sampler`.

use std::path::PathBuf;

use clap::Args;

use super::conclude;
use crate::Result;
use crate::check::sampler::{Draw, Stated, check};
use crate::cli::output::{Exit, progress, remark};
use crate::model::Parameters;

#[derive(Args)]
pub struct Sampler {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    stated: Stated,
    /// One draw each: edges.txt, labels.txt and, for the contextual model, features.npy
    #[arg(required = true, value_name = "DIR", help_heading = None)]
    folders: Vec<PathBuf>,
}

impl Sampler {
    pub fn run(self) -> Result<Exit> {
        let Self { json, mut stated, folders } = self;
        if stated.parameters == Parameters::default()
            && let Some(recorded) =
                Stated::recorded(&folders[0]).filter(|x| x.family == stated.family)
        {
            remark(format_args!(
                "note: testing against the model.json in {}",
                folders[0].display()
            ));
            stated.parameters = recorded.parameters;
        }
        let bar = progress(folders.len());
        let report = check(&stated, bar.wrap_iter(folders.iter()).map(|x| Draw::read(x, &stated)));
        bar.finish_and_clear();
        let report = report?;
        conclude(&report, report.passed, json)
    }
}
