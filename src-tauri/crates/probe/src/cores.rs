//! How busy each core of the machine is, with all programs together.

use std::time::Instant;

use sysinfo::{CpuRefreshKind, MINIMUM_CPU_UPDATE_INTERVAL, RefreshKind, System};

pub struct Cores {
    system: Option<System>,
    read_at: Instant,
}

impl Default for Cores {
    fn default() -> Self {
        let usage = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing().with_usage());
        Self { system: System::new_with_specifics(usage).ok(), read_at: Instant::now() }
    }
}

impl Cores {
    /// When the next reading can be taken.
    pub fn ready_at(&self) -> Instant {
        self.read_at + MINIMUM_CPU_UPDATE_INTERVAL
    }

    /// Each core's share of busy time since the last reading; nothing if that was too recent to tell.
    pub fn busy(&mut self) -> Vec<f32> {
        if Instant::now() < self.ready_at() {
            return Vec::new();
        }
        self.system.iter_mut().for_each(System::refresh_cpu_usage);
        self.read_at = Instant::now();
        self.system.iter().flat_map(System::cpus).map(|cpu| (cpu.usage().round() / 100.0).clamp(0.0, 1.0)).collect()
    }
}

/// Core-seconds since the machine started.
#[derive(Clone, Copy, Debug)]
pub struct MachineTime {
    pub busy_s: f64,
    /// Time that the hypervisor gave to other guests while this one wanted it.
    pub stolen_s: f64,
}

impl MachineTime {
    #[cfg(linux)]
    pub fn now() -> Option<Self> {
        use procfs::CurrentSI;

        use crate::seconds;
        let time = procfs::KernelStats::current().ok()?.total;
        Some(Self { busy_s: seconds(time.user + time.nice + time.system), stolen_s: seconds(time.steal.unwrap_or(0)) })
    }

    #[cfg(not(linux))]
    pub fn now() -> Option<Self> {
        None
    }
}
