//! Where the threads of a run meet whoever supervises it: before the first byte, whenever the page cache has to be
//! prepared off the clock, and at the end.

use std::time::Instant;

use parking_lot::{Condvar, Mutex};

/// A point in a run: a pass, and the stored bytes of it that come before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub pass: u64,
    pub position: u64,
}

impl Mark {
    pub const NEVER: Self = Self { pass: u64::MAX, position: 0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// Every thread is idle until [`crate::Run::proceed`].
    Waiting(Mark),
    Ended,
}

#[derive(Default)]
pub struct Gate {
    state: Mutex<State>,
    for_threads: Condvar,
    for_supervisor: Condvar,
    for_resting: Condvar,
}

#[derive(Default)]
struct State {
    /// Reading may go on up to here.
    limit: Mark,
    wanted: Option<Mark>,
    /// Threads that have been spawned but have not begun, and those that have not ended.
    starting: usize,
    working: usize,
    /// Some thread has ended, so the input has.
    over: bool,
    dismissed: bool,
}

impl Gate {
    pub fn limit(&self) -> Mark {
        self.state.lock().limit
    }

    /// Waits until reading may go on from `mark`. All work before it must be done.
    pub fn pass(&self, mark: Mark) {
        let mut state = self.state.lock();
        while state.limit <= mark {
            state.wanted = Some(mark);
            self.for_supervisor.notify_one();
            self.for_threads.wait(&mut state);
        }
    }

    pub fn open(&self, limit: Mark) {
        let mut state = self.state.lock();
        (state.limit, state.wanted) = (limit.max(state.limit), None);
        self.for_threads.notify_all();
    }

    /// Counts a thread in, before it is spawned.
    pub fn enlist(&self) {
        let mut state = self.state.lock();
        state.starting += 1;
        state.working += 1;
    }

    /// Takes back a thread that could not be spawned.
    pub fn withdraw(&self) {
        let mut state = self.state.lock();
        state.starting -= 1;
        state.working -= 1;
    }

    pub fn arrive(&self) {
        self.state.lock().starting -= 1;
        self.for_supervisor.notify_one();
    }

    /// Counts a thread out.
    pub fn leave(&self) {
        let mut state = self.state.lock();
        (state.working, state.over) = (state.working - 1, true);
        self.for_resting.notify_all();
        self.for_supervisor.notify_one();
    }

    /// Waits while `is_unwanted` holds, which is looked at again after each [`Gate::recall`], and at most until the end.
    pub fn sit_out(&self, is_unwanted: impl Fn() -> bool) {
        self.for_resting.wait_while(&mut self.state.lock(), |state| !state.over && is_unwanted());
    }

    pub fn recall(&self) {
        let _state = self.state.lock();
        self.for_resting.notify_all();
    }

    /// Keeps a thread alive until the run is dismissed, since the OS forgets the times of one that has ended.
    pub fn linger(&self) {
        self.for_threads.wait_while(&mut self.state.lock(), |state| !state.dismissed);
    }

    pub fn dismiss(&self) {
        self.state.lock().dismissed = true;
        self.for_threads.notify_all();
    }

    pub fn status_by(&self, deadline: Instant) -> Status {
        let mut state = self.state.lock();
        loop {
            let wanted = state.wanted;
            match wanted {
                _ if state.working == 0 => return Status::Ended,
                Some(mark) if state.starting == 0 => return Status::Waiting(mark),
                _ if self.for_supervisor.wait_until(&mut state, deadline).timed_out() => return Status::Running,
                _ => {}
            }
        }
    }
}
