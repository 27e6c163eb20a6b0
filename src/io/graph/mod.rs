//! Graph files. The format is recognised from the content, never from the file's name.

mod edge_list;
mod gml;
mod graphml;
mod matrix_market;
mod plain;

use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::names::{Dictionary, Key, KeySet};
use super::npy::Npy;
use super::source::{Input, Source, excerpt, file_error};
use crate::Result;
use crate::model::Graph;

/// Formats that might pass for an edge list, and how their files begin.
const NOT_READ: [(&str, &[&str]); 5] = [
    ("Pajek", &["*vertices", "*network"]),
    ("JSON", &["{", "["]),
    ("DOT", &["digraph ", "graph {", "graph G {", "strict ", "/* Created by igraph"]),
    ("graph6", &[">>graph6<<", ">>sparse6<<", ">>digraph6<<"]),
    ("LEDA", &["LEDA.GRAPH"]),
];

/// What a graph file held, and what became of it.
///
/// The graph has `records − loops − repeats − mutual_pairs` edges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct GraphReport {
    /// The edge records read.
    pub records: usize,
    /// Records that join a node to itself. They are dropped.
    pub loops: usize,
    /// Other records that repeat an earlier one in the same direction. They are merged.
    pub repeats: usize,
    /// Pairs of nodes that are listed in both directions. Each is one edge.
    pub mutual_pairs: usize,
    /// Records with a weight or another attribute, which is ignored.
    pub ignored_weights: usize,
    /// Nodes without any edge. They are kept.
    pub isolated_nodes: usize,
}

impl fmt::Display for GraphReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} records", self.records)?;
        let counts = [
            (self.loops, "loops dropped"),
            (self.repeats, "repeats merged"),
            (self.mutual_pairs, "mutual pairs merged"),
            (self.ignored_weights, "weights ignored"),
            (self.isolated_nodes, "isolated nodes"),
        ];
        counts
            .iter()
            .filter(|x| x.0 > 0)
            .try_for_each(|(count, what)| write!(f, "; {what}: {count}"))
    }
}

/// The content of a graph file, with nodes still known by name.
#[derive(Default)]
pub(super) struct Records {
    /// The nodes that the file lists, if its format lists them.
    pub nodes: Vec<Key>,
    /// The GML `label` of each listed node that has one.
    pub aliases: Vec<Key>,
    pub edges: Vec<[Key; 2]>,
    pub weighted: usize,
    /// The value of the requested attribute, for the nodes that have it.
    pub attribute: Vec<(Key, String)>,
}

/// What every reader of a format needs.
pub(super) struct Context<'a> {
    pub dictionary: &'a mut Dictionary,
    /// The node attribute to collect.
    pub attribute: Option<&'a str>,
    pub notes: &'a mut Vec<String>,
}

pub(super) fn read(path: &Path, mut context: Context) -> Result<Records> {
    let mut input = Input::open(path)?;
    let records = if input.starts_with(Npy::MAGIC)? {
        edge_array(Npy::new(input)?, context.dictionary)?
    } else {
        input.parse(|source| parse(source, &mut context))?
    };
    match context.attribute {
        Some(key) if records.attribute.is_empty() => {
            Err(file_error(path, format_args!("no node has the attribute {key:?}")))
        }
        _ => Ok(records),
    }
}

fn parse(source: &Source, context: &mut Context) -> Result<Records> {
    let start = source.text.trim_start();
    let begins = |with: &str| source.begins(with);
    if source.is_matrix_market() {
        matrix_market::parse(source)
    } else if ["<?xml", "<graphml", "<!", "<gexf"].into_iter().any(begins) {
        graphml::parse(source, context)
    } else if gml::is_gml(source) {
        gml::parse(source, context)
    } else if let Some((name, _)) =
        NOT_READ.iter().find(|(_, starts)| starts.iter().any(|x| begins(x)))
    {
        let message = format_args!("{name} is not read; save an edge list, GML or GraphML");
        Err(source.error(start, message))
    } else {
        edge_list::parse(source, context)
    }
}

/// The edges of an array with two columns, or with two rows.
fn edge_array(npy: Npy, dictionary: &mut Dictionary) -> Result<Records> {
    let (path, [rows, columns]) = (npy.path(), npy.shape());
    if rows != 2 && columns != 2 {
        let message = format_args!("an edge array is m x 2 or 2 x m, got {rows} x {columns}");
        return Err(file_error(path, message));
    }
    let mut key = |id: f64| match id.fract() == 0.0 && (0.0..2_f64.powi(53)).contains(&id) {
        true => dictionary.key(itoa::Buffer::new().format(id as u64)),
        false => Err(format!("an id must be a whole number from 0 to 2^53, got {id}")),
    };
    let ids = npy.read(columns != 2)?;
    let edges = (0..ids.nodes()).map(|row| Ok([key(ids.get(row, 0))?, key(ids.get(row, 1))?]));
    let edges = edges.collect::<Result<_, String>>().map_err(|why| file_error(path, why))?;
    Ok(Records { edges, ..Records::default() })
}

impl Records {
    /// Refuses a node that is listed twice, and an edge whose end is not listed.
    fn check_listed(&self, path: &Path, dictionary: &Dictionary) -> Result<()> {
        let refuse = |key: Key, fault: &str| {
            let name = excerpt(&dictionary.name(key).to_string());
            Err(file_error(path, format_args!("the node {name} {fault}")))
        };
        let mut listed = KeySet::default();
        for &key in &self.nodes {
            if listed.contains(key) {
                return refuse(key, "is listed twice");
            }
            listed.extend([key]);
        }
        match self.edges.as_flattened().iter().find(|&&key| !listed.contains(key)) {
            Some(&key) => refuse(key, "has an edge but is not listed"),
            None => Ok(()),
        }
    }
}

impl GraphReport {
    /// The simple graph of directed `edges`, of which `weighted` had weights.
    pub(crate) fn simplify(
        nodes: usize,
        mut edges: Vec<[u32; 2]>,
        weighted: usize,
    ) -> Result<(Graph, Self)> {
        let records = edges.len();
        edges.retain(|[i, j]| i != j);
        let loops = records - edges.len();
        // This is the graph's own order with the direction last, so it has nothing left to sort.
        edges.par_sort_unstable_by_key(|&[i, j]| {
            Graph::edge_order(&[i.min(j), i.max(j)]) << 1 | u64::from(i > j)
        });
        edges.dedup();
        let directed = edges.len();
        let graph = Graph::new(nodes, edges)?;
        let linked: KeySet = graph.edges().as_flattened().iter().copied().collect();
        let report = Self {
            records,
            loops,
            repeats: records - loops - directed,
            mutual_pairs: directed - graph.edges().len(),
            ignored_weights: weighted,
            isolated_nodes: nodes - linked.len(),
        };
        Ok((graph, report))
    }
}
