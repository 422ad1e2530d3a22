//! This process's CPU time, storage traffic and memory.

/// Since the process began, but for `rss_bytes`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProcessCounters {
    /// Not every system splits it into the next two.
    pub cpu_s: Option<f64>,
    pub user_s: Option<f64>,
    pub system_s: Option<f64>,
    /// What storage really delivered and took, as opposed to the page cache.
    pub storage_read_bytes: Option<u64>,
    pub storage_written_bytes: Option<u64>,
    pub context_switches: Option<u64>,
    pub rss_bytes: Option<u64>,
    pub peak_rss_bytes: Option<u64>,
}

pub use system::OwnProcess;

#[cfg(linux)]
mod system {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::{TimeVal, TimeValLike};
    use procfs::process::Process;

    use super::ProcessCounters;

    pub struct OwnProcess(Option<Process>);

    impl Default for OwnProcess {
        fn default() -> Self {
            Self(Process::myself().ok())
        }
    }

    impl OwnProcess {
        pub fn counters(&mut self) -> ProcessCounters {
            let usage = getrusage(UsageWho::RUSAGE_SELF).ok();
            let io = self.0.as_ref().and_then(|process| process.io().ok());
            // The peak that getrusage gives can be that of the program which launched this one.
            let status = self.0.as_ref().and_then(|process| process.status().ok());
            let seconds = |time: TimeVal| time.num_microseconds() as f64 / 1e6;
            ProcessCounters {
                cpu_s: usage.map(|usage| seconds(usage.user_time() + usage.system_time())),
                user_s: usage.map(|usage| seconds(usage.user_time())),
                system_s: usage.map(|usage| seconds(usage.system_time())),
                storage_read_bytes: io.map(|io| io.read_bytes),
                storage_written_bytes: io.map(|io| io.write_bytes),
                context_switches: usage
                    .map(|usage| (usage.voluntary_context_switches() + usage.involuntary_context_switches()) as u64),
                rss_bytes: status.as_ref().and_then(|status| Some(status.vmrss? << 10)),
                peak_rss_bytes: status.as_ref().and_then(|status| Some(status.vmhwm? << 10)),
            }
        }
    }
}

#[cfg(not(linux))]
mod system {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    use super::ProcessCounters;

    pub struct OwnProcess(Option<System>);

    impl Default for OwnProcess {
        fn default() -> Self {
            Self(System::new().ok())
        }
    }

    impl OwnProcess {
        pub fn counters(&mut self) -> ProcessCounters {
            let (Some(system), Ok(pid)) = (&mut self.0, sysinfo::get_current_pid()) else {
                return ProcessCounters::default();
            };
            let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory().with_disk_usage();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
            let process = system.process(pid);
            // Windows counts cached reads too.
            let storage = process.map(sysinfo::Process::disk_usage).filter(|_| !cfg!(windows));
            ProcessCounters {
                cpu_s: process.map(|process| process.accumulated_cpu_time() as f64 / 1e3),
                storage_read_bytes: storage.map(|usage| usage.total_read_bytes),
                storage_written_bytes: storage.map(|usage| usage.total_written_bytes),
                rss_bytes: process.map(sysinfo::Process::memory),
                ..ProcessCounters::default()
            }
        }
    }
}
