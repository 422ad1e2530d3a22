use chokepoint_report::{Job, Pipeline};
use proptest::prelude::*;
use serde_json::Value;

use crate::harness::{is_space, offsets, run, seeded, settings, tally};
use crate::lines::split;

const SCALARS: &[&str] = &[
    "0",
    "-1",
    "12.5",
    "true",
    "false",
    "null",
    "\"\"",
    "\"a\"",
    r#""\u0061""#,
    r#""q\"\\\n\ud83d\ude00é""#,
    r#""a string that is longer than the sixty-four bytes that one look-up covers at the most""#,
];

fn values() -> impl Strategy<Value = String> {
    let key = prop::sample::select(&[r#""k""#, r#""k""#, r#""\u006b""#, r#""kk""#, r#""0""#][..]);
    let space = prop::sample::select(&["", "", "", " ", "\t "][..]);
    prop::sample::select(SCALARS).prop_map(str::to_owned).prop_recursive(4, 30, 4, move |inner| {
        let items = prop::collection::vec((key.clone(), space.clone(), inner), 0..4);
        (items, prop::bool::weighted(0.7)).prop_map(|(items, is_object)| {
            let item = |(key, space, value): &(&str, &str, String)| {
                if is_object {
                    format!("{space}{key}{space}:{space}{value}{space}")
                } else {
                    format!("{space}{value}{space}")
                }
            };
            let inside = items.iter().map(item).collect::<Vec<_>>().join(",");
            if is_object { format!("{{{inside}}}") } else { format!("[{inside}]") }
        })
    })
}

fn files() -> impl Strategy<Value = Vec<u8>> {
    let damage = prop::collection::vec(
        (any::<prop::sample::Index>(), prop::sample::select(&b"\"\\,:{}[]0-.\n\t\0\xff x"[..])),
        0..8,
    );
    (prop::collection::vec((values(), prop::sample::select(&["\n", "\r\n", " \n\n", "\n\x0c \n"][..])), 1..30), damage)
        .prop_map(|(lines, damage)| {
            let mut bytes =
                lines.into_iter().flat_map(|(value, ending)| (value + ending).into_bytes()).collect::<Vec<_>>();
            for (at, byte) in damage {
                *at.get_mut(&mut bytes) = byte;
            }
            [b"\n", &bytes[..]].concat()
        })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn lines_are_checked_as_serde_json_checks_them(input in files(), settings in settings(&[Pipeline::LineReader, Pipeline::FixedSplit])) {
        let lines: Vec<_> = split(&input).into_iter().filter(|(_, line)| !line.iter().all(is_space)).collect();
        // Ignoring a value checks its grammar, but neither its UTF-8 nor whether its surrogates pair up.
        let sound = |line: &[u8]| str::from_utf8(line).is_ok() && serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok();
        let bad: Vec<_> = lines.iter().filter(|(_, line)| !sound(line)).map(|(offset, _)| *offset).collect();
        for path in ["", "k", "k.k", "k.0"] {
            let flags = if path.is_empty() { vec!["parse"] } else { vec!["tally", "--field", path] };
            let result = run(&input, &settings, &[&["--format", "jsonl", "--top", "1000", "--transform"], &flags[..]].concat()).result;
            prop_assert_eq!((result.records, result.malformed), (Some(lines.len() as u64), Some(bad.len() as u64)));
            prop_assert_eq!(offsets(&result), &bad[..bad.len().min(10)]);

            let parsed: Result<Vec<Value>, _> = lines.iter().filter(|(_, line)| sound(line)).map(|(_, line)| serde_json::from_slice(line)).collect();
            let (Some(got), Ok(parsed)) = (result.tallies.get("values"), parsed) else { continue };
            let found: Vec<_> = parsed.iter().filter_map(|value| value.pointer(&format!("/{}", path.replace('.', "/")))).collect();
            prop_assert_eq!(got.top.iter().map(|entry| entry.count).sum::<u64>(), found.len() as u64);
            for expected in tally(found.iter().filter_map(|value| value.as_str())).top {
                prop_assert!(got.top.iter().any(|entry| entry.key == expected.key && entry.count >= expected.count));
            }
        }
    }
}

fn keys(input: &str, field: &str) -> (Vec<String>, Option<u64>) {
    let job = Job { threads: Some(1), ..Job::default() };
    let result = run(input.as_bytes(), &job, &["--format", "jsonl", "--transform", "tally", "--field", field]).result;
    (result.tallies["values"].top.iter().map(|entry| entry.key.clone()).collect(), result.malformed)
}

#[test]
fn a_value_that_is_not_a_string_is_its_own_key_as_written() {
    let input = "{\"k\":1.50}\n{\"k\": [1, 2] }\n{\"k\":-Infinity}\n{\"k\":NaN}\n{\"k\":1E+2}\n{\"j\":1}\n{\"k\":-NaN}";
    assert_eq!(keys(input, "k"), (["-Infinity", "1.50", "1E+2", "NaN", "[1, 2]"].map(String::from).into(), Some(1)));
}

#[test]
fn the_last_of_repeated_keys_wins_even_without_the_rest_of_the_path() {
    assert_eq!(keys(r#"{"a":{"b":"lost"},"a":{}}"#, "a.b"), (vec![], Some(0)));
    assert_eq!(keys(r#"{"a.b":"dotted","a":{"b":"nested"}}"#, r"a\.b"), (vec!["dotted".to_owned()], Some(0)));
}

#[test]
fn nesting_has_no_limit_and_half_an_emoji_is_no_fault() {
    let deep = format!(r#"{{"x":{}{},"t":"\ud83d","k":"v"}}"#, "[".repeat(1_000_000), "]".repeat(1_000_000));
    assert_eq!(keys(&deep, "k"), (vec!["v".to_owned()], Some(0)));
}
