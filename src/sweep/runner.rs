//! Running the rows that are still missing, on all threads.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rand::Rng;

use super::folder::{Folder, Journal};
use super::grid::{Grid, Task};
use super::plan::Plan;
use super::table::Status;
use crate::error::ensure;
use crate::sample::Stream;
use crate::{Error, Result};

/// The longest time between two reports of progress.
const TICK: Duration = Duration::from_millis(100);
/// Rows run side by side while their samples fit in this many bytes. Past it, they share threads.
const MEMORY: f64 = 4e9;

/// One of several equal shares of a plan's rows. It parses from `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// The whole plan.
    pub const ALL: Self = Self { index: 1, count: 1 };

    /// Share number `index`, counted from 1, of `count`.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        let given = format_args!("{index}/{count}");
        ensure((1..=count).contains(&index), "a shard I/N", "have I from 1 to N", given)?;
        Ok(Self { index, count })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let fault =
            || Error::out_of_range("a shard", "be I/N, as in 2/8", format_args!("{text:?}"));
        numbers.ok_or_else(fault).and_then(|(index, count)| Self::new(index, count))
    }
}

/// How far a shard has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The shard's finished rows, those of earlier runs included.
    pub done: usize,
    /// All rows of the shard.
    pub total: usize,
    /// The time that the others will take at this run's pace, once it has finished a row.
    pub left: Option<Duration>,
}

/// The state of the folder after a run.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The path of `results.csv`.
    #[serde(skip)]
    pub results: PathBuf,
    /// The rows in it, from all shards and runs.
    pub rows: usize,
    /// The rows that this run computed.
    pub computed: usize,
    /// The rows of the plan that no run has finished yet.
    pub missing: usize,
    /// The rows whose iteration was stopped before it converged.
    pub unconverged: usize,
    /// The rows outside the domain of the model or of their method.
    pub invalid: usize,
    /// Why the first of those is invalid.
    pub first_invalid: Option<String>,
}

/// Computes the rows of `shard` that `folder` lacks, and then writes its `results.csv`.
///
/// The process may be killed at any moment, and other shards may run in the folder at the same time.
/// A folder that holds another plan is refused and left as it was.
///
/// `watch` is called on the calling thread, after each row and at least ten times a second. If it
/// breaks, no further row is begun: those under way are finished and kept, and the summary counts
/// the rest as missing. The work uses as many threads as rayon's current pool has.
pub fn run(
    plan: &Plan,
    folder: &Path,
    shard: Shard,
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Summary> {
    let (grid, folder) = (Grid::new(plan)?, Folder(folder));
    folder.claim(plan)?;
    let share = share(&grid, shard);
    let total = share.len();
    let finished = folder.rows(&grid)?;
    let pending: Vec<usize> = share.into_iter().filter(|row| !finished.contains_key(row)).collect();
    drop(finished);

    let start = Instant::now();
    let mut report = |computed: usize| {
        let rest = pending.len() - computed;
        let left = (computed > 0).then(|| start.elapsed().mul_f64(rest as f64 / computed as f64));
        watch(Progress { done: total - rest, total, left })
    };
    let mut computed = 0;
    if report(0).is_continue() && !pending.is_empty() {
        let mut journal = folder.journal(&grid, &format!("{}-of-{}-", shard.index, shard.count))?;
        computed = compute(&grid, &pending, &mut journal, report)?;
        journal.close()?;
    }

    let rows = folder.publish(&grid)?;
    let with = |status| rows.values().filter(move |outcome| outcome.status == status);
    Ok(Summary {
        results: folder.results(),
        rows: rows.len(),
        computed,
        missing: grid.rows() - rows.len(),
        unconverged: with(Status::Unconverged).count(),
        invalid: with(Status::Invalid).count(),
        first_invalid: with(Status::Invalid).next().map(|outcome| outcome.note.clone()),
    })
}

/// The rows of a shard, in the order in which to compute them.
///
/// The cells are shuffled, so that shards cost about the same and the pace so far predicts the
/// rest. The trials of a cell stay together, so that a partial picture has whole cells.
fn share(grid: &Grid, shard: Shard) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..grid.rows()).collect();
    rows.sort_by_cached_key(|&row| {
        let task = Task { trial: 0, ..grid.task(row) };
        // Each method is shuffled apart, or a shard could get all the rows of the dearest one.
        Stream::Simulation.generator(grid.seed(&task), task.method as u64).next_u64()
    });
    rows.into_iter().skip(shard.index - 1).step_by(shard.count).collect()
}

/// Computes `pending` rows into the journal until `report` breaks. Returns their number.
fn compute(
    grid: &Grid,
    pending: &[usize],
    journal: &mut Journal,
    mut report: impl FnMut(usize) -> ControlFlow<()>,
) -> Result<usize> {
    let pools = pools(grid, pending)?;
    let next = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        // The workers end when the receiver is dropped, as it is on an error.
        let (sender, receiver) = mpsc::sync_channel(0);
        for pool in &pools {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || {
                pool.install(|| {
                    std::iter::from_fn(|| pending.get(next.fetch_add(1, Ordering::Relaxed)))
                        .try_for_each(|&row| sender.send((row, grid.compute(&grid.task(row)))))
                })
            });
        }
        drop(sender);
        let (mut computed, mut stopped) = (0, false);
        loop {
            let received = receiver.recv_timeout(TICK);
            crate::threads::checkpoint();
            match received {
                Ok((row, outcome)) => {
                    journal.append(grid, row, &outcome?)?;
                    computed += 1;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(computed),
            }
            if !stopped && report(computed).is_break() {
                stopped = true;
                next.store(pending.len(), Ordering::Relaxed);
            }
        }
    })
}

/// A pool for each row that runs at a time. In one shared pool, a thread that waited inside a kernel
/// would begin further rows, and memory would have no bound.
fn pools(grid: &Grid, pending: &[usize]) -> Result<Vec<rayon::ThreadPool>> {
    let bytes = |&row: &usize| {
        let task = grid.task(row);
        grid.experiment.bytes(grid.plan, &grid.point(&task.coordinates), task.method)
    };
    let fitting = (MEMORY / pending.iter().map(bytes).fold(1.0, f64::max)) as usize;
    let threads = rayon::current_num_threads();
    let count = fitting.clamp(1, threads.min(pending.len()));
    (0..count).map(|pool| crate::threads::pool((threads + pool) / count)).collect()
}
