//! `index`: one row for each MAF block, and a tally of the species.

use chokepoint_report::{Format, Job, Result};

use super::{Reports, Work, Yield};
use crate::format::{Broken, Records, maf};
use crate::input::Dataset;
use crate::tally::Named;
use crate::text::Text;

#[derive(Clone)]
struct Index;

pub fn build(_: &Job, _: &Dataset) -> Result<Box<dyn Work>> {
    Ok(Box::new(Index))
}

impl Work for Index {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        maf::each_block(records, &mut into.found, |at, sequences| {
            let Some(first) = sequences.first() else { return };
            into.out.push_ended(Text::within(records.bytes, first.source.clone()), b'\t');
            into.out.push_number(first.start, b'\t');
            into.out.push_number(first.end, b'\t');
            into.out.push_number(records.offset + at as u64, b'\t');
            into.out.push_number(sequences.len() as u64, b'\n');
            for sequence in sequences {
                let source = Text::within(records.bytes, sequence.source.clone());
                let dot = source.bytes().iter().position(|byte| *byte == b'.');
                into.counter.add(0, source.slice(0..dot.unwrap_or(source.len())), [1, 0]);
            }
        });
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports { tallies: &[Named { name: "species", table: 0, counter: 0 }], ..Reports::CHECKED }
    }

    fn writes(&self) -> Option<(Format, u8)> {
        Some((Format::Csv, b'\t'))
    }
}
