//! Every counter of the engine's run at one moment, and what happened between two such moments.

use std::time::Duration;

use chokepoint_diagnose::{Disk, Ledger, Measurements, Thread};
use chokepoint_engine::{Account, DiskCounters, Run};
use chokepoint_probe::{Device, OwnProcess, ProcessCounters, ThreadCounters};
use chokepoint_report::{State, Times};

use crate::stretch::{Stretch, Surroundings};

pub struct Snapshot {
    pub around: Surroundings,
    threads: Vec<(Account, Option<ThreadCounters>)>,
    pub process: ProcessCounters,
    sim_disk: (DiskCounters, bool),
    queued: Duration,
}

fn grown(now: Times, then: Times) -> Times {
    State::ALL.into_iter().map(|state| (state, (now[state] - then[state]).max(0.0))).collect()
}

impl Snapshot {
    pub fn take(run: &Run, process: &mut OwnProcess, device: Option<&Device>) -> Self {
        let (process, around, meters) = (process.counters(), Surroundings::now(device), run.meters());
        let threads =
            meters.iter().map(|meter| (meter.account(), meter.thread_id().and_then(chokepoint_probe::own_thread)));
        Self { around, process, threads: threads.collect(), sim_disk: run.sim_disk(), queued: run.load().queued }
    }

    pub fn since(&self, then: &Self, run: &Run, cores: f64) -> Stretch {
        let change = |of: &dyn Fn(&Self) -> Option<f64>| Some((of(self)? - of(then)?).max(0.0));
        let count = |of: &dyn Fn(&Self) -> Option<u64>| Some(of(self)?.saturating_sub(of(then)?));
        let total = |of: fn(&Account) -> u64| {
            count(&|at| Some(at.threads.iter().map(|thread| of(&thread.0)).sum())).unwrap_or(0)
        };
        let (user_s, system_s) = (change(&|at| at.process.user_s), change(&|at| at.process.system_s));
        let storage_read = count(&|at| at.process.storage_read_bytes);
        let around = self.around.since(&then.around, cores, user_s, system_s);

        let threads = self.threads.iter().zip(run.meters()).enumerate().map(|(index, ((account, os), meter))| {
            let (before, os_before) =
                then.threads.get(index).copied().unwrap_or((Account::default(), Some(ThreadCounters::default())));
            let os = os.zip(os_before).map(|(now, then)| (now.cpu_s - then.cpu_s, now.runnable_s - then.runnable_s));
            let ledger = Ledger {
                wall: grown(account.wall, before.wall),
                timed_wall: grown(account.timed_wall, before.timed_wall),
                timed_cpu: grown(account.timed_cpu, before.timed_cpu),
                cpu_s: os.map(|(cpu, _)| cpu).or(account.cpu_s.map(|now| (now - before.cpu_s.unwrap_or(0.0)).max(0.0))),
                runnable_s: os.map_or(0.0, |(cpu, runnable)| runnable + around.stolen_from(cpu)),
                from_cache: storage_read == Some(0),
                piped: run.plan().dataset().stored_bytes().is_none(),
            };
            Thread { name: meter.name.clone(), times: ledger.settle(), ..Thread::default() }
        });
        let simulated = self.sim_disk.1.then(|| self.simulated_disk().since(then.simulated_disk()));
        let measured = Measurements {
            // A worker that rested throughout was no part of the job.
            threads: threads.filter(|thread| thread.times.total() > 0.0).collect(),
            bytes: total(|account| account.bytes),
            stored_bytes: total(|account| account.stored),
            read_bytes: total(|account| account.read_bytes),
            read_calls: total(|account| account.read_calls),
            storage_bytes: simulated.map(|disk| disk.bytes).or(storage_read),
            disk: simulated.or(around.measured.disk),
            context_switches: count(&|at| at.process.context_switches),
            ..around.measured.clone()
        };
        Stretch {
            measured,
            queued_s: (self.queued - then.queued).as_secs_f64(),
            storage_read: storage_read.map(|bytes| bytes as f64),
            storage_written: change(&|at| Some(at.process.storage_written_bytes? as f64)),
            ..around
        }
    }

    fn simulated_disk(&self) -> Disk {
        let DiskCounters { bytes, requests, busy_s, queue_s } = self.sim_disk.0;
        Disk { bytes, requests, busy_s, queue_s, simulated: true }
    }
}
