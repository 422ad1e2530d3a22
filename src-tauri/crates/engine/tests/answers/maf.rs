//! MAF, against a plain split.

use chokepoint_report::{Job, Pipeline};
use proptest::prelude::*;

use crate::fuzz::{fuzz, samples};
use crate::harness::{is_space, offsets, run, seeded, settings, soup, tally};
use crate::lines::split;

const MAF: &[&[u8]] = &[
    b"a score=1\n", b"a\n", b" a\tscore=2\r\n", b"\n", b"# a comment\n", b"also\n", b"\x0ba\x0bscore=3\n", b"i hg.chr1 N 0 C 0\n", b"s hg.chr1 10 5 + 100 ACGTA\n",
    b"s  mm.chr2.x\t7  2 -  90 AC--\r\n", b"s plain 0 0 + 1 -\n", b"s hg.chr1 10 5 + 100 ACGTA\n", b"s hg.chr1 ten 5 + 100 A\n", b"s hg.chr1 1 5 + 100 \n",
    b"s a_source_whose_name_is_so_long_that_its_fields_do_not_fit_in_one_block.scaffold_1 123456789012 3 + 999999999999 ACG\n",
];

/// The source, start and end of a well-formed `s` line.
fn sequence<'a>(words: &[&'a [u8]]) -> Option<(&'a [u8], u64, u64)> {
    let number = |word: &[u8]| str::from_utf8(word).ok().filter(|_| word[0] != b'+')?.parse::<u64>().ok();
    let [_, source, start, size, b"+" | b"-", source_size, _, ..] = words else { return None };
    number(source_size).and(Some((source, number(start)?, number(start)?.checked_add(number(size)?)?)))
}

fn agrees(input: &[u8], settings: &Job) {
    let (input, mut blocks) = ([b"#\n", input].concat(), Vec::<(u64, Vec<_>)>::new());
    for (offset, line) in split(&input) {
        let words: Vec<_> = line.split(is_space).filter(|word| !word.is_empty()).collect();
        match (words.first().copied(), blocks.last_mut()) {
            (Some(b"a"), _) => blocks.push((offset, Vec::new())),
            (Some(b"s"), Some((_, sequences))) => sequences.push(sequence(&words)),
            _ => {}
        }
    }
    let (sound, bad): (Vec<_>, Vec<_>) = blocks.iter().partition(|(_, all)| all.iter().all(Option::is_some));
    let rows = sound.iter().filter_map(|(offset, all)| {
        let (source, start, end) = (*all.first()?)?;
        Some([source, format!("\t{start}\t{end}\t{offset}\t{}\n", all.len()).as_bytes()].concat())
    });
    let species =
        sound.iter().flat_map(|(_, all)| all).filter_map(|own| own.as_ref()?.0.split(|byte| *byte == b'.').next());
    let answer = run(&input, settings, &["--format", "maf", "--transform", "index"]);
    assert_eq!(answer.output.escape_ascii().to_string(), rows.collect::<Vec<_>>().concat().escape_ascii().to_string());
    assert_eq!(answer.result.tallies["species"], tally(species));
    assert_eq!(offsets(&answer.result), bad.iter().map(|(offset, _)| *offset).take(10).collect::<Vec<_>>());
    assert_eq!(answer.result.records, Some(blocks.len() as u64));
    assert_eq!(run(&input, settings, &["--format", "maf"]).result.records, answer.result.records);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn blocks_are_indexed(input in soup(MAF, 60), settings in settings(&[Pipeline::FixedSplit])) {
        agrees(&input, &settings);
    }
}

#[test]
fn fuzz_maf() {
    fuzz(prop_oneof![3 => soup(MAF, 60), 1 => samples("maf")], &[Pipeline::FixedSplit], agrees);
}
