//! Running a job on Rust's threads while the calling thread serves Python.
//!
//! The caller waits without the GIL. It wakes to look for Ctrl-C, and to run the user's callable,
//! which therefore never meets a foreign thread.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::Result;
use crate::threads::{self, Stop};

/// How often the waiting thread looks for a signal.
const POLL: Duration = Duration::from_millis(50);

/// How long it stays awake for a brief job, since waking it would take longer than the job.
const BRIEF: Duration = Duration::from_micros(50);

/// A pool that serves one call at a time.
///
/// Rayon's global pool will not do: it cannot be stopped, and a forked process inherits it without
/// its threads.
struct Workers {
    pool: ThreadPool,
    stop: Stop,
    /// The process that started it, and the number of threads that was asked for.
    key: (u32, Option<usize>),
}

/// The pool of the last call. It is locked only under the GIL, and so never during a fork.
static IDLE: Mutex<Option<Workers>> = Mutex::new(None);

impl Workers {
    fn hire(threads: Option<usize>) -> Result<Self> {
        let key = (std::process::id(), threads);
        match IDLE.lock().ok().and_then(|mut idle| idle.take()) {
            Some(workers) if workers.key == key => return Ok(workers),
            // Dropping it would wait for locks that the parent's threads may have held.
            Some(inherited) if inherited.key.0 != key.0 => std::mem::forget(inherited),
            _ => {}
        }
        let stop = Stop::default();
        Ok(Self { pool: threads::stoppable_pool(threads, stop.clone())?, stop, key })
    }
}

enum Message<Question, Answer, T> {
    Ask(Question, Sender<Answer>),
    Done(std::thread::Result<Result<T>>),
}

/// Runs `job` with the GIL released, until it ends or a signal handler raises an exception.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    job: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    converse(py, threads, |_, ()| Ok(()), |_| job())
}

/// The same, for a job that puts questions to Python. An exception from `answer` stops the job too.
pub fn converse<Question: Send, Answer: Send, T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    answer: impl Fn(Python<'_>, Question) -> PyResult<Answer> + Send,
    job: impl FnOnce(&dyn Fn(Question) -> Answer) -> Result<T> + Send,
) -> PyResult<T> {
    let workers = Workers::hire(threads)?;
    let outcome = py.detach(|| {
        let (send, messages) = mpsc::channel();
        workers.pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                let ask = |question| {
                    let (reply, replied) = mpsc::channel();
                    _ = send.send(Message::Ask(question, reply));
                    replied.recv().unwrap_or_else(|_| resume_unwind(Box::new(())))
                };
                _ = send.send(Message::Done(catch_unwind(AssertUnwindSafe(|| job(&ask)))));
            });
            let outcome = serve(messages, answer);
            workers.stop.store(outcome.is_err(), Ordering::Relaxed);
            outcome
        })
    })?;
    if let Ok(mut idle) = IDLE.lock() {
        *idle = Some(workers);
    }
    Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic))?)
}

/// Waits for the end of the job, or for a Python exception.
fn serve<Question, Answer, T>(
    messages: mpsc::Receiver<Message<Question, Answer, T>>,
    answer: impl Fn(Python<'_>, Question) -> PyResult<Answer>,
) -> PyResult<std::thread::Result<Result<T>>> {
    let start = Instant::now();
    loop {
        let awake = start.elapsed() < BRIEF;
        let message =
            if awake { messages.try_recv().ok() } else { messages.recv_timeout(POLL).ok() };
        match message {
            Some(Message::Done(outcome)) => return Ok(outcome),
            Some(Message::Ask(question, reply)) => {
                _ = reply.send(Python::attach(|py| answer(py, question))?);
            }
            None if awake => std::thread::yield_now(),
            None => Python::attach(|py| py.check_signals())?,
        }
    }
}
