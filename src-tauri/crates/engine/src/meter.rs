//! Each thread's own account of its time and bytes, which another thread may read at any moment.

use std::time::{Duration, Instant};

use chokepoint_report::{State, Times};
use parking_lot::{Mutex, MutexGuard};

use crate::os;

/// The thread's CPU clock is dear, so it is read around a random few stretches: about one in each this much time.
const TIMED_EVERY: f64 = 500e-6;

/// Totals since the thread began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Account {
    /// Wall time by what the thread set out to do, whether or not it had a core.
    pub wall: Times,
    /// The wall time and CPU time of the stretches that were timed on both clocks.
    pub timed_wall: Times,
    pub timed_cpu: Times,
    /// The thread's CPU clock as it last read it, and any computing since. For systems that do not tell another thread.
    pub cpu_s: Option<f64>,
    /// Input that has been through the transform, decoded and as it is stored.
    pub bytes: u64,
    pub stored: u64,
    /// The chunks that it has finished, and when it last added to `bytes`.
    pub chunks: u64,
    pub done_at: Option<Instant>,
    /// What read calls have brought in, their number, and when the last came back.
    pub read_bytes: u64,
    pub read_calls: u64,
    pub read_at: Option<Instant>,
}

#[repr(align(128))]
pub struct Meter {
    pub name: String,
    inner: Mutex<Inner>,
}

struct Inner {
    account: Account,
    thread_id: Option<u32>,
    state: State,
    /// The thread is not wanted for now, and its time is not the job's.
    resting: bool,
    since: Instant,
    /// The CPU clock at `since`, if this stretch is timed.
    cpu_since: Option<Duration>,
    /// A running mean of the length of a stretch in each state.
    usual: Times,
    random: fastrand::Rng,
}

impl Meter {
    pub(crate) fn new(name: String) -> Self {
        let inner = Inner {
            account: Account::default(),
            thread_id: None,
            state: State::PeerWait,
            resting: false,
            since: Instant::now(),
            cpu_since: None,
            usual: State::ALL.into_iter().map(|state| (state, TIMED_EVERY)).collect(),
            random: fastrand::Rng::new(),
        };
        Self { name, inner: Mutex::new(inner) }
    }

    /// Makes this the meter of the calling thread.
    pub(crate) fn adopt(&self) {
        self.inner.lock().thread_id = os::thread_id();
    }

    /// The number by which the OS knows the thread.
    pub fn thread_id(&self) -> Option<u32> {
        self.inner.lock().thread_id
    }

    /// The totals up to now, the open stretch included.
    pub fn account(&self) -> Account {
        let inner = self.inner.lock();
        let mut account = inner.account;
        if !inner.resting {
            let open = inner.since.elapsed().as_secs_f64();
            account.wall[inner.state] += open;
            if inner.state.computes() {
                account.cpu_s = account.cpu_s.map(|time| time + open);
            }
        }
        account
    }

    /// Ends the open stretch and begins one in `state`. Returns the state that was left.
    pub(crate) fn enter(&self, state: State) -> State {
        let inner = &mut *self.inner.lock();
        let left = inner.state;
        if left == state {
            return left;
        }
        let now = Instant::now();
        let wall = (now - inner.since).as_secs_f64();
        inner.account.wall[left] += wall;
        inner.usual[left] += (wall - inner.usual[left]) / 8.0;
        let timed = inner.random.f64() * TIMED_EVERY < inner.usual[state];
        let cpu = if timed || inner.cpu_since.is_some() || wall > TIMED_EVERY { os::thread_cpu_time() } else { None };
        inner.account.cpu_s = cpu.map(|time| time.as_secs_f64()).or(inner.account.cpu_s);
        if let (Some(start), Some(end)) = (inner.cpu_since, cpu) {
            inner.account.timed_wall[left] += wall;
            inner.account.timed_cpu[left] += end.saturating_sub(start).as_secs_f64().min(wall);
        }
        (inner.state, inner.since, inner.cpu_since) = (state, now, cpu.filter(|_| timed));
        left
    }

    /// Does `work` in `state`, and then goes back to the state before.
    pub(crate) fn during<T>(&self, state: State, work: impl FnOnce() -> T) -> T {
        let before = self.enter(state);
        let result = work();
        self.enter(before);
        result
    }

    /// Leaves the time that `wait` takes out of the account.
    pub(crate) fn rest(&self, wait: impl FnOnce()) {
        self.enter(State::PeerWait);
        self.inner.lock().resting = true;
        wait();
        let mut inner = self.inner.lock();
        (inner.resting, inner.since, inner.cpu_since) = (false, Instant::now(), None);
    }

    /// Takes a lock, and accounts for any wait as `state`.
    pub(crate) fn lock<'a, T>(&self, mutex: &'a Mutex<T>, state: State) -> MutexGuard<'a, T> {
        mutex.try_lock().unwrap_or_else(|| self.during(state, || mutex.lock()))
    }

    /// Moves time that was spent in one state to another.
    pub(crate) fn reassign(&self, from: State, to: State, time: Duration) {
        let wall = &mut self.inner.lock().account.wall;
        wall[from] -= time.as_secs_f64();
        wall[to] += time.as_secs_f64();
    }

    /// `stored` is given when this finishes a chunk.
    pub(crate) fn add_processed(&self, bytes: u64, stored: Option<u64>, now: Instant) {
        let account = &mut self.inner.lock().account;
        account.bytes += bytes;
        account.stored += stored.unwrap_or(0);
        account.chunks += u64::from(stored.is_some());
        account.done_at = Some(now);
    }

    /// Gives the time.
    pub(crate) fn add_read(&self, bytes: u64, calls: u64) -> Instant {
        let account = &mut self.inner.lock().account;
        account.read_bytes += bytes;
        account.read_calls += calls;
        *account.read_at.insert(Instant::now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `npm run bench -- overhead` reads what this prints.
    #[test]
    #[ignore = "a benchmark"]
    fn cost_of_accounting_for_one_chunk() {
        const CHUNKS: u32 = 200_000;
        let meter = Meter::new(String::new());
        let start = Instant::now();
        for _ in 0..CHUNKS {
            meter.enter(State::Reading);
            let read_at = meter.add_read(1, 1);
            meter.enter(State::Processing);
            meter.enter(State::Processing);
            meter.add_processed(1, Some(1), Instant::now());
            std::hint::black_box(read_at);
        }
        let each = (start.elapsed() / CHUNKS).as_secs_f64();
        let start = Instant::now();
        (0..CHUNKS).for_each(|_| _ = std::hint::black_box(os::thread_cpu_time()));
        let share = 2.0 * (start.elapsed() / CHUNKS).as_secs_f64() / TIMED_EVERY;
        println!("seconds a chunk: {each}, share for the CPU clock: {share}");
    }
}
