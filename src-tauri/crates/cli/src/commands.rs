//! What each command does: calls the lab, and sends what comes back to the right place.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use chokepoint_lab::{Emit, Recipe, Remote};
use chokepoint_report::{
    Draft, Ending, Field, Job, Problem, Report, Result, is_stream, json_line, printable_path, refuse_inputs,
};
use console::Term;
use serde::de::IgnoredAny;

use crate::args::{GenerateArgs, JobArgs};
use crate::progress::Progress;
use crate::{DONE, INTERRUPTED, TIMED_OUT, show};

pub fn is_stdout(path: Option<&Path>) -> bool {
    path == Some(Path::new("-"))
}

pub fn to_stdout(text: &str) -> Result<()> {
    std::io::stdout()
        .write_all(text.as_bytes())
        .map_err(|error| Problem::io("write to", Path::new("standard output"), &error))
}

/// Finds out before a long run, not after it, whether its JSON can be written.
pub fn check_json(path: Option<&Path>, job: &Job) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    if job
        .out
        .as_deref()
        .is_some_and(|out| place(out) == place(path) && (is_stdout(Some(out)) || out.is_file() || !out.exists()))
    {
        return Err(Problem::usage(Field::Out, "--json and --out name the same place. Give each its own."));
    }
    // Opening a named pipe and closing it again would tell its reader that there is no more.
    if is_stream(path) {
        return refuse_inputs(path, &job.inputs());
    }
    json_draft(path, &job.inputs()).map(drop)
}

/// `--json` is easily taken for a switch, and the path after it for an input, so it replaces only what may be its own.
fn json_draft(path: &Path, inputs: &[PathBuf]) -> Result<Draft> {
    let draft = Draft::private(path, inputs)?;
    let is_other = |file: File| {
        let mut values = serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter::<IgnoredAny>();
        values.next().is_some_and(|first| first.is_err() || values.next().is_some())
    };
    let is_named_so = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    if !is_named_so && path.is_file() && File::open(path).is_ok_and(is_other) {
        let message = format!(
            "--json would write over {}, which is not a report. Give it a path of its own.",
            printable_path(path)
        );
        return Err(Problem::usage(Field::Out, message));
    }
    Ok(draft)
}

pub fn write_json(path: Option<&Path>, inputs: &[PathBuf], json: impl FnOnce() -> String) -> Result<()> {
    match path {
        None => Ok(()),
        Some(_) if is_stdout(path) => to_stdout(&json()),
        Some(path) => json_draft(path, inputs)?.publish_text(&json()),
    }
}

/// Writes the JSON where it was asked for, and the text for people wherever that and the output leave room.
fn deliver(
    args: &JobArgs,
    is_shared: bool,
    json: impl FnOnce() -> String,
    text: impl FnOnce(&Term) -> String,
) -> Result<()> {
    let path = args.json.as_deref();
    let is_taken = is_stdout(path) || is_stdout(args.job.out.as_deref()) || is_shared;
    let term = if is_taken { Term::stderr() } else { Term::stdout() };
    let saved = write_json(path, &args.job.inputs(), json);
    // A reader such as `head` may have seen enough.
    let _ = term.write_str(&text(&term));
    saved
}

/// Gives the exit status. `is_shared` says that a launched program writes to this process's standard output.
pub fn measure(
    args: &JobArgs,
    is_shared: bool,
    remote: &Remote,
    experiment: impl FnOnce(&Job, &Remote, Emit) -> Result<Report>,
) -> Result<u8> {
    check_json(args.json.as_deref(), &args.job)?;
    // A bar would be drawn over what the program prints.
    let progress = if is_shared && Term::stdout().is_term() { Progress::hidden() } else { Progress::default() };
    let report = experiment(&args.job, remote, &mut |event| progress.show(&event))?;
    drop(progress);
    deliver(args, is_shared, || report.to_json(), |term| show::report(&report, term))?;
    Ok(match report.ending {
        Ending::Finished => report.exit_status.map_or(DONE, |status| status as u8),
        Ending::TimedOut => TIMED_OUT,
        Ending::Stopped => INTERRUPTED,
    })
}

pub fn inspect(args: JobArgs) -> Result<()> {
    let inspection = chokepoint_lab::inspect(&args.job)?;
    deliver(&args, false, || json_line(&inspection), |term| show::inspection(&inspection, term))
}

pub fn generate(args: GenerateArgs, remote: &Remote) -> Result<()> {
    let GenerateArgs { kind, path, size, seed, shape, force } = args;
    let progress = Progress::default();
    let size = chokepoint_lab::generate(&Recipe { kind, shape, size, seed }, &path, force, remote, &mut |event| {
        progress.show(&event)
    })?;
    drop(progress);
    if is_stdout(Some(&path)) {
        return Ok(());
    }
    to_stdout(&format!("Wrote {} of {} to {}.\n", size.decimal(), kind.name, printable_path(&path)))
}
