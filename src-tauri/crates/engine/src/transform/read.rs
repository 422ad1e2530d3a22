//! `read`: brings every byte into memory and does nothing more.

use chokepoint_report::{Job, Result};

use super::{Needs, Reports, Work, Yield};
use crate::format::{Broken, Framing, Records, Unframed};
use crate::input::Dataset;

#[derive(Clone)]
struct Read;

pub fn build(_: &Job, _: &Dataset) -> Result<Box<dyn Work>> {
    Ok(Box::new(Read))
}

impl Work for Read {
    fn process(&mut self, _: Records, _: &mut Yield) -> Result<(), Broken> {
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
