//! The seconds that a catalogue function takes in Rust, for `peers/functions.py`.
//!
//! It reads requests as `eval --stdin` does, and prints the mean time of one in `f64`, without the
//! reading of inputs or the printing of outputs. The best of three rounds counts.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use sbm_limits::catalog::{find, protocol::Request};

fn main() -> Result<(), Box<dyn Error>> {
    let mut calls = Vec::new();
    for line in std::io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let function = find(&request.function)?;
        calls.push((function, function.parse(request.inputs)?));
    }
    let mut best = f64::INFINITY;
    for _ in 0..3 {
        let start = Instant::now();
        for (function, arguments) in &calls {
            black_box(function.floats(arguments)?);
        }
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{}", best / calls.len() as f64);
    Ok(())
}
