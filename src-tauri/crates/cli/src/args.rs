//! The commands and their arguments.

use std::path::PathBuf;

use chokepoint_lab::{KINDS, Kind};
use chokepoint_report::{Bytes, Job};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};

const EXAMPLES: &str = "Examples:
  chokepoint generate csv sample.csv --size 1GiB
  chokepoint run sample.csv --transform select --columns 3,7 --duration 2s
  chokepoint run sample.csv --cache cold --json report.json";

/// Finds out whether a file-processing job is CPU-bound or IO-bound, and what to change
#[derive(Parser)]
#[command(name = "chokepoint", version, max_term_width = 110, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a job, and print its result, rates and verdict
    Run(JobArgs),
    /// Run a job briefly, measure the ceilings above it, and predict what each change would gain
    Explain(JobArgs),
    /// Show a file's format, dialect, size, device and first records
    Inspect(JobArgs),
    /// Write seeded sample data
    Generate(GenerateArgs),
    /// Serve the window: a request and controls in, events out, as JSON lines
    #[command(hide = true)]
    Agent,
}

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct JobArgs {
    /// Write the report as JSON to this path, or - for standard output
    #[arg(long, value_name = "PATH")]
    pub json: Option<PathBuf>,
    #[command(flatten)]
    pub job: Job,
}

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct GenerateArgs {
    /// What to write
    #[arg(value_parser = kinds())]
    pub kind: &'static Kind,
    /// Where to write it, or - for standard output
    pub path: PathBuf,
    /// How much: whole records until there is at least this
    #[arg(long, default_value = "1GiB")]
    pub size: Bytes,
    /// The same seed gives the same bytes
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// One of the kind's shapes [default: its first]
    #[arg(long)]
    pub shape: Option<String>,
    /// Replace a file that is there
    #[arg(long)]
    pub force: bool,
}

fn kinds() -> impl TypedValueParser<Value = &'static Kind> {
    let shapes = |kind: &Kind| kind.shapes.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let names = KINDS.iter().map(|kind| PossibleValue::new(kind.name).help(format!("Shapes: {}", shapes(kind))));
    PossibleValuesParser::new(names).try_map(|name| KINDS.iter().find(|kind| kind.name == name).ok_or("no such kind"))
}
