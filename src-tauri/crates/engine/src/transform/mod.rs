//! The transforms: what is done with the records once they are found.

mod columns;
mod convert;
mod count;
mod count_prefix;
mod grep;
mod index;
mod parse;
mod read;
mod rows;
mod select;
mod tally;
mod top_requests;

use chokepoint_report::{Field, Format, Job, Problem, Result, Transform};

use crate::format::{Broken, Found, Framing, Records};
use crate::input::Dataset;
use crate::out::Out;
use crate::tally::{Counter, Named};

/// Where a transform puts what it finds in one batch.
pub struct Yield<'a, 'b> {
    pub found: Found,
    pub out: Out<'a>,
    pub counter: &'a mut Counter<'b>,
}

/// One worker's copy of a transform.
pub trait Work: Send + Sync + Fork {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken>;

    /// Whether it reports `records`, `matches` and `malformed`, and which tallies.
    fn reports(&self) -> Reports;

    /// The output for a table's header.
    fn header(&mut self, _cells: &[Vec<u8>], _out: &mut Out) -> Result<(), Broken> {
        Ok(())
    }

    /// How the records that it takes are found.
    fn framing(&self, dataset: &Dataset) -> Box<dyn Framing> {
        dataset.framing()
    }

    fn needs(&self) -> Needs {
        Needs::Records
    }

    /// The format of the output, and its delimiter.
    fn writes(&self) -> Option<(Format, u8)> {
        None
    }
}

/// How much of the input a transform has to see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// Every byte, even the byte-order mark.
    Bytes,
    /// Every line, even a table's titles and header.
    Lines,
    Records,
    /// Only the first few bytes of each record that are not blank, so a giant one takes no memory.
    Starts,
}

#[derive(Clone, Copy, Default)]
pub struct Reports {
    pub records: bool,
    pub matches: bool,
    pub malformed: bool,
    pub tallies: &'static [Named],
}

impl Reports {
    /// For a transform that takes every record apart.
    const CHECKED: Self = Self { records: true, matches: false, malformed: true, tallies: &[] };
}

pub trait Fork {
    fn fork(&self) -> Box<dyn Work>;
}

impl<T: Work + Clone + 'static> Fork for T {
    fn fork(&self) -> Box<dyn Work> {
        Box::new(self.clone())
    }
}

pub fn build(job: &Job, dataset: &Dataset) -> Result<Box<dyn Work>> {
    let format = dataset.format;
    if !job.transform.suits(format) {
        let suited = Format::ALL.iter().filter(|format| job.transform.suits(**format)).map(Format::to_string);
        let message = format!(
            "The {} transform is for {}, and the format of {} is {format}. Choose another transform, or set --format.",
            job.transform,
            suited.collect::<Vec<_>>().join(", "),
            dataset.name(),
        );
        return Err(Problem::usage(Field::Transform, message));
    }
    let build = match job.transform {
        Transform::Read => read::build,
        Transform::Count => count::build,
        Transform::Parse => parse::build,
        Transform::Grep => grep::build,
        Transform::Select | Transform::Reverse => select::build,
        Transform::CountPrefix => count_prefix::build,
        Transform::Tally => tally::build,
        Transform::Convert => convert::build,
        Transform::TopRequests => top_requests::build,
        Transform::Index => index::build,
    };
    build(job, dataset)
}

/// A setting that the transform cannot do without. `example` is its flag with a value.
fn required<'a, T>(value: &'a Option<T>, job: &Job, field: Field, what: &str, example: &str) -> Result<&'a T> {
    let message = || format!("The {} transform needs {what}, such as {example}.", job.transform);
    value.as_ref().ok_or_else(|| Problem::usage(field, message()))
}
