use chokepoint_report::Job;
use proptest::prelude::*;

use crate::csv::{Rows, canonical, tables};
use crate::fuzz::{fuzz, samples};
use crate::harness::{attempt, run, seeded, settings, tally};

fn convert(csv: &[u8], settings: &Job, to: &str) -> Vec<u8> {
    run(csv, settings, &["--format", "csv", "--delimiter", ",", "--no-header", "--transform", "convert", "--to", to])
        .output
}

fn plain() -> Job {
    Job { threads: Some(1), ..Job::default() }
}

#[test]
fn rows_are_written_as_the_formats_define() {
    assert_eq!(convert(b"a,bc", &plain(), "bsv"), b"\x0b\0\0\0\x01\0\x01\0\x02\0a\0bc\0");
    assert_eq!(convert(b"a,,bc,", &plain(), "psv"), b"\x09\0\0\0\x0a\x01a\x1a\x02bc\x22\0");
}

#[test]
fn broken_framing_is_an_error_with_its_offset() {
    let good = convert(b"a,bc", &plain(), "bsv");
    for (format, input, message) in [
        (
            "bsv",
            [&good[..], b"\xff\xff\xff\x7f"].concat(),
            "At byte 15 of part-0, a BSV block gives its length as 2,147,483,647",
        ),
        ("bsv", [&good[..], &good[..9]].concat(), "At byte 15 of part-0, a BSV block runs past the end"),
        ("bsv", [&good[..], b"\x06\0\0\0\0\0\x09\0a\0"].concat(), "At byte 19 of part-0, a BSV row does not match"),
        (
            "psv",
            b"\x03\0\0\0\x0a\x01a\xfe\xff\xff\xff".to_vec(),
            "At byte 7 of part-0, a PSV row gives its length as -2",
        ),
        ("psv", b"\x03\0\0\0\x0a\x01a\x09\0".to_vec(), "At byte 7 of part-0, a PSV row runs past the end"),
    ] {
        for chunk in ["1", "5", "4KiB"] {
            let problem =
                attempt(&[&input], &plain(), &["--format", format, "--chunk", chunk, "--threads", "3"]).err().unwrap();
            assert!(problem.message.starts_with(message), "{problem}");
        }
    }
}

#[test]
fn a_psv_row_that_is_no_message_of_bytes_is_malformed_and_left_out() {
    let input = b"\x03\0\0\0\x0a\x01h\x02\0\0\0\x08\x01\x03\0\0\0\x0a\x01x";
    let answer = run(input, &plain(), &["--format", "psv", "--transform", "convert", "--to", "csv"]);
    assert_eq!(
        (answer.result.records, answer.result.first_malformed_offset, &answer.output[..]),
        (Some(2), Some(7), &b"h\nx\n"[..])
    );
}

#[test]
fn a_cell_too_long_for_bsv_is_refused() {
    let input = [&b"h\nok\n"[..], &[b'x'; 70_000]].concat();
    let problem =
        attempt(&[&input], &plain(), &["--format", "csv", "--transform", "convert", "--to", "bsv"]).err().unwrap();
    assert!(problem.message.starts_with("At byte 5 of part-0, a cell is longer than the 65,535 bytes"), "{problem}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_same_rows_give_the_same_answers_in_every_table_format(mut rows in tables(400), one in settings(&[]), other in settings(&[])) {
        rows.iter_mut().for_each(|row| row.resize(3, Vec::new()));
        rows.insert(0, [b"x", b"y", b"z"].map(|name| name.to_vec()).into());
        let csv = canonical(&rows);
        for format in ["bsv", "psv"] {
            let binary = convert(&csv, &one, format);
            prop_assert_eq!(&binary, &convert(&csv, &other, format));
            for flags in [&["count"][..], &["parse"], &["reverse"], &["select", "--columns", "z,1", "--checksum"], &["tally", "--column", "2"], &["count-prefix", "--column", "3", "--prefix", "f"]] {
                // The binary formats are detected from their content alone.
                let got = run(&binary, &other, &[&["--transform"], flags].concat());
                let expected = run(&csv, &one, &[&["--format", "csv", "--delimiter", ",", "--transform"], flags].concat());
                prop_assert_eq!(got.output, expected.output);
                prop_assert_eq!(chokepoint_report::Outcome { input_bytes: expected.result.input_bytes, ..got.result }, expected.result);
            }
        }
    }
}

