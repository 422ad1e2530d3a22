use chokepoint_report::{Job, Pipeline};
use proptest::prelude::*;

use crate::fuzz::{fuzz, samples};
use crate::harness::{attempt, offsets, run, seeded, settings, soup, tally};

const ANYTHING: &[&[u8]] = &[
    b"a",
    b"f",
    b"fi",
    b",",
    b",",
    b"\"",
    b"\"",
    b"\"\"",
    b",\"",
    b"\",",
    b"\n",
    b"\r\n",
    b"\r",
    b" ",
    b"\0",
    b"\xff",
    b"a cell that is longer than one vector of thirty-two",
];
const BARE: &[&[u8]] = &[b"fig", b"a cell", b",", b",", b"\n", b"\r\n", b"\x8a\x1d"];
const CELLS: &[&[u8]] = &[
    b"",
    b"fig",
    b"f",
    b"a,b",
    b"say \"fi\"",
    b"two\nlines",
    b"\r\n",
    b"a key of more than fifteen bytes",
    &[b'w'; 150],
];

pub type Rows = Vec<Vec<Vec<u8>>>;

fn read(input: &[u8]) -> Rows {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(input);
    reader.byte_records().map(|row| row.unwrap().iter().map(<[u8]>::to_vec).collect()).collect()
}

pub fn write(rows: &Rows, style: csv::QuoteStyle, ending: csv::Terminator) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().flexible(true).quote_style(style).terminator(ending).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

pub fn canonical(rows: &Rows) -> Vec<u8> {
    write(rows, csv::QuoteStyle::Necessary, csv::Terminator::Any(b'\n'))
}

/// The first byte of each row that has text after a closing quote, or a quote that never closes.
fn malformed(input: &[u8]) -> Vec<u64> {
    let (mut state, mut start, mut found) = ("row", 0, Vec::new());
    for (at, byte) in (0..).zip(input) {
        start = if state == "row" { at } else { start };
        state = match (state, byte) {
            ("quoted", b'"') => "closed",
            ("quoted", _) | ("row" | "cell" | "closed", b'"') => "quoted",
            (_, b'\n' | b'\r') => "row",
            (_, b',') => "cell",
            ("closed", _) => {
                found.push(start);
                "bare"
            }
            _ => "bare",
        };
    }
    found.extend((state == "quoted").then_some(start));
    found.dedup();
    found
}

pub fn tables(most_rows: usize) -> impl Strategy<Value = Rows> {
    proptest::collection::vec(proptest::collection::vec(soup(CELLS, 3), 1..6), 1..most_rows)
}

/// Well-formed CSV as programs write it, with a few bytes changed now and then.
fn written() -> impl Strategy<Value = Vec<u8>> {
    let damage = proptest::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"\",\nx"[..])), 0..3);
    (tables(300), any::<bool>(), any::<bool>(), damage).prop_map(|(rows, always, crlf, damage)| {
        let style = if always { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut bytes = write(&rows, style, if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') });
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}

fn agrees(input: &[u8], settings: &Job) {
    // The first row makes the table three columns wide, whatever follows.
    let input = [b"x,y,z\n", input].concat();
    let run = |flags: &[&str]| {
        run(&input, settings, &[&["--format", "csv", "--delimiter", ",", "--transform"], flags].concat())
    };
    let (rows, bad) = (read(&input), malformed(&input));
    let cell = |row: &Vec<Vec<u8>>, column: usize| row.get(column).cloned().unwrap_or_default();
    let records = Some(rows.len() as u64 - 1);

    assert_eq!(run(&["count"]).result.records, records);
    for flags in [&["parse"][..], &["count-prefix", "--column", "1", "--prefix", "f"], &["select", "--columns", "1"]] {
        let result = run(flags).result;
        assert_eq!((result.records, result.malformed), (records, Some(bad.len() as u64)));
        assert_eq!(offsets(&result), bad[..bad.len().min(10)]);
    }
    let reversed = rows.iter().map(|row| row.iter().rev().cloned().collect()).collect();
    assert_eq!(run(&["reverse"]).output.escape_ascii().to_string(), canonical(&reversed).escape_ascii().to_string());
    for (list, columns) in [("3,1", &[2, 0][..]), ("Y", &[1])] {
        let picked = rows.iter().map(|row| columns.iter().map(|column| cell(row, *column)).collect()).collect();
        assert_eq!(run(&["select", "--columns", list]).output, canonical(&picked));
    }
    for (column, prefix) in
        [(0, "f"), (0, "fi"), (0, "f,"), (0, "say \"fi"), (0, ""), (1, "fi"), (2, "say \"fi"), (1, "a key of more")]
    {
        let matches = rows[1..].iter().filter(|row| cell(row, column).starts_with(prefix.as_bytes())).count() as u64;
        assert_eq!(
            run(&["count-prefix", "--column", &format!("{}", column + 1), "--prefix", prefix]).result.matches,
            Some(matches)
        );
    }
    assert_eq!(
        run(&["tally", "--column", "2"]).result.tallies["values"],
        tally(rows[1..].iter().map(|row| cell(row, 1)))
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_bytes_read_as_the_csv_crate_reads_them(input in soup(ANYTHING, 200), settings in settings(&[Pipeline::FixedSplit])) {
        agrees(&input, &settings);
    }

    #[test]
    fn written_tables_read_as_the_csv_crate_reads_them(input in written(), settings in settings(&[Pipeline::FixedSplit])) {
        agrees(&input, &settings);
    }

    #[test]
    fn long_stretches_without_a_quote(bare in soup(BARE, 4000), quoted in soup(ANYTHING, 9), settings in settings(&[Pipeline::FixedSplit])) {
        agrees(&[&bare[..], &quoted, &bare].concat(), &settings);
    }

    #[test]
    fn shards_are_one_table_with_one_header(parts in proptest::collection::vec(tables(20), 1..5), settings in settings(&[Pipeline::FixedSplit])) {
        let header = vec![vec![b"x".to_vec(), b"y".to_vec()]];
        let shards: Vec<_> = parts.iter().flat_map(|rows| [Vec::new(), canonical(&[header.clone(), rows.clone()].concat())]).collect();
        let shards: Vec<_> = shards.iter().map(Vec::as_slice).collect();
        let answer = attempt(&shards, &settings, &["--format", "csv", "--delimiter", ",", "--transform", "convert", "--to", "csv"]).unwrap();
        prop_assert_eq!(answer.output, canonical(&[header, parts.concat()].concat()));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn rows_larger_than_a_window_and_an_output_buffer(settings in settings(&[Pipeline::FixedSplit])) {
        let long = [b"\"", &b"line\n\"\",".repeat(30_000)[..], b"\",tail\n"].concat();
        agrees(&[b"1,2,3\n", &long[..], &b",".repeat(40_000), b"\n", &b"\n7".repeat(20_000)].concat(), &settings);
    }
}

#[test]
fn fuzz_csv() {
    fuzz(prop_oneof![soup(ANYTHING, 200), written(), samples("csv")], &[Pipeline::FixedSplit], agrees);
}
