//! `check estimator`.

use std::path::Path;

use clap::Args;
use serde::Deserialize;

use super::{Subject, conclude};
use crate::Result;
use crate::check::estimator::{Options, check};
use crate::check::{Fault, Program};
use crate::cli::output::{Exit, progress};
use crate::io::{io_error, write_sample};
use crate::sample::Draw;

#[derive(Args)]
pub struct Estimator {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten, next_help_heading = "Program")]
    subject: Subject,
}

impl Estimator {
    pub fn run(self) -> Result<Exit> {
        let scratch = tempfile::tempdir().map_err(io_error(std::env::temp_dir()))?;
        let (mut program, bar) = (self.subject.start()?, progress(self.options.instances));
        // A folder that cannot be written ends the check, but is no fault of the program.
        let mut stored = Ok(());
        let report = check(&self.options, |instance| {
            // Each instance has its own name, since a pipeline may cache by it.
            let folder = scratch.path().join(instance.seed.to_string());
            stored = write_sample(instance, &folder).map(drop);
            stored.as_ref().map_err(|error| Fault(error.to_string()))?;
            let guesses = ask(&mut program, instance, &folder);
            // Whatever is left goes with the scratch folder.
            let _ = std::fs::remove_dir_all(folder);
            bar.inc(1);
            guesses
        });
        bar.finish_and_clear();
        let report = stored.and(report)?;
        conclude(&report, report.passed, self.json)
    }
}

fn ask(program: &mut Program, instance: &Draw, folder: &Path) -> Result<Vec<u32>, Fault> {
    #[derive(Deserialize)]
    struct Reply {
        labels: Vec<u32>,
    }
    let (folder, nodes, groups) =
        (folder.to_string_lossy(), instance.labels.len(), instance.model.groups());
    let request = serde_json::json!({"folder": folder, "nodes": nodes, "groups": groups});
    let line = program.ask(&request.to_string())?;
    let expected = "a JSON object whose `labels` are whole numbers from 0";
    let reply = serde_json::from_str::<Reply>(&line).map_err(|_| Fault::rubbish(&line, expected));
    Ok(reply?.labels)
}
