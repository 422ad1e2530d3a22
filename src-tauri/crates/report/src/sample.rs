//! One reading of the live charts, and the states that every moment of a thread falls into.

use std::collections::BTreeMap;
use std::ops::{AddAssign, Index, IndexMut};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Bytes, Rate, Seconds};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Processing,
    Decoding,
    Merging,
    Collecting,
    Reading,
    Writing,
    StorageWait,
    OutputWait,
    InputWait,
    LockWait,
    PeerWait,
    Sleeping,
    UnknownWait,
    Runnable,
}

impl State {
    /// Those on a core come first, then those that wait.
    pub const ALL: [Self; 14] = [
        Self::Processing,
        Self::Decoding,
        Self::Merging,
        Self::Collecting,
        Self::Reading,
        Self::Writing,
        Self::StorageWait,
        Self::OutputWait,
        Self::InputWait,
        Self::LockWait,
        Self::PeerWait,
        Self::Sleeping,
        Self::UnknownWait,
        Self::Runnable,
    ];

    pub fn on_cpu(self) -> bool {
        self < Self::StorageWait
    }

    /// On a core and in no call that could sleep.
    pub fn computes(self) -> bool {
        self < Self::Reading
    }

    /// A label, and a sentence that explains it.
    pub fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Processing => ("processing", "On a core, finding records and transforming them."),
            Self::Decoding => ("decoding", "On a core, decompressing or turning bytes into text."),
            Self::Merging => ("merging", "On a core, adding one worker's tally to the total."),
            Self::Collecting => ("collecting garbage", "On a core, in one of the threads of a garbage collector."),
            Self::Reading => ("reading", "On a core, inside read calls: mostly copying from the page cache."),
            Self::Writing => ("writing", "On a core, writing or checksumming the output."),
            Self::StorageWait => ("waiting for storage", "Asleep until the disk delivers."),
            Self::OutputWait => ("waiting for output", "Asleep until whatever takes the output has room."),
            Self::InputWait => ("waiting for a pipe", "Asleep until the program before it writes more."),
            Self::LockWait => ("waiting for a lock", "Asleep until another thread lets go of shared data."),
            Self::PeerWait => ("waiting for a thread", "Asleep until another thread hands over work or catches up."),
            Self::Sleeping => {
                ("sleeping", "Asleep on a timer, or on something that is neither the input nor a thread.")
            }
            Self::UnknownWait => ("waiting for something", "Not on a core, and this system does not say why."),
            Self::Runnable => ("waiting for a core", "Ready to run, but every core it may use is taken."),
        }
    }
}

/// Seconds spent in each state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<State, f64>", into = "BTreeMap<State, f64>")]
pub struct Times([f64; State::ALL.len()]);

impl Times {
    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn cpu(&self) -> f64 {
        State::ALL.into_iter().filter(|state| state.on_cpu()).map(|state| self[state]).sum()
    }

    /// Each state's share of the total, leaving out the negligible.
    pub fn shares(&self) -> BTreeMap<State, f32> {
        let share = |state| (state, (self[state] / self.total() * 1000.0).round() as f32 / 1000.0);
        State::ALL.into_iter().map(share).filter(|(_, share)| *share > 0.0).collect()
    }
}

impl Index<State> for Times {
    type Output = f64;

    fn index(&self, state: State) -> &f64 {
        &self.0[state as usize]
    }
}

impl IndexMut<State> for Times {
    fn index_mut(&mut self, state: State) -> &mut f64 {
        &mut self.0[state as usize]
    }
}

impl AddAssign for Times {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, more)| *own += more);
    }
}

impl FromIterator<(State, f64)> for Times {
    fn from_iter<I: IntoIterator<Item = (State, f64)>>(parts: I) -> Self {
        let mut times = Self::default();
        parts.into_iter().for_each(|(state, seconds)| times[state] += seconds);
        times
    }
}

impl From<BTreeMap<State, f64>> for Times {
    fn from(parts: BTreeMap<State, f64>) -> Self {
        parts.into_iter().collect()
    }
}

impl From<Times> for BTreeMap<State, f64> {
    fn from(times: Times) -> Self {
        State::ALL.into_iter().map(|state| (state, times[state])).filter(|(_, seconds)| *seconds > 0.0).collect()
    }
}

/// Where the time of one thread went, or that of `count` like threads on average.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ThreadRow {
    pub name: String,
    pub count: u32,
    pub shares: BTreeMap<State, f32>,
}

impl Sample {
    /// Notes how much is done, of which the share `before` was done when the clock started.
    pub fn set_progress(&mut self, share: Option<f64>, before: f64) {
        self.progress = share.map(|share| share as f32);
        let left = |share: f64| Seconds((self.t_s.0 * (1.0 - share) / (share - before) * 10.0).round() / 10.0);
        self.left_s = share.filter(|share| *share > before).map(left);
    }
}

/// The interval that ends at `t_s`. A figure that the OS did not give is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Sample {
    pub t_s: Seconds,
    pub bytes_per_s: Rate,
    /// Before decoding, for an input that is decoded.
    pub stored_bytes_per_s: Option<Rate>,
    /// What storage delivered to this job; the simulated disk's figure when there is one.
    pub disk_bytes_per_s: Option<Rate>,
    pub disk_written_bytes_per_s: Option<Rate>,
    /// The whole device's traffic, other programs included.
    pub device_bytes_per_s: Option<Rate>,
    pub device_written_bytes_per_s: Option<Rate>,
    /// From 0 to 1 for each core of the machine; empty for an interval too short to measure.
    pub core_busy: Vec<f32>,
    /// Unknown for a watched program.
    pub buffer_bytes: Option<Bytes>,
    /// How full the queue of chunks between reading and writing is, from 0 to 1.
    pub queue_fill: Option<f32>,
    pub rss_bytes: Option<Bytes>,
    pub threads: Vec<ThreadRow>,
    /// How much of the run is done, from 0 to 1.
    pub progress: Option<f32>,
    pub left_s: Option<Seconds>,
    /// The verdict at this moment.
    pub cause: Option<crate::Cause>,
}
