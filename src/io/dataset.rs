//! A graph file joined with the files about its nodes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::census::Census;
use super::graph::{self, Context, GraphReport, Records};
use super::labels::LabelFile;
use super::matrix::MatrixFile;
use super::names::{Dictionary, Key, KeySet, Names, Numbering, look_alikes};
use super::output::OutputFile;
use super::source::{excerpt, file_error};
use super::table::UNKNOWN;
use crate::Result;
use crate::model::{Features, Observations};

/// What the rows of a file of features stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Orientation {
    /// One row a node: n × p.
    Nodes,
    /// One row a feature: p × n.
    Features,
}

impl Orientation {
    /// That of a matrix of this `shape`, unless both sides fit equally well. There are `known` nodes
    /// so far, with ids below `bound`, and `possible` tells how many there may be in all.
    pub(crate) fn fitting(
        shape: [usize; 2],
        known: usize,
        bound: usize,
        possible: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let exact = shape.map(|count| count == known);
        // The last few nodes may have no edge, but hardly a long run of them.
        let close = shape.map(|count| possible(count) && count <= bound + 20);
        match [exact, close, shape.map(possible)].into_iter().find(|fits| fits[0] || fits[1]) {
            Some([true, true]) => None,
            Some([false, true]) => Some(Self::Features),
            _ => Some(Self::Nodes),
        }
    }
}

/// The files of one inference problem. Only the graph is needed.
///
/// ```
/// use sbm_limits::io::Files;
///
/// let folder = tempfile::tempdir()?;
/// let graph = folder.path().join("friends.csv");
/// std::fs::write(&graph, "source;target\nAda;Bo\nBo;Ada\nBo;Cy\n")?;
/// let data = Files { graph, ..Files::default() }.load()?;
/// assert_eq!((data.observations.graph.edges().len(), data.report.mutual_pairs), (2, 1));
/// assert_eq!(data.names.get(0).to_string(), "Bo");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Files {
    /// An edge list, GML, GraphML, Matrix Market or a .npy array of edges
    pub graph: PathBuf,
    /// The number of nodes, where some are in no file
    #[cfg_attr(feature = "cli", arg(skip))]
    pub nodes: Option<usize>,
    /// The true labels, against which the estimate is scored
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub truth: Option<PathBuf>,
    /// The node attribute of the graph file that holds the true labels
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY", conflicts_with = "truth"))]
    pub truth_attribute: Option<String>,
    /// The labels that the estimator is told
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub revealed: Option<PathBuf>,
    /// The features of the contextual model, as .npy or CSV
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub features: Option<PathBuf>,
    /// What their rows stand for, where the shape does not tell
    #[cfg_attr(feature = "cli", arg(long, value_name = "ROWS", requires = "features"))]
    pub feature_rows: Option<Orientation>,
    /// Gaussian side information, with a row of k - 1 numbers for each node
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub side: Option<PathBuf>,
}

/// What a set of [`Files`] held.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The data.
    pub observations: Observations<'static>,
    /// The id of each node.
    pub names: Names,
    /// What was merged or dropped from the graph file.
    pub report: GraphReport,
    /// Every other judgement that reading took, in words for the user.
    pub notes: Vec<String>,
}

impl Files {
    /// Opens a file for results, unless it would replace one of these inputs.
    pub fn output(&self, path: &Path) -> Result<OutputFile> {
        let others = [&self.truth, &self.revealed, &self.features, &self.side];
        let inputs = others.into_iter().flatten().chain([&self.graph]);
        let target = path.canonicalize().ok().filter(|target| target.is_file());
        if inputs.flat_map(|input| input.canonicalize()).any(|input| Some(input) == target) {
            return Err(file_error(path, "is an input too; choose another file for the results"));
        }
        OutputFile::create(path)
    }

