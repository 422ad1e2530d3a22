//! `index`: one row for each MAF block, and a tally of the species.

use chokepoint_report::{Format, Job, Result};

use fearless_simd::dispatch;

use super::{Reports, Work, Yield};
use crate::format::{Broken, Records, maf};
use crate::input::Dataset;
use crate::simd::{self, Block};
use crate::tally::Named;
use crate::text::Text;

#[derive(Clone)]
struct Index;

pub fn build(_: &Job, _: &Dataset) -> Result<Box<dyn Work>> {
    Ok(Box::new(Index))
}

impl Work for Index {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        dispatch!(simd::level(), simd => maf::each_block(simd, records, &mut into.found, #[inline(always)] |at, sequences| {
                   let Some(first) = sequences.first() else { return };
                   into.out.push_ended(Text::within(records.bytes, first.source.clone()), b'\t');
                   into.out.push_number(first.start, b'\t');
                   into.out.push_number(first.end, b'\t');
                   into.out.push_number(records.offset + at as u64, b'\t');
                   into.out.push_number(sequences.len() as u64, b'\n');
                   for sequence in sequences {
                       let source = Text::within(records.bytes, sequence.source.clone());
                       let dot = match Block::at(simd, source.onward(), 0, 0).eq(b'.') {
                           0 => memchr::memchr(b'.', source.bytes()).unwrap_or(usize::MAX),
                           dots => dots.trailing_zeros() as usize,
                       };
                       into.counter.add(0, source.slice(0..dot.min(source.len())), [1, 0]);
                   }
        }));
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports { tallies: &[Named { name: "species", table: 0, counter: 0 }], ..Reports::CHECKED }
    }

    fn writes(&self) -> Option<(Format, u8)> {
        Some((Format::Csv, b'\t'))
    }
}
