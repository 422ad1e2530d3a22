//! Accounts for every moment of one thread, from what it set out to do and what the OS says became of it.
//!
//! Time inside a read call is not time waiting for a disk: warm it is all CPU, and cold much of it still is. The thread
//! knows its wall time in each stage, a random few stretches give each stage's share off the CPU, and the OS gives the
//! exact totals that those estimates must add up to.

use chokepoint_report::{State, Times};

/// The weight that a stage's CPU time has, beside its estimated time off the CPU, when more of that has to be placed.
const UNSEEN: f64 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ledger {
    /// By what the thread set out to do.
    pub wall: Times,
    /// The stretches that were timed on both clocks.
    pub timed_wall: Times,
    pub timed_cpu: Times,
    /// From the OS.
    pub cpu_s: Option<f64>,
    pub runnable_s: f64,
    /// Storage delivered nothing, so reading can hardly have waited for it.
    pub from_cache: bool,
    /// The input is a pipe.
    pub piped: bool,
}

impl Ledger {
    pub fn settle(&self) -> Times {
        let mut off = self.off_cpu();
        let mut times: Times = State::ALL.into_iter().map(|state| (state, self.wall[state] - off[state])).collect();
        // Computing never sleeps, so its time off the CPU was all spent waiting for a core.
        let mut runnable = self.runnable_s;
        for state in State::ALL.into_iter().filter(|state| state.computes()) {
            runnable -= off[state];
            times[State::Runnable] += std::mem::take(&mut off[state]);
        }
        if self.from_cache && !self.piped {
            let preempted = off[State::Reading].min(runnable.max(0.0));
            off[State::Reading] -= preempted;
            times[State::Runnable] += preempted;
            runnable -= preempted;
        }
        let awake = if off.total() > 0.0 { (runnable / off.total()).clamp(0.0, 1.0) } else { 0.0 };
        times[State::Runnable] += awake * off.total();
        for state in State::ALL {
            let asleep_in = match state {
                State::Reading if self.piped => State::InputWait,
                State::Reading => State::StorageWait,
                State::Writing => State::OutputWait,
                waiting => waiting,
            };
            times[asleep_in] += (1.0 - awake) * off[state];
        }
        times
    }

    /// Each stage's time off the CPU. A wait may have spun for a while, which stays part of the wait.
    fn off_cpu(&self) -> Times {
        let estimate = |state: State| match self.timed_wall[state] {
            0.0 if state.on_cpu() => 0.0,
            0.0 => self.wall[state],
            timed => self.wall[state] * (1.0 - self.timed_cpu[state] / timed).clamp(0.0, 1.0),
        };
        let mut off: Times = State::ALL.into_iter().map(|state| (state, estimate(state))).collect();
        let Some(cpu_s) = self.cpu_s else { return off };
        let working = || State::ALL.into_iter().filter(|state| state.on_cpu());
        let (estimated, waits) = (off.cpu(), off.total() - off.cpu());
        let known = (self.wall.total() - cpu_s - waits).clamp(0.0, self.wall.cpu());
        if known <= estimated {
            working().for_each(|state| off[state] *= if estimated > 0.0 { known / estimated } else { 0.0 });
            return off;
        }
        // The few stretches missed some long waits, most likely in the stages where they saw others.
        for _ in working() {
            let weight =
                |state| if off[state] < self.wall[state] { off[state] + UNSEEN * self.wall[state] } else { 0.0 };
            let weights: Times = working().map(|state| (state, weight(state))).collect();
            let missing = (known - off.cpu()) / weights.total().max(f64::MIN_POSITIVE);
            working().for_each(|state| off[state] = self.wall[state].min(off[state] + missing * weights[state]));
        }
        off
    }
}

#[cfg(test)]
mod tests {
    use State::*;

    use super::*;

    fn times(parts: &[(State, f64)]) -> Times {
        parts.iter().copied().collect()
    }

    fn assert_near(got: Times, expected: &[(State, f64)]) {
        let expected = times(expected);
        assert!(
            State::ALL.iter().all(|state| (got[*state] - expected[*state]).abs() < 0.02),
            "{got:?} is not {expected:?}"
        );
    }

    #[test]
    fn a_warm_read_is_all_cpu() {
        let wall = times(&[(Reading, 0.7), (Processing, 0.3)]);
        let ledger = Ledger { wall, cpu_s: Some(1.0), from_cache: true, ..Ledger::default() };
        assert_near(ledger.settle(), &[(Reading, 0.7), (Processing, 0.3)]);
    }

    #[test]
    fn a_cold_read_is_split_by_the_timed_stretches_and_scaled_to_the_total() {
        let ledger = Ledger {
            wall: times(&[(Reading, 0.9), (Processing, 0.1)]),
            timed_wall: times(&[(Reading, 0.10), (Processing, 0.01)]),
            timed_cpu: times(&[(Reading, 0.08), (Processing, 0.01)]),
            cpu_s: Some(0.5),
            ..Ledger::default()
        };
        assert_near(ledger.settle(), &[(Reading, 0.4), (StorageWait, 0.5), (Processing, 0.1)]);
    }

    #[test]
    fn being_preempted_in_a_warm_read_is_not_waiting_for_storage() {
        let ledger = Ledger {
            wall: times(&[(Reading, 0.7), (PeerWait, 0.3)]),
            cpu_s: Some(0.3),
            runnable_s: 0.4,
            from_cache: true,
            ..Ledger::default()
        };
        assert_near(ledger.settle(), &[(Reading, 0.3), (Runnable, 0.4), (PeerWait, 0.3)]);
    }

    #[test]
    fn sleeping_in_a_pipe_is_waiting_for_the_other_end() {
        let wall = times(&[(Reading, 0.5), (Writing, 0.5)]);
        let ledger = Ledger { wall, cpu_s: Some(0.0), piped: true, ..Ledger::default() };
        assert_near(ledger.settle(), &[(InputWait, 0.5), (OutputWait, 0.5)]);
    }
}
