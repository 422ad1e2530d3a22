//! What the OS says of another program's threads, before anything is concluded from it.

use std::ops::{Add, AddAssign, Sub};

/// Counters that only grow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub cpu_s: f64,
    pub runnable_s: f64,
    /// The same time as `cpu_s`, but in whole ticks of the scheduler.
    pub user_s: f64,
    pub system_s: f64,
    /// Through read and write calls, on files and pipes alike.
    pub read_bytes: f64,
    pub read_calls: f64,
    pub written_bytes: f64,
    pub write_calls: f64,
    /// What storage really delivered and took.
    pub storage_read: f64,
    pub storage_written: f64,
    pub switches: f64,
}

impl Usage {
    pub fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            cpu_s: join(self.cpu_s, other.cpu_s),
            runnable_s: join(self.runnable_s, other.runnable_s),
            user_s: join(self.user_s, other.user_s),
            system_s: join(self.system_s, other.system_s),
            read_bytes: join(self.read_bytes, other.read_bytes),
            read_calls: join(self.read_calls, other.read_calls),
            written_bytes: join(self.written_bytes, other.written_bytes),
            write_calls: join(self.write_calls, other.write_calls),
            storage_read: join(self.storage_read, other.storage_read),
            storage_written: join(self.storage_written, other.storage_written),
            switches: join(self.switches, other.switches),
        }
    }

    pub fn times(self, factor: f64) -> Self {
        self.zip(self, |figure, _| figure * factor)
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        self.zip(more, f64::add)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        *self = *self + more;
    }
}

/// How much each counter has grown, which is never less than nothing.
impl Sub for Usage {
    type Output = Self;

    fn sub(self, before: Self) -> Self {
        self.zip(before, |now, before| (now - before).max(0.0))
    }
}

/// What a sleeping thread was found waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Disk,
    /// Another process of the same program: a child, or the far end of a pipe.
    Peer,
    /// A lock, a queue or a timer within the process; from outside they look alike.
    Futex,
    /// A pipe, socket or terminal whose far end is not the program's.
    Input,
    Output,
    Other,
    /// The system does not say.
    Unknown,
}

impl Wait {
    pub const ALL: [Self; 7] =
        [Self::Disk, Self::Peer, Self::Futex, Self::Input, Self::Output, Self::Other, Self::Unknown];
}

/// One thread over a stretch of time, or like threads that followed one another.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    pub name: String,
    /// It is a process's first thread, and bears its name.
    pub is_process: bool,
    pub pid: u32,
    /// The name of the executable, such as `python3.12`.
    pub runtime: String,
    /// How much of the stretch it existed for.
    pub present_s: f64,
    pub usage: Usage,
    /// The time for which it was found in each [`Wait`]. Looks are few, so these only say how to split its sleep.
    pub waits: [f64; Wait::ALL.len()],
}
