//! Every counter of a run at one moment, and what happened between two such moments.

use std::ops::AddAssign;
use std::time::{Duration, Instant};

use chokepoint_diagnose::{Disk, Ledger, Measurements, Thread};
use chokepoint_engine::{Account, DiskCounters, Run};
use chokepoint_probe::{Device, DeviceCounters, MachineTime, OwnProcess, ProcessCounters, ThreadCounters};
use chokepoint_report::{State, Times};

pub struct Snapshot {
    pub at: Instant,
    threads: Vec<(Account, Option<ThreadCounters>)>,
    pub process: ProcessCounters,
    device: Option<DeviceCounters>,
    sim_disk: (DiskCounters, bool),
    machine: Option<MachineTime>,
    queued: Duration,
    observer: Option<Duration>,
}

/// A stretch of the run: what the diagnosis sees, and what only the charts and the summary show.
#[derive(Clone, Default)]
pub struct Stretch {
    pub measured: Measurements,
    pub queued_s: f64,
    pub user_s: Option<f64>,
    pub system_s: Option<f64>,
    pub observer_s: Option<f64>,
    /// Real storage, even beside a simulated disk.
    pub storage_read: Option<f64>,
    pub storage_written: Option<f64>,
    pub device_read: Option<f64>,
    pub device_written: Option<f64>,
}

impl AddAssign<&Self> for Stretch {
    fn add_assign(&mut self, more: &Self) {
        self.measured += &more.measured;
        self.queued_s += more.queued_s;
        for (own, more) in [
            (&mut self.user_s, more.user_s),
            (&mut self.system_s, more.system_s),
            (&mut self.observer_s, more.observer_s),
            (&mut self.storage_read, more.storage_read),
            (&mut self.storage_written, more.storage_written),
            (&mut self.device_read, more.device_read),
            (&mut self.device_written, more.device_written),
        ] {
            *own = more.map(|more| own.unwrap_or(0.0) + more).or(*own);
        }
    }
}

fn grown(now: Times, then: Times) -> Times {
    State::ALL.into_iter().map(|state| (state, (now[state] - then[state]).max(0.0))).collect()
}

impl Snapshot {
    pub fn take(run: &Run, process: &mut OwnProcess, device: Option<&Device>) -> Self {
        let (machine, device, process) = (MachineTime::now(), device.and_then(Device::counters), process.counters());
        let meters = run.meters();
        let threads =
            meters.iter().map(|meter| (meter.account(), meter.thread_id().and_then(chokepoint_probe::own_thread)));
        Self {
            machine,
            device,
            process,
            threads: threads.collect(),
            sim_disk: run.sim_disk(),
            queued: run.load().queued,
            observer: chokepoint_engine::thread_cpu_time(),
            at: Instant::now(),
        }
    }

    pub fn since(&self, then: &Self, run: &Run, cores: f64) -> Stretch {
        let change = |of: &dyn Fn(&Self) -> Option<f64>| Some((of(self)? - of(then)?).max(0.0));
        let count = |of: &dyn Fn(&Self) -> Option<u64>| Some(of(self)?.saturating_sub(of(then)?));
        let total = |of: fn(&Account) -> u64| {
            count(&|at| Some(at.threads.iter().map(|thread| of(&thread.0)).sum())).unwrap_or(0)
        };
        let (user_s, system_s) = (change(&|at| at.process.user_s), change(&|at| at.process.system_s));
        let storage_read = count(&|at| at.process.storage_read_bytes);
        let stolen_s = change(&|at| Some(at.machine?.stolen_s));
        let own_s = user_s.zip(system_s).map(|(user, system)| user + system);
        let wall_s = (self.at - then.at).as_secs_f64();

        let threads = self.threads.iter().zip(run.meters()).enumerate().map(|(index, ((account, os), meter))| {
            let (before, os_before) =
                then.threads.get(index).copied().unwrap_or((Account::default(), Some(ThreadCounters::default())));
            let os = os.zip(os_before).map(|(now, then)| (now.cpu_s - then.cpu_s, now.runnable_s - then.runnable_s));
            // Stolen time is in neither of a thread's own figures, so each gets a part by its CPU time.
            let stolen = os
                .zip(stolen_s)
                .zip(own_s)
                .map_or(0.0, |(((cpu, _), stolen), own)| stolen * cpu / own.max(cpu).max(1e-9));
            let ledger = Ledger {
                wall: grown(account.wall, before.wall),
                timed_wall: grown(account.timed_wall, before.timed_wall),
                timed_cpu: grown(account.timed_cpu, before.timed_cpu),
                cpu_s: os.map(|(cpu, _)| cpu),
                runnable_s: os.map_or(0.0, |(_, runnable)| runnable) + stolen,
                from_cache: storage_read == Some(0),
                piped: run.plan().dataset().stored_bytes().is_none(),
            };
            Thread { name: meter.name.clone(), times: ledger.settle() }
        });
        let disk = self.disk(self.sim_disk.1).zip(then.disk(self.sim_disk.1)).map(|(now, then)| Disk {
            bytes: now.bytes.saturating_sub(then.bytes),
            requests: now.requests.saturating_sub(then.requests),
            busy_s: (now.busy_s - then.busy_s).max(0.0),
            queue_s: (now.queue_s - then.queue_s).max(0.0),
            ..now
        });
        let measured = Measurements {
            wall_s,
            cores,
            // A worker that rested throughout was no part of the job.
            threads: threads.filter(|thread| thread.times.total() > 0.0).collect(),
            bytes: total(|account| account.bytes),
            stored_bytes: total(|account| account.stored),
            read_bytes: total(|account| account.read_bytes),
            read_calls: total(|account| account.read_calls),
            storage_bytes: disk.filter(|disk| disk.simulated).map(|disk| disk.bytes).or(storage_read),
            disk,
            storage_ceiling: None,
            others_s: change(&|at| Some(at.machine?.busy_s)).zip(own_s).map(|(all, own)| all - own),
            stolen_s,
            context_switches: count(&|at| at.process.context_switches),
        };
        let bytes = |count: Option<u64>| count.map(|bytes| bytes as f64);
        Stretch {
            measured,
            queued_s: (self.queued - then.queued).as_secs_f64(),
            user_s,
            system_s,
            observer_s: change(&|at| Some(at.observer?.as_secs_f64())),
            storage_read: bytes(storage_read),
            storage_written: bytes(count(&|at| at.process.storage_written_bytes)),
            device_read: bytes(count(&|at| Some(at.device?.read_bytes))),
            device_written: bytes(count(&|at| Some(at.device?.written_bytes))),
        }
    }

    fn disk(&self, is_simulated: bool) -> Option<Disk> {
        let simulated = |disk: DiskCounters| Disk {
            bytes: disk.bytes,
            requests: disk.requests,
            busy_s: disk.busy_s,
            queue_s: disk.queue_s,
            simulated: true,
        };
        let real = |disk: DeviceCounters| Disk {
            bytes: disk.read_bytes,
            requests: disk.reads,
            busy_s: disk.busy_s,
            queue_s: disk.queue_s,
            simulated: false,
        };
        if is_simulated { Some(simulated(self.sim_disk.0)) } else { self.device.map(real) }
    }
}
