//! Text in rows and columns, as edge lists, label files and CSV features all are.

use super::names::whole_number;
use super::source::{Source, excerpt};
use crate::Result;

/// How many rows decide the layout of a table.
const SAMPLE: usize = 200;
/// Separators in order of preference. The last stands for any run of spaces and tabs.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', BLANKS];
pub(super) const BLANKS: u8 = b' ';
/// What stands for a value that is not known.
pub(super) const UNKNOWN: [&str; 8] = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"];

/// What a field looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Digits,
    Real,
    Text,
}

impl Kind {
    pub fn of(field: &str) -> Self {
        let digits = !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
        if digits || whole_number(field).is_some() {
            Self::Digits
        } else if real_number(field).is_some() {
            Self::Real
        } else {
            Self::Text
        }
    }
}

/// The finite number that `field` spells, with a decimal point or a decimal comma.
pub(super) fn real_number(field: &str) -> Option<f64> {
    let with_comma = || field.contains(',').then(|| field.replace(',', ".").parse().ok())?;
    field.parse().ok().or_else(with_comma).filter(|value: &f64| value.is_finite())
}

/// A column's title in lower case, without spaces and punctuation.
pub(super) fn title(field: &str) -> String {
    field.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A cursor over the rows of a table. It passes over comments and rows with no content.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    pub source: &'a Source<'a>,
    pub separator: u8,
    /// The fields of the current row, without blanks, outer quotes and empty fields at the end.
    pub fields: Vec<&'a str>,
    /// The latest comment line that starts like a hashtag.
    pub hashtag: Option<&'a str>,
    /// The text after the current row.
    pub rest: &'a str,
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a Source<'a>, text: &'a str, separator: u8) -> Self {
        Self { source, separator, fields: Vec::new(), hashtag: None, rest: text }
    }

    /// The rows of `source`, with the separator that makes most of them start with `ids` numbers,
    /// or else with the first one that splits most of them.
    pub fn detect(source: &'a Source<'a>, ids: usize) -> Self {
        let lines = source.text.split(['\r', '\n']);
        let content =
            |line: &&str| line.contains(char::is_alphanumeric) && !is_comment(line.as_bytes());
        let lines: Vec<&str> = lines.filter(content).take(SAMPLE).collect();
        // How many lines a separator splits, and how many of those start with numbers.
        let scores = SEPARATORS.map(|separator| {
            lines.iter().fold([0, 0], |[split, numeric], line| {
                let outside_braces = line.split(" {").next().unwrap_or(line);
                let mut row = Self::new(source, outside_braces, separator);
                if !row.advance().is_ok_and(|_| row.fields.len() > 1) {
                    return [split, numeric];
                }
                let numbers = row.fields[..ids].iter().all(|id| Kind::of(id) != Kind::Text);
                [split + 1, numeric + usize::from(numbers)]
            })
        });
        let best = |column: usize, share: usize| {
            let top = scores.iter().map(|score| score[column]).max()?;
            let at = scores.iter().position(|score| share * score[column] > top)?;
            (column == 0 || 2 * top >= lines.len()).then_some(SEPARATORS[at])
        };
        Self::new(source, source.text, best(1, 2).or(best(0, 2)).unwrap_or(BLANKS))
    }

    /// Moves to the next row, and tells whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        self.fields.clear();
        while self.fields.is_empty() && !self.rest.is_empty() {
            if is_comment(self.rest.as_bytes()) {
                let (line, rest) = self.rest.split_once(['\r', '\n']).unwrap_or((self.rest, ""));
                let tag = line.strip_prefix('#').filter(|tag| tag.starts_with(char::is_alphabetic));
                (self.hashtag, self.rest) = (tag.map(|_| line).or(self.hashtag), rest);
                continue;
            }
            while self.take_field()? {}
            while self.fields.last().is_some_and(|field| field.is_empty()) {
                self.fields.pop();
            }
        }
        Ok(!self.fields.is_empty())
    }

    /// Reads one field and the byte after it, and tells whether the row goes on.
    #[inline]
    fn take_field(&mut self) -> Result<bool> {
        let separator = self.separator;
        let padding = |byte: u8| byte == b' ' || (byte == b'\t' && separator != b'\t');
        let start = self.rest.bytes().take_while(|&byte| padding(byte)).count();
        let text = &self.rest[start..];
        let tab = if separator == BLANKS { b'\t' } else { separator };
        let ends = |byte: u8| byte == separator || byte == tab || byte == b'\n' || byte == b'\r';
        let (field, after) = match text.as_bytes() {
            [b'"', ..] => self.quoted(text)?,
            // A comment after the fields, or the dictionary of attributes that NetworkX writes.
            [b'#', b' ', ..] | [b'{', ..] if separator == BLANKS && self.fields.len() > 1 => {
                let (tail, after) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
                (if tail.starts_with("{'") { tail } else { &tail[..0] }, after)
            }
            _ => text.split_at(text.bytes().position(ends).unwrap_or(text.len())),
        };
        let bare = field.as_bytes().first().is_some_and(u8::is_ascii_graphic)
            && field.as_bytes().last().is_some_and(u8::is_ascii_graphic);
        self.fields.push(if bare { field } else { field.trim() });
        let Some(&next) = after.as_bytes().first() else {
            self.rest = after;
            return Ok(false);
        };
        if !ends(next) {
            return Err(self.source.error(text, "text follows the closing quote of a field"));
        }
        self.rest = &after[1..];
        Ok(next != b'\n' && next != b'\r')
    }

    /// Splits `text`, which starts with a quote, into the quoted field and what follows it.
    fn quoted(&self, text: &'a str) -> Result<(&'a str, &'a str)> {
        let mut end = 1;
        loop {
            let unclosed = || self.source.error(text, "a quote is never closed");
            end += text[end..].find('"').ok_or_else(unclosed)?;
            let after = &text[end + 1..];
            if !after.starts_with('"') {
                let padded = self.separator != BLANKS;
                return Ok((&text[1..end], after.trim_start_matches(|c| padded && c == ' ')));
            }
            end += 2;
        }
    }

    /// The next rows, without moving.
    pub fn sample(&self) -> Result<Vec<Vec<&'a str>>> {
        let (mut ahead, mut rows) = (self.clone(), Vec::new());
        while rows.len() < SAMPLE && ahead.advance()? {
            rows.push(ahead.fields.clone());
        }
        Ok(rows)
    }

    /// Passes over `count` rows of titles and headers, and notes that it did.
    pub fn skip_headers(&mut self, count: usize, notes: &mut Vec<String>) -> Result<()> {
        for _ in 0..count {
            self.advance()?;
        }
        if count > 0 {
            let (path, last) = (self.source.path.display(), excerpt(&self.fields.join(" ")));
            notes.push(match count {
                1 => format!("{path}: skipped the header row {last}"),
                _ => format!("{path}: skipped {count} title and header rows, the last {last}"),
            });
        }
        Ok(())
    }
}

