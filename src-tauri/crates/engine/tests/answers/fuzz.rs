//! Damages well-formed inputs at random. The tests that use this are seeded and quick, unless `CHOKEPOINT_FUZZ` gives the
//! seconds that each is to take; `npm run fuzz` sets it.

use std::io::Write;
use std::time::{Duration, Instant};

use chokepoint_engine::KINDS;
use chokepoint_report::{Bytes, Chunk, Job, Pipeline};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::harness::{seeded, settings};

/// Bytes that mean something in one format or another.
const SIGNS: &[u8] = b"\"\"\\,;|[]{}:-+.09as \t\n\n\r\x0b\x0c\0\0\x01\x02\x0a\x12\x7f\x80\xff";

#[derive(Clone, Debug)]
enum Edit {
    Put(u8),
    Insert(u8, usize),
    Remove(usize),
    Repeat(Index, usize),
    Cut,
}

/// The start of the generator's data, in each shape of this kind.
pub fn samples(kind: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    let kind = KINDS.iter().find(|each| each.name == kind).unwrap();
    let make = |(shape, size)| {
        let mut bytes = Vec::new();
        chokepoint_engine::generate(kind, shape, size, 1, |more| bytes.write_all(more)).unwrap();
        bytes
    };
    select(
        (0..kind.shapes.len()).flat_map(|shape| [(shape, 1000), (shape, 20_000)]).map(make).collect::<Vec<Vec<u8>>>(),
    )
}

fn damaged(whole: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let byte = || prop_oneof![3 => select(SIGNS), 1 => any::<u8>()];
    let edit = prop_oneof![
        8 => byte().prop_map(Edit::Put),
        6 => (byte(), prop_oneof![4 => Just(1), 1 => 2..140_usize]).prop_map(|(byte, times)| Edit::Insert(byte, times)),
        3 => (1..40_usize).prop_map(Edit::Remove),
        2 => (any::<Index>(), 1..200_usize).prop_map(|(from, length)| Edit::Repeat(from, length)),
        1 => Just(Edit::Cut),
    ];
    let edits = |most| prop::collection::vec((any::<Index>(), edit.clone()), 0..most);
    (whole, prop_oneof![edits(3), edits(30)]).prop_map(|(mut bytes, edits)| {
        for (at, edit) in edits {
            let (size, at) = (bytes.len(), at.index(bytes.len() + 1));
            let (removed, added) = match edit {
                Edit::Put(byte) => (1, vec![byte]),
                Edit::Insert(byte, times) => (0, vec![byte; times]),
                Edit::Remove(length) => (length, Vec::new()),
                Edit::Repeat(from, length) => {
                    (0, bytes.iter().skip(from.index(size + 1)).take(length).copied().collect())
                }
                Edit::Cut => (size, Vec::new()),
            };
            bytes.splice(at..size.min(at + removed), added);
        }
        bytes
    })
}

/// Gives `check` damaged inputs, at random settings that may use these pipelines too.
pub fn fuzz(whole: impl Strategy<Value = Vec<u8>>, pipelines: &[Pipeline], check: impl Fn(&[u8], &Job)) {
    let seconds = std::env::var("CHOKEPOINT_FUZZ").ok().map(|seconds| seconds.parse().unwrap());
    let (cases, began, mut tried) = ((damaged(whole), settings(pipelines)), Instant::now(), 0);
    while tried == 0 || began.elapsed() < Duration::from_secs(seconds.unwrap_or(0)) {
        let config = seconds.map_or(seeded(150), |_| Config { rng_seed: RngSeed::Random, ..seeded(500) });
        tried += config.cases;
        let outcome = TestRunner::new(config).run(&cases, |(input, settings)| {
            // Few chunks, so that many inputs can be tried.
            let chunk = Some(Chunk::Fixed(settings.chunk_bytes().max(Bytes(input.len() as u64 / 30))));
            check(&input, &Job { chunk, read_size: None, ..settings });
            Ok(())
        });
        if let Err(TestError::Fail(why, (input, settings))) = outcome {
            panic!("{why}\nwith {:?}\non b\"{}\"", settings.flags().join(" "), input.escape_ascii());
        }
    }
    println!("{tried} inputs");
}
