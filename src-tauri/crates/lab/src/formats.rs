//! Runs one job on the same rows as CSV, BSV and PSV.

use chokepoint_report::{Cache, Event, Field, Format, FormatRun, Job, Problem, Report, Result, Seconds, Transform};

use crate::{Emit, Remote, inspect, run, scratch};

const EACH: Seconds = Seconds(1.5);

pub fn compare(job: &Job, remote: &Remote, emit: Emit) -> Result<Vec<FormatRun>> {
    let input = inspect(job)?.input;
    if !input.format.is_table() || !job.transform.suits(Format::Bsv) {
        return Err(Problem::usage(
            Field::Transform,
            "Formats are compared on a table, with a transform that suits them all.",
        ));
    }
    let cache = scratch::folder()?;
    let folder = tempfile::tempdir_in(&cache).map_err(|error| Problem::io("write to", &cache, &error))?;
    let mut step = |text: String, job: &Job| -> Result<Report> {
        let report = run(
            job,
            remote,
            &mut remote.unshown(|event| {
                if let Event::Sampled { sample, .. } = event {
                    emit(Event::Preparing { text: text.clone(), progress: sample.progress });
                }
            }),
        )?;
        if remote.is_stopped() { Err(Problem::failure("Stopped before all formats were timed.")) } else { Ok(report) }
    };
    // The output of the other formats has commas, so only then can it be the same.
    let checksum = job.transform.writes_output() && input.delimiter.is_none_or(|delimiter| delimiter == ',');
    let timed = Job {
        cache: Cache::Warm,
        duration: Some(EACH),
        out: None,
        repeat: None,
        warmup: None,
        checksum,
        ..job.clone()
    };
    let measure = |format: Format| {
        let (label, copy) = (format.label(), folder.path().join(format.to_string()));
        let mut timed = timed.clone();
        if format != input.format {
            scratch::check_room_for_copy(input.stored_bytes.unwrap_or_default())?;
            let Job { files, format: from, delimiter, no_header, skip, encoding, .. } = job.clone();
            let (transform, to, out) = (Transform::Convert, Some(format), Some(copy.clone()));
            let convert =
                Job { files, format: from, delimiter, no_header, skip, encoding, transform, to, out, ..Job::default() };
            step(format!("Converting to {label}"), &convert)?;
            timed = Job { files: vec![copy.clone()], format: to, delimiter: None, skip: None, encoding: None, ..timed };
        }
        let Report { input, result, summary, verdict, .. } = step(format!("Timing {label}"), &timed)?;
        let _ = std::fs::remove_file(copy);
        Ok(FormatRun {
            format,
            stored_bytes: input.and_then(|input| input.stored_bytes).unwrap_or_default(),
            records: result.records.filter(|_| result.complete),
            pass_s: Seconds(summary.wall_s.0 / summary.passes.unwrap_or(1.0).max(f64::MIN_POSITIVE)),
            bytes_per_s: summary.bytes_per_s,
            cause: verdict.cause,
            output_xxh64: result.output_xxh64.filter(|_| result.complete),
        })
    };
    Format::ALL.iter().copied().filter(|format| format.is_table()).map(measure).collect()
}
