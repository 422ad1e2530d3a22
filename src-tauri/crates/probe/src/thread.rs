//! One thread's time on a core, and waiting for one.

/// Since the thread began.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadCounters {
    pub cpu_s: f64,
    /// Zero on a kernel built without scheduler statistics.
    pub runnable_s: f64,
}

/// A thread of this process.
#[cfg(linux)]
pub fn own_thread(id: u32) -> Option<ThreadCounters> {
    // The CPU time in `schedstat` lags by up to a tick for a thread that is running; its clock does not.
    // This is the number that `pthread_getcpuclockid` gives.
    let clock = nix::time::ClockId::from_raw(!id.cast_signed() << 3 | 6);
    let cpu_s = std::time::Duration::from(clock.now().ok()?).as_secs_f64();
    let stat = std::fs::read_to_string(format!("/proc/self/task/{id}/schedstat")).unwrap_or_default();
    let runnable_ns = stat.split(' ').nth(1).and_then(|field| field.parse::<u64>().ok());
    Some(ThreadCounters { cpu_s, runnable_s: runnable_ns.unwrap_or(0) as f64 / 1e9 })
}

#[cfg(not(linux))]
pub fn own_thread(_: u32) -> Option<ThreadCounters> {
    None
}
