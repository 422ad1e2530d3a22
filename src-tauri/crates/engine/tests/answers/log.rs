//! Access logs, against regular expressions.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chokepoint_report::{Job, Pipeline};
use proptest::prelude::*;
use proptest::sample::select;
use regex::bytes::Regex;

use crate::fuzz::{fuzz, samples};
use crate::harness::{is_space, offsets, ranked, run, seeded, settings};
use crate::lines::split;

const PIPELINES: &[Pipeline] = &[Pipeline::LineReader, Pipeline::FixedSplit];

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

fn logs() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(log_lines(), 0..60).prop_map(|lines| lines.concat().into_bytes())
}

/// The client, request, status and referrer of a well-formed line, and its size.
fn fields(line: &[u8]) -> Option<([&[u8]; 4], u64)> {
    static PARTS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let quoted = r#"((?:[^"\\]|\\.)*)""#;
        let rest = format!(r#"^{quoted} (\d{{3}}) (-|\d+)(?:$|\t| (?:"{quoted})?)"#);
        [r#"^(.*?)\] "(.*)"#, r"^(.*)\[", r"^(?:[^ :]+:\d+ ([^ ]*)|([^ ]+)) [^ ]* [^ ]* ", &rest]
            .map(|pattern| Regex::new(&format!("(?s-u){pattern}")).unwrap())
    });
    let [halves, untimed, who, what] = &*PARTS;
    let (_, [before, after]) = halves.captures(line)?.extract();
    let (_, [client]) = who.captures(untimed.captures(before)?.get(1)?.as_bytes())?.extract();
    let what = what.captures(after)?;
    let [request, status, size, referrer] =
        [1, 2, 3, 4].map(|at| what.get(at).map_or(&[][..], |found| found.as_bytes()));
    Some(([client, request, status, referrer], if size == b"-" { 0 } else { str::from_utf8(size).ok()?.parse().ok()? }))
}

fn agrees(input: &[u8], settings: &Job) {
    static GET: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s-u)^GET(?:$| (.*?)(?: HTTP/[^ ]*)?$)").unwrap());
    let input = [b"#\n", input].concat();
    let lines: Vec<_> = split(&input).into_iter().filter(|(_, line)| !line.iter().all(is_space)).collect();
    let (mut tallies, mut bad) = (BTreeMap::<_, BTreeMap<_, u64>>::new(), Vec::new());
    let mut add = |name, key: &[u8], more| {
        let count = tallies.entry(name).or_default().entry(key.to_vec()).or_default();
        *count = count.saturating_add(more);
    };
    for (offset, line) in &lines {
        let Some(([client, request, status, referrer], size)) = fields(line) else {
            bad.push(*offset);
            continue;
        };
        let Some(url) = GET.captures(request).map(|got| got.get(1).map_or(&[][..], |url| url.as_bytes())) else {
            continue;
        };
        let is_hit = (status == b"200" || status == b"304") && matches!(url, [b'/', b'a' | b'q' | b'p', ..]);
        add("not_found", url, u64::from(status == b"404"));
        add("bytes", url, if status == b"200" { size } else { 0 });
        add("hits", url, is_hit.into());
        add("clients", client, is_hit.into());
        add(
            "referrers",
            referrer,
            u64::from(is_hit && !matches!(referrer, b"" | b"-") && !referrer.starts_with(b"http://own")),
        );
    }
    let flags = ["--format", "log", "--transform", "top-requests", "--pattern", "^/[aqp]", "--site", "http://own"];
    let result = run(&input, settings, &flags).result;
    assert_eq!((result.records, result.malformed), (Some(lines.len() as u64), Some(bad.len() as u64)));
    assert_eq!(offsets(&result), bad[..bad.len().min(10)]);
    for (name, tally) in &result.tallies {
        assert_eq!(*tally, ranked(tallies.remove(&**name).unwrap_or_default()), "{name}");
    }
    assert_eq!(result.tallies.len(), 5);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn logs_give_the_wide_finder_report(input in logs(), settings in settings(PIPELINES)) {
        agrees(&input, &settings);
    }
}

#[test]
fn a_bracket_before_the_time_does_not_start_it() {
    let line = b"[::1] - - [2024-03-03T10:00] \"GET /a HTTP/1.1\" 200 7\n";
    let result = run(line, &Job { threads: Some(1), ..Job::default() }, &["--transform", "top-requests"]).result;
    assert_eq!(result.tallies["clients"].top[0].key, "[::1]");
}

#[test]
fn fuzz_log() {
    fuzz(prop_oneof![logs(), samples("log")], PIPELINES, agrees);
}
