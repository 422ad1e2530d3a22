//! CSV as RFC 4180 has it, read as leniently as Python's `csv` module does.

pub mod cell;
pub mod dialect;
mod framing;
mod index;
mod scan;

pub use framing::Csv;
pub use index::Index;
