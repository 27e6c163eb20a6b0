//! `verify` and `explain`: running the ledger and showing it.

use std::time::Instant;

use clap::Args;
use serde::Serialize;

use crate::Result;
use crate::claims::{self, Line, Outcome, Status};
use crate::cli::output::{Exit, print, print_json, progress};

#[derive(Args)]
pub struct Verify {
    /// Run only claims whose id contains this, or that cover this label, such as "Lemma 8"
    pattern: Option<String>,
    /// Run larger simulations and more cases
    #[arg(long)]
    thorough: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Print the text of VERIFICATION.md and run nothing
    #[arg(long, exclusive = true)]
    markdown: bool,
}

#[derive(Args)]
pub struct Explain {
    /// The id of a claim, or a label that only one claim covers
    claim: String,
    /// Run larger simulations and more cases
    #[arg(long)]
    thorough: bool,
}

/// One claim in the JSON result.
#[derive(Serialize)]
struct Entry {
    id: &'static str,
    paper: &'static str,
    covers: &'static [&'static str],
    verdict: &'static str,
    evidence: &'static str,
    passed: Option<bool>,
    statement: &'static str,
    method: &'static str,
    failures: Vec<String>,
    seconds: f64,
}

#[derive(Serialize)]
pub struct Ledger {
    thorough: bool,
    passed: bool,
    claims: Vec<Entry>,
}

impl Ledger {
    pub fn new(outcomes: &[Outcome], thorough: bool) -> Self {
        let passed = exit(outcomes) == Exit::Success;
        Self { thorough, passed, claims: outcomes.iter().map(entry).collect() }
    }
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        if self.markdown {
            print(claims::document().trim_end())?;
            return Ok(Exit::Success);
        }
        let selected = claims::select(self.pattern.as_deref().unwrap_or_default())?;
        let (start, bar) = (Instant::now(), progress(selected.len()));
        let outcomes = claims::verify(&selected, self.thorough, |outcome| {
            bar.set_message(outcome.claim.id);
            bar.inc(1);
        });
        bar.finish_and_clear();
        if self.json {
            print_json(Ledger::new(&outcomes, self.thorough))?;
        } else {
            let count = |passed| outcomes.iter().filter(|outcome| outcome.passed == passed).count();
            let (passed, failed, unchecked) = (count(Some(true)), count(Some(false)), count(None));
            print(format_args!(
                "{}\n{passed} passed, {failed} failed, {unchecked} unchecked, in {:.1} s. \
                 `sbm-limits explain CLAIM` shows the numbers.",
                table(&outcomes),
                start.elapsed().as_secs_f64(),
            ))?;
        }
        Ok(exit(&outcomes))
    }
}

impl Explain {
    pub fn run(self) -> Result<Exit> {
        let outcome = claims::find(&self.claim)?.run(self.thorough);
        let claim = outcome.claim;
        let source = match claim.covers {
            [] => "Not from either paper".to_owned(),
            labels => format!("{} of {}", labels.join(", "), claim.paper.citation()),
        };
        let difference = claim.verdict.difference().unwrap_or_default();
        let fields = [
            ("Statement", claim.statement.to_owned()),
            ("Source", source),
            ("Verdict", format!("{}. {difference}", claim.verdict.name())),
            ("Evidence", claim.evidence.name().to_owned()),
            ("Method", claim.method.to_owned()),
            ("Code", claim.items.join(", ")),
        ];
        let shown = fields.iter().filter(|(_, text)| !text.is_empty());
        let fields: String = shown.map(|(name, text)| paragraph(name, text)).collect();
        let numbers: String = outcome.lines.iter().map(line).collect();
        print(format_args!("{}\n\n{fields}\n{numbers}\nResult: {}", claim.id, result(&outcome)))?;
        Ok(exit(&[outcome]))
    }
}

fn exit(outcomes: &[Outcome]) -> Exit {
    let failed = outcomes.iter().any(|outcome| outcome.passed == Some(false));
    if failed { Exit::CheckFailed } else { Exit::Success }
}

fn entry(&Outcome { claim, passed, time, ref lines }: &Outcome) -> Entry {
    let failed = lines.iter().filter(|line| line.status == Status::Failed);
    Entry {
        id: claim.id,
        paper: claim.paper.name(),
        covers: claim.covers,
        verdict: claim.verdict.name(),
        evidence: claim.evidence.name(),
        passed,
        statement: claim.statement,
        method: claim.method,
        failures: failed.map(|line| line.text.clone()).collect(),
        seconds: time.as_secs_f64(),
    }
}

fn result(outcome: &Outcome) -> &'static str {
    outcome.passed.map_or("unchecked", |passed| if passed { "passed" } else { "FAILED" })
}

/// A row for each claim, with any failed comparisons beneath it.
fn table(outcomes: &[Outcome]) -> String {
    let width = outcomes.iter().map(|outcome| outcome.claim.id.len()).max().unwrap_or(0);
    let row = |[id, result, verdict, evidence, covers]: [&str; 5]| {
        format!("{id:width$}  {result:9}  {verdict:11}  {evidence:11}  {covers}")
            .trim_end()
            .to_owned()
            + "\n"
    };
    let mut table = row(["CLAIM", "RESULT", "VERDICT", "EVIDENCE", "COVERS"]);
    for outcome in outcomes {
        let claim = outcome.claim;
        table += &row([
            claim.id,
            result(outcome),
            claim.verdict.name(),
            claim.evidence.name(),
            &claim.covers.join(", "),
        ]);
        table.extend(outcome.lines.iter().filter(|line| line.status == Status::Failed).map(line));
    }
    table
}

fn line(line: &Line) -> String {
    let mark = match line.status {
        Status::Passed => "ok",
        Status::Witness => "witness",
        Status::Failed => "FAILED",
        Status::Note => "note",
    };
    format!("  {mark:9}{}\n", line.text)
}

/// A labelled paragraph, wrapped to fit a terminal.
fn paragraph(label: &str, text: &str) -> String {
    const WIDTH: usize = 88;
    let mut lines = vec![format!("{label:10}")];
    for word in text.split_whitespace() {
        if lines.last().is_some_and(|last| last.chars().count() + word.chars().count() >= WIDTH) {
            lines.push(" ".repeat(10));
        }
        let last = lines.len() - 1;
        lines[last] += &format!(" {word}");
    }
    lines.join("\n") + "\n"
}
