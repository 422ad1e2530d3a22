//! Access logs and MAF, against a regular expression and a plain split.

use chokepoint_report::Pipeline;
use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::{offsets, run, seeded, settings, soup, tally};
use crate::lines::split;

const MAF: &[&[u8]] = &[
    b"a score=1\n", b"a\n", b" a\tscore=2\r\n", b"\n", b"# a comment\n", b"also\n", b"i hg.chr1 N 0 C 0\n", b"s hg.chr1 10 5 + 100 ACGTA\n",
    b"s  mm.chr2.x\t7  2 -  90 AC--\r\n", b"s plain 0 0 + 1 -\n", b"s hg.chr1 10 5 + 100 ACGTA\n", b"s hg.chr1 ten 5 + 100 A\n", b"s hg.chr1 1 5 + 100 \n",
    b"s a_source_whose_name_is_so_long_that_its_fields_do_not_fit_in_one_block.scaffold_1 123456789012 3 + 999999999999 ACG\n",
];

fn log_lines() -> impl Strategy<Value = String> {
    let parts: [&'static [&'static str]; 7] = [
        &[
            "192.0.2.1 - - ",
            "2001:db8::7 - Ann Lee ",
            "example.org:443 192.0.2.2 - \"\" ",
            "192.0.2.3:5000 - - ",
            "a-host-whose-name-is-longer-than-one-block-of-sixty-four.example.org:80 192.0.2.2 - - ",
        ],
        &["[03/Mar/2024:10:00:00 +0000] ", "[03/Mar/2024:10:00:00 +0000] ", "[2024-03-03T10:00:00Z] ", ""],
        &[
            "\"GET /a HTTP/1.1\" ",
            "\"GET /a HTTP/1.1\" ",
            "\"GET /my file HTTP/2\" ",
            "\"GET /q\\\"x\\\\\" ",
            "\"POST /a HTTP/1.1\" ",
            "\"-\" ",
            "\"GET /a/path/that/is/longer/than/one/block/of/sixty-four/bytes/by/some/way HTTP/1.0\" ",
        ],
        &["200 ", "200 ", "304 ", "404 ", "500 ", "20x "],
        &["-", "7", "12345678", "123456789", "x"],
        &[
            "",
            " \"-\" \"agent\"",
            " \"\" \"a \\\" b\"",
            " \"http://own/x\" \"agent\"",
            " \"http://other/\\\"y\" \"agent\"",
            " \"cut off",
        ],
        &["\n", "\r\n", "\n \n"],
    ];
    parts.map(select).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn logs_give_the_wide_finder_report(lines in prop::collection::vec(log_lines(), 0..60), settings in settings(&[Pipeline::LineReader, Pipeline::FixedSplit])) {
        let quoted = r#""((?:[^"\\]|\\.)*)""#;
        let line = regex::Regex::new(&format!(r"^(?:[\w.-]+:\d+ )?(\S+) \S+ .*? \[[^\]]+\] {quoted} (\d{{3}}) (\d+|-)(?: {quoted})?")).unwrap();
        let version = regex::Regex::new(r" HTTP/\S*$").unwrap();
        let [mut hits, mut not_found, mut clients, mut referrers] = [const { Vec::new() }; 4];
        let (mut malformed, mut bytes) = (0, 0);
        for text in &lines {
            let Some(fields) = line.captures(text) else { malformed += 1; continue };
            let Some(url) = fields[2].strip_prefix("GET ").map(|target| version.replace(target, "").into_owned()) else { continue };
            bytes += if &fields[3] == "200" { fields[4].parse().unwrap_or(0) } else { 0 };
            if &fields[3] == "404" {
                not_found.push(url);
            } else if ["200", "304"].contains(&&fields[3]) && !url.contains("file") {
                hits.push(url);
                clients.push(fields[1].to_owned());
                let referrer = fields.get(5).map(|found| found.as_str().to_owned());
                referrers.extend(referrer.filter(|from| from.len() > 1 && !from.starts_with("http://own")));
            }
        }
        let flags = ["--format", "log", "--transform", "top-requests", "--pattern", "^/[aq]", "--site", "http://own"];
        let result = run(lines.concat().as_bytes(), &settings, &flags).result;
        prop_assert_eq!((result.records, result.malformed), (Some(lines.len() as u64), Some(malformed)));
        prop_assert_eq!(result.tallies["bytes"].top.iter().map(|entry| entry.count).sum::<u64>(), bytes);
        for (name, keys) in [("hits", hits), ("not_found", not_found), ("clients", clients), ("referrers", referrers)] {
            prop_assert_eq!(&result.tallies[name], &tally(keys));
        }
    }

    #[test]
    fn maf_blocks_are_indexed(input in soup(MAF, 60), settings in settings(&[Pipeline::FixedSplit])) {
        let mut blocks: Vec<(u64, Vec<Vec<&str>>)> = Vec::new();
        for (offset, line) in split(&input) {
            let words: Vec<_> = str::from_utf8(line).unwrap().split_whitespace().collect();
            match (words.first(), blocks.last_mut()) {
                (Some(&"a"), _) => blocks.push((offset, Vec::new())),
                (Some(&"s"), Some((_, sequences))) => sequences.push(words),
                _ => {}
            }
        }
        let (sound, bad): (Vec<_>, Vec<_>) = blocks.iter().partition(|(_, all)| all.iter().all(|words| words.len() == 7 && words[2] != "ten"));
        let rows = sound.iter().filter_map(|(offset, all)| {
            let first = all.first()?;
            let end = first[2].parse::<u64>().unwrap() + first[3].parse::<u64>().unwrap();
            Some(format!("{}\t{}\t{end}\t{offset}\t{}\n", first[1], first[2], all.len()))
        });
        let answer = run(&input, &settings, &["--format", "maf", "--transform", "index"]);
        prop_assert_eq!(String::from_utf8(answer.output).unwrap(), rows.collect::<String>());
        prop_assert_eq!(&answer.result.tallies["species"], &tally(sound.iter().flat_map(|(_, all)| all).map(|words| words[1].split('.').next().unwrap())));
        prop_assert_eq!(offsets(&answer.result), bad.iter().map(|(offset, _)| *offset).take(10).collect::<Vec<_>>());
        prop_assert_eq!(answer.result.records, Some(blocks.len() as u64));
        prop_assert_eq!(run(&input, &settings, &["--format", "maf"]).result.records, answer.result.records);
    }
}
