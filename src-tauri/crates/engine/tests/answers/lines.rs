use chokepoint_report::Pipeline;
use proptest::prelude::*;

use crate::harness::{is_space, offsets, run, seeded, settings, soup};

const PIECES: &[&[u8]] = &[
    b"a",
    b"b",
    b"hit",
    b" ",
    b"\t",
    b"\x0c",
    b"\n",
    b"\n",
    b"\r\n",
    b"\r",
    b"\0",
    b"\xc3\xa9",
    b"\xc3",
    &[b' '; 70],
    &[b'b'; 70],
];
const PATTERNS: &[&str] = &[
    "hit",
    "",
    "^$",
    "^a",
    "b$",
    r"\Aa.*b\z",
    r"a\sb",
    r"\s$",
    "[^a]$",
    r"\bhit\b",
    r"\Bb",
    "(?s)a.b",
    r"\r",
    r"a\nb",
    "(?m)^b+$",
    "é|hit$",
    "a?",
    "[ab]{2}[^ab]",
    r"(?i)HIT\W",
];

/// Each line's offset and text.
pub fn split(input: &[u8]) -> Vec<(u64, &[u8])> {
    let newline = if input.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = input.split_inclusive(move |byte| *byte == newline).scan(0, |offset, line| {
        *offset += line.len() as u64;
        let text = line.strip_suffix(&[newline]).map_or(line, |text| text.strip_suffix(b"\r").unwrap_or(text));
        Some((*offset - line.len() as u64, text))
    });
    lines.collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn lines_are_counted_checked_and_searched(
        input in soup(PIECES, 150),
        pattern in prop::sample::select(PATTERNS),
        settings in settings(&[Pipeline::LineReader, Pipeline::FixedSplit]),
    ) {
        let lines = split(&input);
        prop_assert_eq!(run(&input, &settings, &["--format", "lines"]).result.records, Some(lines.len() as u64));
        let filled = lines.iter().filter(|(_, line)| !line.iter().all(is_space)).count();
        prop_assert_eq!(run(&input, &settings, &["--format", "log"]).result.records, Some(filled as u64));

        let invalid: Vec<_> = lines.iter().filter(|(_, line)| str::from_utf8(line).is_err()).map(|(offset, _)| *offset).collect();
        let parsed = run(&input, &settings, &["--format", "lines", "--transform", "parse"]).result;
        prop_assert_eq!(parsed.malformed, Some(invalid.len() as u64));
        prop_assert_eq!(offsets(&parsed), &invalid[..invalid.len().min(10)]);

        let regex = regex::bytes::Regex::new(pattern).unwrap();
        let kept: Vec<_> = lines.iter().filter(|(_, line)| regex.is_match(line)).map(|(_, line)| [line, &b"\n"[..]].concat()).collect();
        let found = run(&input, &settings, &["--format", "lines", "--transform", "grep", "--pattern", pattern]);
        prop_assert_eq!(found.output.escape_ascii().to_string(), kept.concat().escape_ascii().to_string());
        prop_assert_eq!(found.result.matches, Some(kept.len() as u64));
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_giant_line_is_located(settings in settings(&[])) {
        let input = [&b"one\n"[..], &vec![0; 17 << 20], b"hit\r\nlast\n"].concat();
        let settings = chokepoint_report::Job { read_size: None, ..settings };
        for (flags, expected) in [(&["--transform", "count"][..], (Some(3), 0)), (&["--transform", "grep", "--pattern", "hit$"], (Some(1), (17 << 20) + 4))] {
            let answer = run(&input, &settings, flags);
            prop_assert_eq!((answer.result.records.or(answer.result.matches), answer.output.len()), expected);
            prop_assert_eq!(&answer.notices, &["At byte 4 of part-0, one record is 17,825,795 bytes long (17 MiB)."]);
        }
    }
}
