//! Rows of cells, whichever of CSV, BSV and PSV they come from.

use chokepoint_report::Format;
use fearless_simd::Simd;

use super::csv::cell::{Cell, Spelling, unquote};
use super::{Broken, Found, Records, bsv, csv, psv};
use crate::out::Out;
use crate::text::Text;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    bytes: &'a [u8],
    /// For each cell, the index before its first byte (wrapping) and the index after its last. Never empty.
    befores: &'a [u32],
    ends: &'a [u32],
    spelling: Spelling,
}

impl<'a> Row<'a> {
    /// Cells with one byte between each and the next: `bounds` holds the index of every such byte, and of the one
    /// before and after the row.
    #[inline(always)]
    pub fn adjoining(bytes: &'a [u8], bounds: &'a [u32], spelling: Spelling) -> Self {
        Self { bytes, befores: &bounds[..bounds.len() - 1], ends: &bounds[1..], spelling }
    }

    #[inline(always)]
    pub fn scattered(bytes: &'a [u8], befores: &'a [u32], ends: &'a [u32]) -> Self {
        Self { bytes, befores, ends: &ends[..befores.len()], spelling: Spelling::Literal }
    }

    /// Gives `visit` a row of these cells.
    pub fn with_cells<T>(cells: &[Vec<u8>], visit: impl FnOnce(Row) -> T) -> T {
        let ends = cells.iter().scan(u32::MAX, |end, cell| {
            *end = end.wrapping_add(cell.len() as u32 + 1);
            Some(*end)
        });
        let bounds: Vec<_> = [u32::MAX].into_iter().chain(ends).collect();
        visit(Row::adjoining(&cells.join(&0), &bounds, Spelling::Literal))
    }

    #[inline(always)]
    pub fn width(self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn spelling(self) -> Spelling {
        self.spelling
    }

    /// The index of the first cell's first byte.
    pub fn start(self) -> usize {
        self.befores[0].wrapping_add(1) as usize
    }

    /// The index after the last byte of any cell.
    pub fn end(self) -> usize {
        self.ends.iter().max().map_or(0, |end| *end as usize)
    }

    /// A cell beyond the row's end is empty.
    #[inline(always)]
    pub fn cell(self, column: usize) -> Cell<'a> {
        let raw = match (self.befores.get(column), self.ends.get(column)) {
            (Some(before), Some(end)) => Text::within(self.bytes, before.wrapping_add(1) as usize..*end as usize),
            _ => Text::within(self.bytes, 0..0),
        };
        Cell { raw, spelling: self.spelling }
    }

    /// Writes these cells as one row of CSV.
    #[inline(always)]
    pub fn write_csv<S: Simd>(
        self,
        simd: S,
        mut columns: impl ExactSizeIterator<Item = usize> + DoubleEndedIterator,
        delimiter: u8,
        out: &mut Out,
    ) {
        let alone = columns.len() == 1;
        let Some(last) = columns.next_back() else { return };
        for column in columns {
            self.cell(column).write(simd, delimiter, delimiter, out);
        }
        // A lone empty cell would be a blank line, which is no row at all.
        let last = self.cell(last);
        if alone && last.is_empty() { out.push(b"\"\"\n") } else { last.write(simd, delimiter, b'\n', out) }
    }

    fn to_owned(self) -> OwnedRow {
        let end = self.end();
        let (mut text, mut scratch) = (Vec::with_capacity(end.saturating_sub(self.start())), Vec::new());
        let ends = (0..self.width()).map(|column| {
            let raw = self.cell(column).raw.bytes();
            let is_quoted = raw.first() == Some(&b'"') && self.spelling != Spelling::Literal;
            text.extend_from_slice(if is_quoted { unquote(raw, &mut scratch) } else { raw });
            text.len()
        });
        OwnedRow { start: self.start(), end, bounds: [0].into_iter().chain(ends).collect(), text }
    }
}

/// A reader of rows, with the scratch space that it keeps from batch to batch.
#[derive(Clone)]
pub enum Table {
    Csv(csv::Index),
    Bsv(bsv::Reader),
    Psv(psv::Reader),
}

/// One of the first rows of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnedRow {
    pub start: usize,
    /// The index after the last cell.
    pub end: usize,
    /// The cells' text, end to end, and where each starts and the last ends.
    text: Vec<u8>,
    bounds: Vec<usize>,
}

impl OwnedRow {
    pub fn width(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.bounds.windows(2).map(|bounds| &self.text[bounds[0]..bounds[1]])
    }
}

impl Table {
    /// `width` is that of the table's first row.
    pub fn new(format: Format, delimiter: u8, width: usize) -> Self {
        match format {
            Format::Bsv => Self::Bsv(bsv::Reader::default()),
            Format::Psv => Self::Psv(psv::Reader::new(width)),
            _ => Self::Csv(csv::Index::new(delimiter)),
        }
    }

    /// For work that looks at no column after this one: rows may then come without their later cells.
    pub fn up_to(mut self, column: usize) -> Self {
        if let Self::Bsv(reader) = &mut self {
            reader.wanted = column.saturating_add(1);
        }
        self
    }

    /// For work that looks only at how a row starts: a CSV's rows then come as one cell each.
    pub fn with_whole_rows(mut self) -> Self {
        if let Self::Csv(index) = &mut self {
            index.keep_rows_whole();
        }
        self.up_to(0)
    }

    /// Visits each row that can be read, and adds the rows and the malformed ones among them to `found`.
    #[inline(always)]
    pub fn each_row(
        &mut self,
        records: Records,
        found: &mut Found,
        visit: impl FnMut(Row) -> Result<(), Broken>,
    ) -> Result<(), Broken> {
        match self {
            Self::Csv(index) => index.each_row(records, found, visit),
            Self::Bsv(reader) => reader.each_row(records, found, visit),
            Self::Psv(reader) => reader.each_row(records, found, visit),
        }
    }

    /// The number of rows, from framing alone.
    pub fn count(&mut self, records: Records) -> Result<u64, Broken> {
        match self {
            Self::Csv(index) => Ok(index.count(records)),
            Self::Psv(_) => psv::ROWS.count(records.bytes),
            Self::Bsv(reader) => {
                let mut found = Found::default();
                reader.each_row(records, &mut found, |_| Ok(())).map(|()| found.records)
            }
        }
    }

    /// Up to `most` rows from the start of `bytes`, which may stop anywhere: a CSV's last row may be cut short.
    pub fn first_rows(&mut self, bytes: &[u8], most: usize) -> Vec<OwnedRow> {
        let mut rows = Vec::new();
        // Being cut short is what ends the reading of a binary table, so an error only means that there is no more.
        let _ = self.each_row(Records::of(bytes, b'\n'), &mut Found::default(), |row| {
            rows.push(row.to_owned());
            if rows.len() < most { Ok(()) } else { Err(Broken { at: 0, what: String::new() }) }
        });
        rows
    }
}
