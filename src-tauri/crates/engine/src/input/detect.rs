//! Tells a file's format from its first bytes. Its name only settles what they leave open.

use std::ops::Range;
use std::path::Path;

use chokepoint_report::{Format, Job, Result};
use fearless_simd::{Level, dispatch};

use super::head::Head;
use crate::format::csv::dialect::Split;
use crate::format::table::Table;
use crate::format::{Found, Records, bsv, json, lines, log, maf, psv};

/// Text counts as a table, with no hint from its name, when this share of its first rows have one width.
const TABLE_AGREEMENT: f64 = 0.75;

pub fn named_format(path: &Path) -> Option<Format> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let mut endings = name.rsplit('.').skip_while(|end| matches!(*end, "gz" | "zst") || end.parse::<u32>().is_ok());
    match endings.next()? {
        "csv" | "tsv" | "tab" => Some(Format::Csv),
        "jsonl" | "ndjson" => Some(Format::Jsonl),
        "log" => Some(Format::Log),
        "maf" => Some(Format::Maf),
        "bsv" => Some(Format::Bsv),
        "psv" => Some(Format::Psv),
        _ => None,
    }
}

/// An empty input has no records in any format, so it takes one that the transform suits.
pub fn when_empty(path: &Path, job: &Job) -> Format {
    let mut candidates =
        named_format(path).into_iter().chain(job.field.as_ref().map(|_| Format::Jsonl)).chain(Format::ALL.to_vec());
    candidates.find(|format| job.transform.suits(*format)).unwrap_or(Format::Lines)
}

pub fn format(head: &mut Head, job: &Job) -> Result<Format> {
    // A binary table is told from its first frame, which may be longer than the first lines of any text.
    let first_end = [Format::Bsv, Format::Psv].map(|format| first_frame(head, format).map_or(0, |frame| frame.end));
    while first_end.iter().any(|end| head.len() < *end) && head.grow()? {}
    Ok(by_content(head, job))
}

fn by_content(head: &Head, job: &Job) -> Format {
    let named = named_format(head.path);
    let text = Records::of(head.whole_lines(), head.newline);
    let mostly_sound = |read: &dyn Fn(&mut Found)| {
        let mut found = Found::default();
        read(&mut found);
        found.records > 2 * found.malformed
    };
    // A line of JSON that is a bare number or string could be anything.
    let has_json_objects =
        lines::list(text).into_iter().take(3).any(|line| matches!(text.bytes[line].trim_ascii(), [b'{' | b'[', ..]));
    let is_json = || mostly_sound(&|found| json::Reader::default().each_value(text, &[], found, |_| {}));
    let starts_like_json = matches!(head.text().trim_ascii_start(), [b'{' | b'[', ..]);

    if let Some(binary) = [Format::Bsv, Format::Psv].into_iter().find(|format| is_binary_table(head, *format, named)) {
        binary
    } else if job.delimiter.is_some() {
        Format::Csv
    } else if ((has_json_objects || starts_like_json || named == Some(Format::Jsonl)) && is_json())
        || (starts_like_json && (named == Some(Format::Jsonl) || text.bytes.is_empty()))
    {
        Format::Jsonl
    } else if is_maf(text) {
        Format::Maf
    } else if mostly_sound(&|found| dispatch!(Level::baseline(), simd => log::each_request(simd, text, found, |_| {})))
    {
        Format::Log
    } else if is_table(head, named)
        || (!job.transform.suits(Format::Lines) && job.transform.suits(Format::Csv) && job.field.is_none())
    {
        Format::Csv
    } else {
        Format::Lines
    }
}

fn first_frame(head: &Head, format: Format) -> Option<Range<usize>> {
    let frames = if format == Format::Bsv { bsv::BLOCKS } else { psv::ROWS };
    // No text starts with the high byte of a small length.
    frames.frame(head.text(), 0).ok().filter(|_| head.text()[3] == 0)
}

/// Whether the first frames hold rows of this format. One whose name says so need only start with a possible length.
fn is_binary_table(head: &Head, format: Format, named: Option<Format>) -> bool {
    if first_frame(head, format).is_none() {
        return false;
    }
    let (mut found, mut filled) = (Found::default(), 0);
    let _ = Table::new(format, b',', 0).each_row(Records::of(head.text(), b'\n'), &mut found, |row| {
        filled += u64::from(row.cell(row.width() - 1).raw.len() + row.cell(0).raw.len() > 0);
        if format == Format::Bsv { bsv::check(row) } else { Ok(()) }
    });
    let is_other = |other| format != other && is_binary_table(head, other, None);
    filled > 2 * found.malformed || (named == Some(format) && !is_other(Format::Bsv) && !is_other(Format::Psv))
}

fn is_maf(text: Records) -> bool {
    let mut has_sequences = false;
    dispatch!(Level::baseline(), simd => maf::each_block(simd, text, &mut Found::default(), |_, all| has_sequences |= !all.is_empty()));
    has_sequences || text.bytes.trim_ascii_start().starts_with(b"##maf")
}

fn is_table(head: &Head, named: Option<Format>) -> bool {
    let split = Split::detect(head.text(), head.complete);
    let rows = &split.rows[split.titles().unwrap_or(0)..];
    let alike = rows.iter().filter(|row| row.width() == split.width).count();
    let is_regular = split.agreement > 0.0 && rows.len() > 1 && alike as f64 >= TABLE_AGREEMENT * rows.len() as f64;
    // Many programs' logs have one comma a line, in the time.
    named == Some(Format::Csv) || (is_regular && (named != Some(Format::Log) || split.width > 2))
}
