//! Results as text for people.

mod cells;
mod inspection;
mod ladder;
mod page;
mod report;

pub use inspection::inspection;
pub use report::report;
