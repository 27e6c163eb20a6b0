//! Chooses at run time between the original code of a site and its mutants.

use std::io::Write;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// For each site, 0 until it is first reached, and then one more than its choice.
static CHOICES: [AtomicU32; 1 << 14] = [const { AtomicU32::new(0) }; 1 << 14];

/// 0 for the original code, or the number of the mutant to run in its place.
#[inline(always)]
pub fn chosen(site: usize) -> u32 {
    match CHOICES[site].load(Relaxed) {
        0 => first_visit(site),
        known => known - 1,
    }
}

#[cold]
#[inline(never)]
fn first_visit(site: usize) -> u32 {
    if let Ok(path) = std::env::var("REACHED_SITES") {
        let log = std::fs::File::options().append(true).open(path);
        _ = log.and_then(|mut log| log.write_all(format!("{site}\n").as_bytes()));
    }
    let choice = std::env::var(format!("MUTANT_AT_{site}")).map_or(0, |x| x.parse().unwrap());
    CHOICES[site].store(choice + 1, Relaxed);
    choice
}
