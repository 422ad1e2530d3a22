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
    /// The clock when the last began; and the clock and the bytes done once it had settled.
    began_s: f64,
    settled: Option<(f64, u64)>,
}

impl Stints {
    pub fn new(job: &Job) -> Self {
        let first =
            Stint { from_s: Seconds(0.0), knobs: Knobs::of(job), automatic: false, bytes_per_s: None, cause: None };
        Self { all: vec![first], began_s: 0.0, settled: None }
    }

    /// `run` is the whole run up to now, here and in [`Stints::note`].
    pub fn begin(&mut self, run: &Measurements, knobs: Knobs, automatic: bool) {
        self.note(run, None);
        if self.all.len() > 1 && !automatic && run.wall_s - self.began_s < FLEETING_S {
            self.all.pop();
        } else if self.all.len() == MOST_KEPT {
            self.all.remove(1);
        }
        self.all.push(Stint { from_s: Seconds(run.wall_s), knobs, automatic, bytes_per_s: None, cause: None });
        (self.began_s, self.settled) = (run.wall_s, None);
    }

    pub fn note(&mut self, run: &Measurements, cause: Option<Cause>) {
        let Some(last) = self.all.last_mut().filter(|_| run.wall_s - self.began_s >= SETTLING_S) else { return };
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
