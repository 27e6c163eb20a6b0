//! Users' files, read as they are, and results, written atomically.
//!
//! [`Files::load`] is the one way in. It gives the data with a report of what was merged or
//! dropped, or an error that names the cause. `docs/files.md` describes the formats.

mod census;
mod dataset;
mod graph;
mod labels;
mod matrix;
mod names;
mod npy;
mod output;
mod sample_folder;
mod source;
mod table;

pub use dataset::{Dataset, Files, Orientation};
pub use graph::GraphReport;
pub use names::{Name, Names};
#[cfg(feature = "cli")]
pub(crate) use output::json;
pub use output::{OutputFile, write_marginals};
pub use sample_folder::{Manifest, write_sample};
pub(crate) use source::io_error;
