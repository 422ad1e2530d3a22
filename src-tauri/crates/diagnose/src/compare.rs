//! Says whether one report is really faster than another, and what else sets them apart.

use std::collections::BTreeSet;

use chokepoint_report::{Comparison, Difference, Ending, Job, Report, shell_line};

use crate::stats::{outliers, ratio_margin, undisturbed};

/// A run that was not repeated is cut into this many parts, which stand in for repeats.
const PARTS: usize = 4;

/// One side's speed, and the readings that show how much it varies.
struct Speed {
    typical: f64,
    readings: Vec<f64>,
    is_repeated: bool,
}

impl Speed {
    /// Of two programs that both ran to their end, the faster is the one that took less time, whatever it read.
    fn of(report: &Report, by_time: bool) -> Self {
        let readings: Vec<_> = match (report.best_cell(), &report.repeats) {
            (Some(cell), _) => cell.trials.iter().map(|rate| rate.0).collect(),
            (_, Some(repeats)) => {
                repeats.trials.iter().map(|run| if by_time { 1.0 / run.wall_s.0 } else { run.bytes_per_s.0 }).collect()
            }
            _ => Vec::new(),
        };
        if readings.len() > 1 {
            return Self { typical: undisturbed(&readings), readings, is_repeated: true };
        }
        let typical = if by_time { 1.0 / report.summary.wall_s.0 } else { report.rate().0 };
        let parts = report
            .samples
            .chunks_exact((report.samples.len() / PARTS).max(1))
            .filter(|_| report.samples.len() >= PARTS);
        let mean = |part: &[chokepoint_report::Sample]| {
            part.iter().map(|sample| sample.bytes_per_s.0).sum::<f64>() / part.len() as f64
        };
        Self { typical, readings: parts.map(mean).collect(), is_repeated: false }
    }
}

pub fn compare(a: &Report, b: &Report) -> Comparison {
    let by_time =
        [a, b].iter().all(|report| report.job.program.is_some() && report.result.complete && report.best.is_none());
    let (one, other) = (Speed::of(a, by_time), Speed::of(b, by_time));
    let ratio = Some(other.typical / one.typical).filter(|ratio| ratio.is_normal());
    let range = |one: &[f64], other: &[f64]| {
        ratio.zip(ratio_margin(one, other)).map(|(ratio, margin)| (ratio / margin, ratio * margin))
    };
    let is_real = |range: Option<(f64, f64)>| range.is_some_and(|(least, most)| least > 1.0 || most < 1.0);
    let whole = range(&one.readings, &other.readings);
    let mut warnings = mismatches(a, b);
    let [usual, other_usual] = [&one, &other].map(|side| {
        let odd = outliers(&side.readings);
        side.readings
            .iter()
            .enumerate()
            .filter(|(at, _)| !odd.contains(at))
            .map(|(_, speed)| *speed)
            .collect::<Vec<_>>()
    });
    if one.is_repeated && other.is_repeated && !is_real(whole) && is_real(range(&usual, &other_usual)) {
        warnings.push(
            "A few runs were far from the rest. Without them the difference would be real; measure again.".to_owned(),
        );
    }
    let headline = match (ratio, whole) {
        (None, _) => "No comparison: one side has no rate".to_owned(),
        (Some(ratio), None) => format!("B is {}, but the noise is not known", in_words(ratio)),
        (Some(ratio), _) if is_real(whole) => format!("B is {}", in_words(ratio)),
        _ => "No real difference".to_owned(),
    };
    let measure = if by_time { "by their times" } else { "by their rates" };
    let runs = if one.is_repeated || other.is_repeated { " in their fastest runs" } else { "" };
    let basis = match (ratio, whole) {
        (Some(ratio), Some((least, most))) => {
            let source = match one.is_repeated && other.is_repeated {
                true => "their runs vary",
                false => "their rates vary within a run; --repeat gives a surer answer",
            };
            format!(
                "B's speed is {ratio:.2} times A's, {measure}{runs}. It may be from {least:.2} to {most:.2}, from how much {source}."
            )
        }
        _ => "Measure each side with --repeat 5 or more, or for longer, to learn how much it varies.".to_owned(),
    };
    Comparison {
        ratio,
        range: whole,
        is_real: is_real(whole),
        headline,
        basis,
        differences: differences(a, b),
        warnings,
    }
}

