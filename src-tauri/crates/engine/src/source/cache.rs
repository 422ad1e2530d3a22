//! Puts part of the input in the page cache, or takes it out.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use chokepoint_report::{Field, Problem, Result};

use crate::input::Dataset;
use crate::os;

const LOAD_BUFFER: usize = 1 << 20;

impl Dataset {
    /// Evicts these stored bytes of a pass.
    pub fn evict(&self, part: Range<u64>) -> Result<()> {
        self.each_stretch(part, "evict", os::evict)
    }

    /// Reads these stored bytes of a pass.
    pub fn load(&self, part: Range<u64>) -> Result<()> {
        let mut buffer = vec![0; LOAD_BUFFER];
        self.each_stretch(part, "read", |path, range| {
            let file = &File::open(path).inspect(os::expect_sequential)?;
            range.step_by(LOAD_BUFFER).try_for_each(|offset| os::read_at(file, &mut buffer, offset).map(drop))
        })
    }

    fn each_stretch(
        &self,
        part: Range<u64>,
        verb: &str,
        mut act: impl FnMut(&Path, Range<u64>) -> io::Result<()>,
    ) -> Result<()> {
        for (shard, stretch) in self.stretches(part) {
            let done = act(&shard.path, stretch);
            done.map_err(|error| Problem::io(verb, &shard.path, &error).at(Field::Cache))?;
        }
        Ok(())
    }
}
