//! A thread's CPU time on Windows. Its clock for that moves in ticks of 16 ms, so this counts the thread's cycles instead.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::System::Threading::GetCurrentThread;
use windows_sys::Win32::System::WindowsProgramming::QueryThreadCycleTime;

#[allow(unsafe_code)]
fn cycles() -> Option<u64> {
    let mut count = 0;
    // SAFETY: the handle stands for the calling thread, and `count` outlives the call.
    (unsafe { QueryThreadCycleTime(GetCurrentThread(), &mut count) } != 0).then_some(count)
}

/// The cycles in a second, going by one brief spin.
fn spin() -> Option<f64> {
    let (began, before) = (Instant::now(), cycles()?);
    while began.elapsed() < Duration::from_micros(200) {}
    Some((cycles()? - before) as f64 / began.elapsed().as_secs_f64())
}

pub fn thread_time() -> Option<Duration> {
    // A spin that loses its core counts too few.
    static RATE: LazyLock<Option<f64>> = LazyLock::new(|| (0..5).filter_map(|_| spin()).reduce(f64::max));
    Duration::try_from_secs_f64(cycles()? as f64 / (*RATE)?).ok()
}
