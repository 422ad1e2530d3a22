//! `parse`: checks every record in full.

use chokepoint_report::{Format, Job, Result};
use fearless_simd::dispatch;

use super::{Reports, Work, Yield};
use crate::format::table::Table;
use crate::format::{Broken, Records, bsv, json, lines, log, maf};
use crate::input::Dataset;
use crate::simd;

#[derive(Clone)]
struct Parse {
    format: Format,
    table: Table,
    json: json::Reader,
}

pub fn build(_: &Job, dataset: &Dataset) -> Result<Box<dyn Work>> {
    Ok(Box::new(Parse { format: dataset.format, table: dataset.table(), json: json::Reader::default() }))
}

impl Work for Parse {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        let found = &mut into.found;
        match self.format {
            Format::Lines => {
                found.records += lines::count(records);
                let mut from = 0;
                while let Some(invalid) = lines::next_invalid(records.bytes, from) {
                    let line;
                    (line, from) = lines::around(records, from, invalid);
                    found.malformed(records, line.start);
                }
            }
            Format::Jsonl => self.json.each_value(records, &[], found, |_| {}),
            Format::Log => dispatch!(simd::level(), simd => log::each_request(simd, records, found, |_| {})),
            Format::Maf => dispatch!(simd::level(), simd => maf::each_block(simd, records, found, |_, _| {})),
            Format::Csv | Format::Psv => self.table.each_row(records, found, |_| Ok(()))?,
            Format::Bsv => self.table.each_row(records, found, bsv::check)?,
        }
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports::CHECKED
    }
}