    /// Reads the files. The nodes are those of all of them together.
    pub fn load(&self) -> Result<Dataset> {
        let (mut dictionary, mut notes) = (Dictionary::default(), Vec::new());
        let attribute = self.truth_attribute.as_deref();
        let context = Context { dictionary: &mut dictionary, attribute, notes: &mut notes };
        let mut records = graph::read(&self.graph, context)?;
        let mut labels = [None, None];
        for (slot, path) in labels.iter_mut().zip([&self.truth, &self.revealed]) {
            if let Some(path) = path {
                *slot = Some((&**path, LabelFile::read(path, &mut dictionary, &mut notes)?));
            }
        }
        let mut matrices = [None, None];
        for (slot, path) in matrices.iter_mut().zip([&self.features, &self.side]) {
            if let Some(path) = path {
                *slot = Some((&**path, MatrixFile::open(path, &mut dictionary, &mut notes)?));
            }
        }

        let label_ids = labels.iter().flatten().map(|(path, file)| (*path, file.ids.as_deref()));
        let matrix_ids = matrices.iter().flatten().map(|(path, file)| (*path, file.ids()));
        let keyed: Vec<_> =
            label_ids.chain(matrix_ids).filter_map(|(path, ids)| Some((path, ids?))).collect();
        choose_gml_names(&mut records, &keyed, &mut notes);
        let mut census = Census::new(&records, notes);
        for (path, file) in labels.iter().flatten().filter(|(_, file)| file.may_start_with_titles) {
            file.ids.iter().try_for_each(|ids| census.doubt_titles(path, ids.len()))?;
        }
        keyed.into_iter().try_for_each(|(path, ids)| census.join(path, ids, &dictionary))?;
        if let Some(nodes) = self.nodes {
            census.fill(nodes, true).map_err(|why| file_error(&self.graph, why))?;
        }
        for (path, file) in labels.iter().flatten().filter(|(_, file)| file.ids.is_none()) {
            census.match_rows(path, file.rows.of_nodes().len(), file.may_start_with_titles)?;
        }
        let mut transposed = [false; 2];
        for (at, rows) in [self.feature_rows, Some(Orientation::Nodes)].into_iter().enumerate() {
            if let Some((path, file)) = matrices[at].as_ref().filter(|(_, m)| m.ids().is_none()) {
                transposed[at] = census.is_transposed(path, file.shape(), rows)?;
                let count = file.shape()[usize::from(transposed[at])];
                census.match_rows(path, count, file.may_start_with_titles(transposed[at]))?;
            }
        }
        let (numbering, mut notes) = census.finish(&self.graph, &records.nodes, &dictionary)?;

        if attribute.is_some() {
            let (ids, values): (Vec<Key>, Vec<String>) = records.attribute.into_iter().unzip();
            let file = LabelFile::new(Some(ids), values.iter().map(String::as_str));
            labels[0] = Some((&self.graph, file));
        }
        let mut edges = records.edges;
        edges.par_iter_mut().for_each(|edge| *edge = edge.map(|key| numbering.node(key)));
        let (graph, report) = GraphReport::simplify(numbering.keys.len(), edges, records.weighted)?;
        let [truth, revealed] = labels.map(|file| {
            file.map(|(path, file)| file.arrange(path, &numbering, &dictionary)).transpose()
        });
        let [features, side] = [0, 1].map(|at| {
            let (path, file) = matrices[at].take()?;
            Some(arrange_rows(path, file, transposed[at], &numbering, &dictionary))
        });
        let (features, side) = (features.transpose()?, side.transpose()?);
        let observations =
            Observations { graph, features, side, revealed: revealed?, truth: truth? };
        for (path, labels) in self.revealed.iter().zip(&observations.revealed) {
            labels.check_unknown_marker("?").map_err(|why| file_error(path, why))?;
        }
        let labelled = [&observations.truth, &observations.revealed].into_iter().flatten();
        notes.extend(labelled.flat_map(|x| look_alikes(x.classes().iter().map(String::as_str))));
        notes.extend(look_alikes(dictionary.texts()));
        let missing = dictionary.texts().find(|name| UNKNOWN.contains(name));
        notes.extend(missing.map(|name| format!("{name:?} is taken to be the name of one node")));
        Ok(Dataset {
            observations,
            names: Names { keys: numbering.keys, dictionary },
            report,
            notes,
        })
    }
}

/// Names GML nodes by `label`, where NetworkX puts a node's own name, if only those names fit the
/// other files, or if they are the ids in another order.
fn choose_gml_names(records: &mut Records, keyed: &[(&Path, &[Key])], notes: &mut Vec<String>) {
    let [ids, labels]: [KeySet; 2] =
        [&records.nodes, &records.aliases].map(|keys| keys.iter().copied().collect());
    let covers = |set: &KeySet| keyed.iter().flat_map(|(_, ids)| *ids).all(|&id| set.contains(id));
    if records.aliases == records.nodes || labels.len() != ids.len() || !covers(&labels) {
        return;
    }
    if covers(&ids) && !records.aliases.iter().all(|&label| ids.contains(label)) {
        let note = "GML nodes are matched by id, though their labels would match too";
        notes.extend((!keyed.is_empty()).then(|| note.into()));
        return;
    }
    notes.push("GML nodes are named by their label, and not by their id".into());
    let alias: HashMap<Key, Key> = records.nodes.drain(..).zip(records.aliases.clone()).collect();
    let attributed = records.attribute.iter_mut().map(|(key, _)| key);
    records.edges.as_flattened_mut().iter_mut().chain(attributed).for_each(|key| *key = alias[key]);
    records.nodes = std::mem::take(&mut records.aliases);
}

/// The matrix with one row for each node, in order.
fn arrange_rows(
    path: &Path,
    file: MatrixFile,
    transposed: bool,
    nodes: &Numbering,
    names: &Dictionary,
) -> Result<Features<'static>> {
    let Some(ids) = file.ids() else { return file.read(transposed) };
    let refuse = |key: Key, fault: &str| {
        file_error(path, format_args!("the node {} {fault}", excerpt(&names.name(key).to_string())))
    };
    let mut rows = vec![None; nodes.keys.len()];
    for (row, &id) in (0..).zip(ids) {
        if rows[nodes.node(id) as usize].replace(row).is_some() {
            return Err(refuse(id, "has two rows"));
        }
    }
    let rows = rows
        .iter()
        .zip(&nodes.keys)
        .map(|(row, &key)| row.ok_or_else(|| refuse(key, "has no row")));
    file.read(false)?.select(&rows.collect::<Result<Vec<u32>>>()?)
}
