//! `sample`: one draw of a model, written to a folder.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::Result;
use crate::cli::output::{Exit, print, print_json, remark};
use crate::io::write_sample;
use crate::model::Parameters;
use crate::sample::Draw;
use crate::threads::with_threads;

#[derive(Subcommand)]
pub enum Sample {
    /// The block model: needs --nodes, the groups, and --affinity or --degree with --lambda or --r
    Block(Flags),
    /// The contextual model: needs --nodes, --dimension, --degree, --lambda and --mu
    Contextual(Flags),
}

#[derive(Args)]
pub struct Flags {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the content of model.json
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    request: Request,
}

#[derive(Args)]
pub struct Request {
    /// The seed, which fixes the sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Also write revealed.txt, which holds each label with this probability
    #[arg(long, value_name = "FRACTION", allow_hyphen_values = true)]
    pub revealed: Option<f64>,
    /// The number of threads; by default, one for each core
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    #[command(flatten)]
    pub parameters: Parameters,
}

impl Sample {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Block(flags) => with_threads(flags.request.threads, || flags.store(Draw::block)),
            Self::Contextual(flags) => {
                with_threads(flags.request.threads, || flags.store(Draw::contextual))
            }
        }
    }
}

impl Flags {
    fn store(&self, sampler: fn(&Parameters, u64) -> Result<Draw>) -> Result<Exit> {
        let Request { seed, revealed, parameters, .. } = &self.request;
        let draw = sampler(parameters, *seed)?.reveal(*revealed)?;
        draw.note.iter().for_each(|note| remark(format_args!("note: {note}")));
        let manifest = write_sample(&draw, &self.out)?;
        if self.json {
            print_json(manifest)?;
        } else {
            let (nodes, edges, folder) = (draw.graph.nodes(), manifest.edges, self.out.display());
            print(format_args!("wrote {nodes} nodes and {edges} edges to {folder}"))?;
        }
        Ok(Exit::Success)
    }
}
