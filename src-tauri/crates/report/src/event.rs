//! The conversation with an experiment: one request and any controls in, a stream of events out.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Format, Input, Inspection, Job, Machine, Problem, Report, Sample, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Request {
    /// Describe the machine.
    Machine,
    Inspect {
        job: Job,
    },
    Run {
        job: Job,
    },
    /// Make a sample file in the cache folder, unless it is there already.
    Sample {
        format: Format,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Control {
    Stop,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Machine {
        machine: Machine,
    },
    Inspected {
        inspection: Box<Inspection>,
    },
    /// Work off the clock, such as loading the cache.
    Preparing {
        text: String,
        progress: Option<f32>,
    },
    Generated {
        path: String,
    },
    Started {
        job: Box<Job>,
        input: Box<Input>,
    },
    Sampled {
        sample: Sample,
        verdict: Verdict,
    },
    Finished {
        report: Box<Report>,
    },
    Failed {
        problem: Problem,
    },
}
