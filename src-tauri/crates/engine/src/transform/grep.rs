//! `grep`: the lines that match a regular expression.

use chokepoint_report::{Field, Format, Job, Result};

use super::{Needs, Reports, Work, Yield, required};
use crate::format::{Broken, Framing, Records, lines};
use crate::input::Dataset;
use crate::pattern::LineSearch;
use crate::text::Text;

/// From this size on, preparing the faster search takes less time than it saves.
const LARGE: u64 = 4 << 20;

#[derive(Clone)]
struct Grep(LineSearch);

pub fn build(job: &Job, dataset: &Dataset) -> Result<Box<dyn Work>> {
    let pattern = required(&job.pattern, job, Field::Pattern, "a pattern", "--pattern ERROR")?;
    let is_large = job.duration.is_some() || dataset.stored_bytes().is_none_or(|size| size >= LARGE);
    Ok(Box::new(Grep(LineSearch::new(pattern, is_large)?)))
}

impl Work for Grep {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        self.0.each_match(records, |line| {
            into.found.matches += 1;
            into.out.push_ended(Text::within(records.bytes, line), b'\n');
        });
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports { matches: true, ..Reports::default() }
    }

    fn framing(&self, _: &Dataset) -> Box<dyn Framing> {
        Box::new(lines::Lines)
    }

    fn needs(&self) -> Needs {
        Needs::Lines
    }

    fn writes(&self) -> Option<(Format, u8)> {
        Some((Format::Lines, b'\n'))
    }
}
