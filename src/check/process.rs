//! Talking to a user's program, a line at a time, without ever waiting on it for ever.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::error::ensure;
use crate::io::io_error;
use crate::{Error, Result};

/// The longest reply, in bytes.
const MAX_LINE: u64 = 1 << 28;

/// The longest time limit, in seconds.
const MAX_SECONDS: f64 = 1e6;

/// How long a program that has closed its output gets to report its exit status.
const GRACE: Duration = Duration::from_millis(200);

/// Why an implementation gave no usable reply. It fails the check, and is not an error of ours.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[error("{0}")]
pub struct Fault(pub String);

impl Fault {
    /// The fault of printing `line` where `expected` was due.
    pub fn rubbish(line: &str, expected: &str) -> Self {
        let start: String = line.chars().take(120).collect();
        Self(format!("it printed {start:?}, which is not {expected}"))
    }
}

/// A running program that answers each line of its standard input with one line.
///
/// Its standard error is ours. It is started directly, with no shell, and is killed when dropped.
#[derive(Debug)]
pub struct Program {
    child: Child,
    requests: Sender<String>,
    replies: Receiver<Vec<u8>>,
    patience: Duration,
}

impl Program {
    /// Starts `command`, which will have `seconds` for each reply.
    pub fn start(command: &[impl AsRef<OsStr>], seconds: f64) -> Result<Self> {
        let range = format_args!("be above 0 and at most {MAX_SECONDS:e} seconds");
        ensure(seconds > 0.0 && seconds <= MAX_SECONDS, "the time limit", range, seconds)?;
        let (name, arguments) =
            command.split_first().ok_or_else(|| Error::Invalid("no command is given".into()))?;
        let mut child = Command::new(name)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(io_error(name.as_ref()))?;

        // Either pipe can block, so each has a thread. They end when the pipes close.
        let mut input = child.stdin.take().expect("the input is piped");
        let (requests, unsent) = mpsc::channel::<String>();
        thread::spawn(move || unsent.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        let mut output = BufReader::new(child.stdout.take().expect("the output is piped"));
        let (received, replies) = mpsc::sync_channel(0);
        thread::spawn(move || {
            loop {
                let mut line = Vec::new();
                let read = output.by_ref().take(MAX_LINE).read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || received.send(line).is_err() {
                    break;
                }
            }
        });
        Ok(Self { child, requests, replies, patience: Duration::from_secs_f64(seconds) })
    }

    /// Sends one line and returns the next line that the program prints, trimmed.
    pub fn ask(&mut self, request: &str) -> Result<String, Fault> {
        // If the program has closed its input, the missing reply says so.
        let _ = self.requests.send(format!("{request}\n"));
        match self.replies.recv_timeout(self.patience) {
            Ok(line) => Ok(String::from_utf8_lossy(&line).trim().to_owned()),
            Err(RecvTimeoutError::Timeout) => Err(Fault(format!(
                "it gave no reply within {:?}; it must flush its output after each line",
                self.patience
            ))),
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(GRACE);
                Err(Fault(match self.child.try_wait() {
                    Ok(Some(status)) => format!("it ended without a reply ({status})"),
                    _ => "it closed its output without a reply".to_owned(),
                }))
            }
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Both fail only if the program has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
