//! The one error type of the library.

use std::fmt::Display;
use std::path::PathBuf;

/// Why a request was refused. Every message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value lies outside its valid range, or past a stated limit of size.
    #[error("{name} must {requirement}, got {}", one_line(value))]
    OutOfRange {
        /// The name of the value, as the user spells it.
        name: String,
        /// The valid range, completing "must ...".
        requirement: String,
        /// The value that was given.
        value: String,
    },
    /// Inputs that are malformed, or that do not fit together.
    #[error("{}", one_line(.0))]
    Invalid(String),
    /// A valid request whose answer could not be proved to the accuracy asked for.
    #[error("no rigorous answer: {0}")]
    NotEnclosed(String),
    /// A valid request for which the system will not grant the memory.
    #[error("there is not enough memory for {what}: {:.1} GB", *bytes as f64 / 1e9)]
    OutOfMemory {
        /// What was to be stored.
        what: String,
        /// Its size.
        bytes: usize,
    },
    /// A file whose content cannot be understood.
    #[error("{}, line {line}: {}", path.display(), one_line(message))]
    Parse {
        /// The file.
        path: PathBuf,
        /// The line at fault, counted from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
    /// A file that cannot be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The operating system's reason.
        source: std::io::Error,
    },
}

/// A message may quote a user's text, or that of a library which does.
fn one_line(text: &str) -> String {
    text.replace('\r', "\\r").replace('\n', "\\n")
}

/// A result whose error is this library's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The error "`name` must `requirement`, got `value`".
    pub fn out_of_range(
        name: impl Display,
        requirement: impl Display,
        value: impl Display,
    ) -> Self {
        Self::OutOfRange {
            name: name.to_string(),
            requirement: requirement.to_string(),
            value: value.to_string(),
        }
    }
}

/// Refuses `value` unless `valid`, with the message of [`Error::out_of_range`].
pub(crate) fn ensure(
    valid: bool,
    name: impl Display,
    requirement: impl Display,
    value: impl Display,
) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::out_of_range(name, requirement, value)) }
}

/// Refuses `what` if the system will not grant these `bytes`, where allocating them would abort.
pub(crate) fn ensure_memory(what: &str, bytes: usize) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let granted = bytes < 1 << 26 || probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&probe);
    if granted { Ok(()) } else { Err(Error::OutOfMemory { what: what.into(), bytes }) }
}
