//! From a path to bytes and text, and from a place in that text to an error.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::{Error, Result};

/// A gzip file may unpack to this many times its size, or to `ALWAYS_UNPACKED` bytes.
const MAX_EXPANSION: u64 = 100;
const ALWAYS_UNPACKED: u64 = 64 << 20;
/// The most bytes taken from a pipe, whose size is not known beforehand.
const MAX_PIPED: u64 = 4 << 30;

/// An open file, unpacked on the fly if it is gzip.
pub(super) struct Input<'a> {
    pub path: &'a Path,
    pub reader: Box<dyn BufRead>,
    /// A bound on the number of bytes.
    pub limit: u64,
}

impl<'a> Input<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).map_err(io_error(path))?;
        let about = file.metadata().map_err(io_error(path))?;
        let limit = if about.is_file() { about.len() } else { MAX_PIPED };
        let mut input = Self { path, reader: Box::new(BufReader::new(file)), limit };
        if input.starts_with(b"\x1f\x8b")? {
            input.reader = Box::new(BufReader::new(MultiGzDecoder::new(input.reader)));
            if about.is_file() {
                input.limit = (limit * MAX_EXPANSION).max(ALWAYS_UNPACKED);
            }
        }
        Ok(input)
    }

    pub fn starts_with(&mut self, magic: &[u8]) -> Result<bool> {
        Ok(self.reader.fill_buf().map_err(io_error(self.path))?.starts_with(magic))
    }

    /// Hands the whole text to `parse`. It is UTF-8, or UTF-16 after a byte-order mark.
    pub fn parse<T>(self, parse: impl FnOnce(&Source) -> Result<T>) -> Result<T> {
        let Self { path, reader, limit } = self;
        let mut bytes = Vec::new();
        reader.take(limit + 1).read_to_end(&mut bytes).map_err(io_error(path))?;
        if bytes.len() as u64 > limit {
            let reason = format_args!("expands past {limit} bytes; unpack it to a file first");
            return Err(file_error(path, reason));
        }
        let text: Cow<str> = encoding_rs::UTF_8.decode(&bytes).0;
        if memchr::memchr(0, text.as_bytes()).is_some() {
            let reason = "is neither text nor .npy; export a spreadsheet or archive as CSV";
            return Err(file_error(path, reason));
        }
        parse(&Source { path, text: &text })
    }
}

/// The text of a file.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    /// Whether the text starts `with` these letters, in either case, after any blanks.
    pub fn begins(&self, with: &str) -> bool {
        self.text.trim_start().get(..with.len()).is_some_and(|s| s.eq_ignore_ascii_case(with))
    }

    pub fn is_matrix_market(&self) -> bool {
        self.begins("%%MatrixMarket") || self.begins("%MatrixMarket")
    }

    /// The offset of `part`, which is a slice of the text.
    pub fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The line of the byte at `offset`, counted from 1, for any line ending.
    pub fn line(&self, offset: usize) -> usize {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        let count = |end| memchr::memchr_iter(end, before).count();
        1 + count(b'\n').max(count(b'\r'))
    }

    pub fn error_at(&self, offset: usize, message: impl Display) -> Error {
        let (path, line) = (self.path.to_owned(), self.line(offset));
        Error::Parse { path, line, message: message.to_string() }
    }

    /// An error on the line of `part`, which is a slice of the text.
    pub fn error(&self, part: &str, message: impl Display) -> Error {
        self.error_at(self.offset(part), message)
    }
}

/// An error about a file as a whole.
pub(super) fn file_error(path: &Path, message: impl Display) -> Error {
    Error::Invalid(format!("{}: {message}", path.display()))
}

/// Adds `path` to an error of the operating system.
pub(crate) fn io_error(path: impl AsRef<Path>) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { path: path.as_ref().to_owned(), source }
}

/// Refuses a name with bytes that were not UTF-8, since different such names would look alike.
pub(super) fn check_decoded(name: &str) -> Result<(), String> {
    match name.contains(char::REPLACEMENT_CHARACTER) {
        true => Err(format!("{} is not UTF-8; save the file as UTF-8", excerpt(name))),
        false => Ok(()),
    }
}

/// The start of a user's text, quoted and on one line, for a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
