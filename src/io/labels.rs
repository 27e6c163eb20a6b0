//! Label files: one label a line, or an id and a label.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use super::names::{Dictionary, Key, Numbering};
use super::npy::Npy;
use super::source::{Input, Source, check_decoded, excerpt, file_error};
use super::table::{self, BLANKS, Kind, Rows, UNKNOWN, real_number};
use crate::Result;
use crate::model::Labels;

/// The usual titles of a column of labels, as [`table::title`] spells them.
const TITLES: [&str; 12] = [
    "label",
    "labels",
    "class",
    "group",
    "community",
    "cluster",
    "block",
    "category",
    "truth",
    "club",
    "department",
    "value",
];

/// The rows of a label file.
pub(super) struct LabelFile {
    /// The id in each row, unless the rows simply follow the order of the nodes.
    pub ids: Option<Vec<Key>>,
    /// The label in each row.
    pub rows: Labels,
    /// Whether the first row may be the titles 0, 1, ... that pandas gives to columns without names.
    pub may_start_with_titles: bool,
}

impl LabelFile {
    pub fn read(path: &Path, dictionary: &mut Dictionary, notes: &mut Vec<String>) -> Result<Self> {
        let mut input = Input::open(path)?;
        if !input.starts_with(Npy::MAGIC)? {
            return input.parse(|source| parse(source, dictionary, notes));
        }
        let npy = Npy::new(input)?;
        let [rows, columns] = npy.shape();
        if rows.min(columns) != 1 {
            let message = format_args!("expected one label a node, got {rows} x {columns}");
            return Err(file_error(path, message));
        }
        let vector = npy.read(rows == 1)?;
        let names: Vec<String> =
            (0..vector.nodes()).map(|i| vector.get(i, 0).to_string()).collect();
        Ok(Self::new(None, names.iter().map(String::as_str)))
    }

    /// The file with these labels, among which `1`, `+1` and `1.0` are one class.
    pub fn new<'a>(ids: Option<Vec<Key>>, labels: impl Iterator<Item = &'a str>) -> Self {
        let spelled = Labels::new(labels.map(|name| (!UNKNOWN.contains(&name)).then_some(name)));
        let whole = |name| real_number(name).filter(|x| x.fract() == 0.0 && x.abs() < 1e15);
        let one_ending = |name: &str| name.replace("\r\n", "\n").replace('\r', "\n");
        let plain: Vec<String> = (spelled.classes().iter())
            .map(|name| whole(name).map_or_else(|| one_ending(name), |x| (x as i64).to_string()))
            .collect();
        let rows = spelled.of_nodes().iter().map(|&class| Some(plain[class? as usize].as_str()));
        Self { ids, rows: Labels::new(rows), may_start_with_titles: false }
    }

    /// The label of each node.
    pub fn arrange(self, path: &Path, nodes: &Numbering, names: &Dictionary) -> Result<Labels> {
        let decoded = self.rows.classes().iter().try_for_each(|class| check_decoded(class));
        decoded.map_err(|reason| file_error(path, reason))?;
        let Some(ids) = self.ids else { return Ok(self.rows) };
        let mut of_nodes = vec![None; nodes.keys.len()];
        for (id, &class) in ids.into_iter().zip(self.rows.of_nodes()) {
            let label = &mut of_nodes[nodes.node(id) as usize];
            if label.zip(class).is_some_and(|(earlier, later)| earlier != later) {
                let name = excerpt(&names.name(id).to_string());
                return Err(file_error(path, format_args!("the node {name} has two labels")));
            }
            *label = label.or(class);
        }
        let name = |class: Option<u32>| Some(self.rows.classes()[class? as usize].as_str());
        Ok(Labels::new(of_nodes.into_iter().map(name)))
    }
}

/// The column that `row` titles as labels. A column called `label` often holds the names of nodes,
/// so the last such column counts.
fn label_column(row: &[&str]) -> Option<usize> {
    row.iter().rposition(|field| TITLES.contains(&&*table::title(field)))
}

/// The columns that `row` titles as ids and as labels.
fn titled_columns(row: &[&str]) -> Option<[usize; 2]> {
    Some([row.iter().position(|field| table::is_id_title(field))?, label_column(row)?])
}

