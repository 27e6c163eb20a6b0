//! `sweep` and `plot`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::Result;
use crate::cli::output::{self, Exit};
use crate::sweep::{self, Plan, Progress, Shard, Summary};
use crate::threads::with_threads;

/// The time between two lines of progress, where there is no terminal for a bar.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    request: Request,
    /// The folder for results.csv. Run the same command again to resume
    #[arg(long, value_name = "DIR", required_unless_present = "print_plan")]
    out: Option<PathBuf>,
    /// Print the plan as TOML, and run nothing
    #[arg(long, conflicts_with_all = ["out", "json"])]
    print_plan: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Request {
    #[arg(help = format!("A TOML file, or one of {}", Plan::names().join(", ")))]
    plan: PathBuf,
    /// Compute only share I of N, with I from 1. Shards can run at once in one folder
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Use the paper's protocol: 100000 nodes, degree 30, 8 trials of 15 starts
    #[arg(long)]
    full: bool,
    /// Compute only the predictions, and draw no samples
    #[arg(long)]
    theory_only: bool,
    /// Change the plan, as in trials=5, lambda2=1.5 or lambda1=0.5,1,2. Can be repeated
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment)]
    set: Vec<(String, Vec<f64>)>,
    /// The number of threads; by default, one for each core
    #[arg(long)]
    pub threads: Option<usize>,
}

fn assignment(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, values) = text.split_once('=').ok_or("expected NAME=VALUES")?;
    let number = |word: &str| word.trim().parse().map_err(|_| format!("{word:?} is not a number"));
    Ok((name.to_owned(), values.split(',').map(number).collect::<Result<_, _>>()?))
}

impl Request {
    pub fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::load(&self.plan)?;
        if self.full {
            plan.use_full_protocol()?;
        }
        if self.theory_only {
            plan.keep_theory_only();
        }
        self.set.iter().try_for_each(|(name, values)| plan.set(name, values))?;
        Ok(plan)
    }
}

impl Sweep {
    pub fn run(self) -> Result<Exit> {
        let (plan, Request { shard, threads, .. }) = (self.request.plan()?, self.request);
        let Some(folder) = &self.out else {
            output::print(plan.to_string().trim_end())?;
            return Ok(Exit::Success);
        };

        let style = ProgressStyle::with_template("{bar:30} {msg}").expect("the template is valid");
        let (bar, mut logged) = (ProgressBar::no_length().with_style(style), Instant::now());
        let watch = |Progress { done, total, left, .. }| {
            let left = left.map(|left| format!(", about {} left", HumanDuration(left)));
            let line = format!("{done} of {total} rows{}", left.unwrap_or_default());
            if bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
                output::remark(&line);
                logged = Instant::now();
            }
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(line);
            ControlFlow::Continue(())
        };
        let summary = with_threads(threads, || sweep::run(&plan, folder, shard, watch));
        bar.finish_and_clear();
        report(&summary?, self.json)?;
        Ok(Exit::Success)
    }
}

fn report(summary: &Summary, json: bool) -> Result<bool> {
    let Summary { results, rows, computed, missing, unconverged, invalid, .. } = summary;
    if *unconverged > 0 {
        output::remark(format_args!("note: {unconverged} rows are marked unconverged"));
    }
    if let Some(cause) = &summary.first_invalid {
        output::remark(format_args!(
            "note: {invalid} rows are marked invalid; in the first, {cause}"
        ));
    }
    if json {
        return output::print_json(summary);
    }
    let counts = format_args!("{rows} rows, {computed} computed now, {missing} missing");
    output::print(format_args!("{}: {counts}", results.display()))
}

#[derive(Args)]
pub struct Plot {
    /// The folder of a sweep, finished or not
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The picture, whose name ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Plot {
    pub fn run(self) -> Result<Exit> {
        let missing = sweep::plot(&self.folder, &self.out)?;
        if missing > 0 {
            output::remark(format_args!("note: {missing} rows are missing, and are left as gaps"));
        }
        Ok(Exit::Success)
    }
}
