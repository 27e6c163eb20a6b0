//! Whatever happens to a run, its folder ends with the rows of one undisturbed run.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use sbm_limits::sweep::{self, Plan, Shard};

use super::{Desk, PLAN, ROWS};

static UNDISTURBED: LazyLock<String> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.run("sweep p.toml --out out --threads 1").success();
    let table = desk.read("out/results.csv");
    assert_eq!(table.lines().count(), 1 + ROWS);
    table
});

impl Desk {
    /// Resumes the sweep in `out`, checks its table, and returns the number of rows computed.
    #[track_caller]
    fn complete(&self) -> usize {
        let summary = self.run("sweep p.toml --out out --json").json();
        assert_eq!(self.read("out/results.csv"), *UNDISTURBED);
        summary["computed"].as_u64().unwrap() as usize
    }

    fn parts(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("out/parts")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    /// The finished lines of all runs, without their headers.
    fn saved(&self) -> usize {
        let lines = |path| fs::read(path).unwrap().iter().filter(|&&byte| byte == b'\n').count();
        self.parts().into_iter().map(|path| lines(path).saturating_sub(1)).sum()
    }
}

#[test]
fn killed_runs_lose_and_double_nothing() {
    let (desk, mut interrupted) = (Desk::new(), 0);
    for goal in [0, 1, 20, 50, 90] {
        let mut command = desk.command("sweep p.toml --out out --threads 1");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while desk.saved() < goal && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(500));
        }
        child.kill().unwrap();
        interrupted += usize::from(!child.wait().unwrap().success() && desk.saved() > 0);
    }
    assert!(interrupted > 0, "every run ended before it could be killed");
    let saved = desk.saved();
    assert_eq!(desk.complete(), ROWS - saved);
    assert_eq!((desk.saved(), desk.complete()), (ROWS, 0));
}

#[test]
fn a_line_torn_at_any_byte_is_computed_again() {
    let desk = Desk::new();
    desk.run("sweep p.toml --out out --shard 1/150").success();
    let (plan, part) = (Plan::load(&desk.path("p.toml")).unwrap(), desk.parts().remove(0));
    let whole = fs::read(&part).unwrap();
    let rows_with = |bytes: &[u8]| {
        fs::write(&part, bytes).unwrap();
        fs::remove_file(desk.path("out/results.csv")).unwrap();
        sweep::run(&plan, &desk.path("out"), Shard::ALL, |_| ControlFlow::Break(())).unwrap().rows
    };
    assert_eq!(rows_with(&whole), 1);
    (0..whole.len()).for_each(|length| assert_eq!(rows_with(&whole[..length]), 0));
    // A power cut can leave zeros in the place of what was written.
    let mut holed = whole.clone();
    holed[whole.len() - 12..whole.len() - 1].fill(0);
    assert_eq!(rows_with(&holed), 0);
    assert_eq!(desk.complete(), ROWS);
}

#[test]
fn shards_at_the_same_time_give_the_rows_of_one_run() {
    for shards in [&["1/5", "2/5", "3/5", "4/5", "5/5"][..], &["1/2", "1/2", "2/2", "3/3"]] {
        let desk = Desk::new();
        std::thread::scope(|scope| {
            for shard in shards {
                scope.spawn(|| {
                    desk.run(&format!("sweep p.toml --out out --shard {}", *shard)).success()
                });
            }
        });
        assert_eq!(desk.read("out/results.csv"), *UNDISTURBED);
        assert!(shards.len() != 5 || desk.saved() == ROWS, "disjoint shards repeated a row");
    }
}