/// Whether `text` starts with a comment. A spreadsheet's failed cell only looks like one.
#[inline]
pub(super) fn is_comment(text: &[u8]) -> bool {
    const FAILED: [&str; 6] = ["N/A", "DIV/0!", "NAME?", "NUM!", "REF!", "VALUE!"];
    match &text[text.iter().take_while(|&&byte| byte == b' ').count()..] {
        [b'#', rest @ ..] => !FAILED.iter().any(|cell| rest.starts_with(cell.as_bytes())),
        rest => matches!(rest, [b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]),
    }
}

/// The commonest value of `property` over `rows`; of several, the one that is seen last.
pub(super) fn usual<T: PartialEq>(
    rows: &[Vec<&str>],
    property: impl Fn(&[&str]) -> T,
) -> Option<T> {
    let values: Vec<T> = rows.iter().map(|row| property(row)).collect();
    let count = |&at: &usize| values.iter().filter(|&value| *value == values[at]).count();
    let best = (0..values.len()).max_by_key(count)?;
    values.into_iter().nth(best)
}

/// How many leading rows are titles and headers, and which of them titles the columns.
///
/// They are the rows up to one that `is_header`, those that are too short for `fewest` columns, and
/// those that have text in one of the first `columns` where the rest has numbers. A row that has
/// numbers there too and is as wide as the rest is data, however damaged.
pub(super) fn leading_rows<'s, 'a>(
    sample: &'s [Vec<&'a str>],
    fewest: usize,
    columns: usize,
    is_header: impl Fn(&[&str]) -> bool,
) -> (usize, Option<&'s Vec<&'a str>>) {
    let number = |row: &[&str], at: usize| row.get(at).is_some_and(|x| Kind::of(x) != Kind::Text);
    let numeric: Vec<usize> =
        (0..columns).filter(|&at| usual(sample, |row| number(row, at)) == Some(true)).collect();
    let width = usual(sample, |row| row.len());
    let unlike_data = |row: &[&str]| {
        let word = |&at: &usize| at < row.len() && !number(row, at) && !UNKNOWN.contains(&row[at]);
        let ids = (0..fewest).all(|at| number(row, at));
        let damaged = Some(row.len()) == width && numeric.iter().any(|&at| number(row, at));
        !ids && !damaged && (numeric.iter().any(word) || (row.len() < fewest && !number(row, 0)))
    };
    let is_header = |row: &[&str]| {
        is_header(row) || (row.len() > 1 && is_index_title(row[0]) && counts_columns(&row[1..]))
    };
    let words = sample.iter().take(10).take_while(|row| !number(row, 0));
    let named = words.into_iter().position(|row| is_header(row)).map_or(0, |at| at + 1);
    // Below a header, a row of units can be told from data only where the ids are numbers.
    let more = named == 0 || numeric.contains(&0);
    let mut count =
        named + sample[named..].iter().take_while(|row| more && unlike_data(row)).count();
    // The titles 0, 1, ... differ from data that are names, or that have a decimal point.
    if count == 0 && sample.len() > 2 && counts_columns(&sample[0]) {
        let worded = |row: &Vec<&str>| !number(row, 0) && !UNKNOWN.contains(&row[0]);
        let decimal = |at| {
            sample[1..]
                .iter()
                .all(|row| row.get(at).is_some_and(|x: &&str| x.contains('.') && number(row, at)))
        };
        count = usize::from(sample[1..].iter().all(worded) || (0..sample[0].len()).any(decimal));
    }
    let leading = &sample[..count];
    (count, leading.iter().rfind(|row| is_header(row)).or(leading.last()))
}

