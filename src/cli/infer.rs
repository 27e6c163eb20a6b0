//! `infer`: the groups of a graph, from files.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde::Serialize;

use crate::Result;
use crate::cli::output::{Exit, print, print_json, remark};
use crate::inference::{Inference, Options, infer};
use crate::io::{Dataset, Files, GraphReport, write_marginals};
use crate::model::Description;
use crate::threads::with_threads;

/// The most groups for which the summary shows the affinity.
const SHOWN_GROUPS: usize = 8;

#[derive(Args)]
pub struct Infer {
    #[command(flatten)]
    files: Files,
    /// Write each node's id, group and probabilities to this file
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// The number of threads; by default, one for each core
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
pub struct Document<'a> {
    #[serde(flatten)]
    pub result: &'a Inference,
    pub input: &'a GraphReport,
}

impl Infer {
    pub fn run(self) -> Result<Exit> {
        with_threads(self.threads, || self.infer())
    }

    fn infer(&self) -> Result<Exit> {
        let out = self.out.as_deref().map(|path| self.files.output(path)).transpose()?;
        let start = Instant::now();
        let files = Files { nodes: self.options.parameters.nodes, ..self.files.clone() };
        let Dataset { observations, names, report, notes } = files.load()?;
        let load = start.elapsed().as_secs_f64();
        let result = infer(&observations, &self.options)?.after_loading(load, notes);
        if let Some(file) = out {
            let node = |row: usize| result.kept.as_ref().map_or(row, |kept| kept[row] as usize);
            let marginals = &result.estimate.marginals;
            write_marginals(file, |row| names.get(node(row)), &result.labels, marginals)?;
        }
        result.estimate.notes.iter().for_each(|note| remark(format_args!("note: {note}")));
        if self.json {
            print_json(Document { result: &result, input: &report })?;
        } else {
            print(summary(&result, &report))?;
        }
        if result.estimate.converged {
            return Ok(Exit::Success);
        }
        remark("warning: not converged; try --restarts or --max-sweeps");
        Ok(Exit::NotConverged)
    }
}

fn summary(result: &Inference, report: &GraphReport) -> String {
    let Inference { nodes, edges, estimate, .. } = result;
    let list = |numbers: &Vec<f64>| {
        numbers.iter().map(|number| format!("{number:.3}")).collect::<Vec<_>>().join(",")
    };
    let mut lines = vec![
        ("read", report.to_string()),
        ("graph", format!("{nodes} nodes, {edges} edges")),
        ("groups", estimate.groups.to_string()),
    ];
    match &estimate.model {
        Description::Block { weights, affinity, degree_corrected, .. } => {
            let correction = if *degree_corrected { ", degree-corrected" } else { "" };
            lines.push(("model", format!("block{correction}")));
            if weights.len() <= SHOWN_GROUPS {
                let rows: Vec<String> = affinity.iter().map(list).collect();
                lines.extend([("weights", list(weights)), ("affinity", rows.join(";"))]);
            }
        }
        Description::Contextual { dimension, degree, lambda, mu, .. } => {
            let values = format!("degree {degree:.3}, lambda {lambda:.3}, mu {mu:.3}");
            lines.push(("model", format!("contextual, dimension {dimension}, {values}")));
        }
    }
    if !estimate.learned.is_empty() {
        lines.push(("learned", estimate.learned.join(", ")));
    }
    let (answer, sweeps) = (if estimate.converged { "yes" } else { "NO" }, estimate.sweeps);
    let residual = estimate.residual;
    lines.push(("converged", format!("{answer}, {sweeps} sweeps, residual {residual:.1e}")));
    if !estimate.free_energy.is_nan() {
        lines.push(("free energy", format!("{:.6}", estimate.free_energy)));
    }
    if let Some(score) = &result.agreement {
        lines.push(("accuracy", format!("{:.4} on {} nodes", score.accuracy, score.scored_nodes)));
        lines.push(("overlap", format!("{:.4}", score.overlap)));
    }
    lines.iter().map(|(name, value)| format!("{name:13}{value}")).collect::<Vec<_>>().join("\n")
}
