//! Measurements in; verdict, evidence and predictions out. Nothing here reads a clock, a file or a setting of the
//! simulation, so one diagnosis serves any program.

mod accounts;
mod measurements;
mod picture;
mod rules;
mod steady;

pub use accounts::Ledger;
pub use measurements::{Disk, Measurements, Thread};
pub use rules::diagnose;
pub use steady::Steady;
