//! The conversation with an experiment: one request and any controls in, a stream of events out.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Bytes, Cause, Format, Input, Inspection, Job, Machine, Problem, Rate, Report, Sample, Seconds, Verdict};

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
    Explain {
        job: Job,
    },
    /// Convert a table to the other table formats, and run the job on each.
    CompareFormats {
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
    /// The window has drawn its empty charts, which would otherwise disturb the start of the run.
    Ready,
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
    FormatsCompared {
        runs: Vec<FormatRun>,
    },
    Failed {
        problem: Problem,
    },
}

/// One job on the same rows in one format.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FormatRun {
    pub format: Format,
    pub stored_bytes: Bytes,
    pub records: Option<u64>,
    pub pass_s: Seconds,
    pub bytes_per_s: Rate,
    pub cause: Cause,
    pub output_xxh64: Option<String>,
}

impl Request {
    pub fn job(&self) -> Option<&Job> {
        match self {
            Self::Inspect { job } | Self::Run { job } | Self::Explain { job } | Self::CompareFormats { job } => {
                Some(job)
            }
            Self::Machine | Self::Sample { .. } => None,
        }
    }
}
