//! The folder of a sweep, which any number of processes share without locks.
//!
//! `plan.toml` is created once and never replaced. Each run appends its rows to a new file of its
//! own in `parts/`. `results.csv` is the union of all rows, and is replaced atomically. A row
//! depends only on the plan, so two runs that compute the same row do no harm.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::grid::Grid;
use super::plan::Plan;
use super::table::{self, Outcome, Rows};
use crate::io::{OutputFile, io_error};
use crate::{Error, Result, VERSION};

const PLAN: &str = "plan.toml";
const PARTS: &str = "parts";
const RESULTS: &str = "results.csv";

pub(super) struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    pub fn results(&self) -> PathBuf {
        self.0.join(RESULTS)
    }

    /// The plan that the folder holds.
    pub fn plan(&self) -> Result<Plan> {
        Plan::read(&self.0.join(PLAN))
    }

    /// Makes this the folder of `plan`, or refuses without having changed it.
    pub fn claim(&self, plan: &Plan) -> Result<()> {
        let refuse = |what: &str| {
            Err(Error::Invalid(format!("{} holds {what}; choose another folder", self.0.display())))
        };
        // In this order, since another shard may create first the plan and then the rows.
        let has_rows = self.results().exists() || self.0.join(PARTS).exists();
        if !self.0.join(PLAN).exists() {
            if has_rows {
                return refuse("results with no plan.toml");
            }
            fs::create_dir_all(self.0).map_err(io_error(self.0))?;
            let mut stamped = plan.clone();
            stamped.version = Some(VERSION.into());
            OutputFile::create(&self.0.join(PLAN))?
                .write(|out| write!(out, "{stamped}"))?
                .commit_unless_present()?;
        }
        let held = self.plan()?;
        match (held.difference(plan), held.version.as_deref()) {
            (Some(key), _) => refuse(&format!("another plan, which differs in `{key}`")),
            (None, Some(VERSION)) => Ok(()),
            (None, Some(other)) => refuse(&format!("a sweep by version {other:?}, not {VERSION}")),
            (None, None) => refuse("a plan.toml that no sweep wrote"),
        }
    }

    /// Every row that any run has finished.
    pub fn rows(&self, grid: &Grid) -> Result<Rows> {
        let (mut rows, path) = (Rows::new(), self.results());
        let text = if_present(fs::read(&path)).map_err(io_error(&path))?.unwrap_or_default();
        for (line, row) in table::parse(grid, &text) {
            let message = "not a row of this plan; move the file away to have it rebuilt";
            let fault = || Error::Parse { path: path.clone(), line, message: message.into() };
            rows.extend([row.ok_or_else(fault)?]);
        }
        let parts = self.0.join(PARTS);
        for entry in
            if_present(fs::read_dir(&parts)).map_err(io_error(&parts))?.into_iter().flatten()
        {
            let path = entry.map_err(io_error(&parts))?.path();
            if path.extension().is_some_and(|extension| extension == "csv") {
                // A line that a crash has damaged counts as missing, and is computed again.
                let text = fs::read(&path).map_err(io_error(&path))?;
                rows.extend(table::parse(grid, &text).filter_map(|(_, row)| row));
            }
        }
        Ok(rows)
    }

    /// Brings `results.csv` up to date, and returns its rows.
    pub fn publish(&self, grid: &Grid) -> Result<Rows> {
        let rows = self.rows(grid)?;
        self.write(grid, &rows)?;
        if rows.len() < grid.rows() {
            // The last shard may have finished meanwhile, and its full table been replaced just now.
            let later = self.rows(grid)?;
            if later.len() == grid.rows() {
                self.write(grid, &later)?;
                return Ok(later);
            }
        }
        Ok(rows)
    }

    fn write(&self, grid: &Grid, rows: &Rows) -> Result<()> {
        let lines = rows.iter().map(|(&row, outcome)| table::format(grid, row, outcome));
        let mut lines = std::iter::once(table::header(grid)).chain(lines);
        let file = OutputFile::create(&self.results())?;
        file.write(|out| lines.try_for_each(|line| out.write_all(&line)))?.commit()
    }

    /// A new file for one run's rows, whose name starts with `prefix`.
    pub fn journal(&self, grid: &Grid, prefix: &str) -> Result<Journal> {
        let parts = self.0.join(PARTS);
        fs::create_dir_all(&parts).map_err(io_error(&parts))?;
        let (mut file, path) = (tempfile::Builder::new().prefix(prefix).suffix(".csv"))
            .make_in(&parts, |path| File::create_new(path))
            .and_then(|file| Ok(file.keep()?))
            .map_err(io_error(&parts))?;
        file.write_all(&table::header(grid)).map_err(io_error(&path))?;
        Ok(Journal { file, path })
    }
}

/// The rows of one run, in the order in which they were finished.
pub(super) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Hands a row to the operating system. After an error, nothing more may be appended.
    pub fn append(&mut self, grid: &Grid, row: usize, outcome: &Outcome) -> Result<()> {
        self.file.write_all(&table::format(grid, row, outcome)).map_err(io_error(&self.path))
    }

    /// Waits for the disk. A network file system may report a full disk only here.
    pub fn close(self) -> Result<()> {
        self.file.sync_data().map_err(io_error(&self.path))
    }
}

fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
