use chokepoint_report::Job;
use proptest::prelude::*;

use crate::csv::{canonical, tables};
use crate::harness::{attempt, run, seeded, settings};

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
