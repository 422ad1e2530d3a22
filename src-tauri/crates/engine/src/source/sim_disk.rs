//! A simulated disk: one queue that moves bytes at a fixed rate, after a latency that requests sit out side by side.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Instant;

use chokepoint_report::{Rate, Seconds};
use parking_lot::Mutex;

/// What a real device also publishes.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskCounters {
    pub bytes: u64,
    pub requests: u64,
    /// Time with any request in flight, and the time in flight of all requests added up.
    pub busy_s: f64,
    pub queue_s: f64,
}

pub struct SimDisk {
    epoch: Instant,
    state: Mutex<State>,
    is_on: AtomicBool,
    /// How often its figures have been changed.
    changes: AtomicU32,
}

/// Times are seconds since the epoch.
#[derive(Default)]
struct State {
    rate: Option<Rate>,
    latency: Option<Seconds>,
    /// When the queue will have moved all that it has been given.
    free_at: f64,
    in_flight: u32,
    counted_to: f64,
    counters: DiskCounters,
}

impl State {
    fn count_to(&mut self, now: f64) {
        let elapsed = (now - self.counted_to).max(0.0);
        self.counters.busy_s += elapsed * f64::from(self.in_flight.min(1));
        self.counters.queue_s += elapsed * f64::from(self.in_flight);
        self.counted_to += elapsed;
    }
}

impl SimDisk {
    /// It starts switched off.
    pub fn new() -> Self {
        Self { epoch: Instant::now(), state: Mutex::default(), is_on: false.into(), changes: 0.into() }
    }

    /// New figures hold at once: whatever is queued by the old ones counts as done.
    pub fn set(&self, rate: Option<Rate>, latency: Option<Seconds>) {
        let mut state = self.state.lock();
        if (state.rate, state.latency) != (rate, latency) {
            (state.rate, state.latency, state.free_at) = (rate, latency, self.now());
            self.is_on.store(rate.is_some() || latency.is_some(), Relaxed);
            self.changes.fetch_add(1, Relaxed);
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn changes(&self) -> u32 {
        self.changes.load(Relaxed)
    }

    pub fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    /// Queues a request that was made at `arrival`, and gives the time at which it is done.
    pub fn submit(&self, arrival: f64, bytes: u64) -> f64 {
        let mut state = self.state.lock();
        state.count_to(self.now());
        state.in_flight += 1;
        let start = state.free_at.max(arrival + state.latency.map_or(0.0, |latency| latency.0));
        state.free_at = start + state.rate.map_or(0.0, |rate| bytes as f64 / rate.0);
        state.free_at
    }

    pub fn complete(&self, bytes: u64) {
        let mut state = self.state.lock();
        state.count_to(self.now());
        state.in_flight -= 1;
        state.counters.requests += 1;
        state.counters.bytes += bytes;
    }

    pub fn counters(&self) -> DiskCounters {
        let mut state = self.state.lock();
        state.count_to(self.now());
        state.counters
    }
}