/// Each frame's contents, unless the framing is broken.
fn frames(mut bytes: &[u8], limit: usize) -> Option<Vec<&[u8]>> {
    let mut frames = Vec::new();
    while !bytes.is_empty() {
        let length = i32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
        frames.push(bytes.split_off(..usize::try_from(length).ok().filter(|length| *length <= limit)?)?);
    }
    Some(frames)
}

/// The rows, and whether every cell has its NUL. Only the last one's is needed to read a row.
fn read_bsv(bytes: &[u8]) -> Option<(Rows, bool)> {
    let number = |bytes: &mut &[u8]| Some(usize::from(u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?)));
    let (mut rows, mut is_sound) = (Vec::new(), true);
    for mut block in frames(bytes, 5 << 20)? {
        while !block.is_empty() {
            let sizes: Vec<_> = (0..=number(&mut block)?).map(|_| number(&mut block)).collect::<Option<_>>()?;
            let cells: Vec<_> =
                sizes.iter().map(|size| block.split_off(..size + 1)?.split_last()).collect::<Option<_>>()?;
            cells.last().filter(|(end, _)| **end == 0)?;
            is_sound &= cells.iter().all(|(end, _)| **end == 0);
            rows.push(cells.iter().map(|(_, cell)| cell.to_vec()).collect());
        }
    }
    Some((rows, is_sound))
}

fn read_message(mut bytes: &[u8]) -> Option<Vec<Vec<u8>>> {
    let varint = |bytes: &mut &[u8]| {
        let digits = bytes.split_off(..bytes.iter().take(5).position(|byte| *byte < 0x80)? + 1)?;
        Some(digits.iter().rev().fold(0, |value, digit| value << 7 | usize::from(digit & 0x7f)))
    };
    let mut cells = vec![Vec::new()];
    while !bytes.is_empty() {
        let column = varint(&mut bytes).filter(|tag| tag & 7 == 2 && (1..=65_536).contains(&(tag >> 3)))? >> 3;
        let size = varint(&mut bytes)?;
        cells.resize(cells.len().max(column), Vec::new());
        cells[column - 1] = bytes.split_off(..size)?.to_vec();
    }
    Some(cells)
}

/// `rows` follow a header of three columns, or are `None` if the framing is broken.
fn agrees(format: &str, input: &[u8], settings: &Job, rows: Option<Rows>, malformed: usize) {
    let header = convert(b"x,y,z", &plain(), format);
    let input = [&header, input].concat();
    let attempt =
        |flags: &[&str]| attempt(&[&input], settings, &[&["--format", format, "--transform"], flags].concat());
    let Some(rows) = rows else {
        for flags in [&["count"][..], &["reverse"], &["tally", "--column", "1"]] {
            assert!(attempt(flags).is_err_and(|problem| problem.message.starts_with("At byte")));
        }
        return;
    };
    let records = Some((rows.len() + malformed) as u64);
    assert_eq!(attempt(&["count"]).unwrap().result.records, records);
    let answer = attempt(&["convert", "--to", "csv"]).unwrap();
    assert_eq!((answer.result.records, answer.result.malformed), (records, Some(malformed as u64)));
    assert_eq!(answer.output, [b"x,y,z\n", &canonical(&rows)[..]].concat());
    let second = rows.iter().map(|row| row.get(1).cloned().unwrap_or_default());
    assert_eq!(attempt(&["tally", "--column", "2"]).unwrap().result.tallies["values"], tally(second));
}

fn written(format: &'static str) -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![tables(30).prop_map(move |rows| convert(&canonical(&rows), &plain(), format)), samples(format)]
}

#[test]
fn fuzz_bsv() {
    fuzz(written("bsv"), &[], |input, settings| {
        let (rows, is_sound) = read_bsv(input).unzip();
        agrees("bsv", input, settings, rows, 0);
        let parsed = attempt(&[input], settings, &["--format", "bsv", "--no-header", "--transform", "parse"]);
        assert_eq!(parsed.is_ok(), is_sound == Some(true));
    });
}

#[test]
fn fuzz_psv() {
    fuzz(written("psv"), &[], |input, settings| {
        let frames = frames(input, usize::MAX);
        let widened = |mut row: Vec<Vec<u8>>| {
            row.resize(row.len().max(3), Vec::new());
            row
        };
        let rows: Option<Rows> =
            frames.as_ref().map(|all| all.iter().copied().filter_map(read_message).map(widened).collect());
        let malformed = frames.map_or(0, |all| all.len()) - rows.as_ref().map_or(0, Vec::len);
        agrees("psv", input, settings, rows, malformed);
    });
}
