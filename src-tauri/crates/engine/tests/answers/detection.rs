//! Detection has no oracle on damaged input, so it is held to agreeing with itself.

use chokepoint_report::{Job, Outcome};
use proptest::prelude::*;
use proptest::strategy::Union;

use crate::fuzz::{fuzz, samples};
use crate::harness::attempt;

const KINDS: [&str; 7] = ["lines", "csv", "jsonl", "log", "maf", "bsv", "psv"];

/// The counts, or that there was a message.
fn counts(shards: &[&[u8]], settings: &Job, transform: &str) -> Option<[Option<u64>; 2]> {
    let Outcome { records, malformed, .. } = attempt(shards, settings, &["--transform", transform]).ok()?.result;
    Some([records, malformed])
}

#[test]
fn fuzz_detection() {
    let whole = (Union::new(KINDS.map(samples)), any::<prop::sample::Index>(), any::<bool>());
    let short = whole
        .prop_map(|(bytes, length, is_cut)| bytes[..if is_cut { length.index(300) } else { bytes.len() }].to_vec());
    fuzz(short, &[], |input, settings| {
        let plain = Job { threads: Some(1), ..Job::default() };
        let parsed = counts(&[input], settings, "parse");
        assert_eq!(parsed, counts(&[input], &plain, "parse"));
        let Some([records, malformed]) = parsed else { return };
        assert_eq!(counts(&[input], settings, "count"), Some([records, None]));
        let twice = [records, malformed].map(|count| count.map(|count| 2 * count));
        assert_eq!(counts(&[b"", input, input], settings, "parse"), Some(twice));
        if !input.contains(&0) && !input.starts_with(b"\xef\xbb\xbf") && str::from_utf8(input).is_ok() {
            assert_eq!(counts(&[&[b"\xef\xbb\xbf", input].concat()], settings, "parse"), parsed);
        }
    });
}