/// Whether `row` is 0, 1, 2, ..., which pandas writes above columns without titles.
pub(super) fn counts_columns(row: &[&str]) -> bool {
    (0..).zip(row).all(|(at, field): (usize, _)| *field == at.to_string())
}

/// Whether the first column counts the rows, from 0 or from 1.
pub(super) fn counts_rows(rows: &[Vec<&str>]) -> bool {
    (0..2).any(|first| (first..).zip(rows).all(|(at, row)| whole_number(row[0]) == Some(at)))
}

/// Whether a column with this title holds the ids of nodes.
pub(super) fn is_id_title(field: &str) -> bool {
    ["id", "node", "nodeid", "vertex", "name"].contains(&&*title(field))
}

/// Whether a first column with this title names or numbers the rows.
fn is_index_title(field: &str) -> bool {
    field.is_empty() || is_id_title(field) || ["unnamed0", "index", "row"].contains(&&*title(field))
}

/// Whether `row` is a header whose first column names or numbers the rows, and not data with a gap.
pub(super) fn titles_index(row: &[&str]) -> bool {
    let worded = row[1..].iter().all(|field| !field.is_empty() && Kind::of(field) == Kind::Text);
    is_index_title(row[0]) && (!row[0].is_empty() || worded || counts_columns(&row[1..]))
}
