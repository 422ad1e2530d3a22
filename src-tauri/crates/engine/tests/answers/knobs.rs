use std::time::{Duration, Instant};

use chokepoint_engine::Status;
use chokepoint_report::{Bytes, Chunk, Job, Rate, Seconds};
use proptest::prelude::*;

use crate::csv::{canonical, tables};
use crate::harness::{meddled, run, seeded, settings};

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn turning_the_knobs_at_any_moment_leaves_the_answer_alone(rows in tables(100), settings in settings(&[]), seed: u64) {
        let input = [&b"x,y\n"[..], &canonical(&rows).repeat(200_000 / canonical(&rows).len() + 1)].concat();
        let mut random = fastrand::Rng::with_seed(seed);
        for transform in [&["reverse"][..], &["tally", "--column", "1"]] {
            // The simulated parser keeps the run going for long enough to be meddled with.
            let flags = [&["--format", "csv", "--delimiter", ",", "--sim-cpu", "5MB/s", "--transform"], transform].concat();
            let mut turns = 0;
            let got = meddled(&[&input], &settings, &flags, |run, job| {
                while run.wait(Instant::now() + Duration::from_micros(random.u64(..2000))) != Status::Ended || turns == 0 {
                    let turned = Job {
                        threads: Some(random.u32(1..9)),
                        chunk: Some(Chunk::Fixed(Bytes(1 << random.u32(3..13)))),
                        sim_disk: random.bool().then_some(Rate(50e6)),
                        sim_latency: (random.u8(..4) == 0).then_some(Seconds(1e-4)),
                        sim_cpu: Some(Rate(random.u32(5_000_000..50_000_000).into())),
                        ..job.clone()
                    };
                    run.turn(&turned).unwrap();
                    turns += 1;
                }
            })
            .unwrap();
            let expected = run(&input, &Job { threads: Some(1), ..Job::default() }, &[&flags[..4], &flags[6..]].concat());
            prop_assert_eq!((got.output, got.result), (expected.output, expected.result));
        }
    }
}
