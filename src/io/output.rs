//! Files that appear whole or not at all.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use tempfile::TempPath;

use super::names::Name;
use super::source::io_error;
use crate::Result;

/// A file that replaces its target only once it is complete.
///
/// Creating it before a long computation shows at once that the place can be written to.
/// A target that is a device or a pipe is written directly.
#[derive(Debug)]
pub struct OutputFile {
    target: PathBuf,
    file: File,
    temporary: Option<TempPath>,
}

impl OutputFile {
    /// Opens a temporary file beside `target`.
    pub fn create(target: &Path) -> Result<Self> {
        if target.exists() && !target.is_file() {
            let file = File::options().write(true).open(target).map_err(io_error(target))?;
            return Ok(Self { target: target.to_owned(), file, temporary: None });
        }
        // A symbolic link stays one.
        let target = fs::canonicalize(target).unwrap_or_else(|_| target.to_owned());
        let (file, temporary) = (tempfile::Builder::new().prefix(".partial-"))
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))
            .map_err(io_error(&target))?
            .into_parts();
        Ok(Self { target, file, temporary: Some(temporary) })
    }

    /// Writes the content, without touching the target yet.
    pub fn write(self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let mut out = BufWriter::new(&self.file);
        let written = content(&mut out).and_then(|()| out.flush());
        drop(out);
        match written {
            Err(reason) if reason.kind() != io::ErrorKind::BrokenPipe => {
                Err(io_error(&self.target)(reason))
            }
            _ => Ok(self),
        }
    }

    /// Puts the file in the place of its target.
    pub fn commit(self) -> Result<()> {
        let Some(temporary) = self.temporary else { return Ok(()) };
        temporary.persist(&self.target).map_err(|failure| io_error(&self.target)(failure.error))
    }

    /// Puts the file in place unless the target exists. Of several processes that try, one wins.
    pub fn commit_unless_present(self) -> Result<()> {
        let Some(temporary) = self.temporary else { return Ok(()) };
        let placed =
            self.file.sync_data().and_then(|()| Ok(temporary.persist_noclobber(&self.target)?));
        match placed {
            Err(reason) if reason.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            other => other.map_err(io_error(&self.target)),
        }
    }
}

/// The fields of `result` as one JSON document, after the version of the program.
pub(crate) fn json(result: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: &'static str,
        #[serde(flatten)]
        result: T,
    }
    let document = Versioned { version: crate::VERSION, result };
    serde_json::to_string_pretty(&document).expect("results have string keys")
}

/// Writes `count` rows in order, while all threads turn ranges of them into text.
pub(super) fn write_rows(
    out: &mut dyn Write,
    count: usize,
    format: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    const ROWS: usize = 1 << 13;
    const BATCH: usize = 16 * ROWS;
    for batch in (0..count).step_by(BATCH) {
        let starts = (batch..count.min(batch + BATCH)).into_par_iter().step_by(ROWS);
        let pieces: Vec<_> = starts.map(|start| format(start..count.min(start + ROWS))).collect();
        pieces.into_iter().try_for_each(|piece| out.write_all(&piece?))?;
    }
    Ok(())
}

/// Writes a CSV file with the columns `id`, `group`, `p0`, `p1`, ...
///
/// `marginals` has one row of probabilities for each of the `labels`, and `name` gives the id of a
/// row. An id that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn write_marginals<'a>(
    file: OutputFile,
    name: impl Fn(usize) -> Name<'a> + Sync,
    labels: &[u32],
    marginals: &[f64],
) -> Result<()> {
    let groups = marginals.len() / labels.len().max(1);
    let rows = |range: Range<usize>| {
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        for row in range {
            csv.serialize((as_text(name(row)), labels[row], &marginals[row * groups..][..groups]))?;
        }
        csv.into_inner().map_err(|failure| failure.into_error())
    };
    let titles: String = (0..groups).map(|group| format!(",p{group}")).collect();
    file.write(|out| {
        writeln!(out, "id,group{titles}").and_then(|()| write_rows(out, labels.len(), rows))
    })?
    .commit()
}

fn as_text(name: Name<'_>) -> Cow<'_, str> {
    match name {
        Name::Text(text)
            if text.starts_with(['=', '+', '-', '@']) && text.parse::<i64>().is_err() =>
        {
            format!("'{text}").into()
        }
        Name::Text(text) => text.into(),
        Name::Number(number) => number.to_string().into(),
    }
}
