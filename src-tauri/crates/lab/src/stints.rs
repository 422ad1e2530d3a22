//! Keeps the record of a run's settings, and of the rate under each.

use chokepoint_diagnose::Measurements;
use chokepoint_report::{Cause, Job, Knobs, Rate, Seconds, Stint};

/// A setting held for less than this was only passed through, as when a slider is dragged.
const FLEETING_S: f64 = 0.4;
/// A rate is given once there has been this long to settle in, and as long again to measure.
const SETTLING_S: f64 = 0.15;
const MOST_KEPT: usize = 100;

pub struct Stints {
    all: Vec<Stint>,
    /// The clock and the bytes done once the last had settled.
    settled: Option<(f64, u64)>,
}

impl Stints {
    pub fn new(job: &Job) -> Self {
        let first =
            Stint { from_s: Seconds(0.0), knobs: Knobs::of(job), automatic: false, bytes_per_s: None, cause: None };
        Self { all: vec![first], settled: None }
    }

    /// `run` is the whole run up to now, here and in [`Stints::note`].
    pub fn begin(&mut self, run: &Measurements, knobs: Knobs, automatic: bool) {
        self.note(run, None);
        let was_fleeting = self.all.last().is_some_and(|last| run.wall_s - last.from_s.0 < FLEETING_S);
        if self.all.len() > 1 && !automatic && was_fleeting {
            self.all.pop();
        } else if self.all.len() == MOST_KEPT {
            self.all.remove(1);
        }
        self.all.push(Stint { from_s: Seconds(run.wall_s), knobs, automatic, bytes_per_s: None, cause: None });
        self.settled = None;
    }

    pub fn note(&mut self, run: &Measurements, cause: Option<Cause>) {
        let Some(last) = self.all.last_mut().filter(|last| run.wall_s - last.from_s.0 >= SETTLING_S) else { return };
        let (since, bytes) = *self.settled.get_or_insert((run.wall_s, run.bytes));
        if run.wall_s - since >= SETTLING_S {
            (last.bytes_per_s, last.cause) =
                (Some(Rate((run.bytes - bytes) as f64 / (run.wall_s - since))), cause.or(last.cause));
        }
    }

    /// Nothing if the settings never changed.
    pub fn list(&self) -> Vec<Stint> {
        if self.all.len() > 1 { self.all.clone() } else { Vec::new() }
    }
}
