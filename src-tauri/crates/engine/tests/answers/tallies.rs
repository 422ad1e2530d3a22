use chokepoint_report::Job;
use proptest::prelude::*;

use crate::harness::{run, seeded, settings, tally};

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn no_key_is_lost_as_tables_grow_and_merge(distinct in 1..150_000_usize, seed: u64, settings in settings(&[])) {
        let mut random = fastrand::Rng::with_seed(seed);
        let keys: Vec<_> = (0..2 * distinct).map(|_| random.usize(..distinct)).map(|key| format!("{key:0>0$}", key % 7 * 12)).collect();
        let flags = ["--format", "csv", "--no-header", "--transform", "tally", "--column", "1"];
        let result = run(keys.join("\n").as_bytes(), &Job { read_size: None, ..settings }, &flags).result;
        prop_assert_eq!(&result.tallies["values"], &tally(&keys));
    }
}
