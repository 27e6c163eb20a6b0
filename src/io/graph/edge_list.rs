//! Edge lists: two ids a row, and perhaps other columns.
//!
//! Almost any table could pass for one, so much of this file tells edge lists from look-alikes.

use super::{Context, Records, plain};
use crate::Result;
use crate::error::ensure_memory;
use crate::io::names::{FIRST_TEXT, Key, whole_number};
use crate::io::source::{Source, excerpt};
use crate::io::table::{self, BLANKS, Kind, Rows};

/// The usual titles of the two columns of ids, as [`table::title`] spells them.
const TITLES: [[&str; 2]; 12] = [
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "trg"],
    ["from", "to"],
    ["start", "end"],
    ["head", "tail"],
    ["sender", "receiver"],
    ["node1", "node2"],
    ["id1", "id2"],
    ["v1", "v2"],
];
const ADD_HEADER: &str = "add a header row that titles two columns source and target";

/// The columns that `row` titles as the two ends of an edge.
fn titled_columns(row: &[&str]) -> Option<[usize; 2]> {
    let titles: Vec<String> = row.iter().map(|field| table::title(field)).collect();
    let find = |word: &str| {
        let with = |suffix| titles.iter().position(|t| t.strip_prefix(word) == Some(suffix));
        ["", "id", "node", "nodeid"].into_iter().find_map(with)
    };
    TITLES.iter().find_map(|[source, target]| Some([find(source)?, find(target)?]))
}

/// Where the edges are in a table.
struct Layout {
    /// The number of title and header rows.
    leading: usize,
    /// The columns of the two ids.
    columns: [usize; 2],
    /// The usual number of fields in a row.
    width: usize,
    /// Whether a header says what the columns are.
    titled: bool,
    /// Whether the first column only numbers the rows.
    indexed: bool,
}

impl Layout {
    fn detect(rows: &Rows, sample: &[Vec<&str>]) -> Result<Self> {
        let is_header = |row: &[&str]| titled_columns(row).is_some();
        let (leading, header) = table::leading_rows(sample, 2, 4, is_header);
        let data = &sample[leading..];
        let width = table::usual(data, |row| row.len()).unwrap_or(2);
        let counted = width > 2 && data.len() > 2 && table::counts_rows(data);
        let kind = |at: usize| table::usual(data, |row| row.get(at).map(|field| Kind::of(field)));
        let [first, second, third] = [0, 1, 2].map(|at| kind(at).flatten());
        let square = data.len() <= width && (data.len() + 1 >= width || data.len() == 2);
        let matrix = width > 3 && third != Some(Kind::Text) && (square || width > 20);
        let mut layout = Self { leading, columns: [0, 1], width, titled: true, indexed: false };
        if let Some(header) = header {
            // R titles every column but the one that numbers the rows.
            let shift = usize::from(counted && header.len() + 1 == width && header.len() > 1);
            let index = width > 2 && header.len() == width && table::titles_index(header);
            layout.indexed = shift == 1 || (index && (counted || header[0].is_empty()));
            let after_index = (layout.indexed && !matrix).then_some([1, 2]);
            let titled = titled_columns(header).map(|columns| columns.map(|at| at + shift));
            if let Some(columns) = titled.or(after_index) {
                return Ok(Self { columns, ..layout });
            }
        }
        let text = |kind| kind == Some(Kind::Text);
        let doubt = if matrix {
            "this looks like a matrix, not like one edge a row"
        } else if second == third && second.is_some() && (counted || first != second) {
            "the first column may be an index or a tag, not an id"
        } else if [first, second].contains(&Some(Kind::Real)) && first != second {
            "one of the first two columns holds fractions"
        } else if rows.separator == BLANKS
            && width > 3
            && text(third)
            && (text(first) || text(second))
        {
            "names with spaces need quotes, or tabs or commas between them"
        } else {
            return Ok(Self { titled: false, ..layout });
        };
        Err(rows.source.error(data[0][0], format_args!("{doubt}; if it is right, {ADD_HEADER}")))
    }
}

