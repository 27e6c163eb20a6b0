//! Each layer uses only those above it in the table of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The first word of each path from `crate`, outside comments and unit tests.
fn modules_used(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|&line| line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| path.trim().chars().take_while(char::is_ascii_lowercase).collect()).collect()
}

#[test]
fn no_layer_uses_one_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let layers: Vec<&str> = rows.skip(1).collect();
    for file in files(root.join("src")) {
        let top = file.strip_prefix(root).unwrap().iter().nth(1).unwrap().to_str().unwrap();
        let Some(own) = layers.iter().position(|&layer| layer == top.trim_end_matches(".rs"))
        else {
            assert!(["lib.rs", "main.rs", "overview.md"].contains(&top), "{top} is in no layer");
            continue;
        };
        for module in modules_used(&fs::read_to_string(&file).unwrap()) {
            // Those two check one another, so they must share nothing.
            let barred =
                layers[own + 1..].contains(&&*module) || [top, &module] == ["reference", "kernel"];
            assert!(!barred, "{} uses {module}", file.display());
        }
    }
}
