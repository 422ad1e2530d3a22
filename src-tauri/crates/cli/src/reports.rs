//! The commands that work on saved reports.

use std::path::PathBuf;

use chokepoint_export::Subject;
use chokepoint_report::{Draft, Export, Report, Result, json_line};
use console::Term;

use crate::commands::{is_stdout, to_stdout, write_json};
use crate::{DONE, FAILED, show};

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct ExportArgs {
    /// A report, as --json writes it
    report: PathBuf,
    /// A second report, to export the comparison of the two
    other: Option<PathBuf>,
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Export,
    /// Where to write it, or - for standard output
    #[arg(long, value_name = "PATH", default_value = "-")]
    out: PathBuf,
    /// Let --out replace a file
    #[arg(long)]
    force: bool,
    /// Keep what came from inside the file, the names of folders, and a command's arguments
    #[arg(long)]
    include_data: bool,
}

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct CompareArgs {
    /// The report to compare with
    a: PathBuf,
    /// The report to compare
    b: PathBuf,
    /// Exit with status 1 if B is slower than A by more than this, such as 5%, and by more than the noise
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    fail_if_slower: Option<f64>,
    /// Write the comparison as JSON to this path, or - for standard output
    #[arg(long, value_name = "PATH")]
    json: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    percent
        .filter(|percent| (0.0..100.0).contains(percent))
        .map(|percent| percent / 100.0)
        .ok_or("write a percentage below 100, such as 5%")
}

/// The reports' own files and the inputs that they name, none of which may be written over.
fn protected<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
    reports: impl IntoIterator<Item = &'a Report>,
) -> Vec<PathBuf> {
    paths.into_iter().cloned().chain(reports.into_iter().flat_map(|report| report.job.inputs())).collect()
}

pub fn export(args: ExportArgs) -> Result<u8> {
    let (first, second) = (Report::read(&args.report)?, args.other.as_deref().map(Report::read).transpose()?);
    let inputs = protected([&args.report].into_iter().chain(&args.other), [&first].into_iter().chain(&second));
    let text = Subject::new(first, second, args.include_data).export(args.to);
    if is_stdout(Some(&args.out)) {
        chokepoint_report::refuse_inputs(&args.out, &inputs)?;
        to_stdout(&text)?;
    } else {
        Draft::export(&args.out, &inputs, args.force, args.include_data)?.publish_text(&text)?;
    }
    Ok(DONE)
}

pub fn compare(args: CompareArgs) -> Result<u8> {
    let reports = [Report::read(&args.a)?, Report::read(&args.b)?];
    let comparison = chokepoint_lab::compare(&reports[0], &reports[1]);

    write_json(args.json.as_deref(), &protected([&args.a, &args.b], &reports), || json_line(&comparison))?;
    let term = if is_stdout(args.json.as_deref()) { Term::stderr() } else { Term::stdout() };
    let _ = term.write_str(&show::comparison(&reports, &comparison, &term));
    // Where the noise is not known, the ratio has to speak for itself. A side with no rate is no pass.
    let is_slower = |limit: f64| {
        comparison.ratio.is_none_or(|ratio| ratio < 1.0 - limit && (comparison.is_real || comparison.range.is_none()))
    };
    Ok(if args.fail_if_slower.is_some_and(is_slower) { FAILED } else { DONE })
}
