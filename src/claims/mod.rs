//! The ledger: each statement of the two papers, with its verdict and an executable check.
//!
//! `sbm-limits verify`, the test suite and `VERIFICATION.md` all read this one list.
//!
//! ```
//! let claim = sbm_limits::claims::find("contextual.g")?;
//! assert_eq!(claim.run(false).passed, Some(true));
//! # Ok::<(), sbm_limits::Error>(())
//! ```

/// The paths of the library items that a claim checks. A path that does not exist fails to compile.
macro_rules! items {
    ($($first:ident $(::$rest:ident)*),* $(,)?) => {{
        $(
            #[expect(unused_imports, reason = "imported only to prove that the path exists")]
            use crate::$first$(::$rest)* as _;
        )*
        &[$(concat!(stringify!($first) $(, "::", stringify!($rest))*)),*]
    }};
}

mod claim;
mod document;
mod report;
mod statistics;

mod block;
mod contextual;

use rayon::prelude::*;

pub use claim::{Claim, Evidence, Outcome, Paper, Verdict};
pub use document::document;
pub use report::{Line, Status};
use report::{Report, agree, exact, interval};
pub use statistics::FALSE_ALARM;

use crate::{Error, Result};

/// Every claim, in the order of the papers.
pub fn ledger() -> impl Iterator<Item = &'static Claim> {
    contextual::TOPICS.iter().chain(block::TOPICS).copied().flatten()
}

/// The claims whose id contains `pattern`, or that cover the label `pattern`, such as `(59)` or
/// `Lemma 8`. Letter case is ignored. It is an error if there is none.
pub fn select(pattern: &str) -> Result<Vec<&'static Claim>> {
    let lower = pattern.to_lowercase();
    let matches = |claim: &&Claim| {
        claim.id.contains(&lower)
            || claim.covers.iter().any(|label| label.eq_ignore_ascii_case(pattern))
    };
    let claims: Vec<_> = ledger().filter(matches).collect();
    if claims.is_empty() {
        return Err(Error::Invalid(format!(
            "no claim has {pattern:?} in its id or covers that label"
        )));
    }
    Ok(claims)
}

/// The claim with this id, or else the only one that [`select`] finds.
pub fn find(id: &str) -> Result<&'static Claim> {
    let claims = select(id)?;
    let only = (claims.len() == 1).then(|| claims[0]);
    claims.iter().copied().find(|claim| claim.id == id).or(only).ok_or_else(|| {
        let ids: Vec<_> = claims.iter().map(|claim| claim.id).collect();
        Error::Invalid(format!("{id:?} matches several claims: {}", ids.join(", ")))
    })
}

/// Runs the claims in parallel, calling `finished` after each, and returns their outcomes in order.
pub fn verify(
    claims: &[&'static Claim],
    thorough: bool,
    finished: impl Fn(&Outcome) + Sync,
) -> Vec<Outcome> {
    claims.par_iter().with_max_len(1).map(|claim| claim.run(thorough)).inspect(&finished).collect()
}

/// Runs part of a check on this many `threads`.
fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = crate::threads::pool(threads)?;
    // A thread of another pool would take up other claims while it waited, so a plain one waits.
    std::thread::scope(|scope| scope.spawn(|| pool.install(job)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
