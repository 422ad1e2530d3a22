//! Each rule on measurements recorded on two cores, and on ones drawn here for machines with many.

use chokepoint_diagnose::{Disk, History, Measurements, Steady, Thread, advise, diagnose};
use chokepoint_report::State::{self, *};
use chokepoint_report::{Cause, Input, Job, Pipeline, Rate};

#[test]
fn recorded_runs_get_the_cause_that_was_planted() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures/measurements");
    let mut causes = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let planted: Cause = serde_json::from_value(name.split('.').next().into()).unwrap();
        let verdict = diagnose(&serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap());
        assert_eq!(verdict.cause, planted, "{name}: {:?}", verdict.evidence);
        assert!(verdict.evidence.iter().any(|sentence| sentence.contains(char::is_numeric)), "{name}");
        causes.push(planted);
    }
    let unrecorded: Vec<_> = Cause::ALL.into_iter().filter(|cause| !causes.contains(cause)).collect();
    assert_eq!(unrecorded, [Cause::Unclear]);
}

/// So many threads of a role, each with these shares of its time.
type Group<'a> = (usize, &'a str, &'a [(State, f64)]);

/// One second of a job that reads 1 GB from the cache in calls of 256 KiB.
fn drawn(cores: usize, groups: &[Group]) -> Measurements {
    let threads = groups.iter().flat_map(|(count, role, shares)| (0..*count).map(move |_| (role, shares))).enumerate();
    let threads = threads.map(|(at, (role, shares))| Thread {
        name: format!("{role} {at}"),
        times: shares.iter().copied().collect(),
        ..Thread::default()
    });
    let (bytes, cores) = (1_000_000_000, cores as f64);
    let cached = Measurements {
        wall_s: 1.0,
        cores,
        bytes,
        stored_bytes: bytes,
        read_bytes: bytes,
        read_calls: bytes >> 18,
        ..Default::default()
    };
    Measurements { threads: threads.collect(), storage_bytes: Some(0), others_s: Some(0.0), ..cached }
}

fn from_disk(busy_s: f64, in_flight: f64, request: u64, cached: Measurements) -> Measurements {
    let disk =
        Disk { bytes: cached.bytes, requests: cached.bytes / request, busy_s, queue_s: in_flight, simulated: false };
    Measurements { storage_bytes: Some(cached.bytes), disk: Some(disk), ..cached }
}

fn line_reader(cores: usize) -> Measurements {
    drawn(
        cores,
        &[
            (1, "reader", &[(Decoding, 0.9), (Reading, 0.1)]),
            (cores, "worker", &[(Processing, 0.05), (PeerWait, 0.95)]),
        ],
    )
}

fn on_disk(cores: usize) -> Measurements {
    from_disk(
        1.0,
        cores as f64,
        1 << 20,
        drawn(cores, &[(cores, "worker", &[(StorageWait, 0.95), (Processing, 0.05)])]),
    )
}