fn parse(
    source: &Source,
    dictionary: &mut Dictionary,
    notes: &mut Vec<String>,
) -> Result<LabelFile> {
    let mut rows = Rows::detect(source, 1);
    let sample = rows.sample()?;
    let is_header = |row: &[&str]| {
        label_column(row) == Some(row.len() - 1)
            || (row.len() > 1 && table::titles_index(row))
            || titled_columns(row).is_some()
    };
    let (leading, header) = table::leading_rows(&sample, 1, 2, is_header);
    rows.skip_headers(leading, notes)?;
    let data = &sample[leading..];
    if data.is_empty() {
        return Err(file_error(source.path, "holds no labels"));
    }
    if header.and_then(|row| titled_columns(row)).is_none() && !has_ids(&rows, data) {
        return one_a_line(rows, leading > 0);
    }
    let [id, label] = columns(&rows, header, data)?;
    let (mut ids, mut labels) = (Vec::new(), Vec::new());
    let width = header.map_or(0, Vec::len).max(label + 1).max(id + 1);
    while rows.advance()? {
        let fields = &rows.fields[..];
        let spaced = rows.separator == BLANKS && label + 1 == width;
        if fields.len() <= id || (fields.len() > width && !spaced) {
            let message = format_args!("expected {width} fields, got {}", fields.len());
            return Err(source.error(fields[0], message));
        }
        ids.push(dictionary.read(fields[id], source)?);
        labels.push(match fields.get(label..).unwrap_or_default() {
            words @ [_, _, ..] if spaced => Cow::Owned(words.join(" ")),
            words => Cow::Borrowed(words.first().copied().unwrap_or_default()),
        });
    }
    let numbered = leading == 0 && rows.separator != BLANKS && data[0] == ["0", "1"];
    let titles = numbered && ids[1..].contains(&0);
    if titles {
        notes.push(format!("{}: skipped the header row \"0 1\"", source.path.display()));
        ids.remove(0);
        labels.remove(0);
    }
    let file = LabelFile::new(Some(ids), labels.iter().map(|label| &**label));
    Ok(LabelFile { may_start_with_titles: numbered && !titles, ..file })
}

/// Whether rows start with an id. Labels such as `Group A` also split in two, but repeat.
fn has_ids(rows: &Rows, data: &[Vec<&str>]) -> bool {
    let split = data.iter().filter(|row| row.len() > 1).count();
    let repeats = (1..data.len()).filter(|&at| data[..at].iter().any(|row| row[0] == data[at][0]));
    (split > 0 && (rows.separator != BLANKS || 2 * split > data.len()))
        && 2 * repeats.count() < data.len()
}

/// The columns of the id and of the label.
fn columns(rows: &Rows, header: Option<&Vec<&str>>, data: &[Vec<&str>]) -> Result<[usize; 2]> {
    let width = table::usual(data, |row| row.len()).unwrap_or(2);
    let worded = |row: &[&str]| row[1..].iter().any(|field| Kind::of(field) == Kind::Text);
    if let Some(header) = header {
        // R titles every column but the one that numbers the rows.
        let shift = usize::from(header.len() + 1 == width && table::counts_rows(data));
        match titled_columns(header) {
            Some(columns) => return Ok(columns.map(|at| at + shift)),
            None if width == 3 && header.len() == 3 && header[0].is_empty() => return Ok([1, 2]),
            None => {}
        }
    }
    if width <= 2 || (rows.separator == BLANKS && table::usual(data, worded) == Some(true)) {
        return Ok([0, 1]);
    }
    let message =
        "expected an id and a label; or add a header row that titles two columns id and label";
    Err(rows.source.error(data[0][0], message))
}

fn one_a_line(mut rows: Rows, titled: bool) -> Result<LabelFile> {
    let source = rows.source;
    let (mut labels, mut first, mut last) = (Vec::new(), source.text, source.text);
    while rows.advance()? {
        last = rows.fields[0];
        first = if labels.is_empty() { last } else { first };
        labels.push(match rows.fields[..] {
            [label] => Cow::Borrowed(label),
            _ if rows.separator != BLANKS
                || rows.fields.iter().all(|x| Kind::of(x) != Kind::Text) =>
            {
                let message = "expected one label, or an id that does not repeat and then a label";
                return Err(source.error(last, message));
            }
            _ => Cow::Owned(rows.fields.join(" ")),
        });
    }
    let line = |field| source.line(source.offset(field));
    if line(last) - line(first) + 1 != labels.len() {
        let message =
            "has gaps between its labels, so nodes cannot be counted; write ? for unknown";
        return Err(file_error(source.path, message));
    }
    if labels.len() > 10 && labels.iter().collect::<HashSet<_>>().len() == labels.len() {
        let message = "no label occurs twice, so these seem to be ids; put a label after each id";
        return Err(file_error(source.path, message));
    }
    let alone = labels.len() > 10 && !labels[1..].contains(&labels[0]);
    if alone && !titled && Kind::of(first) == Kind::Text && !UNKNOWN.contains(&first) {
        let message =
            "this may be a header: put # before it if so, and the title label above it if not";
        return Err(source.error(first, message));
    }
    let may_start_with_titles = !titled && first == "0";
    Ok(LabelFile {
        may_start_with_titles,
        ..LabelFile::new(None, labels.iter().map(|label| &**label))
    })
}
