//! The folder in which a sample is stored.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::npy;
use super::output::{OutputFile, json, write_rows};
use super::source::{file_error, io_error};
use crate::Result;
use crate::model::Description;
use crate::sample::Draw;

/// The name and version of the layout.
const FORMAT: &str = "sbm-limits sample 1";
const MANIFEST: &str = "model.json";
const FILES: [&str; 5] = ["edges.txt", "labels.txt", "revealed.txt", "features.npy", "side.npy"];

/// The content of `model.json`, after the version of the program that wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The name and version of the layout.
    pub format: String,
    /// The model that was drawn from.
    #[serde(flatten)]
    pub model: Description,
    /// The seed of the draw.
    pub seed: u64,
    /// The number of edges.
    pub edges: usize,
    /// The other files of the sample.
    pub files: Vec<String>,
}

/// Writes the files of `draw`, which `docs/files.md` lists.
///
/// An earlier sample in `folder` is replaced, and no other file ever is. `model.json` comes last, so
/// a folder that has it is complete.
pub fn write_sample(draw: &Draw, folder: &Path) -> Result<Manifest> {
    let optional = [draw.revealed.is_some(), draw.features.is_some(), draw.side.is_some()];
    let present = [true, true].into_iter().chain(optional);
    let files: Vec<&str> = FILES.into_iter().zip(present).filter(|x| x.1).map(|x| x.0).collect();
    fs::create_dir_all(folder).map_err(io_error(folder))?;
    let earlier = earlier_files(folder);
    let foreign = |name: &&&str| !earlier.contains(name) && folder.join(name).exists();
    if let Some(name) = files.iter().chain(&[MANIFEST]).find(foreign) {
        let message = "exists and is not part of an earlier sample; choose another folder";
        return Err(file_error(&folder.join(name), message));
    }

    let create = |name| OutputFile::create(&folder.join(name));
    let mut ready = Vec::new();
    for &name in &files {
        ready.push(create(name)?.write(|out| content(draw, name, out))?);
    }
    let manifest = Manifest {
        format: FORMAT.into(),
        model: draw.model.clone(),
        seed: draw.seed,
        edges: draw.graph.edges().len(),
        files: files.into_iter().map(From::from).collect(),
    };
    ready.push(create(MANIFEST)?.write(|out| writeln!(out, "{}", json(&manifest)))?);
    for path in earlier.iter().map(|name| folder.join(name)).filter(|path| path.exists()) {
        fs::remove_file(&path).map_err(io_error(&path))?;
    }
    ready.into_iter().try_for_each(OutputFile::commit).map(|()| manifest)
}

fn content(draw: &Draw, name: &str, out: &mut dyn Write) -> io::Result<()> {
    let (edges, labels) = (draw.graph.edges(), &draw.labels);
    match (name, &draw.revealed, &draw.features, &draw.side) {
        ("edges.txt", ..) => write_pairs(out, edges.len(), |at| Some(edges[at])),
        ("revealed.txt", Some(known), ..) => {
            write_pairs(out, known.len(), |at| Some([at as u32, known[at]?]))
        }
        ("features.npy", _, Some(matrix), _) | ("side.npy", .., Some(matrix)) => {
            npy::write(matrix, out)
        }
        _ => write_pairs(out, labels.len(), |at| Some([at as u32, labels[at]])),
    }
}

/// The files of the sample that `folder` holds already, with `model.json` first.
fn earlier_files(folder: &Path) -> Vec<&'static str> {
    let text = fs::read(folder.join(MANIFEST)).unwrap_or_default();
    match serde_json::from_slice::<Manifest>(&text) {
        Ok(Manifest { format, files, .. }) if format == FORMAT => {
            let listed = FILES.into_iter().filter(|name| files.iter().any(|file| file == name));
            [MANIFEST].into_iter().chain(listed).collect()
        }
        _ => Vec::new(),
    }
}

fn write_pairs(
    out: &mut dyn Write,
    count: usize,
    pair: impl Fn(usize) -> Option<[u32; 2]> + Sync,
) -> io::Result<()> {
    write_rows(out, count, |range| {
        let (mut text, mut digits) = (Vec::with_capacity(16 * range.len()), itoa::Buffer::new());
        for [first, second] in range.filter_map(&pair) {
            text.extend_from_slice(digits.format(first).as_bytes());
            text.push(b' ');
            text.extend_from_slice(digits.format(second).as_bytes());
            text.push(b'\n');
        }
        Ok(text)
    })
}
