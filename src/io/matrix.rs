//! A matrix of numbers about the nodes, as .npy or as a table.

use std::path::Path;

use super::names::{Dictionary, Key};
use super::npy::Npy;
use super::source::{Input, Source, excerpt, file_error};
use super::table::{self, Kind, Rows, real_number};
use crate::Result;
use crate::model::Features;

/// A matrix whose shape is known, and whose entries may be still unread.
pub(super) enum MatrixFile<'a> {
    Array(Box<Npy<'a>>),
    /// A table, with the id of each row if it has a column of ids.
    Table(Features<'static>, Option<Vec<Key>>),
}

impl<'a> MatrixFile<'a> {
    pub fn open(
        path: &'a Path,
        dictionary: &mut Dictionary,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut input = Input::open(path)?;
        if input.starts_with(Npy::MAGIC)? {
            return Ok(Self::Array(Box::new(Npy::new(input)?)));
        }
        input.parse(|source| parse(source, dictionary, notes))
    }

    pub fn shape(&self) -> [usize; 2] {
        match self {
            Self::Array(npy) => npy.shape(),
            Self::Table(matrix, _) => [matrix.nodes(), matrix.dimension()],
        }
    }

    pub fn ids(&self) -> Option<&[Key]> {
        match self {
            Self::Array(_) => None,
            Self::Table(_, ids) => ids.as_deref(),
        }
    }

    /// Whether what stands for the first node is 0, 1, 2, ..., as the titles of pandas are.
    pub fn may_start_with_titles(&self, transposed: bool) -> bool {
        let Self::Table(matrix, _) = self else { return false };
        let entry = |at| if transposed { matrix.get(at, 0) } else { matrix.get(0, at) };
        (0..self.shape()[usize::from(!transposed)]).all(|at| entry(at) == at as f64)
    }

    pub fn read(self, transposed: bool) -> Result<Features<'static>> {
        match self {
            Self::Array(npy) => npy.read(transposed),
            Self::Table(matrix, _) => Ok(if transposed { matrix.transposed() } else { matrix }),
        }
    }
}

fn id_column(header: &[&str]) -> Option<usize> {
    header.iter().position(|field| table::is_id_title(field))
}

fn parse<'a>(
    source: &Source,
    dictionary: &mut Dictionary,
    notes: &mut Vec<String>,
) -> Result<MatrixFile<'a>> {
    if source.is_matrix_market() {
        return Err(file_error(
            source.path,
            "Matrix Market is read only as a graph; save .npy or CSV",
        ));
    }
    let mut rows = Rows::detect(source, 1);
    let sample = rows.sample()?;
    let is_header = |row: &[&str]| table::titles_index(row) || id_column(row).is_some();
    let (mut leading, mut header) = table::leading_rows(&sample, 1, 8, is_header);
    // Titles count from 0 above features, and may count from 1 above nodes.
    let from_one = |row: &[&str]| row.len() > 8 && table::counts_columns(&[&["0"], row].concat());
    let numbered =
        |row: &&Vec<&str>| row.len() > 1 && (table::counts_columns(row) || from_one(row));
    if header.is_none() && sample.first().filter(numbered).is_some() {
        (leading, header) = (1, sample.first());
    }
    rows.skip_headers(leading, notes)?;
    let data = &sample[leading..];
    let width = table::usual(data, |row| row.len()).unwrap_or(0);
    let counted = width > 1 && data.len() > 3 && table::counts_rows(data);
    let titled_index = header.is_some_and(|row| row.len() + 1 == width || table::titles_index(row));
    let worded = table::usual(data, |row| Kind::of(row[0])) == Some(Kind::Text);
    let indexed = counted || worded || titled_index;
    // R titles every column but the one that numbers the rows.
    let titled = header.and_then(|row| Some(id_column(row)? + usize::from(row.len() + 1 == width)));
    // A column that counts the rows holds ids only if its title says so.
    let id = titled.filter(|&at| at < width).or((indexed && !counted).then_some(0));
    let columns: Vec<usize> = (usize::from(indexed)..width).filter(|&at| Some(at) != id).collect();
    if counted && header.is_none() {
        let path = source.path.display();
        notes.push(format!("{path}: skipped the first column, which counts the rows"));
    }

    let (mut entries, mut ids, mut count) = (Vec::new(), Vec::new(), 0);
    while rows.advance()? {
        let (first, found) = (rows.fields[0], rows.fields.len());
        if found != width {
            let message = format_args!("expected {width} fields like most rows, got {found}");
            return Err(source.error(first, message));
        }
        if let Some(at) = id {
            ids.push(dictionary.read(rows.fields[at], source)?);
        }
        for field in columns.iter().map(|&at| rows.fields[at]) {
            let refusal = || format!("expected a finite number, got {}", excerpt(field));
            entries.push(real_number(field).ok_or_else(|| source.error(field, refusal()))?);
        }
        count += 1;
    }
    let matrix = Features::new(count, columns.len(), entries);
    let matrix = matrix.map_err(|_| file_error(source.path, "holds no matrix of numbers"))?;
    Ok(MatrixFile::Table(matrix, id.map(|_| ids)))
}