#[test]
fn drawn_runs_on_many_cores_get_their_cause() {
    for cores in [16, 64] {
        let workers = |count, shares| drawn(cores, &[(count, "worker", shares)]);
        let lone_reader =
            |shares| drawn(cores, &[(1, "reader", shares), (cores, "worker", &[(Processing, 0.02), (PeerWait, 0.98)])]);
        let cases = [
            (Cause::AllCores, workers(cores, &[(Processing, 0.8), (Reading, 0.2)])),
            (Cause::AllCores, workers(4 * cores, &[(Processing, 0.25), (Runnable, 0.75)])),
            (Cause::AllCores, from_disk(0.9, 2.0, 1 << 20, workers(cores, &[(Processing, 0.95), (StorageWait, 0.05)]))),
            (Cause::OneCore, line_reader(cores)),
            (Cause::OneCore, lone_reader(&[(Decoding, 1.0)])),
            (Cause::OneCore, workers(4, &[(Processing, 1.0)])),
            (
                Cause::SmallReads,
                Measurements { read_calls: 10_000_000, ..workers(cores, &[(Reading, 0.9), (Processing, 0.1)]) },
            ),
            (Cause::MemoryCopy, workers(cores, &[(Reading, 0.9), (Processing, 0.1)])),
            (Cause::Bandwidth, on_disk(cores)),
            (Cause::Bandwidth, Measurements { storage_ceiling: Some(Rate(1.05e9)), ..on_disk(cores) }),
            (Cause::Latency, Measurements { storage_ceiling: Some(Rate(4e9)), ..on_disk(cores) }),
            (Cause::Latency, from_disk(0.9, 0.9, 4096, lone_reader(&[(StorageWait, 0.6), (Reading, 0.4)]))),
            (Cause::Output, workers(cores, &[(OutputWait, 0.95), (Processing, 0.05)])),
            (
                Cause::NoOverlap,
                from_disk(
                    0.55,
                    0.55,
                    1 << 20,
                    drawn(
                        cores,
                        &[
                            (1, "worker", &[(StorageWait, 0.55), (Processing, 0.45)]),
                            (cores - 1, "worker", &[(PeerWait, 0.55), (Processing, 0.45)]),
                        ],
                    ),
                ),
            ),
            (Cause::Contention, workers(cores, &[(LockWait, 0.9), (Processing, 0.1)])),
            (
                Cause::Imbalance,
                drawn(
                    cores,
                    &[
                        (1, "worker", &[(Processing, 1.0)]),
                        (cores - 1, "worker", &[(Processing, 0.3), (PeerWait, 0.7)]),
                    ],
                ),
            ),
            (
                Cause::Starved,
                Measurements {
                    others_s: Some(0.6 * cores as f64),
                    ..workers(cores, &[(Processing, 0.4), (Runnable, 0.6)])
                },
            ),
            (Cause::Starved, workers(cores, &[(Processing, 0.3), (Runnable, 0.7)])),
            (Cause::Idle, lone_reader(&[(InputWait, 0.98), (Reading, 0.02)])),
            (Cause::TooShort, Measurements { wall_s: 0.01, ..workers(cores, &[(Processing, 0.01)]) }),
            (Cause::Unclear, workers(cores, &[(UnknownWait, 1.0)])),
            (Cause::Unclear, workers(cores, &[(Processing, 0.005), (PeerWait, 0.995)])),
        ];
        for (number, (cause, measured)) in cases.iter().enumerate() {
            assert_eq!(diagnose(measured).cause, *cause, "case {number} on {cores} cores");
        }
    }
}

#[test]
fn one_hot_core_among_sixteen_is_named_kept_in_view_and_advised_on() {
    let measured = line_reader(16);
    let verdict = diagnose(&measured);
    assert_eq!(verdict.headline, "CPU-bound: one core is full, 14 are idle");
    assert_eq!(
        verdict.evidence[0],
        "Thread “reader 0” is at 100% of a core, 90% of it decoding; 16 other threads wait for it."
    );
    assert_eq!(measured.rows().iter().map(|row| &row.name[..]).collect::<Vec<_>>(), ["reader 0", "16 × worker"]);

    let input: Input =
        serde_json::from_str(r#"{"name": "a", "shards": 1, "stored_bytes": 1, "format": "lines"}"#).unwrap();
    let job = Job { threads: Some(16), pipeline: Pipeline::LineReader, ..Job::default() };
    let advice = &advise(&measured, verdict.cause, &job, &input)[0];
    assert_eq!(advice.flags, ["--pipeline", "parallel"]);
    // Without the decoding, a gigabyte takes 0.9 core-seconds.
    assert!((16e9..18e9).contains(&advice.predicted_bytes_per_s.unwrap().0));

    let nearly_full =
        from_disk(0.82, 1.3, 1 << 20, drawn(16, &[(2, "worker", &[(StorageWait, 0.55), (Reading, 0.45)])]));
    let job = Job { threads: Some(2), ..Job::default() };
    assert!(advise(&nearly_full, diagnose(&nearly_full).cause, &job, &input)[0].flags.is_empty());
}

#[test]
fn the_live_verdict_ignores_one_odd_sample_and_follows_a_change() {
    let busy = drawn(16, &[(16, "worker", &[(Processing, 1.0)])]);
    let (mut steady, stalled) = (Steady::default(), on_disk(16));
    let mut causes = |samples: &[&Measurements]| {
        samples.iter().map(|sample| steady.observe((*sample).clone(), |_, _| Vec::new()).cause).collect::<Vec<_>>()
    };
    assert_eq!(causes(&[&busy, &busy, &busy, &busy, &stalled, &busy, &busy, &busy, &busy]), [Cause::AllCores; 9]);
    let mut after = causes(&[&stalled; 5]);
    after.dedup();
    assert_eq!(after, [Cause::AllCores, Cause::Bandwidth]);
}

#[test]
fn a_run_in_two_phases_is_judged_by_the_longer() {
    let (mut history, mut whole) = (History::default(), Measurements::default());
    let cached = drawn(16, &[(16, "worker", &[(Processing, 1.0)])]);
    for stretch in [&cached, &cached, &on_disk(16), &on_disk(16), &on_disk(16)] {
        history.observe(stretch);
        whole += stretch;
    }
    assert_eq!((diagnose(&whole).cause, diagnose(history.typical(&whole)).cause), (Cause::NoOverlap, Cause::Bandwidth));
}
