//! Accounts for every moment of another program's threads, which cannot say what they set out to do.
//!
//! The OS gives each thread's time on a core and waiting for one exactly. The rest is sleep, and is split by what the
//! thread was found waiting for. Time in the kernel is split by the calls that the thread made.

use std::collections::BTreeMap;

use chokepoint_report::{Activity, State, Times, Usage, Wait};

use crate::picture::FULL;
use crate::{Thread, futexes};

/// How the threads of garbage collectors begin their names: the JVM's, and .NET's.
const COLLECTORS: &[&str] = &[
    "GC Thread",
    "G1 ",
    "VM Thread",
    "ParGC",
    "ZWorker",
    "ZDriver",
    "XWorker",
    "Shenandoah",
    ".NET Server GC",
    ".NET BGC",
];
/// About what a call costs in the kernel, and what each byte adds: in the cache, and on its way to or from storage.
const CALL_S: f64 = 0.3e-6;
const BYTE_S: f64 = 0.1e-9;
const STORED: (f64, f64) = (5e-6, 0.3e-9);
/// User and system time are told in ticks this long.
const TICK_S: f64 = 0.01;
/// Kernel time beyond this many times those costs went on something else, such as page faults.
const DEAREST: f64 = 8.0;

/// What is remembered of a thread. Looks and ticks are few in one stretch, so the last ones count too, at half weight.
#[derive(Default)]
struct Past {
    waits: [f64; Wait::ALL.len()],
    user_s: f64,
    system_s: f64,
    read_bytes: f64,
    has_been_full: bool,
    has_worked: bool,
}

#[derive(Default)]
pub struct Outsider(BTreeMap<String, Past>);

impl Outsider {
    /// The threads' accounts for one stretch.
    pub fn settle(&mut self, activities: &[Activity], wall_s: f64, cores: f64) -> Vec<Thread> {
        let mut earlier = std::mem::take(&mut self.0);
        let (mut threads, mut have_worked) = (Vec::new(), Vec::new());
        for activity in activities {
            let mut past = earlier.remove(&activity.name).unwrap_or_default();
            past.add(activity, wall_s);
            let (name, is_process) = (activity.name.clone(), activity.is_process);
            threads.push(Thread {
                name,
                times: past.times(activity, wall_s),
                is_process,
                is_light: !past.has_been_full,
            });
            have_worked.push(past.has_worked);
            self.0.insert(activity.name.clone(), past);
        }
        futexes::sort_out(&mut threads, activities, &have_worked, wall_s, cores);
        // A worker that has finished while a like one is still at it is as idle as if it waited.
        for (name, past) in earlier.into_iter().filter(|(_, past)| past.has_been_full) {
            let times = [(State::PeerWait, wall_s)].into_iter().collect();
            let finished = Thread { name, times, ..Thread::default() };
            if let Some(like) =
                threads.iter().find(|thread| thread.role() == finished.role() && thread.times.cpu() > 0.5 * wall_s)
            {
                self.0.insert(finished.name.clone(), past);
                threads.push(Thread { is_process: like.is_process, ..finished });
            }
        }
        threads
    }
}

impl Past {
    fn add(&mut self, Activity { waits, usage, .. }: &Activity, wall_s: f64) {
        self.waits = std::array::from_fn(|wait| self.waits[wait] / 2.0 + waits[wait]);
        (self.user_s, self.system_s) = (self.user_s / 2.0 + usage.user_s, self.system_s / 2.0 + usage.system_s);
        self.read_bytes = (self.read_bytes / 2.0 + usage.read_bytes).floor();
        self.has_been_full |= usage.cpu_s + usage.runnable_s >= FULL * wall_s;
        self.has_worked |= usage.read_calls > 0.0 || usage.cpu_s >= 0.2 * wall_s;
    }

    /// Sleep on a futex is given as a wait for a lock, for now.
    fn times(&self, activity: &Activity, wall_s: f64) -> Times {
        let (usage, mut times) = (activity.usage, Times::default());
        let (cpu_s, ticks_s) = (usage.cpu_s.min(wall_s), self.user_s + self.system_s);
        let [reading, writing] = traffic_costs(usage);
        // A light thread gets a tick or two, which land anywhere. What its calls usually cost counts as one more.
        let in_kernel = (cpu_s * self.system_s + cpu_s.min(reading + writing) * TICK_S) / (ticks_s + TICK_S);
        let scale = (in_kernel / (reading + writing).max(f64::MIN_POSITIVE)).min(DEAREST);
        (times[State::Reading], times[State::Writing]) = (scale * reading, scale * writing);
        let is_collector = COLLECTORS.iter().any(|name| activity.name.starts_with(name));
        times[if is_collector { State::Collecting } else { State::Processing }] = (cpu_s - times.total()).max(0.0);
        times[State::Runnable] = usage.runnable_s.min(wall_s - cpu_s);

        let asleep_s = (activity.present_s.min(wall_s) - times.total()).max(0.0);
        let found_s = self.waits.iter().sum::<f64>();
        for (wait, seen_s) in Wait::ALL.into_iter().zip(self.waits).filter(|(_, seen_s)| *seen_s > 0.0) {
            let state = match wait {
                Wait::Disk if usage.storage_written > usage.storage_read => State::OutputWait,
                Wait::Disk => State::StorageWait,
                Wait::Peer => State::PeerWait,
                Wait::Futex => State::LockWait,
                // Many programs keep a thread waiting on a terminal or a socket that never speaks.
                Wait::Input if self.read_bytes > 0.0 => State::InputWait,
                Wait::Input | Wait::Other => State::Sleeping,
                Wait::Unknown => State::UnknownWait,
                Wait::Output => State::OutputWait,
            };
            times[state] += asleep_s * seen_s / found_s;
        }
        times
    }
}

