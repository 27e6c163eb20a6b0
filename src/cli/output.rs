//! Standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, Write};

use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::io::io_error;
pub(crate) use crate::io::json;
use crate::{Error, Result};

/// The exit statuses, which scripts rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    CheckFailed = 1,
    BadInput = 2,
    NotConverged = 3,
}

impl Exit {
    pub const HELP: &str = "Exit status: 0 success, 1 a claim or check failed, 2 bad input, 3 an iteration did not converge.";
}

/// Writes a line of results and flushes it. Returns whether anyone is still reading: a closed pipe
/// is the reader's choice and no error.
pub fn print(line: impl Display) -> Result<bool> {
    match io::stdout().lock().write_all(format!("{line}\n").as_bytes()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            Err(io_error("standard output")(source))
        }
        written => Ok(written.is_ok()),
    }
}

/// Writes `result` as one [`json`] document.
pub fn print_json(result: impl Serialize) -> Result<bool> {
    print(json(result))
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A progress bar on standard error, which is shown only on a terminal.
pub fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left {wide_msg}");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"))
}

/// Turns a command's result into the exit status, reporting an error on one line.
pub fn conclude(result: Result<Exit>) -> u8 {
    let exit = result.unwrap_or_else(|error| {
        remark(format_args!("error: {error}"));
        Exit::BadInput
    });
    exit as u8
}

/// Shows the help that was asked for, or a fault in the command line as one line.
pub fn usage(error: &clap::Error) -> u8 {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    conclude(Err(misuse(error)))
}

/// The cause of a fault in the command line, on one line.
pub fn misuse(error: &clap::Error) -> Error {
    let text = error.to_string();
    let cause = text
        .trim_start_matches("error: ")
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    Error::Invalid(cause.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
}
