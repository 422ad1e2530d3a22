//! The machine's processor, memory and system.

use chokepoint_report::{Bytes, Machine};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

fn with_memory() -> RefreshKind {
    RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram())
}

/// Everything but the vector instructions, which are the engine's to name.
pub fn machine() -> Machine {
    let system = System::new_with_specifics(with_memory().with_cpu(CpuRefreshKind::nothing())).ok();
    let cpus = system.as_ref().map_or(&[][..], System::cpus);
    let usable_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    Machine {
        cpu: cpus.first().map(|cpu| cpu.brand().trim().to_owned()).filter(|brand| !brand.is_empty()),
        cores: usable_cores.max(cpus.len() as u32),
        usable_cores,
        memory_bytes: system.as_ref().map(|system| Bytes(system.total_memory())),
        os: System::long_os_version().ok(),
        arch: System::cpu_arch(),
        vectors: String::new(),
    }
}

/// The memory that this process could still take: what is free or cache, within any limit set on it.
pub fn available_memory() -> Option<Bytes> {
    let mut system = System::new_with_specifics(with_memory()).ok()?;
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let group = system.process(pid).and_then(sysinfo::Process::cgroup_limits);
    let limits = [group.map(|limits| limits.total_memory.saturating_sub(limits.rss)), address_space_limit()];
    Some(Bytes(limits.into_iter().flatten().fold(system.available_memory(), u64::min)))
}

#[cfg(linux)]
fn address_space_limit() -> Option<u64> {
    use nix::sys::resource::{Resource, getrlimit};
    [Resource::RLIMIT_AS, Resource::RLIMIT_DATA]
        .into_iter()
        .filter_map(|resource| Some(getrlimit(resource).ok()?.0))
        .min()
}

#[cfg(not(linux))]
fn address_space_limit() -> Option<u64> {
    None
}
