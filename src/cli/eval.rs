//! `eval`: the catalogue on the command line and over the line protocol.

use std::io::{self, BufRead, Read};

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde_json::json;

use crate::catalog::{self, Answer, Function, Input, MAX_DIGITS, Tensor, protocol};
use crate::cli::output::{Exit, print, print_json};
use crate::io::io_error;
use crate::{Error, Result};

/// The longest request line, in bytes.
const MAX_LINE: u64 = 1 << 26;

/// The parsed command. Its subcommands and their flags are built from the catalogue.
pub struct Eval(ArgMatches);

impl Args for Eval {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str, help: &'static str| {
            Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
        };
        command
            .arg(flag("list", "List the functions with their inputs and outputs"))
            .arg(
                flag("stdin", "Answer one JSON request for each line of standard input")
                    .exclusive(true),
            )
            .arg(flag("json", "Print one JSON document").global(true))
            .subcommands(catalog::functions().into_iter().map(subcommand))
            .subcommand_value_name("FUNCTION")
            .subcommand_help_heading("Functions")
            .disable_help_subcommand(true)
            .arg_required_else_help(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Eval {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

fn subcommand(function: &Function) -> Command {
    let flag = |input: &Input| {
        Arg::new(input.name)
            .long(input.name)
            .alias(input.name.replace('_', "-"))
            .help(format!("{}: {}", input.meaning, input.kind))
            .required(input.default.is_none())
            .default_values(input.default)
            .allow_hyphen_values(true)
    };
    let count = |text: &str| {
        text.parse::<u32>().map_err(|_| format!("expected a whole number from 1 to {MAX_DIGITS}"))
    };
    let digits = Arg::new("digits").long("digits").value_name("N").value_parser(count);
    let flags = function.inputs.iter().map(flag);
    Command::new(function.name)
        .about(function.summary)
        .after_help(format!(
            "Outputs: {}\nSource: {}",
            function.outputs.join(", "),
            function.source
        ))
        .args(flags)
        .arg(digits.help("Give this many digits, with a proved radius"))
}

impl Eval {
    pub fn run(self) -> Result<Exit> {
        let json = self.0.get_flag("json");
        match (self.0.subcommand(), self.0.get_flag("list"), self.0.get_flag("stdin")) {
            (Some((name, flags)), false, false) => evaluate(catalog::find(name)?, flags, json)?,
            (None, true, _) => list(json)?,
            (None, _, true) => serve()?,
            _ => {
                return Err(Error::Invalid(
                    "eval needs just one of a function, --list and --stdin".into(),
                ));
            }
        };
        Ok(Exit::Success)
    }
}

fn evaluate(function: &Function, flags: &ArgMatches, json: bool) -> Result<bool> {
    let given = |input: &Input| {
        Some((input.name, Tensor::from(flags.get_one::<String>(input.name)?.as_str())))
    };
    let arguments = function.parse(function.inputs.iter().filter_map(given))?;
    let answer = function.evaluate(&arguments, flags.get_one("digits").copied())?;
    if json { print_json(answer) } else { print(describe(&answer)) }
}

/// A line for each number, vector or row of a matrix, with radii beside the values.
fn describe(answer: &Answer) -> String {
    let width = answer.outputs.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (at, (name, value)) in answer.outputs.iter().enumerate() {
        let shown = answer
            .radius
            .get(at)
            .map_or_else(|| value.clone(), |(_, radius)| with_radius(value, radius));
        let rows = match shown {
            Tensor::List(rows) if matches!(rows.first(), Some(Tensor::List(_))) => rows,
            single => vec![single],
        };
        let labels = std::iter::once(*name).chain(std::iter::repeat(""));
        lines.extend(labels.zip(rows).map(|(label, row)| format!("{label:width$}  {row}")));
    }
    lines.join("\n")
}

fn with_radius(value: &Tensor<String>, radius: &Tensor<String>) -> Tensor<String> {
    match (value, radius) {
        (Tensor::Scalar(value), Tensor::Scalar(radius)) => {
            Tensor::Scalar(format!("{value} ± {radius}"))
        }
        (Tensor::List(values), Tensor::List(radii)) => Tensor::List(
            values.iter().zip(radii).map(|(value, radius)| with_radius(value, radius)).collect(),
        ),
        _ => value.clone(),
    }
}

fn list(json: bool) -> Result<bool> {
    let functions = catalog::functions().into_iter();
    if json {
        let input = |input: &Input| json!({"name": input.name, "kind": input.kind.to_string(), "meaning": input.meaning, "default": input.default});
        let entry = |function: &Function| {
            let Function { name, summary, source, outputs, .. } = function;
            let inputs: Vec<_> = function.inputs.iter().map(input).collect();
            json!({"name": name, "summary": summary, "source": source, "inputs": inputs, "outputs": outputs})
        };
        return print_json(json!({"functions": functions.map(entry).collect::<Vec<_>>()}));
    }
    let flag = |input: &Input| match input.default {
        None => format!(" --{}", input.name),
        Some(default) => format!(" [--{} {default}]", input.name),
    };
    let entry = |function: &Function| {
        let Function { name, summary, source, .. } = function;
        let (flags, outputs) =
            (function.inputs.iter().map(flag).collect::<String>(), function.outputs.join(", "));
        format!("{name}{flags}\n    {summary}\n    Outputs: {outputs}. Source: {source}.")
    };
    print(functions.map(entry).collect::<Vec<_>>().join("\n"))
}

/// Answers each line of standard input until it ends or nobody reads the replies.
fn serve() -> Result<bool> {
    let unreadable = &io_error("standard input");
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    loop {
        line.clear();
        let length =
            input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).map_err(unreadable)?;
        let reply = if length as u64 == MAX_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
            protocol::refusal(&Error::Invalid(format!(
                "a request may have at most {MAX_LINE} bytes"
            )))
        } else if length == 0 {
            return Ok(true);
        } else {
            protocol::reply(String::from_utf8_lossy(&line).trim_end())
        };
        if !print(reply)? {
            return Ok(false);
        }
    }
}
