//! `count`: the records, from framing alone.

use chokepoint_report::{Format, Job, Result};

use super::{Needs, Reports, Work, Yield, framing_of};
use crate::format::table::Table;
use crate::format::{Broken, Found, Framing, Records, csv, lines, maf, psv};
use crate::input::Dataset;

#[derive(Clone)]
struct Count {
    format: Format,
    delimiter: u8,
    table: Table,
}

pub fn build(_: &Job, dataset: &Dataset) -> Result<Box<dyn Work>> {
    Ok(Box::new(Count { format: dataset.format, delimiter: dataset.delimiter, table: dataset.table() }))
}

/// The records among whole lines of a format in which each is one line.
pub fn of_lines(format: Format, records: Records) -> u64 {
    if format == Format::Lines { lines::count(records) } else { lines::count_filled(records) }
}

impl Work for Count {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        into.found.records += match self.format {
            Format::Lines | Format::Jsonl | Format::Log => of_lines(self.format, records),
            Format::Csv => csv::count(records.bytes, self.delimiter),
            Format::Maf => maf::count(records),
            Format::Psv => psv::ROWS.count(records.bytes)?,
            Format::Bsv => {
                let mut found = Found::default();
                self.table.each_row(records, &mut found, |_| Ok(()))?;
                found.records
            }
        };
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports { records: true, ..Reports::default() }
    }

    fn framing(&self, dataset: &Dataset) -> Box<dyn Framing> {
        // A MAF block is counted by its first line.
        if self.format == Format::Maf { Box::new(lines::Lines) } else { framing_of(dataset) }
    }

    fn needs(&self) -> Needs {
        if self.format.is_text() { Needs::Starts } else { Needs::Records }
    }
}
