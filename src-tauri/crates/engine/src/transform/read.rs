//! `read`: brings every byte into memory and does nothing more.

use chokepoint_report::{IoMode, Job, Result};

use super::{Needs, Reports, Work, Yield};
use crate::format::{Broken, Framing, Records, Unframed};
use crate::input::Dataset;

const CACHE_LINE: usize = 64;

#[derive(Clone)]
struct Read {
    /// A mapped byte has not moved anywhere until it is looked at.
    touch: bool,
}

pub fn build(job: &Job, _: &Dataset) -> Result<Box<dyn Work>> {
    Ok(Box::new(Read { touch: job.io == IoMode::Mmap }))
}

impl Work for Read {
    fn process(&mut self, records: Records, _: &mut Yield) -> Result<(), Broken> {
        if self.touch {
            std::hint::black_box(records.bytes.iter().step_by(CACHE_LINE).fold(0, |all, byte| all ^ byte));
        }
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports::default()
    }

    fn framing(&self, _: &Dataset) -> Box<dyn Framing> {
        Box::new(Unframed)
    }

    fn needs(&self) -> Needs {
        Needs::Bytes
    }
}
