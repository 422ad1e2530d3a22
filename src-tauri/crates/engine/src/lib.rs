//! The chunked parallel reader: source → chunks → records → transform → sink. It knows nothing of sampling.
//!
//! [`Dataset::open`] looks at the input, [`Plan::new`] checks a job against it, and [`Run::start`] sets its threads going.

mod format;
mod generate;
mod input;
mod meter;
mod os;
mod out;
mod pattern;
mod pipeline;
mod plan;
mod run;
mod shared;
mod side_by_side;
mod simd;
mod sink;
mod source;
mod stitch;
mod tally;
mod text;
mod transform;
mod worker;

pub use generate::{KINDS, Kind, generate};
pub use input::Dataset;
pub use meter::{Account, Meter};
pub use os::{thread_cpu_time, widen_pipe};
pub use plan::Plan;
pub use run::{Load, Run};
pub use simd::vectors;
pub use source::gate::{Mark, Status};
pub use source::sim_disk::DiskCounters;