fn in_words(ratio: f64) -> String {
    match ratio {
        2.0.. => format!("{ratio:.1} times as fast as A"),
        1.0.. => format!("{:.0}% faster than A", 100.0 * (ratio - 1.0)),
        0.5.. => format!("{:.0}% slower than A", 100.0 * (1.0 - ratio)),
        _ => format!("{:.1} times slower than A", 1.0 / ratio),
    }
}

fn differences(a: &Report, b: &Report) -> Vec<Difference> {
    let sides = [a, b].map(|report| {
        let job = report.best.as_ref().map_or_else(
            || report.job.clone(),
            |best| Job { cache: report.job.cache, ..report.job.tuned(&best.flags) },
        );
        let command = job.program.as_ref().map(|program| ("command", Some(shell_line(&program.command))));
        job.settings()
            .into_iter()
            .chain(command)
            .map(|(flag, value)| (flag, value.unwrap_or("on".into())))
            .collect::<Vec<_>>()
    });
    let mut seen = BTreeSet::new();
    let names = sides.iter().flatten().map(|(flag, _)| *flag).filter(|flag| seen.insert(*flag));
    let difference = |flag: &str| {
        let value = |side: &Vec<(&str, String)>| {
            side.iter().find(|(own, _)| *own == flag).map_or("default".into(), |(_, value)| value.clone())
        };
        Difference { name: flag.trim_start_matches('-').to_owned(), values: sides.each_ref().map(value) }
    };
    names.map(difference).filter(|difference| difference.values[0] != difference.values[1]).collect()
}

fn mismatches(a: &Report, b: &Report) -> Vec<String> {
    let differ = |what: &str, of: &dyn Fn(&Report) -> Option<String>| {
        of(a).zip(of(b)).filter(|(a, b)| a != b).map(|(a, b)| format!("{what}: {a} in A, {b} in B."))
    };
    let input = |report: &Report| {
        let input = report.input.as_ref()?;
        Some(format!(
            "{} ({} bytes)",
            input.name,
            input.stored_bytes.map_or("unknown".into(), |size| chokepoint_report::grouped(size.0))
        ))
    };
    let machine = |report: &Report| {
        let machine = &report.machine;
        // The kernel keeps a little more or less memory for itself from one start to the next.
        let memory = machine.memory_bytes.map(|bytes| format!("{:.0} GiB", bytes.0 as f64 / f64::from(1 << 30)));
        Some([machine.processor(), memory, machine.os.clone()].into_iter().flatten().collect::<Vec<_>>().join(", "))
    };
    let whole = |report: &Report, figure: Option<String>| figure.filter(|_| report.result.complete);
    let unfinished = [("A", a), ("B", b)].map(|(name, report)| {
        let failed = report.ending != Ending::Finished || report.exit_status.is_some_and(|status| status != 0);
        report.fate().filter(|_| failed).map(|fate| format!("{name} did not run to its end. {fate}"))
    });
    let found = [
        differ("The files differ", &input),
        differ("The machines differ", &machine),
        differ("The file systems differ", &|report| Some(report.input.as_ref()?.storage.as_ref()?.file_system.clone())),
        differ("The cache states differ", &|report| Some(report.summary.cache_state?.to_string())),
        differ("The outputs differ, by their checksums", &|report| whole(report, report.result.output_xxh64.clone())),
        differ("The numbers of records differ", &|report| {
            whole(report, report.result.records.map(chokepoint_report::grouped))
        }),
        differ("The versions of Chokepoint differ", &|report| Some(report.version.clone())),
        [a, b].iter().any(|report| report.job.simulates()).then(|| "Some of these figures are simulated.".to_owned()),
    ];
    found.into_iter().chain(unfinished).flatten().collect()
}