/// Signs, gathered along the rows, that some of them are not edges.
#[derive(Default)]
struct Doubts<'a> {
    /// The first row of an unusual width.
    ragged: Option<&'a str>,
    /// Whether some third field looks like one more id.
    third_id: bool,
    /// How many rows have an id that is not a number, and the latest such id.
    worded: usize,
    word: &'a str,
    /// The first id that is several numbers, or half of a tuple, which shows a row split wrongly.
    unsplit: Option<&'a str>,
}

impl<'a> Doubts<'a> {
    #[inline]
    fn observe(&mut self, fields: &[&'a str], edge: [Key; 2], layout: &Layout) {
        if fields.len() != layout.width {
            self.ragged.get_or_insert(fields[0]);
        }
        if !self.third_id && fields.len() > 2 {
            self.third_id = fields[..2].iter().any(|id| Kind::of(id) == Kind::of(fields[2]));
        }
        if edge[0].max(edge[1]) >= FIRST_TEXT {
            let ids = layout.columns.map(|at| fields[at]);
            if let Some(word) = ids.into_iter().find(|id| Kind::of(id) != Kind::Digits) {
                (self.worded, self.word) = (self.worded + 1, word);
            }
            let numbers = |id: &&str| {
                let mut parts = id.split([',', ';', '\t', ' ']).filter(|part| !part.is_empty());
                parts.clone().count() > 1 && parts.all(|part| Kind::of(part) == Kind::Digits)
            };
            let halved = |id: &&str| id.starts_with('(') && !id.contains(')');
            self.unsplit = self.unsplit.or(ids.into_iter().find(|id| numbers(id) || halved(id)));
        }
    }

    fn settle(self, rows: &Rows, layout: &Layout, records: usize) -> Result<()> {
        let refuse = |at: &str, message: &str| Err(rows.source.error(at, message));
        let explained = layout.titled && rows.separator != BLANKS;
        if let Some(row) = self.ragged.filter(|_| self.third_id && !explained) {
            let advice = "adjacency lists are not read, and a name with the separator needs quotes";
            return refuse(
                row,
                &format!("expected {} fields like most rows; {advice}", layout.width),
            );
        }
        if let Some(id) = self.unsplit {
            let advice = "use one separator, which no name holds outside quotes";
            return refuse(id, &format!("{} is not one id; {advice}", excerpt(id)));
        }
        if (1..=3).contains(&self.worded) && records >= 5 * self.worded {
            let message = "is not a whole number like the other ids; put # before a row of notes";
            return refuse(self.word, &format!("{} {message}", excerpt(self.word)));
        }
        let split_like_data = |line: &&str| {
            let mut row = Rows::new(rows.source, &line[1..], rows.separator);
            row.advance().is_ok() && row.fields.len() == layout.width
        };
        match rows.hashtag.filter(|_| self.worded > 0).filter(split_like_data) {
            Some(line) => refuse(line, "this may be an edge; quote a name that starts with #"),
            None => Ok(()),
        }
    }
}

pub(super) fn parse(source: &Source, context: &mut Context) -> Result<Records> {
    let mut rows = Rows::detect(source, 2);
    let sample = rows.sample()?;
    let layout = Layout::detect(&rows, &sample)?;
    rows.skip_headers(layout.leading, context.notes)?;
    // The edges are held twice while they are gathered.
    ensure_memory("the edges", 16 * memchr::memchr_iter(b'\n', rows.rest.as_bytes()).count())?;
    let two_ids = (layout.columns, layout.width) == ([0, 1], 2);
    let records = match two_ids.then(|| plain::edges(rows.rest, rows.separator)).flatten() {
        Some(edges) => Records { edges, ..Records::default() },
        None => read_rows(rows.clone(), &layout, context)?,
    };
    if let Some(first) = sample.get(layout.leading).filter(|_| !layout.titled) {
        check_first_row(&rows, first, &records.edges, context.notes)?;
    }
    Ok(records)
}

fn read_rows(mut rows: Rows, layout: &Layout, context: &mut Context) -> Result<Records> {
    let source = rows.source;
    let (mut records, mut doubts) = (Records::default(), Doubts::default());
    while rows.advance()? {
        if let [row] = rows.fields[..]
            && (rows.separator, layout.width) == (b'\t', 2)
            && let Some((i, j)) = row.split_once(' ').map(|(i, j)| (i, j.trim_start()))
            && whole_number(i).and(whole_number(j)).is_some()
        {
            // A row typed into a file of tabs.
            rows.fields = vec![i, j];
        }
        let fields = &rows.fields[..];
        let [Some(i), Some(j)] = layout.columns.map(|at| fields.get(at)) else {
            let row = excerpt(&fields.join(" "));
            return Err(source.error(fields[0], format_args!("expected two ids, got {row}")));
        };
        if *j == "{}" {
            return Err(source.error(j, "adjacency lists are not read; save an edge list"));
        }
        let edge = [context.dictionary.read(i, source)?, context.dictionary.read(j, source)?];
        doubts.observe(fields, edge, layout);
        records.weighted += usize::from(fields.len() > 2 + usize::from(layout.indexed));
        if records.edges.is_empty() && rows.hashtag.is_some_and(is_commented_header) {
            rows.hashtag = None;
        }
        records.edges.push(edge);
    }
    doubts.settle(&rows, layout, records.edges.len())?;
    Ok(records)
}

fn is_commented_header(line: &str) -> bool {
    titled_columns(&line.split(['\t', ';', ',', '|', ' ']).collect::<Vec<_>>()).is_some()
}

/// Refuses a first row that is more likely a size or a header, and notes one that may be a header.
fn check_first_row(
    rows: &Rows,
    row: &[&str],
    edges: &[[Key; 2]],
    notes: &mut Vec<String>,
) -> Result<()> {
    let source = rows.source;
    let ([i, j], others) = (edges[0], edges[1..].as_flattened());
    let counts_edges = row.last().and_then(|x| whole_number(x)) == Some(edges.len() as u64 - 1);
    let size_row = counts_edges && edges.len() > 5 && i.max(j) < FIRST_TEXT;
    if size_row && (i == j || !others.contains(&j)) && others.iter().all(|&id| id <= i) {
        let message = "this row seems to count the nodes and edges; put # before it";
        return Err(source.error(row[0], format_args!("{message}, or {ADD_HEADER}")));
    }
    let unseen = i.min(j) >= FIRST_TEXT && !others.contains(&i) && !others.contains(&j);
    // The titles that pandas gives to columns without names do no harm if they are an edge too.
    let numbered = source.offset(row[0]) <= 1
        && table::counts_columns(row)
        && !edges[1..].iter().any(|edge| matches!(edge, [0, 1] | [1, 0]));
    let unlikely = numbered && !may_start_with_0_1(edges);
    let row_text = excerpt(&row.join(" "));
    if unlikely && b",;".contains(&rows.separator) {
        let advice = format!("put # before it if so, and if not, {ADD_HEADER}");
        return Err(source.error(row[0], format_args!("{row_text} may be a header: {advice}")));
    }
    if edges.len() > 2 && (unseen || unlikely || (numbered && rows.separator != BLANKS)) {
        let advice = "if it is a header, put # before it";
        notes.push(format!("{}: read {row_text} as an edge; {advice}", source.path.display()));
    }
    Ok(())
}

/// Whether the edge 0 1 is a natural start for this list: the list is tiny, or it uses the id 0 again
/// and either numbers the nodes as they appear or is dense and sorted.
fn may_start_with_0_1(edges: &[[Key; 2]]) -> bool {
    let Some(&[i, j]) = edges.get(1).filter(|_| edges.len() > 20) else { return true };
    let ids = edges[1..].as_flattened();
    let nodes = ids.iter().max().map_or(0.0, |&last| f64::from(last) + 1.0);
    let dense = 40.0 * edges.len() as f64 >= nodes * nodes;
    ids.contains(&0) && (i.max(j) <= 3 || (i.min(j) <= 2 && dense))
}
