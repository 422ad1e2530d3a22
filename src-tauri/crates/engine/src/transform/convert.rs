//! `convert`: the same rows as CSV, BSV or PSV.

use chokepoint_report::{Field, Format, Job, Problem, Result};
use fearless_simd::Simd;

use super::rows::{self, RowWork, RowYield};
use super::{Work, required};
use crate::format::csv::cell::Spelling;
use crate::format::table::Row;
use crate::format::{bsv, psv};
use crate::input::Dataset;
use crate::out::{Out, SHORT};
use crate::text::Text;

#[derive(Clone)]
struct Convert {
    to: Format,
    delimiter: u8,
    /// A quoted row's cells without their quoting, and the bounds between them.
    text: Vec<u8>,
    bounds: Vec<u32>,
    scratch: Vec<u8>,
}

pub fn build(job: &Job, dataset: &Dataset) -> Result<Box<dyn Work>> {
    let to = *required(&job.to, job, Field::To, "a format to write", "--to bsv")?;
    if !to.is_table() {
        return Err(Problem::usage(Field::To, format!("A table cannot be written as {to}. Choose csv, bsv or psv.")));
    }
    let convert =
        Convert { to, delimiter: dataset.delimiter, text: Vec::new(), bounds: Vec::new(), scratch: Vec::new() };
    Ok(rows::over(dataset.table(), convert))
}

/// `row`'s bytes must be its cells' text.
#[inline(never)]
fn write_binary(to: Format, row: Row, out: &mut Out) -> Result<(), &'static str> {
    let cells = (0..row.width()).map(|column| -> Text { row.cell(column).raw });
    if to == Format::Bsv { bsv::write_row(cells, out) } else { psv::write_row(cells, out) }
}

impl RowWork for Convert {
    #[inline(always)]
    fn row<S: Simd>(&mut self, simd: S, row: Row, into: &mut RowYield) -> Result<(), &'static str> {
        if self.to == Format::Csv {
            row.write_csv(simd, 0..row.width(), self.delimiter, into.out);
            return Ok(());
        }
        if matches!(row.spelling(), Spelling::Bare | Spelling::Literal) {
            return write_binary(self.to, row, into.out);
        }
        // Text is never longer than its spelling, and the rest is room for moving short cells whole.
        self.text.clear();
        self.text.reserve(row.end() - row.start() + 2 * SHORT);
        self.bounds.resize(row.width() + 1, u32::MAX);
        let mut never = |_: &[u8]| unreachable!("there is room for the row");
        let mut text = Out::new(std::mem::take(&mut self.text), &mut never);
        for (column, end) in self.bounds[1..].iter_mut().enumerate() {
            text.push_ended(row.cell(column).text(simd, &mut self.scratch), 0);
            *end = text.len() as u32 - 1;
        }
        text.push(&[0; SHORT]);
        self.text = text.into_bytes();
        write_binary(self.to, Row::adjoining(&self.text, &self.bounds, Spelling::Literal), into.out)
    }

    fn writes(&self) -> Option<(Format, u8)> {
        Some((self.to, self.delimiter))
    }
}