/// The kernel time that a thread's reads and its writes would usually take.
fn traffic_costs(usage: Usage) -> [f64; 2] {
    let cost = |calls: f64, bytes: f64, stored: f64| {
        let share = (stored / bytes.max(1.0)).min(1.0);
        calls * (CALL_S + share * STORED.0) + bytes * BYTE_S + stored * STORED.1
    };
    // Output often goes to a device that drops it, at no cost by the byte.
    [
        cost(usage.read_calls, usage.read_bytes, usage.storage_read),
        cost(usage.write_calls, usage.written_bytes / 4.0, usage.storage_written),
    ]
}

#[cfg(test)]
mod tests {
    use chokepoint_report::Cause;

    use super::*;
    use crate::{Measurements, diagnose};

    /// A thread that is on a core for this share of a second, and otherwise waits for this.
    fn thread(name: &str, cpu_s: f64, wait: Wait) -> Activity {
        let mut waits = [0.0; Wait::ALL.len()];
        waits[wait as usize] = 1.0 - cpu_s;
        let usage = Usage { cpu_s, user_s: cpu_s, ..Usage::default() };
        Activity { name: name.into(), runtime: "java".into(), present_s: 1.0, usage, waits, ..Activity::default() }
    }

    fn pool(count: usize, cpu_s: f64) -> Vec<Activity> {
        (1..=count).map(|at| thread(&format!("pool {at}"), cpu_s, Wait::Futex)).collect()
    }

    /// The cause in the last of these stretches, on sixteen cores.
    fn cause(stretches: &[Vec<Activity>]) -> Cause {
        let mut outsider = Outsider::default();
        let threads = stretches.iter().map(|stretch| outsider.settle(stretch, 1.0, 16.0)).last().unwrap();
        diagnose(&Measurements { wall_s: 1.0, cores: 16.0, threads, ..Measurements::default() }).cause
    }

    #[test]
    fn a_wait_on_a_futex_is_a_lock_a_queue_or_a_timer_by_what_the_others_do() {
        let beside = |other, mut pool: Vec<_>| {
            pool.push(other);
            cause(&[pool])
        };
        assert_eq!(beside(thread("main", 0.0, Wait::Futex), pool(200, 0.005)), Cause::Contention);
        assert_eq!(beside(thread("reader", 0.99, Wait::Futex), pool(8, 0.2)), Cause::OneCore);
        assert_eq!(beside(thread("GC Thread", 0.8, Wait::Futex), pool(1, 0.2)), Cause::GarbageCollection);
        assert_eq!(beside(thread("reader", 0.02, Wait::Futex), pool(8, 0.01)), Cause::Idle);
    }

    #[test]
    fn a_worker_that_wakes_in_vain_waits_for_the_interpreter_but_a_helper_does_not() {
        let python = |name, cpu_s, switches, read_calls| {
            let like = thread(name, cpu_s, Wait::Futex);
            Activity { runtime: "python3".into(), usage: Usage { switches, read_calls, ..like.usage }, ..like }
        };
        let beside_holder =
            |first, then| cause(&[first, then].map(|other| vec![python("thread 1", 0.99, 10.0, 8000.0), other]));
        let (reading, waking) = (|| python("thread 2", 0.04, 4000.0, 9.0), || python("thread 2", 0.04, 4000.0, 0.0));
        assert_eq!(beside_holder(reading(), waking()), Cause::Contention);
        assert_eq!(beside_holder(waking(), waking()), Cause::OneCore);
        assert_eq!(beside_holder(reading(), python("thread 2", 0.15, 3000.0, 0.0)), Cause::OneCore);
        assert_eq!(beside_holder(reading(), python("thread 2", 0.0, 0.0, 0.0)), Cause::OneCore);
    }

    #[test]
    fn a_light_stage_waits_for_the_full_one_wherever_its_one_tick_lands() {
        for (user_s, system_s) in [(0.0, 0.0), (0.01, 0.0), (0.0, 0.01)] {
            let usage = Usage { cpu_s: 0.004, user_s, system_s, read_bytes: 20e6, ..Usage::default() };
            let stages = [thread("gzip", 1.0, Wait::Peer), Activity { usage, ..thread("cat", 0.004, Wait::Peer) }];
            let threads = Outsider::default().settle(&stages, 1.0, 2.0);
            let verdict = diagnose(&Measurements { wall_s: 1.0, cores: 2.0, threads, ..Measurements::default() });
            assert!(verdict.evidence[0].ends_with("cat waits for it."), "{verdict:?}");
        }
    }

    #[test]
    fn only_a_worker_that_once_had_work_can_have_finished_early() {
        assert_eq!(cause(&[pool(4, 1.0), pool(1, 1.0)]), Cause::Imbalance);
        assert_eq!(
            cause(&[vec![thread("pool 1", 1.0, Wait::Futex), thread("pool 2", 0.0, Wait::Futex)]]),
            Cause::OneCore
        );
    }
}
