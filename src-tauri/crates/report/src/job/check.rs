//! The limits on a job's settings.

use std::path::Path;

use super::{Job, MAX_CHUNK, MAX_THREADS};
use crate::{Bytes, Cache, Field, Problem, Rate, Result};

const MAX_REPEATS: u32 = 1000;

impl Job {
    /// Refuses settings that are wrong whatever the input.
    pub fn check(&self) -> Result<()> {
        let refuse =
            |wrong: bool, field, message: &str| if wrong { Err(Problem::usage(field, message)) } else { Ok(()) };
        let outside = |size: Option<Bytes>| size.is_some_and(|size| size.0 == 0 || size > MAX_CHUNK);
        let stalled = |rate: Option<Rate>| rate.is_some_and(|rate| rate.0 < 1.0);
        if let Some(program) = &self.program {
            let prepares = matches!(self.cache, Cache::Cold | Cache::Warm);
            refuse(program.command.is_empty() && program.pid.is_none(), Field::Command, "Name a command to run.")?;
            refuse(
                prepares && self.files.is_empty(),
                Field::Cache,
                "Name the input, so that it can be evicted or loaded.",
            )?;
            refuse(
                prepares && program.pid.is_some(),
                Field::Cache,
                "The cache is set before a program starts, so not for one that is running.",
            )?;
        }
        refuse(self.files.is_empty() && self.program.is_none(), Field::Files, "Name a file to read.")?;
        refuse(
            self.threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)),
            Field::Threads,
            "The number of threads must be from 1 to 1024.",
        )?;
        refuse(outside(Some(self.chunk_bytes())), Field::Chunk, "The chunk size must be from 1 byte to 1 GiB.")?;
        refuse(outside(self.read_size), Field::ReadSize, "The read size must be from 1 byte to 1 GiB.")?;
        refuse(self.duration.is_some_and(|time| time.0 <= 0.0), Field::Duration, "The duration must be above zero.")?;
        refuse(
            self.repeat == Some(0) || self.repeat.max(self.warmup) > Some(MAX_REPEATS),
            Field::Repeat,
            "There may be 1 to 1000 repeats, and up to 1000 warm-ups.",
        )?;
        refuse(
            self.is_repeated() && self.program.as_ref().is_some_and(|program| program.pid.is_some()),
            Field::Repeat,
            "A process that is already running cannot be repeated. Launch its command instead.",
        )?;
        refuse(
            self.is_repeated() && self.out.as_ref().is_some_and(|out| out != Path::new("/dev/null")),
            Field::Repeat,
            "Each repeat would write the output again. Leave out the repeats, or the output.",
        )?;
        refuse(stalled(self.sim_disk), Field::SimDisk, "The simulated disk's rate must be above zero.")?;
        refuse(stalled(self.sim_cpu), Field::SimCpu, "The simulated parser's rate must be above zero.")?;
        refuse(
            self.sim_latency.is_some_and(|time| !(0.0..=60.0).contains(&time.0)),
            Field::SimLatency,
            "The simulated latency must be at most a minute.",
        )?;
        refuse(
            (self.out.is_some() || self.checksum) && !self.transform.writes_output() && self.program.is_none(),
            Field::Out,
            &format!(
                "The {} transform has no output to write or checksum. Use grep, select, reverse, convert or index, \
                 or --json for the report.",
                self.transform
            ),
        )
    }
}
