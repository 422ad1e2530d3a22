//! The machine that a run was measured on.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Bytes;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Machine {
    pub cpu: Option<String>,
    /// The cores that the machine shows.
    pub cores: u32,
    /// The cores that affinity and any quota leave to this process.
    pub usable_cores: u32,
    pub memory_bytes: Option<Bytes>,
    pub os: Option<String>,
    pub arch: String,
    /// The vector instructions that the engine chose.
    pub vectors: String,
}
