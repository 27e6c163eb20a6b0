//! Which nodes there are, when several files speak of them.

use std::path::{Path, PathBuf};

use super::Orientation;
use super::graph::Records;
use super::names::{Dictionary, Key, KeySet, Name, Numbering};
use super::source::{excerpt, file_error};
use crate::model::Graph;
use crate::{Error, Result};

/// The set of nodes, as the files add to it.
pub(super) struct Census {
    keys: KeySet,
    /// Whether the graph file lists its nodes.
    listed: bool,
    /// A file without ids, whose rows follow the order of the nodes. After it the set is final.
    ordered_by: Option<PathBuf>,
    notes: Vec<String>,
}

impl Census {
    pub fn new(records: &Records, notes: Vec<String>) -> Self {
        let keys = records.nodes.iter().chain(records.edges.as_flattened()).copied().collect();
        Self { keys, listed: !records.nodes.is_empty(), ordered_by: None, notes }
    }

    /// Adds the nodes of a file with ids.
    pub fn join(&mut self, path: &Path, ids: &[Key], dictionary: &Dictionary) -> Result<()> {
        let before = self.keys.len();
        if before > 0 && !ids.iter().any(|&id| self.keys.contains(id)) {
            return Err(file_error(path, "none of its ids is in the graph"));
        }
        let word = |&id: &Key| match dictionary.name(id) {
            Name::Text(text) if text.parse::<f64>().is_err() => Some(excerpt(text)),
            _ => None,
        };
        if let Some(word) = ids.iter().find_map(word).filter(|_| self.keys.bound() > Some(0)) {
            let message = "is not a number like the ids of the graph; put # before a row of notes";
            return Err(file_error(path, format_args!("{word} {message}")));
        }
        self.keys.extend(ids.iter().copied());
        self.note_added(path, before);
        Ok(())
    }

    /// Doubts the row `0,1` above `count` − 1 others with ids, unless they label all other nodes.
    pub fn doubt_titles(&mut self, path: &Path, count: usize) -> Result<()> {
        let advice = "put # before it if so, and the titles id and label above it if not";
        let doubt = file_error(path, format_args!("the row \"0 1\" may be a header: {advice}"));
        if !self.keys.contains(0) {
            return Err(doubt);
        }
        self.notes.extend((count < self.keys.len()).then(|| doubt.to_string()));
        Ok(())
    }

    fn note_added(&mut self, path: &Path, before: usize) {
        if let added @ 1.. = self.keys.len() - before {
            self.notes.push(format!("{}: nodes added without edges: {added}", path.display()));
        }
    }

    /// The lowest id, 0 or 1, of each run of `count` numbers that holds all the known ids.
    fn first_ids(&self, count: usize) -> Vec<usize> {
        let holds = |&first: &usize| {
            let below = self.keys.bound().is_some_and(|bound| bound <= count.saturating_add(first));
            below && (first == 0 || !self.keys.contains(0))
        };
        (0..2).filter(holds).collect()
    }

    /// Makes the set have `count` nodes. Where ids could start at 0 or 1, it may `assume` 0.
    pub fn fill(&mut self, count: usize, assume: bool) -> Result<()> {
        Graph::check_size(count, 0)?;
        let known = self.keys.len();
        if known == count {
            return Ok(());
        }
        let firsts = self.first_ids(count);
        if firsts.is_empty() || self.ordered_by.is_some() {
            return Err(Error::Invalid(format!(
                "expected {count} nodes, but there are {known} ids, which are not all from 0 to {} or from 1 to {count}",
                count - 1
            )));
        }
        if firsts.len() > 1 && known > 0 {
            if !assume {
                return Err(Error::Invalid(format!(
                    "its rows may be the ids from 0 or from 1; give --nodes {count} for 0, or add the loop \"{count} {count}\" to the graph for 1"
                )));
            }
            self.notes.push(format!("neither 0 nor {count} is an id; ids are taken to start at 0"));
        }
        self.keys.extend((firsts[0] as Key..).take(count));
        Ok(())
    }

    /// Makes the nodes correspond to `count` rows without ids, whose first may be `titles`.
    pub fn match_rows(&mut self, path: &Path, count: usize, titles: bool) -> Result<()> {
        if titles && !self.listed && self.keys.contains(0) && self.keys.bound() == Some(count - 1) {
            let advice = format!("remove it if so, and give --nodes {count} if not");
            return Err(file_error(
                path,
                format_args!("the first 0 may be a header or an index: {advice}"),
            ));
        }
        let before = self.keys.len();
        if self.keys.bound().is_none() && !self.listed {
            return Err(file_error(path, "needs a column of ids, as the nodes have names"));
        }
        if count < before || (count > before && (self.listed || self.ordered_by.is_some())) {
            let start = format!("{}: skipped", path.display());
            let skipped = self.notes.iter().find_map(|note| note.strip_prefix(&start));
            let why = skipped.map(|what| format!(", after skipping{what}")).unwrap_or_default();
            return Err(file_error(path, format_args!("has {count} rows for {before} nodes{why}")));
        }
        self.fill(count, false).map_err(|why| file_error(path, why))?;
        self.note_added(path, before);
        self.ordered_by = Some(path.to_owned());
        Ok(())
    }

    /// Whether the nodes are the columns of a matrix without ids.
    pub fn is_transposed(
        &mut self,
        path: &Path,
        shape: [usize; 2],
        rows: Option<Orientation>,
    ) -> Result<bool> {
        let (known, bound) = (self.keys.len(), self.keys.bound().unwrap_or(0));
        let possible = |count| !self.first_ids(count).is_empty();
        let Some(found) = rows.or_else(|| Orientation::fitting(shape, known, bound, possible))
        else {
            let [n, p] = shape;
            let ask = "give --feature-rows nodes or --feature-rows features";
            return Err(file_error(
                path,
                format_args!("either side of {n} x {p} fits the nodes; {ask}"),
            ));
        };
        let transposed = found == Orientation::Features;
        if transposed && rows.is_none() {
            self.notes.push(format!("{}: read as one column a node", path.display()));
        }
        Ok(transposed)
    }

    pub fn finish(
        self,
        graph: &Path,
        listed: &[Key],
        dictionary: &Dictionary,
    ) -> Result<(Numbering, Vec<String>)> {
        if self.keys.len() == 0 {
            return Err(file_error(graph, "holds no edges"));
        }
        let numbering = self.keys.number(dictionary);
        match self.ordered_by.filter(|_| self.listed && numbering.keys != listed) {
            Some(path) => {
                let why =
                    "needs a column of ids, as the graph does not list its nodes in sorted order";
                Err(file_error(&path, why))
            }
            None => Ok((numbering, self.notes)),
        }
    }
}
