//! The answer that one pass of a job gives. It never depends on how the job was run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Bytes;

/// A figure that the transform does not produce is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Outcome {
    /// False when the run ended early; the figures are then those of the input's first `input_share`.
    pub complete: bool,
    pub input_share: Option<f64>,
    /// That part in words, such as "first 12% of the file".
    pub part: Option<String>,
    /// The bytes that these figures cover, after any decoding.
    pub input_bytes: Bytes,
    pub records: Option<u64>,
    pub matches: Option<u64>,
    pub malformed: Option<u64>,
    pub first_malformed_offset: Option<u64>,
    /// Where the first few malformed records start.
    pub malformed_at: Vec<Place>,
    pub tallies: BTreeMap<String, Tally>,
    pub output_bytes: Option<Bytes>,
    pub output_xxh64: Option<String>,
    /// The first rows of output, as cells. Long text is cut.
    pub output_preview: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Place {
    /// The shard's name, when there are several.
    pub file: Option<String>,
    pub offset: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Tally {
    pub distinct: u64,
    pub top: Vec<Ranked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Ranked {
    pub key: String,
    pub count: u64,
}
