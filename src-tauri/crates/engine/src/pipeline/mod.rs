//! The ways of sharing reading and processing among threads. All give the same answers.

mod fixed_split;
mod line_reader;
mod lockstep;
mod parallel;
mod single_reader;

use std::sync::Arc;

use chokepoint_report::{Pipeline, Result};

use crate::meter::Meter;
use crate::shared::Shared;

pub type Task = Box<dyn FnOnce(&Shared, &Meter) + Send>;

/// The threads of one run.
pub struct Crew {
    /// The one thread that reads, if workers do not.
    pub reader: Option<Task>,
    /// Makes the worker of this index.
    pub worker: Box<dyn Fn(usize) -> Task + Send + Sync>,
}

impl Crew {
    fn new<T: Send + Sync + 'static>(common: T, work: fn(&T, usize, &Shared, &Meter)) -> Self {
        let common = Arc::new(common);
        let worker = move |index| -> Task {
            let common = common.clone();
            Box::new(move |shared, meter| work(&common, index, shared, meter))
        };
        Self { reader: None, worker: Box::new(worker) }
    }
}

pub fn crew(shared: &Shared) -> Result<Crew> {
    Ok(match shared.plan.pipeline {
        Pipeline::Parallel => parallel::crew(),
        Pipeline::SingleReader => single_reader::crew(shared),
        Pipeline::Lockstep => lockstep::crew(),
        Pipeline::LineReader => line_reader::crew(shared),
        Pipeline::FixedSplit => fixed_split::crew(shared)?,
    })
}