#[test]
fn an_interrupted_run_reports_progress_and_keeps_its_rows() {
    let desk = Desk::new();
    let (plan, mut reports) = (Plan::load(&desk.path("p.toml")).unwrap(), Vec::new());
    let watch = |progress: sweep::Progress| {
        reports.push(progress);
        if progress.done < 10 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let run = || sweep::run(&plan, &desk.path("out"), Shard::ALL, watch);
    let summary = sbm_limits::inference::with_threads(Some(2), run).unwrap();
    assert!((10..=12).contains(&summary.rows) && summary.missing == ROWS - summary.rows);
    assert!(reports.is_sorted_by_key(|progress| progress.done));
    assert!(reports.iter().all(|at| at.total == ROWS && at.left.is_some() == (at.done > 0)));
    assert_eq!(desk.complete(), summary.missing);
}

/// A limit on the size of files makes a write stop short and the next one fail, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_ends_the_run_and_costs_no_row() {
    let desk = Desk::new();
    let cramped = |blocks: u32| {
        let script =
            format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" sweep p.toml --out out"#);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_sbm-limits")]).current_dir(desk.path(""));
        super::finish(&mut shell, b"").refusal()
    };
    assert!(cramped(0).contains("plan.toml: File too large"));
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 0);

    assert!(cramped(4).contains("parts/1-of-1-"));
    let saved = desk.saved();
    assert!(0 < saved && saved < ROWS);
    assert_eq!(desk.complete(), ROWS - saved);

    assert!(cramped(4).contains("results.csv: File too large"));
    assert_eq!(desk.read("out/results.csv"), *UNDISTURBED);
}

/// Every path under `folder`, with its content and its time of change.
fn contents(folder: &Path) -> Vec<(PathBuf, Option<Vec<u8>>, SystemTime)> {
    let changed = folder.metadata().unwrap().modified().unwrap();
    let mut found = vec![(folder.to_owned(), fs::read(folder).ok(), changed)];
    for entry in fs::read_dir(folder).into_iter().flatten() {
        found.extend(contents(&entry.unwrap().path()));
    }
    found.sort();
    found
}

#[test]
fn a_folder_that_holds_something_else_is_refused_untouched() {
    let desk = Desk::new();
    desk.run("sweep p.toml --out out --shard 1/50").success();
    let refused = |arguments: &str, cause: &str| {
        let before = contents(&desk.path("out"));
        let message = desk.run(&format!("sweep {arguments} --out out")).refusal();
        assert!(message.contains(cause), "{message}");
        assert_eq!(contents(&desk.path("out")), before);
    };
    refused("figure-1a", "holds another plan");
    refused("p.toml --set seed=1", "differs in `seed`");
    refused("p.toml --theory-only", "differs in `methods`");

    let (table, stamped) = (desk.read("out/results.csv"), desk.read("out/plan.toml"));
    fs::write(desk.path("out/results.csv"), table.clone() + "my,own,notes\n").unwrap();
    refused("p.toml", "results.csv, line 5: not a row of this plan");
    fs::write(desk.path("out/plan.toml"), stamped.replace(sbm_limits::VERSION, "0.0.1")).unwrap();
    refused("p.toml", "by version \"0.0.1\"");
    fs::write(desk.path("out/plan.toml"), PLAN).unwrap();
    refused("p.toml", "that no sweep wrote");
    fs::remove_file(desk.path("out/plan.toml")).unwrap();
    refused("p.toml", "results with no plan.toml");
}

#[test]
fn the_table_and_its_plan_are_all_that_a_folder_needs() {
    let desk = Desk::new();
    desk.run("sweep p.toml --out out --shard 2/3").success();
    fs::remove_dir_all(desk.path("out/parts")).unwrap();
    fs::copy(desk.path("out/plan.toml"), desk.path("p.toml")).unwrap();
    assert_eq!(desk.complete(), ROWS * 2 / 3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_sample_that_is_too_large_ends_the_run_and_leaves_no_row() {
    let desk = Desk::new();
    let sweep = |nodes: &str| {
        let sweep = format!("sweep p.toml --threads 1 --out {nodes} --set nodes={nodes}");
        let script = format!(r#"ulimit -v 2000000; exec "$0" {sweep}"#);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_sbm-limits")]).current_dir(desk.path(""));
        super::finish(&mut shell, b"").refusal()
    };
    assert!(sweep("1e15").contains("nodes must be from 1 to") && !desk.path("1e15").exists());
    assert!(sweep("1e8").contains("not enough memory"));
    for part in fs::read_dir(desk.path("1e8/parts")).unwrap() {
        assert!(!fs::read_to_string(part.unwrap().path()).unwrap().contains("memory"));
    }
}
